// What judges said of every pair, as numbers that can predict people's votes.

import { median } from "simple-statistics";
import { entryOf } from "../../../../shared/group.ts";
import type { Side } from "../../../../shared/scales.ts";
import { type Games, rowsWhere } from "../../../../shared/stats/games.ts";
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
  return gap ?? winners.reduce((sum, winner) => sum + SIGNS[winner ?? "tie"], 0) / winners.length;
}

/** Scores come in any unit. A missing answer becomes 0. */
function standardised(leads: Float64Array, kind: Source["kind"]): Float64Array {
  const known = leads.map((lead) => lead || 0);
  const sizes = kind === "scores" ? known.filter((lead) => lead !== 0).map(Math.abs) : [];
  if (sizes.length === 0) return known;
  const typical = median([...sizes]);
  return known.map((lead) => Math.max(-WIDEST_GAP, Math.min(WIDEST_GAP, lead / typical)) || 0);
}

/**
 * Returns a test of whether a judge answered the labelled pairs about as often as all pairs of the same two models.
 * If not, as when it was run only on gold, what it explains of the votes would be missing from the predictions.
 */
function evenness(games: Games, { rows, weight }: Omit<Hints, "leads">): (leads: Float64Array) => boolean {
  const matchups = new Map<number, number[]>();
  for (const row of rows) {
    const [a, b] = [games.a[row] as number, games.b[row] as number];
    entryOf(matchups, Math.min(a, b) * games.names.length + Math.max(a, b), () => []).push(row);
  }
  const total = (some: number[], of: Float64Array): number => some.reduce((sum, row) => sum + (of[row] as number), 0);
  return (leads) => {
    let [excess, variance] = [0, 0];
    for (const own of matchups.values()) {
      const answered = own.filter((row) => !Number.isNaN(leads[row]));
      const all = total(own, weight);
      const [share, rate] = [total(answered, weight) / all, total(own, games.weight) / all];
      if (answered.length === own.length) continue;
      const surplusAt = (row: number): number => (games.weight[row] as number) - rate * (weight[row] as number);
      for (const row of answered) excess += surplusAt(row);
      for (const row of own) variance += surplusAt(row) ** 2 * share * (1 - share);
    }
    return excess ** 2 <= UNEVEN_FROM ** 2 * variance + 1e-9;
  };
}

export interface JudgesHints extends Hints {
  used: Source[];
  uneven: Source[];
  /** The pairs without votes that a judge in `used` answered. */
  unlabelled: number;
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
    const pairs = rowsWhere(matches.table().rows, (row) => row < this.longer.length);
    // Pairs that came after both the judges and people had finished are of no use, and are no reason to refuse.
    const rows = games.rows.every(answeredBy(all)) ? rowsWhere(pairs, answeredBy(all)) : pairs;
    const weight = matches.pairingWeight.values();
    const isEven = evenness(games, { rows, weight });
    const used = all.filter(({ leads }) => isEven(leads));
    const isAnswered = answeredBy(used);
    return {
      rows,
      weight,
      leads: [...used.map(({ source, leads }) => standardised(leads, source.kind)), this.longer.values()],
      used: used.map(({ source }) => source),
      uneven: all.filter((each) => !used.includes(each)).map(({ source }) => source),
      unlabelled: rowsWhere(rows, (row) => games.weight[row] === 0 && isAnswered(row)).length,
    };
  }
}
