import { and, eq, getTableColumns } from "drizzle-orm";
import { RANKING_SCALE } from "../../../../shared/slates.ts";
import { withdrawSlateAnswers } from "../../../core/answers/withdraw.ts";
import { idsOf } from "../../../core/content/scan.ts";
import { isPublished } from "../../../core/staging/published.ts";
import { settlePairs } from "../../../core/staging/settle.ts";
import { type SlateRow, settleSlates } from "../../../core/state/slate-state.ts";
import { among, type Transaction } from "../../../db/database.ts";
import { digest } from "../../../platform/hash.ts";
import { noSuchAssignment, slateLeases } from "../lease-queries.ts";
import type { QueueSession } from "../session.ts";
import type { Item, LeaseChange, SlateLease, Work } from "../work.ts";
import { latestSlateAnswers } from "./answers.ts";
import { nextSlate, slateConditions } from "./next.ts";
import { slateScreenOf } from "./screen.ts";

/** Dismissing a slate's report erases its reason, so the lease lists this among its submissions to recognise a retry. */
const reportDigest = (reason: string): string => digest("report", reason);

async function save(tx: Transaction, ids: number[], change: LeaseChange): Promise<void> {
  const { slateAssignments } = tx.tables;
  await tx.update(slateAssignments).set(change).where(among(slateAssignments.id, ids));
}

async function update({ tx, project }: QueueSession, leases: SlateLease[], change: LeaseChange): Promise<void> {
  await save(tx, idsOf(leases), change);
  await settleSlates(
    tx,
    project,
    leases.map(({ slateId }) => slateId),
  );
}

export const slateWork: Work<SlateLease, SlateRow & Item> = {
  leases: slateLeases,
  next: nextSlate,
  screenOf: slateScreenOf,
  latestAnswers: latestSlateAnswers,
  conditions: slateConditions,
  update,
  save: (tx, { id }, change) => save(tx, [id], change),
  isSameWork: (first, second) => first.slateId === second.slateId,

  async readItem(reader, { slateId }) {
    const { slates, prompts } = reader.tables;
    const [slate] = await reader
      .select({ ...getTableColumns(slates), task: prompts.task })
      .from(slates)
      .innerJoin(prompts, eq(prompts.id, slates.promptId))
      .where(eq(slates.id, slateId));
    if (!slate) throw noSuchAssignment();
    return slate;
  },

  isNeeded: ({ project }, _, slate) =>
    slate.wanted > 0 && isPublished(slate, project) && (slate.kind === "grade" || project.scale === RANKING_SCALE),

  async revisitSkipped(session) {
    const { tx, member } = session;
    const { slateAssignments } = tx.tables;
    const skipped = and(eq(slateAssignments.memberId, member.id), eq(slateAssignments.state, "skipped"));
    await update(session, await tx.select().from(slateAssignments).where(skipped), { state: "released" });
  },

  async withdrawAnswers({ tx, project, member }, lease) {
    await settlePairs(tx, project, await withdrawSlateAnswers(tx, lease));
    const { slateId, memberId, state, id } = tx.tables.slateAssignments;
    const done = await tx
      .update(tx.tables.slateAssignments)
      .set({ state: "released", answer: null })
      .where(and(eq(slateId, lease.slateId), eq(memberId, member.id), eq(state, "done")))
      .returning({ id });
    return done.length;
  },

  storeReport: (session, lease, change) =>
    update(session, [lease], { ...change, submissions: [...lease.submissions, reportDigest(change.report)] }),

  wasReportedFor: ({ report, submissions }, reason) =>
    report === null ? submissions.at(-1) === reportDigest(reason) : report === reason,
};
