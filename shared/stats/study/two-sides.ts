// The share of people's votes that the first of two models, or of two judges, wins.
import { entryOf } from "../../group.ts";
import type { Winner } from "../../scales.ts";
import { ALPHA, anytimeT } from "../confidence-sequence.ts";
import { type Estimate, noEstimate } from "../estimate.ts";
import {
  type Difference,
  isEnough,
  labelsIn,
  lastingShare,
  marginOf,
  type StudyDesign,
  type StudyVote,
  shareEstimate,
  shareOf,
} from "./design.ts";

/** One win and one loss are added to the spread, so that a run of alike votes is not taken for certainty. */
const ADDED_SQUARES = 0.5;

const noVotes = () => ({ won: 0, pairs: 0 });

export interface TwoSides {
  estimate: Estimate;
  /** Null while there are too few votes. */
  difference: Difference | null;
}

/** `comparisons` is how many such shares are looked at together. */
export function twoSides(design: StudyDesign, votes: readonly StudyVote[], comparisons = 1): TwoSides {
  if (votes.length === 0) return { estimate: noEstimate("No pair has a label yet."), difference: null };
  const prompts = new Map<StudyVote["prompt"], { won: number; pairs: number }>();
  const wonIn = (vote: StudyVote): number => (vote.a === 0 ? shareOf(vote) : 1 - shareOf(vote));
  for (const vote of votes) {
    const own = entryOf(prompts, vote.prompt, noVotes);
    own.won += wonIn(vote);
    own.pairs += 1;
  }
  const weightOf = (pairs: number): number => (design.kind === "judges" ? pairs : 1);
  const all = design.kind === "judges" ? votes.length : prompts.size;
  let [weighted, squares] = [0, ADDED_SQUARES];
  for (const { won, pairs } of prompts.values()) weighted += (weightOf(pairs) * won) / pairs;
  const value = weighted / all;
  for (const { won, pairs } of prompts.values()) squares += (weightOf(pairs) * (won / pairs - value)) ** 2;
  const error = Math.sqrt(squares / (1 - 1 / prompts.size)) / all;
  let [ofPairs, ofWeights] = [ADDED_SQUARES, 0];
  for (const vote of votes) ofPairs += (wonIn(vote) - value) ** 2;
  for (const { pairs } of prompts.values()) ofWeights += weightOf(pairs) ** 2 / pairs;
  const lasting = lastingShare(squares - ADDED_SQUARES, (ofPairs / votes.length) * ofWeights, prompts.size);
  const half = isEnough(votes.length, prompts.size)
    ? anytimeT(votes.length, prompts.size, ALPHA / comparisons) * error
    : null;
  return {
    estimate: shareEstimate(value, half, labelsIn(votes), prompts.size),
    difference: half === null ? null : { value: value - 0.5, half, margin: marginOf(design), lasting },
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
