// What judges said of every pair, as numbers that can predict people's votes.

import { median, sum } from "simple-statistics";
import type { Side } from "../../../../shared/scales.ts";
import { type Games, playersOf, rowsBy, rowsWhere } from "../../../../shared/stats/games.ts";
import { cellOf } from "../../../../shared/stats/gaps.ts";
import { NumberList } from "../../../../shared/stats/number-list.ts";
import type { Hints } from "../../../../shared/stats/predicted-fit.ts";
import type { JudgeAnswer } from "../../../core/answers/judge-answers.ts";
import { SIGNS } from "./ballot.ts";
import type { Matches } from "./matches.ts";
import { answerBy, type Source } from "./sources.ts";

/** In typical gaps. A few wild scores would otherwise be all that the regression sees of a judge. */
const WIDEST_GAP = 3;
/** In standard errors. */
const UNEVEN_FROM = 3;

/** From A's side: the mean over both orders, or the gap in scores. A failure says nothing either way. */
function leadOf({ winners, gap }: JudgeAnswer): number {
  return gap ?? winners.reduce((total, winner) => total + SIGNS[winner ?? "tie"], 0) / winners.length;
}

/** Scores come in any unit. A missing answer becomes 0. */
function standardised(leads: Float64Array, kind: Source["kind"]): Float64Array {
  const known = leads.map((lead) => lead || 0);
  const sizes = kind === "scores" ? known.filter((lead) => lead !== 0).map(Math.abs) : [];
  if (sizes.length === 0) return known;
  const typical = median([...sizes]);
  return known.map((lead) => Math.max(-WIDEST_GAP, Math.min(WIDEST_GAP, lead / typical)) || 0);
}

/** The rows of each two models. */
function matchupsOf({ a, b }: Games, rows: Int32Array): Int32Array[] {
  return [...rowsBy(rows, (row) => cellOf(a[row] as number, b[row] as number)).values()];
}

const totalOf = (rows: Int32Array, of: Float64Array): number =>
  rows.reduce((total, row) => total + (of[row] as number), 0);

/** How much more of people's weight a pair has than its share among `rows`. */
function surplusAmong(games: Games, rows: Int32Array, weight: Float64Array): (row: number) => number {
  const rate = totalOf(rows, games.weight) / totalOf(rows, weight);
  return (row) => (games.weight[row] as number) - rate * (weight[row] as number);
}

/**
 * If people were sent some models' pairs far more often than others', as by a study, each two models keep the weight
 * that their votes have. Otherwise the judges would decide the comparisons that people have hardly seen.
 */
function inPeoplesMix(games: Games, rows: Int32Array, matchups: Int32Array[], weight: Float64Array): Float64Array {
  const surplusAt = surplusAmong(games, rows, weight);
  const variance = rows.reduce((total, row) => total + surplusAt(row) ** 2, 0) / rows.length;
  const squares = matchups.map((own) => own.reduce((total, row) => total + surplusAt(row), 0) ** 2 / own.length);
  const isChance = sum(squares) <= variance * (matchups.length + UNEVEN_FROM * Math.sqrt(2 * matchups.length));
  if (rows.length === 0 || isChance) return weight;
  const mixed = new Float64Array(weight.length);
  for (const own of matchups) {
    const rate = totalOf(own, games.weight) / totalOf(own, weight);
    for (const row of own) mixed[row] = rate * (weight[row] as number);
  }
  return mixed;
}

/**
 * Whether a judge answered the labelled pairs about as often as all pairs of the same two models. If not, as when it
 * was run only on gold, what it explains of the votes would be missing from the predictions.
 */
function isEven(games: Games, matchups: Int32Array[], weight: Float64Array, leads: Float64Array): boolean {
  let [excess, variance] = [0, 0];
  for (const own of matchups) {
    const answered = own.filter((row) => !Number.isNaN(leads[row]));
    if (answered.length === own.length) continue;
    const [share, surplusAt] = [totalOf(answered, weight) / totalOf(own, weight), surplusAmong(games, own, weight)];
    for (const row of answered) excess += surplusAt(row);
    for (const row of own) variance += surplusAt(row) ** 2 * share * (1 - share);
  }
  return excess ** 2 <= UNEVEN_FROM ** 2 * variance + 1e-9;
}

export interface JudgesHints extends Hints {
  used: Source[];
  uneven: Source[];
  /** The pairs without votes that a judge in `used` answered. */
  unlabelled: Int32Array;
}

/** It must be given every match that is a pair, in order. */
export class HintSheet {
  /** For each source; NaN where it has no answer. */
  private readonly leads: NumberList<Float64Array>[];
  private readonly longer = new NumberList(Float64Array);

  constructor(readonly sources: Source[]) {
    this.leads = sources.map(() => new NumberList(Float64Array));
  }

  add(longer: Side | null, answers: JudgeAnswer[]): void {
    this.longer.push(SIGNS[longer ?? "tie"]);
    this.sources.forEach((source, place) => {
      const answer = answerBy(source, answers);
      this.leads[place]?.push(answer ? leadOf(answer) : Number.NaN);
    });
  }

  /** `games` are people's votes. */
  close(matches: Matches, games: Games): JudgesHints {
    const all = this.sources.map((source, place) => ({ source, leads: this.leads[place]?.values() as Float64Array }));
    const answeredBy = (some: typeof all) => (row: number) => some.some(({ leads }) => !Number.isNaN(leads[row]));
    const { placeOf } = playersOf(games);
    const haveVotes = (row: number): boolean =>
      placeOf[games.a[row] as number] !== -1 && placeOf[games.b[row] as number] !== -1;
    const pairs = rowsWhere(matches.table().rows, (row) => row < this.longer.length && haveVotes(row));
    // Pairs that came after both the judges and people had finished are of no use, and are no reason to refuse.
    const rows = games.rows.every(answeredBy(all)) ? rowsWhere(pairs, answeredBy(all)) : pairs;
    const [matchups, drawn] = [matchupsOf(games, rows), matches.pairingWeight.values()];
    const weight = inPeoplesMix(games, rows, matchups, drawn);
    const counted = rowsWhere(rows, (row) => weight[row] !== 0);
    const used = all.filter(({ leads }) => isEven(games, matchups, drawn, leads));
    const isAnswered = answeredBy(used);
    return {
      rows: counted,
      weight,
      leads: [...used.map(({ source, leads }) => standardised(leads, source.kind)), this.longer.values()],
      used: used.map(({ source }) => source),
      uneven: all.filter((each) => !used.includes(each)).map(({ source }) => source),
      unlabelled: rowsWhere(counted, (row) => games.weight[row] === 0 && isAnswered(row)),
    };
  }
}
