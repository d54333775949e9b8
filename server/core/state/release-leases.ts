import { and, eq } from "drizzle-orm";
import { among, type Transaction } from "../../db/database.ts";
import { idsOf, publishedPairs } from "../content/scan.ts";
import { lockLiveProject } from "../project/lock.ts";
import type { Member } from "../project/members.ts";
import { settlePairs } from "../staging/settle.ts";
import { issueTicket } from "./cursors.ts";
import { settleSlates } from "./slate-state.ts";

/** Releases all that someone holds when they are paused, excluded or removed. Their pairs rejoin the started ones. */
export async function releaseLeases(tx: Transaction, member: Member): Promise<void> {
  const { assignments, slateAssignments, reviews, pairs, projects } = tx.tables;
  const project = await lockLiveProject(tx, member.projectId);
  const release = async (table: typeof assignments | typeof slateAssignments): Promise<number[]> =>
    idsOf(
      await tx
        .update(table)
        .set({ state: "released" })
        .where(and(eq(table.memberId, member.id), eq(table.state, "held")))
        .returning({ id: "pairId" in table ? table.pairId : table.slateId }),
    );
  await tx
    .update(reviews)
    .set({ state: "released" })
    .where(and(eq(reviews.memberId, member.id), eq(reviews.state, "held")));
  await settleSlates(tx, project, await release(slateAssignments));

  const released = and(among(pairs.id, await release(assignments)), publishedPairs(tx, project));
  const reopened = await tx.select({ id: pairs.id, priority: pairs.priority }).from(pairs).where(released);
  for (const { id, priority } of reopened)
    await tx
      .update(pairs)
      .set({ queuePosition: issueTicket(project, priority) })
      .where(eq(pairs.id, id));
  const { lastTicket, priorities } = project;
  await tx.update(projects).set({ lastTicket, priorities }).where(eq(projects.id, project.id));
  await settlePairs(tx, project, idsOf(reopened));
}
