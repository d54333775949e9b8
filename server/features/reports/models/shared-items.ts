import type { Comparison } from "../../../../shared/api/endpoint.ts";
import { ClusteredMean } from "../../../../shared/stats/clustered-mean.ts";
import type { Estimate } from "../../../../shared/stats/estimate.ts";
import { Comparisons } from "../../../../shared/stats/gaps.ts";
import { distinctNames } from "../../../../shared/wording/judges.ts";
import { byName } from "../people/agreement.ts";

export const NOT_RANKED = "The judge shares too little with the others to be ranked.";

/** A judge with under half the most answers would shrink what all share to its own, so it is not ranked. */
export function rankable<Entry extends { answered: { size: number } }>(entries: readonly Entry[]): Entry[] {
  const most = Math.max(1, ...entries.map(({ answered }) => answered.size));
  return entries.filter(({ answered }) => answered.size * 2 >= most);
}

/** Judges are compared only on what all the ranked ones answered. */
export function sharedItems<Item, Entry extends { answered: Pick<ReadonlySet<Item>, "size" | "has"> }>(
  items: readonly Item[],
  entries: readonly Entry[],
): (entry?: Entry) => Item[] {
  const ranked = rankable(entries);
  const shared = items.filter((item) => ranked.length > 0 && ranked.every(({ answered }) => answered.has(item)));
  return (entry) => (entry === undefined || ranked.includes(entry) ? shared : []);
}

type Scored = { name: string; shared_accuracy: Estimate };

export const bestFirst = (one: Scored, other: Scored): number =>
  (other.shared_accuracy.value ?? -1) - (one.shared_accuracy.value ?? -1) || byName(one, other);

export interface Marked {
  name: string;
  kind: string;
  /** How right it was on an item, from 0 to 1. Null if it gave no answer. */
  creditOn(item: number): number | null;
}

/** Every two judges, on the items that both answered. `prompts` has the place of each item's prompt, in rising order. */
export function compareJudges(bestToWorst: Marked[], prompts: Int32Array): Comparison[] {
  const tests = new Comparisons(distinctNames(bestToWorst), (first, second) => {
    const [one, other, lead] = [bestToWorst[first] as Marked, bestToWorst[second] as Marked, new ClusteredMean()];
    prompts.forEach((place, item) => {
      const [ours, theirs] = [one.creditOn(item), other.creditOn(item)];
      if (ours !== null && theirs !== null) lead.add({ place }, ours - theirs);
    });
    return lead.gap();
  });
  return tests.list("They have answered nothing in common.");
}
