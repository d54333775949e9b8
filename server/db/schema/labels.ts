import { sql } from "drizzle-orm";
import type { Criteria, EvidenceFor, Notes, QuestionAnswers } from "../../../shared/answer.ts";
import type { Order } from "../../../shared/orientation.ts";
import type { Side } from "../../../shared/scales.ts";
import { type Columns, foreignKey } from "../columns.ts";
import type { AccountTables } from "./accounts.ts";
import { type PairTables, stagedColumns } from "./pairs.ts";
import type { ProjectTables } from "./projects.ts";

export const LEASE_STATES = ["held", "done", "skipped", "reported", "released"] as const;
export type LeaseState = (typeof LEASE_STATES)[number];

/** Why a label was asked for. A `follow_up` was asked for because of earlier answers. */
export type Purpose = "planned" | "follow_up" | "practice" | "test" | "check" | "repeat";

export function labelTables(c: Columns, earlier: ProjectTables & AccountTables & PairTables) {
  const { members, pairs, prompts, responses } = earlier;
  const staged = () => stagedColumns(c, earlier);
  /** Its author has since reported what it is about as broken. The answer is kept, and counts nowhere. */
  const withdrawn = () => c.boolean().notNull().default(false);

  const assignments = c.table(
    "assignments",
    {
      ...staged(),
      /** The id that annotators see: a time and random bits, so it tells nothing of the pair. */
      token: c.text().notNull().unique(),
      pairId: foreignKey(c, pairs),
      memberId: foreignKey(c, members),
      purpose: c.text().$type<Purpose>().notNull(),
      /** A `released` assignment can be leased to the same person again, with the same sides. An `owed` one will be. */
      state: c.text().$type<LeaseState | "owed">().notNull(),
      shown: c.text().$type<Order>().notNull(),
      rubricId: c.integer().notNull(),
      /** Orders one person's held assignments: the lowest is on screen, the others are fetched ahead. */
      turn: c.integer().notNull(),
      leasedAt: c.integer().notNull(),
      expiresAt: c.integer().notNull(),
      report: c.text(),
      reportedAt: c.integer(),
      /** Null while the report is open. Then the place, from 1, of the step in the pair's `steps` that closed it. */
      reportClosedBy: c.integer(),
      /** When the person last gave or revised a label; orders their history. */
      labelledAt: c.integer(),
      /** The person has read an answer or a note on the pair, so what they give from then on is not independent. */
      advised: c.boolean().notNull().default(false),
      /** A lead has let the person see the pair's decision. Their label is final, and the pair is never new to them. */
      revealed: c.boolean().notNull().default(false),
    },
    (t) => [
      c.uniqueIndex("assignments_once").on(t.pairId, t.memberId, t.purpose, t.rubricId),
      c.index("assignments_member").on(t.memberId, t.state, t.labelledAt),
      c.index("assignments_trials").on(t.memberId, t.purpose).where(sql`purpose <> 'planned'`),
      c.index("assignments_held").on(t.projectId, t.expiresAt).where(sql`state = 'held'`),
      c.index("assignments_reports").on(t.projectId, t.memberId).where(sql`report is not null`),
    ],
  );

  /** Append-only: of one labeller's rows on a pair, the latest counts. All of it is in the pair's own A and B. */
  const labels = c.table(
    "labels",
    {
      ...staged(),
      pairId: foreignKey(c, pairs),
      /** The member's id, or minus the place among the pair's unnamed labels. */
      labeller: c.integer().notNull(),
      /** The same submission twice is one row. */
      submission: c.text().notNull(),
      assignmentId: c.integer(),
      /** Set when the label is one of those that a ranking implies, which are not independent. */
      rankingId: c.integer(),
      /** How many responses that ranking placed. */
      rankingSize: c.integer(),
      purpose: c.text().$type<Purpose>().notNull(),
      rating: c.real().notNull(),
      shown: c.text().$type<Order>(),
      rubricId: c.integer(),
      seconds: c.real(),
      /** Null for an imported label without a date. */
      createdAt: c.integer(),
      rationale: c.text().notNull(),
      criteria: c.json<Criteria<Side>>().notNull(),
      notes: c.json<Notes<Side>>().notNull(),
      evidence: c.json<EvidenceFor<Side>>().notNull(),
      /** Null if no question was asked. */
      answers: c.json<QuestionAnswers>(),
      /** Null if it was not asked. It has no bearing on the rating or the consensus. */
      bothBad: c.boolean(),
      withdrawn: withdrawn(),
    },
    (t) => [
      c.uniqueIndex("labels_once").on(t.pairId, t.labeller, t.submission),
      c.index("labels_batch").on(t.projectId, t.changeId),
    ],
  );

  /** A person's grade of a single response. Append-only, as labels and rankings are. */
  const grades = c.table(
    "grades",
    {
      ...staged(),
      responseId: foreignKey(c, responses),
      labeller: c.integer().notNull(),
      grade: c.text().notNull(),
      /** Null for an imported one. Those from before this column have their time on their assignment. */
      seconds: c.real(),
      /** Null for an imported one. */
      rubricId: c.integer(),
      rationale: c.text().notNull().default(""),
      createdAt: c.integer().notNull(),
      withdrawn: withdrawn(),
    },
    (t) => [c.index("grades_response").on(t.responseId), c.index("grades_batch").on(t.projectId, t.changeId)],
  );

  /** A person's ranking of several responses to one prompt: groups of tied response ids, best first. */
  const rankings = c.table(
    "rankings",
    {
      ...staged(),
      promptId: foreignKey(c, prompts),
      labeller: c.integer().notNull(),
      places: c.json<number[][]>().notNull(),
      /** Null for an imported one. */
      rubricId: c.integer(),
      rationale: c.text().notNull().default(""),
      createdAt: c.integer().notNull(),
      withdrawn: withdrawn(),
    },
    (t) => [c.index("rankings_prompt").on(t.promptId), c.index("rankings_batch").on(t.projectId, t.changeId)],
  );

  return { assignments, labels, grades, rankings };
}
