// The queue is a fair shuffle, so a half-finished project stands for the whole. Priorities, holds, pilots and people's
// tasks undo that, and what they did stays in the labels after the setting has been put back.
import { and, count, eq, gt, inArray, not, or, sql } from "drizzle-orm";
import { groupBy } from "../../../shared/group.ts";
import { type Sampled, unevenGroups } from "../../../shared/stats/uneven-sample.ts";
import { figure, formatCount, plural } from "../../../shared/wording/numbers.ts";
import { publishedPairs } from "../../core/content/scan.ts";
import { type Batch, batchesOf, batchNamed } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { failedTasks } from "../../core/project/task-filter.ts";
import { publishedIn } from "../../core/staging/published.ts";
import { totalsOf } from "../../core/state/tallies.ts";
import type { Reader } from "../../db/database.ts";
import { modelsIn } from "../studies/question.ts";
import { studiesOfModels } from "../studies/studies.ts";

const BY_TASKS = "Limits on who may do each task";
const SETTINGS = [
  { name: "priority", inWords: "priorities", isSet: ({ priority, study }: Batch) => priority !== 0 && !study },
  { name: "held", inWords: "holds", isSet: ({ held }: Batch) => held },
  { name: "limit", inWords: "pilots", isSet: ({ openLimit }: Batch) => openLimit !== null },
  { name: "study", inWords: "studies", isSet: ({ study }: Batch) => study !== null },
];
const MEASURES = [
  ["started", "have a label"],
  ["finished", "have all their labels"],
] as const;

/** What steers the queue or once did, as the subject of a sentence. Empty if nothing has. */
async function causesIn(reader: Reader, project: Project, batches: Batch[]): Promise<{ batch: string; task: string }> {
  const { events, members } = reader.tables;
  const logged = await reader
    .select({ type: events.type, payload: events.payload })
    .from(events)
    .where(and(eq(events.projectId, project.id), inArray(events.type, ["batch_changed", "tasks_changed"])));
  const changed = logged.flatMap(({ payload }) => (payload?.changes ?? []) as { setting: string }[]);
  const used = SETTINGS.filter(
    ({ name, isSet }) => batches.some(isSet) || changed.some((each) => each.setting === name),
  );
  const listed = new Intl.ListFormat("en-GB").format(used.map(({ inWords }) => inWords));
  const people = await reader.select().from(members).where(publishedIn(members, project));
  const hasTasks =
    logged.some(({ type }) => type === "tasks_changed") ||
    people.some((each) => each.role !== "reviewer" && (each.tasks !== null || failedTasks(project, each).length > 0));
  return { batch: listed.charAt(0).toUpperCase() + listed.slice(1), task: hasTasks ? BY_TASKS : "" };
}

/** The batches of the studies that draw from all models' pairs alike, and so keep the sample as fair as it was. */
async function fairlyDrawn(
  reader: Reader,
  project: Project,
  batches: Batch[],
  eachMatchup: boolean,
): Promise<number[]> {
  if (batches.every(({ study }) => study === null)) return [];
  const { length } = eachMatchup ? [] : await modelsIn(reader, project);
  const ofModels = await studiesOfModels(reader, project.id);
  return ofModels.flatMap(({ batchId, compared }) => (compared.length >= length && batchId) || []);
}

/** The pairs that are for people, counted by batch and task. The running totals know neither tasks nor started pairs. */
function progressOf(reader: Reader, project: Project, batch: Batch | undefined) {
  const { pairs } = reader.tables;
  const { batchId, formerBatchId, task, labelCount, labelsWanted } = pairs;
  const isForPeople = or(gt(labelsWanted, 0), and(gt(labelCount, 0), not(pairs.ranked), not(pairs.importedAsGold)));
  return reader
    .select({
      batch: batchId,
      former: formerBatchId,
      task,
      size: count(),
      started: count(sql`case when ${labelCount} > 0 then 1 end`),
      finished: count(sql`case when ${labelsWanted} = 0 then 1 end`),
    })
    .from(pairs)
    .where(and(publishedPairs(reader, project), isForPeople, batch && eq(batchId, batch.id)))
    .groupBy(batchId, formerBatchId, task)
    .orderBy(batchId, formerBatchId, task);
}

const shareOf = ({ size, sampled }: Sampled): string => figure(sampled / size, "share");

/**
 * A warning if the labelled pairs are an unfair sample of the project, or of the named batch. With `eachMatchup`, they
 * need only be a fair sample of each two models' pairs, as they are after a study of some of the models.
 */
export async function unfairSample(
  reader: Reader,
  project: Project,
  batchName?: string,
  { eachMatchup = false } = {},
): Promise<string | undefined> {
  const batches = await batchesOf(reader, project);
  const within = batchName === undefined ? undefined : batchNamed(batches, batchName);
  const { labels, labels_left } = await totalsOf(reader, project.id, within?.id);
  if (labels === 0 || labels_left === 0) return undefined;
  const fair = await fairlyDrawn(reader, project, batches, eachMatchup);
  const steering = batches.filter(({ id }) => !fair.includes(id));
  const causes = await causesIn(reader, project, steering);
  if (!causes.batch && !causes.task) return undefined;

  const rows = await progressOf(reader, project, within);
  for (const row of rows) if (fair.includes(row.batch ?? 0)) row.batch = row.former;
  for (const by of (["batch", "task"] as const).filter((each) => causes[each])) {
    const nameOf = (key: unknown) => (by === "task" ? key : batches.find(({ id }) => id === key)?.name) ?? null;
    for (const [measure, have] of MEASURES) {
      const groups = [...groupBy(rows, (row) => row[by])].map(([key, own]) => ({
        name: nameOf(key),
        size: own.reduce((sum, row) => sum + row.size, 0),
        sampled: own.reduce((sum, row) => sum + row[measure], 0),
      }));
      const uneven = unevenGroups(groups);
      const named = uneven.find(({ group }) => group.name !== null) ?? uneven[0];
      if (!named) continue;
      const { group, rest } = named;
      const place = group.name === null ? `without a ${by}` : `in the ${by} "${group.name}"`;
      return `${causes[by]} have made the labelled pairs an unfair sample of the ${within ? "batch" : "project"}: ${shareOf(group)} of the ${plural(group.size, "pair")} ${place} ${have}, against ${shareOf(rest)} of the other ${formatCount(rest.size)}. These figures may be biased until the rest is labelled.`;
    }
  }
  return undefined;
}
