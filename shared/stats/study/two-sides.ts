// The share of people's votes that the first of two models, or of two judges, wins.
import { mean, sum } from "simple-statistics";
import { groupBy } from "../../group.ts";
import type { Winner } from "../../scales.ts";
import { ALPHA, anytimeT } from "../confidence-sequence.ts";
import { type Estimate, noEstimate } from "../estimate.ts";
import {
  type Difference,
  isEnough,
  labelsIn,
  marginOf,
  type StudyDesign,
  type StudyVote,
  shareEstimate,
} from "./design.ts";

/** One win and one loss are added to the spread, so that a run of alike votes is not taken for certainty. */
const ADDED_SQUARES = 0.5;

export interface TwoSides {
  estimate: Estimate;
  /** Null while there are too few votes. */
  difference: Difference | null;
}

/** `comparisons` is how many such shares are looked at together. */
export function twoSides(design: StudyDesign, votes: readonly StudyVote[], comparisons = 1): TwoSides {
  if (votes.length === 0) return { estimate: noEstimate("No pair has a label yet."), difference: null };
  const prompts = [...groupBy(votes, ({ prompt }) => prompt).values()].map((own) => ({
    share: mean(own.map(({ a, scores }) => (a === 0 ? mean([...scores]) : 1 - mean([...scores])))),
    weight: design.kind === "judges" ? own.length : 1,
  }));
  const all = sum(prompts.map(({ weight }) => weight));
  const value = sum(prompts.map(({ share, weight }) => share * weight)) / all;
  const squares = sum(prompts.map(({ share, weight }) => (weight * (share - value)) ** 2)) + ADDED_SQUARES;
  const half = isEnough(votes.length, prompts.length)
    ? (anytimeT(votes.length, prompts.length, ALPHA / comparisons) * Math.sqrt(squares / (1 - 1 / prompts.length))) /
      all
    : null;
  return {
    estimate: shareEstimate(value, half, labelsIn(votes), prompts.length),
    difference: half === null ? null : { value: value - 0.5, half, margin: marginOf(design) },
  };
}

/** A judge's answers on a pair, one for each order that it was asked in. Null is its own failure. */
export type JudgeWinners = readonly (Winner | null)[];

const creditOf = (judge: JudgeWinners, person: Winner): number =>
  judge.filter((winner) => winner === person).length / judge.length;

/** How far a person's answer favours the first judge: 1 if only that one matches it, and 0.5 if both match as often. */
export const judgesScore = (first: JudgeWinners, second: JudgeWinners, person: Winner): number =>
  (1 + creditOf(first, person) - creditOf(second, person)) / 2;

/** Whether any answer by a person could favour one of them. */
export const judgesDiffer = (first: JudgeWinners, second: JudgeWinners): boolean =>
  (["a", "b", "tie"] as const).some((person) => judgesScore(first, second, person) !== 0.5);

/** The first judge's lead in agreement with one person, over all pairs. Where the two answer alike it is 0. */
export function judgesGap({ differing }: StudyDesign, share: Estimate): Estimate {
  const scaled = (value: number | null): number | null => (value === null ? null : differing * (2 * value - 1));
  return { ...share, value: scaled(share.value), low: scaled(share.low), high: scaled(share.high) };
}
