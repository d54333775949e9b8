// Shows people where they differed from the decisions of settled pairs, and closes their labels on those pairs.
import { and, eq, gt } from "drizzle-orm";
import type { Revealed } from "../../../shared/api/feedback.ts";
import type { Winner } from "../../../shared/scales.ts";
import { idsOf, requirePair, scanPairColumns } from "../../core/content/scan.ts";
import { requireBatch } from "../../core/project/batches.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { lockProject, type Project, readProject } from "../../core/project/lock.ts";
import { lockUncounted } from "../../core/project/write-count.ts";
import { settleProject } from "../../core/staging/settle.ts";
import { among, type Database, type Transaction } from "../../db/database.ts";
import { PacedWriter } from "../../db/paced.ts";
import { Refusal } from "../../errors.ts";
import type { Job } from "../../platform/jobs.ts";
import { inTheirSides, requireBlind, requireNoPanes } from "./blind-text.ts";
import { DECISION_FIELDS, decisionOf } from "./decision.ts";
import { about } from "./messages.ts";
import { checkedPeople, checksDue } from "./reveal-checks.ts";
import { type Choice, type Plan, planReveal } from "./reveal-plan.ts";

export interface RevealRequest {
  actor: Actor;
  /** One pair, with the decision that the lead saw. Without this and `batch`, the whole project. */
  pair?: { number: number; decision?: Winner; note?: string };
  batch?: string;
  dryRun?: boolean;
}

class Revealing {
  readonly counts: Revealed = { pairs: 0, labels: 0, differences: 0, checks: 0 };
  private readonly pace: PacedWriter;
  private readonly people = new Set<number>();
  /** The leases that a dry run would have closed. */
  private readonly closing = new Set<number>();
  /** One time for all messages, so that those on checks, which are written last, cannot be told by it. */
  private readonly now = Date.now();

  constructor(
    private readonly db: Database,
    private readonly project: Project,
    private readonly dryRun: boolean,
  ) {
    this.pace = new PacedWriter(db);
  }

  async onePair({ number, decision: seen, note }: NonNullable<RevealRequest["pair"]>): Promise<void> {
    const plan = await this.db.write(async (tx) => {
      const project = await lockProject(tx, this.project.id);
      const decision = decisionOf(await requirePair(tx, project, number));
      if (decision === null)
        throw new Refusal("conflict", "Nothing was done, because this pair has no decision that labellers may see.");
      if (seen !== undefined && seen !== decision)
        throw new Refusal("conflict", "Nothing was done, because the pair's decision has changed since you looked.");
      const plan = await planReveal(tx, project, [number], () => true);
      if (note !== undefined) {
        if (plan.toTell.length === 0)
          throw new Refusal(
            "conflict",
            "Nothing was done. Nobody would get the note, since nobody is left to tell of a difference.",
          );
        requireNoPanes(note);
        for (const { lease } of plan.toTell) await requireBlind(tx, lease, note);
      }
      if (!this.dryRun) await this.store(tx, plan, note);
      return plan;
    });
    this.count(plan);
  }

  async allSettled(batchId: number | undefined): Promise<void> {
    const { pairs } = this.db.read.tables;
    const labelled = and(gt(pairs.labelCount, 0), batchId === undefined ? undefined : eq(pairs.batchId, batchId));
    for await (const page of scanPairColumns(this.db.read, this.project, DECISION_FIELDS, labelled, 3)) {
      const plans = await this.reveal(idsOf(page.filter(decisionOf)), ({ purpose }) => purpose !== "check");
      for (const plan of plans) this.count(plan);
    }
  }

  /** Doing `everyone` also finishes what an interrupted run left. */
  async checks(everyone: boolean): Promise<void> {
    for (const memberId of await checkedPeople(this.db.read, this.project.id)) {
      if (!everyone && !this.people.has(memberId)) continue;
      const due = await checksDue(this.db.read, this.project, memberId, this.closing);
      const fresh = due.filter(({ id }) => !this.closing.has(id));
      const ids = new Set(idsOf(fresh));
      const plans = await this.reveal([...new Set(fresh.map(({ pairId }) => pairId))], ({ id }) => ids.has(id));
      for (const { counts } of plans) this.counts.checks += counts.labels;
    }
  }

  /** Plans without the lock first, so that pairs with nothing new cost no write. */
  private async reveal(pairIds: number[], chooses: Choice): Promise<Plan[]> {
    const ahead = await planReveal(this.db.read, this.project, pairIds, chooses);
    if (this.dryRun) return [ahead];
    const leases = [...ahead.toClose, ...ahead.toTell.map(({ lease }) => lease)];
    // By first pair, because a transaction may run twice.
    const plans = new Map<number | undefined, Plan>();
    await this.pace.each([...new Set(leases.map(({ pairId }) => pairId))], async (tx, some) => {
      await lockUncounted(tx, this.project.id);
      const plan = await planReveal(tx, await readProject(tx, this.project.id), some, chooses);
      await this.store(tx, plan);
      plans.set(some[0], plan);
    });
    return [...plans.values()];
  }

  private async store(tx: Transaction, { toClose, toTell }: Plan, note?: string): Promise<void> {
    const { assignments, messages } = tx.tables;
    await tx
      .update(assignments)
      .set({ revealed: true })
      .where(among(assignments.id, idsOf(toClose)));
    // A repeat that they skipped must not come back.
    const setAside = toClose.filter(({ state }) => state === "skipped" || state === "owed");
    await tx
      .update(assignments)
      .set({ state: "released" })
      .where(among(assignments.id, idsOf(setAside)));
    const rows = toTell.map(({ lease, decision }) => ({
      ...about(lease),
      kind: "decision" as const,
      decision,
      text: note === undefined ? null : inTheirSides(note, lease.shown),
      createdAt: this.now,
      sentAt: this.now,
    }));
    if (rows.length > 0) await tx.insertAll(messages, rows);
  }

  private count({ counts, toClose }: Plan): void {
    for (const name of ["pairs", "labels", "differences"] as const) this.counts[name] += counts[name];
    for (const { id, memberId } of toClose) {
      this.people.add(memberId);
      if (this.dryRun) this.closing.add(id);
    }
  }
}

/** Running it again does only what is new: later labels, pairs settled since, and decisions that have changed. */
export const revealJob: Job<RevealRequest, Revealed> = {
  name: "reveal",
  lane: "write",
  async run({ db }, { actor, pair, batch: batchName, dryRun = false }) {
    await settleProject(db, actor.projectId);
    const project = await readProject(db.read, actor.projectId);
    const batch = batchName === undefined ? undefined : await requireBatch(db.read, project, batchName);
    const revealing = new Revealing(db, project, dryRun);
    await (pair ? revealing.onePair(pair) : revealing.allSettled(batch?.id));
    await revealing.checks(!pair);
    const { counts } = revealing;
    if (dryRun || counts.pairs + counts.checks === 0) return counts;
    const pair_id = pair ? (await requirePair(db.read, project, pair.number)).externalId : null;
    await db.write((tx) =>
      record(tx, actor, { type: "decisions_revealed", pair_id, batch: batch?.name ?? null, ...counts }),
    );
    return counts;
  },
};
