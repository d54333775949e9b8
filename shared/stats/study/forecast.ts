// How many labels a study needs: before it starts, and from where it stands.
import { ALPHA, anytimeZ } from "../confidence-sequence.ts";
import {
  comparisonsIn,
  type Difference,
  FEWEST_PAIRS,
  gapOf,
  marginOf,
  type StudyDesign,
  TWICE_LABELLED,
} from "./design.ts";
import { votesPerModel } from "./ranking.ts";

/** Before any label, one vote in eight is taken to be a tie. */
const DECISIVE = 0.875;
/** The median distance of a normal estimate from the truth, in standard errors. */
const MEDIAN_ERROR = 0.6745;
const MOST_PAIRS = 1e9;

const zAt = (design: StudyDesign, pairs: number): number =>
  anytimeZ(votesPerModel(design, pairs), ALPHA / comparisonsIn(design));

/** The fewest pairs from `from` on that are enough, to within 1%. */
function pairsUntil(from: number, isEnough: (pairs: number) => boolean): number {
  let pairs = Math.max(from, FEWEST_PAIRS);
  while (pairs < MOST_PAIRS && !isEnough(pairs)) pairs = Math.ceil(pairs * 1.01);
  return pairs;
}

const labelsFor = (pairs: number): number => Math.ceil(pairs * (1 + TWICE_LABELLED));

export interface PlannedLabels {
  /** The usual number if there is no difference. */
  equal: number;
  /** The usual number if every difference is twice the margin. */
  apart: number;
  /** By then the interval is no wider than the margin, so it gives one answer or the other. */
  most: number;
}

export function plannedLabels(design: StudyDesign): PlannedLabels {
  const margin = marginOf(design);
  const variance = design.kind === "rank" ? 4 * (design.names.length - 1) : 0.25;
  const until = (errors: (pairs: number) => number, width: number, decisive: number): number =>
    labelsFor(pairsUntil(0, (pairs) => errors(pairs) * Math.sqrt((decisive * variance) / pairs) < width));
  const z = (pairs: number): number => zAt(design, pairs);
  return {
    equal: until((pairs) => z(pairs) + MEDIAN_ERROR, margin, DECISIVE),
    apart: until(z, 2 * margin, DECISIVE),
    most: until(z, margin / 2, 1),
  };
}

/** The labels until every difference is settled, if each stays where it is and its interval narrows as usual. */
export function labelsToGo(design: StudyDesign, pairs: number, differences: readonly Difference[] | null): number {
  if (differences === null) return Math.max(1, plannedLabels(design).equal - labelsFor(pairs));
  const widthAt = (count: number): number => zAt(design, count) / Math.sqrt(count);
  const needed = pairsUntil(pairs, (count) => {
    const shrunk = widthAt(count) / widthAt(pairs);
    return differences.every((each) => gapOf({ ...each, half: each.half * shrunk }) !== "open");
  });
  return labelsFor(needed - pairs);
}
