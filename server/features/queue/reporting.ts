import { and, desc, eq, gt, isNotNull, notInArray } from "drizzle-orm";
import { LABEL_CLOSED } from "../../../shared/answer.ts";
import { QUALIFICATION } from "../../core/answers/labels.ts";
import { hasOpenReport } from "../../core/state/reported.ts";
import { Refusal } from "../../errors.ts";
import { isQualifying } from "./leases.ts";
import { isClosed } from "./pair/assignments.ts";
import type { QueueSession } from "./session.ts";
import type { Lease, Work } from "./work.ts";

/** Someone is paused once so many `reports` are among their `latest` reports and answers. */
const TOO_MANY = [
  { reports: 5, latest: 5 },
  { reports: 10, latest: 20 },
];
const LOOK_BACK = Math.max(...TOO_MANY.map(({ latest }) => latest));

const isPersonPaused = ({ pausedFor }: QueueSession): boolean => pausedFor !== undefined && pausedFor !== "project";

/** The item leaves the queue and gold until a lead has looked at it, and the person's own answer is withdrawn. */
export async function report(session: QueueSession, work: Work, found: Lease, reason: string): Promise<void> {
  const lease = await work.leases.read(session.tx, found.id);
  const { state } = lease;
  // A retry must not report the item again after a lead has dismissed the report, which releases the lease.
  if ((state === "reported" || state === "released") && work.wasReportedFor(lease, reason)) return;
  if (isClosed(lease)) throw new Refusal("conflict", LABEL_CLOSED);
  // Otherwise someone who has been paused could go back over their answers and take all those items out of gold.
  if (isPersonPaused(session) && (state === "done" || state === "skipped"))
    throw new Refusal("conflict", "You cannot report earlier work while your labelling is paused. Tell the lead.");

  // An answer in the qualification or on a revealed pair is kept, or reporting would be a way to take back a wrong one.
  if (!isQualifying(lease) && !("revealed" in lease && lease.revealed))
    session.countAnswers(-(await work.withdrawAnswers(session, lease)), false);
  const isKept = isQualifying(lease) && state === "done";
  await work.storeReport(session, lease, {
    state: isKept ? "done" : "reported",
    report: reason,
    reportedAt: Date.now(),
  });
  await pauseIfTooMany(session);
}

/**
 * Each report takes work from everyone, so one person, or one browser that lacks a codec, could empty the queue.
 * Only what came after a lead last admitted them counts, and no report that a lead has closed.
 */
async function pauseIfTooMany(session: QueueSession): Promise<void> {
  const { tx, project, member } = session;
  if (isPersonPaused(session)) return;
  const { assignments: ofPairs, slateAssignments: ofSlates } = tx.tables;
  const outsideQualification = notInArray(ofPairs.purpose, QUALIFICATION);
  const kinds = [
    [ofPairs, ofPairs.labelledAt, eq(ofPairs.state, "done"), false],
    [ofSlates, ofSlates.answeredAt, eq(ofSlates.state, "done"), false],
    [ofPairs, ofPairs.reportedAt, and(hasOpenReport(tx), outsideQualification), true],
    [ofSlates, ofSlates.reportedAt, isNotNull(ofSlates.report), true],
  ] as const;
  const acts: { at: number; isReport: boolean }[] = [];
  for (const [table, at, condition, isReport] of kinds) {
    const rows = await tx
      .select({ at })
      .from(table)
      .where(and(eq(table.projectId, project.id), eq(table.memberId, member.id), gt(at, member.admittedAt), condition))
      .orderBy(desc(at))
      .limit(LOOK_BACK);
    acts.push(...rows.map((row) => ({ at: row.at ?? 0, isReport })));
  }
  acts.sort((first, second) => second.at - first.at);
  const reached = TOO_MANY.find(
    ({ reports, latest }) => acts.slice(0, latest).filter((act) => act.isReport).length >= reports,
  );
  if (reached)
    await session.setStanding("many_reports", {
      type: "paused_for_reports",
      ...session.subject,
      reports: reached.reports,
      of: Math.min(reached.latest, acts.length),
    });
}
