import { type Side, type Winner, winnerOf } from "./scales.ts";

export const DROP_REASONS = ["split", "tie", "spread", "weak"] as const;
export type DropReason = (typeof DROP_REASONS)[number];

/** `single`: the pair is outside its batch's coverage and has its one label, which is a vote but never gold. */
export const OUTCOMES = ["pending", "single", ...DROP_REASONS, "consensus"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Where a pair stands in the funnel. Every pair is in exactly one stage. */
export const STAGES = ["easy", "pending", "single", ...DROP_REASONS, "discarded", "gold"] as const;
export type Stage = (typeof STAGES)[number];

export interface ConsensusRule {
  labels_per_pair: number;
  max_spread: number;
  weak_mean: number;
}

export type Consensus =
  { outcome: "consensus"; winner: Side } | { outcome: Exclude<Outcome, "consensus">; winner: null };

/** How many gave each answer. */
export type Votes = Record<Winner, number>;

export function votesOf(winners: readonly (Winner | null)[]): Votes {
  const votes = { a: 0, tie: 0, b: 0 };
  for (const winner of winners) {
    if (winner === "a") votes.a += 1;
    else if (winner === "b") votes.b += 1;
    else if (winner === "tie") votes.tie += 1;
  }
  return votes;
}

/** The answer that more than half of the `voters` gave, if there is one. */
export function majorityIn({ a, tie, b }: Votes, voters = a + tie + b): Winner | null {
  return 2 * a > voters ? "a" : 2 * b > voters ? "b" : 2 * tie > voters ? "tie" : null;
}

export const majorityOf = (winners: readonly (Winner | null)[]): Winner | null =>
  majorityIn(votesOf(winners), winners.length);

/** With the default rule on scale `six` this is MMRB2's (Hu et al. 2025, section 3.3.1). */
export function consensusOf(ratings: readonly number[], rule: ConsensusRule): Consensus {
  if (ratings.length < rule.labels_per_pair) return { outcome: "pending", winner: null };

  const majority = majorityOf(ratings.map(winnerOf));
  if (!majority) return { outcome: "split", winner: null };
  if (majority === "tie") return { outcome: "tie", winner: null };
  if (Math.max(...ratings) - Math.min(...ratings) > rule.max_spread) return { outcome: "spread", winner: null };

  const mean = ratings.reduce((sum, rating) => sum + rating, 0) / ratings.length;
  const towardMajority = majority === "b" ? mean : -mean;
  if (towardMajority <= rule.weak_mean) return { outcome: "weak", winner: null };
  return { outcome: "consensus", winner: majority };
}

/** The pair's stage by the rule alone. A lead's adjudication can override it. */
export function stageOf(pair: { importedAsGold: boolean; easy: boolean }, outcome: Outcome): Stage {
  if (pair.importedAsGold) return "gold";
  if (pair.easy) return "easy";
  return outcome === "consensus" ? "gold" : outcome;
}
