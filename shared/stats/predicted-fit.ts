// Bradley and Terry's model, fitted to what people would say of every pair. A logistic regression of their votes on the
// models and on hints, such as judges' answers, predicts that. Its residuals sum to zero for each model, so hints that
// are biased or wrong move the result only by chance.
import { BLOCKS } from "./bradley-terry.ts";
import { type Games, playersOf, rowsWhere } from "./games.ts";
import { addFactors, type Design, emptyDesign, maximise } from "./paired-regression.ts";
import { PromptPull } from "./prompt-pull.ts";
import { addAt, dot, type Matrix, zeros } from "./symmetric-matrix.ts";

/** Hints that happen to be right on every labelled pair do not make the rest certain. This many count as unexplained. */
const UNEXPLAINED_PAIRS = 2;

/** What is known of pairs whether or not they have votes. The rows are those of the games. */
export interface Hints {
  /** The pairs that the labelled ones are a sample of, in rising order of their prompts. */
  rows: Int32Array;
  weight: Float64Array;
  /** A's lead over B by each hint, typically of about 1. */
  leads: readonly Float64Array[];
}

/** Each list has an item for each of `players`, and then for each measure of style. */
export interface PredictedFit {
  players: number[];
  /** In log-odds. */
  values: Float64Array;
  /** The variance, as a share of what it is from the votes alone. */
  varianceShares: Float64Array;
  /** How far the value moves without each block of prompts. */
  swings: Matrix;
  /** The same share for the gap between two players, by their places. */
  varianceShareOfGap(one: number, other: number): number;
}

function designOf(votes: Games, rows: Int32Array, weight: Float64Array, leads: readonly Float64Array[]): Design {
  const { players, placeOf } = playersOf(votes);
  const design = emptyDesign(players.length, leads.length, rows.length);
  rows.forEach((row, at) => {
    design.a[at] = placeOf[votes.a[row] as number] as number;
    design.b[at] = placeOf[votes.b[row] as number] as number;
    design.weight[at] = weight[row] as number;
    design.won[at] = votes.won[row] as number;
    for (let lead = 0; lead < leads.length; lead++)
      design.leads[at * leads.length + lead] = (leads[lead] as Float64Array)[row] as number;
  });
  return design;
}

/** One fit's part in how far the values move without a prompt. */
class Stage {
  private next = 0;

  /** `effects` has a row for each of the fit's parameters: the moves for a pull of 1 on it. */
  constructor(
    private readonly promptOf: Int32Array,
    private readonly rows: Int32Array,
    private readonly pulls: PromptPull,
    private readonly effects: Matrix,
  ) {}

  /** Prompts must come in rising order. */
  addMoves(prompt: number, moves: Float64Array): void {
    const { promptOf, rows, pulls } = this;
    const from = this.next;
    while (this.next < rows.length && promptOf[rows[this.next] as number] === prompt) this.next++;
    if (this.next === from || this.next - from === rows.length) return;
    pulls.leaveOut(from, this.next);
    for (const place of pulls.involved) {
      const [pull, effect] = [pulls.pull[place] as number, this.effects[place] as Float64Array];
      for (let moved = 0; moved < moves.length; moved++) addAt(moves, moved, pull * (effect[moved] as number));
    }
  }
}

/** The sum of each value's squared moves without one prompt at a time, and its moves added up for each block. */
function jackknife(prompts: number[], stages: Stage[], size: number): { squares: Float64Array; swings: Matrix } {
  const [moves, squares, swings] = [new Float64Array(size), new Float64Array(size), zeros(size, BLOCKS)];
  for (const prompt of prompts) {
    moves.fill(0);
    for (const stage of stages) stage.addMoves(prompt, moves);
    moves.forEach((move, place) => {
      addAt(squares, place, move ** 2);
      addAt(swings[place] as Float64Array, prompt % BLOCKS, move);
    });
  }
  return { squares, swings };
}

/** How the final fit's slope, a row for each of its parameters, changes with each of the regression's. */
function sensitivity(wide: Design, chances: Float64Array, size: number): Matrix {
  const { models, measures, a, b, leads, weight } = wide;
  const lines = zeros(size, models + measures);
  chances.forEach((chance, row) => {
    const amount = (weight[row] as number) * chance * (1 - chance);
    addFactors(wide, row, amount, lines[a[row] as number] as Float64Array);
    addFactors(wide, row, -amount, lines[b[row] as number] as Float64Array);
    for (let place = models; place < size; place++)
      addFactors(wide, row, amount * (leads[row * measures + place - models] as number), lines[place] as Float64Array);
  });
  return lines;
}

const totalOver = (rows: Int32Array, of: (row: number) => number): number =>
  rows.reduce((sum, row) => sum + of(row), 0);

function shareOf(variance: number, unaided: number, pairs: number): number {
  return ((unaided > 1e-18 ? variance / unaided : 1) * pairs + UNEXPLAINED_PAIRS) / (pairs + UNEXPLAINED_PAIRS);
}

/** The sum of the squared moves of a gap. Blocks serve here, as a sum for every two models on each prompt is too slow. */
function apart(swings: Matrix, one: number, other: number): number {
  const [ours, theirs] = [swings[one] as Float64Array, swings[other] as Float64Array];
  return dot(ours, ours) - 2 * dot(ours, theirs) + dot(theirs, theirs);
}

/** Each measure of style over its root mean square, as in the fit of the votes alone. */
function scaledStyle({ rows, style, weight }: Games): Float64Array[] {
  const all = totalOver(rows, (row) => weight[row] as number);
  return style.map((leads) => {
    const spread = Math.sqrt(totalOver(rows, (row) => (weight[row] as number) * (leads[row] as number) ** 2) / all);
    return leads.map((lead) => (spread > 0 ? lead / spread : 0));
  });
}

/**
 * The votes must have a finite fit, and their rows must be among the hints'. Only the models with votes are fitted.
 *
 * The variance is from the jackknife that deletes one prompt from both fits. A labelled pair's residual is thus taken
 * from a regression that has not seen it, so hints that only fit noise raise the variance.
 */
export function predictedFit(votes: Games, hints: Hints): PredictedFit {
  const { players, placeOf } = playersOf(votes);
  const style = scaledStyle(votes);
  const size = players.length + style.length;
  const plays = (model: number | undefined): boolean => placeOf[model as number] !== -1;
  const all = rowsWhere(hints.rows, (row) => plays(votes.a[row]) && plays(votes.b[row]));
  // The same total weight as the votes', so that the penalty on style has the same effect.
  const scale =
    totalOver(votes.rows, (row) => votes.weight[row] as number) / totalOver(all, (row) => hints.weight[row] as number);
  const scaled = (design: Design): Design => ({ ...design, weight: design.weight.map((each) => each * scale) });

  const labelled = designOf(votes, votes.rows, votes.weight, [...style, ...hints.leads]);
  const regression = maximise(labelled);
  const wide = scaled(designOf(votes, all, hints.weight, [...style, ...hints.leads]));
  const { chances } = new PromptPull(wide, regression);
  const predicted = scaled(designOf(votes, all, hints.weight, style));
  predicted.won = predicted.weight.map((weight, at) => weight * (chances[at] as number));
  const final = maximise(predicted);

  const lines = sensitivity(wide, chances, size);
  const effects = regression.inverse.map((shift) => {
    const slope = Float64Array.from(lines, (line) => dot(line, shift));
    return Float64Array.from(final.inverse, (line) => dot(line, slope));
  });
  const prompts = [...new Set(all.map((row) => votes.prompt[row] as number))];
  const stages = [
    new Stage(votes.prompt, votes.rows, new PromptPull(labelled, regression), effects),
    new Stage(votes.prompt, all, new PromptPull(predicted, final), final.inverse),
  ];
  const { squares, swings } = jackknife(prompts, stages, size);

  const plain = designOf(votes, votes.rows, votes.weight, style);
  const alone = maximise(plain);
  const unaided = new Stage(votes.prompt, votes.rows, new PromptPull(plain, alone), alone.inverse);
  const pairs = new Float64Array(size).fill(votes.rows.length, players.length);
  for (const side of [plain.a, plain.b]) for (const place of side) addAt(pairs, place, 1);
  const before = jackknife(prompts, [unaided], size);
  const countAt = (place: number): number => pairs[place] as number;
  return {
    players,
    values: final.values,
    varianceShares: squares.map((own, place) => shareOf(own, before.squares[place] as number, countAt(place))),
    swings,
    varianceShareOfGap: (one, other) =>
      shareOf(apart(swings, one, other), apart(before.swings, one, other), Math.min(countAt(one), countAt(other))),
  };
}
