// Whether the pairs that have votes already could be a random draw from a study's population.
import { groupBy } from "../../../shared/group.ts";
import { unevenGroups } from "../../../shared/stats/uneven-sample.ts";
import { isHandPicked } from "../../core/state/pair-state.ts";
import type { Eligible } from "./population.ts";

/** Files are often sorted, so labels on the first part of one are no random draw. */
const PARTS_OF_ORDER = 4;

/** In what respect they are not, or null. `chosenBatches` are those of studies of judges, which draw unusual pairs. */
export function unfairnessIn(population: Eligible[], chosenBatches: (number | null)[]): string | null {
  const stored = population.flatMap(({ pair, votes, models }) => (pair ? { ...pair, votes, models } : []));
  if (stored.every(({ votes }) => votes.length > 0) && stored.length === population.length) return null;
  if (stored.some((pair) => pair.votes.length > 0 && isHandPicked(pair))) return "a lead picked some of them";

  const isUneven = <Some extends Pick<Eligible, "votes">>(all: Some[], keyOf: (one: Some) => unknown): boolean =>
    unevenGroups(
      [...groupBy(all, keyOf).values()].map((own) => ({
        size: own.length,
        sampled: own.filter(({ votes }) => votes.length > 0).length,
      })),
    ).length > 0;
  const prompts = [...new Set(population.map(({ promptId }) => promptId))].sort((one, other) => one - other);
  const partOf = new Map(prompts.map((id, at) => [id, Math.floor((PARTS_OF_ORDER * at) / prompts.length)]));
  const respects = {
    task: () => isUneven(population, ({ task }) => task),
    category: () => isUneven(population, ({ category }) => category),
    // A ranking does not need every two models to have met, so pairs that were never made are no gap here.
    "pair of models": () => isUneven(stored, ({ models }) => models),
    "the filter's class": () => isUneven(stored, (pair) => (pair.importedAsGold ? "gold" : pair.easySide === null)),
    batch: () =>
      isUneven(stored, ({ batchId, studyPlace, formerBatchId }) =>
        studyPlace === null || chosenBatches.includes(batchId) ? batchId : formerBatchId,
      ),
    import: () => isUneven(stored, ({ changeId }) => changeId),
    "their place in the file": () => isUneven(population, ({ promptId }) => partOf.get(promptId)),
  };
  const [respect] = Object.entries(respects).find(([, check]) => check()) ?? [];
  return respect === undefined ? null : `they are uneven by ${respect}`;
}
