import type { Routes } from "../../http/route.ts";
import { batchListJob } from "./list.ts";
import { saveBatchJob } from "./save.ts";

export const batchRoutes: Routes = (route) => {
  route("GET /api/projects/:project/batches", ({ project, runJob }) => runJob(batchListJob, { projectId: project.id }));

  route("POST /api/projects/:project/batches", ({ actor, body: { name, selection, ...changes }, runJob }) =>
    runJob(saveBatchJob, { actor, name, changes, selection, create: true, mustBeNew: !selection }),
  );

  route("PATCH /api/projects/:project/batches/:name", ({ actor, params, body: { was, ...changes }, runJob }) =>
    runJob(saveBatchJob, { actor, name: params.name, changes, was }),
  );

  route("DELETE /api/projects/:project/batches/:name", async ({ actor, params, runJob }) => {
    await runJob(saveBatchJob, { actor, name: params.name, dissolve: true });
  });
};
