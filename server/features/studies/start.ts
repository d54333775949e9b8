import { eq } from "drizzle-orm";
import type { StudyPlan, StudyRequest } from "../../../shared/api/studies.ts";
import { TWICE_LABELLED } from "../../../shared/stats/study/design.ts";
import { nameKey } from "../../../shared/text.ts";
import { idsOf } from "../../core/content/scan.ts";
import { type Batch, batchesOf, requireBatch } from "../../core/project/batches.ts";
import type { Actor } from "../../core/project/events.ts";
import { createBatch, redrawBatches } from "../../core/staging/batch-terms.ts";
import { readSettled } from "../../core/staging/settle.ts";
import { inStagedChange, type StagedChange } from "../../core/staging/staged-change.ts";
import { among } from "../../db/database.ts";
import type { Drawn } from "../../db/schema/studies.ts";
import type { Job } from "../../platform/jobs.ts";
import { writePlanned } from "../candidates/pairing.ts";
import type { Planned } from "../candidates/strategies.ts";
import { keepStudies } from "./keep.ts";
import { type Plan, planStudy } from "./plan.ts";

const HIGHEST_PRIORITY = 1_000_000;

/** The new pairs wait in the batch, unwanted, until the study gives them their terms. Returns their ids. */
async function makePairs(staged: StagedChange, batch: Batch, planned: Planned[]): Promise<Map<Planned, number>> {
  const ids = new Map<Planned, number>();
  const terms = { batchId: batch.id, formerBatchId: batch.id, batchLabels: 2, studyPlace: 0, spare: true };
  const byPrompt = planned.toSorted((first, second) => first.promptId - second.promptId);
  await staged.each(byPrompt, async (tx, chunk) => {
    const { pairs, added } = await writePlanned(tx, staged, chunk, false);
    await tx
      .update(tx.tables.pairs)
      .set(terms)
      .where(among(tx.tables.pairs.id, idsOf(added)));
    for (const [at, { id }] of pairs.entries()) ids.set(chunk[at] as Planned, id);
  });
  return ids;
}

async function store(staged: StagedChange, actor: Actor, plan: Plan): Promise<void> {
  const { project, reader } = staged;
  const { earlier, question, picks, chanceOf, result } = plan;
  const { name, kind, compared, margin, maxLabels, differing } = question;
  const highest = Math.max(0, ...(await batchesOf(reader, project)).map(({ priority }) => priority));
  const batch = earlier ? await requireBatch(reader, project, name) : await createBatch(staged, name);
  const planned = picks.flatMap(({ eligible }) => eligible.toMake ?? []);
  const made = await makePairs(staged, batch, planned);
  const added = picks.map(
    ({ eligible, labels }): Drawn => ({
      pairId: eligible.pair?.id ?? (made.get(eligible.toMake as Planned) as number),
      probability: chanceOf(eligible),
      twice: labels > 1 || undefined,
      judges: eligible.judges,
    }),
  );

  const type = earlier ? "study_extended" : "study_started";
  const event = { type, name, pairs: picks.length, new_pairs: result.new_pairs, max_labels: maxLabels } as const;
  await staged.publish(null, actor.name, event, async (tx, { priorities, lastTicket }) => {
    const { studies, batches, stagedChanges } = tx.tables;
    // New pairs rest on the responses of earlier imports. A change of settings would let those be undone.
    if (made.size > 0)
      await tx.update(stagedChanges).set({ kind: "study" }).where(eq(stagedChanges.id, staged.stamp.changeId));
    const drawn = { maxLabels, differing, draw: [...(earlier?.draw ?? []), ...added] };
    if (earlier) {
      await tx.update(studies).set(drawn).where(eq(studies.id, earlier.id));
      return {};
    }
    const identity = { projectId: project.id, name, nameKey: nameKey(name), batchId: batch.id, createdAt: Date.now() };
    await tx.insert(studies).values({ ...identity, ...drawn, kind, compared, margin, state: "running" });
    const priority = Math.min(HIGHEST_PRIORITY, highest + 1);
    // Without its `changeId`, the batch outlives the undoing of an earlier import.
    await tx
      .update(batches)
      .set({ study: "open", priority, labelsPerPair: 2, coverage: TWICE_LABELLED, changeId: 0 })
      .where(eq(batches.id, batch.id));
    return { priorities: { [priority]: lastTicket, ...priorities } };
  });
}

export const startStudyJob: Job<{ actor: Actor; request: StudyRequest }, StudyPlan> = {
  name: "start-study",
  lane: "write",
  async run(services, { actor, request }) {
    const { db } = services;
    const plan = (): Promise<Plan> =>
      readSettled(db, actor.projectId, (reader, project) => planStudy(reader, project, request));
    if (request.dry_run) return (await plan()).result;

    const { picks, result } = await inStagedChange(services, "settings", actor.projectId, async (staged) => {
      const made = await plan();
      const { earlier, question, picks } = made;
      if (!earlier || picks.length > 0 || question.maxLabels !== earlier.maxLabels) await store(staged, actor, made);
      return made;
    });
    await keepStudies(db, actor.projectId);
    const sources = new Set(picks.map(({ eligible }) => eligible.pair?.batchId));
    await redrawBatches(services, actor, ({ id }) => sources.has(id));
    return result;
  },
};

/** The same for a dry run, in a lane that stops it when its page has moved on. */
export const planStudyJob: typeof startStudyJob = { ...startStudyJob, name: "plan-study", lane: "read" };
