// A worker id is no secret, so a worker is known by a secret in their browser's cookie. Only a lead can move them to
// another browser.
import { and, eq, gt } from "drizzle-orm";
import { nameKey } from "../../../../shared/text.ts";
import type { Caller } from "../../../core/project/caller.ts";
import { type Actor, record } from "../../../core/project/events.ts";
import { lockLiveProject } from "../../../core/project/lock.ts";
import { type Member, memberById, memberNamed } from "../../../core/project/members.ts";
import { type Database, only, type Reader, type Transaction } from "../../../db/database.ts";
import type { Row } from "../../../db/schema/index.ts";
import { Refusal } from "../../../errors.ts";
import { digest } from "../../../platform/hash.ts";
import { addInvite } from "../invites.ts";
import { lockMaker } from "../makers.ts";
import { hashSecret } from "../secrets.ts";
import { requireCrowdsAllowed } from "./links.ts";

/**
 * The user that stands for a worker id in one browser. Its key has a character that no name may have, so it is nobody's
 * namesake. It does not hold the id, which is then gone once the project is deleted. The caller holds the lock on users.
 */
export async function userFor(tx: Transaction, browser: string, workerId: string): Promise<number> {
  const { users } = tx.tables;
  const key = `\n${digest(browser, nameKey(workerId))}`;
  const row = { name: "Crowd worker", nameKey: key, worker: true, createdAt: Date.now() };
  await tx.insert(users).values(row).onConflictDoNothing();
  return only(await tx.select({ id: users.id }).from(users).where(eq(users.nameKey, key))).id;
}

/** The one worker of the project that this browser holds. */
export async function workerIn(reader: Reader, projectId: number, browser: string): Promise<Member | undefined> {
  const { crowdPlaces, members } = reader.tables;
  const [found] = await reader
    .select({ member: members })
    .from(crowdPlaces)
    .innerJoin(members, eq(members.id, crowdPlaces.memberId))
    .where(and(eq(crowdPlaces.projectId, projectId), eq(crowdPlaces.browser, browser)))
    .limit(1);
  return found?.member;
}

/** Otherwise one person could label a pair twice, or take a failed test again. */
export const secondId = (): Refusal =>
  new Refusal("conflict", "This browser has already taken part under another worker id.");

/** Takes the place of the worker's earlier link. It also lets in a worker who has been removed. */
export function makeReadmission(db: Database, actor: Actor, memberId: number, caller?: Caller): Promise<string> {
  requireCrowdsAllowed();
  return db.write(async (tx) => {
    const { invites } = tx.tables;
    const { projectId } = actor;
    const madeBy = await lockMaker(tx, projectId, caller);
    await lockLiveProject(tx, projectId);
    const [member] = await memberById(tx).execute({ id: memberId });
    if (member?.projectId !== projectId || !member.quota)
      throw new Refusal("not_found", "This project has no such crowd worker.");
    const { name } = member;
    await tx.delete(invites).where(and(eq(invites.projectId, projectId), eq(invites.memberName, name)));
    await record(tx, actor, { type: "readmission_made", member_id: memberId, name });
    return (
      await addInvite(tx, { kind: "worker", projectId, memberName: name, madeBy, tokenId: caller?.scope?.tokenId })
    ).token;
  });
}

export async function findReadmission(reader: Reader, token: string): Promise<Row<"invites"> | undefined> {
  const { invites } = reader.tables;
  const isValid = and(
    eq(invites.hash, hashSecret(token)),
    eq(invites.kind, "worker"),
    gt(invites.expiresAt, Date.now()),
  );
  return (await reader.select().from(invites).where(isValid))[0];
}

/** The member moves to this browser's user. The old browser loses this project, and the new one gains no other. */
export async function readmit(
  tx: Transaction,
  projectId: number,
  invite: Row<"invites">,
  browser: string,
): Promise<number> {
  const { invites, members, crowdPlaces } = tx.tables;
  const member = await memberNamed(tx, projectId, invite.memberName ?? "");
  if (!member?.quota) throw new Refusal("not_found", "This project has no such crowd worker.");
  const { id, name } = member;
  if (((await workerIn(tx, projectId, browser))?.id ?? id) !== id) throw secondId();
  const userId = await userFor(tx, browser, name);
  await tx.delete(invites).where(eq(invites.id, invite.id));
  await tx.update(members).set({ userId, role: "annotator", changeId: 0 }).where(eq(members.id, id));
  await tx.update(crowdPlaces).set({ browser }).where(eq(crowdPlaces.memberId, id));
  await record(tx, { projectId, name }, { type: "worker_readmitted", member_id: id, name });
  return userId;
}
