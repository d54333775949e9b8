import { asc } from "drizzle-orm";
import { type ExportStock, STOCK } from "../../../shared/api/exports.ts";
import { currentJudges } from "../../core/answers/judges.ts";
import { batchesOf } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { publishedIn } from "../../core/staging/published.ts";
import { hasRows, type Reader } from "../../db/database.ts";

/** Costs the same at any size of project. */
export async function stockOf(reader: Reader, project: Project): Promise<ExportStock> {
  const { promptGroups, promptSets } = reader.tables;
  const has = {} as ExportStock["has"];
  for (const name of STOCK) {
    const table = reader.tables[name];
    has[name] = await hasRows(reader.select({ id: table.id }).from(table).where(publishedIn(table, project)));
  }
  const tasks = await reader
    .selectDistinct({ task: promptGroups.task })
    .from(promptGroups)
    .where(publishedIn(promptGroups, project));
  const sets = await reader
    .select({ name: promptSets.name })
    .from(promptSets)
    .where(publishedIn(promptSets, project))
    .orderBy(asc(promptSets.id));
  return {
    has,
    tasks: tasks.flatMap(({ task }) => task || []).sort(),
    batches: (await batchesOf(reader, project)).map(({ name }) => name),
    judges: (await currentJudges(reader, project)).map(({ name }) => name),
    sets: sets.map(({ name }) => name),
  };
}
