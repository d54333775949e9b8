import { and, eq, gt, isNull, type SQL } from "drizzle-orm";
import { type ConsensusRule, consensusOf } from "../../../../shared/consensus.ts";
import { entryOf } from "../../../../shared/group.ts";
import { type Side, winnerOf } from "../../../../shared/scales.ts";
import type { PromptInTurn } from "../../../../shared/stats/by-prompt.ts";
import type { Estimate } from "../../../../shared/stats/estimate.ts";
import { Proportion } from "../../../../shared/stats/proportion.ts";
import type { JudgeAnswer } from "../../../core/answers/judge-answers.ts";
import type { Label } from "../../../core/answers/labels.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Pair } from "../../../core/state/pair-state.ts";
import type { Reader } from "../../../db/database.ts";
import { answerBy } from "../models/sources.ts";
import type { Scorecard } from "./scorecard.ts";

/** Pairs imported as gold are left out, since a benchmark keeps the pairs on which its labels agree. */
export const isUnchosen = (pair: Pick<Pair, "labelCount" | "easySide" | "importedAsGold">): boolean =>
  pair.labelCount > 1 && pair.easySide === null && !pair.importedAsGold;

/** The same in SQL. */
export const unchosenPairs = ({ tables: { pairs } }: Reader): SQL | undefined =>
  and(gt(pairs.labelCount, 1), isNull(pairs.easySide), eq(pairs.importedAsGold, false));

/** Leaves out each rating in turn: how often the rest have a consensus for each side, and how often it matches. */
function trialsOf(ratings: number[], rule: ConsensusRule): Record<Side | "right", number> {
  const trials = { a: 0, b: 0, right: 0 };
  // Equal ratings leave the same ones behind.
  const winnerWithout = new Map<number, Side | "none">();
  ratings.forEach((rating, place) => {
    const winner = entryOf(
      winnerWithout,
      rating,
      () => consensusOf(ratings.toSpliced(place, 1), rule).winner ?? "none",
    );
    if (winner === "none") return;
    trials[winner] += 1;
    trials.right += Number(winnerOf(rating) === winner);
  });
  return trials;
}

/**
 * Each label against the consensus of the other labels on its pair, gold or not, so that no label helps to choose
 * the pairs that it is scored on. Each judge meets the same answers, and takes the alternative annotator test.
 */
export class HumanCeiling {
  private readonly people = new Proportion();
  private readonly rule: ConsensusRule;

  constructor(
    project: Project,
    private readonly cards: Scorecard[],
  ) {
    this.rule = { ...project.settings, labels_per_pair: 2 };
  }

  /** For a pair that `isUnchosen`, with its `independent` labels. */
  add(
    prompt: PromptInTurn,
    labels: Pick<Label, "labeller" | "rating" | "rankingSize">[],
    answers: JudgeAnswer[],
  ): void {
    const { a, b, right } = trialsOf(
      labels.map(({ rating }) => rating),
      this.rule,
    );
    this.people.add(prompt, right, a + b);

    const item = labels.some(({ rankingSize }) => rankingSize) ? prompt : null;
    for (const { judge, leftOut, altTest } of this.cards) {
      const winners = answerBy(judge, answers)?.winners;
      if (!winners) continue;
      const matched = winners.reduce((sum, winner) => sum + (winner === "a" ? a : winner === "b" ? b : 0), 0);
      leftOut.people.add(prompt, right, a + b);
      leftOut.judge.add(prompt, matched / winners.length, a + b);
      // Two orders that disagree are a tie.
      const first = winners[0] ?? null;
      const verdict = winners.every((winner) => winner === first) ? first : "tie";
      altTest.add(item, labels, winners.includes(null) ? null : verdict);
    }
  }

  estimate(): Estimate {
    return this.people.estimate(
      "No hard pair has three planned labels of which two agree. Pairs imported as gold do not count.",
    );
  }
}
