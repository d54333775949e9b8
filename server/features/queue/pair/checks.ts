// Pairs that measure an annotator during real work: hidden checks, and repeats with the sides swapped.

import { randomInt } from "node:crypto";
import { and, asc, desc, eq, gte, inArray, isNotNull, isNull, ne, or, type SQL, sql } from "drizzle-orm";
import type { Order } from "../../../../shared/orientation.ts";
import { winnerOf } from "../../../../shared/scales.ts";
import { atMost } from "../../../../shared/stats/binomial.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Member } from "../../../core/project/members.ts";
import { inTasks, mayDo, type TaskFilter, tasksFor } from "../../../core/project/task-filter.ts";
import type { Pair } from "../../../core/state/pair-state.ts";
import { param, prepared, type Reader } from "../../../db/database.ts";
import type { Purpose } from "../../../db/schema/labels.ts";
import type { QueueSession } from "../session.ts";
import { isUnplanned } from "./assignments.ts";

const OWED_SHARE = 0.2;
const PAUSE_LEVEL = 0.01;
const FEWEST_WRONG_TO_PAUSE = 3;
/** A repeat comes from this many labels back, or more, so that it is not simply remembered. */
const REPEAT_GAP = 10;

/** The purposes that look like real work to the annotator. */
export const HIDDEN: Purpose[] = ["check", "repeat"];

export interface PairChoice {
  pairId: number;
  task: string | null;
  purpose: Purpose;
  shown: Order;
}

export const randomOrder = (): Order => (randomInt(2) === 0 ? "ab" : "ba");
const happens = (share: number): boolean => share > 0 && randomInt(1e6) < share * 1e6;
export const anyOf = <T>(items: T[]): T | undefined => (items.length > 0 ? items[randomInt(items.length)] : undefined);

/** A pair that is reported or discarded measures nobody: it is neither given nor scored. */
export const isSetAside = ({ reported, decision }: Pick<Pair, "reported" | "decision">): boolean =>
  reported || decision === "discard";

export const isKept = ({ tables: { pairs } }: Reader): SQL | undefined =>
  or(isNull(pairs.decision), ne(pairs.decision, "discard"));

/** The opposite of `isSetAside`. */
export const isInUse = (reader: Reader): SQL | undefined =>
  and(eq(reader.tables.pairs.reported, false), isKept(reader));

const TASKS_GIVEN: TaskFilter<SQL> = { only: param("only"), barred: param("barred") };

export function knownPairs(
  reader: Reader,
  projectId: number | SQL,
  use: "practice" | "test" | "check",
  tasks: TaskFilter<string | SQL>,
  open: SQL,
) {
  const { pairs } = reader.tables;
  const isKnown = and(eq(pairs.projectId, projectId), isNotNull(pairs.knownUse), eq(pairs.knownUse, use));
  return reader
    .select({ pairId: pairs.id, task: pairs.task })
    .from(pairs)
    .where(and(isKnown, isInUse(reader), inTasks(pairs.task, tasks), open))
    .orderBy(asc(pairs.id))
    .limit(100);
}

const owedTo = prepared((reader: Reader) => {
  const { assignments, pairs } = reader.tables;
  const stillApplies = and(
    isInUse(reader),
    inTasks(pairs.task, TASKS_GIVEN),
    or(eq(assignments.purpose, "repeat"), eq(assignments.purpose, pairs.knownUse)),
  );
  return reader
    .select({ pairId: pairs.id, task: pairs.task, purpose: assignments.purpose, shown: assignments.shown })
    .from(assignments)
    .innerJoin(pairs, eq(pairs.id, assignments.pairId))
    .where(and(eq(assignments.memberId, param("member")), sql`${assignments.state} = 'owed'`, stillApplies))
    .orderBy(asc(assignments.labelledAt))
    .limit(1)
    .prepare("check_owed_to");
});

/** A skipped check or repeat that is due again, mixed in among the other skipped pairs. */
export async function owedCheck(
  reader: Reader,
  project: Project,
  member: Member,
  hasOtherWork: boolean,
): Promise<PairChoice | undefined> {
  if (hasOtherWork && !happens(OWED_SHARE)) return undefined;
  return (await owedTo(reader).execute({ member: member.id, ...tasksFor(project, member) }))[0];
}

const unseenChecks = prepared((reader: Reader) => {
  const { assignments, pairs, labels } = reader.tables;
  const member = param("member");
  const unseen = sql`(select count(*) from ${assignments} where ${assignments.pairId} = ${pairs.id}
      and ${assignments.memberId} = ${member} and ${assignments.state} <> 'released') = 0
    and (select count(*) from ${labels} where ${labels.pairId} = ${pairs.id} and ${labels.labeller} = ${member}) = 0`;
  return knownPairs(reader, param("project"), "check", TASKS_GIVEN, unseen).prepare("unseen_checks");
});

/** Now and then, a hidden check or a repeat to give in place of the next pair. */
export async function occasionalCheck(
  reader: Reader,
  project: Project,
  member: Member,
): Promise<PairChoice | undefined> {
  const { check_share, repeat_share } = project.settings;
  const check =
    happens(check_share) &&
    anyOf(await unseenChecks(reader).execute({ project: project.id, member: member.id, ...tasksFor(project, member) }));
  if (check) return { ...check, purpose: "check", shown: randomOrder() };
  if (!happens(repeat_share)) return undefined;

  const { assignments, pairs, messages } = reader.tables;
  const discussed = sql`select count(*) from ${messages} where ${messages.assignmentId} = ${assignments.id}`;
  const recent = await reader
    .select({
      pairId: pairs.id,
      task: pairs.task,
      purpose: assignments.purpose,
      shown: assignments.shown,
      reported: pairs.reported,
      decision: pairs.decision,
      revealed: assignments.revealed,
      messages: sql`(${discussed})`.mapWith(Number),
    })
    .from(assignments)
    .innerJoin(pairs, eq(pairs.id, assignments.pairId))
    .where(and(eq(assignments.memberId, member.id), eq(assignments.state, "done")))
    .orderBy(desc(assignments.labelledAt), desc(assignments.id))
    .limit(10 * REPEAT_GAP);
  const repeated = await reader
    .select({ pairId: assignments.pairId })
    .from(assignments)
    .where(
      and(
        eq(assignments.memberId, member.id),
        eq(assignments.purpose, "repeat"),
        inArray(
          assignments.pairId,
          recent.map(({ pairId }) => pairId),
        ),
      ),
    );
  const candidates = recent
    .slice(REPEAT_GAP)
    .filter((each) => mayDo(project, member, each.task))
    // Someone who has been told something about a pair, or may be, would not answer it afresh.
    .filter(({ revealed, messages }) => !revealed && messages === 0)
    .filter(
      (each) => each.purpose === "planned" && !isSetAside(each) && !repeated.some((row) => row.pairId === each.pairId),
    );
  const earlier = anyOf(candidates);
  return (
    earlier && {
      pairId: earlier.pairId,
      task: earlier.task,
      purpose: "repeat",
      shown: earlier.shown === "ab" ? "ba" : "ab",
    }
  );
}

export type Score = { right: number; of: number };
type Mark = { task: string | null; isRight: boolean };

export const scoreOf = (marks: Mark[]): Score => ({
  right: marks.filter(({ isRight }) => isRight).length,
  of: marks.length,
});

/** How someone did on each pair that still has that use. In the test, a skipped pair is a wrong answer. */
export async function marksOn(reader: Reader, member: Member, use: "test" | "check", since = 0): Promise<Mark[]> {
  const { assignments, pairs, labels } = reader.tables;
  const rows = await reader
    .select({
      id: pairs.id,
      task: pairs.task,
      state: assignments.state,
      known: pairs.knownWinner,
      rating: labels.rating,
    })
    .from(assignments)
    .innerJoin(pairs, and(eq(pairs.id, assignments.pairId), eq(pairs.knownUse, use), isInUse(reader)))
    .leftJoin(
      labels,
      and(eq(labels.pairId, pairs.id), eq(labels.assignmentId, assignments.id), eq(labels.purpose, use)),
    )
    .where(
      and(
        eq(assignments.memberId, member.id),
        isUnplanned(reader),
        eq(assignments.purpose, use),
        inArray(assignments.state, use === "test" ? ["done", "skipped"] : ["done"]),
        use === "check" ? gte(assignments.labelledAt, since) : undefined,
      ),
    )
    .orderBy(asc(labels.id));
  const latest = [...new Map(rows.map((row) => [row.id, row])).values()]
    // A check that was answered only after advice has no label with this purpose.
    .filter(({ rating }) => use === "test" || rating !== null);
  return latest.map(({ task, state, known, rating }) => ({
    task,
    isRight: state === "done" && rating !== null && winnerOf(rating) === known,
  }));
}

/** True only if so few right answers would be very unlikely for someone at the pass mark. One slip pauses nobody. */
export function failsChecks({ right, of }: Score, passMark: number): boolean {
  return of - right >= FEWEST_WRONG_TO_PAUSE && atMost(right, of, passMark) < PAUSE_LEVEL;
}

export async function pauseIfFailingChecks(session: QueueSession): Promise<void> {
  const { tx, project, member } = session;
  if (!project.settings.pause_on_checks || member.standing === "paused") return;
  const score = scoreOf(await marksOn(tx, member, "check", member.admittedAt));
  if (failsChecks(score, project.settings.pass_mark))
    await session.setStanding("paused", { type: "paused_for_checks", ...session.subject, ...score });
}
