import type { LookAhead, QueueReply } from "../../../shared/api/labelling.ts";
import { answersLeft } from "../../core/project/members.ts";
import { announceStudyAnswer } from "../../core/state/study-answers.ts";
import type { Database } from "../../db/database.ts";
import { ALL_WORK } from "./kinds.ts";
import { hold, release } from "./leases.ts";
import { whyEmpty } from "./outlook.ts";
import { qualificationOf } from "./pair/qualification.ts";
import { showAssignment } from "./pair/screen.ts";
import { pairWork } from "./pair/work.ts";
import { type MemberRef, QueueSession } from "./session.ts";
import { showSlate } from "./slates/screen.ts";
import { slateWork } from "./slates/work.ts";

/** Does `act` and leases the next items in one transaction, so that an answer and what follows it cost one commit. */
export async function actAndAdvance(
  db: Database,
  who: MemberRef,
  { ahead, slates: takesSlates }: LookAhead,
  act?: (session: QueueSession) => Promise<void>,
): Promise<QueueReply> {
  const { session, pairs, slates } = await QueueSession.run(db, who, async (session) => {
    session.isIdle = !act;
    await act?.(session);
    // Answers that were on their way when someone became a reviewer are stored, but a reviewer is given no work here.
    if (session.member.role === "reviewer") return { session, pairs: [], slates: [] };
    const pairs = await hold(session, pairWork, 1 + ahead);
    return { session, pairs, slates: takesSlates ? await hold(session, slateWork, 1 + ahead, pairs.length) : [] };
  });

  const { project, member, pausedFor } = session;
  // The labelling page always asks for work ahead, and a person must never wait for a study.
  if (session.bearsOnStudy) await announceStudyAnswer(db, project.id, ahead === 0);
  const [assignment = null, ...upcoming] = await Promise.all(pairs.map((row) => showAssignment(db.read, project, row)));
  const reply: QueueReply = {
    state: "labelling",
    assignment,
    upcoming: ahead > 0 ? upcoming : undefined,
    slates: takesSlates ? await Promise.all(slates.map((row) => showSlate(db.read, row))) : undefined,
    qualified: qualificationOf(project, member),
    labelled: member.labelled,
    quota: member.quota ? { cap: member.quota.cap, left: answersLeft(member) } : undefined,
    lease_seconds: project.settings.lease_seconds,
  };
  if (assignment || slates.length > 0) return reply;
  if (pausedFor) return { ...reply, state: "paused", paused_for: pausedFor };
  if (reply.quota?.left === 0) return { ...reply, state: "finished" };
  return { ...reply, ...(await whyEmpty(db.read, project, member, takesSlates)) };
}

export function revisitSkipped(db: Database, who: MemberRef): Promise<void> {
  return QueueSession.run(db, who, async (session) => {
    for (const work of ALL_WORK) await work.revisitSkipped(session);
  });
}

/** Releases everything but the item on screen. */
export function releaseUpcoming(db: Database, who: MemberRef): Promise<void> {
  return QueueSession.run(db, who, async (session) => {
    let keep = 1;
    for (const work of ALL_WORK) {
      const held = await work.leases.heldBy(session.tx, who.memberId);
      await release(session, work, held.slice(keep));
      if (held.length > 0) keep = 0;
    }
  });
}
