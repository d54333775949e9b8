// Which gaps in a ranking are clear, and where the votes between two models say otherwise.
import type { Contradiction } from "../api/models.ts";
import type { Games } from "./games.ts";
import { Comparisons, cellOf, correctedPs, type Gap } from "./gaps.ts";
import type { RankedModel, Ranking } from "./model-ranking.ts";
import { SIGNIFICANT } from "./multiple-tests.ts";
import { addAt } from "./symmetric-matrix.ts";
import { WeightedMean } from "./weighted-mean.ts";
import { WinRecord } from "./win-record.ts";

const NO_FINITE_GAP = "Their gap has no finite rating, so the test is of the votes between the two.";

/** The votes between each two models, which are known by their places in `listed`. */
export class HeadToHead {
  private readonly models: number[];
  private readonly starts: Int32Array;
  private readonly rows: Int32Array;

  constructor(
    private readonly games: Games,
    listed: readonly { name: string }[],
  ) {
    const places = new Map(listed.map(({ name }, place) => [name, place]));
    const placeOf = games.names.map((name) => places.get(name) as number);
    const cells = games.rows.map((row) =>
      cellOf(placeOf[games.a[row] as number] as number, placeOf[games.b[row] as number] as number),
    );
    this.models = listed.map(({ name }) => games.names.indexOf(name));
    // A counting sort, which keeps each cell's rows in the order of their prompts.
    this.starts = new Int32Array(cellOf(0, listed.length) + 1);
    for (const cell of cells) addAt(this.starts, cell + 1, 1);
    for (let cell = 1; cell < this.starts.length; cell++) addAt(this.starts, cell, this.starts[cell - 1] as number);
    const next = this.starts.slice();
    this.rows = new Int32Array(cells.length);
    cells.forEach((cell, at) => {
      this.rows[next[cell] as number] = games.rows[at] as number;
      addAt(next, cell, 1);
    });
  }

  /** From the side of `one`. Null if they never met. */
  record(one: number, other: number): ReturnType<WinRecord["figures"]> | null {
    const [rows, record] = [this.rowsOf(one, other), new WinRecord(this.models[one] as number)];
    for (const row of rows) record.add(this.games, row);
    return rows.length > 0 ? record.figures() : null;
  }

  /** How far the win rate of `one` is above a half. */
  gap(one: number, other: number): Gap | null {
    const { prompt, a, won, weight } = this.games;
    const lead = new WeightedMean(0.5);
    for (const row of this.rowsOf(one, other)) {
      const ofA = (won[row] as number) / (weight[row] as number) - 0.5;
      lead.add({ place: prompt[row] as number }, a[row] === this.models[one] ? ofA : -ofA, weight[row] as number);
    }
    return lead.gap();
  }

  private rowsOf(one: number, other: number): Int32Array {
    const cell = cellOf(one, other);
    return this.rows.subarray(this.starts[cell], this.starts[cell + 1]);
  }
}

export function compareModels({ standings, gapOf }: Ranking, direct: HeadToHead): Comparisons {
  return new Comparisons(
    standings.map(({ name }) => name),
    (first, second) => {
      const [one, other] = [standings[first] as RankedModel, standings[second] as RankedModel];
      if (one.group === other.group) return gapOf(one, other);
      const gap = direct.gap(first, second);
      return gap && { ...gap, whyUnmeasured: NO_FINITE_GAP };
    },
  );
}

/**
 * Two models of which one clearly wins their own votes, at a rate that their ratings do not explain, and yet is not
 * clearly above the other. One number for each model cannot show that, since it also answers for all other opponents.
 */
export function contradictions({ standings }: Ranking, direct: HeadToHead, tests: Comparisons): Contradiction[] {
  const met = standings.flatMap((_, first) =>
    standings.slice(first + 1).flatMap((_, step) => {
      const gap = direct.gap(first, first + 1 + step);
      return gap ? [{ first, second: first + 1 + step, gap }] : [];
    }),
  );
  const ps = correctedPs(met.map(({ gap }) => gap));
  return met.flatMap(({ first, second, gap }, at) => {
    const p = ps[at] as number;
    const [winner, loser] = gap.value > 0 ? [first, second] : [second, first];
    const [one, other] = [standings[winner] as RankedModel, standings[loser] as RankedModel];
    if (p >= SIGNIFICANT || one.group !== other.group || tests.isClearlyBetter(winner, loser)) return [];
    const expected = 1 / (1 + 10 ** (((other.group_elo.value ?? 0) - (one.group_elo.value ?? 0)) / 400));
    const record = direct.record(winner, loser);
    if (!record || (record.win_rate.low ?? 0) <= expected) return [];
    return [{ winner: one.name, loser: other.name, ...record, expected_win_rate: expected, p }];
  });
}
