// How often people would overturn each candidate filter, and which one to suggest.
import type { FilterReport, FilterRow } from "../../../shared/api/filter.ts";
import { type Estimate, noEstimate } from "../../../shared/stats/estimate.ts";
import { type EffectiveSample, upperBound, WeightedShare } from "../../../shared/stats/weighted-share.ts";
import { figure } from "../../../shared/wording/numbers.ts";
import { type Candidate, usualCandidates } from "./candidates.ts";
import { type Evidence, LEAN } from "./evidence.ts";
import { OUTSIDE } from "./strata.ts";

/** The chance that any candidate's bound is wrong. Each has an equal part of it (Bonferroni), and none more than half. */
const RISK = 0.05;
/** With more of a filter's pairs than this in strata without labels, there is no estimate. */
const MOST_UNSEEN = 0.2;

type Strata = ReturnType<Evidence["strata"]["finish"]>;

interface Errors {
  overturned: Estimate;
  tied: Estimate;
  /** Missing without an interval. */
  sample?: EffectiveSample;
  /** The share of the pairs that no label stands for. The bounds take people to overturn all of them. */
  unseen: number;
}

const withUnseen = (high: number, unseen: number): number => high + unseen * (1 - high);

/** Within each stratum, the labelled pairs that a filter sets aside stand for all that it sets aside. */
function errorsOf(sides: Int8Array, evidence: Evidence, strata: Strata): Errors {
  const [leans, prompts] = [evidence.leans.values(), evidence.prompts.values()];
  const counts = Array.from({ length: strata.count }, () => ({ pairs: 0, labelled: 0, decided: 0 }));
  const labelled: number[] = [];
  const onPrompt = new Int32Array(evidence.promptCount);
  for (let row = 0; row < sides.length; row++) {
    if (sides[row] === LEAN.none || strata.of[row] === OUTSIDE) continue;
    const stratum = counts[strata.of[row] as number] as (typeof counts)[number];
    stratum.pairs += 1;
    (onPrompt[prompts[row] as number] as number) += 1;
    if (leans[row] === LEAN.unlabelled) continue;
    stratum.labelled += 1;
    stratum.decided += Number(leans[row] !== LEAN.none);
    labelled.push(row);
  }
  const weights = counts.map(({ pairs, labelled }) => pairs / labelled);
  const total = counts.reduce((sum, { pairs }) => sum + pairs, 0);
  for (const row of labelled) onPrompt[prompts[row] as number] = 0;
  const elsewhere = onPrompt.reduce((sum, pairs) => sum + pairs, 0) / total;
  const [overturned, tied] = [new WeightedShare(elsewhere), new WeightedShare(elsewhere)];
  for (const row of labelled) {
    const [prompt, weight] = [{ place: prompts[row] as number }, weights[strata.of[row] as number] as number];
    tied.add(prompt, leans[row] === LEAN.none, weight);
    if (leans[row] !== LEAN.none) overturned.add(prompt, leans[row] !== sides[row], weight);
  }

  const unseen =
    counts.reduce((sum, { pairs, labelled, decided }) => sum + (decided === 0 ? pairs - labelled : 0), 0) / total;
  const noLabels = "None of the pairs that it sets aside has a label yet.";
  const estimate = overturned.estimate(labelled.length > 0 ? "People saw no winner in any of its pairs." : noLabels);
  const errors = { overturned: estimate, tied: tied.estimate(noLabels), unseen };
  if (estimate.value !== null && unseen > MOST_UNSEEN) {
    const reason = `No label stands for ${figure(unseen, "share")} of its pairs, such as those outside a study or set aside without an audit.`;
    const unknown = noEstimate(reason, estimate.n, estimate.prompts);
    return { overturned: unknown, tied: unknown, unseen };
  }
  if (estimate.high === null) return errors;
  const high = withUnseen(estimate.high, unseen);
  return { ...errors, overturned: { ...estimate, high }, sample: overturned.sample() };
}

const roughly = (count: number): number => Math.max(10, Number(Math.ceil(count).toPrecision(2)));

/** Why no row meets the precision, and the labels after which the nearest one would if people go on as they have. */
function outlookOf(rows: Measured[], { totals, promptCount }: Evidence, allowed: number, risk: number): Outlook {
  // How many times as large a sample would have to be, if its share stayed, for its bound to be low enough.
  const growthNeeded = ({ value, size, prompts }: EffectiveSample): number => {
    for (let times = 1.05; value < allowed && promptCount > 1 && times < 1e4; times *= 1.05) {
      const grown = { value, size: size * times, prompts: Math.min(promptCount, prompts * times) };
      if (upperBound(grown, risk) <= allowed) return times;
    }
    return Number.POSITIVE_INFINITY;
  };
  const samples = rows.flatMap(({ sample }) => sample ?? []);
  const most = Math.max(0, ...rows.map(({ row }) => row.easy));
  if (most === 0) return { state: "nothing_easy", labels_to_go: null };
  if (samples.length === 0) {
    // At best, nobody overturns any of the pairs.
    const pairs = 2 * growthNeeded({ value: 0, size: 2, prompts: 2 });
    return { state: "unmeasured", labels_to_go: pairs > most ? null : roughly((pairs * totals.judged) / most) };
  }
  // A sample that is still this small may be above the allowed share by chance.
  const mayMeet = rows.some(({ row }) => (row.overturned.low ?? 1) < allowed);
  const times = Math.min(...samples.map(growthNeeded));
  if (!Number.isFinite(times)) return { state: mayMeet ? "unlikely" : "too_wrong", labels_to_go: null };
  if (times * totals.labelled > totals.judged) return { state: "too_few_pairs", labels_to_go: null };
  return { state: "more_labels", labels_to_go: roughly((times - 1) * totals.labels) };
}

type Outlook = Pick<FilterReport, "state" | "labels_to_go">;

interface Measured {
  row: FilterRow;
  sample?: EffectiveSample;
}

const samePanel = (first: Candidate, second: Candidate): boolean =>
  first.panel.length === second.panel.length && first.panel.every((id) => second.panel.includes(id));

/**
 * Measures the usual candidates and the filter in force. With `only`, it reports on those filters alone, but their bounds
 * still allow for the usual ones, since the lead may have picked them from that table.
 */
export function measureFilters(
  evidence: Evidence,
  precision: number,
  { inForce, only }: { inForce?: Candidate; only?: Candidate[] } = {},
): FilterReport {
  const strata = evidence.strata.finish(evidence.unanimous());
  const isGold = evidence.isGold.values();
  const counted = (candidate: Candidate) => {
    const sides = evidence.sidesBy(candidate.panel, candidate.threshold);
    let [easy, gold] = [0, 0];
    for (let row = 0; row < sides.length; row++) {
      if (sides[row] === LEAN.none) continue;
      easy += 1;
      gold += isGold[row] as number;
    }
    return { ...candidate, sides, easy, gold, isInForce: candidate === inForce };
  };
  type Counted = ReturnType<typeof counted>;
  // A lower threshold only adds pairs, so with equal counts a panel's two filters are one.
  const distinct = (all: Counted[]): Counted[] =>
    all.filter((one, place) => all.findIndex((other) => other.easy === one.easy && samePanel(one, other)) === place);
  const usual = distinct([...(inForce ? [inForce] : []), ...usualCandidates(evidence)].map(counted));
  const asked = only && distinct(only.map(counted));
  const compared = distinct([...usual, ...(asked ?? [])]).filter(({ easy }) => easy > 0).length;
  const risk = RISK / Math.max(2, compared);

  const shown = asked ?? usual.filter(({ easy, isInForce }) => easy > 0 || isInForce);
  const measured = shown.map(({ panel, threshold, sides, easy, gold, isInForce }): Measured => {
    const { overturned, tied, sample, unseen } = errorsOf(sides, evidence, strata);
    const atLeast = sample ? 1 - withUnseen(upperBound(sample, risk), unseen) : null;
    const row: FilterRow = {
      judges: evidence.judges.filter(({ id }) => panel.includes(id)).map(({ name }) => name),
      threshold,
      easy,
      gold_set_aside: gold,
      overturned,
      tied,
      precision_at_least: atLeast,
      meets: atLeast !== null && atLeast >= precision,
      in_force: isInForce,
    };
    return { row, sample };
  });
  const rows = measured
    .map(({ row }) => row)
    .sort((one, other) => other.easy - one.easy || (other.precision_at_least ?? 0) - (one.precision_at_least ?? 0));
  const suggested = rows.find(({ meets }) => meets) ?? null;
  return {
    precision,
    pairs: evidence.leans.length,
    labelled: evidence.totals.labelled,
    compared,
    ...(suggested ? { state: "met", labels_to_go: null } : outlookOf(measured, evidence, 1 - precision, risk)),
    suggested,
    candidates: rows,
  };
}
