// What the pages and the commands say of a study.
import type { StudyPlan, StudySummary } from "../api/studies.ts";
import type { Estimate } from "../stats/estimate.ts";
import { formatCount, plural } from "./numbers.ts";

type Question = Pick<StudySummary, "kind" | "compared">;

const percent = (share: number): number => Math.round(share * 100) + 0;
export const inPoints = (share: number): string => plural(Number((share * 100).toFixed(1)), "point");

/** A forecast has no more than two figures that mean anything. */
export const aboutCount = (count: number): number => Number(count.toPrecision(2));

export const aboutHours = (hours: number): string =>
  hours < 1 ? plural(Math.max(1, Math.round(hours * 60)), "minute") : plural(aboutCount(hours), "hour");

export function studyQuestion({ kind, compared: [first, second, ...rest] }: Question): string {
  if (kind === "rank") return `How do the ${2 + rest.length} models rank?`;
  return kind === "models"
    ? `Is ${first} better than ${second}?`
    : `Does ${first} or ${second} agree more with people?`;
}

/** A bound that is past `centre` gets a decimal, rounded up, where rounding would put it on the centre. */
function withRange({ value, low, high }: Estimate, unit: string, centre: number, turn: (share: number) => number) {
  const shown = (share: number): string =>
    percent(share) === percent(centre) && share > centre
      ? (Math.ceil(share * 1000 - 1e-6) / 10).toFixed(1)
      : String(percent(share));
  const bounds = low === null || high === null ? [] : [turn(low), turn(high)].sort((one, other) => one - other);
  return `${percent(turn(value ?? centre))}${unit}${bounds.length > 0 ? ` (${bounds.map(shown).join(" to ")})` : ""}`;
}

function verdictOf({ kind, compared: [first, second], winner, estimate, gap }: StudySummary): string {
  if (kind === "rank") return winner ? `The ranking is settled, with ${winner} first` : "The ranking is settled";
  const isFirst = winner === first;
  const loser = isFirst ? second : first;
  if (!gap) return `${winner} beats ${loser}, ${withRange(estimate, "%", 0.5, (each) => (isFirst ? each : 1 - each))}`;
  return `${winner} agrees with people more than ${loser}, by ${withRange(gap, " points", 0, (each) => (isFirst ? each : -each))}`;
}

export const fewPromptsNote = (prompts: number): string =>
  `More labels on its ${plural(prompts, "prompt")} are unlikely to give an answer. It needs more prompts.`;

export function studyHeadline(study: StudySummary): string {
  const { state, margin, labels_to_go, needs_prompts, ended } = study;
  const more = `${formatCount(aboutCount(labels_to_go))} more label${labels_to_go === 1 ? "" : "s"}`;
  if (state === "decided") return `${verdictOf(study)}; you can stop`;
  if (state === "equivalent") return `No difference larger than the margin of ${inPoints(margin)}; you can stop`;
  if (state === "running") return needs_prompts ? "An answer needs more prompts" : `About ${more}`;
  return `${ended ? "Ended" : "Out of labels"} without an answer; one ${needs_prompts ? "needs more prompts" : `would take about ${more}`}`;
}

/** The difference that `if_apart` is for, unless it is too large to exist. "10 points" could be read as 55 to 45. */
function twiceTheMargin({ kind, margin, differing }: StudyPlan): string | null {
  if (kind === "rank")
    return `A lead of ${aboutCount(800 * Math.log10((0.5 + margin) / (0.5 - margin)))} Elo points over the next model`;
  if (2 * margin > (differing ?? 0.5)) return null;
  return kind === "judges"
    ? `A lead of ${inPoints(2 * margin)} in agreement`
    : `A win rate of ${Number((50 + 200 * margin).toFixed(1))}%`;
}

function limitOf({ at_most, enough_pairs, needs_prompts }: StudyPlan): string {
  const most = plural(at_most.labels, "label");
  if (at_most.labels === 0)
    return "The study has no pair left to ask about, so it has no answer until it can draw more.";
  return enough_pairs || needs_prompts
    ? `The study stops at its answer, and asks for ${most} at most.`
    : `The study can ask for only ${most}, so it can end without an answer unless the difference is large.`;
}

export function describePlan(plan: StudyPlan): string[] {
  const { labels, hours, if_apart, margin, seconds_per_label, existing_labels } = plan;
  const about = (cost: StudyPlan["at_most"]): string =>
    `about ${plural(aboutCount(cost.labels), "label")} (${aboutHours(cost.hours)})`;
  const pace = plural(Math.max(1, Math.round(seconds_per_label)), "second");
  const apart = twiceTheMargin(plan);
  const outlook = plan.needs_prompts
    ? [fewPromptsNote(plan.prompts)]
    : existing_labels > 0 && labels === if_apart.labels
      ? [`Going by the labels so far, an answer takes ${about({ labels, hours })}.`]
      : [
          `A margin of ${inPoints(margin)} takes ${about({ labels, hours })} if there is no difference.`,
          ...(apart ? [`${apart} shows after ${about(if_apart)}.`] : []),
        ];
  const cost =
    labels === 0
      ? ["It needs no new labels."]
      : [
          ...outlook,
          limitOf(plan),
          plan.pace_measured ? `A label takes ${pace} in this project.` : `The hours assume ${pace} for a label.`,
        ];
  return existing_labels > 0 ? [...cost, `It starts with ${plural(existing_labels, "label")} that you have.`] : cost;
}
