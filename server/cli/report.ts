import { writeFile } from "node:fs/promises";
import { Argument, type Command } from "commander";
import type { AnnotatorReport } from "../../shared/api/annotators.ts";
import { rowId } from "../../shared/api/endpoint.ts";
import type { Mistakes } from "../../shared/api/judges.ts";
import { projectChanges } from "../../shared/api/projects.ts";
import {
  REPORT_KINDS,
  REPORTS,
  type ReportKind,
  type ReportOf,
  type ReportOptions,
  reportOptions,
} from "../../shared/api/report-kinds.ts";
import type { AdaptiveReport, AgreementReport, GoldReport, ProgressReport } from "../../shared/api/reports.ts";
import { ANSWER_KINDS, type WorkReport } from "../../shared/api/work.ts";
import { REPORT_TABLES } from "../../shared/report-tables/index.ts";
import { answersOn } from "../../shared/report-tables/judges.ts";
import { annotatorTables, progressTables, workTables } from "../../shared/report-tables/people.ts";
import type { CoreFigures } from "../../shared/stats/agreement.ts";
import type { Estimate } from "../../shared/stats/estimate.ts";
import { formatCount, plural } from "../../shared/wording/numbers.ts";
import { describeShortTask } from "../../shared/wording/people.ts";
import { DEFAULT_MAX_MINUTES, workCaveats, workHeadline, workRules } from "../../shared/wording/work.ts";
import type { Actor } from "../core/project/events.ts";
import { Refusal } from "../errors.ts";
import type { Services } from "../platform/services.ts";
import { describeCandidates } from "./filter.ts";
import { describeJudges } from "./judge-report.ts";
import { describeGrades, describeModels, describeRewards, describeVersus } from "./model-reports.ts";
import { blocks, printed } from "./report-text.ts";
import { asNumber, asShare, cell, checked, runIn, table } from "./run.ts";
import { describeStudy } from "./study-report.ts";

const explained = (estimate: Estimate): string =>
  estimate.value === null ? (estimate.reason ?? "-") : cell(estimate, "share");

function agreement(report: AgreementReport): string {
  const row = (name: string, figures: CoreFigures): string[] => [
    name,
    cell(figures.alpha_ordinal, "coefficient"),
    cell(figures.alpha_side, "coefficient"),
    cell(figures.agreement_with_ties, "share"),
    cell(figures.agreement_without_ties, "share"),
  ];
  const rows = table([
    ["", "alpha, ordinal", "alpha, side", "agreement with ties", "without ties"],
    row("all labelled pairs", report),
    row("gold only", report.on_gold),
    ...report.by_batch.map((group) => row(`batch ${group.name}`, group)),
    ...report.by_task.map((group) => row(`task ${group.name}`, group)),
    ...report.by_category.map((group) => row(`category ${group.name}`, group)),
    ...report.by_rubric.map((group) => row(`rubric ${group.name}`, group)),
  ]);
  const others = table([
    ["Gwet's AC2, ordinal", cell(report.ac2_ordinal, "coefficient")],
    ["pairwise weighted kappa", cell(report.weighted_kappa, "coefficient")],
    ["same rating", cell(report.agreement_exact, "share")],
    ["Gwet's AC1, side", cell(report.ac1_side, "coefficient")],
    ["Fleiss' kappa, side", cell(report.fleiss_side, "coefficient")],
    ...report.by_criterion.map(({ name, levels, alpha_ordinal }) => [
      `criterion ${name}, alpha`,
      `${cell(alpha_ordinal, "coefficient")}${levels ? `, on ${levels}` : ""}`,
    ]),
    ...report.by_question.map(({ name, type, options, alpha_nominal }) => [
      `${type === "both_bad" ? "both are bad" : `question ${name}`}, alpha`,
      `${cell(alpha_nominal, "coefficient")}${options ? `, on ${options.join(" / ")}` : ""}`,
    ]),
  ]);
  return `${rows}\n\n${others}\n\n${report.alpha_ordinal.reason ?? "Intervals are 95%, with the prompt as the unit."}`;
}

function gold(report: GoldReport): string {
  return table([
    ["imported", formatCount(report.pairs)],
    ["easy", `${formatCount(report.easy)} (${formatCount(report.audit)} in the audit)`],
    ["pending", formatCount(report.pending)],
    ...(report.single ? [["one label, as planned", formatCount(report.single)]] : []),
    ...Object.entries(report.dropped).map(([reason, count]) => [`dropped: ${reason}`, formatCount(count)]),
    ["discarded", formatCount(report.discarded)],
    [
      "gold",
      `${formatCount(report.gold)} (${formatCount(report.imported_as_gold)} imported as gold, ${formatCount(report.from_grades)} from grades, ${formatCount(report.adjudicated)} adjudicated)`,
    ],
    ["gold yield", explained(report.gold_yield)],
    ["consensus matches `chosen`", explained(report.matches_chosen)],
    ["consensus against the filter", explained(report.easy_overturned)],
  ]);
}

function progress(report: ProgressReport): string {
  const summary = `${plural(report.labels, "label")} given; ${formatCount(report.labels_left)} left on ${plural(report.pairs_left, "pair")}.${report.expected_finish ? ` Expected to finish on ${new Date(report.expected_finish).toISOString().slice(0, 10)}.` : ""}`;
  return blocks(
    summary,
    report.short_tasks.map(describeShortTask).join("\n"),
    printed(progressTables.annotators(report)),
  );
}

function annotators(report: AnnotatorReport): string {
  if (report.annotators.length === 0) return "No label names its annotator.";
  return blocks(
    printed(annotatorTables.annotators(report), "annotator", "labels", "with_consensus", "reliability", "flags"),
    report.annotators.flatMap(({ name, flags }) => flags.map(({ message }) => `${name}: ${message}`)).join("\n"),
  );
}

function work(report: WorkReport): string {
  const parts = [...ANSWER_KINDS, "withdrawn", "untimed", "over_limit", "skips", "reports"] as const;
  const used = parts.filter((name) => report.total[name] > 0);
  const rows = printed(workTables.annotators(report), "name", "answers", "hours", ...used);
  return blocks(`${workHeadline(report)}.`, rows, workCaveats(report), workRules(report));
}

function adaptive(report: AdaptiveReport): string {
  return table([
    [
      "pairs replayed",
      `${formatCount(report.pairs)}: ${formatCount(report.stopped_early)} stop early, ${formatCount(report.extended)} get more labels`,
    ],
    ["labels", `${formatCount(report.labels_adaptive)} instead of ${formatCount(report.labels_fixed)}`],
    ["labels saved", explained(report.labels_saved)],
    ["gold", `${formatCount(report.gold_adaptive)} instead of ${formatCount(report.gold_fixed)}`],
    ["gold winners unchanged", explained(report.winners_unchanged)],
    ["still close when labels ran out", `${formatCount(report.wanted_more)}, each counted with one more label`],
    ["alpha, fixed", cell(report.alpha_fixed, "coefficient")],
    ["alpha, adaptive", cell(report.alpha_adaptive, "coefficient")],
  ]);
}

function mistakes({ mistakes: all, next }: Mistakes): string {
  const pairs = all.map((mistake) => {
    const { judge, people } = answersOn(mistake, (rationale) => rationale.replace(/\s+/g, " ").slice(0, 300));
    return [`${mistake.id} (gold: ${mistake.winner}) ${mistake.excerpt.slice(0, 80)}`, ...judge, ...people].join(
      "\n  ",
    );
  });
  return blocks(...pairs, next !== null && `For more, add --after ${next}`) || "The judge has no gold pair wrong.";
}

const IN_WORDS: { [Kind in ReportKind]: (report: ReportOf<Kind>) => string } = {
  progress,
  agreement,
  gold,
  annotators,
  work,
  adaptive,
  filter: describeCandidates,
  judges: describeJudges,
  mistakes,
  models: describeModels,
  versus: describeVersus,
  grades: describeGrades,
  rewards: describeRewards,
  study: describeStudy,
};

const inWords = <Kind extends ReportKind>(kind: Kind, report: ReportOf<Kind>): string => IN_WORDS[kind](report);

/** If a report ignored an option, its reader would take the figures for something that they are not. */
function refuseUnusedOptions(kind: ReportKind, options: ReportOptions): void {
  if (options.release && kind !== "judges")
    throw new Refusal("invalid", "Only judges are scored against a release. Its other figures are in its card.");
  for (const [option, value] of Object.entries(options)) {
    const kinds = REPORT_KINDS.filter((each) => option in REPORTS[each].query.shape);
    if (value !== undefined && !kinds.includes(kind))
      throw new Refusal("invalid", `--${option.replace("_", "-")} is only for these reports: ${kinds.join(", ")}.`);
  }
}

export function addReportCommand(program: Command): void {
  const tableNames = REPORT_KINDS.map((kind) => [`  ${kind}`, Object.keys(REPORT_TABLES[kind]).join(", ")]);
  program
    .command("report")
    .argument("<project>")
    .addArgument(new Argument("<kind>", "which report").choices(REPORT_KINDS))
    .option("--release <name>", "for judges: score them against this release")
    .option("--by <judge>", "for models, versus, grades and mistakes: whose answers to use")
    .option("--assist <judges>", "for models and versus: judges that narrow people's estimate, as all or A,B")
    .option("--reference <model>", "for versus: the model to compare with (default: the one with the most votes)")
    .option("--style", "for models: control for length and style")
    .option("--after <n>", "for mistakes: the next page", asNumber)
    .option("--max-labels <n>", "for adaptive: the cap to replay with", asNumber)
    .option(
      "--precision <share>",
      "for filter: the share of easy pairs that people must uphold (default: 0.9)",
      asShare,
    )
    .option("--name <study>", "for study: which one")
    .option("--batch <name>", "for progress, agreement and gold: only this batch's pairs")
    .option("--from <date>", "for work: the first day")
    .option("--to <date>", "for work: the last day, which is included")
    .option("--time-zone <name>", "for work: the zone of the days, such as Europe/Paris (default: UTC)")
    .option(
      "--max-minutes <n>",
      `for work: the most time that counts for one answer (default: ${DEFAULT_MAX_MINUTES})`,
      asNumber,
    )
    .option("--out <file>", "write its main table to a .csv file, or all of it to a .json file")
    .option("--table <name>", "for a .csv file: another of the report's tables")
    .addHelpText("after", `\nTables, the main one first:\n${table(tableNames)}`)
    .action(async (name: string, kind: ReportKind, flags, command) => {
      const { reportWriter } = await import("../features/reports/report-file.ts");
      const { reportJob } = await import("../features/reports/reports.ts");
      const { out, maxLabels, after, release, by, reference, style, batch, from, to, timeZone, maxMinutes } = flags;
      const { max_labels } = checked(projectChanges, { max_labels: maxLabels });
      const scope = checked(reportOptions, {
        assist: flags.assist,
        precision: flags.precision,
        name: flags.name,
        batch,
        from,
        to,
        time_zone: timeZone,
        max_minutes: maxMinutes,
      });
      const options = { release, by, reference, style, max_labels, after: checked(rowId.optional(), after), ...scope };
      refuseUnusedOptions(kind, options);
      if (kind === "mistakes" && !by) throw new Refusal("invalid", "Name the judge with --by.");
      if (kind === "study" && !flags.name) throw new Refusal("invalid", "Name the study with --name.");
      const as = out?.toLowerCase().match(/\.(csv|json)$/)?.[1];
      if (out && !as) throw new Refusal("invalid", "End the name in .csv or .json.");
      if (flags.table !== undefined && !as) throw new Refusal("invalid", "--table needs --out FILE.csv.");
      const write = as && reportWriter(kind, as, flags.table);
      const compute = async (services: Services, { projectId }: Actor) => {
        const report = await reportJob(kind).run(services, { ...options, projectId, whole: as !== undefined });
        if (write) await writeFile(out, write(report));
        return report;
      };
      return runIn(command, name, compute, (report) =>
        blocks(
          ("unfair_sample" in report && report.unfair_sample) || null,
          as ? `Wrote ${out}.` : inWords(kind, report),
        ),
      );
    });
}
