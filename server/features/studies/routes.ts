import type { Routes } from "../../http/route.ts";
import { endStudyJob } from "./end.ts";
import { planStudyJob, startStudyJob } from "./start.ts";
import { studyListJob } from "./summary.ts";

export const studyRoutes: Routes = (route) => {
  route("GET /api/projects/:project/studies", ({ project, runJob }) => runJob(studyListJob, { projectId: project.id }));

  route("POST /api/projects/:project/studies", ({ actor, body: request, runJob }) =>
    runJob(request.dry_run ? planStudyJob : startStudyJob, { actor, request }),
  );

  route("POST /api/projects/:project/studies/:name/end", ({ actor, params, runJob }) =>
    runJob(endStudyJob, { actor, name: params.name }),
  );
};
