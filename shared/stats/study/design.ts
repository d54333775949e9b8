import type { Estimate } from "../estimate.ts";

export const STUDY_KINDS = ["models", "rank", "judges"] as const;
export type StudyKind = (typeof STUDY_KINDS)[number];

/** The share of a study's pairs that two people label, so that agreement and flags still work. */
export const TWICE_LABELLED = 0.1;
export const MOST_RANKED = 100;

export interface StudyDesign {
  kind: StudyKind;
  /** The two models, the two judges, or every model to rank. */
  names: readonly string[];
  /** As a share: of a win rate from 50%, or of the gap in two judges' agreement with people. */
  margin: number;
  /** The share of pairs on which the two judges differ. 1 for models. */
  differing: number;
}

/** The labels on one pair. However many they are, the pair weighs the same. */
export interface StudyVote {
  prompt: number | string;
  /** Places in the design's `names`. For judges, always 0 and 1. */
  a: number;
  b: number;
  /** For each label, from 0 to 1: how far it favours `a`. A tie is 0.5. */
  scores: readonly number[];
}

export const shareOf = ({ scores }: StudyVote): number => scores.reduce((sum, score) => sum + score) / scores.length;

/** One difference that a study must settle, in units in which 0 is no difference. */
export interface Difference {
  value: number;
  /** Half the interval's width. */
  half: number;
  margin: number;
  /** The share of its variance that is between prompts, and that only more prompts can lessen. */
  lasting: number;
}

/**
 * From the variance between prompts, and what it would be if all pairs were independent. The first is taken at the low
 * end of what chance allows, or a study would ask for prompts on its first few labels.
 */
export const lastingShare = (byPrompt: number, independent: number, prompts: number): number =>
  byPrompt > 0 ? Math.max(0, 1 - (independent * (1 + 2 * Math.sqrt(2 / (prompts - 1)))) / byPrompt) : 0;

export type Answer = "decided" | "equivalent";
export type Gap = "clear" | "within_margin" | "open";

export const gapOf = ({ value, half, margin }: Difference): Gap =>
  Math.abs(value) > half ? "clear" : Math.abs(value) + half < margin ? "within_margin" : "open";

/** A share around one half, from a difference. Without one, there is no interval yet. */
export function shareEstimate(value: number, half: number | null, n: number, prompts: number): Estimate {
  if (half === null) return { value, low: null, high: null, n, prompts, reason: TOO_FEW };
  return { value, low: Math.max(0, value - half), high: Math.min(1, value + half), n, prompts };
}

/** The intervals hold only approximately, and first votes that happen to be alike would give them no width. */
export const FEWEST_PAIRS = 30;
export const FEWEST_PROMPTS = 10;
export const TOO_FEW = `An interval needs labels on at least ${FEWEST_PAIRS} pairs of ${FEWEST_PROMPTS} prompts.`;
export const isEnough = (pairs: number, prompts: number): boolean => pairs >= FEWEST_PAIRS && prompts >= FEWEST_PROMPTS;

export const labelsIn = (votes: readonly StudyVote[]): number =>
  votes.reduce((sum, { scores }) => sum + scores.length, 0);

/** The intervals of every two models must hold together. */
export const comparisonsIn = ({ names }: StudyDesign): number => (names.length * (names.length - 1)) / 2;

/** The margin in the units of the design's differences: log-odds for a ranking, and otherwise the share of votes won. */
export function marginOf({ kind, margin, differing }: StudyDesign): number {
  if (kind === "rank") return Math.log((0.5 + margin) / (0.5 - margin));
  return kind === "judges" ? margin / (2 * differing) : margin;
}

/** The first judge's lead in agreement with one person, over all pairs. Where the two answer alike it is 0. */
export function judgesGap({ differing }: Pick<StudyDesign, "differing">, share: Estimate): Estimate {
  const scaled = (value: number | null): number | null => (value === null ? null : differing * (2 * value - 1));
  return { ...share, value: scaled(share.value), low: scaled(share.low), high: scaled(share.high) };
}
