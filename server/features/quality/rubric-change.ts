import { and, eq } from "drizzle-orm";
import type { Rubric, RubricText } from "../../../shared/rubric.ts";
import { nextVersion } from "../../../shared/rubric-versions.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { lockProject } from "../../core/project/lock.ts";
import { shippedRubrics } from "../../core/project/rubric-files.ts";
import { assignRubric, DEFAULT_TASK, rubricVersions, unassignRubric } from "../../core/project/rubrics.ts";
import type { Database, Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { restoreVersions } from "../ai/judging/versions.ts";

async function asNextVersion(reader: Reader, projectId: number, { name, ...text }: RubricText): Promise<Rubric> {
  const had = await rubricVersions(reader, projectId);
  // The fields keep the schema's order, since a version's text is compared as JSON.
  return { name, version: nextVersion(name, [...had.values(), ...shippedRubrics()]), ...text };
}

/**
 * A null task is the project's default; a null rubric returns a task to the default. A rubric without a version becomes
 * the next of its name. `was` is the rubric that was seen.
 */
export function setRubric(
  db: Database,
  actor: Actor,
  task: string | null,
  given: Rubric | RubricText | null,
  was?: number | null,
): Promise<void> {
  return db.write(async (tx) => {
    const { id } = await lockProject(tx, actor.projectId);
    const { taskRubrics } = tx.tables;
    const [now] = await tx
      .select()
      .from(taskRubrics)
      .where(and(eq(taskRubrics.projectId, id), eq(taskRubrics.task, task ?? DEFAULT_TASK)));
    if (was !== undefined && was !== (now?.rubricId ?? null))
      throw new Refusal("conflict", "Nothing was saved, because someone has since changed this rubric.");
    const rubric = given && ("version" in given ? given : await asNextVersion(tx, id, given));
    if (rubric) await assignRubric(tx, id, task ?? DEFAULT_TASK, rubric);
    else await unassignRubric(tx, id, task ?? DEFAULT_TASK);
    await restoreVersions(tx, id);
    await record(tx, actor, {
      type: "rubric_set",
      task,
      rubric: rubric && { name: rubric.name, version: rubric.version },
    });
  });
}
