import { adjudication } from "../../../shared/api/quality.ts";
import { eventLog } from "../../core/project/events.ts";
import { rubricIn } from "../../core/project/rubrics.ts";
import type { Routes } from "../../http/route.ts";
import { describeJob } from "../projects/changes.ts";
import { exclusionJob } from "./exclusions.ts";
import { knownAnswers, setKnownAnswer } from "./known-answers.ts";
import { changeStanding } from "./member-standing.ts";
import { adjudicate } from "./pair-decisions.ts";
import { previewJob } from "./preview.ts";
import { reportedJob, requeueJob } from "./requeue.ts";
import { setRubric } from "./rubric-change.ts";

export const qualityRoutes: Routes = (route, { db }) => {
  route("POST /api/projects/:project/preview", ({ project, body, runJob }) =>
    runJob(previewJob, { projectId: project.id, proposal: body }),
  );

  route("POST /api/projects/:project/exclusions", ({ actor, body, runJob }) =>
    runJob(exclusionJob, { actor, exclusion: body }),
  );

  route("POST /api/projects/:project/pairs/:number/requeue", ({ actor, params }) =>
    adjudicate(db, actor, params.number, adjudication.parse({ action: "requeue" })),
  );

  route("POST /api/projects/:project/pairs/:number/adjudication", ({ actor, params, body }) =>
    adjudicate(db, actor, params.number, body),
  );

  route("GET /api/projects/:project/reported", ({ project, query, runJob }) =>
    runJob(reportedJob, { projectId: project.id, annotator: query.annotator }),
  );

  route("POST /api/projects/:project/requeue", ({ actor, body, runJob }) => runJob(requeueJob, { actor, ...body }));

  route("PUT /api/projects/:project/pairs/:number/known-answer", ({ actor, params, body }) =>
    setKnownAnswer(db, actor, params.number, body.known, body.version),
  );

  route("GET /api/projects/:project/known-answers", ({ project }) => knownAnswers(db.read, project));

  route("POST /api/projects/:project/members/:id/standing", ({ actor, params, body }) =>
    changeStanding(db, actor, params.id, body),
  );

  route("GET /api/projects/:project/log", ({ project, query }) => eventLog(db.read, project.id, query.before));

  route("POST /api/projects/:project/rubrics", async ({ project, actor, body, runJob }) => {
    await setRubric(db, actor, body.task, body.rubric, body.was);
    return runJob(describeJob, project.id);
  });

  route("PUT /api/projects/:project/rubric", async ({ project, actor, body, runJob }) => {
    await setRubric(db, actor, body.task, body.rubric && (await rubricIn(db.read, project.id, body.rubric)), body.was);
    return runJob(describeJob, project.id);
  });
};
