import type { JudgeReport, JudgeScore } from "../../shared/api/judges.ts";
import { judgeTables } from "../../shared/report-tables/judges.ts";
import type { Estimate } from "../../shared/stats/estimate.ts";
import { judgesHeadline } from "../../shared/wording/headlines.ts";
import { BIASES, distinctNames, tasksOf } from "../../shared/wording/judges.ts";
import { figure, formatCount, plural, type Unit } from "../../shared/wording/numbers.ts";
import { blocks, printed } from "./report-text.ts";
import { cell, table } from "./run.ts";

type Column = [title: string, of: (judge: JudgeScore) => Estimate | undefined, unit?: Unit];

/** The figures that only some projects have, a table for each list. */
function breakdownsOf(judges: JudgeScore[]): Column[][] {
  const biasesIn = (wanted: Unit): Column[] =>
    BIASES.filter(({ unit }) => unit === wanted).map(({ key, name, unit }) => [
      name.toLowerCase(),
      ({ bias }) => bias[key],
      unit,
    ]);
  const tasks = tasksOf(judges);
  const strengths = [
    ...new Set(judges.flatMap(({ by_strength }) => by_strength.map(({ strength }) => strength))),
  ].sort();
  return [
    tasks.map((task) => [`task ${task}`, ({ by_task }) => by_task.find(({ name }) => name === task)?.accuracy]),
    (strengths.length > 1 ? strengths : []).map((level) => [
      `people's strength ${level}`,
      ({ by_strength }) => by_strength.find(({ strength }) => strength === level)?.accuracy,
    ]),
    [["majority of its samples", ({ majority_accuracy }) => majority_accuracy]],
    biasesIn("share"),
    biasesIn("points"),
    judges.some(({ bias }) => bias.accuracy_same_model.value !== null)
      ? [
          ["right on same-model pairs", ({ bias }) => bias.accuracy_same_model],
          ["right on different-model pairs", ({ bias }) => bias.accuracy_different_models],
        ]
      : [],
  ];
}

export function describeJudges(report: JudgeReport): string {
  const { judges, human_ceiling } = report;
  if (judges.length === 0) return "The project has no verdicts or scores.";
  const names = distinctNames(judges);
  const byJudge = (header: string[], cells: (judge: JudgeScore) => string[]): string =>
    table([
      ["judge", ...header],
      ...judges.map((judge, place) => [names[place] + (judge.helped_filter ? " *" : ""), ...cells(judge)]),
    ]);

  const breakdowns = breakdownsOf(judges)
    .map((columns) => columns.filter(([, of]) => judges.some((judge) => of(judge)?.value != null)))
    .filter((columns) => columns.length > 0)
    .map((columns) =>
      byJudge(
        columns.map(([title]) => title),
        (judge) =>
          columns.map(([, of, unit = "share"]) => {
            const estimate = of(judge);
            return estimate ? cell(estimate, unit) : "-";
          }),
      ),
    );

  return blocks(
    `${judgesHeadline(report)}.`,
    printed(
      judgeTables.leaderboard(report),
      "judge",
      "accuracy",
      "macro_accuracy",
      "both_orders_right",
      "coverage",
      "failures",
      "cost",
    ),
    `${plural(report.gold, "gold pair")}; ranked on the ${formatCount(report.shared_pairs)} that the judges share.`,
    judges.some((judge) => judge.helped_filter) && "* helped to filter, which lowers its score on gold.",
    ...judges
      .filter(({ unscored }) => unscored)
      .map(({ name, accuracy }) => `${name}: ${accuracy.reason} (goldpair judge --scope gold)`),
    printed(judgeTables.comparisons(report)),
    human_ceiling?.value === null && `There is no human ceiling. ${human_ceiling.reason}`,
    judges.some(({ left_out, alt_test }) => left_out.judge.value !== null || alt_test.passes !== null) &&
      byJudge(
        ["against the others' consensus", "people, on the same pairs", "alternative annotator test"],
        ({ left_out, alt_test }) => [
          cell(left_out.judge, "share"),
          cell(left_out.people, "share"),
          alt_test.winning_rate === null
            ? "-"
            : `${alt_test.passes ? "passes" : "fails"}: could replace ${figure(alt_test.winning_rate, "share")} of ${alt_test.annotators}`,
        ],
      ),
    ...breakdowns,
    report.filter_overturned.value !== null &&
      `Of the easy pairs on which people reached a consensus, ${cell(report.filter_overturned, "share")} went against the filter.`,
  );
}
