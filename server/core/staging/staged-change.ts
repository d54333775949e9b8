import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, ne } from "drizzle-orm";
import type { ProjectEvent } from "../../../shared/wording/events.ts";
import { only, type Reader, type Transaction } from "../../db/database.ts";
import { PacedWriter } from "../../db/paced.ts";
import type { NewRow, Row } from "../../db/schema/index.ts";
import type { PairPatch } from "../../db/schema/pairs.ts";
import { Refusal } from "../../errors.ts";
import { claimedNow, isAlive, withHeartbeat } from "../../platform/heartbeat.ts";
import type { Services } from "../../platform/services.ts";
import { record } from "../project/events.ts";
import { lockProject, type Project, readProject } from "../project/lock.ts";
import { lockForWrite, lockUncounted } from "../project/write-count.ts";
import { discardRows } from "./discard.ts";
import { settleProject } from "./settle.ts";
import { withdrawChange } from "./withdraw.ts";

const WAIT_MS = 100;

type ChangeRow = Row<"stagedChanges">;
/**
 * A change too large for one transaction that must still be all or nothing. It is written in small transactions
 * as rows that readers ignore, and published by one more. A project has one staged change at a time.
 */
export class StagedChange {
  /** Spread into every row that the staged change inserts. */
  readonly stamp: { projectId: number; changeId: number };
  readonly pace: PacedWriter;
  rowsRead = 0;

  constructor(
    private readonly services: Services,
    readonly project: Project,
    id: number,
  ) {
    this.stamp = { projectId: project.id, changeId: id };
    this.pace = new PacedWriter(services.db);
  }

  /** Sees this change's rows before they are published. */
  get reader(): Reader {
    return this.services.db.read;
  }

  write<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.pace.write(async (tx) => {
      await this.confirmOwned(tx);
      return work(tx);
    });
  }

  each<Item>(items: readonly Item[], step: (tx: Transaction, chunk: Item[]) => Promise<void>): Promise<void> {
    return this.pace.each(items, async (tx, chunk) => {
      await this.confirmOwned(tx);
      await step(tx, chunk);
    });
  }

  /** Records existing pairs to be patched and settled once the staged change is published. */
  async change(tx: Transaction, changes: { pairId: number; patch?: PairPatch }[]): Promise<void> {
    const { projectId, changeId } = this.stamp;
    await tx.insertAll(
      tx.tables.pairChanges,
      changes.map(({ pairId, patch }) => ({ projectId, changeId, pairId, patch })),
    );
  }

  /** `finish` runs in the publishing transaction; it may refuse, or return changes to the project's row. */
  async publish(
    result: unknown,
    actorName: string,
    event: ProjectEvent,
    finish?: (tx: Transaction, project: Project) => Promise<Partial<NewRow<"projects">>>,
  ): Promise<void> {
    const { projectId, changeId } = this.stamp;
    await this.services.db.write(async (tx) => {
      await this.confirmOwned(tx);
      const { projects, stagedChanges } = tx.tables;
      const changes = await finish?.(tx, await lockProject(tx, projectId));
      await record(tx, { projectId, name: actorName }, event);
      await tx.update(stagedChanges).set({ state: "published", result }).where(eq(stagedChanges.id, changeId));
      await tx
        .update(projects)
        .set({ ...changes, publishedChangeId: changeId })
        .where(eq(projects.id, projectId));
    });
    await settleProject(this.services.db, projectId);
    // The change is stored, so it must not be reported as failed. The database updates its statistics later anyway.
    await this.services.db.updateStatistics().catch(() => {});
  }

  /**
   * Renews the heartbeat. If this process stalled and another has begun to discard the change, it refuses to write any
   * more.
   */
  private async confirmOwned(tx: Transaction): Promise<void> {
    const { stagedChanges } = tx.tables;
    // Readers do not see these rows yet, so their stored reports stay current.
    await lockUncounted(tx, this.project.id);
    const owned = await tx
      .update(stagedChanges)
      .set({ heartbeatAt: Date.now(), rowsRead: this.rowsRead })
      .where(and(eq(stagedChanges.id, this.stamp.changeId), eq(stagedChanges.state, "writing")))
      .returning({ id: stagedChanges.id });
    if (owned.length === 0) throw new Refusal("conflict", "This stalled for so long that it was undone. Run it again.");
  }
}

/**
 * Waits until the project has no other staged change, runs `work`, and discards whatever `work` did not publish.
 * `target` is the project's id, or a function that finds or creates the project and returns its id.
 */
export async function inStagedChange<T>(
  services: Services,
  kind: ChangeRow["kind"],
  target: number | ((tx: Transaction) => Promise<number>),
  work: (staged: StagedChange) => Promise<T>,
): Promise<T> {
  for (;;) {
    const claim = await services.db.write(async (tx) => {
      const projectId = typeof target === "number" ? target : await target(tx);
      await lockUncounted(tx, projectId);
      return claimTurn(tx, await readProject(tx, projectId), kind);
    });
    if (!claim) {
      await sleep(WAIT_MS);
      continue;
    }
    const { project, row } = claim;
    const carryOut = async (): Promise<{ result: T } | null> => {
      try {
        // The claim was of an abandoned change. `finally` discards it, and the loop claims again.
        if (row.state !== "writing") return null;
        await settleProject(services.db, project.id);
        return { result: await work(new StagedChange(services, project, row.id)) };
      } finally {
        await discardUnpublished(services, row);
      }
    };
    const done = await withHeartbeat(() => beat(services, row.id), carryOut);
    if (done) return done.result;
  }
}

/** A new staged change, or an abandoned one that must be discarded first. Null while another is in progress. */
async function claimTurn(
  tx: Transaction,
  project: Project,
  kind: ChangeRow["kind"],
): Promise<{ project: Project; row: ChangeRow } | null> {
  const { stagedChanges } = tx.tables;
  const [open] = await tx
    .select()
    .from(stagedChanges)
    .where(and(eq(stagedChanges.projectId, project.id), ne(stagedChanges.state, "published")));
  if (open && isAlive(open)) return null;
  const rows = open
    ? await tx
        .update(stagedChanges)
        .set({ ...claimedNow(), state: "discarding" })
        .where(eq(stagedChanges.id, open.id))
        .returning()
    : await tx
        .insert(stagedChanges)
        .values({ ...claimedNow(), projectId: project.id, kind, state: "writing" })
        .returning();
  return { project, row: only(rows) };
}

function beat({ db }: Services, changeId: number): Promise<unknown> {
  const { stagedChanges } = db.read.tables;
  return db.write(async (tx) =>
    tx
      .update(stagedChanges)
      .set({ heartbeatAt: Date.now() })
      .where(and(eq(stagedChanges.id, changeId), ne(stagedChanges.state, "published"))),
  );
}

async function discardUnpublished(services: Services, { id, projectId }: ChangeRow): Promise<void> {
  const { db } = services;
  const { stagedChanges, projects, pairChanges } = db.read.tables;
  const [row] = await db.read.select().from(stagedChanges).where(eq(stagedChanges.id, id));
  if (!row || row.state === "published") return;
  // A change with a result was published and is being undone, so its effects on pairs must be reversed first.
  if (row.result !== null) await withdrawChange(db, projectId, id, row.result);
  // A project being created from an archive also has rows of the archive's staged changes, so all its rows are
  // discarded.
  const isNew = (await readProject(db.read, projectId)).state === "creating";
  await discardRows(services, projectId, isNew ? undefined : id);
  await db.write(async (tx) => {
    await lockForWrite(tx, projectId);
    // A ranking given meanwhile can have taken over one of the change's pairs and left a patch for it.
    await tx.delete(pairChanges).where(and(eq(pairChanges.projectId, projectId), eq(pairChanges.changeId, id)));
    const removed = await tx.delete(stagedChanges).where(eq(stagedChanges.id, id)).returning({ id: stagedChanges.id });
    // A project that the failed staged change was creating goes with it.
    if (removed.length > 0)
      await tx.delete(projects).where(and(eq(projects.id, projectId), eq(projects.state, "creating")));
  });
}
