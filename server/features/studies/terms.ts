// Which study's batch each drawn pair belongs in, and on what terms.
import type { Batch } from "../../core/project/batches.ts";
import { TERMS } from "../../core/staging/batch-terms.ts";
import type { BatchTerms } from "../../db/schema/pairs.ts";
import type { DrawnPair } from "./drawn-pairs.ts";
import type { Survey } from "./survey.ts";

export interface Move {
  pair: DrawnPair["pair"];
  terms: BatchTerms;
}

/** `allowed` is how many more labels the study wants on the pair. */
function termsOf(batch: Batch, { pair, place, twice, canBeAsked }: DrawnPair, allowed: number): BatchTerms {
  return {
    batchId: batch.id,
    priority: batch.priority,
    batchLabels: 2,
    forEveryone: false,
    single: !twice || (canBeAsked && allowed === 1),
    onHold: batch.held,
    studyPlace: place,
    spare: allowed === 0,
    formerBatchId: pair.studyPlace === null ? pair.batchId : pair.formerBatchId,
  };
}

/**
 * The pairs whose terms are not what their studies need, in the order in which to change them. A pair that several
 * studies want goes to the one that is served first, and its label counts for all of them.
 */
export function movesFor(surveys: Survey[], batches: Batch[]): Move[] {
  const open = surveys
    .flatMap((survey) => {
      const batch = batches.find(({ id }) => id === survey.study.batchId);
      return batch && survey.study.endedAt === null ? { ...survey, batch } : [];
    })
    .sort(({ batch: one }, { batch: other }) => Number(one.held) - Number(other.held) || other.priority - one.priority);
  const moves = new Map<number, Move>();
  for (const { state, batch, allowed } of open)
    for (const [each, labels] of state === "running" ? allowed : [])
      if (!moves.has(each.pairId)) moves.set(each.pairId, { pair: each.pair, terms: termsOf(batch, each, labels) });
  // From the back, so that the queue goes on in the study's order until it has stopped.
  for (const { batch, drawn } of open)
    for (const each of drawn.toReversed()) {
      const { pair } = each;
      // A pair that has its labels wants no more as it is. Marking it would be one more write for each label.
      const isFull = pair.labelCount >= (pair.single ? 1 : 2);
      if (pair.batchId === batch.id && !moves.has(pair.id) && !isFull)
        moves.set(pair.id, { pair, terms: termsOf(batch, each, 0) });
    }
  return [...moves.values()].filter(({ pair, terms }) => TERMS.some((term) => pair[term] !== terms[term]));
}
