// What questions, notes and decisions share: each is a row of `messages` that hangs on one person's assignment.
import { aliasedTable, eq, getTableColumns, sql } from "drizzle-orm";
import type { Reader } from "../../db/database.ts";
import type { Row } from "../../db/schema/index.ts";
import { pairLeases, slateLeases } from "../queue/lease-queries.ts";
import type { Lease } from "../queue/work.ts";

export type Message = Row<"messages">;
export type MessageInFull = Message & { annotator: string; excerpt: string; token: string; pairId: number | null };

/** Messages with their person and item. The caller adds the condition and the order. */
export function messagesInFull(reader: Reader) {
  const { messages, members, assignments, slateAssignments, pairs, slates, prompts } = reader.tables;
  const ofSlate = aliasedTable(prompts, "of_slate");
  return reader
    .select({
      ...getTableColumns(messages),
      annotator: members.name,
      excerpt: sql<string>`coalesce(${prompts.excerpt}, ${ofSlate.excerpt})`,
      token: sql<string>`coalesce(${assignments.token}, ${slateAssignments.token})`,
      pairId: assignments.pairId,
    })
    .from(messages)
    .innerJoin(members, eq(members.id, messages.memberId))
    .leftJoin(assignments, eq(assignments.id, messages.assignmentId))
    .leftJoin(pairs, eq(pairs.id, assignments.pairId))
    .leftJoin(prompts, eq(prompts.id, pairs.promptId))
    .leftJoin(slateAssignments, eq(slateAssignments.id, messages.slateAssignmentId))
    .leftJoin(slates, eq(slates.id, slateAssignments.slateId))
    .leftJoin(ofSlate, eq(ofSlate.id, slates.promptId));
}

export const leaseOf = (reader: Reader, { assignmentId, slateAssignmentId }: Message): Promise<Lease> =>
  assignmentId === null ? slateLeases.read(reader, slateAssignmentId ?? 0) : pairLeases.read(reader, assignmentId);

/** The columns that tie a new message to a lease. */
export function about(lease: Lease): Pick<Message, "projectId" | "memberId" | "assignmentId" | "slateAssignmentId"> {
  const { id, projectId, memberId } = lease;
  return "slateId" in lease
    ? { projectId, memberId, assignmentId: null, slateAssignmentId: id }
    : { projectId, memberId, assignmentId: id, slateAssignmentId: null };
}
