import { sql } from "drizzle-orm";
import type { MessageKind } from "../../../shared/api/feedback.ts";
import type { Winner } from "../../../shared/scales.ts";
import { type Columns, foreignKey } from "../columns.ts";
import type { AccountTables } from "./accounts.ts";
import type { labelTables } from "./labels.ts";
import type { ProjectTables } from "./projects.ts";
import type { slateTables } from "./slates.ts";

type Earlier = ProjectTables & AccountTables & ReturnType<typeof labelTables> & ReturnType<typeof slateTables>;

export function feedbackTables(c: Columns, earlier: Earlier) {
  const ofMember = () => ({
    id: c.id(),
    projectId: foreignKey(c, earlier.projects, "cascade"),
    memberId: foreignKey(c, earlier.members, "cascade"),
  });

  /** A person has read a version of a rubric. */
  const acknowledgements = c.table(
    "acknowledgements",
    {
      ...ofMember(),
      rubricId: foreignKey(c, earlier.rubrics, "cascade"),
      /** Null for someone who answered under the version before Goldpair asked people to acknowledge it. */
      at: c.integer(),
    },
    (t) => [
      c.uniqueIndex("acknowledgements_once").on(t.memberId, t.rubricId),
      c.index("acknowledgements_project").on(t.projectId, t.id),
    ],
  );

  /** What one person is told about one assignment, which fixes the item and their sides. It goes with the assignment. */
  const messages = c.table(
    "messages",
    {
      ...ofMember(),
      /** Exactly one of these two is set. */
      assignmentId: c.integer().references(() => earlier.assignments.id, { onDelete: "cascade" }),
      slateAssignmentId: c.integer().references(() => earlier.slateAssignments.id, { onDelete: "cascade" }),
      kind: c.text().$type<MessageKind>().notNull(),
      question: c.text(),
      /** The answer or the note, in the person's own left and right. */
      text: c.text(),
      author: c.text(),
      /** The decision that they differed from, as it stood then. */
      decision: c.text().$type<Winner>(),
      createdAt: c.integer().notNull(),
      /** Null while a question waits for its answer. */
      sentAt: c.integer(),
      readAt: c.integer(),
    },
    (t) => [
      c.index("messages_project").on(t.projectId, t.id),
      c.index("messages_member").on(t.memberId, t.id),
      c.index("messages_assignment").on(t.assignmentId),
      c.index("messages_slate_assignment").on(t.slateAssignmentId).where(sql`slate_assignment_id is not null`),
      c.index("messages_questions").on(t.projectId, t.sentAt, t.id).where(sql`kind = 'question'`),
    ],
  );

  return { acknowledgements, messages };
}
