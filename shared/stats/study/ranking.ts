// A Bradley-Terry ranking whose intervals hold for every two models at once, however often it is looked at.
import { sum } from "simple-statistics";
import { groupBy } from "../../group.ts";
import { ALPHA, anytimeT } from "../confidence-sequence.ts";
import { type Design, emptyDesign, logitOf, maximise } from "../paired-regression.ts";
import {
  comparisonsIn,
  type Difference,
  isEnough,
  lastingShare,
  marginOf,
  type StudyDesign,
  type StudyVote,
  shareOf,
} from "./design.ts";

/** Each model starts with so many ties, spread over the others, so that one that wins every vote still has a rating. */
const STARTING_TIES = 4;

export interface Strengths {
  /** In log-odds, by the model's place in the design's `names`. */
  values: Float64Array;
  /** Null while there are too few votes. */
  between: ((one: number, other: number) => Difference) | null;
  prompts: number;
}

/** The votes come first, in their order. */
function observations(design: StudyDesign, votes: readonly StudyVote[]): Design {
  const models = design.names.length;
  const all = emptyDesign(models, 0, votes.length + comparisonsIn(design));
  let row = 0;
  const add = (a: number, b: number, weight: number, share: number): void => {
    [all.a[row], all.b[row], all.weight[row], all.won[row]] = [a, b, weight, weight * share];
    row += 1;
  };
  for (const vote of votes) add(vote.a, vote.b, 1, shareOf(vote));
  for (let a = 0; a < models; a++) for (let b = 0; b < a; b++) add(a, b, STARTING_TIES / (models - 1), 0.5);
  return all;
}

export function strengths(design: StudyDesign, votes: readonly StudyVote[]): Strengths {
  const observed = observations(design, votes);
  const { values, inverse } = maximise(observed);
  const rows = votes.map(({ prompt, a, b }, row) => {
    const chance = 1 / (1 + Math.exp(-logitOf(observed, row, values)));
    return { prompt, a, b, residual: (observed.won[row] as number) - chance, spread: chance * (1 - chance) };
  });
  const prompts = [...groupBy(rows, ({ prompt }) => prompt).values()];
  if (!isEnough(votes.length, prompts.length)) return { values, between: null, prompts: prompts.length };

  // Ties and several labels on a pair make votes vary less than coin tosses. Each rating uses up one vote's freedom.
  const unexplained = sum(rows.map(({ residual }) => residual ** 2)) + values.length / 4;
  const dispersion = Math.min(1, unexplained / sum(rows.map(({ spread }) => spread)));
  const factor = anytimeT(votesPerModel(design, votes.length), prompts.length, ALPHA / comparisonsIn(design));
  const between = (one: number, other: number): Difference => {
    const pull = (inverse[one] as Float64Array).map((each, place) => each - (inverse[other]?.[place] as number));
    const lever = (a: number, b: number): number => (pull[a] as number) - (pull[b] as number);
    const moves = prompts.map((own) => own.reduce((move, { a, b, residual }) => move + residual * lever(a, b), 0));
    const byPrompt = sum(moves.map((move) => move ** 2)) / (1 - 1 / prompts.length);
    const independent = dispersion * lever(one, other);
    // With few votes for a model, the spread between prompts can be too small by luck.
    const half = factor * Math.sqrt(Math.max(byPrompt, independent));
    const lasting = lastingShare(byPrompt, independent, prompts.length);
    return { value: (values[one] as number) - (values[other] as number), half, margin: marginOf(design), lasting };
  };
  return { values, between, prompts: prompts.length };
}

/** What is known of a difference grows with the votes that each model has. With two models, that is all of them. */
export const votesPerModel = ({ names }: StudyDesign, pairs: number): number => (2 * pairs) / names.length;
