// What the pages and the commands say of models and reward models.

import type { Comparison } from "../api/endpoint.ts";
import type {
  Basis,
  BestOfN,
  GradesReport,
  ModelsReport,
  Opinion,
  STYLE_MEASURES,
  Truth,
  VersusReport,
} from "../api/models.ts";
import type { Estimate } from "../stats/estimate.ts";
import { figure, formatCount, plural } from "./numbers.ts";
import { sentences } from "./sentences.ts";

export type Format = (value: number) => string;

export const asShare: Format = (value) => figure(value, "share");
export const asGrade: Format = (value) => figure(value, "coefficient");
export const asGradeGap: Format = (value) => `${value >= 0.005 ? "+" : ""}${asGrade(value)}`;
export const asElo: Format = (value) => String(Math.round(value) + 0);
export const asEloGap: Format = (value) => `${Math.round(value) > 0 ? "+" : ""}${asElo(value)}`;
export const asReward: Format = (value) => `${value >= 0.05 ? "+" : ""}${(Math.round(value * 10) / 10 + 0).toFixed(1)}`;

export const rangeOf = ({ low, high }: Estimate, format: Format): string =>
  low === null || high === null ? "no interval" : `${format(low)} to ${format(high)}`;

export function rankRange({ rank_range: range }: Pick<ModelsReport["models"][number], "rank_range">): string | null {
  return range && (range.best === range.worst ? String(range.best) : `${range.best} to ${range.worst}`);
}

export const turnName = (turn: number): string => (turn === 0 ? "Whole" : `Turn ${turn}`);

export const STYLE_NAMES: Record<(typeof STYLE_MEASURES)[number], string> = {
  length: "Longer text",
  headings: "More headings",
  list_items: "More list items",
  bold: "More bold text",
  images: "More images",
};

export const TRUTH_NAMES: Record<Truth, string> = {
  rankings: "people's rankings",
  exact_answers: "exact answers",
  gold: "gold",
};

/** Whose votes count, and what was left out. */
export function describeBasis(basis: Basis): string {
  const { by, votes, prompts, imported_answers, failures, left_out, audit_weighted } = basis;
  const leftOut = [
    [left_out.same_model, "of one model against itself"] as const,
    [left_out.unnamed, "without model names"] as const,
    [left_out.outside_audit, "that the audit stands for"] as const,
  ].flatMap(([count, what]) => (count > 0 ? [`${plural(count, "pair")} ${what}`] : []));
  return sentences(
    `From ${plural(votes, "vote")} by ${by ?? "people"} on ${plural(prompts, "prompt")}.`,
    imported_answers > 0 && `Imported answers give ${formatCount(imported_answers)} of them.`,
    failures > 0 && `The judge failed on ${formatCount(failures)} more.`,
    audit_weighted && "Audit pairs are weighted to stand for all easy pairs.",
    leftOut.length > 0 && `Left out: ${leftOut.join("; ")}.`,
  );
}

/** Says that a judge's figures are not people's, and what there is of people's to hold them against. */
export function describeOpinion({ by, opinion }: { by: string | null; opinion: Opinion | null }): string {
  if (!opinion) return "";
  const { own_models, people } = opinion;
  return sentences(
    `The figures from ${by} are that judge's opinion, and people may disagree.`,
    own_models.length > 0 && `It is rating a model of its own name (${own_models.join(", ")}), which it may favour.`,
    people
      ? `People's figures beside them are from ${plural(people.votes, "vote")} on ${plural(people.prompts, "prompt")}.`
      : "People have given no figure to set beside them.",
    people?.bias,
  );
}

export function describeMargins({ much_better_from, failures }: VersusReport): string {
  return sentences(
    "In the win rate a tie is half. Outright wins, MM-AlignBench's figure, count it as no win.",
    "Reward is 100 for much better, 50 for better, and as much below 0 for worse.",
    much_better_from === null
      ? "These votes have no strength, so it stays within 50 either way."
      : `Much better is a rating of ${much_better_from}.`,
    failures > 0 && "A failure is left out of the win rate, and otherwise earns what a tie does.",
  );
}

export function describeGraded({ by, judges, unnamed, same_prompts }: GradesReport): string {
  return sentences(
    by !== null && `Graded by ${by}${judges.length > 1 ? `, one of ${judges.length} judges with scores` : ""}.`,
    !same_prompts && "The models were not all graded on the same prompts, so their means are not strictly comparable.",
    unnamed > 0 && `Left out: ${plural(unnamed, "response")} without a model name.`,
  );
}

export function describeSets({ sets, shared_sets, smallest, largest }: BestOfN): string {
  return sentences(
    `${plural(sets, "set")} of ${smallest === largest ? largest : `${smallest} to ${largest}`} responses.`,
    shared_sets < sets && `Judges are ranked, and gains measured, on the ${formatCount(shared_sets)} that they share.`,
  );
}

/** What a model's test against the reference found, from the model's side. */
export const verdictOf = ({ first, better }: Comparison): string =>
  better === null ? "no clear gap" : better === first ? "clearly better" : "clearly worse";
