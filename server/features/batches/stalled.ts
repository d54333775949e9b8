import { and, asc, eq, gt, inArray, isNotNull, isNull, sql } from "drizzle-orm";
import { groupBy } from "../../../shared/group.ts";
import { firstRound } from "../../../shared/overlap.ts";
import { isValidLabel } from "../../core/answers/label-conditions.ts";
import { idsOf } from "../../core/content/scan.ts";
import type { Batch } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import { activeMembers, PACE_WINDOW_MS } from "../../core/project/pace.ts";
import { mayDo } from "../../core/project/task-filter.ts";
import { tasksIn } from "../../core/project/tasks.ts";
import { ruleFor } from "../../core/state/pair-state.ts";
import { among, hasRows, type Reader } from "../../db/database.ts";

/** Annotators who may label, and leads who have labelled lately. */
async function teamOf(reader: Reader, project: Project, since: number): Promise<Member[]> {
  const { assignments } = reader.tables;
  const team: Member[] = [];
  for (const member of await activeMembers(reader, project)) {
    const lately = and(
      eq(assignments.memberId, member.id),
      eq(assignments.state, "done"),
      gt(assignments.labelledAt, since),
    );
    const isAtWork =
      member.role === "lead" && (await hasRows(reader.select({ id: assignments.id }).from(assignments).where(lately)));
    if (isAtWork || member.role === "annotator") team.push(member);
  }
  return team;
}

/** A queued pair of the task, in one of the batches, that wants more labels than the people in `able` have left to give. */
function stalledPair(
  reader: Reader,
  project: Project,
  task: string,
  able: number[],
  priority: number,
  batchIds: number[],
) {
  const { pairs, labels } = reader.tables;
  const theirs = and(eq(labels.pairId, pairs.id), among(labels.labeller, able), isValidLabel(project, sql`${labels}`));
  const spent = sql`(select count(distinct ${labels.labeller}) from ${labels} where ${theirs})`;
  const batch = sql`coalesce(${pairs.batchId}, 0)`;
  const isStalled = and(
    eq(pairs.projectId, project.id),
    task ? eq(pairs.task, task) : isNull(pairs.task),
    eq(pairs.priority, priority),
    isNotNull(pairs.queuePosition),
    inArray(batch, batchIds),
    gt(sql`${pairs.labelsWanted} + ${spent}`, able.length),
  );
  return reader
    .select({ batchId: pairs.batchId })
    .from(pairs)
    .where(isStalled)
    .orderBy(asc(pairs.queuePosition))
    .limit(1);
}

/**
 * The batches that the team cannot finish at any pace, with 0 for the pairs without one, and the tasks that stall them.
 * Pairs are read only for a task that has fewer people than a pair gets labels. Batches of one priority are one
 * shuffle, so they are searched together: the stalled ones turn up early, and one pass clears all the others.
 */
export async function stallsAmong(
  reader: Reader,
  project: Project,
  batches: Pick<Batch, "id" | "priority" | "labelsPerPair" | "everyone">[],
): Promise<{ stalled: Set<number>; tasks: Set<string> }> {
  const team = await teamOf(reader, project, Date.now() - PACE_WINDOW_MS);
  const [stalled, tasks] = [new Set<number>(), new Set<string>()];
  for (const task of await tasksIn(reader, project)) {
    const able = idsOf(team.filter((each) => mayDo(project, each, task)));
    const atRisk = batches.filter(
      ({ labelsPerPair, everyone }) =>
        able.length < firstRound(ruleFor(project, { batchLabels: labelsPerPair, forEveryone: everyone })),
    );
    for (const [priority, own] of groupBy(atRisk, (batch) => batch.priority)) {
      for (;;) {
        const open = idsOf(own).filter((id) => !stalled.has(id) || !tasks.has(task));
        const [found] = open.length > 0 ? await stalledPair(reader, project, task, able, priority, open) : [];
        if (!found) break;
        stalled.add(found.batchId ?? 0);
        tasks.add(task);
      }
    }
  }
  return { stalled, tasks };
}
