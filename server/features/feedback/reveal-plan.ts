// What showing the decisions of some pairs would close and send. reveal.ts carries it out.
import { and, asc, eq, getTableColumns } from "drizzle-orm";
import type { Revealed } from "../../../shared/api/feedback.ts";
import { groupBy } from "../../../shared/group.ts";
import { type Winner, winnerOf } from "../../../shared/scales.ts";
import { isOfQualification } from "../../core/answers/labels.ts";
import { idsOf, publishedPairs } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Pair } from "../../core/state/pair-state.ts";
import { among, picked, type Reader } from "../../db/database.ts";
import type { PairLease } from "../queue/work.ts";
import { DECISION_FIELDS, decisionOf } from "./decision.ts";

export interface Plan {
  /** Every lease that the people who are told have on those pairs, unless it is closed already. */
  toClose: PairLease[];
  toTell: { lease: PairLease; decision: Winner }[];
  counts: Revealed;
}

/** Which answers lead to their author being told. */
export type Choice = (lease: PairLease) => boolean;

export async function planReveal(reader: Reader, project: Project, pairIds: number[], chooses: Choice): Promise<Plan> {
  const { pairs, assignments, labels, messages } = reader.tables;
  const found = (await reader
    .select(picked(getTableColumns(pairs), ["id", ...DECISION_FIELDS]))
    .from(pairs)
    .where(and(among(pairs.id, pairIds), publishedPairs(reader, project)))) as unknown as Pair[];
  const decisions = new Map(found.flatMap((pair) => (decisionOf(pair) ? [[pair.id, decisionOf(pair)] as const] : [])));
  const settled = [...decisions.keys()];
  const leases = await reader
    .select()
    .from(assignments)
    .where(among(assignments.pairId, settled))
    .orderBy(asc(assignments.id));
  const given = await reader
    .select({ lease: labels.assignmentId, rating: labels.rating })
    .from(labels)
    .where(and(among(labels.pairId, settled), eq(labels.withdrawn, false)))
    .orderBy(asc(labels.id));
  const sent = await reader
    .select({ lease: messages.assignmentId, decision: messages.decision })
    .from(messages)
    .where(and(among(messages.assignmentId, idsOf(leases)), eq(messages.kind, "decision")));
  const ratings = new Map(given.map(({ lease, rating }) => [lease, rating]));
  const told = new Set(sent.map(({ lease, decision }) => `${lease} ${decision}`));

  const isAnswered = (lease: PairLease): boolean => lease.state === "done" && !isOfQualification(lease);
  const reached = [...groupBy(leases, ({ pairId, memberId }) => `${pairId} ${memberId}`).values()]
    .filter((theirs) => theirs.some((lease) => isAnswered(lease) && chooses(lease)))
    .flat();
  const toClose = reached.filter(({ revealed }) => !revealed);
  const toTell = reached.filter(isAnswered).flatMap((lease) => {
    const [rating, decision] = [ratings.get(lease.id), decisions.get(lease.pairId)];
    const differs = decision && rating !== undefined && winnerOf(rating) !== decision;
    return differs && !told.has(`${lease.id} ${decision}`) ? [{ lease, decision }] : [];
  });
  const touched = new Set([...toClose, ...toTell.map(({ lease }) => lease)].map(({ pairId }) => pairId));
  const counts = {
    pairs: touched.size,
    labels: toClose.filter(isAnswered).length,
    differences: toTell.length,
    checks: 0,
  };
  return { toClose, toTell, counts };
}
