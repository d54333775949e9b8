// Apart from format.ts, which the labelling page loads.
import type { FilterReport, FilterResult, FilterRow } from "../api/filter.ts";
import type { Estimate } from "../stats/estimate.ts";
import { figure, formatCount, interval, plural } from "./numbers.ts";

/** A threshold or a precision, as it was typed. */
export const percent = (share: number): string => `${Number((share * 100).toFixed(4))}%`;

/** Rounded down, so that a bound that falls short never reads as the wanted precision. */
export const boundText = (atLeast: number): string => figure(Math.floor(atLeast * 1000) / 1000, "share");

export const filterName = ({ judges, threshold }: Pick<FilterRow, "judges" | "threshold">): string =>
  judges.length === 1 ? `${judges[0]} alone` : `${judges.join(", ")} at ${percent(threshold)}`;

export const OVERTURN_RULE =
  "People overturn a pair when more of its labels choose the other side than the judges' side, even if it has only one. Precision is the share that they do not overturn, leaving out the pairs on which they are tied.";

export function errorText(row: Pick<FilterRow, "overturned" | "precision_at_least">): string {
  const { overturned, precision_at_least } = row;
  if (overturned.value === null || precision_at_least === null)
    return `Its precision is unknown. ${overturned.reason ?? ""}`.trim();
  return `People overturn ${figure(overturned.value, "share")} of its pairs (${interval(overturned, "share")}, n = ${formatCount(overturned.n)}), and its precision is at least ${boundText(precision_at_least)}.`;
}

/** The narrower figure, which is worded without "overturn" so that the two are not taken for one. */
export function consensusText(against: Estimate): string {
  if (against.value === null) return "";
  return `Counting only the ${plural(against.n, "easy pair")} on which people reached a consensus, ${figure(against.value, "share")} went against the filter.`;
}

/** What to do when no filter meets the precision. `best` is the highest bound that any has. */
function outlookText({ state, labels_to_go, candidates, labelled, pairs }: FilterReport, best: number): string {
  const reachable = Math.floor(best * 100);
  const advice = reachable > 50 ? `Ask for ${reachable}% or less, or try a better judge.` : "Try a better judge.";
  const labels = plural(labels_to_go ?? 0, "more label");
  const why = labelled === 0 ? "No judged pair has a label yet." : (candidates[0]?.overturned.reason ?? "");
  return {
    met: "",
    more_labels: `About ${labels} would tell, if people go on answering as they have.`,
    unmeasured: `${why} ${labels_to_go === null ? "The project has too few pairs or prompts to show so high a precision." : `It takes labels on at least ${plural(labels_to_go, "pair")}.`}`,
    too_few_pairs: `${labelled < pairs ? "Labelling every remaining pair would probably not show it either." : "Every pair has a label, and they are too few to show more."} ${advice}`,
    unlikely: `More labels are unlikely to show it. ${advice}`,
    too_wrong: `People overturn too many pairs for more labels to help. ${advice}`,
    nothing_easy:
      "No pair would be set aside. That takes judges that chose the same side in both orders, so run them or import both orders.",
  }[state];
}

/** The report's answer. With `isNamed`, the lead named the judges or the threshold, so the report holds no others. */
export function filterAnswer(report: FilterReport, isNamed = false): { headline: string; detail: string } {
  const { suggested, candidates, pairs, state } = report;
  const wanted = `a precision of ${percent(report.precision)}`;
  if (suggested) {
    return {
      headline: `A filter can set aside ${formatCount(suggested.easy)} of ${plural(pairs, "pair")} with ${wanted}`,
      detail: `It uses ${filterName(suggested)}. ${errorText(suggested)}`,
    };
  }
  const [nearest] = candidates
    .filter(({ precision_at_least }) => precision_at_least !== null)
    .sort((one, other) => (other.precision_at_least ?? 0) - (one.precision_at_least ?? 0));
  const yet = state === "more_labels" || state === "unmeasured" ? " yet" : "";
  const panel = candidates[0]?.judges ?? [];
  const subject = panel.length === 1 ? `${panel[0]} alone` : panel.join(", ");
  return {
    headline: isNamed ? `The labels do not${yet} show ${wanted} for ${subject}` : `No filter meets ${wanted}${yet}`,
    detail: [
      nearest && candidates.length > 1 && `The nearest uses ${filterName(nearest)}.`,
      nearest && errorText(nearest),
      outlookText(report, nearest?.precision_at_least ?? 0),
    ]
      .filter(Boolean)
      .join(" "),
  };
}

/** A warning if the labels show that the filter in force is below the precision, and not just that they cannot tell. */
export function fallsShort({ candidates, precision }: FilterReport): string | false {
  const row = candidates.find(({ in_force }) => in_force);
  if (!row || (row.overturned.low ?? 0) <= 1 - precision) return false;
  return `The filter in force is clearly below a precision of ${percent(precision)}. ${errorText(row)}`;
}

export function whyNotMet(report: FilterReport, isNamed: boolean): string {
  const { headline, detail } = filterAnswer(report, isNamed);
  return `${headline}. ${detail}`;
}

/** The log's sentence. */
export function describeFiltering(
  run: Pick<FilterResult, "threshold" | "judges" | "easy" | "audit" | "measured">,
): string {
  const { threshold, judges, easy, audit, measured } = run;
  const wanted = measured?.wanted ? ` It had to meet ${percent(measured.wanted)}.` : "";
  const error = measured && measured.precision_at_least !== null ? `. ${errorText(measured)}${wanted}` : "";
  return `Filtered at ${threshold} by ${judges.join(", ")}: ${easy} easy, ${audit} of them in the audit${error}`;
}

/** Why some pairs are neither easy nor hard, if asking judges would help. */
export function missingVerdicts({ undecided = 0, waiting_for = [], judges }: FilterResult): string | undefined {
  if (undecided === 0) return undefined;
  const whose = waiting_for.length < judges.length ? ` from ${waiting_for.join(", ")}` : "";
  return `People get ${plural(undecided, "pair")} that could still be easy, because verdicts${whose} are missing.`;
}

/** What a filter run does that its counts do not show. */
export function filterCaveats(result: FilterResult): string[] {
  const { judges, easy, gold_set_aside, turned_hard, new_to_draw, not_judged = 0, undecided = 0, dry_run } = result;
  return [
    judges.length < 2 &&
      !result.measured?.wanted &&
      "One judge sets nothing aside until the labels show that it meets a precision. Ask for a precision, or add a second judge.",
    not_judged > undecided &&
      `${plural(not_judged - undecided, "pair")} cannot be judged or labelled, because media are missing.`,
    gold_set_aside > 0 &&
      `${plural(gold_set_aside, "gold pair")} ${dry_run ? "would leave" : "left"} gold by turning easy. Their labels are kept.`,
    turned_hard > 0 &&
      `${plural(turned_hard, "easy pair")} ${dry_run ? "would go" : "went"} back to people, and can become gold.`,
    easy > 0 &&
      new_to_draw === 0 &&
      "There is no new audit draw: every easy pair has labels or was in an earlier draw.",
  ].filter((caveat) => caveat !== false);
}
