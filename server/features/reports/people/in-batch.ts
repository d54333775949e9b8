import { eq, type SQL } from "drizzle-orm";
import { requireBatch } from "../../../core/project/batches.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Reader } from "../../../db/database.ts";

/** Selects the pairs of the named batch. Without a name there is no condition. */
export async function inBatch(reader: Reader, project: Project, name: string | undefined): Promise<SQL | undefined> {
  return name === undefined
    ? undefined
    : eq(reader.tables.pairs.batchId, (await requireBatch(reader, project, name)).id);
}
