import type { StudyReport, StudySummary } from "../../shared/api/studies.ts";
import { dayAt, dayInWords } from "../../shared/dates.ts";
import { studyTables } from "../../shared/report-tables/studies.ts";
import { formatCount, plural } from "../../shared/wording/numbers.ts";
import { aboutHours, studyHeadline, studyQuestion } from "../../shared/wording/studies.ts";
import { blocks, printed } from "./report-text.ts";
import { cell, table } from "./run.ts";

function estimateName({ kind, compared: [first] }: StudySummary): string {
  if (kind === "rank") return "leader's chance against the second, by Elo";
  return kind === "models" ? `win rate of ${first}` : `people side with ${first} where they differ`;
}

function slices(title: string, figure: string, rows: StudyReport["by_category"]): string {
  const lines = rows.map(({ name, estimate, moved }) => [name, cell(estimate, "share"), moved ? "moved" : ""]);
  if (rows.length === 0) return "";
  const reasons = new Set(rows.flatMap(({ estimate }) => estimate.reason ?? []));
  return [table([[title, figure, ""], ...lines]), ...reasons].join("\n");
}

export function describeStudy(report: StudyReport): string {
  const { decision, labels, existing_labels, gap } = report;
  const facts = table([
    [estimateName(report), cell(report.estimate, "share")],
    ...(gap ? [[`lead of ${report.compared[0]} over all pairs`, cell(gap, "points")]] : []),
    [
      "labels",
      `${formatCount(labels)}${existing_labels > 0 ? ` (${formatCount(existing_labels)} imported or given before it began)` : ""}`,
    ],
    ...(report.state === "running" && !report.needs_prompts
      ? [
          [
            "time to go",
            `about ${aboutHours(report.hours_to_go)}${labels > 0 ? ", if the votes go on as they have" : ""}`,
          ],
        ]
      : []),
    ...(decision
      ? [
          [
            decision.undone ? "earlier answer" : "answered",
            `on ${dayInWords(dayAt(decision.at))}, by ${plural(decision.labels, "label")}`,
          ],
        ]
      : []),
  ]);
  return blocks(
    `${studyQuestion(report)}\n${studyHeadline(report)}.`,
    decision?.undone ? `Its earlier answer no longer stands. ${decision.undone}` : null,
    report.notes.join("\n"),
    facts,
    printed(studyTables.ranking(report)),
    report.ranking.length > 0 && "A lead is in Elo points over the next model. An open gap may still turn round.",
    slices("criterion", estimateName(report), report.by_criterion),
    slices("category", estimateName(report), report.by_category),
  );
}
