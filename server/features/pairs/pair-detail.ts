import { and, asc, eq, isNotNull } from "drizzle-orm";
import type { PairDetail } from "../../../shared/api/pairs.ts";
import type { StoredContent } from "../../../shared/content.ts";
import { isExcluded } from "../../core/answers/counting.ts";
import { gradedChanges } from "../../core/answers/grades.ts";
import { byCurrentJudges } from "../../core/answers/judges.ts";
import { currentRevisions, revisionsOfPairs } from "../../core/answers/labels.ts";
import { verdictsOn } from "../../core/answers/verdicts.ts";
import { contentsOf, requirePair } from "../../core/content/scan.ts";
import { showContent } from "../../core/content/shown.ts";
import { batchesOf } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { memberNames } from "../../core/project/members.ts";
import { rubricVersions } from "../../core/project/rubrics.ts";
import { plannedLabels } from "../../core/state/pair-state.ts";
import { lastStep, versionOfPair } from "../../core/state/steps.ts";
import type { Reader } from "../../db/database.ts";
import { batchOf, factsOf } from "./pair-list.ts";

export async function describePair(reader: Reader, project: Project, number: number): Promise<PairDetail> {
  const { assignments, filterRuns } = reader.tables;
  const pair = await requirePair(reader, project, number);
  const content = (await contentsOf(reader, [pair]))(pair);
  const names = await memberNames(reader, project.id);
  const rubrics = await rubricVersions(reader, project.id);
  const show = (stored: StoredContent) => showContent(stored, (file) => `/api/projects/${project.name}/media/${file}`);

  const revisions = (await revisionsOfPairs(reader, project, [pair.id])).get(pair.id) ?? [];
  const current = currentRevisions(project, revisions);
  const verdicts = await verdictsOn(reader, project, [pair.id], "rationale");
  verdicts.sort((first, second) => first.order.localeCompare(second.order));
  const reports = await reader
    .select()
    .from(assignments)
    .where(and(eq(assignments.pairId, pair.id), isNotNull(assignments.report)))
    .orderBy(asc(assignments.id));
  const [filterRun] = await reader
    .select()
    .from(filterRuns)
    .where(eq(filterRuns.id, pair.filterRunId ?? 0));

  return {
    ...factsOf(pair, content),
    prompt: show(content.prompt.content),
    reference: content.prompt.reference && show(content.prompt.reference),
    response_a: show(content.a.content),
    response_b: show(content.b.content),
    source: content.prompt.source,
    batch: batchOf(pair, await batchesOf(reader, project)),
    chosen: pair.chosen,
    from_grades: pair.importedAsGold && (await gradedChanges(reader, project)).includes(pair.changeId),
    label_target: Math.max(pair.labelCount + pair.labelsWanted, pair.labelTarget ?? plannedLabels(project, pair)),
    asked_for_more: pair.labelTarget !== null,
    last_action: lastStep(pair)?.action ?? null,
    version: await versionOfPair(reader, pair),
    decision: pair.decision && { action: pair.decision, by: pair.decidedBy ?? "", note: pair.decisionNote ?? "" },
    known: pair.knownUse &&
      pair.knownWinner && { use: pair.knownUse, winner: pair.knownWinner, explanation: pair.knownExplanation ?? "" },
    selection_probability: pair.selectionProbability,
    filtered_by: filterRun?.panel.map(({ name }) => name) ?? [],
    labels: revisions.map((label) => ({
      ...label,
      both_bad: label.bothBad,
      annotator: names.get(label.labeller) ?? null,
      rubric: rubrics.get(label.rubricId) ?? null,
      current: current.has(label),
      excluded: isExcluded(project, label),
      at: label.createdAt,
    })),
    verdicts: await byCurrentJudges(reader, project, verdicts),
    reports: reports.map(({ memberId, report, shown, reportClosedBy }) => ({
      annotator: names.get(memberId) ?? "",
      reason: report ?? "",
      shown,
      state: reportClosedBy !== null ? "closed" : project.exclusions.members.includes(memberId) ? "excluded" : "open",
    })),
  };
}
