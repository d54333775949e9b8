import { and, asc, desc, eq, gt, gte, lt, notLike, type SQL, sql } from "drizzle-orm";
import { RANKING_SCALE } from "../../../../shared/slates.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Member } from "../../../core/project/members.ts";
import { inTasks, tasksFor } from "../../../core/project/task-filter.ts";
import { publishedIn } from "../../../core/staging/published.ts";
import { type SlateRow, settleSlates } from "../../../core/state/slate-state.ts";
import { only, type Reader } from "../../../db/database.ts";
import { mustQualify } from "../pair/qualification.ts";
import type { QueueSession } from "../session.ts";
import type { Conditions, Offer, SlateLease } from "../work.ts";
import { balancedOrder } from "./order.ts";

/** An import may have answered slates since their state was stored. One search passes over only so many of those. */
const TRIES = 10;

export function slateConditions(reader: Reader, project: Project, member: Member): Conditions {
  const { slates, slateAssignments, prompts } = reader.tables;
  // A ranking cannot be stored while the project has another scale.
  const canBeStored = project.scale === RANKING_SCALE ? undefined : eq(slates.kind, "grade");
  const isAnswerable = and(publishedIn(slates, project), canBeStored);
  const isWanted = and(isAnswerable, gt(slates.wanted, 0));
  const ofTasks = and(eq(prompts.id, slates.promptId), inTasks(prompts.task, tasksFor(project, member)));
  const isTheirs = sql`(select count(*) from ${prompts} where ${ofTasks}) > 0`;
  return {
    items: slates,
    leases: slateAssignments,
    join: eq(slates.id, slateAssignments.slateId),
    isWanted,
    // A literal, because the planner cannot match a parameter to the partial index.
    isQueued: and(isAnswerable, sql`${slates.spare} > 0`),
    isNew: and(notLike(slates.closedTo, `%,${member.id},%`), isTheirs),
    wouldReturn: and(isWanted, isTheirs),
  };
}

export async function nextSlate(session: QueueSession): Promise<Offer<SlateLease> | undefined> {
  const { tx, project, member } = session;
  if (mustQualify(project, member)) return undefined;
  for (let tries = 0; tries < TRIES; tries++) {
    const next = await nextInQueue(session);
    if (!next) break;
    const slate = only(await settleSlates(tx, project, [next.id]));
    if (slate.spare > 0 && !slate.closedTo.includes(`,${member.id},`)) return offerOf(session, slate, next.task);
  }
  return undefined;
}

/** Everyone goes round one shuffled queue from their last answer, so nobody rescans what they have done. */
async function nextInQueue({ tx, project, member }: QueueSession) {
  const { slates, slateAssignments, prompts } = tx.tables;
  const [last] = await tx
    .select({ position: slates.position })
    .from(slateAssignments)
    .innerJoin(slates, eq(slates.id, slateAssignments.slateId))
    .where(and(eq(slateAssignments.memberId, member.id), eq(slateAssignments.state, "done")))
    .orderBy(desc(slateAssignments.answeredAt))
    .limit(1);
  const { isQueued, isNew } = slateConditions(tx, project, member);
  const first = async (within: SQL) =>
    (
      await tx
        .select({ id: slates.id, task: prompts.task })
        .from(slates)
        .innerJoin(prompts, eq(prompts.id, slates.promptId))
        .where(and(isQueued, isNew, within))
        .orderBy(asc(slates.position))
        .limit(1)
    )[0];
  const from = last?.position ?? 0;
  return (await first(gte(slates.position, from))) ?? first(lt(slates.position, from));
}

async function offerOf(session: QueueSession, slate: SlateRow, task: string | null): Promise<Offer<SlateLease>> {
  const { tx, project, member } = session;
  const { slateAssignments } = tx.tables;
  const { id, shown, state, slateId, memberId, rubricId } = slateAssignments;
  const all = await tx
    .select({ id, shown, state, memberId, rubricId })
    .from(slateAssignments)
    .where(eq(slateId, slate.id));
  const used = all.filter(
    (row) => (row.state === "held" || row.state === "done") && !project.exclusions.rubrics.includes(row.rubricId),
  );
  return {
    task,
    shown: balancedOrder(
      slate.responseIds,
      used.map((row) => row.shown),
    ),
    earlier: all.filter((row) => row.memberId === member.id),
    insert: async (lease) =>
      only(
        await tx
          .insert(slateAssignments)
          .values({ ...lease, changeId: 0, slateId: slate.id, state: "held", submissions: [] })
          .returning(),
      ),
    settle: () => settleSlates(tx, project, [slate.id]),
  };
}
