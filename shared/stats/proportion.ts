import type { Prompt } from "./by-prompt.ts";
import { type Estimate, noEstimate, withoutInterval } from "./estimate.ts";
import { PromptTotals } from "./prompt-totals.ts";
import { criticalT } from "./student-t.ts";

/** Wilson's interval for a share of `size` independent observations, at the critical value `t`. */
export function wilson(value: number, size: number, t: number): { low: number; high: number } {
  const shrink = 1 + t ** 2 / size;
  const centre = (value + t ** 2 / (2 * size)) / shrink;
  const half = (t * Math.sqrt((value * (1 - value)) / size + t ** 2 / (4 * size ** 2))) / shrink;
  return { low: value === 0 ? 0 : centre - half, high: value === 1 ? 1 : centre + half };
}

/**
 * A pooled share whose observations are grouped by prompt.
 *
 * The interval is Wilson's at the effective sample size, with Student's t on prompts - 1 degrees of freedom
 * (after Korn and Graubard 1998). The variance behind that size is the delete-one-prompt jackknife's.
 */
export class Proportion {
  private readonly totals = new PromptTotals();

  /** The prompt stands for `copies` that are alike. */
  add(prompt: Prompt, hits: number, trials = 1, copies = 1): void {
    if (trials > 0) this.totals.add(prompt, hits, trials, copies);
  }

  estimate(reasonIfEmpty: string): Estimate {
    const { prompts, variance } = this.totals.summary();
    if (prompts === 0) return noEstimate(reasonIfEmpty);
    const { sum: hits, count: n } = this.totals;
    const value = hits / n;
    if (prompts === 1) return withoutInterval(value, n, prompts);

    // At 0% or 100% the data say nothing of how alike a prompt's observations are, so each prompt counts once.
    const size = hits === 0 || hits === n ? prompts : Math.min(n, (value * (1 - value)) / variance);

    return { value, ...wilson(value, size, criticalT(prompts - 1)), n, prompts };
  }
}
