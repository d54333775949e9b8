import { and, eq, gt, isNotNull, isNull, sql } from "drizzle-orm";
import { firstRound } from "../../../shared/overlap.ts";
import { isValidLabel } from "../../core/answers/label-conditions.ts";
import { idsOf } from "../../core/content/scan.ts";
import type { Batch } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { activeMembers } from "../../core/project/pace.ts";
import { mayDo } from "../../core/project/task-filter.ts";
import { publishedIn } from "../../core/staging/published.ts";
import { ruleFor } from "../../core/state/pair-state.ts";
import { among, hasRows, type Reader } from "../../db/database.ts";

/**
 * Returns a test of whether a batch, or the pairs without one, has a pair that the team cannot finish at any pace.
 * Pairs are read only for a task that has fewer people than a pair gets labels.
 */
export async function stallTest(reader: Reader, project: Project): Promise<(batch?: Batch) => Promise<boolean>> {
  const { pairs, labels, promptGroups } = reader.tables;
  const team = (await activeMembers(reader, project)).filter(
    ({ role, labelled }) => role === "annotator" || (role === "lead" && labelled > 0),
  );
  const tasks = await reader
    .selectDistinct({ task: promptGroups.task })
    .from(promptGroups)
    .where(publishedIn(promptGroups, project));
  const staff = tasks.map(({ task }) => ({ task, able: idsOf(team.filter((each) => mayDo(project, each, task))) }));

  return async (batch) => {
    const rule = ruleFor(project, { batchLabels: batch?.labelsPerPair ?? null, forEveryone: batch?.everyone ?? false });
    for (const { task, able } of staff.filter(({ able }) => able.length < firstRound(rule))) {
      const theirs = and(
        eq(labels.pairId, pairs.id),
        among(labels.labeller, able),
        isValidLabel(project, sql`${labels}`),
      );
      const spent = sql`(select count(distinct ${labels.labeller}) from ${labels} where ${theirs})`;
      const isStalled = and(
        eq(pairs.projectId, project.id),
        task ? eq(pairs.task, task) : isNull(pairs.task),
        eq(pairs.priority, batch?.priority ?? 0),
        isNotNull(pairs.queuePosition),
        batch ? eq(pairs.batchId, batch.id) : isNull(pairs.batchId),
        gt(sql`${pairs.labelsWanted} + ${spent}`, able.length),
      );
      if (await hasRows(reader.select({ id: pairs.id }).from(pairs).where(isStalled))) return true;
    }
    return false;
  };
}
