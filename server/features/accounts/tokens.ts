import { and, asc, eq } from "drizzle-orm";
import type { Token, TokenRequest } from "../../../shared/api/accounts.ts";
import type { Caller } from "../../core/project/caller.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { readProject } from "../../core/project/lock.ts";
import { findMember, joinProject } from "../../core/project/members.ts";
import { resolveTasks, setTasks } from "../../core/project/tasks.ts";
import { lockForWrite } from "../../core/project/write-count.ts";
import { type Database, only, type Reader, type Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { lockMaker } from "./makers.ts";
import { hashSecret, newSecret } from "./secrets.ts";
import { createUser, findUser, type User } from "./users.ts";

const isScript = (user: User): boolean => !user.admin && user.passwordHash === null && user.subject === null;

/** A token acts under its user's name, so a lead gets none for another person. */
async function requireLeadMayActAs(tx: Transaction, projectId: number, leadId: number, user: User): Promise<void> {
  if (user.id === leadId || (isScript(user) && (await findMember(tx, projectId, user.id)))) return;
  throw new Refusal("conflict", `The name "${user.name}" is someone else's. Use your own, or a new one for a script.`);
}

/** Without `lead`, as on the command line, it can be for anyone. */
export function issueToken(
  db: Database,
  actor: Actor,
  { name, role, note, tasks }: TokenRequest,
  lead?: Caller,
): Promise<{ id: number; token: string }> {
  return db.write(async (tx) => {
    const { projectId } = actor;
    const madeBy = await lockMaker(tx, projectId, lead);
    const known = await findUser(tx, name);
    if (known && lead) await requireLeadMayActAs(tx, projectId, lead.id, known);
    if (known?.disabled) throw new Refusal("conflict", `${known.name} is disabled. An admin can enable them.`);
    const user = known ?? (await createUser(tx, { name }));
    // The command may act for an imported annotator, but must not hand their labels to a namesake who can sign in.
    const claim = !lead && isScript(user) ? name : null;
    const member = await joinProject(tx, projectId, user, user.id === lead?.id ? "lead" : role, claim);
    if (tasks !== undefined)
      await setTasks(tx, actor, member.id, await resolveTasks(tx, await readProject(tx, projectId), tasks));
    const token = `gp_${newSecret()}`;
    const row = { hash: hashSecret(token), userId: user.id, projectId, role, note, madeBy, createdAt: Date.now() };
    const { id } = only(await tx.insert(tx.tables.credentials).values(row).returning());
    await record(tx, actor, { type: "token_made", member_id: member.id, name: user.name, role });
    return { id, token };
  });
}

/** One project's, or all. */
export async function listTokens(reader: Reader, projectId?: number): Promise<Token[]> {
  const { credentials, users, projects } = reader.tables;
  const names = new Map(
    (await reader.select({ id: users.id, name: users.name }).from(users)).map(({ id, name }) => [id, name]),
  );
  const { id, role, note, madeBy, createdAt } = credentials;
  const rows = await reader
    .select({ id, user: users.name, project: projects.name, role, note, madeBy, created_at: createdAt })
    .from(credentials)
    .innerJoin(users, eq(users.id, credentials.userId))
    .innerJoin(projects, eq(projects.id, credentials.projectId))
    .where(projectId === undefined ? undefined : eq(credentials.projectId, projectId))
    .orderBy(asc(id));
  return rows.flatMap(({ role, madeBy, ...token }) =>
    role ? [{ ...token, role, made_by: names.get(madeBy ?? 0) ?? null }] : [],
  );
}

/** With a project, only one of its own. */
export function revokeToken(db: Database, by: { name: string; projectId?: number }, id: number): Promise<void> {
  return db.write(async (tx) => {
    const { credentials, users } = tx.tables;
    const inProject = by.projectId === undefined ? undefined : eq(credentials.projectId, by.projectId);
    const [token] = await tx
      .select({ projectId: credentials.projectId, user: users.name })
      .from(credentials)
      .innerJoin(users, eq(users.id, credentials.userId))
      .where(and(eq(credentials.id, id), inProject));
    if (!token?.projectId) throw new Refusal("not_found", "There is no such token.");
    await lockForWrite(tx, token.projectId);
    await tx.delete(credentials).where(eq(credentials.id, id));
    await record(tx, { projectId: token.projectId, name: by.name }, { type: "token_revoked", name: token.user });
  });
}
