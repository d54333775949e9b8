import { and, asc, eq } from "drizzle-orm";
import { outranks, type Role } from "../../../shared/api/endpoint.ts";
import type { ProjectDetail, ProjectSettings, ProjectSummary } from "../../../shared/api/projects.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { hasLabels } from "../../core/answers/labels.ts";
import { batchesOf } from "../../core/project/batches.ts";
import type { Caller } from "../../core/project/caller.ts";
import { record } from "../../core/project/events.ts";
import type { Project } from "../../core/project/lock.ts";
import { memberNames } from "../../core/project/members.ts";
import { resolveRubric } from "../../core/project/rubric-files.ts";
import { assignRubric, DEFAULT_TASK } from "../../core/project/rubrics.ts";
import { publishedIn } from "../../core/staging/published.ts";
import { param, prepared, type Reader, type Transaction } from "../../db/database.ts";
import type { NewRow } from "../../db/schema/index.ts";
import { Refusal } from "../../errors.ts";

const DEFAULT_SETTINGS: ProjectSettings = {
  labels_per_pair: 3,
  max_spread: 4,
  weak_mean: 0.5,
  adaptive: false,
  max_labels: 5,
  lease_seconds: 900,
  qualify: false,
  pass_mark: 0.8,
  check_share: 0.05,
  pause_on_checks: false,
  repeat_share: 0,
};

const projectByName = prepared((reader: Reader) => {
  const { projects } = reader.tables;
  return reader
    .select()
    .from(projects)
    .where(eq(projects.name, param("name")))
    .prepare("project_by_name");
});

/** Also finds a project that is being created or deleted. */
export async function findProject(reader: Reader, name: string): Promise<Project | undefined> {
  return (await projectByName(reader).execute({ name: name.toLowerCase() }))[0];
}

export async function requireProject(reader: Reader, name: string): Promise<Project> {
  const project = await findProject(reader, name);
  if (project?.state !== "active") throw noSuchProject(name);
  return project;
}

export function noSuchProject(name: string): Refusal {
  return new Refusal("not_found", `There is no project "${name}".`);
}

export type NewProject = Pick<NewRow<"projects">, "name"> &
  Partial<Pick<NewRow<"projects">, "title" | "scale" | "state" | "simulated">> & { rubric?: Rubric };

export async function createProject(tx: Transaction, creator: string, wanted: NewProject): Promise<Project> {
  const { name, title = name, scale = "7", state = "active", simulated = false } = wanted;
  const [project] = await tx
    .insert(tx.tables.projects)
    .values({
      name,
      title,
      scale,
      state,
      simulated,
      settings: DEFAULT_SETTINGS,
      exclusions: { members: [], rubrics: [] },
      seed: name,
      createdAt: Date.now(),
    })
    .onConflictDoNothing()
    .returning();
  if (!project) throw new Refusal("conflict", `There is already a project "${name}".`);
  await assignRubric(tx, project.id, DEFAULT_TASK, wanted.rubric ?? resolveRubric({ name: "general" }));
  await record(tx, { projectId: project.id, name: creator }, { type: "project_created" });
  return project;
}

/** What the caller may do in a project where their membership has `role`. */
export function effectiveRole(caller: Caller, projectId: number, role: Role | null | undefined): Role | null {
  const own = caller.admin ? "lead" : (role ?? null);
  if (caller.scope === null || own === null) return own;
  if (caller.scope.projectId !== projectId) return null;
  return outranks(caller.scope.role, own) ? own : caller.scope.role;
}

export async function projectsOf(
  reader: Reader,
  caller: Caller,
): Promise<{ projects: ProjectSummary[]; removed_from: string[] }> {
  const { projects, members } = reader.tables;
  const rows = await reader
    .select({ project: projects, memberId: members.id, role: members.role })
    .from(projects)
    .leftJoin(members, and(eq(members.projectId, projects.id), eq(members.userId, caller.id)))
    .where(eq(projects.state, "active"))
    .orderBy(asc(projects.id));
  const left = caller.admin || caller.scope ? [] : rows.filter(({ memberId, role }) => memberId && !role);
  return {
    projects: rows.flatMap(({ project: { id, name, title, simulated }, role: memberRole }) => {
      const role = effectiveRole(caller, id, memberRole);
      return role ? [{ name, title, simulated, role }] : [];
    }),
    removed_from: left.map(({ project }) => project.name),
  };
}

export async function describeProject(reader: Reader, project: Project): Promise<ProjectDetail> {
  const { promptGroups, rubrics, taskRubrics } = reader.tables;
  const groups = await reader.select().from(promptGroups).where(publishedIn(promptGroups, project));
  const assigned = await reader
    .select({ task: taskRubrics.task, id: rubrics.id, definition: rubrics.definition })
    .from(taskRubrics)
    .innerJoin(rubrics, eq(rubrics.id, taskRubrics.rubricId))
    .where(eq(taskRubrics.projectId, project.id))
    .orderBy(asc(taskRubrics.task));
  const versions = await reader
    .select()
    .from(rubrics)
    .where(eq(rubrics.projectId, project.id))
    .orderBy(asc(rubrics.id));
  const distinct = (key: "task" | "category"): string[] => [...new Set(groups.flatMap((row) => row[key] || []))].sort();

  const { name, title, simulated, paused, scale, settings, exclusions } = project;
  const names = await memberNames(reader, project.id);
  return {
    name,
    title,
    simulated,
    paused,
    scale,
    has_labels: await hasLabels(reader, project),
    ...settings,
    tasks: distinct("task"),
    categories: distinct("category"),
    batches: (await batchesOf(reader, project)).map((batch) => batch.name),
    excluded_annotators: exclusions.members.flatMap((id) => names.get(id) ?? []),
    rubric_versions: versions.map(({ id, name, version, definition }) => ({
      id,
      name,
      version,
      title: definition.title,
      excluded: exclusions.rubrics.includes(id),
    })),
    rubrics: assigned.map(({ task, id, definition: { name, version, title } }) => ({
      task: task || null,
      id,
      name,
      version,
      title,
    })),
  };
}
