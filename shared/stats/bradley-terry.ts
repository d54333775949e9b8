// Bradley and Terry's model by weighted maximum likelihood: the log-odds that A beats B is the gap in their
// strengths, plus a term for each difference in style.
import { type Estimate, noEstimate, withoutInterval } from "./estimate.ts";
import { type Games, playersOf, votesAt, votesIn } from "./games.ts";
import type { Gap } from "./gaps.ts";
import { addProducts, type Design, emptyDesign, maximise, type Optimum } from "./paired-regression.ts";
import { PromptPull } from "./prompt-pull.ts";
import { criticalT } from "./student-t.ts";
import { addAt, dot, type Matrix, sandwich, sandwichDiagonal, varianceOfGap, zeros } from "./symmetric-matrix.ts";

export const MEAN_ELO = 1000;
export const ELO_PER_LOGIT = 400 / Math.LN10;
export const BLOCKS = 200;

export interface Rating {
  elo: Estimate;
  /** How far the value moves without each block of prompts. Two fits have the same blocks. */
  swings(): Float64Array;
}

export interface Fit {
  /** By the model's place in the games' `names`. */
  ratings: Map<number, Rating>;
  /** Elo points for a typical lead in each measure: its root mean square. */
  style: Estimate[];
  /** In Elo points, between two models by their places in `names`. The first call computes the whole covariance. */
  gapOf(one: number, other: number): Gap;
}

/** An observation for each game, and how many votes bear on each parameter. */
function designOf(games: Games, models: number, placeOf: Int32Array): { design: Design; votes: Float64Array } {
  const { rows, style, weight } = games;
  const design = emptyDesign(models, style.length, rows.length);
  const votes = new Float64Array(models + style.length);
  rows.forEach((row, at) => {
    design.a[at] = placeOf[games.a[row] as number] as number;
    design.b[at] = placeOf[games.b[row] as number] as number;
    design.weight[at] = weight[row] as number;
    design.won[at] = games.won[row] as number;
    addAt(votes, design.a[at] as number, votesAt(games, row));
    addAt(votes, design.b[at] as number, votesAt(games, row));
  });
  const allWeight = design.weight.reduce((sum, each) => sum + each, 0);
  style.forEach((leads, measure) => {
    const squares = rows.reduce((sum, row) => sum + (weight[row] as number) * (leads[row] as number) ** 2, 0);
    const spread = Math.sqrt(squares / allWeight);
    rows.forEach((row, at) => {
      if (leads[row] === 0) return;
      design.leads[at * style.length + measure] = (leads[row] as number) / spread;
      addAt(votes, models + measure, votesAt(games, row));
    });
  });
  return { design, votes };
}

interface Jackknife {
  prompts: number;
  /** For each parameter, the prompts that involve it. */
  promptsWith: Int32Array;
  /** The sum over prompts of the products of their pulls. */
  products: Matrix;
  /** The prompts' pulls, added up for each block. */
  blocks: Matrix;
}

/** A move is linear in its pull, so the pulls are added up first, and meet the inverse only once. */
function jackknife({ rows, prompt }: Games, pulls: PromptPull, { inverse }: Optimum): Jackknife {
  const size = inverse.length;
  const [promptsWith, products, blocks] = [new Int32Array(size), zeros(size), zeros(BLOCKS, size)];
  const promptAt = (at: number): number => prompt[rows[at] as number] as number;
  let prompts = 0;
  for (let from = 0, to = 0; from < rows.length; from = to, prompts++) {
    while (to < rows.length && promptAt(to) === promptAt(from)) to++;
    if (to - from === rows.length) continue;
    pulls.leaveOut(from, to);
    const { involved, pull } = pulls;
    const block = blocks[promptAt(from) % BLOCKS] as Float64Array;
    for (const place of involved) {
      const amount = pull[place] as number;
      const line = products[place] as Float64Array;
      addAt(promptsWith, place, 1);
      addAt(block, place, amount);
      for (const other of involved) if (other <= place) addAt(line, other, amount * (pull[other] as number));
    }
  }
  return { prompts, promptsWith, products, blocks };
}

/** What `products` would be if every vote were independent. With few prompts the jackknife's can be smaller by luck. */
function independentNoise(games: Games, design: Design, chances: Float64Array): Matrix {
  const { rows, ties, weight } = games;
  const decisive = 1 - rows.reduce((sum, row) => sum + (ties[row] as number), 0) / (1 + votesIn(games));
  const noise = zeros(design.models + design.measures);
  rows.forEach((row, at) => {
    const chance = chances[at] as number;
    const squaredWeight = (weight[row] as number) ** 2 / votesAt(games, row);
    addProducts(design, at, decisive * squaredWeight * chance * (1 - chance), noise);
  });
  return noise;
}

/** Also made apart from the fit, so that it does not keep the observations in memory. */
function gapsOf(
  { values, inverse }: Optimum,
  { prompts: allPrompts, promptsWith, products }: Jackknife,
  noise: Matrix,
  votes: Float64Array,
  placeOf: Int32Array,
): Fit["gapOf"] {
  let covariance: { moves: Matrix; floor: Matrix } | undefined;
  return (first, second) => {
    covariance ??= { moves: sandwich(inverse, products), floor: sandwich(inverse, noise) };
    const [one, other] = [placeOf[first] as number, placeOf[second] as number];
    const variance = Math.max(
      (varianceOfGap(covariance.moves, one, other) * (allPrompts - 1)) / allPrompts,
      varianceOfGap(covariance.floor, one, other),
    );
    const prompts = Math.max(1, Math.min(promptsWith[one] as number, promptsWith[other] as number));
    return {
      value: ELO_PER_LOGIT * ((values[one] as number) - (values[other] as number)),
      variance: ELO_PER_LOGIT ** 2 * variance,
      n: Math.min(votes[one] as number, votes[other] as number),
      prompts,
      differing: prompts,
    };
  };
}

/** Made apart from the fit, so that a rating does not keep the fit's observations in memory. */
const swingsOf = (inverseRow: Float64Array, blocks: Matrix) => (): Float64Array =>
  Float64Array.from(blocks, (pull) => ELO_PER_LOGIT * dot(inverseRow, pull));

/**
 * The maximum is finite only if a chain of wins or ties leads from each model to every other (Ford 1957), which
 * `rankModels` sees to. Intervals are from the jackknife that deletes one prompt at a time.
 */
export function fitBradleyTerry(games: Games): Fit {
  const { players, placeOf } = playersOf(games);
  const { design, votes } = designOf(games, players.length, placeOf);
  const optimum = maximise(design);
  const { values, inverse } = optimum;
  const pulls = new PromptPull(design, optimum);
  const leftOut = jackknife(games, pulls, optimum);
  const { prompts: allPrompts, promptsWith, products, blocks } = leftOut;
  const noise = independentNoise(games, design, pulls.chances);
  const [squares, floors] = [sandwichDiagonal(inverse, products), sandwichDiagonal(inverse, noise)];

  const estimateAt = (place: number, centre: number): Estimate => {
    const [n, prompts] = [votes[place] as number, promptsWith[place] as number];
    if (n === 0) return noEstimate("No two responses differ in this.");
    const value = centre + ELO_PER_LOGIT * (values[place] as number);
    if (prompts < 2) return withoutInterval(value, n, 1);
    const variance = Math.max(((squares[place] as number) * (allPrompts - 1)) / allPrompts, floors[place] as number);
    const half = ELO_PER_LOGIT * criticalT(prompts - 1) * Math.sqrt(variance);
    return { value, low: value - half, high: value + half, n, prompts };
  };
  return {
    ratings: new Map(
      players.map((model, place) => [
        model,
        { elo: estimateAt(place, MEAN_ELO), swings: swingsOf(inverse[place] as Float64Array, blocks) },
      ]),
    ),
    style: games.style.map((_, measure) => estimateAt(players.length + measure, 0)),
    gapOf: gapsOf(optimum, leftOut, noise, votes, placeOf),
  };
}
