import { and, asc, eq, inArray, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { isWork, type Label, WORK_IN_SQL } from "../../../core/answers/labels.ts";
import type { Project } from "../../../core/project/lock.ts";
import { only, param, prepared, type Reader, type Transaction } from "../../../db/database.ts";
import { changeSaver } from "../../../db/save-changes.ts";
import type { Purpose } from "../../../db/schema/labels.ts";
import type { Lease, NewLease, PairLease } from "../work.ts";

/** Written exactly as the condition of its partial index, or the planner would not use that index. */
export const isUnplanned = ({ tables: { assignments } }: Reader): SQL => sql`${assignments.purpose} <> 'planned'`;

/** As text, because a prepared query cannot take a list. */
export const excludedRubrics = ({ exclusions }: Project): string => `,${exclusions.rubrics.join(",")},`;

/**
 * Pairs that a person has not labelled, held, skipped or reported, except under the `excluded` rubric versions.
 * A pair that they met as a test or a check is still new. One that they met in practice is not, since they were told
 * its answer, nor is one whose decision they were shown. The conditions are scalar subqueries because both engines plan those well.
 */
export function isNewTo(
  { tables: { pairs, assignments: taken, labels } }: Reader,
  member: number | SQL,
  excluded: string | SQL,
): SQL {
  const counts = ({
    purpose,
    rubricId,
  }: Record<"purpose" | "rubricId", SQLWrapper>): SQL => sql`${purpose} in (${WORK_IN_SQL}, 'practice')
    and ${excluded} not like '%,' || coalesce(${rubricId}, 0) || ',%'`;
  return sql`(select count(*) from ${taken} where ${taken.pairId} = ${pairs.id} and ${taken.memberId} = ${member}
      and (${taken.revealed} or ${taken.state} <> 'released' and ${counts(taken)})) = 0
    and (select count(*) from ${labels} where ${labels.pairId} = ${pairs.id} and ${labels.labeller} = ${member}
      and not ${labels.withdrawn} and ${counts(labels)}) = 0`;
}

export async function insertLease(
  tx: Transaction,
  lease: NewLease<PairLease>,
  pairId: number,
  purpose: Purpose,
  advised = false,
): Promise<PairLease> {
  const unused = { report: null, reportedAt: null, reportClosedBy: null, labelledAt: null, revealed: false };
  const row: PairLease = { id: 0, changeId: 0, state: "held", pairId, purpose, advised, ...lease, ...unused };
  row.id = only(await tx.insertAll(tx.tables.assignments, [row]));
  return row;
}

/** Every revision given through these assignments, oldest first. */
export function labelsGiven(reader: Reader, rows: Pick<PairLease, "id" | "pairId">[]): Promise<Label[]> {
  const { labels } = reader.tables;
  const [pairIds, ids] = [rows.map(({ pairId }) => pairId), rows.map(({ id }) => id)];
  return reader
    .select()
    .from(labels)
    .where(and(inArray(labels.pairId, pairIds), inArray(labels.assignmentId, ids)))
    .orderBy(asc(labels.id));
}

/** Whether, on one pair, the answer to one would stand in for the answer to the other. */
export const isSameUse = (first: Pick<PairLease, "purpose">, second: Pick<PairLease, "purpose">): boolean =>
  isWork(first) ? isWork(second) : first.purpose === second.purpose;

export type LeaseSummary = Pick<PairLease, "id" | "memberId" | "purpose" | "state" | "shown" | "rubricId" | "advised">;

/** Its answer can no longer change. A lease that was held when its pair was revealed still takes a first answer. */
export const isClosed = (lease: Lease): boolean => "revealed" in lease && lease.revealed && lease.state !== "held";

export const isHeldAsWork = (lease: Pick<PairLease, "state" | "purpose">): boolean =>
  lease.state === "held" && isWork(lease);

const ofPair = prepared((reader: Reader) => {
  const { assignments } = reader.tables;
  const { id, memberId, purpose, state, shown, rubricId, advised } = assignments;
  return reader
    .select({ id, memberId, purpose, state, shown, rubricId, advised })
    .from(assignments)
    .where(eq(assignments.pairId, param("pair")))
    .prepare("assignments_of_pair");
});

export function assignmentsOfPair(reader: Reader, pairId: number): Promise<LeaseSummary[]> {
  return ofPair(reader).execute({ pair: pairId });
}

export const saveLease = changeSaver("assignments", [
  "state",
  "turn",
  "leasedAt",
  "expiresAt",
  "purpose",
  "labelledAt",
  "report",
  "reportedAt",
  "reportClosedBy",
]);
