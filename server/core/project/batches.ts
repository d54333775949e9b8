import { asc, desc } from "drizzle-orm";
import type { BatchSettings } from "../../../shared/api/batches.ts";
import { nameKey } from "../../../shared/text.ts";
import type { Reader } from "../../db/database.ts";
import type { Row } from "../../db/schema/index.ts";
import { Refusal } from "../../errors.ts";
import { publishedIn } from "../staging/published.ts";
import type { Project } from "./lock.ts";

export type Batch = Row<"batches">;

/** By falling priority, and then oldest first. */
export function batchesOf(reader: Reader, project: Project): Promise<Batch[]> {
  const { batches } = reader.tables;
  return reader
    .select()
    .from(batches)
    .where(publishedIn(batches, project))
    .orderBy(desc(batches.priority), asc(batches.id));
}

export const batchNamed = <Named extends { name: string }>(batches: Named[], name: string): Named | undefined =>
  batches.find((batch) => nameKey(batch.name) === nameKey(name));

export function requireNamed<Named extends { name: string }>(all: Named[], name: string): Named {
  const batch = batchNamed(all, name);
  if (batch) return batch;
  const known = all.length > 0 ? `It has ${all.map((each) => each.name).join(", ")}.` : "It has no batches.";
  throw new Refusal("not_found", `This project has no batch named "${name}". ${known}`);
}

export const requireBatch = async (reader: Reader, project: Project, name: string): Promise<Batch> =>
  requireNamed(await batchesOf(reader, project), name);

export function settingsOf({ name, priority, labelsPerPair, coverage, everyone, held, openLimit, due }: Batch) {
  return {
    name,
    priority,
    labels_per_pair: labelsPerPair,
    coverage,
    everyone,
    held,
    limit: openLimit,
    due,
  } satisfies BatchSettings;
}
