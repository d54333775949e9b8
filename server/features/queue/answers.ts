// What happens when a label, a ranking or a grade arrives: retries, revisions and late answers.

import { LABEL_CLOSED } from "../../../shared/answer.ts";
import type { Submission } from "../../../shared/api/labelling.ts";
import { MAX_SECONDS } from "../../../shared/limits.ts";
import { Refusal } from "../../errors.ts";
import { isQualifying, release, reread } from "./leases.ts";
import { isClosed } from "./pair/assignments.ts";
import { isFinal } from "./pair/qualification.ts";
import type { QueueSession } from "./session.ts";
import type { Item, Lease, LeaseChange, Work } from "./work.ts";

/** The submissions that were stored through one lease. */
interface Earlier {
  submissions: string[];
  withdrawn: string[];
  latest?: { submission?: string; inWords: string };
}

/** An answer that is valid for its lease. */
export interface Answer {
  /**
   * Stands in for a missing submission id. `reportedAt` is set if the item has come back after this person reported
   * it, so that giving the withdrawn answer again is not taken for a retry.
   */
  digest(reportedAt: number | false): string;
  earlier(): Promise<Earlier>;
  /** Returns what else changes on the lease, or undefined if this submission was stored before. */
  store(submission: string, seconds: number | null, now: number): Promise<LeaseChange | undefined>;
  /** Runs once the lease is marked as done. */
  afterwards?(): Promise<void>;
}

/** An answer is accepted whatever has become of its lease. A retry changes nothing. */
export async function submitAnswer<L extends Lease, I extends Item, Body extends Submission>(
  session: QueueSession,
  work: Work<L, I>,
  found: L,
  body: Body,
  validate: (session: QueueSession, lease: L, item: I, body: Body) => Promise<Answer>,
): Promise<void> {
  const { tx, project, member } = session;
  const [lease, item] = await reread(session, work, found);
  const answer = await validate(session, lease, item, body);
  const submission = body.submission_id ?? answer.digest((lease.state !== "reported" && lease.reportedAt) || false);
  // The usual case, a first answer on a held lease, replaces nothing and so needs no query.
  if (lease.state !== "held" || body.revises) {
    const earlier = await answer.earlier();
    if (earlier.submissions.includes(submission)) return;
    if (isFinal(member, lease)) throw new Refusal("conflict", "The test is over, so its answers cannot be changed.");
    if (isClosed(lease)) throw new Refusal("conflict", LABEL_CLOSED);
    refuseStaleRevision(body, earlier);
  }

  const now = Date.now();
  const change = await answer.store(submission, secondsOf(body, lease.leasedAt, now), now);
  if (!change) return;
  if (lease.state !== "done") session.countAnswers(1, isQualifying(lease));
  await work.update(session, [lease], { ...change, state: "done" }, item);
  if (lease.state !== "held" && !project.exclusions.rubrics.includes(lease.rubricId)) {
    // The answer is late, and they may have been given the item again under a newer rubric. They need not answer twice.
    const again = (await work.leases.heldBy(tx, member.id)).filter((each) => work.isSameWork(each, lease));
    await release(session, work, again);
  }
  await answer.afterwards?.();
}

/** Refuses to replace an answer that the author was not looking at, or to bring back one that they have withdrawn. */
function refuseStaleRevision({ revises }: Submission, { withdrawn, latest }: Earlier): void {
  if (latest && revises !== undefined && revises !== latest.submission)
    throw new Refusal("conflict", `You have saved another answer since, in another tab or browser: ${latest.inWords}.`);
  if (revises && withdrawn.includes(revises))
    throw new Refusal(
      "conflict",
      "You have reported this since, in another tab or browser, which withdrew your answer.",
    );
}

/** If the client sent no time, it is the age of the lease. Null if that is impossible, as after the clock was set. */
function secondsOf({ seconds }: Submission, leasedAt: number, now: number): number | null {
  const taken = seconds ?? (now - leasedAt) / 1000;
  return taken >= 0 && taken <= MAX_SECONDS ? taken : null;
}
