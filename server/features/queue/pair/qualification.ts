// The practice round and the test that a new annotator takes before real work, for each of their tasks.

import { and, eq, isNotNull, sql } from "drizzle-orm";
import { FAILED_TO_LOAD } from "../../../../shared/answer.ts";
import { groupBy } from "../../../../shared/group.ts";
import { isPaused } from "../../../../shared/paused.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Member } from "../../../core/project/members.ts";
import { hasTask, taskFilter } from "../../../core/project/task-filter.ts";
import { standingAfterTests } from "../../../core/project/tasks.ts";
import { hasOpenReport } from "../../../core/state/reported.ts";
import type { Reader } from "../../../db/database.ts";
import type { QueueSession } from "../session.ts";
import type { Lease } from "../work.ts";
import { anyOf, isKept, knownPairs, marksOn, type PairChoice, randomOrder, type Score, scoreOf } from "./checks.ts";

export const mustQualify = ({ settings }: Project, { role, standing }: Member): boolean =>
  settings.qualify && role === "annotator" && standing === "new";

/** Whether the person has qualified. Undefined if they need not, or are paused. */
export const qualificationOf = ({ settings }: Project, { role, standing }: Member): boolean | undefined =>
  settings.qualify && role === "annotator" && !isPaused(standing) ? standing === "qualified" : undefined;

/** Once the test is over its answers cannot change, but a first answer that was still on its way is accepted. */
export function isFinal({ standing }: Member, lease: Lease): boolean {
  if (!("purpose" in lease) || lease.purpose !== "test" || standing === "new") return false;
  return lease.labelledAt !== null || lease.state === "skipped" || lease.state === "reported";
}

/** The practice pairs in order, with A on the left as their explanations assume; then the test, shuffled. */
export async function nextInQualification(
  reader: Reader,
  project: Project,
  member: Member,
): Promise<PairChoice | undefined> {
  const { pairs, assignments } = reader.tables;
  const taken = and(
    eq(assignments.pairId, pairs.id),
    eq(assignments.memberId, member.id),
    eq(assignments.purpose, pairs.knownUse),
  );
  const open = sql`(select count(*) from ${assignments} where ${taken} and ${assignments.state} <> 'released') = 0`;
  const tasks = taskFilter(member, Object.keys(member.taskResults));
  const [practice] = await knownPairs(reader, project.id, "practice", tasks, open);
  if (practice) return { ...practice, purpose: "practice", shown: "ab" };
  const test = anyOf(await knownPairs(reader, project.id, "test", tasks, open));
  return test && { ...test, purpose: "test", shown: randomOrder() };
}

type ReportedPair = { id: number; task: string | null; report: string | null };

/** The reported pairs of the test, each with this person's own report if they made one. */
function reportedInTest({ tx, project, member }: QueueSession): Promise<ReportedPair[]> {
  const { assignments, pairs } = tx.tables;
  const theirs = and(eq(assignments.pairId, pairs.id), eq(assignments.memberId, member.id), hasOpenReport(tx));
  const ofTest = and(eq(pairs.projectId, project.id), isNotNull(pairs.knownUse), eq(pairs.knownUse, "test"));
  return tx
    .select({ id: pairs.id, task: pairs.task, report: assignments.report })
    .from(pairs)
    .leftJoin(assignments, theirs)
    .where(and(ofTest, eq(pairs.reported, true), isKept(tx)));
}

/**
 * Whether a score passes, or undefined if reported pairs could change that. That means those that the person chose to
 * report, since reporting would otherwise be a way to avoid hard pairs. If most of the test has been reported, by
 * anyone, it means all of those.
 */
function passes({ right, of }: Score, reported: ReportedPair[], passMark: number): boolean | undefined {
  const countOf = (rows: { id: number }[]): number => new Set(rows.map(({ id }) => id)).size;
  const chosen = reported.filter(({ report }) => report !== null && !report.startsWith(FAILED_TO_LOAD));
  const open = countOf(countOf(reported) > of ? reported : chosen);
  const reaches = (score: number): boolean => score >= (of + open) * passMark - 1e-9;
  if (reaches(right)) return true;
  return reaches(right + open) ? undefined : false;
}

/** Grades someone who has no test pair left, on each of their tasks that has a test and no result yet. */
export async function gradeTest(session: QueueSession): Promise<void> {
  const { tx, project, member } = session;
  const byTask = <Row extends { task: string | null }>(rows: Row[]) => groupBy(rows, ({ task }) => task ?? "");
  const [marks, reported] = [byTask(await marksOn(tx, member, "test")), byTask(await reportedInTest(session))];
  const results = [...new Set([...marks.keys(), ...reported.keys()])]
    .filter((task) => hasTask(member, task) && !Object.hasOwn(member.taskResults, task))
    .sort()
    .map((task) => {
      const score = scoreOf(marks.get(task) ?? []);
      return { task, score, passed: passes(score, reported.get(task) ?? [], project.settings.pass_mark) };
    });
  session.isUngraded = results.some(({ passed }) => passed === undefined);
  if (session.isUngraded) return;

  if (results.length === 0) await session.log({ type: "test_passed", ...session.subject, right: 0, of: 0 });
  for (const { task, score, passed } of results) {
    member.taskResults = { ...member.taskResults, [task]: passed === true };
    const type = passed ? "test_passed" : "test_failed";
    await session.log({ type, ...session.subject, ...score, ...(task && { task }) });
  }
  member.standing = standingAfterTests(member);
}
