import { and, count, eq, gt, inArray, min, notInArray, type SQL, sql } from "drizzle-orm";
import { addDays, DAY_MS } from "../../../shared/dates.ts";
import { WORK } from "../../core/answers/labels.ts";
import type { Project } from "../../core/project/lock.ts";
import { PACE_WINDOW_MS, paceOf } from "../../core/project/pace.ts";
import { only, type Reader } from "../../db/database.ts";

/** Counted from the index of finished assignments, so that no label is read. */
export async function recentPace(reader: Reader, project: Project, now: number): Promise<number | null> {
  const { assignments, members } = reader.tables;
  const { memberId, state, labelledAt, purpose } = assignments;
  const counted = and(eq(members.projectId, project.id), notInArray(members.id, project.exclusions.members));
  const isRecent = and(
    inArray(memberId, reader.select({ id: members.id }).from(members).where(counted)),
    eq(state, "done"),
    gt(labelledAt, now - PACE_WINDOW_MS),
  );
  const tally = async (where: SQL | undefined) =>
    only(
      await reader
        .select({ labels: count(), since: min(labelledAt) })
        .from(assignments)
        .where(where),
    );
  const all = await tally(isRecent);
  // Practice, the test and checks finish no work. The first term is the condition of their index.
  const trials = await tally(and(sql`${purpose} <> 'planned'`, notInArray(purpose, [...WORK]), isRecent));
  return paceOf({ labels: all.labels - trials.labels, since: all.since ?? now }, now);
}

/** The open work of a batch, or of the pairs without one. */
export interface OpenWork {
  priority: number;
  labels: number;
  pairs: number;
}

/**
 * The labels that the team gives until `own` is finished. Batches of one priority are one shuffle, and the last of n
 * pairs in a shuffle comes, on average, after n / (n + 1) of the others.
 */
export function labelsUntilDone(own: OpenWork, all: OpenWork[]): number {
  const shareOf = (other: OpenWork): number => {
    if (other === own || other.priority > own.priority) return 1;
    return other.priority === own.priority ? own.pairs / (own.pairs + 1) : 0;
  };
  return all.reduce((sum, other) => sum + shareOf(other) * other.labels, 0);
}

/** Without a forecast, a batch is known to be late only once its day has passed. */
export function daysLate(due: string, finish: number | null, now: number): number | null {
  const days = Math.ceil(((finish ?? now) - Date.parse(addDays(due, 1))) / DAY_MS);
  return days > 0 ? days : finish === null ? null : 0;
}
