import { and, asc, eq, gt, isNotNull, ne } from "drizzle-orm";
import type { Person, PersonChanges } from "../../../shared/api/admin.ts";
import { groupBy } from "../../../shared/group.ts";
import { record } from "../../core/project/events.ts";
import { lockForWrite } from "../../core/project/write-count.ts";
import { releaseLeases } from "../../core/state/release-leases.ts";
import type { Database, Reader, Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { SignInSettings } from "../../settings.ts";
import { endSessions } from "./credentials.ts";
import { leadsProject, revokeMadeBy } from "./makers.ts";
import { listTokens } from "./tokens.ts";
import { requireAccount, requireUser, type User, waysIn } from "./users.ts";

export async function listPeople(reader: Reader, settings: SignInSettings): Promise<Person[]> {
  const { users, members, projects, credentials } = reader.tables;
  const memberships = await reader
    .select({ userId: members.userId, name: projects.name, role: members.role })
    .from(members)
    .innerJoin(projects, eq(projects.id, members.projectId))
    .where(and(isNotNull(members.role), eq(projects.state, "active")))
    .orderBy(asc(projects.id));
  const sessions = await reader
    .select()
    .from(credentials)
    .where(gt(credentials.expiresAt, Date.now()))
    .orderBy(asc(credentials.id));
  const projectsOf = groupBy(memberships, ({ userId }) => userId);
  const sessionsOf = groupBy(sessions, ({ userId }) => userId);
  const tokensOf = groupBy(await listTokens(reader), ({ user }) => user);

  const accounts = await reader.select().from(users).where(eq(users.worker, false)).orderBy(asc(users.id));
  const people = accounts.map((user) => ({
    id: user.id,
    name: user.name,
    admin: user.admin,
    disabled: user.disabled,
    signs_in_with: waysIn(user, settings),
    projects: (projectsOf.get(user.id) ?? []).flatMap(({ name, role }) => (role ? [{ name, role }] : [])),
    sessions: (sessionsOf.get(user.id) ?? []).map(({ createdAt, expiresAt }) => ({
      created_at: createdAt,
      expires_at: Number(expiresAt),
    })),
    tokens: tokensOf.get(user.name) ?? [],
  }));
  return people.sort((first, second) => first.name.localeCompare(second.name, "en"));
}

export function signOutEverywhere(db: Database, id: number): Promise<void> {
  return db.write(async (tx) => {
    await tx.lock("users");
    await endSessions(tx, (await requireUser(tx, id)).id);
  });
}

/** An admin who is disabled, or has no way to sign in, does not count. */
async function requireOtherAdmin(tx: Transaction, user: User, settings: SignInSettings): Promise<void> {
  const { users } = tx.tables;
  const others = await tx
    .select()
    .from(users)
    .where(and(eq(users.admin, true), eq(users.disabled, false), ne(users.id, user.id)));
  if (!others.some((other) => waysIn(other, settings).length > 0))
    throw new Refusal("conflict", "No other admin can sign in. Make someone else an admin first.");
}

/** Brings each project into line with an account that was `before`, and has been disabled, enabled or unmade an admin. */
async function applyInProjects(tx: Transaction, by: string, before: User, disabled: boolean): Promise<void> {
  const { members, projects } = tx.tables;
  const all = await tx
    .select({ projectId: projects.id, member: members })
    .from(projects)
    .leftJoin(members, and(eq(members.projectId, projects.id), eq(members.userId, before.id)))
    .where(and(eq(projects.state, "active"), before.admin ? undefined : isNotNull(members.role)))
    .orderBy(asc(projects.id));
  for (const { projectId, member } of all) {
    const actor = { projectId, name: by };
    await lockForWrite(tx, projectId);
    if (member?.role && disabled !== before.disabled)
      await record(tx, actor, { type: "account_changed", member_id: member.id, name: before.name, disabled });
    if (await leadsProject(tx, projectId, before.id)) continue;
    if (before.admin || member?.role === "lead") await revokeMadeBy(tx, actor, before);
    if (member && (disabled || member.role === null)) await releaseLeases(tx, member);
  }
}

export function changePerson(
  db: Database,
  settings: SignInSettings,
  by: string,
  id: number,
  changes: PersonChanges,
): Promise<void> {
  return db.write(async (tx) => {
    const { users, invites } = tx.tables;
    await tx.lock("users");
    const user = await requireAccount(tx, id);
    const { admin = user.admin, disabled = user.disabled } = changes;
    if (user.admin && !user.disabled && (!admin || disabled)) {
      await requireOtherAdmin(tx, user, settings);
      // They may hold a reset link to anyone's account.
      await tx.delete(invites).where(eq(invites.kind, "password"));
    }
    await tx.update(users).set({ admin, disabled }).where(eq(users.id, id));
    if (disabled !== user.disabled) {
      await endSessions(tx, id);
      await tx.delete(invites).where(eq(invites.userId, id));
    }
    if (disabled !== user.disabled || (user.admin && !admin)) await applyInProjects(tx, by, user, disabled);
  });
}
