// How far each person has come in the queue, and the tickets that order its started pairs.
//
// A pair gets the next ticket when it is started or reopened. For each priority, a person has a cursor behind which no
// ticket is for them, so someone far ahead of the others never rescans the pairs that they have done. One more cursor
// does the same for the pairs without a ticket, until a staged change or a lead adds to those.
//
// Priority 0 is kept in plain columns and the others in JSON, so that a project without priorities writes no JSON.
import { eq } from "drizzle-orm";
import type { Transaction } from "../../db/database.ts";
import type { Project } from "../project/lock.ts";
import type { Member } from "../project/members.ts";

/** For a member who may now be given pairs that their cursors have passed. */
export const FROM_THE_START = { queueCursor: 0, ticketCursors: {}, laterCursor: 0 } satisfies Partial<Member>;

export async function resetCursors(tx: Transaction, projectId: number): Promise<void> {
  await tx.update(tx.tables.members).set(FROM_THE_START).where(eq(tx.tables.members.projectId, projectId));
}

/** Highest first. */
export const prioritiesIn = ({ priorities }: Project): number[] =>
  [0, ...Object.keys(priorities).map(Number)].sort((first, second) => second - first);

/** No pair of this priority has a later ticket. */
export const latestTicket = (project: Project, priority: number): number =>
  project.priorities[priority] ?? project.lastTicket;

/** Changes the copy of the project, which the caller stores. */
export function issueTicket(project: Project, priority: number): number {
  project.lastTicket += 1;
  if (priority !== 0) project.priorities = { ...project.priorities, [priority]: project.lastTicket };
  return project.lastTicket;
}

export const ticketCursor = (member: Member, priority: number): number =>
  priority === 0 ? member.queueCursor : (member.ticketCursors[priority] ?? 0);

export function moveTicketCursor(member: Member, priority: number, ticket: number): void {
  if (priority === 0) member.queueCursor = ticket;
  else member.ticketCursors = { ...member.ticketCursors, [priority]: ticket };
}
