import type { Prompt } from "./by-prompt.ts";
import { type Estimate, noEstimate } from "./estimate.ts";
import { estimateOf, type Gap } from "./gaps.ts";
import { PromptTotals } from "./prompt-totals.ts";

/** A weighted mean of values from -`bound` to `bound`, grouped by prompt. */
export class WeightedMean {
  private readonly totals = new PromptTotals();
  private n = 0;

  constructor(private readonly bound: number) {}

  add(prompt: Prompt, value: number, weight: number): void {
    this.totals.add(prompt, weight * value, weight);
    this.n += 1;
  }

  /** The mean's distance from 0. The jackknife's variance is that of a plain mean of Tukey's pseudo-values. */
  gap(): Gap | null {
    const { totals, n } = this;
    const { prompts, variance, meanMove, notZero } = totals.summary();
    if (prompts === 0) return null;
    const aboutMean = variance - (prompts - 1) * meanMove ** 2;
    return { value: totals.sum / totals.count, variance: aboutMean, n, prompts, differing: notZero };
  }

  estimate(reasonIfEmpty: string): Estimate {
    const gap = this.gap();
    if (!gap) return noEstimate(reasonIfEmpty);
    const estimate = estimateOf(gap);
    const { low, high } = estimate;
    if (low === null || high === null) return estimate;
    return { ...estimate, low: Math.max(-this.bound, low), high: Math.min(this.bound, high) };
  }
}
