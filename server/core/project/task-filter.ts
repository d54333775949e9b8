// Which tasks a member may be given. Work without a task counts as the task "", which only people with all tasks get.
import { type Column, type SQL, sql } from "drizzle-orm";
import { amongJson } from "../../db/database.ts";
import type { Project } from "./lock.ts";
import type { Member } from "./members.ts";

type WithTasks = Pick<Member, "tasks" | "taskResults">;

/** As with failing the whole test, a failed task holds someone back only while the project asks for a qualification. */
export const failedTasks = ({ settings }: Project, { taskResults }: WithTasks): string[] =>
  settings.qualify ? Object.keys(taskResults).filter((task) => !taskResults[task]) : [];

export const hasTask = ({ tasks }: Pick<Member, "tasks">, task: string): boolean => tasks?.includes(task) ?? true;

export const mayDo = ({ settings }: Project, member: WithTasks, task: string | null): boolean =>
  hasTask(member, task ?? "") && !(settings.qualify && member.taskResults[task ?? ""] === false);

/** Both are lists in JSON, because a prepared query cannot take a list. An empty `only` stands for all tasks. */
export interface TaskFilter<Value = string> {
  only: Value;
  barred: Value;
}

export const taskFilter = ({ tasks }: Pick<Member, "tasks">, barred: string[]): TaskFilter => ({
  only: JSON.stringify(tasks ?? []),
  barred: JSON.stringify(barred),
});

/** Selects what `mayDo` allows. */
export const tasksFor = (project: Project, member: WithTasks): TaskFilter =>
  taskFilter(member, failedTasks(project, member));

export const inTasks = (task: Column, { only, barred }: TaskFilter<string | SQL>): SQL =>
  sql`(${only} = '[]' or ${amongJson(task, only)}) and not ${amongJson(task, barred)}`;
