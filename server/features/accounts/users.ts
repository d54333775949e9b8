import { and, eq, type SQL } from "drizzle-orm";
import type { Person } from "../../../shared/api/admin.ts";
import { nameKey } from "../../../shared/text.ts";
import { hasRows, type Reader, type Transaction } from "../../db/database.ts";
import type { NewRow, Row } from "../../db/schema/index.ts";
import { Refusal } from "../../errors.ts";
import type { Identity } from "../../platform/identity-provider.ts";
import type { SignInSettings } from "../../settings.ts";

export type User = Row<"users">;

async function userWhere(reader: Reader, where: SQL | undefined): Promise<User | undefined> {
  return (await reader.select().from(reader.tables.users).where(where))[0];
}

export function findUser(reader: Reader, name: string): Promise<User | undefined> {
  return userWhere(reader, eq(reader.tables.users.nameKey, nameKey(name)));
}

/** By id or by name. */
export async function requireUser(reader: Reader, key: number | string): Promise<User> {
  const user = await (typeof key === "string"
    ? findUser(reader, key)
    : userWhere(reader, eq(reader.tables.users.id, key)));
  if (!user) throw new Refusal("not_found", `There is no user "${key}".`);
  return user;
}

/** A crowd worker's user is no account, so nothing may give it a password or a right. */
export async function requireAccount(reader: Reader, key: number | string): Promise<User> {
  const user = await requireUser(reader, key);
  if (user.worker) throw new Refusal("not_found", `There is no user "${key}".`);
  return user;
}

export function requireEnabled(user: User): User {
  if (user.disabled) throw new Refusal("forbidden", `The account ${user.name} is disabled. An admin can enable it.`);
  return user;
}

export function waysIn(
  { passwordHash, subject }: User,
  { passwords, provider }: SignInSettings,
): Person["signs_in_with"] {
  return [
    ...(passwords && passwordHash ? (["password"] as const) : []),
    ...(provider && subject ? (["sso"] as const) : []),
  ];
}

export async function createUser(
  tx: Transaction,
  user: Pick<NewRow<"users">, "name" | "passwordHash" | "issuer" | "subject">,
): Promise<User> {
  const [created] = await tx
    .insert(tx.tables.users)
    .values({ ...user, nameKey: nameKey(user.name), createdAt: Date.now() })
    .onConflictDoNothing()
    .returning();
  if (!created) throw new Refusal("conflict", `The name "${user.name}" is taken. Sign in, or choose another.`);
  return created;
}

export async function hasAdmin(reader: Reader): Promise<boolean> {
  const { users } = reader.tables;
  return hasRows(reader.select({ id: users.id }).from(users).where(eq(users.admin, true)));
}

export async function leadsAProject(reader: Reader, userId: number): Promise<boolean> {
  const { members } = reader.tables;
  const leading = and(eq(members.userId, userId), eq(members.role, "lead"));
  return hasRows(reader.select({ id: members.id }).from(members).where(leading));
}

export async function findByIdentity(reader: Reader, { issuer, subject }: Identity): Promise<User | undefined> {
  const { users } = reader.tables;
  return userWhere(reader, and(eq(users.issuer, issuer), eq(users.subject, subject)));
}

export async function requireIdentityFree(reader: Reader, identity: Identity, userId: number): Promise<void> {
  const holder = await findByIdentity(reader, identity);
  if (holder && holder.id !== userId)
    throw new Refusal("conflict", `That sign-in already belongs to another account here, ${holder.name}.`);
}
