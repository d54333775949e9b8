import type { BatchJoined, BatchList, BatchSettings, BatchView } from "../api/batches.ts";
import { dayAt, dayInWords } from "../dates.ts";
import { formatCount, plural } from "./numbers.ts";
import { sentences } from "./sentences.ts";

/** What a new batch starts with, and what applies to pairs without a batch. */
export const NO_SETTINGS: BatchSettings = {
  name: "",
  priority: 0,
  labels_per_pair: null,
  coverage: 1,
  everyone: false,
  held: false,
  limit: null,
  due: null,
};

export const asPercent = (share: number): number => Number((share * 100).toPrecision(12));

export function describeJoined({ name, pairs, created, held, others_stayed }: BatchJoined, isDryRun: boolean): string {
  const count = pairs === 0 ? "No pairs" : plural(pairs, "pair");
  const batch = `the ${created ? "new " : ""}batch ${name}${held && pairs > 0 ? ", which is held" : ""}`;
  return sentences(
    `${count} ${isDryRun ? "would join" : "joined"} ${batch}.`,
    others_stayed && `Pairs that were already there ${isDryRun ? "would stay" : "stayed"} where they were.`,
  );
}

/** How a batch's pairs are labelled. `usual` is the project's labels for each pair. */
export function describeOverlap({ labels_per_pair, coverage, everyone }: BatchSettings, usual: number): string {
  const labels = plural(labels_per_pair ?? usual, "label");
  if (everyone) return "Everyone labels each pair";
  return coverage < 1 ? `${labels} on ${asPercent(coverage)}%, 1 on the rest` : `${labels} on each pair`;
}

export const describeState = ({ state, limit }: BatchView): string =>
  state === "pilot" ? `pilot of ${formatCount(limit ?? 0)}` : state;

/** As "4 Jan 2027", which fits a table. */
export const shortDay = (day: string): string => dayInWords(day).replace(/(?<=\p{L}{3})\p{L}+/u, "");

const finishInWords = (moment: number | null): string =>
  moment === null ? "no forecast yet" : `done by about ${shortDay(dayAt(moment))}`;

function outlookOf({ state, labels_open, labels_left, stalled, expected_finish }: BatchView): string {
  if (state === "empty") return "no pairs yet";
  if (state === "held" || state === "finished") return state;
  if (stalled) return "needs more annotators";
  if (labels_open === 0) return labels_left > 0 ? "pilot finished, the rest is held" : "needs more annotators";
  return `${state === "pilot" && expected_finish !== null ? "pilot " : ""}${finishInWords(expected_finish)}`;
}

/** Phrases in lower case. The verdict is on the due date, and is null if nothing can be said of that. */
export function forecastOf(batch: BatchView): { verdict: string | null; outlook: string } {
  const { days_late, state, expected_finish } = batch;
  const outlook = outlookOf(batch);
  if (!days_late) return { verdict: days_late === 0 ? "on time" : null, outlook };
  const isForecast = state === "open" && expected_finish !== null;
  return { verdict: `${isForecast ? "late by about" : "overdue by"} ${plural(days_late, "day")}`, outlook };
}

export const describeForecast = (batch: BatchView): string =>
  Object.values(forecastOf(batch)).filter(Boolean).join(": ");

/** The batches in the order in which they are served. The pairs without one are a row with the name "". */
export function withUnbatched({ batches, unbatched }: BatchList): BatchView[] {
  if (unbatched.pairs === 0) return batches;
  const rest: BatchView = {
    ...NO_SETTINGS,
    ...unbatched,
    state: unbatched.labels_left > 0 ? "open" : "finished",
    labels_open: unbatched.labels_left,
    days_late: null,
    annotators: null,
  };
  return batches.toSpliced(batches.filter(({ priority }) => priority >= 0).length, 0, rest);
}

function listed(batches: { name: string }[]): string {
  const names = batches.map(({ name }) => (name ? `“${name}”` : "the pairs without a batch"));
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** Sentences on what is late and what is being served, the most pressing first. */
export function describeBatches(list: BatchList): string[] {
  const open = withUnbatched(list).filter(({ labels_open }) => labels_open > 0);
  const first = open.filter(({ priority }) => priority === open[0]?.priority);
  const late = list.batches.filter(({ days_late }) => days_late);
  const waiting = list.batches.filter(({ labels_open, labels_left }) => labels_open === 0 && labels_left > 0);
  const stalled = list.batches.filter((batch) => batch.stalled);
  const short = list.short_tasks.map((name) => ({ name }));
  const pace = open.length > 0 && list.labels_per_day;
  const serving = `Annotators get ${listed(first)}${first.length > 1 ? " in one shuffle" : ""}`;
  if (list.paused) return ["Labelling is paused.", "The batches go on in this order once you resume it."];
  return [
    late.length > 1 ? `${listed(late)} are late.` : late[0] && `${listed(late)} is ${forecastOf(late[0]).verdict}.`,
    open.length === 0
      ? "No pairs are waiting for labels in the queue."
      : `${serving}${open.length > first.length ? " before the rest" : ""}.`,
    stalled.length > 0 &&
      `${stalled.length > 1 ? `${stalled.length} batches` : listed(stalled)} cannot finish without more people${short.length > 0 ? ` for ${listed(short)}` : ""}.`,
    waiting.length > 0 &&
      `${listed(waiting)} ${waiting.length === 1 ? "waits" : "wait"} for you to open ${waiting.length === 1 ? "it" : "them"}.`,
    pace && `The team gives about ${plural(Math.max(1, Math.round(pace)), "label")} a day.`,
  ].filter((sentence) => typeof sentence === "string");
}
