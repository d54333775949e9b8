import type { SQL } from "drizzle-orm";
import { median } from "simple-statistics";
import type { ProgressReport } from "../../../../shared/api/reports.ts";
import { DAY_MS } from "../../../../shared/dates.ts";
import { entryOf } from "../../../../shared/group.ts";
import { CoreAgreement } from "../../../../shared/stats/agreement.ts";
import { counted, independent, revisionColumnsOf } from "../../../core/answers/labels.ts";
import { idsOf, scanByPrompt } from "../../../core/content/scan.ts";
import { requireNamed } from "../../../core/project/batches.ts";
import type { Project } from "../../../core/project/lock.ts";
import { memberNames } from "../../../core/project/members.ts";
import { PACE_WINDOW_MS, paceOf } from "../../../core/project/pace.ts";
import type { Reader } from "../../../db/database.ts";
import { listBatches } from "../../batches/list.ts";
import { isFinishedByPeople } from "./gold.ts";
import { inBatch } from "./in-batch.ts";
import { periodLength, periodStart } from "./periods.ts";
import { availableTeam, Staffing } from "./staffing.ts";

const MOST_PERIODS = 40;
const FACTS = ["task", "stage", "outcome", "easySide", "importedAsGold", "labelCount", "labelsWanted"] as const;

/** Of the project, or of the pairs of one batch. Rankings and grades are in no batch. */
async function progressOf(reader: Reader, project: Project, ofBatch?: SQL): Promise<ProgressReport> {
  const now = Date.now();
  const names = await memberNames(reader, project.id);
  const team = await availableTeam(reader, project, now - PACE_WINDOW_MS);
  const staffing = new Staffing(project, team);
  if (!ofBatch) await staffing.addSlates(reader);
  const length = await periodLength(reader, project, MOST_PERIODS, ofBatch);
  const totals = { pairs: 0, labels: 0, labels_left: 0, pairs_left: 0 };
  const finished = { labels: 0, gold: 0 };
  const recent = { labels: 0, since: now };
  const people = new Map<string | null, { labels: number; times: number[] }>();
  const periods = new Map<number, ProgressReport["over_time"][number]>();
  const agreement = new CoreAgreement(project.scale);

  for await (const page of scanByPrompt(reader, project, FACTS, ofBatch)) {
    const labelled = page.filter(({ labelCount }) => labelCount > 0);
    const revisions = await revisionColumnsOf(reader, project, idsOf(labelled), ["rating", "seconds", "createdAt"]);
    const labelsOf = new Map([...revisions].map(([id, rows]) => [id, counted(project, rows)]));
    for (const pair of page) {
      totals.pairs += 1;
      totals.labels += pair.labelCount;
      totals.labels_left += pair.labelsWanted;
      totals.pairs_left += Number(pair.labelsWanted > 0);
      if (pair.labelsWanted > 0) {
        const spent = (labelsOf.get(pair.id) ?? []).map(({ labeller }) => labeller);
        staffing.add("pairs", pair.task, pair.labelsWanted, spent);
      }
      if (isFinishedByPeople(pair)) {
        finished.labels += pair.labelCount;
        finished.gold += Number(pair.stage === "gold");
      }
      const rows = revisions.get(pair.id);
      agreement.add(pair.prompt, rows ? independent(project, rows) : [], pair.id);
    }
    for (const { labeller, seconds, createdAt } of [...labelsOf.values()].flat()) {
      const person = entryOf(people, names.get(labeller) ?? null, () => ({ labels: 0, times: [] }));
      person.labels += 1;
      if (seconds !== null) person.times.push(seconds);
      if (createdAt === null) continue;
      const from = periodStart(createdAt, length);
      entryOf(periods, from, () => ({ from, to: from + length, labels: 0 })).labels += 1;
      if (createdAt > now - PACE_WINDOW_MS)
        Object.assign(recent, { labels: recent.labels + 1, since: Math.min(recent.since, createdAt) });
    }
  }

  const perMs = paceOf(recent, now);
  const annotators = [...people]
    .map(([name, { labels, times }]) => ({ name, labels, median_seconds: times.length > 0 ? median(times) : null }))
    .sort((first, second) => second.labels - first.labels || (first.name ?? "").localeCompare(second.name ?? "", "en"));
  const short_tasks = staffing.list();
  const pairs_stalled = short_tasks.reduce((sum, { pairs }) => sum + pairs, 0);
  return {
    ...totals,
    pairs_stalled,
    people: team.length,
    short_tasks,
    alpha_ordinal: agreement.figures().alpha_ordinal,
    labels_per_day: perMs && perMs * DAY_MS,
    expected_finish:
      perMs && totals.labels_left > 0 && pairs_stalled === 0 ? Math.round(now + totals.labels_left / perMs) : null,
    labels_per_gold: finished.gold > 0 ? finished.labels / finished.gold : null,
    over_time: [...periods.values()].sort((first, second) => first.from - second.from),
    annotators,
  };
}

/** What is left of a batch, and when it ends, depend on the team and on the other batches. The list of batches knows both. */
export async function progressReport(reader: Reader, project: Project, batch?: string): Promise<ProgressReport> {
  const progress = await progressOf(reader, project, await inBatch(reader, project, batch));
  if (batch === undefined) return progress;
  const { state, labels_left, pairs_left, expected_finish } = requireNamed(
    (await listBatches(reader, project)).batches,
    batch,
  );
  return { ...progress, labels_left, pairs_left, expected_finish: state === "open" ? expected_finish : null };
}
