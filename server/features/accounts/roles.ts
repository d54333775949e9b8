import { and, eq, inArray, isNotNull } from "drizzle-orm";
import { outranks, ROLES, type Role } from "../../../shared/api/endpoint.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { lockForWrite } from "../../core/project/write-count.ts";
import { releaseLeases } from "../../core/state/release-leases.ts";
import type { Database } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { leadsProject, revokeMadeBy } from "./makers.ts";

/** A null role removes the member. */
export function changeRole(db: Database, actor: Actor, memberId: number, role: Role | null): Promise<void> {
  return db.write(async (tx) => {
    const { members, credentials, users } = tx.tables;
    const { projectId } = actor;
    await tx.lock("users");
    await lockForWrite(tx, projectId);
    const [member] = await tx
      .select()
      .from(members)
      .where(and(eq(members.id, memberId), eq(members.projectId, projectId), isNotNull(members.role)));
    if (!member?.userId) throw new Refusal("not_found", "This project has no such member.");
    if (member.role === role) return;
    const { userId, name } = member;
    await tx.update(members).set({ role }).where(eq(members.id, memberId));
    await record(tx, actor, { type: "role_changed", member_id: memberId, name, role });
    if (role === "lead") return;

    if (member.role === "lead" && !(await leadsProject(tx, projectId, userId))) {
      await revokeMadeBy(tx, actor, { id: userId, name });
      await tx.update(users).set({ ledDeletedProject: false }).where(eq(users.id, userId));
    }
    const beyondRole =
      role === null
        ? undefined
        : inArray(
            credentials.role,
            ROLES.filter((each) => outranks(each, role)),
          );
    await tx
      .delete(credentials)
      .where(and(eq(credentials.userId, userId), eq(credentials.projectId, projectId), beyondRole));
    if (role !== "annotator" || member.role === "reviewer") await releaseLeases(tx, member);
  });
}
