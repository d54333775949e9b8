import type { FastifyReply } from "fastify";
import { OLDER_RESULT } from "../../../shared/api/older-result.ts";
import {
  REPORT_KINDS,
  REPORTS,
  type ReportKind,
  type ReportOptions,
  reportRoute,
} from "../../../shared/api/report-kinds.ts";
import { requireBatch } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { totalsOf } from "../../core/state/tallies.ts";
import { whenClientLeaves } from "../../http/connections.ts";
import type { Routes } from "../../http/route.ts";
import { reportFileJob, reportWriter } from "./report-file.ts";
import { JSON_JOBS } from "./reports.ts";
import { ReportResults } from "./results.ts";
import { daysOf } from "./work/range.ts";

/** The pace and the expected finish in the progress report move with the clock. */
const PROGRESS_LASTS_MS = 10 * 60 * 1000;

export const reportRoutes: Routes = (route, { db }, jobs) => {
  const results = new ReportResults();

  function resultOf(kind: ReportKind, project: Project, query: ReportOptions, reply: FastifyReply, isFile = false) {
    const names = Object.keys(REPORTS[kind].query.shape) as (keyof ReportOptions)[];
    const options: ReportOptions = Object.fromEntries(names.map((name) => [name, query[name]]));
    // A stored result for "today" would be wrong tomorrow.
    if (kind === "work") Object.assign(options, daysOf(options));
    // A page and its download share a result, unless the report comes in pages or its file holds more.
    const request = {
      ...options,
      whole: isFile && (names.includes("after") || kind === "study"),
      projectId: project.id,
    };
    return results.get({
      key: JSON.stringify([kind, request]),
      project,
      compute: (gone) => jobs.run(JSON_JOBS[kind], request, { projectId: project.id, gone }),
      acceptsOlder: !isFile && OLDER_RESULT.accepted in reply.request.headers,
      lastsMs: kind === "progress" ? PROGRESS_LASTS_MS : undefined,
      gone: whenClientLeaves(reply),
    });
  }

  route("GET /api/projects/:project/summary", async ({ project, query }) => {
    const batch = query.batch === undefined ? undefined : await requireBatch(db.read, project, query.batch);
    return totalsOf(db.read, project.id, batch?.id);
  });

  for (const kind of REPORT_KINDS)
    route(reportRoute(kind), async ({ project, query, request, reply }) => {
      const { json, tag, startedAt, isCurrent } = await resultOf(kind, project, query, reply);
      reply.header("etag", tag);
      if (!isCurrent) reply.header(OLDER_RESULT.ageMs, Date.now() - startedAt);
      // The job has checked the reply against its contract.
      if (request.headers["if-none-match"]?.endsWith(tag)) return reply.status(304).send() as never;
      return reply.type("application/json; charset=utf-8").send(json) as never;
    });

  route("GET /api/projects/:project/reports/:kind/:as", async ({ project, params, query, reply, runJob }) => {
    const { kind, as } = params;
    const { table, ...options } = query;
    reportWriter(kind, as, table); // Refuses a wrong table before the report is computed.
    const { json } = await resultOf(kind, project, options, reply, true);
    const file = await runJob(reportFileJob, { kind, as, table, json });
    const { from, to } = kind === "work" ? daysOf(options) : {};
    const batch = (options.batch ?? options.name)?.replace(/[^\w-]+/g, "_");
    const name = [project.name, batch, kind, table, from && `from-${from}`, to && `to-${to}`].filter(Boolean).join("-");
    return reply
      .type(`${as === "csv" ? "text/csv" : "application/json"}; charset=utf-8`)
      .header("content-disposition", `attachment; filename="${name}.${as}"`)
      .send(file);
  });
};
