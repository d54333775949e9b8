import { eq } from "drizzle-orm";
import type { Exclusion } from "../../../shared/api/quality.ts";
import type { ProjectEvent } from "../../../shared/wording/events.ts";
import type { Actor } from "../../core/project/events.ts";
import { type Project, readProject } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import { memberNamed } from "../../core/project/members.ts";
import { rubricVersions } from "../../core/project/rubrics.ts";
import { isPublished } from "../../core/staging/published.ts";
import { resetCursors } from "../../core/state/cursors.ts";
import { releaseLeases } from "../../core/state/release-leases.ts";
import type { Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { Job } from "../../platform/jobs.ts";
import { changeAndResettle } from "../projects/changes.ts";

export async function requireAnnotator(reader: Reader, project: Project, name: string): Promise<Member> {
  const member = await memberNamed(reader, project.id, name);
  if (!member || !isPublished(member, project))
    throw new Refusal("not_found", `This project has no annotator "${name}".`);
  return member;
}

/** The project's exclusions as they would be, and the event for the log. */
export async function withExclusion(
  reader: Reader,
  project: Project,
  { annotator, rubric_id = 0, excluded }: Exclusion,
): Promise<{ exclusions: Project["exclusions"]; event: ProjectEvent; changes: boolean }> {
  const { taskRubrics } = reader.tables;
  const change = (list: "members" | "rubrics", id: number, event: ProjectEvent) => {
    const others = project.exclusions[list].filter((each) => each !== id);
    return {
      exclusions: { ...project.exclusions, [list]: excluded ? [...others, id] : others },
      event,
      changes: project.exclusions[list].includes(id) !== excluded,
    };
  };

  if (annotator !== undefined) {
    const { id, name } = await requireAnnotator(reader, project, annotator);
    return change("members", id, { type: "annotator_exclusion_changed", member_id: id, name, excluded });
  }
  const rubric = (await rubricVersions(reader, project.id)).get(rubric_id);
  if (!rubric) throw new Refusal("not_found", "This project has no such rubric version.");
  const inUse = await reader.select().from(taskRubrics).where(eq(taskRubrics.rubricId, rubric.id));
  if (excluded && inUse.length > 0) {
    throw new Refusal(
      "conflict",
      "New labels are still given under this version. Set another rubric or version first.",
    );
  }
  const { name, version } = rubric;
  return change("rubrics", rubric_id, { type: "rubric_exclusion_changed", rubric_id, name, version, excluded });
}

/** No label or report is changed, so it can be undone. */
export const exclusionJob: Job<{ actor: Actor; exclusion: Exclusion }, void> = {
  name: "exclusion",
  lane: "write",
  async run(services, { actor, exclusion }) {
    const { read } = services.db;
    const { event, changes } = await withExclusion(read, await readProject(read, actor.projectId), exclusion);
    if (!changes) return;
    await changeAndResettle(services, actor, event, async (tx, project) => {
      if (exclusion.excluded && exclusion.annotator !== undefined)
        await releaseLeases(tx, await requireAnnotator(tx, project, exclusion.annotator));
      // The change can reopen pairs that people's queue cursors have already passed, so the cursors start again.
      await resetCursors(tx, project.id);
      return { exclusions: (await withExclusion(tx, project, exclusion)).exclusions };
    });
  },
};
