import { count } from "drizzle-orm";
import type { ReviewQueue } from "../../../shared/api/review.ts";
import { mediaOf } from "../../../shared/content.ts";
import { joinProject, type Member } from "../../core/project/members.ts";
import { settleProject } from "../../core/staging/settle.ts";
import { type Database, only } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { Grants, Routes } from "../../http/route.ts";
import { sendMedia } from "../../http/send-media.ts";
import { screenOf } from "../queue/pair/screen.ts";
import { answer, decide, toScreen, undo } from "./decisions.ts";
import {
  atDesk,
  type Desk,
  hold,
  inState,
  lastDone,
  releaseUpcoming,
  requireReview,
  revisitSkipped,
  skip,
} from "./leases.ts";
import { showReview } from "./screen.ts";
import { isPausedIn, isWaiting, type Review, workLeft } from "./waiting.ts";

async function advance(db: Database, reviewer: Member, ahead: number): Promise<ReviewQueue> {
  const { read } = db;
  const { reviews } = read.tables;
  // The items are read under the lock, so that each one's version is that of what it shows.
  const { project, member, items } = await atDesk(db, reviewer, async (desk) => {
    const held = await hold(desk, 1 + ahead);
    return { ...desk, items: await Promise.all(held.map((review) => showReview(desk.tx, desk.project, review))) };
  });
  const mine = (state: Review["state"]) => inState(read, member.id, state);
  const last = await lastDone(read, member.id);
  let skipped = 0;
  for (const review of items.length > 0 ? [] : await read.select().from(reviews).where(mine("skipped")).limit(100))
    skipped += Number(await isWaiting(read, member, review));
  return {
    items,
    paused: isPausedIn(project, member),
    left: await workLeft(read, member),
    reviewed: only(await read.select({ done: count() }).from(reviews).where(mine("done"))).done,
    skipped,
    last:
      last?.action && last.action !== "answer" ? { id: last.token, action: toScreen(last.action, last.shown) } : null,
    lease_seconds: project.settings.lease_seconds,
  };
}

export const reviewRoutes: Routes = (route, { db, media }) => {
  /** An admin becomes a member by starting to review. */
  async function memberOf({ project, member, caller }: Grants["reviewer"]): Promise<Member> {
    await settleProject(db, project.id);
    return member ?? db.write((tx) => joinProject(tx, project.id, caller, "lead"));
  }

  async function onReview(
    call: Grants["reviewer"] & { params: { review: string } },
    act: (desk: Desk, review: Review) => Promise<void>,
  ): Promise<void> {
    return atDesk(db, await memberOf(call), async (desk) =>
      act(desk, await requireReview(desk.tx, desk.member, call.params.review)),
    );
  }

  route("GET /api/projects/:project/reviews", ({ project, member }) =>
    workLeft(db.read, member ?? { id: 0, projectId: project.id, role: "lead", tasks: null }),
  );

  route("POST /api/projects/:project/reviews/next", async (call) =>
    advance(db, await memberOf(call), call.query.ahead),
  );

  route("POST /api/projects/:project/reviews/revisit-skipped", async (call) =>
    atDesk(db, await memberOf(call), revisitSkipped),
  );

  route("POST /api/projects/:project/reviews/release", async (call) =>
    atDesk(db, await memberOf(call), releaseUpcoming),
  );

  route("POST /api/projects/:project/reviews/:review/decision", (call) =>
    onReview(call, (desk, review) => decide(desk, call.actor, review, call.body)),
  );

  route("POST /api/projects/:project/reviews/:review/answer", (call) =>
    onReview(call, (desk, review) => answer(desk, call.actor, review, call.body)),
  );

  route("POST /api/projects/:project/reviews/:review/skip", (call) => onReview(call, skip));

  route("POST /api/projects/:project/reviews/:review/undo", (call) =>
    onReview(call, (desk, review) => undo(desk, call.actor, review)),
  );

  route("GET /api/projects/:project/reviews/:review/media/:pane/:index", async ({ project, member, params, reply }) => {
    const { places } = await screenOf(db.read, await requireReview(db.read, member, params.review));
    const file = mediaOf(places[params.pane] ?? [])[params.index]?.file;
    if (!file) throw new Refusal("not_found", "The item has no such medium.");
    return sendMedia(reply, media, project.id, file);
  });
};
