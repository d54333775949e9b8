import type { WorkReport } from "../api/work.ts";
import { dayInWords } from "../dates.ts";
import { formatCount, plural } from "./numbers.ts";
import { sentences } from "./sentences.ts";

/** The most time that one answer is paid for, unless the lead says otherwise. It is as long as the default lease. */
export const DEFAULT_MAX_MINUTES = 15;

export const hoursIn = (seconds: number): string =>
  (seconds / 3600).toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

function rangeInWords({ from, to }: WorkReport): string {
  if (from && to) return from === to ? `on ${dayInWords(from)}` : `from ${dayInWords(from)} to ${dayInWords(to)}`;
  return from ? `since ${dayInWords(from)}` : to ? `up to ${dayInWords(to)}` : "so far";
}

export function workHeadline(report: WorkReport): string {
  const { annotators, total } = report;
  if (annotators.length === 0) return `No work ${rangeInWords(report)}`;
  const people = annotators.length === 1 ? "1 person" : `${formatCount(annotators.length)} people`;
  return `${people} gave ${plural(total.answers, "answer")} in ${hoursIn(total.seconds)} hours ${rangeInWords(report)}`;
}

export const workRules = ({ time_zone, max_minutes }: WorkReport): string =>
  `Days are in ${time_zone}, and both ends count. Time is how long the work was on screen, up to ${plural(max_minutes, "minute")} for an answer. A revision adds time, and no answer.`;

/** What to know before paying by the hour. Empty if every answer's time is counted in full. */
export const workCaveats = ({ total, max_minutes }: WorkReport): string =>
  sentences(
    total.over_limit > 0 &&
      `${plural(total.over_limit, "answer")} took more than ${plural(max_minutes, "minute")}, as when a tab is left open. The ${hoursIn(total.seconds_over_limit)} hours past that limit are left out.`,
    total.untimed > 0 && `No time is known for ${plural(total.untimed, "answer")}.`,
  );
