import jStat from "jstat";
import type { PromptInTurn } from "./by-prompt.ts";
import { type Estimate, noEstimate, withoutInterval } from "./estimate.ts";
import { PromptTotals } from "./prompt-totals.ts";
import { wilson } from "./proportion.ts";
import { criticalT } from "./student-t.ts";

/** A share, and the number of independent observations that would measure it as well as its sample does. */
export interface EffectiveSample {
  value: number;
  size: number;
  prompts: number;
}

/** The true share is above this with a chance of at most `risk`. */
export const upperBound = ({ value, size, prompts }: EffectiveSample, risk: number): number =>
  wilson(value, size, jStat.studentt.inv(1 - risk, prompts - 1)).high;

/** `Proportion` for observations with unequal weights, which never count for more than Kish's effective number. */
export class WeightedShare {
  private readonly totals = new PromptTotals();
  private readonly squares = { ofWeights: 0, ofPrompts: 0 };
  private readonly latest = { place: -1, weight: 0 };
  private n = 0;

  /** `elsewhere` is the share of the population that is on prompts without any observation. */
  constructor(private readonly elsewhere: number) {}

  add(prompt: PromptInTurn, isHit: boolean, weight: number): void {
    const { squares, latest } = this;
    this.totals.add(prompt, isHit ? weight : 0, weight);
    this.n += 1;
    if (prompt.place !== latest.place) {
      latest.place = prompt.place;
      latest.weight = 0;
    }
    squares.ofWeights += weight ** 2;
    squares.ofPrompts += weight * (2 * latest.weight + weight);
    latest.weight += weight;
  }

  sample(): EffectiveSample {
    const { sum, count } = this.totals;
    const { prompts, variance } = this.totals.summary();
    const value = sum / count;
    const size = Math.min(
      count ** 2 / this.squares.ofWeights,
      sum === 0 || sum === count ? Number.POSITIVE_INFINITY : (value * (1 - value)) / variance,
      // A few prompts that look alike say little of the others, where a whole prompt may go the other way.
      count ** 2 / this.squares.ofPrompts / this.elsewhere,
    );
    return { value, size, prompts };
  }

  estimate(reasonIfEmpty: string): Estimate {
    const { n } = this;
    if (n === 0) return noEstimate(reasonIfEmpty);
    const { value, size, prompts } = this.sample();
    if (prompts === 1) return withoutInterval(value, n, prompts);
    return { value, ...wilson(value, size, criticalT(prompts - 1)), n, prompts };
  }
}
