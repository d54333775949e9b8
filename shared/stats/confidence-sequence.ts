// Intervals that stay valid however often they are looked at: the asymptotic confidence sequence of Waudby-Smith and
// others (arXiv 2103.06476).
import jStat from "jstat";

export const ALPHA = 0.05;
/** The count at which the intervals are tightest. It must be fixed before the first look. */
const TUNED_TO = 300;

/** How many standard errors the interval spans on each side after `count` observations. */
export function anytimeZ(count: number, alpha = ALPHA, tunedTo = TUNED_TO): number {
  const log = -2 * Math.log(alpha);
  const grown = (count * (log + Math.log(log + 1))) / tunedTo;
  return Math.sqrt(((2 * (grown + 1)) / grown) * Math.log(Math.sqrt(grown + 1) / alpha));
}

/** The same, widened as Student's t is, because the error is itself estimated from so many prompts. */
export function anytimeT(count: number, prompts: number, alpha = ALPHA): number {
  const z = anytimeZ(count, alpha);
  // Past this the tail is too small for the library's search. The ratio of t to z only grows out there.
  const capped = Math.min(z, 6);
  return (-jStat.studentt.inv(jStat.normal.cdf(-capped, 0, 1), prompts - 1) * z) / capped;
}
