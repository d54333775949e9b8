// What `judge` and `generate` share.
import type { Command } from "commander";
import type { z } from "zod";
import { describeRun } from "../../shared/wording/runs.ts";
import type { Actor } from "../core/project/events.ts";
import type { RunKind, RunKinds } from "../db/schema/runs.ts";
import { Refusal } from "../errors.ts";
import type { Runner } from "../features/ai/runs/job.ts";
import type { RunOf } from "../features/ai/runs/records.ts";
import type { Services } from "../platform/services.ts";
import { asNumber, checked, printable, runIn, runJobIn } from "./run.ts";

const PROGRESS_EVERY_MS = 2000;

export interface CommandRunner<Kind extends RunKind, Estimate> extends Runner<Kind, Estimate> {
  options: z.ZodType<RunKinds[Kind]["options"]>;
  describeEstimate(estimate: Estimate): string;
  /** Said after a run in which some calls failed. */
  adviceOnFailures: string;
}

export function runCommand(program: Command, name: string, kind: RunKind): Command {
  return program
    .command(`${name} <project>`)
    .option("--config <file>", `the ${kind}s, in YAML (default: those used last)`)
    .option(`--${kind}s <a,b>`, "only those with these names", (text) => text.split(","))
    .option("--budget <amount>", `the most to spend, in the currency of the ${kind}s' prices`, asNumber)
    .option("--retry", "ask again wherever the last call failed")
    .option("--dry-run", "estimate the calls and their cost, but ask nothing")
    .option("--cancel", "stop the project's run, wherever it was started");
}

export async function actOnRun<Kind extends RunKind, Estimate>(
  runner: CommandRunner<Kind, Estimate>,
  project: string,
  command: Command,
): Promise<void> {
  const { addRun, cancelRun, refuseIfRunning } = await import("../features/ai/runs/records.ts");
  const { readTextFile } = await import("../formats/text-file.ts");
  const { kind, describeEstimate } = runner;
  const { config, dryRun, cancel, ...flags } = command.opts();
  const configs = config ? runner.parse(readTextFile(config), config) : undefined;
  const options = checked(runner.options, flags);

  const describeResult = (run: RunOf<Kind>): string =>
    describeRun(run) + (run.statuses.ok < run.stored ? `\n${runner.adviceOnFailures}` : "");
  const stop = ({ db }: Services, actor: Actor) => cancelRun(db, actor, kind).then(() => ({ ok: true }));
  const work = async (services: Services, actor: Actor): Promise<RunOf<Kind>> => {
    const { projectId } = actor;
    await refuseIfRunning(services.db.read, projectId, kind);
    await runner.checkJob?.run(services, { projectId, options, configs });
    if (configs) await services.db.write((tx) => runner.save(tx, actor, configs));
    const opened = await services.db.write((tx) => addRun(tx, actor, runner, options));
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop(services, actor));
    let printed = { at: Date.now(), state: "" };
    const finished = await runner.runJob.run(services, {
      projectId,
      run: opened,
      onEstimate: (planned) => console.error(printable(describeEstimate(planned))),
      onProgress(progress) {
        // A long wait is told once for each try, not every few seconds.
        const state = JSON.stringify(progress.waiting && [progress.stored, progress.waiting]);
        if (Date.now() - printed.at < PROGRESS_EVERY_MS || (state && state === printed.state)) return;
        printed = { at: Date.now(), state };
        console.error(printable(describeRun(progress)));
      },
    });
    if (finished.state === "failed")
      throw new Refusal("conflict", `${describeResult(finished)}\nRun the command again to go on.`);
    return finished;
  };

  if (cancel) return runIn(command, project, stop, () => "Asked the run to stop.");
  if (dryRun) return runJobIn(command, project, runner.estimateJob, { options, configs }, describeEstimate);
  return runIn(command, project, work, describeResult);
}
