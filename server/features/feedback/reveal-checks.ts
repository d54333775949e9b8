// If hidden checks were never closed or shown, they would be what is left over. If they always were, they would stand
// out while few pairs are settled. So each goes with the same chance as the ordinary answers given around it.
import { and, asc, eq, exists, notInArray } from "drizzle-orm";
import { QUALIFICATION } from "../../core/answers/labels.ts";
import { idsOf } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Reader } from "../../db/database.ts";
import { SHUFFLE_RANGE, shuffleKey } from "../../platform/hash.ts";
import { isUnplanned } from "../queue/pair/assignments.ts";

/** On each side. Batches are labelled at different times, so a share over all of someone's answers would not do. */
const NEIGHBOURS = 10;

/** The people who have answered a check. */
export async function checkedPeople(reader: Reader, projectId: number): Promise<number[]> {
  const { assignments, members } = reader.tables;
  const checked = reader
    .select({ id: assignments.id })
    .from(assignments)
    .where(and(eq(assignments.memberId, members.id), isUnplanned(reader), eq(assignments.purpose, "check")));
  const people = and(eq(members.projectId, projectId), exists(checked));
  return idsOf(await reader.select({ id: members.id }).from(members).where(people).orderBy(asc(members.id)));
}

/** One person's answers on checks that are due to be revealed. `closing` has the leases that are about to be. */
export async function checksDue(
  reader: Reader,
  project: Project,
  memberId: number,
  closing: ReadonlySet<number>,
): Promise<{ id: number; pairId: number }[]> {
  const { assignments } = reader.tables;
  const { id, pairId, purpose, revealed } = assignments;
  const answers = await reader
    .select({ id, pairId, purpose, revealed })
    .from(assignments)
    .where(and(eq(assignments.memberId, memberId), eq(assignments.state, "done"), notInArray(purpose, QUALIFICATION)))
    .orderBy(asc(assignments.labelledAt), asc(id));
  const ordinary: boolean[] = [];
  const checks = answers.flatMap((answer) => {
    const isRevealed = answer.revealed || closing.has(answer.id);
    if (answer.purpose === "check") return [{ ...answer, isRevealed, place: ordinary.length }];
    ordinary.push(isRevealed);
    return [];
  });
  return checks.filter(({ pairId, isRevealed, place }) => {
    const around = ordinary.slice(Math.max(0, place - NEIGHBOURS), place + NEIGHBOURS);
    // The draw is the same every time, so repeating the command does not use up the checks.
    const draw = shuffleKey(project.seed, "reveal", memberId, pairId) / SHUFFLE_RANGE;
    return isRevealed || draw * around.length < around.filter(Boolean).length;
  });
}
