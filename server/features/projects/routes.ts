import { joinProject } from "../../core/project/members.ts";
import { resolveRubric, rubricFile, shippedRubrics } from "../../core/project/rubric-files.ts";
import { readRubric } from "../../core/project/rubrics.ts";
import { Refusal } from "../../errors.ts";
import type { Routes } from "../../http/route.ts";
import { mayCreateProjects } from "../accounts/credentials.ts";
import { changeJobFor, describeJob } from "./changes.ts";
import { deleteJob } from "./delete.ts";
import { createProject, describeProject, projectsOf } from "./projects.ts";

export const projectRoutes: Routes = (route, { db }) => {
  route("GET /api/projects", ({ caller }) => projectsOf(db.read, caller));

  route("POST /api/projects", async ({ caller, body }) => {
    if (!(await mayCreateProjects(db.read, caller))) {
      throw new Refusal("forbidden", "Only a signed-in admin or lead can create a project.");
    }
    const rubric = body.rubric && resolveRubric(body.rubric);
    return db.write(async (tx) => {
      const project = await createProject(tx, caller.name, { ...body, rubric });
      await joinProject(tx, project.id, caller, "lead");
      return describeProject(tx, project);
    });
  });

  route("GET /api/projects/:project", ({ project, runJob }) => runJob(describeJob, project.id));

  route("PATCH /api/projects/:project", async ({ project, actor, body: { was, ...changes }, runJob }) => {
    await runJob(changeJobFor(changes), { actor, changes, was });
    return runJob(describeJob, project.id);
  });

  route("DELETE /api/projects/:project", ({ project, runJob }) => runJob(deleteJob, project.id));

  route("GET /api/rubrics", async () => ({ rubrics: shippedRubrics() }));

  route("GET /api/projects/:project/rubrics/:id", ({ project, params }) => readRubric(db.read, project.id, params.id));

  route("POST /api/rubrics/read", async ({ body }) => resolveRubric(body));

  route("GET /api/projects/:project/rubrics/:id/yaml", async ({ project, params, reply }) => {
    const rubric = await readRubric(db.read, project.id, params.id);
    return reply
      .type("application/yaml; charset=utf-8")
      .header("content-disposition", `attachment; filename="${rubric.name}-${rubric.version}.yaml"`)
      .send(rubricFile(rubric));
  });
};
