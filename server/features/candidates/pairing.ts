import type { PairingOptions, PairingResult } from "../../../shared/api/candidates.ts";
import { type Match, pairsOfResponses } from "../../core/content/pairs-of-responses.ts";
import { lookUp } from "../../core/content/scan.ts";
import type { Actor } from "../../core/project/events.ts";
import { joinBatch } from "../../core/staging/batch-terms.ts";
import { readSettled } from "../../core/staging/settle.ts";
import { inStagedChange, type StagedChange } from "../../core/staging/staged-change.ts";
import { among, type Transaction } from "../../db/database.ts";
import type { Job } from "../../platform/jobs.ts";
import { type Plan, planPairs } from "./plan.ts";
import type { Planned } from "./strategies.ts";

export async function writePlanned(
  tx: Transaction,
  staged: StagedChange,
  chunk: Planned[],
  areGold: boolean,
): ReturnType<typeof pairsOfResponses> {
  const { prompts, responses } = tx.tables;
  const responseIds = chunk.flatMap(({ first, second }) => [first.id, second.id]);
  const promptIds = chunk.map(({ promptId }) => promptId);
  const promptOf = lookUp(await tx.select().from(prompts).where(among(prompts.id, promptIds)));
  const responseOf = lookUp(await tx.select().from(responses).where(among(responses.id, responseIds)));
  const matches = chunk.map(
    ({ promptId, first, second, probability, weight }): Match => ({
      prompt: promptOf(promptId),
      first: responseOf(first.id),
      second: responseOf(second.id),
      facts: areGold
        ? { chosen: "a", importedAsGold: true, pairingWeight: 0 }
        : { pairingProbability: probability, pairingWeight: weight },
    }),
  );
  return pairsOfResponses(tx, staged.stamp, matches);
}

export const pairingJob: Job<{ actor: Actor; options: PairingOptions }, PairingResult> = {
  name: "pair-candidates",
  lane: "write",
  async run(services, { actor: { projectId, name }, options }) {
    const plan = (): Promise<Plan> =>
      readSettled(services.db, projectId, (reader, project) => planPairs(reader, project, options));
    if (options.dry_run) return (await plan()).result;

    return inStagedChange(services, "pair", projectId, async (staged) => {
      const { planned, requeued, result } = await plan();
      if (result.pairs === 0) return result;
      const byPrompt = planned.toSorted((first, second) => first.promptId - second.promptId);
      await staged.each(byPrompt, async (tx, chunk) => {
        await writePlanned(tx, staged, chunk, options.strategy === "reasoning");
      });
      if (options.batch !== undefined) await joinBatch(staged, options.batch);
      const patches = requeued.map(({ id }) => ({ pairId: id, patch: { ranked: false } }));
      await staged.each(patches, (tx, chunk) => staged.change(tx, chunk));
      const { strategy, seed } = options;
      // Undoing needs the requeued pairs. They are stored by external id, because row numbers change in an imported
      // archive.
      const stored = { ...result, requeued: requeued.map(({ externalId }) => externalId) };
      await staged.publish(stored, name, { type: "paired", pairs: result.pairs, strategy, seed });
      return { ...result, id: staged.stamp.changeId };
    });
  },
};
