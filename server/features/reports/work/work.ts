// What each person did in a range of days, to pay from. An answer belongs to the moment when it was first saved, and
// the time that a revision adds to the moment of that revision. So ranges add up, and a past one stays as it is.
import { and, count, eq, gte, lt } from "drizzle-orm";
import type { ReportOptions } from "../../../../shared/api/report-kinds.ts";
import { workReport as contract, type WorkDone, type WorkReport } from "../../../../shared/api/work.ts";
import { entryOf } from "../../../../shared/group.ts";
import { DEFAULT_MAX_MINUTES } from "../../../../shared/wording/work.ts";
import type { Project } from "../../../core/project/lock.ts";
import { publishedIn } from "../../../core/staging/published.ts";
import type { Reader } from "../../../db/database.ts";
import { byName } from "../people/agreement.ts";
import { answersGiven, type Revision } from "./given.ts";
import { daysOf, type Span, spanOf } from "./range.ts";

const FIGURES = contract.shape.total.keyof().options;

/** Its two times are in whole milliseconds, so that their sums are exact. */
type Tally = WorkDone;

const emptyTally = (): Tally => Object.fromEntries(FIGURES.map((name) => [name, 0])) as Tally;

const inSeconds = (tally: Tally): WorkDone => ({
  ...tally,
  seconds: tally.seconds / 1000,
  seconds_over_limit: tally.seconds_over_limit / 1000,
});

function addAnswer(tally: Tally, revisions: Revision[], { start, end }: Span, limitMs: number): void {
  let spent = 0;
  for (const [place, { kind, createdAt, seconds }] of revisions.entries()) {
    const before = spent;
    spent = Math.max(before, Math.round((seconds ?? 0) * 1000));
    if (createdAt === null || createdAt < start || createdAt >= end) continue;
    const paid = Math.min(spent, limitMs) - Math.min(before, limitMs);
    tally.seconds += paid;
    tally.seconds_over_limit += spent - before - paid;
    tally.over_limit += Number(before <= limitMs && spent > limitMs);
    if (place > 0) continue;
    tally.answers += 1;
    tally[kind] += 1;
    tally.untimed += Number(seconds === null);
    tally.withdrawn += Number(revisions.every(({ withdrawn }) => withdrawn));
  }
}

/** A skip has no time of its own, so it is dated by its lease. */
async function addPassedOver(
  reader: Reader,
  project: Project,
  { start, end }: Span,
  tallyOf: (member: number) => Tally,
): Promise<void> {
  for (const table of [reader.tables.assignments, reader.tables.slateAssignments]) {
    for (const [figure, at, condition] of [
      ["skips", table.leasedAt, eq(table.state, "skipped")],
      ["reports", table.reportedAt, undefined],
    ] as const) {
      const rows = await reader
        .select({ member: table.memberId, times: count() })
        .from(table)
        .where(and(publishedIn(table, project), condition, gte(at, start), lt(at, end)))
        .groupBy(table.memberId);
      for (const { member, times } of rows) tallyOf(member)[figure] += times;
    }
  }
}

export async function workReport(reader: Reader, project: Project, options: ReportOptions): Promise<WorkReport> {
  const { max_minutes = DEFAULT_MAX_MINUTES } = options;
  const days = daysOf(options);
  const span = spanOf(days);
  const tallies = new Map<number, Tally>();
  const tallyOf = (member: number): Tally => entryOf(tallies, member, emptyTally);
  for await (const answers of answersGiven(reader, project, span))
    for (const revisions of answers)
      addAnswer(tallyOf((revisions[0] as Revision).labeller), revisions, span, max_minutes * 60_000);
  await addPassedOver(reader, project, span, tallyOf);

  const { members } = reader.tables;
  const people = await reader.select().from(members).where(publishedIn(members, project));
  const active = people.filter(({ id }) => FIGURES.some((name) => tallyOf(id)[name] > 0)).sort(byName);
  const total = emptyTally();
  for (const { id } of active) for (const name of FIGURES) total[name] += tallyOf(id)[name];
  return {
    from: days.from ?? null,
    to: days.to ?? null,
    time_zone: days.time_zone,
    max_minutes,
    total: inSeconds(total),
    annotators: active.map(({ id, name, role, userId }) => ({
      name,
      ...inSeconds(tallyOf(id)),
      excluded: project.exclusions.members.includes(id),
      removed: userId !== null && role === null,
    })),
  };
}
