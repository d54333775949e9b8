// The answers that people gave in the app, each with all its revisions. Unlike the readers in core/answers, these keep
// what was excluded or withdrawn, since the work was done, and leave out what was imported.
import { and, asc, eq, gte, isNotNull, lt, sum } from "drizzle-orm";
import type { AnswerKind } from "../../../../shared/api/work.ts";
import { groupBy } from "../../../../shared/group.ts";
import { isOfQualification, type Label, revisionColumnsOf } from "../../../core/answers/labels.ts";
import { idsOf } from "../../../core/content/scan.ts";
import type { Project } from "../../../core/project/lock.ts";
import { publishedIn } from "../../../core/staging/published.ts";
import { among, type Reader } from "../../../db/database.ts";
import type { Purpose } from "../../../db/schema/labels.ts";
import { inSlices } from "../../import/write-content.ts";
import type { Span } from "./range.ts";

export interface Revision {
  labeller: number;
  kind: AnswerKind;
  createdAt: number | null;
  /** The time on this answer so far, since the page's stopwatch goes on from the revision before. */
  seconds: number | null;
  withdrawn: boolean;
}

/** Each answer is its revisions, oldest first. */
type Answers = Iterable<Revision[]>;

const KIND_OF: Record<Purpose, AnswerKind> = {
  planned: "pairs",
  follow_up: "pairs",
  practice: "practice",
  test: "test",
  check: "checks",
  repeat: "repeats",
};

/** A test that a lead has someone take again uses the same assignments, so only the log tells it from a revision. */
async function attemptsIn(reader: Reader, project: Project): Promise<(member: number, at: number) => number> {
  const { events } = reader.tables;
  const changes = await reader
    .select({ at: events.at, payload: events.payload })
    .from(events)
    .where(and(eq(events.projectId, project.id), eq(events.type, "standing_changed")));
  const retests = changes.filter(({ payload }) => payload?.action === "retest");
  const byMember = groupBy(retests, ({ payload }) => payload?.member_id);
  return (member, at) => byMember.get(member)?.filter((retest) => retest.at < at).length ?? 0;
}

/** After advice, a label on a check or a repeat is stored as practice. It is still part of the answer that was asked for. */
async function purposesOfLeases(reader: Reader, rows: Pick<Label, "assignmentId" | "purpose">[]) {
  const { id, purpose } = reader.tables.assignments;
  const ids = rows.flatMap((row) => (row.purpose === "practice" ? (row.assignmentId ?? []) : []));
  const leases = await reader.select({ id, purpose }).from(reader.tables.assignments).where(among(id, ids));
  return new Map<number | null, Purpose>(leases.map((lease) => [lease.id, lease.purpose]));
}

async function* labelsGiven(reader: Reader, project: Project, { start, end }: Span): AsyncGenerator<Answers> {
  const { labels } = reader.tables;
  const attemptOf = await attemptsIn(reader, project);
  const isWithin = and(gte(labels.createdAt, start), lt(labels.createdAt, end));
  const touched = await reader
    .selectDistinct({ id: labels.pairId })
    .from(labels)
    .where(and(publishedIn(labels, project), isNotNull(labels.assignmentId), isWithin))
    .orderBy(asc(labels.pairId));
  for (const ids of inSlices(idsOf(touched))) {
    const byPair = await revisionColumnsOf(reader, project, ids, ["assignmentId", "createdAt", "seconds"]);
    const rows = [...byPair.values()].flat().filter(({ assignmentId }) => assignmentId !== null);
    const askedAs = await purposesOfLeases(reader, rows);
    for (const row of rows) row.purpose = askedAs.get(row.assignmentId) ?? row.purpose;
    yield groupBy(
      rows.map((row) => Object.assign(row, { kind: KIND_OF[row.purpose] })),
      (row) =>
        isOfQualification(row)
          ? `${row.assignmentId} ${attemptOf(row.labeller, row.createdAt ?? 0)}`
          : row.assignmentId,
    ).values();
  }
}

async function rankingsGiven(reader: Reader, project: Project): Promise<Answers> {
  const { rankings, labels } = reader.tables;
  const { id, labeller, rubricId, places, createdAt, withdrawn } = rankings;
  const rows = await reader
    .select({ id, labeller, rubricId, places, createdAt, withdrawn })
    .from(rankings)
    .where(and(publishedIn(rankings, project), isNotNull(rubricId)))
    .orderBy(asc(id));
  if (rows.length === 0) return [];
  // A ranking's time is shared out among the labels that it implies.
  const times = await reader
    .select({ id: labels.rankingId, seconds: sum(labels.seconds).mapWith(Number) })
    .from(labels)
    .where(and(publishedIn(labels, project), isNotNull(labels.rankingId), isNotNull(labels.seconds)))
    .groupBy(labels.rankingId);
  const secondsOf = new Map(times.map((row) => [row.id, row.seconds]));
  return groupBy(
    rows.map((row) => ({ ...row, kind: "rankings" as const, seconds: secondsOf.get(row.id) ?? null })),
    (row) => `${row.labeller} ${row.rubricId} ${row.places.flat().sort()}`,
  ).values();
}

async function gradesGiven(reader: Reader, project: Project): Promise<Answers> {
  const { grades, slateAssignments: taken } = reader.tables;
  const { labeller, rubricId, responseId, createdAt, seconds, withdrawn } = grades;
  const rows = await reader
    .select({ labeller, rubricId, responseId, createdAt, seconds, withdrawn })
    .from(grades)
    .where(and(publishedIn(grades, project), isNotNull(rubricId)))
    .orderBy(asc(grades.id));
  // An earlier version kept a grade's time on its assignment alone.
  const leases = rows.some((row) => row.seconds === null)
    ? await reader
        .select({ member: taken.memberId, shown: taken.shown, at: taken.answeredAt, seconds: taken.seconds })
        .from(taken)
        .where(and(publishedIn(taken, project), isNotNull(taken.seconds)))
    : [];
  const onLease = new Map(leases.map((lease) => [`${lease.member} ${lease.shown} ${lease.at}`, lease.seconds]));
  return groupBy(
    rows.map((row) => ({
      ...row,
      kind: "grades" as const,
      seconds: row.seconds ?? onLease.get(`${row.labeller} ${row.responseId} ${row.createdAt}`) ?? null,
    })),
    (row) => `${row.labeller} ${row.rubricId} ${row.responseId}`,
  ).values();
}

async function reviewsGiven(reader: Reader, project: Project): Promise<Answers> {
  const { reviews } = reader.tables;
  const rows = await reader
    .select({ labeller: reviews.memberId, createdAt: reviews.reviewedAt, seconds: reviews.seconds })
    .from(reviews)
    .where(and(publishedIn(reviews, project), eq(reviews.state, "done")));
  return rows.map((row) => [{ ...row, kind: "reviews", withdrawn: false }]);
}

/** At least the answers that have a revision within the span. */
export async function* answersGiven(reader: Reader, project: Project, span: Span): AsyncGenerator<Answers> {
  yield* labelsGiven(reader, project, span);
  for (const read of [rankingsGiven, gradesGiven, reviewsGiven]) yield await read(reader, project);
}
