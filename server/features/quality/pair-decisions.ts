import { and, desc, eq } from "drizzle-orm";
import type { Adjudication, PairChanged } from "../../../shared/api/quality.ts";
import { describeEvent, type ProjectEvent } from "../../../shared/wording/events.ts";
import { requirePair } from "../../core/content/scan.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { lockProject, type Project } from "../../core/project/lock.ts";
import { settlePairs, settleProject } from "../../core/staging/settle.ts";
import { type Pair, ruleFor } from "../../core/state/pair-state.ts";
import { lastStep, takeStep, UNDECIDED, undoStep, versionOfPair } from "../../core/state/steps.ts";
import type { Database, Reader, Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";

async function changedSince(reader: Reader, pair: Pair): Promise<Refusal> {
  const { events } = reader.tables;
  const [last] = await reader
    .select()
    .from(events)
    .where(and(eq(events.projectId, pair.projectId), eq(events.pairId, pair.id)))
    .orderBy(desc(events.id))
    .limit(1);
  const news = pair.reported
    ? " It is reported as broken."
    : last
      ? ` The last change, by ${last.actor}: ${last.summary}`
      : "";
  return new Refusal("conflict", `Nothing was done, because the pair has changed since you looked.${news}`);
}

/** Returns the event for the log. */
type Change = (tx: Transaction, pair: Pair, project: Project) => Promise<ProjectEvent>;

/** Makes a change under the project's lock, settles the pair and logs the event. */
export async function applyChange(
  tx: Transaction,
  project: Project,
  actor: Actor,
  pair: Pair,
  change: Change,
): Promise<PairChanged> {
  const event = await change(tx, pair, project);
  await settlePairs(tx, project, [pair.id]);
  await record(tx, actor, event, pair.id);
  const summary = describeEvent(event);
  return { ok: true, summary, version: await versionOfPair(tx, await requirePair(tx, project, pair.id)) };
}

/** A lead's change to the `version` of a pair that they saw. */
export async function changePair(
  db: Database,
  actor: Actor,
  number: number,
  version: string | undefined,
  change: Change,
): Promise<PairChanged> {
  await settleProject(db, actor.projectId);
  return db.write(async (tx) => {
    const project = await lockProject(tx, actor.projectId);
    const pair = await requirePair(tx, project, number);
    if (version !== undefined && version !== (await versionOfPair(tx, pair))) throw await changedSince(tx, pair);
    return applyChange(tx, project, actor, pair, change);
  });
}

export const adjudicate = (db: Database, actor: Actor, number: number, request: Adjudication): Promise<PairChanged> =>
  changePair(db, actor, number, request.version, adjudicationBy(actor, request));

/** Every action but `undo` closes the pair's reports. A decision is not a label, so it never enters agreement. */
export function adjudicationBy(actor: Actor, { action, labels, note }: Adjudication): Change {
  return async (tx, pair, project) => {
    const about = { pair_id: pair.externalId, note };
    if (action === "undo") {
      const step = lastStep(pair);
      if (!step) throw new Refusal("conflict", "This pair has no adjudication to undo.");
      await undoStep(tx, pair, step);
      return { type: "adjudication_undone", ...about, action: step.action };
    }
    if (action === "requeue") {
      if (!pair.reported) return { type: "pair_unchanged", pair_id: pair.externalId };
      await takeStep(tx, pair, action, {});
      return { type: "pair_requeued", ...about };
    }
    if (action !== "more") {
      await takeStep(tx, pair, action, { decision: action, decidedBy: actor.name, decisionNote: note });
      return action === "discard"
        ? { type: "pair_discarded", ...about }
        : { type: "pair_decided", ...about, winner: action, known_winner: pair.knownWinner };
    }
    if (pair.importedAsGold || pair.missingMedia || pair.knownUse) {
      throw new Refusal(
        "conflict",
        "This pair is never queued: it was imported as gold, lacks its media, or has a known answer.",
      );
    }
    const labelTarget = Math.max(pair.labelCount + labels, ruleFor(project, pair).labels_per_pair);
    await takeStep(tx, pair, action, { ...UNDECIDED, labelTarget });
    return { type: "labels_requested", ...about, labels };
  };
}
