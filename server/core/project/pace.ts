// Who is able to label, and how fast the team has been going. Every forecast starts from these.
import { eq } from "drizzle-orm";
import { DAY_MS } from "../../../shared/dates.ts";
import type { Reader } from "../../db/database.ts";
import { publishedIn } from "../staging/published.ts";
import type { Project } from "./lock.ts";
import { answersLeft, heldBackFor, type Member } from "./members.ts";

export const PACE_WINDOW_MS = 7 * DAY_MS;
const FEWEST_FOR_PACE = 10;
const SHORTEST_FOR_PACE_MS = 10 * 60_000;

/** Labels for each millisecond, from those in the window and the time of the first. Null while they are too few to say. */
export const paceOf = ({ labels, since }: { labels: number; since: number }, now: number): number | null =>
  labels >= FEWEST_FOR_PACE && now - since >= SHORTEST_FOR_PACE_MS ? labels / (now - since) : null;

/** The members who are not paused, excluded, removed or disabled, have not failed the test, and are below any cap. */
export async function activeMembers(reader: Reader, project: Project): Promise<Member[]> {
  const { members, users } = reader.tables;
  const rows = await reader
    .select({ member: members, disabled: users.disabled })
    .from(members)
    .leftJoin(users, eq(users.id, members.userId))
    .where(publishedIn(members, project));
  return rows.flatMap(({ member, disabled }) => {
    const { role, userId } = member;
    const isStopped = heldBackFor(project, member) !== undefined || answersLeft(member) === 0;
    const isRemoved = userId !== null && (role === null || disabled);
    return isStopped || isRemoved ? [] : member;
  });
}
