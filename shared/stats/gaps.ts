// Who is clearly better than whom. Two estimates from the same prompts rise and fall together, so whether their
// intervals overlap says little. Every such claim comes from a test of their paired difference, with Holm's correction.
import type { Comparison } from "../api/endpoint.ts";
import { atMost } from "./binomial.ts";
import { type Estimate, noEstimate, withoutInterval } from "./estimate.ts";
import { holm, SIGNIFICANT } from "./multiple-tests.ts";
import { criticalT, lowerTail } from "./student-t.ts";

/** How far one leads another, with the prompt as the unit. */
export interface Gap {
  value: number;
  variance: number;
  n: number;
  prompts: number;
  /** The prompts on which the two are not level. */
  differing: number;
  /** Of those, how many the side that trails has won, if each counts the same. */
  upsets?: number;
  /** Set if `value` is not in the unit of the other gaps, so that only its test may be shown. */
  whyUnmeasured?: string;
}

/** A two-sided t-test. With few prompts that differ, p is no lower than an exact sign test can go. */
export function pOf({ value, variance, prompts, differing, upsets }: Gap): number {
  if (prompts < 2 || value === 0) return 1;
  const ofT = variance > 0 ? 2 * lowerTail(-Math.abs(value) / Math.sqrt(variance), prompts - 1) : 0;
  return Math.min(1, Math.max(ofT, upsets ? 2 * atMost(upsets, differing, 0.5) : 2 ** (1 - differing)));
}

/**
 * With one vote on each prompt, a mean takes so few values that the t-test is a little too bold. If the gap's mean and
 * variance are those of equal wins and losses, this counts the losses, which lets the exact test apply.
 */
export function withUpsets(gap: Gap | null): Gap | null {
  if (!gap) return null;
  const { value, variance, prompts, differing } = gap;
  const step = Math.sqrt((prompts * ((prompts - 1) * variance + value ** 2)) / differing);
  const upsets = (differing - (prompts * Math.abs(value)) / step) / 2;
  return Math.abs(upsets - Math.round(upsets)) < 1e-6 ? { ...gap, upsets: Math.round(upsets) } : gap;
}

/** The gaps' p-values as one family. A gap that cannot be tested gets 1, and does not count against the others. */
export function correctedPs(gaps: readonly (Gap | null)[]): number[] {
  const isTested = (gap: Gap | null): gap is Gap => gap !== null && gap.prompts > 1;
  const adjusted = holm(gaps.filter(isTested).map(pOf));
  let next = 0;
  return gaps.map((gap) => (isTested(gap) ? (adjusted[next++] as number) : 1));
}

export function estimateOf({ value, variance, n, prompts, whyUnmeasured }: Gap): Estimate {
  if (whyUnmeasured) return noEstimate(whyUnmeasured, n, prompts);
  if (prompts < 2) return withoutInterval(value, n, prompts);
  if (variance < 1e-24) return withoutInterval(value, n, prompts, "Every prompt gives the same value.");
  const half = criticalT(prompts - 1) * Math.sqrt(variance);
  return { value, low: value - half, high: value + half, n, prompts };
}

/** How far an estimate is above `level`, if its interval was built on Fisher's z scale from -`bound` to `bound`. */
export function gapOnFisherScale({ value, low, high, n, prompts }: Estimate, level: number, bound = 1): Gap | null {
  if (value === null || low === null || high === null) return null;
  const z = (point: number): number => Math.atanh(point / bound);
  const [lead, error] = [z(value) - z(level), (z(high) - z(low)) / 2 / criticalT(prompts - 1)];
  return Number.isFinite(lead + error) ? { value: lead, variance: error ** 2, n, prompts, differing: prompts } : null;
}

/** Tests every two of a list that is ranked best first. All are known by their places in it. */
export class Comparisons {
  private readonly gaps: (Gap | null)[] = [];
  private readonly ps: number[];

  /** `gapOf` is how far `first` leads `second`, which is listed after it. It is null if nothing compares them. */
  constructor(
    private readonly names: readonly string[],
    gapOf: (first: number, second: number) => Gap | null,
  ) {
    for (let second = 1; second < names.length; second++)
      for (let first = 0; first < second; first++) this.gaps.push(gapOf(first, second));
    this.ps = correctedPs(this.gaps);
  }

  isClearlyBetter(one: number, other: number): boolean {
    if (one === other) return false;
    const cell = cellOf(one, other);
    return (this.ps[cell] as number) < SIGNIFICANT && (this.gaps[cell] as Gap).value > 0 === one < other;
  }

  rankRange(place: number): { best: number; worst: number } {
    const range = { best: 1, worst: this.names.length };
    for (const other of this.names.keys()) {
      if (this.isClearlyBetter(other, place)) range.best += 1;
      if (this.isClearlyBetter(place, other)) range.worst -= 1;
    }
    return range;
  }

  /** The best against every other, and every two of the best `most`. */
  list(reasonIfNone: string, most = this.names.length): Comparison[] {
    const { names } = this;
    return names.slice(0, most).flatMap((first, one) =>
      names.slice(one + 1, one === 0 ? undefined : most).map((second, step) => {
        const other = one + 1 + step;
        const gap = this.gaps[cellOf(one, other)];
        return {
          first,
          second,
          difference: gap ? estimateOf(gap) : noEstimate(reasonIfNone),
          p: this.ps[cellOf(one, other)] as number,
          better: this.isClearlyBetter(one, other) ? first : this.isClearlyBetter(other, one) ? second : null,
        };
      }),
    );
  }
}

/** Numbers every two places from 0, whichever is given first. */
export function cellOf(one: number, other: number): number {
  const later = Math.max(one, other);
  return (later * (later - 1)) / 2 + Math.min(one, other);
}
