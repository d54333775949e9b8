import { and, count, desc, eq, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import type { Inbox, ListedMessage, OpenedMessage } from "../../../shared/api/feedback.ts";
import { MESSAGES_PER_PAGE } from "../../../shared/limits.ts";
import { turnWinner } from "../../../shared/orientation.ts";
import { requirePair } from "../../core/content/scan.ts";
import { readProject } from "../../core/project/lock.ts";
import { lockUncounted } from "../../core/project/write-count.ts";
import { type Database, only, type Reader, type Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { digest } from "../../platform/hash.ts";
import { ownLabel } from "../queue/pair/label.ts";
import { ownSlateAnswer } from "../queue/slates/answers.ts";
import type { Lease } from "../queue/work.ts";
import { decisionOf } from "./decision.ts";
import { leaseOf, type MessageInFull, messagesInFull } from "./messages.ts";

const PANE_OF = { a: "left", b: "right", tie: "tie" } as const;

/** A note or a decision waits while its reader holds the pair again, as a repeat or under a new rubric. */
function isFor({ tables: { messages } }: Reader, memberId: number): SQL | undefined {
  const holding = sql`select count(*) from assignments as own, assignments as again where own.id = ${messages.assignmentId}
    and again.pair_id = own.pair_id and again.member_id = own.member_id and again.state = 'held'`;
  return and(eq(messages.memberId, memberId), sql`(${messages.kind} = 'question' or (${holding}) = 0)`);
}

const listed = ({ kind, token, excerpt, question, text, createdAt, sentAt, readAt }: MessageInFull): ListedMessage => ({
  // Not the row's id: messages on hidden checks are written last.
  id: digest(kind, createdAt, question ?? text).slice(0, 12),
  kind,
  assignment_id: token,
  excerpt,
  question,
  state: sentAt === null ? "waiting" : readAt === null ? "unread" : "read",
  at: sentAt ?? createdAt,
});

export async function unreadOf(reader: Reader, memberId: number): Promise<number> {
  const { messages } = reader.tables;
  const unread = and(isNotNull(messages.sentAt), isNull(messages.readAt), isFor(reader, memberId));
  return only(await reader.select({ rows: count() }).from(messages).where(unread)).rows;
}

/** Decisions are in the order of the answers. In the order of their rows, those on hidden checks would come together. */
export async function inboxOf(reader: Reader, memberId: number, page: number): Promise<Inbox> {
  const { messages, assignments } = reader.tables;
  const theirs = isFor(reader, memberId);
  const isUnread = sql`case when ${messages.sentAt} is not null and ${messages.readAt} is null then 1 else 0 end`;
  const [rows, all, unread] = await Promise.all([
    messagesInFull(reader)
      .where(theirs)
      .orderBy(
        desc(isUnread),
        desc(sql`coalesce(${messages.sentAt}, ${messages.createdAt})`),
        desc(sql`coalesce(${assignments.labelledAt}, 0)`),
        desc(messages.id),
      )
      .limit(MESSAGES_PER_PAGE)
      .offset((page - 1) * MESSAGES_PER_PAGE),
    reader.select({ rows: count() }).from(messages).where(theirs),
    unreadOf(reader, memberId),
  ]);
  return { unread, total: only(all).rows, messages: rows.map(listed) };
}

/** On a pair, this covers every lease that the person has on it. */
async function markAdvised(tx: Transaction, lease: Lease): Promise<void> {
  const { assignments, slateAssignments } = tx.tables;
  const [table, ofItem] =
    "slateId" in lease
      ? [slateAssignments, eq(slateAssignments.slateId, lease.slateId)]
      : [assignments, eq(assignments.pairId, lease.pairId)];
  await tx
    .update(table)
    .set({ advised: true })
    .where(and(ofItem, eq(table.memberId, lease.memberId)));
}

export async function openMessage(db: Database, found: Lease, id: string): Promise<OpenedMessage> {
  const { message, lease } = await db.write(async (tx) => {
    const { messages } = tx.tables;
    await lockUncounted(tx, found.projectId);
    const ofLease = eq("slateId" in found ? messages.slateAssignmentId : messages.assignmentId, found.id);
    const theirs = await messagesInFull(tx).where(and(ofLease, isFor(tx, found.memberId)));
    const message = theirs.find((each) => listed(each).id === id);
    if (!message) throw new Refusal("not_found", "You have no such message.");
    const lease = await leaseOf(tx, message);
    if (message.sentAt !== null) {
      message.readAt ??= Date.now();
      await tx.update(messages).set({ readAt: message.readAt }).where(eq(messages.id, message.id));
      await markAdvised(tx, lease);
    }
    return { message, lease };
  });

  const said = { ...listed(message), text: message.text, author: message.author, decision: null, taken_back: false };
  if ("slateId" in lease) {
    const { assignment, answer } = await ownSlateAnswer(db.read, lease);
    return { ...said, assignment, rating: null, revisable: answer !== null };
  }
  const project = await readProject(db.read, lease.projectId);
  const { assignment, answer, final } = await ownLabel(db.read, project, lease);
  const opened = { ...said, assignment, rating: answer?.rating ?? null, revisable: answer !== null && !final };
  if (message.decision === null) return opened;
  return {
    ...opened,
    decision: PANE_OF[turnWinner(message.decision, lease.shown)],
    taken_back: decisionOf(await requirePair(db.read, project, lease.pairId)) !== message.decision,
  };
}
