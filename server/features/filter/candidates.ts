// The filters worth measuring. They are chosen from verdicts alone: had labels a part in it, the best of them would
// look better than it is by more than `measure.ts` allows for.
import { idsOf } from "../../core/content/scan.ts";
import type { Evidence } from "./evidence.ts";

const THRESHOLDS = [1, 0.9, 0.8, 0.7];
/** Each further candidate makes all of them need more labels, so only the steadiest judges are tried in every mix. */
const STEADIEST = { inEveryMix: 4, alone: 8 };

export interface Candidate {
  /** Judges' ids. */
  panel: number[];
  threshold: number;
}

export const atEveryThreshold = (panel: number[]): Candidate[] => THRESHOLDS.map((threshold) => ({ panel, threshold }));

export function usualCandidates({ judges }: Evidence): Candidate[] {
  const steadiest = idsOf(
    judges
      .filter(({ bothOrders }) => bothOrders > 0)
      .sort((first, second) => second.steady - first.steady)
      .slice(0, STEADIEST.alone),
  );
  if (steadiest.length === 0) return [];
  const mixes: number[][] = [[]];
  for (const id of steadiest.slice(0, STEADIEST.inEveryMix)) mixes.push(...mixes.map((panel) => [...panel, id]));
  const panels = [...steadiest.map((id) => [id]), ...mixes.filter(({ length }) => length > 1), idsOf(judges)];
  return panels.flatMap(atEveryThreshold);
}
