import { and, eq, inArray } from "drizzle-orm";
import type { MemberChanges } from "../../../shared/api/accounts.ts";
import { outranks, ROLES, type Role } from "../../../shared/api/endpoint.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { lockProject } from "../../core/project/lock.ts";
import { type Member, memberById } from "../../core/project/members.ts";
import { resolveTasks, sameTasks, setTasks } from "../../core/project/tasks.ts";
import { releaseLeases } from "../../core/state/release-leases.ts";
import type { Database, Reader, Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { leadsProject, revokeMadeBy } from "./makers.ts";
import { requireUser } from "./users.ts";

async function setRole(
  tx: Transaction,
  actor: Actor,
  member: Member,
  userId: number,
  role: Role | null,
): Promise<void> {
  const { members, credentials, users } = tx.tables;
  const { id, name, projectId } = member;
  if (role !== null && (await requireUser(tx, userId)).worker)
    throw new Refusal(
      "invalid",
      `${name} is a crowd worker, who has no account and can only label. Invite them instead.`,
    );
  await tx.update(members).set({ role }).where(eq(members.id, id));
  await record(tx, actor, { type: "role_changed", member_id: id, name, role });
  if (role === "lead") return;

  if (member.role === "lead" && !(await leadsProject(tx, projectId, userId))) {
    await revokeMadeBy(tx, actor, { id: userId, name });
    await tx.update(users).set({ ledDeletedProject: false }).where(eq(users.id, userId));
  }
  const higher = ROLES.filter((each) => role === null || outranks(each, role));
  await tx
    .delete(credentials)
    .where(
      and(eq(credentials.userId, userId), eq(credentials.projectId, projectId), inArray(credentials.role, higher)),
    );
  if (role !== "annotator" || member.role === "reviewer") await releaseLeases(tx, member);
}

/** Someone who has access to the project now. */
export async function requirePresent(
  reader: Reader,
  projectId: number,
  id: number,
): Promise<Member & { userId: number }> {
  const [member] = await memberById(reader).execute({ id });
  if (member?.projectId !== projectId || member.role === null || member.userId === null)
    throw new Refusal("not_found", "This project has no such member.");
  return { ...member, userId: member.userId };
}

/** A null role removes the member. */
export function changeMember(
  db: Database,
  actor: Actor,
  id: number,
  { role, tasks, was = {} }: MemberChanges,
): Promise<void> {
  return db.write(async (tx) => {
    await tx.lock("users");
    const project = await lockProject(tx, actor.projectId);
    const member = await requirePresent(tx, project.id, id);
    const isStale =
      (was.role !== undefined && was.role !== member.role) ||
      (was.tasks !== undefined && !sameTasks(was.tasks, member.tasks));
    if (isStale)
      throw new Refusal(
        "conflict",
        `The role or tasks of ${member.name} have changed since you looked. Nothing was done.`,
      );
    if (tasks !== undefined) await setTasks(tx, actor, id, await resolveTasks(tx, project, tasks));
    if (role !== undefined && role !== member.role) await setRole(tx, actor, member, member.userId, role);
  });
}
