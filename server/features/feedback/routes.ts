import { mediaOf } from "../../../shared/content.ts";
import { Refusal } from "../../errors.ts";
import type { Routes } from "../../http/route.ts";
import { sendMedia } from "../../http/send-media.ts";
import { workOf } from "../queue/kinds.ts";
import { labellerOf } from "../queue/routes.ts";
import { acknowledge, guidanceOf, readersOf } from "./guidance.ts";
import { inboxOf, openMessage, unreadOf } from "./inbox.ts";
import { answerAsLead, pairFeedback, questionDetail, sendNote } from "./leads.ts";
import { leaseOf } from "./messages.ts";
import { ask, listQuestions, requireQuestion } from "./questions.ts";
import { revealJob } from "./reveal.ts";

export const feedbackRoutes: Routes = (route, { db, media }) => {
  route("GET /api/projects/:project/guidance", async ({ project, member }) => {
    const [guidance, unread] = await Promise.all([
      guidanceOf(db.read, project.id, member),
      member ? unreadOf(db.read, member.id) : 0,
    ]);
    return { ...guidance, unread_messages: unread };
  });

  route("POST /api/projects/:project/rubrics/:id/acknowledge", async (call) =>
    acknowledge(db, await labellerOf(db, call), call.params.id),
  );

  route("GET /api/projects/:project/guidance/readers", ({ project }) => readersOf(db.read, project));

  route("POST /api/assignments/:assignment/question", ({ assignment, body }) => ask(db, assignment, body.text));

  route("GET /api/projects/:project/inbox", ({ member, query }) => inboxOf(db.read, member?.id ?? 0, query.page));

  route("POST /api/assignments/:assignment/messages/:id/open", ({ assignment, params }) =>
    openMessage(db, assignment, params.id),
  );

  route("GET /api/projects/:project/questions", ({ project, query }) => listQuestions(db.read, project.id, query));

  route("GET /api/projects/:project/questions/:id", ({ project, params }) =>
    questionDetail(db.read, project, params.id),
  );

  route("GET /api/projects/:project/questions/:id/media/:pane/:index", async ({ project, params, reply }) => {
    const lease = await leaseOf(db.read, await requireQuestion(db.read, project.id, params.id));
    const { places } = await workOf(lease).screenOf(db.read, lease);
    const file = mediaOf(places[params.pane] ?? [])[params.index]?.file;
    if (!file) throw new Refusal("not_found", "The question's item has no such medium.");
    return sendMedia(reply, media, project.id, file);
  });

  route("POST /api/projects/:project/questions/:id/answer", ({ actor, params, body }) =>
    answerAsLead(db, actor, params.id, body.text),
  );

  route("POST /api/projects/:project/labels/:id/note", ({ actor, params, body }) =>
    sendNote(db, actor, params.id, body.text),
  );

  route("GET /api/projects/:project/pairs/:number/feedback", ({ project, params }) =>
    pairFeedback(db.read, project, params.number),
  );

  route("POST /api/projects/:project/pairs/:number/reveal", ({ actor, params, body, runJob }) =>
    runJob(revealJob, { actor, pair: { number: params.number, ...body } }),
  );

  route("POST /api/projects/:project/reveal", ({ actor, body, runJob }) =>
    runJob(revealJob, { actor, batch: body.batch, dryRun: body.dry_run }),
  );
};
