// Whoever makes a link or a token sees its secret and can keep it. So it lasts only as long as they lead the project.
import { and, eq, isNull, ne, or } from "drizzle-orm";
import type { Caller } from "../../core/project/caller.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { findMember } from "../../core/project/members.ts";
import type { Reader, Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { requireUser } from "./users.ts";

const BY_COMMAND = 0;

export async function leadsProject(reader: Reader, projectId: number, userId: number): Promise<boolean> {
  const { admin, disabled } = await requireUser(reader, userId);
  return !disabled && (admin || (await findMember(reader, projectId, userId))?.role === "lead");
}

/** The value for `madeBy`. It checks the caller again under the lock, since they may have been removed meanwhile. */
export async function lockMaker(tx: Transaction, projectId: number, caller?: Caller): Promise<number> {
  await tx.lock("users");
  if (!caller) return BY_COMMAND;
  if (await leadsProject(tx, projectId, caller.id)) return caller.id;
  throw new Refusal("forbidden", "You are no longer a lead of this project.");
}

/**
 * For someone who has stopped leading the project: ends the links that they made, and the tokens that they made for
 * others. One whose maker is unknown may be theirs, and ends too. The caller holds the lock on users.
 */
export async function revokeMadeBy(tx: Transaction, actor: Actor, user: { id: number; name: string }): Promise<void> {
  const { invites, credentials, crowdLinks } = tx.tables;
  const theirs = ({ projectId, madeBy }: typeof invites | typeof credentials | typeof crowdLinks) =>
    and(eq(projectId, actor.projectId), or(eq(madeBy, user.id), isNull(madeBy)));
  const links = await tx.delete(invites).where(theirs(invites)).returning();
  const tokens = await tx
    .delete(credentials)
    .where(and(theirs(credentials), ne(credentials.userId, user.id)))
    .returning();
  const closed = await tx
    .update(crowdLinks)
    .set({ open: false })
    .where(and(theirs(crowdLinks), eq(crowdLinks.open, true)))
    .returning();
  const open = [...links.filter(({ expiresAt }) => expiresAt > Date.now()), ...closed];
  if (open.length + tokens.length > 0)
    await record(tx, actor, {
      type: "access_revoked",
      name: user.name,
      invitations: open.length,
      tokens: tokens.length,
    });
}
