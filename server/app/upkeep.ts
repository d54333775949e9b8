// What every serving process does unasked, so that any of them can take over from one that has gone.
import { setTimeout as sleep } from "node:timers/promises";
import { outageOf } from "../db/outages.ts";
import { GENERATION } from "../features/ai/generation/runner.ts";
import { JUDGING } from "../features/ai/judging/runner.ts";
import { resumeRuns } from "../features/ai/runs/resume.ts";
import { resumeErasure } from "../features/projects/delete.ts";
import { projectRecovery } from "../features/projects/recover.ts";
import { studyLookout } from "../features/studies/lookout.ts";
import { log, traceOf } from "../log.ts";
import type { JobRunner } from "../platform/jobs.ts";
import type { Services } from "../platform/services.ts";

const LOOK_EVERY_MS = 1000;
const AFTER_FAILURE_MS = { outage: 3000, fault: 60_000 };
const ERASE_EVERY_MS = 60_000;
const SWEEP_EVERY_MS = 60 * 60 * 1000;

/** Resolves once `stop` is aborted and the tasks under way have ended. */
export async function keepUp({ config, db, scratch }: Services, jobs: JobRunner, stop: AbortSignal): Promise<void> {
  async function repeat(task: string, everyMs: number, work: () => Promise<void>): Promise<void> {
    let failure: keyof typeof AFTER_FAILURE_MS | undefined;
    while (!stop.aborted) {
      try {
        await work();
        failure = undefined;
      } catch (error) {
        const isOutage = outageOf(error) !== undefined;
        if (!failure || !isOutage) log(isOutage ? "warn" : "error", "upkeep_failed", { task, ...traceOf(error) });
        failure = isOutage ? "outage" : "fault";
      }
      await sleep(failure ? AFTER_FAILURE_MS[failure] : everyMs, null, { signal: stop }).catch(() => {});
    }
  }

  await Promise.all([
    repeat("projects", LOOK_EVERY_MS, projectRecovery(db.read, jobs)),
    repeat("runs", LOOK_EVERY_MS, async () => {
      await resumeRuns(db, jobs, JUDGING);
      await resumeRuns(db, jobs, GENERATION);
    }),
    repeat("studies", LOOK_EVERY_MS, studyLookout(db, jobs)),
    repeat("erase", ERASE_EVERY_MS, () => resumeErasure(config, jobs)),
    repeat("scratch", SWEEP_EVERY_MS, () => scratch.sweep()),
  ]);
}
