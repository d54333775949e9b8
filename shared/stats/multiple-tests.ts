/** The chance of any false claim in one family of comparisons. */
export const SIGNIFICANT = 0.05;

/** A gap on k prompts has a p of at least 2^(1-k), so on fewer than these none of so many comparisons can be clear. */
export const promptsNeeded = (comparisons: number): number => 2 + Math.floor(Math.log2(comparisons / SIGNIFICANT));

/** Holm's (1979) adjusted p-values, in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const ascending = pValues.toSorted((first, second) => first - second);
  let highest = 0;
  const adjusted = new Map<number, number>();
  ascending.forEach((p, rank) => {
    highest = Math.max(highest, Math.min(1, p * (pValues.length - rank)));
    adjusted.set(p, highest);
  });
  return pValues.map((p) => adjusted.get(p) as number);
}

/** How many hypotheses Benjamini and Yekutieli's (2001) procedure rejects at false discovery rate `q`. */
export function benjaminiYekutieli(pValues: readonly number[], q: number): number {
  const harmonic = pValues.reduce((sum, _, place) => sum + 1 / (place + 1), 0);
  return (
    pValues
      .toSorted((first, second) => first - second)
      .findLastIndex((p, rank) => p <= ((rank + 1) * q) / (pValues.length * harmonic)) + 1
  );
}
