import type { AnnotatorReport } from "../api/annotators.ts";
import type { AdaptiveReport, AgreementReport, GoldReport, ProgressReport } from "../api/reports.ts";
import type { WorkReport } from "../api/work.ts";
import { mapValues } from "../group.ts";
import { figure } from "../wording/numbers.ts";
import { ALL_MEASURES, MEASURES, type Measure } from "../wording/people.ts";
import { hoursIn } from "../wording/work.ts";
import { COEFFICIENT, COUNT, estimateAs, numberAs, POINTS, SHARE, TEXT, tableOf } from "./table.ts";

const SECONDS = numberAs((seconds) => seconds.toFixed(0));
const PERIOD = { from: TEXT, to: TEXT };

const dated = <Row extends { from: number; to: number }>({ from, to, ...rest }: Row) => ({
  ...rest,
  from: new Date(from).toISOString(),
  to: new Date(to).toISOString(),
});

export const progressTables = {
  over_time: ({ over_time }: ProgressReport) => tableOf(over_time.map(dated), { ...PERIOD, labels: COUNT }),
  annotators: ({ annotators }: ProgressReport) =>
    tableOf(
      annotators.map((row) => ({ ...row, annotator: row.name ?? "(unnamed)" })),
      { annotator: TEXT, labels: COUNT, median_seconds: SECONDS },
    ),
  short_tasks: ({ short_tasks }: ProgressReport) =>
    tableOf(short_tasks, {
      task: TEXT,
      people: COUNT,
      more_needed: COUNT,
      pairs: COUNT,
      rankings: COUNT,
      grades: COUNT,
    }),
};

export const goldTables = {
  stages({ pairs: imported, easy, pending, single, dropped, discarded, gold }: GoldReport) {
    const counts = Object.entries({ imported, easy, pending, ...(single && { single }), ...dropped, discarded, gold });
    return tableOf(
      counts.map(([stage, pairs]) => ({ stage, pairs })),
      { stage: TEXT, pairs: COUNT },
    );
  },
  rates: (report: GoldReport) =>
    tableOf([report], { gold_yield: SHARE, matches_chosen: SHARE, easy_overturned: SHARE }),
};

type Figures = Record<Measure, typeof SHARE>;
const FIGURES = mapValues(MEASURES, ({ unit }) => (unit === "share" ? SHARE : COEFFICIENT)) as Figures;

export const agreementTables = {
  measures(report: AgreementReport) {
    const rows = ALL_MEASURES.map((measure) => ({
      measure,
      all_pairs: report[measure],
      gold_only: report.on_gold[measure],
    }));
    return tableOf(rows, { measure: TEXT, all_pairs: COEFFICIENT, gold_only: COEFFICIENT });
  },
  by_task: ({ by_task }: AgreementReport) => tableOf(by_task, { name: TEXT, ...FIGURES }),
  by_batch: ({ by_batch }: AgreementReport) => tableOf(by_batch, { name: TEXT, ...FIGURES }),
  by_category: ({ by_category }: AgreementReport) => tableOf(by_category, { name: TEXT, ...FIGURES }),
  by_rubric: ({ by_rubric }: AgreementReport) => tableOf(by_rubric, { name: TEXT, ...FIGURES }),
  by_criterion: ({ by_criterion }: AgreementReport) =>
    tableOf(by_criterion, { name: TEXT, alpha_ordinal: COEFFICIENT, agreement_exact: SHARE, levels: TEXT }),
  by_question: ({ by_question }: AgreementReport) =>
    tableOf(
      by_question.map((row) => ({ ...row, options: row.options?.join(" / ") })),
      { name: TEXT, type: TEXT, alpha_nominal: COEFFICIENT, agreement_exact: SHARE, question: TEXT, options: TEXT },
    ),
  over_time: ({ over_time }: AgreementReport) => tableOf(over_time.map(dated), { ...PERIOD, ...FIGURES }),
  between_annotators: ({ between }: AgreementReport) =>
    tableOf(between, { first: TEXT, second: TEXT, agreement: SHARE }),
};

const annotatorRows = ({ annotators }: AnnotatorReport) =>
  annotators.map((row) => ({ ...row, annotator: row.name, flags: row.flags.map(({ kind }) => kind).join(", ") }));

export const annotatorTables = {
  annotators: (report: AnnotatorReport) =>
    tableOf(annotatorRows(report), {
      annotator: { print: (name, { excluded }) => (excluded ? `${name} (excluded)` : name) },
      labels: COUNT,
      with_consensus: SHARE,
      reliability: SHARE,
      median_seconds: SECONDS,
      flags: TEXT,
      excluded: TEXT,
    }),
  habits: (report: AnnotatorReport) =>
    tableOf(annotatorRows(report), {
      annotator: TEXT,
      lean_left: POINTS,
      lean_longer: POINTS,
      lean_images: POINTS,
      time_ratio: estimateAs((ratio) => figure(ratio, "ratio")),
      repeated_rationales: SHARE,
      repeat_consistency: SHARE,
      checks_right: SHARE,
      test_right: SHARE,
    }),
};

export const workTables = {
  annotators({ annotators, from, to, time_zone, max_minutes }: WorkReport) {
    // Each row carries its range, so that the files of several months can be put in one sheet.
    const rows = annotators.map((row) => ({
      ...row,
      ...{ from, to, time_zone, max_minutes },
      hours: Number((row.seconds / 3600).toFixed(4)),
    }));
    return tableOf(rows, {
      name: {
        print: (name, row) =>
          [name, row.excluded && "(excluded)", row.removed && "(removed)"].filter(Boolean).join(" "),
      },
      answers: COUNT,
      hours: { print: (_, { seconds }) => hoursIn(Number(seconds)) },
      seconds: SECONDS,
      pairs: COUNT,
      rankings: COUNT,
      grades: COUNT,
      practice: COUNT,
      test: COUNT,
      checks: COUNT,
      repeats: COUNT,
      reviews: COUNT,
      withdrawn: COUNT,
      untimed: COUNT,
      over_limit: COUNT,
      seconds_over_limit: SECONDS,
      skips: COUNT,
      reports: COUNT,
      excluded: TEXT,
      removed: TEXT,
      from: TEXT,
      to: TEXT,
      time_zone: TEXT,
      max_minutes: COUNT,
    });
  },
};

export const adaptiveTables = {
  replay: (report: AdaptiveReport) =>
    tableOf([report], {
      pairs: COUNT,
      labels_fixed: COUNT,
      labels_adaptive: COUNT,
      labels_saved: SHARE,
      gold_fixed: COUNT,
      gold_adaptive: COUNT,
      winners_unchanged: SHARE,
      alpha_fixed: COEFFICIENT,
      alpha_adaptive: COEFFICIENT,
    }),
};
