import { FAILED_TO_LOAD } from "../../../shared/answer.ts";
import { mediaOf } from "../../../shared/content.ts";
import { readProject } from "../../core/project/lock.ts";
import { joinProject } from "../../core/project/members.ts";
import type { Database } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { Grants, Routes } from "../../http/route.ts";
import { sendMedia } from "../../http/send-media.ts";
import { finishPlace } from "../accounts/crowds/outcomes.ts";
import { submitAnswer } from "./answers.ts";
import { historyJob } from "./history.ts";
import { workOf } from "./kinds.ts";
import { skip, unskip } from "./leases.ts";
import { ownLabel, validateLabel } from "./pair/label.ts";
import { pairWork } from "./pair/work.ts";
import { actAndAdvance, releaseUpcoming, revisitSkipped } from "./queue.ts";
import { report } from "./reporting.ts";
import type { MemberRef } from "./session.ts";
import { ownSlateAnswer, validateSlateAnswer } from "./slates/answers.ts";
import { slateWork } from "./slates/work.ts";
import type { Lease } from "./work.ts";

/** An admin becomes a member by starting to label. */
export async function labellerOf(db: Database, { project, member, caller }: Grants["member"]): Promise<MemberRef> {
  if (caller.scope?.role === "reviewer") throw new Refusal("forbidden", "A reviewer's token cannot be used to label.");
  const { id } = member ?? (await db.write((tx) => joinProject(tx, project.id, caller, "lead")));
  return { projectId: project.id, memberId: id };
}

export const labellingRoutes: Routes = (route, { db, media }) => {
  const memberOf = (call: Grants["member"]): Promise<MemberRef> => labellerOf(db, call);
  const panesOf = async (lease: Lease) => (await workOf(lease).screenOf(db.read, lease)).places;

  async function lacksMedia(lease: Lease): Promise<boolean> {
    for (const { file } of Object.values(await panesOf(lease)).flatMap((content) => mediaOf(content ?? [])))
      if (!file || (await media.sizeOfView(lease.projectId, file).catch(() => null)) === null) return true;
    return false;
  }

  route("POST /api/projects/:project/next", async (call) => actAndAdvance(db, await memberOf(call), call.query));

  route("POST /api/projects/:project/revisit-skipped", async (call) => revisitSkipped(db, await memberOf(call)));

  route("POST /api/projects/:project/release", async (call) => releaseUpcoming(db, await memberOf(call)));

  route("POST /api/projects/:project/finish", async (call) => {
    if (!call.member?.quota)
      throw new Refusal("forbidden", "You did not join through a crowd link, so there is no code.");
    const who = await memberOf(call);
    const { state, skipped = 0 } = await actAndAdvance(db, who, { ahead: 0, slates: true });
    return finishPlace(db, who, state === "labelling" || skipped > 0);
  });

  route("GET /api/projects/:project/history", async (call) => call.runJob(historyJob, await memberOf(call)));

  route("GET /api/assignments/:assignment", async ({ assignment: lease }) =>
    "slateId" in lease
      ? ownSlateAnswer(db.read, lease)
      : ownLabel(db.read, await readProject(db.read, lease.projectId), lease),
  );

  route("POST /api/assignments/:assignment/label", ({ assignment: lease, query, body }) => {
    if ("slateId" in lease) throw new Refusal("invalid", "This is not a pair. Send its ranking or grade to /answer.");
    return actAndAdvance(db, lease, query, (session) => submitAnswer(session, pairWork, lease, body, validateLabel));
  });

  route("POST /api/assignments/:assignment/answer", ({ assignment: lease, query, body }) => {
    if (!("slateId" in lease)) throw new Refusal("invalid", "This is a pair. Send its rating to /label.");
    return actAndAdvance(db, lease, query, (session) =>
      submitAnswer(session, slateWork, lease, body, validateSlateAnswer),
    );
  });

  route("POST /api/assignments/:assignment/skip", ({ assignment: lease, query }) =>
    actAndAdvance(db, lease, query, (session) => skip(session, workOf(lease), lease)),
  );

  route("POST /api/assignments/:assignment/unskip", ({ assignment: lease, query }) =>
    actAndAdvance(db, lease, query, (session) => unskip(session, workOf(lease), lease)),
  );

  route("POST /api/assignments/:assignment/report", async ({ assignment: lease, query, body }) => {
    // In the test, a pair that failed to load does not count against the person. Anyone could type that reason, so check.
    const isDoubtful = body.reason.startsWith(FAILED_TO_LOAD) && !(await lacksMedia(lease));
    const reason = isDoubtful ? `The server has every file, but the report says: ${body.reason}` : body.reason;
    return actAndAdvance(db, lease, query, (session) => report(session, workOf(lease), lease, reason));
  });

  route("GET /api/assignments/:assignment/media/:pane/:index", async ({ assignment, params, reply }) => {
    const file = mediaOf((await panesOf(assignment))[params.pane] ?? [])[params.index]?.file;
    if (!file) throw new Refusal("not_found", "The assignment has no such medium.");
    return sendMedia(reply, media, assignment.projectId, file);
  });
};
