import { and, type Column, eq, inArray, type SQL } from "drizzle-orm";
import { among } from "../../db/database.ts";
import { PacedWriter } from "../../db/paced.ts";
import { rowBytes } from "../../db/slices.ts";
import type { Services } from "../../platform/services.ts";
import { hasNoStage } from "../state/in-stage.ts";

// Children before their parents.
const STAGED_TABLES = [
  "releases",
  "releaseRows",
  "pairChanges",
  "promptChanges",
  "promptGroups",
  "promptSets",
  "promptSetMembers",
  "slateAssignments",
  "slates",
  "calls",
  "generations",
  "generators",
  "scores",
  "verdicts",
  "reviews",
  "labels",
  "assignments",
  "grades",
  "rankings",
  "pairs",
  "batches",
  "responses",
  "prompts",
  "judges",
  "filterRuns",
] as const;

/** Deletes the rows and files of one unpublished staged change, or without `changeId` of the whole project. */
export async function discardRows({ db, media: store }: Services, projectId: number, changeId?: number): Promise<void> {
  const { tables } = db.read;
  const pace = new PacedWriter(db);
  const ofChange = (table: { changeId: Column }): SQL | undefined =>
    changeId === undefined ? undefined : eq(table.changeId, changeId);
  const toDiscard = (name: (typeof STAGED_TABLES)[number] | "media" | "members"): SQL | undefined =>
    and(eq(tables[name].projectId, projectId), ofChange(tables[name]));

  for (const name of STAGED_TABLES) {
    const table = tables[name];
    // Pairs have no index by staged change. Unpublished ones have no stage, so the index by stage finds them.
    const unpublished = name === "pairs" && changeId !== undefined ? hasNoStage(db.read) : undefined;
    await pace.drain(async (tx, limit) => {
      const found = await tx
        .select({ id: table.id, bytes: rowBytes(table).mapWith(Number) })
        .from(table)
        .where(and(toDiscard(name), unpublished))
        .limit(limit);
      // SQLite overwrites what it deletes, so long rows take as long as they did to write.
      const ids: number[] = [];
      let room = pace.bytes;
      for (const { id, bytes } of found) {
        if (room <= 0) break;
        ids.push(id);
        room -= bytes;
      }
      await tx.delete(table).where(and(among(table.id, ids), ofChange(table)));
      return ids.length < found.length ? limit : found.length;
    });
  }
  await db.write(async (tx) => tx.delete(tables.members).where(toDiscard("members")));

  for (;;) {
    const files = await db.read.select().from(tables.media).where(toDiscard("media")).limit(pace.rows);
    if (files.length === 0) return;
    for (const { file } of files) await store.remove(projectId, file);
    const ids = files.map(({ id }) => id);
    await pace.write(async (tx) => tx.delete(tables.media).where(inArray(tables.media.id, ids)));
  }
}
