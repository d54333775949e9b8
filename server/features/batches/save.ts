import { eq } from "drizzle-orm";
import type { BatchSaved, Selection } from "../../../shared/api/batches.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { idsOf } from "../../core/content/scan.ts";
import { batchesOf, batchNamed, settingsOf } from "../../core/project/batches.ts";
import type { Actor } from "../../core/project/events.ts";
import type { Project } from "../../core/project/lock.ts";
import { type BatchChange, changeBatch, redrawBatches } from "../../core/staging/batch-terms.ts";
import type { Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { Job } from "../../platform/jobs.ts";
import { matching } from "../pairs/conditions.ts";

export interface BatchRequest extends Omit<BatchChange, "add" | "redraw"> {
  actor: Actor;
  name: string;
  /** Refuses a name that is taken, so that making a batch never changes another. */
  mustBeNew?: boolean;
  selection?: Selection;
}

async function selectedPairs(reader: Reader, project: Project, { filter, count }: Selection) {
  const { pairs, prompts } = reader.tables;
  const found = await reader
    .select({ id: pairs.id, batchId: pairs.batchId })
    .from(pairs)
    .innerJoin(prompts, eq(prompts.id, pairs.promptId))
    .where(await matching(reader, project, filter));
  if (found.length === count) return found;
  throw new Refusal(
    "conflict",
    `Nothing was moved, because the selection has changed from ${plural(count, "pair")} to ${plural(found.length, "pair")}.`,
  );
}

export const saveBatchJob: Job<BatchRequest, BatchSaved> = {
  name: "save-batch",
  lane: "write",
  async run(services, { actor, name, mustBeNew, selection, ...change }) {
    const sources = new Set<number | null>();
    const add = async (reader: Reader, project: Project): Promise<number[]> => {
      const taken = mustBeNew && batchNamed(await batchesOf(reader, project), name);
      if (taken) throw new Refusal("conflict", `This project already has a batch named "${taken.name}".`);
      const found = selection ? await selectedPairs(reader, project, selection) : [];
      for (const { batchId } of found) sources.add(batchId);
      return idsOf(found);
    };
    const { batch, added } = await changeBatch(services, actor, name, { ...change, add });
    if (added > 0) await redrawBatches(services, actor, ({ id }) => id !== batch.id && sources.has(id));
    return { ...settingsOf(batch), added };
  },
};
