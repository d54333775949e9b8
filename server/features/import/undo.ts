import { basename } from "node:path";
import { and, desc, eq, gte, inArray, ne } from "drizzle-orm";
import { type CandidateSummary, type PairingResult, pairingResult } from "../../../shared/api/candidates.ts";
import { type ImportResult, importResult } from "../../../shared/api/imports.ts";
import type { ProjectEvent } from "../../../shared/wording/events.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { lockProject } from "../../core/project/lock.ts";
import { redrawBatches } from "../../core/staging/batch-terms.ts";
import { inStagedChange } from "../../core/staging/staged-change.ts";
import { requeuedBy } from "../../core/staging/withdraw.ts";
import { hasRows, type Reader } from "../../db/database.ts";
import type { Row } from "../../db/schema/index.ts";
import { Refusal } from "../../errors.ts";
import type { Job } from "../../platform/jobs.ts";
import type { Services } from "../../platform/services.ts";

interface Undoable<Result> {
  kind: Row<"stagedChanges">["kind"];
  noun: string;
  schema: { parse(stored: unknown): Result };
  /** Why it cannot be undone, whatever has happened since. */
  obstacle(stored: unknown): string | null;
  event(result: Result): ProjectEvent;
}

const IMPORT: Undoable<ImportResult> = {
  kind: "import",
  noun: "import",
  schema: importResult,
  obstacle(stored) {
    const { updated_pairs, updated_prompts, references } = importResult.parse(stored);
    return updated_pairs + updated_prompts + references > 0
      ? "It changed pairs or prompts that were there before."
      : null;
  },
  event: ({ files }) => ({ type: "import_undone", files: files.map(({ name }) => basename(name)) }),
};

const PAIRING: Undoable<PairingResult> = {
  kind: "pair",
  noun: "pairing",
  schema: pairingResult,
  obstacle: (stored) =>
    requeuedBy(stored) ? null : "An earlier version made it, and did not record all that it changed.",
  event: ({ pairs }) => ({ type: "pairing_undone", pairs }),
};

/** Changes of settings are skipped. They add no rows, so they do not prevent undoing an earlier change. */
async function latestChange(reader: Reader, projectId: number): Promise<Row<"stagedChanges"> | undefined> {
  const { stagedChanges } = reader.tables;
  const rows = await reader
    .select()
    .from(stagedChanges)
    .where(and(eq(stagedChanges.projectId, projectId), ne(stagedChanges.kind, "settings")))
    .orderBy(desc(stagedChanges.id))
    .limit(1);
  return rows[0];
}

/**
 * A quick check for labels on the change's pairs. No index leads from a change to its pairs, so it starts from recent
 * assignments.
 */
async function wasJustLabelled(reader: Reader, { id, projectId, heartbeatAt }: Row<"stagedChanges">): Promise<boolean> {
  const { pairs, labels, assignments, slates, slateAssignments: taken, members } = reader.tables;
  const people = reader.select({ id: members.id }).from(members).where(eq(members.projectId, projectId));
  const labelled = reader
    .select({ id: assignments.id })
    .from(assignments)
    .innerJoin(pairs, eq(pairs.id, assignments.pairId))
    .where(
      and(
        inArray(assignments.memberId, people),
        eq(assignments.state, "done"),
        gte(assignments.labelledAt, heartbeatAt),
        eq(pairs.changeId, id),
      ),
    );
  const ranked = reader
    .select({ id: taken.id })
    .from(taken)
    .innerJoin(slates, eq(slates.id, taken.slateId))
    .innerJoin(pairs, eq(pairs.promptId, slates.promptId))
    .innerJoin(labels, and(eq(labels.pairId, pairs.id), eq(labels.labeller, taken.memberId)))
    .where(
      and(
        inArray(taken.memberId, people),
        eq(taken.state, "done"),
        gte(taken.answeredAt, heartbeatAt),
        eq(pairs.changeId, id),
        eq(labels.changeId, 0),
      ),
    );
  return (await hasRows(labelled)) || hasRows(ranked);
}

/**
 * The thorough check, which relies on no timestamp. It reads every label given in the app, so it must not run under the
 * lock.
 */
async function wasEverLabelled(reader: Reader, { id, projectId }: Row<"stagedChanges">): Promise<boolean> {
  const { pairs, labels } = reader.tables;
  const found = reader
    .select({ id: labels.id })
    .from(labels)
    .innerJoin(pairs, eq(pairs.id, labels.pairId))
    .where(and(eq(labels.projectId, projectId), eq(labels.changeId, 0), eq(pairs.changeId, id)));
  return hasRows(found);
}

/** Why undoing this change would lose more than what it brought, if it would. */
async function obstacleTo(
  reader: Reader,
  what: Undoable<unknown>,
  staged: Row<"stagedChanges">,
  isLabelled = false,
): Promise<string | null> {
  const { runs, events, pairs } = reader.tables;
  const own = what.obstacle(staged.result);
  if (own) return own;
  const since = reader
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.projectId, staged.projectId), gte(runs.heartbeatAt, staged.heartbeatAt)));
  const decided = reader
    .select({ id: events.id })
    .from(events)
    .innerJoin(pairs, eq(pairs.id, events.pairId))
    .where(and(eq(events.projectId, staged.projectId), eq(pairs.changeId, staged.id)));
  if (await hasRows(decided)) return "A lead has decided or marked some of its pairs.";
  if (await hasRows(since)) return "Judges or models have run since.";
  return isLabelled || (await wasJustLabelled(reader, staged)) ? "People have labelled its pairs." : null;
}

async function undoable(
  reader: Reader,
  projectId: number,
  what: Undoable<unknown>,
): Promise<Row<"stagedChanges"> | null> {
  const latest = await latestChange(reader, projectId);
  const isOfKind = latest?.kind === what.kind && latest.state === "published";
  return isOfKind && (await obstacleTo(reader, what, latest)) === null ? latest : null;
}

/** The import that can be undone now, if there is one. */
export async function undoableImport(reader: Reader, projectId: number): Promise<number | null> {
  return (await undoable(reader, projectId, IMPORT))?.id ?? null;
}

export async function undoablePairing(reader: Reader, projectId: number): Promise<CandidateSummary["undoable"]> {
  const staged = await undoable(reader, projectId, PAIRING);
  return staged && { id: staged.id, at: staged.heartbeatAt, pairs: pairingResult.parse(staged.result).pairs };
}

/** Without `id`, the latest. */
type UndoRequest = { actor: Actor; id?: number };

/**
 * One transaction unpublishes the change. Its rows are then deleted in the same way as those of an abandoned staged
 * change.
 */
async function undo<Result>(services: Services, what: Undoable<Result>, { actor, id }: UndoRequest): Promise<Result> {
  const { projectId } = actor;
  const { kind, noun } = what;
  const awaitTurn = (): Promise<void> => inStagedChange(services, "settings", projectId, async () => {});
  await awaitTurn();
  const checked = await latestChange(services.db.read, projectId);
  const isLabelled = checked?.kind === kind && (await wasEverLabelled(services.db.read, checked));
  const undone = await services.db.write(async (tx) => {
    const { stagedChanges, projects } = tx.tables;
    await lockProject(tx, projectId);
    const open = await tx
      .select({ id: stagedChanges.id })
      .from(stagedChanges)
      .where(and(eq(stagedChanges.projectId, projectId), ne(stagedChanges.state, "published")));
    const latest = await latestChange(tx, projectId);
    if (!latest) throw new Refusal("not_found", `The project has no ${noun} to undo.`);
    if (open.length > 0 || latest.kind !== kind || latest.id !== checked?.id || latest.id !== (id ?? latest.id))
      throw new Refusal("conflict", `The ${noun} can be undone only while it is the project's latest change.`);
    const obstacle = await obstacleTo(tx, what, latest, isLabelled);
    if (obstacle) throw new Refusal("conflict", `The ${noun} cannot be undone. ${obstacle}`);

    const result = what.schema.parse(latest.result);
    await tx.update(stagedChanges).set({ state: "discarding", heartbeatAt: 0 }).where(eq(stagedChanges.id, latest.id));
    await tx
      .update(projects)
      .set({ publishedChangeId: latest.id - 1 })
      .where(eq(projects.id, projectId));
    await record(tx, actor, what.event(result));
    return result;
  });
  await awaitTurn();
  await redrawBatches(services, actor);
  return undone;
}

const undoJob = <Result>(what: Undoable<Result>): Job<UndoRequest, Result> => ({
  name: `undo-${what.noun}`,
  lane: "write",
  run: (services, request) => undo(services, what, request),
});

export const undoImportJob = undoJob(IMPORT);
export const undoPairingJob = undoJob(PAIRING);
