import { and, eq, gt, inArray, isNotNull, isNull, or } from "drizzle-orm";
import { isWork, labelsOfPair, WORK } from "../../../core/answers/labels.ts";
import { withdrawLabels } from "../../../core/answers/withdraw.ts";
import { idsOf } from "../../../core/content/scan.ts";
import { inTasks, tasksFor } from "../../../core/project/task-filter.ts";
import { isPublished } from "../../../core/staging/published.ts";
import { settlePairs } from "../../../core/staging/settle.ts";
import { FROM_THE_START } from "../../../core/state/cursors.ts";
import { lacksTicket } from "../../../core/state/pair-state.ts";
import { among } from "../../../db/database.ts";
import type { Purpose } from "../../../db/schema/labels.ts";
import { pairLeases } from "../lease-queries.ts";
import type { PairLease, Work } from "../work.ts";
import { assignmentsOfPair, excludedRubrics, isHeldAsWork, isNewTo, isSameUse, saveLease } from "./assignments.ts";
import { HIDDEN, isInUse, isSetAside } from "./checks.ts";
import { latestLabels } from "./label.ts";
import { nextPair } from "./next.ts";
import { type LeasedPair, readPair, updatePairState } from "./queries.ts";
import { screenOf } from "./screen.ts";

export const pairWork: Work<PairLease, LeasedPair> = {
  leases: pairLeases,
  next: nextPair,
  screenOf,
  latestAnswers: latestLabels,
  readItem: (reader, { pairId }) => readPair(reader, pairId),
  isSameWork: (first, second) => first.pairId === second.pairId && isSameUse(first, second),
  save: (tx, lease, change) => saveLease(tx, lease, { ...lease, ...change }),
  wasReportedFor: ({ report }, reason) => report === reason,

  conditions(reader, project, member) {
    const { pairs, assignments } = reader.tables;
    const isLacking = and(gt(pairs.labelsWanted, 0), eq(pairs.reported, false), eq(pairs.onHold, false));
    const isWanted = or(isLacking, isNotNull(pairs.queuePosition));
    const isTheirs = inTasks(pairs.task, tasksFor(project, member));
    return {
      items: pairs,
      leases: assignments,
      join: eq(pairs.id, assignments.pairId),
      isWanted,
      isQueued: and(eq(pairs.projectId, project.id), gt(pairs.queuePosition, 0)),
      isNew: and(isTheirs, isNewTo(reader, member.id, excludedRubrics(project))),
      wouldReturn: and(
        isTheirs,
        or(and(isWanted, isNull(pairs.knownUse)), and(inArray(assignments.purpose, HIDDEN), isInUse(reader))),
      ),
    };
  },

  isNeeded(_, lease, pair) {
    if (isSetAside(pair)) return false;
    if (!isWork(lease)) return lease.purpose === "repeat" || lease.purpose === pair.knownUse;
    return !pair.onHold && (pair.labelsWanted > 0 || pair.queuePosition !== null);
  },

  async update(session, leases, change, item) {
    const { tx, project } = session;
    for (const lease of leases) {
      const pair = item ?? (await readPair(tx, lease.pairId));
      const changed = { ...lease, ...change };
      await saveLease(tx, lease, changed);
      const labels = await labelsOfPair(tx, project, pair.id);
      const holders = pair.leases - Number(isHeldAsWork(lease)) + Number(isHeldAsWork(changed));
      const isReopened = change.state !== "done" || lacksTicket(pair);
      await updatePairState(session, pair, labels, holders, isReopened);
      session.bearsOnStudy ||= pair.studyPlace !== null && change.state === "done";
    }
  },

  async revisitSkipped({ tx, member }) {
    const { assignments } = tx.tables;
    const skipped = and(eq(assignments.memberId, member.id), eq(assignments.state, "skipped"));
    const move = (purposes: readonly Purpose[], state: PairLease["state"]) =>
      tx
        .update(assignments)
        .set({ state })
        .where(and(skipped, inArray(assignments.purpose, purposes)));
    await move(WORK, "released");
    // Requeue skipped checks too. Otherwise annotators could identify checks as the pairs that never return.
    await move(HIDDEN, "owed");
    Object.assign(member, FROM_THE_START);
  },

  async withdrawAnswers({ tx, member }, lease) {
    const { assignments } = tx.tables;
    await withdrawLabels(tx, lease);
    // They may have labelled it through another lease: under another rubric, or before it came as a repeat.
    const done = (await assignmentsOfPair(tx, lease.pairId)).filter(
      (each) => each.memberId === member.id && each.state === "done" && (isWork(each) || isSameUse(each, lease)),
    );
    await tx
      .update(assignments)
      .set({ state: "released" })
      .where(among(assignments.id, idsOf(done)));
    return done.length;
  },

  async storeReport(session, lease, change) {
    const { tx, project } = session;
    await saveLease(tx, lease, { ...lease, ...change, reportClosedBy: null });
    const pair = await readPair(tx, lease.pairId);
    session.bearsOnStudy ||= pair.studyPlace !== null;
    // If a lead has removed the pair's import meanwhile, settling would put the pair back in the totals.
    if (isPublished(pair, project)) await settlePairs(tx, project, [lease.pairId]);
  },
};
