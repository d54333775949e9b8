// What waits for one person's review: annotators' questions first, since someone is waiting for each, and then pairs.
import { aliasedTable, and, asc, count, desc, eq, type SQL, type Subquery, sql } from "drizzle-orm";
import type { WorkLeft } from "../../../shared/api/review.ts";
import type { Order } from "../../../shared/orientation.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import { inTasks, taskFilter } from "../../core/project/task-filter.ts";
import { hasRows, only, type Reader } from "../../db/database.ts";
import type { Row } from "../../db/schema/index.ts";
import { AWAITS_REVIEW } from "../../db/schema/pairs.ts";
import { isOpenQuestion } from "../feedback/questions.ts";

/** Counting stops here, so that it costs the same at any size. */
const MOST_COUNTED = 500;

export type Review = Row<"reviews">;
export type Reviewer = Pick<Member, "id" | "projectId" | "role" | "tasks">;
/** `shown` is set for a question, which is shown as its author saw it. */
export type Subject = Pick<Review, "pairId" | "questionId"> & { task: string | null; shown?: Order };

const none = (rows: SQL): SQL => sql`(select count(*) from ${rows}) = 0`;

/**
 * Nobody reviews a pair that they labelled. A reviewer who was an annotator can still answer any assignment that they
 * were given, so those pairs are kept from them too: they could label one after reading other people's labels.
 */
function isUnlabelledBy({ tables: { pairs, labels, assignments } }: Reader, { id, role }: Reviewer): SQL | undefined {
  return and(
    none(sql`${labels} where ${labels.pairId} = ${pairs.id} and ${labels.labeller} = ${id}`),
    role === "lead"
      ? undefined
      : none(sql`${assignments} where ${assignments.pairId} = ${pairs.id} and ${assignments.memberId} = ${id}`),
  );
}

/** `question` is a question's id, or 0 for the pair itself. "+ 0" keeps the planner on the index by pair. */
function reviewsOf({ tables: { pairs, reviews } }: Reader, reviewer: Reviewer, question: SQL, states: SQL): SQL {
  return sql`${reviews} where ${reviews.pairId} = ${pairs.id} and ${reviews.memberId} + 0 = ${reviewer.id}
    and coalesce(${reviews.questionId}, 0) = ${question} and ${reviews.state} in (${states})`;
}

/** Other people's unexpired leases on a pair. */
export const isHeldByOthers = ({ tables: { reviews } }: Reader, { id }: Reviewer): SQL =>
  sql`${reviews.memberId} <> ${id} and ${reviews.state} = 'held' and ${reviews.expiresAt} >= ${Date.now()}`;

/** `left` is all that the person could still be given. `free` is what they could be given now. */
function isOpenTo(reader: Reader, reviewer: Reviewer, question: SQL, scope: "left" | "free"): SQL | undefined {
  const { pairs, reviews } = reader.tables;
  if (scope === "left") return none(reviewsOf(reader, reviewer, question, sql`'skipped'`));
  return and(
    none(reviewsOf(reader, reviewer, question, sql`'skipped', 'held'`)),
    none(sql`${reviews} where ${reviews.pairId} = ${pairs.id} and ${isHeldByOthers(reader, reviewer)}`),
  );
}

/** A question on a hidden check or an easy pair is given out like any other, or its silence would reveal the pair. */
function questionsFor(reader: Reader, reviewer: Reviewer, where: SQL | undefined) {
  const { messages, assignments, pairs } = reader.tables;
  // Under another name, because `isUnlabelledBy` reads the same table.
  const asked = aliasedTable(assignments, "asked");
  const isTheirs = and(inTasks(pairs.task, taskFilter(reviewer, [])), isUnlabelledBy(reader, reviewer));
  return reader
    .select({ pairId: asked.pairId, questionId: messages.id, task: pairs.task, shown: asked.shown })
    .from(messages)
    .innerJoin(asked, eq(asked.id, messages.assignmentId))
    .innerJoin(pairs, eq(pairs.id, asked.pairId))
    .where(and(isOpenQuestion(reader, reviewer.projectId), isTheirs, eq(pairs.onHold, false), where));
}

function pairsFor(reader: Reader, reviewer: Reviewer, where: SQL | undefined) {
  const { pairs } = reader.tables;
  const { id: pairId, task, priority, reported, fingerprint } = pairs;
  return reader
    .select({ pairId, task, priority, reported, fingerprint })
    .from(pairs)
    .where(and(eq(pairs.projectId, reviewer.projectId), AWAITS_REVIEW, isUnlabelledBy(reader, reviewer), where));
}

/** One condition for each range of an index that holds the reviewer's pairs. */
const rangesOf = ({ tables: { pairs } }: Reader, { tasks }: Reviewer): (SQL | undefined)[] =>
  tasks?.map((task) => eq(pairs.task, task)) ?? [undefined];

/**
 * Higher priorities go first, and within one the reported pairs, which hold up labelling. The rest follow the hash of
 * their content, so that a half-finished review is a fair sample and the order says nothing of the file.
 */
export async function nextSubject(reader: Reader, reviewer: Reviewer): Promise<Subject | undefined> {
  const { messages, pairs } = reader.tables;
  const [question] = await questionsFor(reader, reviewer, isOpenTo(reader, reviewer, sql`${messages.id}`, "free"))
    .orderBy(desc(pairs.priority), asc(messages.id))
    .limit(1);
  if (question) return question;

  const isFree = isOpenTo(reader, reviewer, sql`0`, "free");
  const firsts = await Promise.all(
    rangesOf(reader, reviewer).map((range) =>
      pairsFor(reader, reviewer, and(range, isFree))
        .orderBy(desc(pairs.priority), desc(pairs.reported), desc(pairs.fingerprint))
        .limit(1),
    ),
  );
  const [first] = firsts
    .flat()
    .sort(
      (one, other) =>
        other.priority - one.priority ||
        Number(other.reported) - Number(one.reported) ||
        other.fingerprint.localeCompare(one.fingerprint),
    );
  return first && { pairId: first.pairId, questionId: null, task: first.task };
}

/** Whether a review's subject still waits for this person, whoever holds it. */
export function isWaiting(reader: Reader, reviewer: Reviewer, { pairId, questionId }: Review): Promise<boolean> {
  const { messages, pairs } = reader.tables;
  if (questionId !== null) return hasRows(questionsFor(reader, reviewer, eq(messages.id, questionId)));
  // Without the project, so that the planner takes the pair's own key and not the index of waiting pairs.
  const isTheirs = and(inTasks(pairs.task, taskFilter(reviewer, [])), isUnlabelledBy(reader, reviewer));
  return hasRows(
    reader
      .select({ id: pairs.id })
      .from(pairs)
      .where(and(eq(pairs.id, pairId), AWAITS_REVIEW, isTheirs)),
  );
}

export async function workLeft(reader: Reader, reviewer: Reviewer): Promise<WorkLeft> {
  const { messages, pairs: table } = reader.tables;
  const counted = async (rows: Subquery): Promise<number> => only(await reader.select({ n: count() }).from(rows)).n;
  const isLeft = (question: SQL) => isOpenTo(reader, reviewer, question, "left");
  const questions = await counted(
    questionsFor(reader, reviewer, isLeft(sql`${messages.id}`))
      .limit(MOST_COUNTED)
      .as("open"),
  );
  let pairs = 0;
  for (const range of rangesOf(reader, reviewer))
    pairs += await counted(
      pairsFor(reader, reviewer, and(range, isLeft(sql`0`)))
        // The order keeps PostgreSQL on the index. With only a limit, it may read the whole table.
        .orderBy(desc(table.priority), desc(table.reported), desc(table.fingerprint))
        .limit(MOST_COUNTED - pairs)
        .as("waiting"),
    );
  return { pairs, questions, at_least: Math.max(pairs, questions) === MOST_COUNTED };
}

export const isPausedIn = ({ exclusions }: Project, { id, standing }: Member): boolean =>
  standing === "paused" || exclusions.members.includes(id);
