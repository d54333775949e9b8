import type { Prompt } from "./by-prompt.ts";
import { type Estimate, noEstimate } from "./estimate.ts";
import { estimateOf, type Gap } from "./gaps.ts";
import { PromptTotals } from "./prompt-totals.ts";
import { lowerTail } from "./student-t.ts";

/** A mean whose observations are grouped, with the delete-one-group jackknife's variance. */
export class ClusteredMean {
  private readonly totals = new PromptTotals();

  /** With null, the value is a group by itself. */
  add(group: Prompt | null, value: number): void {
    this.totals.add(group, value, 1);
  }

  get count(): number {
    return this.totals.count;
  }

  get mean(): number {
    return this.totals.sum / this.totals.count;
  }

  get groups(): number {
    return this.totals.summary().prompts;
  }

  get variance(): number {
    return this.totals.summary().variance;
  }

  estimate(reasonIfEmpty: string): Estimate {
    const gap = this.gap();
    return gap ? estimateOf(gap) : noEstimate(reasonIfEmpty);
  }

  /** For a mean of paired differences. Null if it has none. */
  gap(): Gap | null {
    const { prompts, variance, notZero } = this.totals.summary();
    return prompts === 0 ? null : { value: this.mean, variance, n: this.count, prompts, differing: notZero };
  }

  /** The one-sided p-value for a mean this far from `expected`, which may have a variance of its own. */
  pValue(expected: number, extraVariance = 0): number {
    const { mean, count } = this;
    const { prompts: groups, variance } = this.totals.summary();
    if (groups < 2) return 1;
    // Answers that never vary would otherwise be infinitely strong evidence.
    const floor = 0.01 / count;
    const error = Math.sqrt(Math.max(floor, variance) + extraVariance);
    return lowerTail(-Math.abs(mean - expected) / error, groups - 1);
  }
}
