// One look at a study's votes: whether they answer its question, and what they say so far.
import { ELO_PER_LOGIT, MEAN_ELO } from "../bradley-terry.ts";
import { type Estimate, noEstimate } from "../estimate.ts";
import {
  type Answer,
  type Difference,
  type Gap,
  gapOf,
  judgesGap,
  labelsIn,
  type StudyDesign,
  type StudyVote,
  TOO_FEW,
} from "./design.ts";
import { type Forecast, forecast } from "./forecast.ts";
import { strengths } from "./ranking.ts";
import { twoSides } from "./two-sides.ts";

export interface Standing {
  name: string;
  /** Null for a model without a vote. */
  elo: number | null;
  labels: number;
  /** Its lead over the next model, in Elo points. Both are null for the last. */
  lead: Estimate | null;
  gap: Gap | null;
}

export interface Look extends Forecast {
  answer: Answer | null;
  /** Set once it is decided. In a ranking, only if the leader is clearly above every other model. */
  winner: string | null;
  /** The first one's share of the votes. In a ranking, the leader's chance against the second. */
  estimate: Estimate;
  /** For judges. */
  gap: Estimate | null;
  /** For a ranking, best first. */
  ranking: Standing[];
}

type Findings = Omit<Look, "answer" | keyof Forecast> & { differences: Difference[] | null };

function ofTwo(design: StudyDesign, votes: readonly StudyVote[]): Findings {
  const { estimate, difference } = twoSides(design, votes);
  return {
    estimate,
    winner: design.names[(estimate.value ?? 0) > 0.5 ? 0 : 1] as string,
    gap: design.kind === "judges" ? judgesGap(design, estimate) : null,
    ranking: [],
    differences: difference && [difference],
  };
}

function ofRanking(design: StudyDesign, votes: readonly StudyVote[]): Findings {
  const { values, between, prompts } = strengths(design, votes);
  const labels = design.names.map(() => 0);
  for (const { a, b, scores } of votes)
    for (const place of [a, b]) labels[place] = (labels[place] ?? 0) + scores.length;
  const strengthOf = (place: number): number => values[place] as number;
  const order = [...design.names.keys()].sort((one, other) => strengthOf(other) - strengthOf(one));
  const [leader = 0, ...others] = order;
  const differences = between && others.map((next, at) => between(order[at] as number, next));

  const n = labelsIn(votes);
  const leadAt = (at: number, scale: (logit: number) => number): Estimate => {
    if (n === 0) return noEstimate("No pair has a label yet.");
    const value = strengthOf(order[at] as number) - strengthOf(order[at + 1] as number);
    const half = differences?.[at]?.half;
    if (half === undefined) return { ...noEstimate(TOO_FEW, n, prompts), value: scale(value) };
    return { value: scale(value), low: scale(value - half), high: scale(value + half), n, prompts };
  };
  const ranking = order.map((place, at): Standing => {
    const [isLast, difference] = [at === others.length, differences?.[at]];
    return {
      name: design.names[place] as string,
      elo: labels[place] ? MEAN_ELO + ELO_PER_LOGIT * strengthOf(place) : null,
      labels: labels[place] as number,
      lead: isLast ? null : leadAt(at, (logit) => ELO_PER_LOGIT * logit),
      gap: isLast ? null : difference ? gapOf(difference) : "open",
    };
  });
  const leadsAll = between !== null && others.every((other) => gapOf(between(leader, other)) === "clear");
  // Neighbours that are each within the margin can add up to more than it, so the two ends are compared as well.
  const hasClearStep = differences?.some((each) => gapOf(each) === "clear");
  const ends = between && !hasClearStep ? [between(leader, order.at(-1) as number)] : [];
  return {
    estimate: leadAt(0, (logit) => 1 / (1 + Math.exp(-logit))),
    winner: leadsAll ? (design.names[leader] as string) : null,
    gap: null,
    ranking,
    differences: differences && [...differences, ...ends],
  };
}

/**
 * It may be called after every label. The chance that any call names a false difference is about 5% at most. Only the
 * forecast depends on `mostPrompts`, which is how many prompts the study has in all.
 */
export function lookAt(design: StudyDesign, votes: readonly StudyVote[], mostPrompts = Number.POSITIVE_INFINITY): Look {
  const { differences, winner, ...findings } = (design.kind === "rank" ? ofRanking : ofTwo)(design, votes);
  const gaps = differences?.map(gapOf) ?? ["open"];
  const answer = gaps.includes("open") ? null : gaps.includes("clear") ? "decided" : "equivalent";
  const counts = { pairs: votes.length, prompts: findings.estimate.prompts ?? 0, mostPrompts };
  return {
    ...findings,
    answer,
    winner: answer === "decided" ? winner : null,
    ...(answer ? { labelsToGo: 0, needsPrompts: false } : forecast(design, counts, differences)),
  };
}

/** The first one's share within each slice, such as a category, and whether that is clearly not a half. */
export function lookAtSlices(
  design: StudyDesign,
  slices: ReadonlyMap<string, readonly StudyVote[]>,
): { name: string; estimate: Estimate; moved: boolean }[] {
  return [...slices].map(([name, votes]) => {
    const { estimate, difference } = twoSides(design, votes, slices.size);
    return { name, estimate, moved: difference !== null && gapOf(difference) === "clear" };
  });
}
