import { and, eq, isNull, lt, not } from "drizzle-orm";
import { type Caller, SESSION_SECONDS } from "../../core/project/caller.ts";
import { type Database, param, prepared, type Reader, type Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { hashSecret, newSecret } from "./secrets.ts";
import { leadsAProject, requireUser } from "./users.ts";

export interface NewSession {
  userId: number;
  secret: string;
}

const credentialByHash = prepared((reader: Reader) => {
  const { credentials, users } = reader.tables;
  const { id: tokenId, projectId, role, expiresAt } = credentials;
  return reader
    .select({
      id: users.id,
      name: users.name,
      admin: users.admin,
      worker: users.worker,
      tokenId,
      projectId,
      role,
      expiresAt,
    })
    .from(credentials)
    .innerJoin(users, eq(users.id, credentials.userId))
    .where(and(eq(credentials.hash, param("hash")), not(users.disabled)))
    .prepare("credential_by_hash");
});

export async function callerWith(reader: Reader, secret: string): Promise<Caller | null> {
  const [found] = await credentialByHash(reader).execute({ hash: hashSecret(secret) });
  if (!found || (found.expiresAt !== null && found.expiresAt < Date.now())) return null;
  const { id, name, admin, worker, tokenId, projectId, role } = found;
  return { id, name, admin, worker, scope: projectId !== null && role !== null ? { tokenId, projectId, role } : null };
}

/** For what a leaked token must not be able to do. */
export function inPerson(caller: Caller | null): Caller {
  if (!caller) throw new Refusal("unauthenticated", "Sign in first.");
  if (caller.scope) throw new Refusal("forbidden", "An API token cannot do this. Sign in.");
  if (caller.worker) throw new Refusal("forbidden", "A crowd worker has no account, and can only label.");
  return caller;
}

export async function mayCreateProjects(reader: Reader, caller: Caller): Promise<boolean> {
  if (caller.scope) return false;
  return (
    caller.admin || (await leadsAProject(reader, caller.id)) || (await requireUser(reader, caller.id)).ledDeletedProject
  );
}

export async function startSession(tx: Transaction, userId: number): Promise<NewSession> {
  const { credentials } = tx.tables;
  const secret = newSecret();
  const now = Date.now();
  await tx.delete(credentials).where(and(eq(credentials.userId, userId), lt(credentials.expiresAt, now)));
  await tx
    .insert(credentials)
    .values({ hash: hashSecret(secret), userId, createdAt: now, expiresAt: now + SESSION_SECONDS * 1000 });
  return { userId, secret };
}

export async function endSession(db: Database, secret: string): Promise<void> {
  const { credentials } = db.read.tables;
  await db.write(async (tx) => tx.delete(credentials).where(eq(credentials.hash, hashSecret(secret))));
}

export async function endSessions(tx: Transaction, userId: number): Promise<void> {
  const { credentials } = tx.tables;
  await tx.delete(credentials).where(and(eq(credentials.userId, userId), isNull(credentials.projectId)));
}
