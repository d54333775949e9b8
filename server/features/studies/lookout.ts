// Has the server look at its studies while nobody else does.
import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, isNull } from "drizzle-orm";
import { entryOf, groupBy } from "../../../shared/group.ts";
import { onStudyAnswer } from "../../core/state/study-answers.ts";
import type { Database } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { JobRunner } from "../../platform/jobs.ts";
import { keepStudiesJob } from "./keep.ts";

/** A script can label faster than the server looks. Past this many unseen labels, its reply waits for the look. */
const MOST_UNSEEN = 5;
const LONGEST_WAIT_MS = 2000;
/** A label on a pair outside a study's batch can count too, but seldom does. */
const AFTER_OTHER_WRITES_MS = { running: 5000, stopped: 60_000 };

/** One project's looks. Those that are asked for while one is under way are served by the next. */
class Looks {
  private asked = 0;
  private seen = 0;
  private latest: Promise<void> = Promise.resolve();
  private next: Promise<void> | undefined;

  constructor(private readonly look: () => Promise<void>) {}

  get isBehind(): boolean {
    return this.asked - this.seen > MOST_UNSEEN;
  }

  ask(): Promise<void> {
    this.asked += 1;
    const start = async (): Promise<void> => {
      const { asked } = this;
      this.next = undefined;
      await this.look().finally(() => {
        this.seen = asked;
      });
    };
    this.next ??= this.latest.then(start, start);
    this.latest = this.next;
    return this.next;
  }
}

/** Starts to listen for labels. Returns a check for all other changes, which is cheap enough to repeat each second. */
export function studyLookout(db: Database, jobs: JobRunner): () => Promise<void> {
  const all = new Map<number, Looks>();
  const look = async (projectId: number): Promise<void> => {
    if (jobs.isStopping) return;
    await jobs.run(keepStudiesJob, projectId, { projectId }).catch((error) => {
      if (!(error instanceof Refusal && error.code === "not_found")) throw error;
    });
  };
  const looksOf = (projectId: number): Looks => entryOf(all, projectId, () => new Looks(() => look(projectId)));

  onStudyAnswer(db, async (projectId, mayWait) => {
    const looks = looksOf(projectId);
    // The label is stored whatever becomes of the look. The check below tries again, and logs a failure.
    const done = looks.ask().catch(() => {});
    if (mayWait && looks.isBehind) await Promise.race([done, sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
  });

  const { studies, projects } = db.read.tables;
  const checked = new Map<number, { writes: number; logged: number; at: number }>();
  return async () => {
    const open = await db.read
      .select({
        id: projects.id,
        writes: projects.writeCount,
        logged: projects.writeCountAtEvent,
        state: studies.state,
      })
      .from(studies)
      .innerJoin(projects, eq(projects.id, studies.projectId))
      .where(and(isNull(studies.endedAt), eq(projects.state, "active")))
      .orderBy(studies.id);
    const failures: unknown[] = [];
    for (const [id, own] of groupBy(open, (study) => study.id)) {
      const [{ writes, logged }, last] = [own[0] as (typeof own)[number], checked.get(id)];
      const rest = AFTER_OTHER_WRITES_MS[own.some(({ state }) => state === "running") ? "running" : "stopped"];
      if (last?.logged === logged && (last.writes === writes || Date.now() - last.at < rest)) continue;
      await looksOf(id)
        .ask()
        .then(
          () => checked.set(id, { writes, logged, at: Date.now() }),
          (error) => failures.push(error),
        );
    }
    if (failures.length > 0) throw failures[0];
  };
}
