import { and, asc, count, desc, eq, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import type { Question, QuestionList, QuestionsQuery } from "../../../shared/api/feedback.ts";
import { MESSAGES_PER_PAGE } from "../../../shared/limits.ts";
import type { Actor } from "../../core/project/events.ts";
import { lockUncounted } from "../../core/project/write-count.ts";
import { type Database, only, type Reader, type Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { workOf } from "../queue/kinds.ts";
import type { Lease } from "../queue/work.ts";
import { about, type MessageInFull, messagesInFull } from "./messages.ts";

/** One person must not be able to bury everyone else's questions. */
const MOST_OPEN = 50;

/** The kind is a literal, because the planner cannot match a parameter to the partial index of questions. */
const isQuestionOf = ({ tables: { messages } }: Reader, projectId: number): SQL | undefined =>
  and(eq(messages.projectId, projectId), sql`${messages.kind} = 'question'`);

export const isOpenQuestion = (reader: Reader, projectId: number): SQL | undefined =>
  and(isQuestionOf(reader, projectId), isNull(reader.tables.messages.sentAt));

export const describeQuestion = (row: MessageInFull): Question => ({
  id: row.id,
  annotator: row.annotator,
  excerpt: row.excerpt,
  question: row.question ?? "",
  asked_at: row.createdAt,
  answer: row.text,
  answered_by: row.author,
  answered_at: row.sentAt,
});

/** The lease is left as it is. Asking the same again while it is open is a retry. */
export function ask(db: Database, found: Lease, question: string): Promise<void> {
  if ("purpose" in found && found.purpose === "test")
    throw new Refusal("conflict", "Questions cannot be asked on the test's pairs.");
  return db.write(async (tx) => {
    const { messages } = tx.tables;
    await lockUncounted(tx, found.projectId);
    const place = about(await workOf(found).leases.read(tx, found.id));
    const open = await tx
      .select()
      .from(messages)
      .where(and(eq(messages.memberId, found.memberId), isNull(messages.sentAt)));
    const same = open.find(
      (each) =>
        each.question === question &&
        each.assignmentId === place.assignmentId &&
        each.slateAssignmentId === place.slateAssignmentId,
    );
    if (same) return;
    if (open.length >= MOST_OPEN)
      throw new Refusal(
        "conflict",
        `You have ${MOST_OPEN} questions that wait for an answer. Ask again once one has it.`,
      );
    const row = { ...place, kind: "question" as const, question, createdAt: Date.now() };
    await tx.insert(messages).values(row);
  });
}

export async function listQuestions(reader: Reader, projectId: number, query: QuestionsQuery): Promise<QuestionList> {
  const { messages } = reader.tables;
  const isOpen = query.state === "open";
  const unanswered = isOpenQuestion(reader, projectId);
  const wanted = isOpen ? unanswered : and(isQuestionOf(reader, projectId), isNotNull(messages.sentAt));
  const countOf = async (where: SQL | undefined): Promise<number> =>
    only(await reader.select({ rows: count() }).from(messages).where(where)).rows;
  const rows = await messagesInFull(reader)
    .where(wanted)
    .orderBy(...(isOpen ? [asc(messages.id)] : [desc(messages.sentAt), desc(messages.id)]))
    .limit(MESSAGES_PER_PAGE)
    .offset((query.page - 1) * MESSAGES_PER_PAGE);
  const open = await countOf(unanswered);
  return { open, total: isOpen ? open : await countOf(wanted), questions: rows.map(describeQuestion) };
}

export async function requireQuestion(reader: Reader, projectId: number, id: number): Promise<MessageInFull> {
  const [row] = await messagesInFull(reader).where(
    and(eq(reader.tables.messages.id, id), isQuestionOf(reader, projectId)),
  );
  if (!row) throw new Refusal("not_found", "This project has no such question.");
  return row;
}

/**
 * The first answer stands, and the same one again is a retry. `text` reaches the annotator as it is, so its "left" and
 * "right" must be theirs. A lead's text goes through `forReader` first; a reviewer has nothing to give away.
 */
export async function storeAnswer(tx: Transaction, actor: Actor, id: number, text: string): Promise<Question> {
  const { messages } = tx.tables;
  await lockUncounted(tx, actor.projectId);
  const row = await requireQuestion(tx, actor.projectId, id);
  if (row.sentAt !== null) {
    if (row.author === actor.name && row.text === text) return describeQuestion(row);
    throw new Refusal("conflict", `Nothing was sent, because ${row.author} has answered this question: ${row.text}`);
  }
  const answer = { text, author: actor.name, sentAt: Date.now() };
  await tx.update(messages).set(answer).where(eq(messages.id, id));
  return describeQuestion({ ...row, ...answer });
}
