import type { PairAction } from "../../../shared/api/quality.ts";
import type { Order } from "../../../shared/orientation.ts";
import { type Columns, foreignKey } from "../columns.ts";
import type { AccountTables } from "./accounts.ts";
import { type PairTables, stagedColumns } from "./pairs.ts";
import type { ProjectTables } from "./projects.ts";

export function reviewTables(c: Columns, earlier: ProjectTables & AccountTables & PairTables) {
  /** A reviewer's lease on a pair, or on a question about one. Once `done`, it is the record of their work. */
  const reviews = c.table(
    "reviews",
    {
      ...stagedColumns(c, earlier),
      /** The id that the reviewer sees. */
      token: c.text().notNull().unique(),
      pairId: foreignKey(c, earlier.pairs),
      /** Null when it is the pair that is to be decided. */
      questionId: c.integer(),
      memberId: foreignKey(c, earlier.members),
      /** A `held` one that has expired keeps nobody out, and is `released` when someone else takes the pair. */
      state: c.text().$type<"held" | "done" | "skipped" | "released">().notNull(),
      shown: c.text().$type<Order>().notNull(),
      rubricId: c.integer().notNull(),
      /** Orders one person's held reviews: the lowest is on screen. */
      turn: c.integer().notNull(),
      expiresAt: c.integer().notNull(),
      action: c.text().$type<PairAction | "answer">(),
      /** As it was typed: its "left" and "right" are those of `shown`. */
      note: c.text().notNull().default(""),
      /** The pair's version after the decision, which can be undone for as long as that has not moved. */
      versionAfter: c.text(),
      seconds: c.real(),
      reviewedAt: c.integer(),
    },
    (t) => [
      c.index("reviews_pair").on(t.pairId),
      c.index("reviews_member").on(t.memberId, t.state, t.reviewedAt),
      c.index("reviews_project").on(t.projectId, t.changeId),
    ],
  );

  return { reviews };
}
