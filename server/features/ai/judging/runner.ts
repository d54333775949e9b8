import { eq, inArray } from "drizzle-orm";
import type { JudgeConfig, RunEstimate, RunOptions } from "../../../../shared/api/judging.ts";
import { isRejection } from "../../../../shared/api/runs.ts";
import { couldBeEasy } from "../../../../shared/ensemble.ts";
import { groupBy } from "../../../../shared/group.ts";
import { firstVerdicts } from "../../../core/answers/verdicts.ts";
import { idsOf } from "../../../core/content/scan.ts";
import { lockLiveProject, lockProject, type Project, readProject } from "../../../core/project/lock.ts";
import type { Database } from "../../../db/database.ts";
import { Refusal } from "../../../errors.ts";
import type { Asker } from "../runs/asker.ts";
import type { Callee } from "../runs/calls.ts";
import { configured } from "../runs/config.ts";
import { type Runner, runJobOf } from "../runs/job.ts";
import { chosenJudges, parseJudges } from "./config.ts";
import { estimateJob, estimateRun } from "./estimate.ts";
import { unansweredQuestions } from "./open-questions.ts";
import { isOpen, pairQuestions } from "./questions.ts";
import { callFor } from "./request.ts";
import { storeAnswered } from "./store.ts";
import { makeCurrent, register, saveJudges, type Version, versionsOf } from "./versions.ts";

function chooseJudges(all: JudgeConfig[], options: RunOptions): JudgeConfig[] {
  const judges = chosenJudges(all, options);
  if (options.scope === "filter" && (judges.length === 0 || options.samples > 1))
    throw new Refusal("invalid", "Filtering takes a pairwise judge, and one sample.");
  return judges;
}

/** Asks about each pair one verdict at a time, and only while it could still turn out easy. */
async function askForFilter(
  db: Database,
  project: Project,
  judges: Version[],
  options: RunOptions,
  asker: Asker,
): Promise<void> {
  const panel = idsOf(judges);
  await db.write(async (tx) => {
    await lockProject(tx, project.id);
    await tx.update(tx.tables.judges).set({ stoppedEarly: true }).where(inArray(tx.tables.judges.id, panel));
  });
  const total = 2 * judges.length;
  async function* openPairs() {
    for await (const { pairs, unanswered } of pairQuestions(db.read, project, judges, options)) {
      const verdicts = await firstVerdicts(db.read, project, idsOf(pairs));
      for (const [pairId, all] of groupBy(unanswered, ({ key }) => key.pairId)) {
        const questions = all.filter((question) => isOpen(question, options));
        const given = (verdicts.get(pairId) ?? []).filter(({ judgeId, winner }) => panel.includes(judgeId) && winner);
        const failed = all.filter((question) => !isOpen(question, options) && !isRejection(question.failure));
        yield { questions, winners: [...given.map(({ winner }) => winner), ...failed.map(() => null)] };
      }
    }
  }
  const configs = judges.map(({ config }) => config);
  await asker.drain(openPairs(), configs, async ({ questions, winners }) => {
    for (const question of questions) {
      if (!couldBeEasy(winners, total, options.threshold)) asker.counts.saved += 1;
      else {
        const stored = await asker.ask(callFor(db, project.id, question));
        if (stored && !isRejection(stored.status)) winners.push(stored.winner);
      }
    }
  });
}

function calleeOf(db: Database, project: Project, judge: Version, options: RunOptions): Callee {
  return {
    ...judge,
    async *openCalls() {
      for await (const question of unansweredQuestions(db.read, project, judge, options))
        if (!("answer" in question) && isOpen(question, options)) yield callFor(db, project.id, question);
    },
    onFirstAnswer: (servedModel) =>
      db.write(async (tx) => {
        await lockLiveProject(tx, project.id);
        await makeCurrent(tx, project.id, judge);
        await tx.update(tx.tables.judges).set({ servedModel }).where(eq(tx.tables.judges.id, judge.id));
      }),
  };
}

const runJob = runJobOf("judge", async ({ db }, projectId, options) => {
  const judges = await db.write(async (tx) => {
    await lockProject(tx, projectId);
    const configs = chosenJudges(await configured(tx, projectId, "judge"), options);
    const registered: Version[] = [];
    for (const version of await versionsOf(tx, projectId, configs))
      registered.push(await register(tx, projectId, version));
    return registered;
  });
  const project = await readProject(db.read, projectId);
  const askAll = (asker: Asker, judge: Version): Promise<void> =>
    asker.drain(unansweredQuestions(db.read, project, judge, options), [judge.config], async (question) => {
      if ("answer" in question) await storeAnswered(db, projectId, judge.id, question);
      else if (isOpen(question, options)) await asker.ask(callFor(db, projectId, question));
    });
  return {
    callees: judges.map((judge) => calleeOf(db, project, judge, options)),
    estimate: await estimateRun(db.read, project, judges, options),
    work: (asker) =>
      options.scope === "filter"
        ? askForFilter(db, project, judges, options, asker)
        : Promise.all(judges.map((judge) => askAll(asker, judge))),
  };
});

export const JUDGING: Runner<"judge", RunEstimate> = {
  kind: "judge",
  parse: parseJudges,
  save: saveJudges,
  choose: chooseJudges,
  estimateJob,
  runJob,
};
