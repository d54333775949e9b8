import type { Basis } from "../../../../shared/api/models.ts";
import { type ScaleName, winnerOf } from "../../../../shared/scales.ts";
import { type Games, rowsWhere } from "../../../../shared/stats/games.ts";
import { NumberList } from "../../../../shared/stats/number-list.ts";
import { addAt } from "../../../../shared/stats/symmetric-matrix.ts";
import { plural } from "../../../../shared/wording/numbers.ts";
import type { JudgeAnswer } from "../../../core/answers/judge-answers.ts";
import type { Label } from "../../../core/answers/labels.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { OVERLAP_FIELDS, Pair } from "../../../core/state/pair-state.ts";
import type { Matches, MatchTable, Unusable } from "./matches.ts";
import { namesOf, type Source, STOPPED_EARLY } from "./sources.ts";
import { overlapWeight, type Selection, studiedMatchups, UNSELECTED, weigh } from "./weights.ts";

export const SIGNS = { a: 1, tie: 0, b: -1 };
/** The rating that each scale calls "much better". */
const STRONGEST: Record<ScaleName, number | null> = { "7": 3, "5": 2, "3": null, six: 2.5 };
const JUDGES_STRONGEST = 3;

/** Where a vote came from. Any number above these is the size of the ranking that implies it. */
const ON_PAIR = 0;
const IMPORTED = -1;
/** From A's side: 2 is much better, 1 better and 0 a tie. Null for a judge's failure. */
export type Margin = number | null;
const MARGINS: Margin[] = [-2, -1, 0, 1, 2, null];

type Size = Pick<Basis, "votes" | "prompts" | "imported_answers" | "failures">;

/** The votes that count, with their final weights. */
export interface Poll {
  basis: Basis;
  /** Each match's votes added up, without the failures. */
  games: Games;
  forEachVote(matches: Int32Array, visit: (match: number, margin: Margin, weight: number) => void): void;
  /** The matches must be in the order of their prompts. */
  sizeOf(matches: Int32Array): Size;
}

/** The votes of one source: people, or a judge. They must be cast in the order of their matches. */
export class Ballot {
  readonly muchBetterFrom: number | null;
  /** For each match, the place of its first vote in the two lists below. */
  private readonly starts = new NumberList(Int32Array);
  /** As places in `MARGINS`. */
  private readonly margins = new NumberList(Uint8Array);
  /** It ends at the last vote that is not `ON_PAIR`, so a judge's is empty. */
  private readonly origins = new NumberList(Int32Array);
  /** By match. It ends at the last one that is not 1. */
  private readonly overlapWeights = new NumberList(Float64Array);
  private readonly leftOut = { same_model: 0, unnamed: 0 };
  private hiddenAnswers = 0;
  private isUnfinished = false;

  /** A judge that Goldpair ran rates from 1 to 3. Imported ratings are read on the project's scale, if it has strengths. */
  constructor(
    readonly source: Source | null,
    scale: ScaleName,
  ) {
    const ofVerdicts = (source?.fingerprint === null && STRONGEST[scale]) || JUDGES_STRONGEST;
    this.muchBetterFrom = source === null ? STRONGEST[scale] : source.kind === "verdicts" ? ofVerdicts : null;
  }

  addLabels(
    project: Project,
    match: number | Unusable,
    pair: Pick<Pair, "importedAsGold" | "winner" | "chosen" | "batchId" | (typeof OVERLAP_FIELDS)[number]>,
    planned: Pick<Label, "rating" | "rankingSize" | "rubricId">[],
  ): void {
    const imported = planned.length === 0 && pair.importedAsGold ? pair.winner : null;
    this.hiddenAnswers += Number(pair.chosen !== null && !pair.importedAsGold);
    if ((planned.length === 0 && !imported) || !this.turnTo(match)) return;
    for (const { rating, rankingSize } of planned)
      this.cast(this.marginOf(SIGNS[winnerOf(rating)], rating), rankingSize ?? ON_PAIR);
    if (imported) this.cast(SIGNS[imported], IMPORTED);
    const onPair = planned.filter(({ rankingSize }) => rankingSize === null);
    const weight = overlapWeight(project, pair, onPair);
    if (weight === 1) return;
    while (this.overlapWeights.length < this.starts.length - 1) this.overlapWeights.push(1);
    this.overlapWeights.push(weight);
  }

  addAnswer(
    match: number | Unusable,
    pair: Pick<Pair, "importedAsGold" | "missingMedia">,
    answer: JudgeAnswer | undefined,
  ): void {
    if (this.source?.stoppedEarly && (answer?.winners.length ?? 0) < 2 && !pair.missingMedia && !pair.importedAsGold)
      this.isUnfinished = true;
    if (!answer || !this.turnTo(match)) return;
    answer.winners.forEach((winner, place) => {
      this.cast(winner && this.marginOf(SIGNS[winner], answer.ratings[place] ?? 0), ON_PAIR);
    });
  }

  /** Null is a failure. */
  addScores(match: number | Unusable, ofA: number | null, ofB: number | null): void {
    if (this.turnTo(match)) this.cast(ofA === null || ofB === null ? null : Math.sign(ofA - ofB), ON_PAIR);
  }

  /** `sources` are all that the project has. */
  close(matches: Matches, sources: Source[]): Poll {
    const { selection, pairingWeight } = matches;
    const { length } = selection;
    this.turnTo(length);
    const starts = this.isUnfinished ? new Int32Array(length + 1) : this.starts.values();
    const [margins, origins] = [this.margins.values(), this.origins.values()];
    const originOf = (vote: number): number => (vote < origins.length ? (origins[vote] as number) : ON_PAIR);
    const answered = new Uint8Array(length);
    for (let match = 0; match < length; match++)
      for (let vote = starts[match] as number; vote < (starts[match + 1] as number); vote++)
        if (originOf(vote) === ON_PAIR) answered[match] = 1;
    const table = matches.table();
    const isStudied = this.source ? () => false : studiedMatchups((match) => selection.at(match), table, answered);
    const selectionAt = (match: number): Selection => (isStudied(match) ? UNSELECTED : selection.at(match));
    const filtered = answered.map((count, match) => (isStudied(match) ? 0 : count));
    const { applies, outsideAudit, auditWeighted, bias } = weigh(selectionAt, filtered);

    const overlapWeights = this.overlapWeights.values();
    const weightOf = (match: number, origin: number): number => {
      // The k(k-1)/2 labels of a ranking together weigh k-1, the fewest comparisons that could give that order.
      // It covers its pairs whether they were drawn or not, and whatever the filter made of them.
      if (origin > ON_PAIR) return 2 / origin;
      if (origin === IMPORTED) return pairingWeight.at(match);
      const ofOverlap = match < overlapWeights.length ? (overlapWeights[match] as number) : 1;
      return pairingWeight.at(match) * (applies ? selectionAt(match).standsFor : 1) * ofOverlap;
    };
    const forEachVote = (
      some: Int32Array,
      visit: (match: number, margin: Margin, weight: number, origin: number) => void,
    ): void => {
      for (const match of some) {
        for (let vote = starts[match] as number; vote < (starts[match + 1] as number); vote++) {
          const weight = weightOf(match, originOf(vote));
          if (weight > 0) visit(match, MARGINS[margins[vote] as number] as Margin, weight, originOf(vote));
        }
      }
    };
    const sizeOf = (some: Int32Array): Size => {
      const size = { votes: 0, prompts: 0, imported_answers: 0, failures: 0 };
      let lastPrompt: number | undefined;
      forEachVote(some, (match, margin, _, origin) => {
        if (margin === null) size.failures += 1;
        else {
          size.votes += 1;
          if (origin === IMPORTED) size.imported_answers += 1;
          if (table.prompt[match] !== lastPrompt) size.prompts += 1;
          lastPrompt = table.prompt[match];
        }
      });
      return size;
    };

    const size = sizeOf(table.rows);
    const basis = {
      ...size,
      by: this.source?.name ?? null,
      judges: namesOf(sources),
      left_out: { ...this.leftOut, outside_audit: outsideAudit },
      audit_weighted: auditWeighted,
      bias,
      reason: size.votes > 0 ? null : this.whyEmpty(size.failures, outsideAudit),
    };
    return { basis, games: gamesOf(table, forEachVote), forEachVote, sizeOf };
  }

  /** Makes `match` the one that the next votes are for. If it is unusable, counts it and returns false. */
  private turnTo(match: number | Unusable): boolean {
    if (typeof match === "string") this.leftOut[match] += 1;
    else while (this.starts.length <= match) this.starts.push(this.margins.length);
    return typeof match !== "string";
  }

  private cast(margin: Margin, origin: number): void {
    if (origin !== ON_PAIR) {
      while (this.origins.length < this.margins.length) this.origins.push(ON_PAIR);
      this.origins.push(origin);
    }
    this.margins.push(MARGINS.indexOf(margin));
  }

  private marginOf(sign: number, rating: number): number {
    return this.muchBetterFrom !== null && Math.abs(rating) >= this.muchBetterFrom ? 2 * sign : sign;
  }

  private whyEmpty(failures: number, outsideAudit: number): string {
    const { source, leftOut, hiddenAnswers } = this;
    if (this.isUnfinished) return STOPPED_EARLY;
    if (failures > 0) return "Every answer of this judge is a failure.";
    if (outsideAudit > 0) return "So far only easy pairs outside the audit have votes.";
    if (leftOut.unnamed > 0)
      return "The pairs with votes do not name their models. Give model_a and model_b on import.";
    if (leftOut.same_model > 0) return "Every pair with votes has one model on both sides.";
    if (source) return "The judge has compared no two models yet.";
    return hiddenAnswers > 0
      ? `No pair has a label yet. To count the ${plural(hiddenAnswers, "answer")} that came with the pairs, import them as gold.`
      : "No pair has a label yet.";
  }
}

function gamesOf(table: MatchTable, forEachVote: Poll["forEachVote"]): Games {
  const { length } = table.prompt;
  const [wins, ties, losses] = [new Int32Array(length), new Int32Array(length), new Int32Array(length)];
  const [weight, won] = [new Float64Array(length), new Float64Array(length)];
  forEachVote(table.rows, (match, margin, own) => {
    if (margin === null) return;
    addAt(margin > 0 ? wins : margin < 0 ? losses : ties, match, 1);
    addAt(weight, match, own);
    addAt(won, match, (own * (Math.sign(margin) + 1)) / 2);
  });
  return { ...table, rows: rowsWhere(table.rows, (row) => weight[row] !== 0), wins, ties, losses, weight, won };
}
