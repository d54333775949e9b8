// Chooses a person's next pair: one of the qualification, a check, or the first in the queue.
import type { Order } from "../../../../shared/orientation.ts";
import { isPlanned, labelsOfPair } from "../../../core/answers/labels.ts";
import { lacksTicket, plannedLabels, takesPlanned } from "../../../core/state/pair-state.ts";
import { pairLeases } from "../lease-queries.ts";
import type { QueueSession } from "../session.ts";
import type { Offer, PairLease } from "../work.ts";
import {
  assignmentsOfPair,
  insertLease,
  isHeldAsWork,
  isSameUse,
  type LeaseSummary,
  saveLease,
} from "./assignments.ts";
import { occasionalCheck, owedCheck, type PairChoice, randomOrder } from "./checks.ts";
import { gradeTest, mustQualify, nextInQualification } from "./qualification.ts";
import { updatePairState } from "./queries.ts";
import { findNext, passPair } from "./search.ts";

export async function nextPair(session: QueueSession, holding: number): Promise<Offer<PairLease> | undefined> {
  const { tx, project, member } = session;
  if (mustQualify(project, member)) {
    const choice = await nextInQualification(tx, project, member);
    if (choice) return offerOf(session, choice, await assignmentsOfPair(tx, choice.pairId));
    if (holding > 0) return undefined;
    await gradeTest(session);
    if (session.pausedFor) return undefined;
  }

  const pair = await findNext(session);
  // New checks are given only while real work remains. Otherwise the last pairs of a queue would all be checks.
  const check =
    (await owedCheck(tx, project, member, pair !== undefined)) ??
    (pair && (await occasionalCheck(tx, project, member)));
  if (check) return offerOf(session, check, await assignmentsOfPair(tx, check.pairId));

  if (!pair) return undefined;
  passPair(member, pair);

  const [labels, all] = await Promise.all([
    pair.labelCount === 0 ? [] : labelsOfPair(tx, project, pair.id),
    assignmentsOfPair(tx, pair.id),
  ]);
  const leases = all.filter(isHeldAsWork);
  const uses = [...labels, ...leases];
  const hasPlannedRoom = pair.forEveryone || uses.filter(isPlanned).length < plannedLabels(project, pair);
  const planned = takesPlanned(pair) && hasPlannedRoom;
  // Released leases break a tie, because they keep their sides if they are taken again.
  const shown = lessUsedOrder(uses) ?? lessUsedOrder(all.filter(({ state }) => state === "released")) ?? randomOrder();
  const offer = await offerOf(
    session,
    { pairId: pair.id, task: pair.task, purpose: planned ? "planned" : "follow_up", shown },
    all,
  );
  offer.settle = () => updatePairState(session, pair, labels, leases.length + 1, lacksTicket(pair));
  return offer;
}

async function offerOf(
  { tx, member }: QueueSession,
  choice: PairChoice,
  ofPair: LeaseSummary[],
): Promise<Offer<PairLease>> {
  const { pairId, task, purpose, shown } = choice;
  const earlier = ofPair.filter((row) => row.memberId === member.id && isSameUse(row, choice));
  // Under a new rubric an owed check is given through a new lease. If the old one stayed owed, it would come for ever.
  for (const { id } of earlier.filter(({ state }) => state === "owed")) {
    const owed = await pairLeases.read(tx, id);
    await saveLease(tx, owed, { ...owed, state: "released" });
  }
  const advised = ofPair.some((row) => row.memberId === member.id && row.advised);
  return {
    task,
    shown,
    earlier,
    change: { purpose },
    insert: (lease) => insertLease(tx, lease, pairId, purpose, advised),
  };
}

function lessUsedOrder(uses: { shown: Order | null }[]): Order | undefined {
  const lead = uses.reduce((sum, { shown }) => sum + (shown === "ab" ? 1 : shown === "ba" ? -1 : 0), 0);
  if (lead === 0) return undefined;
  return lead > 0 ? "ba" : "ab";
}
