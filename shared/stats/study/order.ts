import { groupBy } from "../../group.ts";
import type { StudyKind } from "./design.ts";

/**
 * The order in which a study takes its pairs, so that any start of it is a fair sample. `lot` is a seeded random
 * number from 0 up to 1, for a pair or for a prompt.
 *
 * Models are compared with every prompt weighing the same, so no prompt gives a second pair before all have given one.
 * Judges are compared with every pair weighing the same, so a prompt's pairs are spaced evenly through the order.
 */
export function studyOrder<Pair extends { prompt: number | string }>(
  kind: StudyKind,
  pairs: readonly Pair[],
  lot: { ofPair(pair: Pair): number; ofPrompt(prompt: Pair["prompt"]): number },
): Pair[] {
  const placed = [...groupBy(pairs, ({ prompt }) => prompt)].flatMap(([prompt, own]) => {
    const shuffled = own.map((pair) => ({ pair, place: lot.ofPair(pair) })).sort(byPlace);
    // A prompt's only pair keeps its own lot, which lets labels given in the queue's order be a start of this one.
    if (own.length === 1) return shuffled;
    const [start, span] = [lot.ofPrompt(prompt), kind === "judges" ? own.length : 1];
    return shuffled.map(({ pair }, round) => ({ pair, place: (round + start) / span }));
  });
  return placed.sort(byPlace).map(({ pair }) => pair);
}

const byPlace = (one: { place: number }, other: { place: number }): number => one.place - other.place;
