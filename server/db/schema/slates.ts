import { sql } from "drizzle-orm";
import type { SlateAnswer, SlateKind } from "../../../shared/slates.ts";
import { type Columns, foreignKey } from "../columns.ts";
import type { AccountTables } from "./accounts.ts";
import type { LeaseState } from "./labels.ts";
import { type PairTables, stagedColumns } from "./pairs.ts";
import type { ProjectTables } from "./projects.ts";

export function slateTables(c: Columns, earlier: ProjectTables & AccountTables & PairTables) {
  const staged = () => stagedColumns(c, earlier);

  /** Responses to one prompt that people are asked to rank, or one that they are asked to grade. */
  const slates = c.table(
    "slates",
    {
      ...staged(),
      kind: c.text().$type<SlateKind>().notNull(),
      /** Hash of the prompt and the responses. */
      key: c.text().notNull(),
      promptId: foreignKey(c, earlier.prompts),
      /** In a seeded random order. */
      responseIds: c.json<number[]>().notNull(),
      people: c.integer().notNull(),
      /** Its place in the queue. */
      position: c.integer().notNull(),
      /** Asking again undoes this, but never `dropped`. */
      withdrawn: c.boolean().notNull().default(false),
      /** `reported` follows from the reports of people who are not excluded. */
      trouble: c.text().$type<"reported" | "dropped">(),

      // Derived by `slateStatesOf`.
      wanted: c.integer().notNull(),
      /** The answers wanted that nobody holds a lease for. */
      spare: c.integer().notNull(),
      /** Who has answered, holds, skipped or reported it, as ",3,5,". */
      closedTo: c.text().notNull(),
    },
    (t) => [
      c.uniqueIndex("slates_key").on(t.projectId, t.key),
      c.index("slates_project").on(t.projectId, t.id),
      c.index("slates_prompt").on(t.promptId),
      c.index("slates_queue").on(t.projectId, t.position).where(sql`spare > 0`),
    ],
  );

  const slateAssignments = c.table(
    "slate_assignments",
    {
      ...staged(),
      /** The id that annotators see: random, so it tells nothing of the slate. */
      token: c.text().notNull().unique(),
      slateId: foreignKey(c, slates),
      memberId: foreignKey(c, earlier.members),
      /** A `released` assignment can be leased to the same person again, in the same order. */
      state: c.text().$type<LeaseState>().notNull(),
      /** Response ids, in their order on screen. */
      shown: c.json<number[]>().notNull(),
      rubricId: c.integer().notNull(),
      /** Orders one person's held assignments. */
      turn: c.integer().notNull(),
      leasedAt: c.integer().notNull(),
      expiresAt: c.integer().notNull(),
      /** Null again once a lead has put the slate back. */
      report: c.text(),
      reportedAt: c.integer(),
      /** The latest revision, as it was on screen. Every revision is in `rankings` or `grades`. */
      answer: c.json<SlateAnswer>(),
      seconds: c.real(),
      answeredAt: c.integer(),
      /** The ids of its answers and the digests of its reports, oldest first, so that a retry is recognised. */
      submissions: c.json<string[]>().notNull(),
      /** The person has read the answer to a question on the slate. */
      advised: c.boolean().notNull().default(false),
    },
    (t) => [
      c.uniqueIndex("slate_assignments_once").on(t.slateId, t.memberId, t.rubricId),
      c.index("slate_assignments_member").on(t.memberId, t.state, t.answeredAt),
      c.index("slate_assignments_batch").on(t.projectId, t.changeId),
      c.index("slate_assignments_held").on(t.projectId, t.expiresAt).where(sql`state = 'held'`),
    ],
  );

  return { slates, slateAssignments };
}
