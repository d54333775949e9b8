import { and, eq, gt } from "drizzle-orm";
import { type InviteChanges, type InviteRequest, userName } from "../../../shared/api/accounts.ts";
import { outranks, type Role } from "../../../shared/api/endpoint.ts";
import type { Caller } from "../../core/project/caller.ts";
import { type Actor, GOLDPAIR, record } from "../../core/project/events.ts";
import { lockProject, readProject } from "../../core/project/lock.ts";
import { findMember, heldBackFor, joinProject, memberNamed } from "../../core/project/members.ts";
import { resolveTasks, sameTasks, setTasks } from "../../core/project/tasks.ts";
import { lockForWrite } from "../../core/project/write-count.ts";
import { type Database, only, type Reader, type Transaction } from "../../db/database.ts";
import type { NewRow, Row } from "../../db/schema/index.ts";
import { Refusal } from "../../errors.ts";
import type { Identity } from "../../platform/identity-provider.ts";
import { type NewSession, startSession } from "./credentials.ts";
import { lockMaker } from "./makers.ts";
import { hashSecret, newSecret } from "./secrets.ts";
import { createUser, findByIdentity, hasAdmin, requireAccount, requireEnabled, requireIdentityFree } from "./users.ts";

const VALID_MS = 7 * 24 * 60 * 60 * 1000;

/** The token is in the fragment, which browsers do not send, so it stays out of proxies' logs. */
export const inviteUrl = (origin: string, token: string): string => `${origin}/join#${token}`;

export async function addInvite(
  tx: Transaction,
  offer: Omit<NewRow<"invites">, "hash" | "expiresAt">,
): Promise<{ id: number; token: string }> {
  const token = newSecret();
  const row = { ...offer, hash: hashSecret(token), expiresAt: Date.now() + VALID_MS };
  return { id: only(await tx.insert(tx.tables.invites).values(row).returning()).id, token };
}

/** As the project spells it. */
async function importedName(tx: Transaction, projectId: number, name: string): Promise<string> {
  const member = await memberNamed(tx, projectId, name);
  if (!member)
    throw new Refusal("not_found", `No imported labels are under the name "${name}". Invite without a name.`);
  if (member.userId !== null)
    throw new Refusal("conflict", `${member.name} has an account already. Invite them without a name.`);
  return member.name;
}

/** Without `caller`, it is the command line's. */
export function inviteMember(
  db: Database,
  actor: Actor,
  { role, note, name, uses, tasks: typed }: InviteRequest,
  caller?: Caller,
): Promise<{ id: number; token: string }> {
  return db.write(async (tx) => {
    const { projectId } = actor;
    const madeBy = await lockMaker(tx, projectId, caller);
    const memberName = name === undefined ? null : await importedName(tx, projectId, name);
    const tasks = await resolveTasks(tx, await readProject(tx, projectId), typed);
    const terms = { role, note, uses, tasks };
    await record(tx, actor, { type: "invited", name: memberName, ...terms });
    return addInvite(tx, { kind: "join", projectId, memberName, madeBy, tokenId: caller?.scope?.tokenId, ...terms });
  });
}

export function changeInvite(
  db: Database,
  actor: Actor,
  id: number,
  { tasks: typed, was }: InviteChanges,
): Promise<void> {
  return db.write(async (tx) => {
    const { invites } = tx.tables;
    await tx.lock("users");
    const project = await lockProject(tx, actor.projectId);
    const isIt = and(eq(invites.id, id), eq(invites.projectId, project.id), eq(invites.kind, "join"));
    const [invite] = await tx.select().from(invites).where(isIt);
    if (!invite) throw new Refusal("not_found", "This invitation has been used or withdrawn.");
    if (was && !sameTasks(was.tasks, invite.tasks))
      throw new Refusal("conflict", "The tasks of this invitation have changed since you looked. Nothing was done.");
    const tasks = await resolveTasks(tx, project, typed);
    if (sameTasks(tasks, invite.tasks)) return;
    await tx.update(invites).set({ tasks }).where(isIt);
    const { role, memberName: name, note, uses, used } = invite;
    await record(tx, actor, { type: "invitation_changed", role, name, note, uses: uses - used, tasks });
  });
}

/** Null once there is an admin. */
export function inviteFirstAdmin(db: Database): Promise<string | null> {
  return db.write(async (tx) => {
    await tx.lock("users");
    return (await hasAdmin(tx)) ? null : (await addInvite(tx, { kind: "admin" })).token;
  });
}

/** Takes the place of the user's earlier link. */
export function inviteReset(db: Database, user: number | string): Promise<string> {
  return db.write(async (tx) => {
    const { invites } = tx.tables;
    await tx.lock("users");
    const { id: userId } = requireEnabled(await requireAccount(tx, user));
    await tx.delete(invites).where(eq(invites.userId, userId));
    return (await addInvite(tx, { kind: "password", userId })).token;
  });
}

export function withdrawInvite(db: Database, actor: Actor, id: number): Promise<void> {
  return db.write(async (tx) => {
    const { invites } = tx.tables;
    await tx.lock("users");
    await lockForWrite(tx, actor.projectId);
    const [invite] = await tx
      .delete(invites)
      .where(and(eq(invites.id, id), eq(invites.projectId, actor.projectId)))
      .returning();
    if (!invite) return;
    await record(tx, actor, {
      type: "invitation_withdrawn",
      role: invite.role,
      name: invite.memberName,
      note: invite.note,
      uses: invite.uses - invite.used,
    });
  });
}

export interface Offer {
  kind: Exclude<Row<"invites">["kind"], "worker">;
  invite: Row<"invites">;
  project: string | null;
  /** Whom it is for: the account to reset, or an imported annotator. */
  name: string | null;
}

export async function offerOf(reader: Reader, token: string): Promise<Offer> {
  const { invites, projects, users } = reader.tables;
  const [offer] = await reader
    .select({ invite: invites, project: projects.name, state: projects.state, name: users.name })
    .from(invites)
    .leftJoin(projects, eq(projects.id, invites.projectId))
    .leftJoin(users, eq(users.id, invites.userId))
    .where(and(eq(invites.hash, hashSecret(token)), gt(invites.expiresAt, Date.now())));
  // A crowd worker's link opens no account.
  if (!offer || offer.state === "deleting" || offer.invite.kind === "worker")
    throw new Refusal("not_found", "This link has been used or withdrawn, or has expired. Ask for a new one.");
  return { ...offer, kind: offer.invite.kind, name: offer.invite.memberName ?? offer.name };
}

export interface Accepted extends Offer {
  /** Null when the caller joined with the account they are signed in to. */
  session: NewSession | null;
  /** Theirs in the project, which may be above the link's. */
  role: Role | null;
}

/** Who uses a link: whoever is signed in, or someone with a new password or with single sign-on. */
interface Guest {
  caller?: Caller | null;
  name?: string;
  passwordHash?: string;
  identity?: Identity;
}

type Account = { id: number; name: string };

async function accountFor(
  tx: Transaction,
  { kind, userId, memberName }: Row<"invites">,
  { caller, name = userName.safeParse(memberName).data, passwordHash, identity }: Guest,
): Promise<Account> {
  const { users, credentials } = tx.tables;
  if (!passwordHash && !identity) {
    if (kind === "join" && caller?.scope === null && !caller.worker) return caller;
    throw new Refusal("invalid", "Choose a password.");
  }
  if (userId !== null) {
    if (identity) await requireIdentityFree(tx, identity, userId);
    // The old ways in all end, since whoever had the account may have added their own.
    const wayIn = { passwordHash: passwordHash ?? null, issuer: null, subject: null, ...identity };
    await tx.delete(credentials).where(eq(credentials.userId, userId));
    return only(await tx.update(users).set(wayIn).where(eq(users.id, userId)).returning());
  }
  const known = identity && (await findByIdentity(tx, identity));
  if (known) return requireEnabled(known);
  if (name !== undefined) return createUser(tx, { name, passwordHash, ...identity });
  throw new Refusal(
    "invalid",
    identity ? "No account here uses that sign-in. Enter a name for a new one." : "Enter a name.",
  );
}

/** A link for many is passed around, so it is no sign that a lead wants this person back, even under a new name. */
async function refuseHeldBack(tx: Transaction, projectId: number, userId: number): Promise<void> {
  const project = await lockProject(tx, projectId);
  const member = await findMember(tx, projectId, userId);
  if (!member || (member.role !== null && !heldBackFor(project, member))) return;
  const state = member.role === null ? "has been removed from" : "may not label for now in";
  throw new Refusal("forbidden", `${member.name} ${state} this project. This link cannot change that. Ask a lead.`);
}

/** Uses one place, unless the user is a member to whom the link adds nothing. A member keeps their own tasks. */
async function admit(
  tx: Transaction,
  invite: Row<"invites">,
  user: Account,
  signedIn?: Account | null,
): Promise<Role | null> {
  const { invites } = tx.tables;
  const { id, projectId, role, memberName, tasks, uses, used } = invite;
  if (projectId === null || role === null) return null;
  await lockForWrite(tx, projectId);
  const present = (await findMember(tx, projectId, user.id))?.role;
  if (present && memberName === null && !outranks(role, present)) return present;
  if (uses > 1) for (const each of [user, signedIn]) if (each) await refuseHeldBack(tx, projectId, each.id);

  const ofLink = eq(invites.id, id);
  await (used + 1 < uses
    ? tx
        .update(invites)
        .set({ used: used + 1 })
        .where(ofLink)
    : tx.delete(invites).where(ofLink));
  const member = await joinProject(tx, projectId, user, role, memberName);
  const subject = { member_id: member.id, name: member.name };
  await record(
    tx,
    { projectId, name: user.name },
    { type: "joined", ...subject, role, claimed_labels: member.name === memberName },
  );
  if (!present) await setTasks(tx, { projectId, name: GOLDPAIR }, member.id, tasks);
  return member.role;
}

export function acceptInvite(db: Database, token: string, guest: Guest): Promise<Accepted> {
  return db.write(async (tx) => {
    const { invites, users } = tx.tables;
    await tx.lock("users");
    const offer = await offerOf(tx, token);
    const { id, kind } = offer.invite;
    if (kind !== "join") await tx.delete(invites).where(kind === "admin" ? eq(invites.kind, kind) : eq(invites.id, id));
    const user = await accountFor(tx, offer.invite, guest);
    if (kind === "admin") await tx.update(users).set({ admin: true }).where(eq(users.id, user.id));
    const role = await admit(tx, offer.invite, user, guest.caller);
    return { ...offer, role, session: user === guest.caller ? null : await startSession(tx, user.id) };
  });
}
