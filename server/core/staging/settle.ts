import { and, asc, eq, gt, isNotNull } from "drizzle-orm";
import { groupBy } from "../../../shared/group.ts";
import { among, type Database, type Reader, type Transaction } from "../../db/database.ts";
import { PacedWriter } from "../../db/paced.ts";
import type { Row } from "../../db/schema/index.ts";
import type { PairPatch } from "../../db/schema/pairs.ts";
import { digest } from "../../platform/hash.ts";
import type { Job } from "../../platform/jobs.ts";
import { isWork, labelsOfPairs } from "../answers/labels.ts";
import { idsOf } from "../content/scan.ts";
import { lockProject, type Project, readProject } from "../project/lock.ts";
import { hasNoStage } from "../state/in-stage.ts";
import { mendReports } from "../state/mend-reports.ts";
import { lacksTicket, pairColumns, pairStateOf, savePairStates } from "../state/pair-state.ts";
import { isReported } from "../state/reported.ts";
import { retally } from "../state/tallies.ts";
import { isPublished, publishedIn } from "./published.ts";

function publishedPromptChanges(reader: Reader, project: Project, limit: number) {
  const { promptChanges } = reader.tables;
  return reader
    .select()
    .from(promptChanges)
    .where(publishedIn(promptChanges, project))
    .orderBy(asc(promptChanges.changeId), asc(promptChanges.id))
    .limit(limit);
}

/** Published pairs whose state has not been computed yet. Their ids are below those of any unpublished pairs. */
async function newPairIds(reader: Reader, project: Project, limit: number): Promise<number[]> {
  const { pairs } = reader.tables;
  const rows = await reader
    .select({ id: pairs.id, changeId: pairs.changeId })
    .from(pairs)
    .where(and(eq(pairs.projectId, project.id), hasNoStage(reader)))
    .orderBy(asc(pairs.stage), asc(pairs.id))
    .limit(limit);
  return rows.filter((row) => isPublished(row, project)).map(({ id }) => id);
}

async function isSettled(reader: Reader, project: Project): Promise<boolean> {
  if (project.hasOldReports) return false;
  for (const waiting of [publishedChanges, publishedPromptChanges, newPairIds])
    if ((await waiting(reader, project, 1)).length > 0) return false;
  return true;
}

function publishedChanges(reader: Reader, project: Project, limit: number) {
  const { pairChanges } = reader.tables;
  return reader
    .select()
    .from(pairChanges)
    .where(publishedIn(pairChanges, project))
    .orderBy(asc(pairChanges.changeId), asc(pairChanges.id))
    .limit(limit);
}

/** Pairs with the same patch share one statement. Only a pair's patches need an order, so they are merged first. */
export async function applyPatches(
  tx: Transaction,
  projectId: number,
  changes: Pick<Row<"pairChanges">, "pairId" | "patch">[],
): Promise<void> {
  const { pairs } = tx.tables;
  const merged = new Map<number, PairPatch>();
  for (const { pairId, patch } of changes) if (patch) merged.set(pairId, { ...merged.get(pairId), ...patch });
  for (const [text, alike] of groupBy([...merged], ([, each]) => JSON.stringify(each))) {
    const patch: PairPatch = JSON.parse(text);
    const patched = among(
      pairs.id,
      alike.map(([id]) => id),
    );
    if (patch.batchId !== undefined) {
      const { batchId, stage, labelCount, labelsWanted } = pairs;
      const before = await tx.select({ batchId, stage, labelCount, labelsWanted }).from(pairs).where(patched);
      const after = before.map((pair) => ({ ...pair, batchId: patch.batchId ?? null }));
      await retally(tx, projectId, before, after);
    }
    await tx.update(pairs).set(patch).where(patched);
  }
}

/**
 * Applies the patches of published staged changes, and computes the states of the pairs that they affect. It is safe to
 * repeat after a crash, and to run in several processes at once.
 */
export async function settleProject(db: Database, projectId: number): Promise<void> {
  const found = await readProject(db.read, projectId);
  if (await isSettled(db.read, found)) return;
  if (found.hasOldReports) await db.write((tx) => mendReports(tx, projectId));
  await new PacedWriter(db).drain(async (tx, limit) => {
    const { pairs, prompts, promptChanges } = tx.tables;
    const project = await lockProject(tx, projectId);
    const changes = await publishedPromptChanges(tx, project, limit);
    for (const { id, promptId, patch } of changes) {
      const { unit = "", key = "" } = patch;
      const sameKey = and(eq(prompts.projectId, projectId), eq(prompts.unit, unit), eq(prompts.key, key));
      const [holder] = key ? await tx.select({ id: prompts.id }).from(prompts).where(sameKey) : [];
      // A correction can make two prompts alike, and keys are unique.
      if (holder && holder.id !== promptId) patch.key = digest(key, promptId);
      await tx.update(prompts).set(patch).where(eq(prompts.id, promptId));
      await tx.delete(promptChanges).where(eq(promptChanges.id, id));
    }
    const retasked = changes.flatMap(({ promptId, patch }) => (patch.task === undefined ? [] : promptId));
    if (retasked.length > 0) {
      const theirs = and(among(pairs.promptId, retasked), isNotNull(pairs.stage));
      const found = await tx.select({ id: pairs.id }).from(pairs).where(theirs);
      await settlePairs(tx, project, idsOf(found));
    }
    return changes.length;
  });
  await new PacedWriter(db).drain(async (tx, limit) => {
    const { pairChanges } = tx.tables;
    const project = await lockProject(tx, projectId);
    const changes = await publishedChanges(tx, project, limit);
    await applyPatches(tx, projectId, changes);
    await settlePairs(tx, project, [...new Set(changes.map(({ pairId }) => pairId))]);
    const applied = changes.map(({ id }) => id);
    await tx.delete(pairChanges).where(among(pairChanges.id, applied));
    return changes.length;
  });
  await new PacedWriter(db).drain(async (tx, limit) => {
    const project = await lockProject(tx, projectId);
    const ids = await newPairIds(tx, project, limit);
    await settlePairs(tx, project, ids);
    return ids.length;
  });
}

export async function settlePairs(tx: Transaction, project: Project, pairIds: number[]): Promise<void> {
  const { pairs, prompts, assignments, members } = tx.tables;
  const labels = await labelsOfPairs(tx, project, pairIds);
  const assigned = await tx
    .select({ pairId: assignments.pairId, state: assignments.state, purpose: assignments.purpose })
    .from(assignments)
    .where(among(assignments.pairId, pairIds));
  const leases = groupBy(
    assigned.filter((row) => row.state === "held" && isWork(row)),
    ({ pairId }) => pairId,
  );
  const rows = await tx
    .select({ ...pairColumns(tx.tables), promptTask: prompts.task })
    .from(pairs)
    .innerJoin(prompts, eq(prompts.id, pairs.promptId))
    .where(among(pairs.id, pairIds));
  const reported = await isReported(tx, project, pairIds);
  for (const pair of project.hasOldReports ? [] : rows.filter((each) => each.reported !== reported(each))) {
    pair.reported = !pair.reported;
    await tx.update(pairs).set({ reported: pair.reported }).where(eq(pairs.id, pair.id));
  }
  const states = rows.map((stored) => {
    const task = stored.promptTask;
    // With another task a pair gives up its ticket, which the cursors of that task's people may have passed.
    const pair = task === stored.task ? stored : { ...stored, task, queuePosition: null };
    return pairStateOf(project, pair, labels.get(pair.id) ?? [], leases.get(pair.id)?.length ?? 0);
  });
  await savePairStates(tx, project.id, rows, states);
  // A queued pair without a ticket may lie behind people's cursors. A pair that was decided sends nobody back.
  if (states.some((state) => state.queuePosition !== null && lacksTicket(state)))
    await tx
      .update(members)
      .set({ laterCursor: 0 })
      .where(and(eq(members.projectId, project.id), gt(members.laterCursor, 0)));
}

/** Runs `work` on one consistent view in which every published staged change is wholly applied. */
export async function readSettled<T>(
  db: Database,
  projectId: number,
  work: (reader: Reader, project: Project) => Promise<T>,
): Promise<T> {
  for (;;) {
    await settleProject(db, projectId);
    const done = await db.snapshot(async (reader) => {
      const project = await readProject(reader, projectId);
      return (await isSettled(reader, project)) ? { value: await work(reader, project) } : null;
    });
    if (done) return done.value;
  }
}

/** A job that only reads one project, through `readSettled`. */
export function readJob<Input, Output>(
  name: string,
  read: (reader: Reader, project: Project, input: Input) => Promise<Output>,
  lane: "read" | "report" = "read",
): Job<Input & { projectId: number }, Output> {
  return {
    name,
    lane,
    run: ({ db }, input) => readSettled(db, input.projectId, (reader, project) => read(reader, project, input)),
  };
}
