// The process in which the server runs its jobs.

import { startLogging } from "../log.ts";
import { serveJobs } from "../platform/jobs/serve.ts";
import type { Job } from "../platform/jobs.ts";
import { readServerSettings } from "../settings.ts";
import { openServices } from "./open-services.ts";

/** Loaded in this order until a job is found. What pages wait for comes first, so that it does not load the rest. */
const FILES_WITH_JOBS: (() => Promise<object>)[] = [
  () => import("../features/projects/changes.ts"),
  () => import("../features/projects/recover.ts"),
  () => import("../features/projects/delete.ts"),
  () => import("../features/studies/keep.ts"),
  () => import("../features/pairs/pair-list.ts"),
  () => import("../features/batches/list.ts"),
  () => import("../features/batches/save.ts"),
  () => import("../features/queue/history.ts"),
  () => import("../features/queue/slates/progress.ts"),
  () => import("../features/queue/slates/ask.ts"),
  () => import("../features/feedback/reveal.ts"),
  () => import("../features/filter/filter.ts"),
  () => import("../features/quality/requeue.ts"),
  () => import("../features/quality/preview.ts"),
  () => import("../features/quality/exclusions.ts"),
  () => import("../features/studies/summary.ts"),
  () => import("../features/studies/start.ts"),
  () => import("../features/studies/end.ts"),
  () => import("../features/reports/reports.ts"),
  () => import("../features/reports/report-file.ts"),
  () => import("../features/candidates/browse.ts"),
  () => import("../features/releases/splits.ts"),
  () => import("../features/releases/compare.ts"),
  () => import("../features/export/preview.ts"),
  () => import("../features/export/export.ts"),
  () => import("../features/releases/release.ts"),
  () => import("../features/ai/judging/runner.ts"),
  () => import("../features/ai/generation/runner.ts"),
  () => import("../features/ai/generation/estimate.ts"),
  () => import("../features/ai/generation/calls.ts"),
  () => import("../features/candidates/sample.ts"),
  () => import("../features/candidates/pairing.ts"),
  () => import("../features/import/preview.ts"),
  () => import("../features/import/import.ts"),
  () => import("../features/import/undo.ts"),
  () => import("../features/archive/archive.ts"),
  () => import("../features/archive/unarchive.ts"),
];

/** A file exports each of its jobs by itself, or in an object or a list. */
async function findJob(name: string): Promise<Job<never, unknown>> {
  for (const load of FILES_WITH_JOBS) {
    const exported = Object.values(await load()).flatMap((value) => [value, ...Object.values(value ?? {})]);
    const job = exported.find((value) => value?.lane && value.name === name);
    if (job) return job;
  }
  throw new Error("The job is not registered");
}

startLogging(readServerSettings().logLevel);
serveJobs(findJob, openServices);
