import { and, eq, isNotNull } from "drizzle-orm";
import type { MemberStanding } from "../../../shared/api/annotators.ts";
import { nameKey } from "../../../shared/text.ts";
import { hasRows, type Reader, type Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { publishedIn } from "../staging/published.ts";
import { FROM_THE_START } from "../state/cursors.ts";
import { releaseLeases } from "../state/release-leases.ts";
import { type Actor, record } from "./events.ts";
import { lockProjectAndMember, type Project } from "./lock.ts";
import type { Member } from "./members.ts";
import { hasTask, inTasks, taskFilter } from "./task-filter.ts";

/** The tasks of the project's prompts, with "" if some have none. */
export async function tasksIn(reader: Reader, project: Project): Promise<string[]> {
  const { promptGroups } = reader.tables;
  const rows = await reader
    .selectDistinct({ task: promptGroups.task })
    .from(promptGroups)
    .where(publishedIn(promptGroups, project));
  return rows.map(({ task }) => task).sort();
}

export const spellingsOf = (name: string, known: string[]): string[] =>
  known.includes(name) ? [name] : known.filter((task) => nameKey(task) === nameKey(name));

/**
 * The typed tasks as the project spells them. A slip would leave someone without work, so an unknown task is refused,
 * unless nothing has been imported yet. Null and an empty list mean all tasks.
 */
export async function resolveTasks(
  reader: Reader,
  project: Project,
  typed: readonly string[] | null | undefined,
): Promise<string[] | null> {
  const names = (typed ?? []).map((task) => task.trim()).filter(Boolean);
  if (names.length === 0) return null;
  const all = await tasksIn(reader, project);
  const known = all.filter(Boolean);
  const resolved = names.flatMap((name) => {
    if (all.length === 0) return name;
    const alike = spellingsOf(name, known);
    if (alike.length > 0) return alike;
    const advice = known.length > 0 ? `Its tasks are ${known.join(", ")}.` : "None of its prompts has a task.";
    throw new Refusal("invalid", `This project has no task named "${name}". ${advice}`);
  });
  return [...new Set(resolved)].sort();
}

export const sameTasks = (first: string[] | null, second: string[] | null): boolean =>
  JSON.stringify(first?.toSorted() ?? []) === JSON.stringify(second?.toSorted() ?? []);

/** Tasks that were chosen before any prompt had them take the prompts' spelling, since the queue compares them exactly. */
export async function respellTasks(tx: Transaction, project: Project): Promise<void> {
  const { members, invites, crowdLinks } = tx.tables;
  const known = await tasksIn(tx, project);
  for (const table of [members, invites, crowdLinks]) {
    const rows = await tx
      .select({ id: table.id, tasks: table.tasks })
      .from(table)
      .where(and(eq(table.projectId, project.id), isNotNull(table.tasks)));
    for (const { id, tasks: chosen } of rows) {
      const spelled = (chosen ?? []).flatMap((name) => {
        const alike = spellingsOf(name, known);
        return alike.length > 0 ? alike : name;
      });
      const tasks = [...new Set(spelled)].sort();
      if (sameTasks(chosen, tasks)) continue;
      await tx
        .update(table)
        .set({ tasks, ...(table === members && FROM_THE_START) })
        .where(eq(table.id, id));
    }
  }
}

/** Someone who passed no test of their tasks gets no work at all, not even in tasks that have no test. */
export function standingAfterTests(member: Pick<Member, "tasks" | "taskResults">): MemberStanding {
  const results = Object.entries(member.taskResults).filter(([task]) => hasTask(member, task));
  return results.length === 0 || results.some(([, passed]) => passed) ? "qualified" : "failed_test";
}

/** A qualification covers the tasks that someone had. They take the test of any task that they gain. */
async function qualificationWith(
  reader: Reader,
  project: Project,
  member: Member,
  tasks: string[] | null,
): Promise<Pick<Member, "standing" | "taskResults">> {
  if (member.standing !== "qualified" && member.standing !== "failed_test") return member;
  const { pairs } = reader.tables;
  const covered = member.standing === "qualified" ? (member.tasks ?? (await tasksIn(reader, project))) : [];
  const taskResults = { ...Object.fromEntries(covered.map((task) => [task, true])), ...member.taskResults };
  const isUntaken = and(
    eq(pairs.projectId, project.id),
    isNotNull(pairs.knownUse),
    eq(pairs.knownUse, "test"),
    inTasks(pairs.task, taskFilter({ tasks }, Object.keys(taskResults))),
  );
  const hasTest = await hasRows(reader.select({ id: pairs.id }).from(pairs).where(isUntaken));
  return { taskResults, standing: hasTest ? "new" : standingAfterTests({ tasks, taskResults }) };
}

/** `tasks` comes from `resolveTasks`. What the member holds goes back to the queue. */
export async function setTasks(tx: Transaction, actor: Actor, memberId: number, tasks: string[] | null): Promise<void> {
  const { members } = tx.tables;
  const { project, member } = await lockProjectAndMember(tx, actor.projectId, memberId);
  if (sameTasks(member.tasks, tasks)) return;
  const { standing, taskResults } = await qualificationWith(tx, project, member, tasks);
  await tx
    .update(members)
    .set({ tasks, standing, taskResults, ...FROM_THE_START })
    .where(eq(members.id, memberId));
  await releaseLeases(tx, member);
  await record(tx, actor, { type: "tasks_changed", member_id: memberId, name: member.name, tasks });
}
