import { and, eq, gt, isNotNull, isNull, sql } from "drizzle-orm";
import { firstRound } from "../../../shared/overlap.ts";
import { isValidLabel } from "../../core/answers/label-conditions.ts";
import { idsOf } from "../../core/content/scan.ts";
import type { Batch } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import { activeMembers, PACE_WINDOW_MS } from "../../core/project/pace.ts";
import { mayDo } from "../../core/project/task-filter.ts";
import { publishedIn } from "../../core/staging/published.ts";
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

export interface Stalls {
  /** Whether a batch, or the pairs without one, has a pair that the team cannot finish at any pace. */
  isStalled(batch?: Batch): Promise<boolean>;
  /** The tasks of such pairs, in the batches that were asked about. "" stands for none. */
  tasks: Set<string>;
}

/** Pairs are read only for a task that has fewer people than a pair gets labels. */
export async function stallsIn(reader: Reader, project: Project, now: number): Promise<Stalls> {
  const { pairs, labels, promptGroups } = reader.tables;
  const team = await teamOf(reader, project, now - PACE_WINDOW_MS);
  const tasks = await reader
    .selectDistinct({ task: promptGroups.task })
    .from(promptGroups)
    .where(publishedIn(promptGroups, project));
  const staff = tasks.map(({ task }) => ({ task, able: idsOf(team.filter((each) => mayDo(project, each, task))) }));

  const short = new Set<string>();

  async function isStalled(batch?: Batch): Promise<boolean> {
    let found = false;
    const rule = ruleFor(project, { batchLabels: batch?.labelsPerPair ?? null, forEveryone: batch?.everyone ?? false });
    for (const { task, able } of staff.filter(({ able }) => able.length < firstRound(rule))) {
      if (found && short.has(task)) continue;
      const theirs = and(
        eq(labels.pairId, pairs.id),
        among(labels.labeller, able),
        isValidLabel(project, sql`${labels}`),
      );
      const spent = sql`(select count(distinct ${labels.labeller}) from ${labels} where ${theirs})`;
      const lacksPeople = and(
        eq(pairs.projectId, project.id),
        task ? eq(pairs.task, task) : isNull(pairs.task),
        eq(pairs.priority, batch?.priority ?? 0),
        isNotNull(pairs.queuePosition),
        batch ? eq(pairs.batchId, batch.id) : isNull(pairs.batchId),
        gt(sql`${pairs.labelsWanted} + ${spent}`, able.length),
      );
      if (!(await hasRows(reader.select({ id: pairs.id }).from(pairs).where(lacksPeople)))) continue;
      found = true;
      short.add(task);
    }
    return found;
  }
  return { isStalled, tasks: short };
}
