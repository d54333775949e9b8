import type { BatchJoined, BatchList, BatchSettings, BatchView } from "../api/batches.ts";
import { dayAt, dayInWords } from "../dates.ts";
import { formatCount, plural } from "./numbers.ts";
import { sentences } from "./sentences.ts";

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

export const finishInWords = (moment: number | null): string =>
  moment === null ? "no pace yet" : `done by about ${dayInWords(dayAt(moment))}`;

function outlookOf({ state, labels_open, labels_left, expected_finish }: BatchView): string {
  if (state === "empty") return "no pairs yet";
  if (state === "held" || state === "finished") return state;
  if (labels_open === 0) return labels_left > 0 ? "pilot finished, the rest is held" : "needs more annotators";
  return `${state === "pilot" && expected_finish !== null ? "pilot " : ""}${finishInWords(expected_finish)}`;
}

/** A phrase in lower case, such as "late by about 3 days: done by about 9 May 2027". */
export function describeForecast(batch: BatchView): string {
  const { days_late, state, expected_finish } = batch;
  const outlook = outlookOf(batch);
  if (days_late === null) return outlook;
  if (days_late === 0) return `on time: ${outlook}`;
  const isForecast = state === "open" && expected_finish !== null;
  return `${isForecast ? "late by about" : "overdue by"} ${plural(days_late, "day")}: ${outlook}`;
}

function listed(batches: BatchView[]): string {
  const names = batches.map(({ name }) => name);
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** What is being served, and whether anything is late. */
export function describeBatches({ batches, unbatched, labels_per_day }: BatchList): string {
  const isAre = (some: unknown[]): string => (some.length === 1 ? "is" : "are");
  const open = batches.filter(({ labels_open }) => labels_open > 0);
  const top = Math.max(...open.map(({ priority }) => priority), unbatched.labels_left > 0 ? 0 : -Infinity);
  const first = open.filter(({ priority }) => priority === top);
  const withRest = top === 0 && unbatched.labels_left > 0;
  const late = batches.filter(({ days_late }) => days_late);
  const waiting = batches.filter(({ labels_open, labels_left }) => labels_open === 0 && labels_left > 0);
  const [worst] = late;
  return sentences(
    late.length > 1
      ? `${listed(late)} are late.`
      : worst && `${worst.name} is ${describeForecast(worst).split(":")[0]}.`,
    first.length > 0
      ? `Annotators get ${listed(first)} first${withRest ? ", mixed with the pairs without a batch" : ""}.`
      : withRest
        ? "Annotators get the pairs without a batch first."
        : "No pairs are open for labelling.",
    waiting.length > 0 && `${listed(waiting)} ${isAre(waiting)} waiting to be opened.`,
    labels_per_day !== null &&
      top > -Infinity &&
      `The team gives about ${plural(Math.max(1, Math.round(labels_per_day)), "label")} a day.`,
  );
}
