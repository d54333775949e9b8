import { eq } from "drizzle-orm";
import { idsOf } from "../../core/content/scan.ts";
import type { Actor } from "../../core/project/events.ts";
import { givePairsBack } from "../../core/staging/batch-terms.ts";
import { inStagedChange } from "../../core/staging/staged-change.ts";
import type { Job } from "../../platform/jobs.ts";
import { keepStudies } from "./keep.ts";
import { requireStudy } from "./studies.ts";

/** Labelled pairs stay in the batch, and so do those that the study made, which nobody else has asked for. */
export const endStudyJob: Job<{ actor: Actor; name: string }, { pairs: number }> = {
  name: "end-study",
  lane: "write",
  async run(services, { actor, name }) {
    const returned = await inStagedChange(services, "settings", actor.projectId, async (staged) => {
      const { pairs, studies, batches } = staged.reader.tables;
      const study = await requireStudy(staged.reader, actor.projectId, name);
      const { batchId } = study;
      if (study.endedAt !== null || batchId === null) return 0;
      const own = await staged.reader
        .select({ id: pairs.id, labels: pairs.labelCount, from: pairs.formerBatchId })
        .from(pairs)
        .where(eq(pairs.batchId, batchId));
      const goesBack = ({ labels, from }: (typeof own)[number]): boolean => labels === 0 && from !== batchId;
      const back = idsOf(own.filter(goesBack));
      await givePairsBack(staged, back);
      const kept = own.filter((pair) => !goesBack(pair)).map(({ id }) => ({ pairId: id, patch: { spare: true } }));
      await staged.each(kept, (tx, chunk) => staged.change(tx, chunk));
      const event = { type: "study_ended", name: study.name, pairs: back.length } as const;
      await staged.publish(null, actor.name, event, async (tx) => {
        const now = await requireStudy(tx, actor.projectId, name);
        const state = now.state === "running" ? "exhausted" : now.state;
        await tx.update(studies).set({ endedAt: Date.now(), state }).where(eq(studies.id, study.id));
        await tx.update(batches).set({ study: "ended" }).where(eq(batches.id, batchId));
        return {};
      });
      return back.length;
    });
    // Another study may want the pairs that this one had.
    await keepStudies(services.db, actor.projectId);
    return { pairs: returned };
  },
};
