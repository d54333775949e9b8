import { and, asc, eq, gt } from "drizzle-orm";
import { among, type Database } from "../../db/database.ts";
import { PacedWriter } from "../../db/paced.ts";
import { idsOf } from "../content/scan.ts";
import { lockProject } from "../project/lock.ts";
import { settleAllSlates } from "../state/slate-state.ts";
import { retally } from "../state/tallies.ts";
import { settlePairs } from "./settle.ts";

const PAGE_SIZE = 2000;

/** The ids of the pairs that only rankings had made, and that a pairing sent to the queue. They are in its result. */
export const requeuedBy = (result: unknown): string[] | undefined => (result as { requeued?: string[] }).requeued;

/**
 * Reverses a published change's effects on pairs and slates, so that its rows can be discarded. It is safe to repeat.
 */
export async function withdrawChange(
  db: Database,
  projectId: number,
  changeId: number,
  result: unknown,
): Promise<void> {
  const { pairs, labels, assignments } = db.read.tables;
  const pace = new PacedWriter(db);
  const requeued = new Set(requeuedBy(result));
  for (let after = 0; ; ) {
    const page = await db.read
      .select({ id: pairs.id, changeId: pairs.changeId, externalId: pairs.externalId })
      .from(pairs)
      .where(and(eq(pairs.projectId, projectId), gt(pairs.id, after)))
      .orderBy(asc(pairs.id))
      .limit(PAGE_SIZE);
    if (page.length === 0) return settleAllSlates(db, projectId);
    after = Math.max(...idsOf(page));

    await pace.each(idsOf(page.filter((pair) => pair.changeId === changeId)), async (tx, some) => {
      await lockProject(tx, projectId);
      const { id, batchId, stage, labelCount, labelsWanted } = pairs;
      // A ranking may have taken some over since the page was read.
      const own = await tx
        .select({ id, batchId, stage, labelCount, labelsWanted })
        .from(pairs)
        .where(and(among(id, some), eq(pairs.changeId, changeId)));
      const ids = idsOf(own);
      await retally(tx, projectId, own, []);
      await tx.delete(tx.tables.reviews).where(among(tx.tables.reviews.pairId, ids));
      await tx.delete(assignments).where(among(assignments.pairId, ids));
      await tx.update(pairs).set({ stage: null, queuePosition: null, knownUse: null }).where(among(pairs.id, ids));
    });
    await pace.each(idsOf(page.filter((pair) => requeued.has(pair.externalId))), async (tx, ids) => {
      const project = await lockProject(tx, projectId);
      await tx.update(pairs).set({ ranked: true }).where(among(pairs.id, ids));
      await settlePairs(tx, project, ids);
    });
    const earlier = idsOf(page.filter((pair) => pair.changeId !== changeId));
    const labelled = await db.read
      .selectDistinct({ id: labels.pairId })
      .from(labels)
      .where(and(among(labels.pairId, earlier), eq(labels.changeId, changeId)));
    await pace.each(idsOf(labelled), async (tx, ids) => {
      const project = await lockProject(tx, projectId);
      // Settling sets it again if the labels that remain make a first round.
      await tx.update(pairs).set({ firstRoundAt: null }).where(among(pairs.id, ids));
      await settlePairs(tx, project, ids);
    });
  }
}
