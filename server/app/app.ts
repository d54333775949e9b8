import fastifyCookie from "@fastify/cookie";
import fastifySwagger from "@fastify/swagger";
import Fastify, { type FastifyInstance } from "fastify";
import { jsonSchemaTransform, validatorCompiler } from "fastify-type-provider-zod";
import type { ZodType } from "zod";
import { packageVersion } from "../config.ts";
import { crowdRoutes } from "../features/accounts/crowds/routes.ts";
import { peopleRoutes } from "../features/accounts/people-routes.ts";
import { signInRoutes } from "../features/accounts/sign-in-routes.ts";
import { teamRoutes } from "../features/accounts/team-routes.ts";
import { aiRoutes } from "../features/ai/routes.ts";
import { archiveRoutes, archiveUploadRoutes } from "../features/archive/routes.ts";
import { batchRoutes } from "../features/batches/routes.ts";
import { candidateRoutes } from "../features/candidates/routes.ts";
import { exportRoutes } from "../features/export/routes.ts";
import { feedbackRoutes } from "../features/feedback/routes.ts";
import { filterRoutes } from "../features/filter/routes.ts";
import { importRoutes, uploadRoutes } from "../features/import/routes.ts";
import { pairRoutes } from "../features/pairs/routes.ts";
import { projectRoutes } from "../features/projects/routes.ts";
import { qualityRoutes } from "../features/quality/routes.ts";
import { labellingRoutes } from "../features/queue/routes.ts";
import { slateRoutes } from "../features/queue/slates/routes.ts";
import { releaseRoutes } from "../features/releases/routes.ts";
import { reportRoutes } from "../features/reports/routes.ts";
import { reviewRoutes } from "../features/review/routes.ts";
import { studyRoutes } from "../features/studies/routes.ts";
import { closeStalledConnections } from "../http/connections.ts";
import { answerFailure } from "../http/failures.ts";
import { serveHealth } from "../http/health.ts";
import { servePages } from "../http/pages.ts";
import { logEveryRequest } from "../http/request-log.ts";
import { addSecurityHeaders } from "../http/security-headers.ts";
import type { JobRunner } from "../platform/jobs.ts";
import type { Services } from "../platform/services.ts";
import type { ServerSettings } from "../settings.ts";
import { serveMetrics } from "./metrics.ts";
import { routerFor } from "./router.ts";

const JSON_ROUTES = [
  signInRoutes,
  teamRoutes,
  crowdRoutes,
  peopleRoutes,
  projectRoutes,
  importRoutes,
  aiRoutes,
  filterRoutes,
  labellingRoutes,
  feedbackRoutes,
  pairRoutes,
  batchRoutes,
  reportRoutes,
  qualityRoutes,
  studyRoutes,
  reviewRoutes,
  exportRoutes,
  releaseRoutes,
  archiveRoutes,
  candidateRoutes,
  slateRoutes,
];

export async function buildApp(
  services: Services,
  jobs: JobRunner,
  { metricsToken }: ServerSettings,
): Promise<FastifyInstance> {
  const { config, db } = services;
  const app = Fastify({
    trustProxy: config.trustedProxies,
    routerOptions: { maxParamLength: 1000 },
    // A request that was already on its way is answered like any other.
    return503OnClosing: false,
  });
  closeStalledConnections(app);
  logEveryRequest(app);
  app.setValidatorCompiler(validatorCompiler).setErrorHandler(answerFailure);
  // The type provider's own serializer encodes, which zod does not compile as it does parsing.
  app.setSerializerCompiler<ZodType>(
    ({ schema }) =>
      (reply) =>
        JSON.stringify(schema.parse(reply)),
  );

  // Many HTTP clients declare JSON on a POST that has no body.
  const parseJson = app.getDefaultJsonParser("error", "error");
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", { parseAs: "string" }, (request, body: string, done) =>
    body === "" ? done(null, undefined) : parseJson(request, body, done),
  );

  await app.register(fastifyCookie);
  addSecurityHeaders(app, config);
  await serveMetrics(app, db.read, jobs, metricsToken);
  await app.register(fastifySwagger, {
    transform: jsonSchemaTransform,
    openapi: {
      openapi: "3.1.0",
      info: { title: "Goldpair", version: packageVersion() },
      components: {
        securitySchemes: {
          token: { type: "http", scheme: "bearer" },
          cookie: { type: "apiKey", in: "cookie", name: "goldpair_session" },
        },
      },
    },
  });
  await servePages(app);

  for (const routes of JSON_ROUTES) routes(routerFor(app, services, jobs), services, jobs);
  await app.register(async (uploads) => {
    uploads.removeAllContentTypeParsers();
    uploads.addContentTypeParser("*", (_request, _stream, done) => done(null));
    for (const routes of [uploadRoutes, archiveUploadRoutes])
      routes(routerFor(uploads, services, jobs), services, jobs);
  });

  app.get("/api/openapi.json", { schema: { hide: true } }, () => app.swagger());
  serveHealth(app, db.read);
  return app;
}
