// How many labels a study needs: before it starts, and from where it stands.
import jStat from "jstat";
import { probit, product } from "simple-statistics";
import { ALPHA, anytimeT } from "../confidence-sequence.ts";
import {
  comparisonsIn,
  type Difference,
  FEWEST_PAIRS,
  FEWEST_PROMPTS,
  gapOf,
  marginOf,
  type StudyDesign,
  TWICE_LABELLED,
} from "./design.ts";
import { votesPerModel } from "./ranking.ts";

/** Before any label, one vote in eight is taken to be a tie. */
const DECISIVE = 0.875;
const MOST_PAIRS = 1e9;
/** A study needs more prompts if those that it has would take over so many times the pairs that new ones would. */
const FAR_MORE = 4;

const factorAt = (design: StudyDesign, pairs: number, prompts = pairs): number =>
  anytimeT(votesPerModel(design, pairs), prompts, ALPHA / comparisonsIn(design));

/** The fewest pairs from `from` on that are enough. */
function pairsUntil(from: number, isEnough: (pairs: number) => boolean): number {
  let [tooFew, enough] = [Math.max(from, FEWEST_PAIRS) - 1, Math.max(from, FEWEST_PAIRS)];
  while (enough < MOST_PAIRS && !isEnough(enough)) [tooFew, enough] = [enough, 2 * enough];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (isEnough(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/**
 * How far apart equal models usually look when their study ends, in standard errors: Blom's range of so many normal
 * values, less the little that a study gains by ending at the first look that allows it. That part is from simulation.
 */
const chanceGap = (models: number): number => Math.SQRT2 * probit((models - 0.375) / (models + 0.25)) - 0.45;

const labelsFor = (pairs: number): number => Math.ceil(pairs * (1 + TWICE_LABELLED));

export interface PlannedLabels {
  /** The usual number if there is no difference. */
  equal: number;
  /** The usual number until a difference of twice the margin is clear. */
  apart: number;
  /** By then the interval is no wider than the margin, so it gives one answer or the other. */
  most: number;
}

export function plannedLabels(design: StudyDesign): PlannedLabels {
  const margin = marginOf(design);
  const variance = design.kind === "rank" ? 4 * (design.names.length - 1) : 0.25;
  const until = (errors: (pairs: number) => number, width: number, decisive: number): number =>
    labelsFor(pairsUntil(0, (pairs) => errors(pairs) * Math.sqrt((decisive * variance) / pairs) < width));
  const z = (pairs: number): number => factorAt(design, pairs);
  return {
    equal: until((pairs) => z(pairs) + chanceGap(design.names.length), margin, DECISIVE),
    apart: until(z, 2 * margin, DECISIVE),
    most: until(z, margin / 2, 1),
  };
}

export interface Forecast {
  /** With `needsPrompts`, this is for labels on new prompts. */
  labelsToGo: number;
  /** More labels on the prompts that it has are unlikely to give an answer. */
  needsPrompts: boolean;
}

/**
 * The chance that a difference is settled once further votes have left only the share `left` of its variance, and its
 * interval spans `factor` errors. True differences are taken to spread around 0 by twice the margin, so a forecast does
 * not rest on the luck of a few first votes.
 */
function chanceOfSettling(difference: Difference, error: number, left: number, factor: number): number {
  const { value, margin } = difference;
  const half = factor * error * Math.sqrt(left);
  if (left === 1) return Number(gapOf({ ...difference, half }) !== "open");
  const trust = 1 / (1 + (error / (2 * margin)) ** 2);
  const kept = left + (1 - left) * trust;
  const [centre, drift] = [value * kept, error * Math.sqrt((1 - left) * kept)];
  const within = (bound: number): number =>
    jStat.normal.cdf(bound, centre, drift) - jStat.normal.cdf(-bound, centre, drift);
  return 1 - within(half) + within(Math.min(half, Math.max(0, margin - half)));
}

/**
 * The labels after which it is as likely as not that every difference is settled. The votes so
 * far are on so many `pairs` and `prompts`, and further ones can reach `mostPrompts` in all.
 */
export function forecast(
  design: StudyDesign,
  { pairs, prompts, mostPrompts }: { pairs: number; prompts: number; mostPrompts: number },
  differences: readonly Difference[] | null,
): Forecast {
  if (differences === null) {
    const labelsToGo = Math.max(1, plannedLabels(design).equal - labelsFor(pairs));
    return { labelsToGo, needsPrompts: mostPrompts < FEWEST_PROMPTS };
  }
  const factorNow = factorAt(design, pairs, prompts);
  const settlesOn = (most: number) => (count: number) => {
    const reached = Math.min(most, (prompts * count) / pairs);
    const factor = factorAt(design, count, reached);
    const chances = differences.map((each) => {
      const lasting = Math.min(each.lasting, 1 - prompts / pairs);
      const varianceLeft = Math.min(1, ((1 - lasting) * pairs) / count + (lasting * prompts) / reached);
      return chanceOfSettling(each, each.half / factorNow, varianceLeft, factor);
    });
    return product(chances) >= 0.5;
  };
  const onNew = pairsUntil(pairs, settlesOn(Number.POSITIVE_INFINITY));
  const settles = settlesOn(mostPrompts);
  const needsPrompts = !settles(onNew) && !settles(FAR_MORE * onNew);
  const needed = needsPrompts ? onNew : pairsUntil(onNew, settles);
  return { labelsToGo: Math.max(1, labelsFor(needed - pairs)), needsPrompts };
}
