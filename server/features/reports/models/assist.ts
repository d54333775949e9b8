// Judges' help for people's estimates: who may give it, and what it was worth.

import { ALL_JUDGES, type Assist } from "../../../../shared/api/assist.ts";
import { type Assisted, assistedMean, assistedRatings, FEWEST_LABELLED } from "../../../../shared/stats/assisted.ts";
import { type Fit, fitBradleyTerry } from "../../../../shared/stats/bradley-terry.ts";
import type { Estimate } from "../../../../shared/stats/estimate.ts";
import { type Games, rowsBy, rowsWhere } from "../../../../shared/stats/games.ts";
import { addAt } from "../../../../shared/stats/symmetric-matrix.ts";
import { nameKey } from "../../../../shared/text.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Reader } from "../../../db/database.ts";
import { Refusal } from "../../../errors.ts";
import { unfairSample } from "../unfair-sample.ts";
import type { Poll } from "./ballot.ts";
import { HintSheet, type JudgesHints } from "./hints.ts";
import type { Matches } from "./matches.ts";
import { namesOf, requireSource, type Source } from "./sources.ts";

/** The sheet for the judges that `assist` names, if it is given. `sources` are all that the project has. */
export function hintSheetFor(
  sources: Source[],
  { assist, by }: { assist?: string; by?: string },
): HintSheet | undefined {
  if (assist === undefined) return undefined;
  if (by !== undefined)
    throw new Refusal("invalid", "Judges can only help with people's votes. Choose a judge's votes, or judges' help.");
  if (sources.length === 0) throw new Refusal("not_found", "No judge has verdicts or scores here, so none can help.");
  if (assist === ALL_JUDGES) return new HintSheet(sources);
  const names = sources.some((source) => source.nameKey === nameKey(assist)) ? [assist] : assist.split(",");
  const ids = names.map((name) => requireSource(sources, name.trim()).id);
  return new HintSheet(sources.filter(({ id }) => ids.includes(id)));
}

/** A figure of one model against the reference, as the mean of a value for each vote. */
export interface Measure {
  range: readonly [least: number, most: number];
  /** `steps` is the margin from the model's side. */
  at(steps: number): number;
}

export class Help {
  private readonly hints: JudgesHints;
  private readonly whyNot: string | null;
  private unlabelled: Int32Array;
  private worth = 0;
  private mostLabelled = 0;

  /** `poll` is people's. `isFair` is false if the queue's settings chose which pairs they labelled. */
  constructor(
    sheet: HintSheet,
    matches: Matches,
    private readonly poll: Poll,
    isFair: boolean,
  ) {
    this.hints = sheet.close(matches, poll.games);
    this.unlabelled = this.hints.unlabelled;
    this.whyNot =
      poll.games.rows.length === 0
        ? "Judges give no figure without people's votes."
        : poll.basis.bias || !isFair
          ? "The labelled pairs are not a fair sample, so nothing would check the judges on the rest."
          : this.hints.used.length === 0
            ? "Run them on all pairs first."
            : this.unlabelled.length === 0
              ? "People have voted on every pair that the judges answered."
              : null;
  }

  /** For `rankModels`, on the poll's games. */
  readonly fitOf = (games: Games): Fit =>
    this.whyNot ? fitBradleyTerry(games) : this.counted(assistedRatings(games, this.hints), games.rows);

  /** Returns what narrows a model's figures against `reference`. The first measure says what the help was worth. */
  against(reference: number) {
    const { poll, hints } = this;
    const { games } = poll;
    const opponentIn = (row: number): number | null =>
      (games.a[row] === reference ? games.b[row] : games.b[row] === reference ? games.a[row] : null) ?? null;
    const [labelled, all] = [rowsBy(games.rows, opponentIn), rowsBy(hints.rows, opponentIn)];
    this.unlabelled = rowsWhere(hints.unlabelled, (row) => labelled.has(opponentIn(row) ?? -1));
    const won = new Float64Array(games.won.length);
    return <Name extends string>(
      model: number,
      figures: Record<NoInfer<Name>, Estimate>,
      measures: Record<Name, Measure>,
    ): Partial<Record<Name, Estimate>> => {
      const [rows, sampled] = [labelled.get(model), all.get(model)];
      const narrowed: Partial<Record<Name, Estimate>> = {};
      if (this.whyNot || !rows || !sampled) return narrowed;
      for (const [place, name] of (Object.keys(measures) as Name[]).entries()) {
        const { range, at } = measures[name];
        for (const row of rows) won[row] = 0;
        poll.forEachVote(rows, (row, margin, weight) => {
          const isA = games.a[row] === model;
          const share = (at((isA ? 1 : -1) * (margin ?? 0)) - range[0]) / (range[1] - range[0]);
          addAt(won, row, weight * (isA ? share : 1 - share));
        });
        const votes = { ...games, rows, won };
        const assisted = assistedMean(figures[name], range, model, votes, { ...hints, rows: sampled });
        narrowed[name] = place === 0 ? this.counted(assisted, rows) : assisted.result;
        // A report that says "no help" must hold people's figures only.
        if (place === 0 && assisted.worth === 0) break;
      }
      return narrowed;
    };
  }

  /** Of the figures so far. */
  summary(): Assist {
    const { used, uneven } = this.hints;
    const whyNone =
      this.mostLabelled < FEWEST_LABELLED
        ? `It takes people's votes on ${FEWEST_LABELLED} pairs of the models being compared to check the judges.`
        : "Their answers do not narrow the intervals.";
    return {
      judges: namesOf(used),
      left_out: namesOf(uneven),
      unlabelled_pairs: this.unlabelled.length,
      labels_worth: Math.ceil(this.worth),
      reason: this.worth > 0 ? null : (this.whyNot ?? whyNone),
    };
  }

  private counted<Result>({ result, worth }: Assisted<Result>, labelled: Int32Array): Result {
    this.worth += worth;
    this.mostLabelled = Math.max(this.mostLabelled, labelled.length);
    return result;
  }
}

export async function helpFrom(
  reader: Reader,
  project: Project,
  sheet: HintSheet,
  matches: Matches,
  poll: Poll,
): Promise<Help> {
  const unfair = await unfairSample(reader, project, undefined, { eachMatchup: true });
  return new Help(sheet, matches, poll, unfair === undefined);
}
