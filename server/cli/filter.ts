import type { Command } from "commander";
import { type FilterReport, type FilterResult, filterOptions } from "../../shared/api/filter.ts";
import { filterTables } from "../../shared/report-tables/filter.ts";
import {
  errorText,
  fallsShort,
  filterAnswer,
  filterCaveats,
  missingVerdicts,
  OVERTURN_RULE,
  percent,
} from "../../shared/wording/filter.ts";
import { formatCount, plural } from "../../shared/wording/numbers.ts";
import { blocks, printed } from "./report-text.ts";
import { asFields, asNumber, asShare, checked, runJobIn } from "./run.ts";

export function describeCandidates(report: FilterReport): string {
  const { headline, detail } = filterAnswer(report);
  const table = filterTables.candidates(report);
  return blocks(
    `${headline}. ${detail}${report.suggested ? `\nTo apply it, run goldpair filter with --precision ${report.precision}.` : ""}`,
    fallsShort(report),
    printed(table, "judges", "threshold", "easy", "overturned", "tied", "precision_at_least", "meets"),
    table.rows.length > 0 &&
      `${OVERTURN_RULE} The bounds on it allow for comparing ${plural(report.compared, "filter")}.`,
  );
}

function describeFilter(result: FilterResult): string {
  const { easy, hard, not_judged = 0, audit, pairs_saved, labels_saved, labels_left, dry_run } = result;
  const others =
    not_judged > 0
      ? `, ${formatCount(hard)} hard and ${formatCount(not_judged)} not judged yet`
      : ` and ${formatCount(hard)} hard`;
  const missing = missingVerdicts(result);
  return [
    `${formatCount(easy)} easy (${formatCount(audit)} of them in the audit)${others}, by ${result.judges.join(", ")} at ${percent(result.threshold)}.`,
    ...(result.measured ? [errorText(result.measured)] : []),
    `${dry_run ? "Would save" : "Saves"} ${plural(labels_saved, "label")} on ${plural(pairs_saved, "pair")}, leaving ${formatCount(labels_left)} to give.`,
    ...(missing ? [`${missing} Get the verdicts with goldpair judge or import them, then filter again.`] : []),
    ...filterCaveats(result),
  ].join("\n");
}

export function addFilterCommand(program: Command): void {
  program
    .command("filter <project>")
    .option("--judges <a,b>", "the panel (default: every judge with verdicts)", (text) => text.split(","))
    .option("--threshold <share>", "the share of verdicts that makes a pair easy (default: 0.9)", asShare)
    .option(
      "--precision <share>",
      "filter only if the labels show this precision; by itself, takes the judges and threshold that set most aside",
      asShare,
    )
    .option(
      "--audit <share>",
      "the share of easy pairs that people label anyway (default: 0.05, raised to 50 pairs but to at most 0.25)",
      asShare,
    )
    .option("--seed <n>", "the audit's seed (default: 0)", asNumber)
    .option("--dry-run", "show what it would save, but change nothing")
    .action(async (name: string, flags, command: Command) => {
      const { filterJob } = await import("../features/filter/filter.ts");
      return runJobIn(command, name, filterJob, { options: checked(filterOptions, asFields(flags)) }, describeFilter);
    });
}
