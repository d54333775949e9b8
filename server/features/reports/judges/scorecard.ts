import type { JudgeScore } from "../../../../shared/api/judges.ts";
import { majorityOf, votesOf } from "../../../../shared/consensus.ts";
import { entryOf } from "../../../../shared/group.ts";
import type { Side } from "../../../../shared/scales.ts";
import { AltTest } from "../../../../shared/stats/alt-test.ts";
import type { PromptInTurn } from "../../../../shared/stats/by-prompt.ts";
import { Lean } from "../../../../shared/stats/lean.ts";
import { meanOfShares } from "../../../../shared/stats/mean-of-shares.ts";
import { NumberList } from "../../../../shared/stats/number-list.ts";
import { Proportion } from "../../../../shared/stats/proportion.ts";
import type { JudgeAnswer } from "../../../core/answers/judge-answers.ts";
import type { ScannedPair } from "../../../core/content/scan.ts";
import { ownModelKeys, type Source } from "../models/sources.ts";
import { byName } from "../people/agreement.ts";

const NOT_ON_GOLD = "The judge has answered no gold pair.";
const NO_SUCH_PAIR = "No gold pair that it answered is of this kind.";

export interface GoldPair extends Pick<ScannedPair, "task" | "winner" | "longer" | "onlyImages"> {
  prompt: PromptInTurn;
  /** Null unless both responses name their model. */
  isSameModel: boolean | null;
  /** By `modelKey`. */
  models: Record<Side, string>;
  /** People's mean rating toward the winner, rounded; null without labels. */
  strength: number | null;
}

const newShare = (): Proportion => new Proportion();

/** How many verdicts a judge gave on each gold pair, and how many are right. Pairs are numbered as they were added. */
class GoldAnswers {
  /** How many pairs it answered. */
  size = 0;
  readonly given = new NumberList(Uint8Array);
  readonly right = new NumberList(Uint8Array);

  add(right: number, given: number): void {
    this.right.push(right);
    this.given.push(given);
    if (given > 0) this.size += 1;
  }

  has(pair: number): boolean {
    return this.given.at(pair) > 0;
  }

  shareRight(pair: number): number {
    return this.right.at(pair) / this.given.at(pair);
  }
}

/** One judge's record against gold. */
export class Scorecard {
  readonly answered = new GoldAnswers();
  /** Whether a run for the filter left out some of the pairs that it would be scored on. */
  isUnfinished = false;
  private recorded = 0;
  readonly shared = new Proportion();
  /** The judge and the person left out, each against the other people's consensus. */
  readonly leftOut = { judge: new Proportion(), people: new Proportion() };
  readonly altTest = new AltTest();
  private readonly shares = {
    accuracy: newShare(),
    bothOrders: newShare(),
    majority: newShare(),
    first: newShare(),
    flips: newShare(),
    longerWins: newShare(),
    shorterWins: newShare(),
    imageWins: newShare(),
    textWins: newShare(),
    sameModel: newShare(),
    differentModels: newShare(),
  };
  private readonly leans = { longer: new Lean(), images: new Lean(), own: new Lean() };
  private readonly byTask = new Map<string | null, Proportion>();
  private readonly byStrength = new Map<number, Proportion>();
  private readonly counts = { ties: 0, failures: 0, samples: 1 };
  private readonly ownModels: string[];

  constructor(readonly judge: Source) {
    this.ownModels = ownModelKeys(judge);
  }

  /** Every gold pair is added, answered or not. */
  add(pair: GoldPair, answer: JudgeAnswer | undefined): void {
    if (!answer) {
      this.answered.add(0, 0);
      return;
    }
    const { prompt, task, winner: gold, isSameModel, models, strength, longer, onlyImages } = pair;
    const { winners, orders, samples } = answer;
    const { shares, leans } = this;
    const votes = votesOf(winners);
    const [given, valid, right] = [winners.length, votes.a + votes.b + votes.tie, gold ? votes[gold] : 0];
    this.answered.add(right, given);

    shares.accuracy.add(prompt, right, given);
    entryOf(this.byTask, task, newShare).add(prompt, right, given);
    if (strength !== null) entryOf(this.byStrength, strength, newShare).add(prompt, right, given);
    if (isSameModel !== null) (isSameModel ? shares.sameModel : shares.differentModels).add(prompt, right, given);
    if (onlyImages) (onlyImages === gold ? shares.imageWins : shares.textWins).add(prompt, right, given);
    if (longer) (longer === gold ? shares.longerWins : shares.shorterWins).add(prompt, right, given);

    if (given === 2) shares.bothOrders.add(prompt, Number(right === 2));
    if (valid === 2) shares.flips.add(prompt, Number(winners[0] !== winners[1]));
    // Position bias needs both orders. With one, a preference for the first response looks the same as A being better.
    if (orders.length === 2) {
      const firsts = orders.reduce((sum, order, place) => sum + Number(winners[place] === order[0]), 0);
      shares.first.add(prompt, firsts, votes.a + votes.b);
    }
    for (const ofOrder of samples) {
      if (ofOrder.length > 1) shares.majority.add(prompt, Number(majorityOf(ofOrder) === gold));
      this.counts.samples = Math.max(this.counts.samples, ofOrder.length);
    }

    const lean = (toward: Lean, side: Side): void =>
      toward.add(prompt, gold === side, votes[side] + votes.tie / 2, valid);
    const isOwnA = this.ownModels.includes(models.a);
    if (longer) lean(leans.longer, longer);
    if (onlyImages) lean(leans.images, onlyImages);
    if (isOwnA !== this.ownModels.includes(models.b)) lean(leans.own, isOwnA ? "a" : "b");

    this.recorded += given;
    this.counts.ties += votes.tie;
    this.counts.failures += given - valid;
  }

  score(gold: number): Omit<JudgeScore, "helped_filter" | "cost" | "statuses" | "asked_again" | "unscored"> {
    const { judge, recorded, leftOut } = this;
    const { kind } = judge;
    const share = (name: keyof Scorecard["shares"], reason = NO_SUCH_PAIR) => this.shares[name].estimate(reason);
    const noOrders =
      kind === "scores" ? "Scores have no order." : "The judge has answered no gold pair in both orders.";
    const noneLeftOut = "The judge has answered no pair on which two or more other people agree.";
    return {
      name: judge.name,
      version: judge.version,
      kind,
      accuracy: share("accuracy", NOT_ON_GOLD),
      macro_accuracy: meanOfShares(
        [...this.byTask.values()].map((each) => each.estimate(NOT_ON_GOLD)),
        NOT_ON_GOLD,
      ),
      both_orders_right: share("bothOrders", noOrders),
      coverage: gold === 0 ? null : recorded / (gold * (kind === "verdicts" ? 2 : 1)),
      shared_accuracy: this.shared.estimate(
        recorded === 0 ? NOT_ON_GOLD : "The judge shares too few gold pairs with the others to be ranked.",
      ),
      ...this.counts,
      majority_accuracy: share("majority", "The judge has one sample of each verdict."),
      by_task: [...this.byTask]
        .flatMap(([name, each]) => (name === null ? [] : [{ name, accuracy: each.estimate(NOT_ON_GOLD) }]))
        .sort(byName),
      by_strength: [...this.byStrength]
        .map(([strength, each]) => ({ strength, accuracy: each.estimate(NOT_ON_GOLD) }))
        .sort((a, b) => a.strength - b.strength),
      left_out: { judge: leftOut.judge.estimate(noneLeftOut), people: leftOut.people.estimate(noneLeftOut) },
      alt_test: this.altTest.result(),
      bias: {
        picks_first: share("first", noOrders),
        order_flips: share("flips", noOrders),
        lean_longer: this.leans.longer.estimate(NO_SUCH_PAIR),
        lean_images: this.leans.images.estimate(NO_SUCH_PAIR),
        lean_own_model: this.leans.own.estimate("No gold pair has one response by a model of the judge's name."),
        accuracy_longer_wins: share("longerWins"),
        accuracy_shorter_wins: share("shorterWins"),
        accuracy_image_wins: share("imageWins"),
        accuracy_text_wins: share("textWins"),
        accuracy_same_model: share("sameModel"),
        accuracy_different_models: share("differentModels"),
      },
    };
  }
}
