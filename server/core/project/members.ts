import { and, asc, eq, getTableColumns, gt } from "drizzle-orm";
import type { Team } from "../../../shared/api/accounts.ts";
import { outranks, type Role } from "../../../shared/api/endpoint.ts";
import { nameKey } from "../../../shared/text.ts";
import { only, param, prepared, type Reader, type Transaction } from "../../db/database.ts";
import type { Row } from "../../db/schema/index.ts";
import { Refusal } from "../../errors.ts";
import { publishedIn } from "../staging/published.ts";
import { lockForWrite } from "./write-count.ts";

export type Member = Row<"members">;

export const memberById = prepared((reader: Reader) => {
  const { members } = reader.tables;
  return reader
    .select()
    .from(members)
    .where(eq(members.id, param("id")))
    .prepare("member_by_id");
});

const memberByUser = prepared((reader: Reader) => {
  const { members } = reader.tables;
  return reader
    .select()
    .from(members)
    .where(and(eq(members.userId, param("user")), eq(members.projectId, param("project"))))
    .prepare("member_by_user");
});

export async function findMember(reader: Reader, projectId: number, userId: number): Promise<Member | undefined> {
  return (await memberByUser(reader).execute({ user: userId, project: projectId }))[0];
}

export async function memberNamed(reader: Reader, projectId: number, name: string): Promise<Member | undefined> {
  const { members } = reader.tables;
  const named = and(eq(members.projectId, projectId), eq(members.nameKey, nameKey(name)));
  return (await reader.select().from(members).where(named))[0];
}

/**
 * Never lowers a role. The user becomes the author of the labels that were imported under the name `claim`, and keeps
 * that name in the project. Without a claim, having an imported annotator's name gives no right to their labels.
 */
export async function joinProject(
  tx: Transaction,
  projectId: number,
  user: { id: number; name: string },
  offered: Role,
  claim: string | null = null,
): Promise<Member> {
  const { members, invites } = tx.tables;
  await lockForWrite(tx, projectId);
  const own = await findMember(tx, projectId, user.id);
  const claimed = claim === null ? undefined : await memberNamed(tx, projectId, claim);
  const imported = claimed?.userId === null ? claimed : undefined;
  if (own && imported)
    throw new Refusal(
      "conflict",
      `This link is for ${imported.name}, and you are ${own.name} in this project. Use another account.`,
    );
  const namesake = own ? undefined : await memberNamed(tx, projectId, user.name);
  if (namesake && namesake.id !== imported?.id) {
    const advice =
      namesake.userId === null ? "If they are yours, a lead can invite you under that name. If not, use" : "Use";
    throw new Refusal(
      "conflict",
      `This project has labels under the name "${user.name}". ${advice} an account with another name.`,
    );
  }

  const joined = {
    userId: user.id,
    role: own?.role && outranks(own.role, offered) ? own.role : offered,
    changeId: 0,
    quota: null,
  };
  if (imported)
    await tx.delete(invites).where(and(eq(invites.projectId, projectId), eq(invites.memberName, imported.name)));
  const known = own ?? imported;
  return only(
    known
      ? await tx.update(members).set(joined).where(eq(members.id, known.id)).returning()
      : await tx
          .insert(members)
          .values({ ...joined, projectId, name: user.name, nameKey: nameKey(user.name) })
          .returning(),
  );
}

/** Why someone gets no work until a lead steps in, if that is so. */
export function heldBackFor(project: Row<"projects">, member: Member): "test" | "person" | "reports" | undefined {
  if (member.standing === "failed_test" && project.settings.qualify) return "test";
  if (member.standing === "paused" || project.exclusions.members.includes(member.id)) return "person";
  return member.standing === "many_reports" ? "reports" : undefined;
}

/** How many more answers a crowd worker may give. Nobody else has a limit. */
export function answersLeft({ quota }: Pick<Member, "quota">): number {
  if (!quota) return Number.POSITIVE_INFINITY;
  return quota.ended ? 0 : Math.max(0, quota.cap - quota.given);
}

/** Names by member id, including those that came with imported labels. */
export async function memberNames(reader: Reader, projectId: number): Promise<Map<number, string>> {
  const { members } = reader.tables;
  const rows = await reader.select().from(members).where(eq(members.projectId, projectId));
  return new Map(rows.map(({ id, name }) => [id, name]));
}

export async function teamOf(reader: Reader, project: Row<"projects">): Promise<Omit<Team, "tokens">> {
  const { members, invites, users } = reader.tables;
  const people = await reader
    .select({ ...getTableColumns(members), disabled: users.disabled, worker: users.worker })
    .from(members)
    .leftJoin(users, eq(users.id, members.userId))
    .where(publishedIn(members, project))
    .orderBy(asc(members.id));
  const open = await reader
    .select()
    .from(invites)
    .where(and(eq(invites.projectId, project.id), gt(invites.expiresAt, Date.now())))
    .orderBy(asc(invites.id));
  return {
    members: people.flatMap(({ id, name, role, tasks, disabled, worker }) =>
      role ? [{ id, name, role, tasks, disabled: disabled === true, crowd_worker: worker === true }] : [],
    ),
    without_access: people.filter((each) => !each.role && (!each.userId || each.labelled > 0)).map(({ name }) => name),
    imported: people.filter(({ userId }) => userId === null).map(({ name }) => name),
    invites: open.flatMap(({ id, role, note, memberName, tasks, uses, used, expiresAt }) =>
      role ? [{ id, role, note, name: memberName, tasks, uses, uses_left: uses - used, expires_at: expiresAt }] : [],
    ),
  };
}
