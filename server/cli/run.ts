import type { Command } from "commander";
import type { z } from "zod";
import type { Failure } from "../../shared/api/endpoint.ts";
import type { Estimate } from "../../shared/stats/estimate.ts";
import { figure, interval, type Unit } from "../../shared/wording/numbers.ts";
import { describeProblem } from "../../shared/wording/problems.ts";
import type { Opening } from "../app/open-services.ts";
import { type Config, readConfig } from "../config.ts";
import type { Actor } from "../core/project/events.ts";
import { refusalOf } from "../db/outages.ts";
import { Refusal, rootCause } from "../errors.ts";
import type { Job } from "../platform/jobs.ts";
import { giveWayToLabels } from "../platform/priority.ts";
import type { Services } from "../platform/services.ts";

/** The name under which the log records a command. */
export const COMMAND_LINE = "(command line)";

/** Users' text reaches the terminal without the control characters that could steer it. */
export const printable = (text: string): string => text.replace(/(?!\n)\p{Cc}/gu, " ");

/** Any other command without --create needs an installation, so that no empty one answers for a mistyped --data. */
const OPENINGS: Record<string, Opening> = {
  import: { mayCreate: true },
  unarchive: { mayCreate: true },
  restore: { mayCreate: true, changesStore: true },
  move: { mayCreate: true, changesStore: true },
  "adopt-store": { changesStore: true },
  batch: { mayCreate: false },
};

/** Without a server, nothing else would finish an interrupted deletion, which keeps its project's name and rows. */
const FINISH_DELETIONS = ["import", "unarchive", "project", "projects", "backup"];

/** Unlike death by a signal, an exit clears the temporary folders. */
export function exitOnSignal(): void {
  process.once("SIGINT", () => process.exit(130)).once("SIGTERM", () => process.exit(143));
}

/** Opens the data, does the work, and prints its result as JSON or in words. */
export async function run<Result>(
  command: Command,
  work: (services: Services) => Promise<Result>,
  inWords: (result: Result) => string,
  afterClosing: (result: Result, config: Config) => Result = (result) => result,
): Promise<void> {
  giveWayToLabels();
  const { data, json, create } = command.optsWithGlobals();
  const { openServices } = await import("../app/open-services.ts");
  const services = await openServices(readConfig(data), OPENINGS[command.name()] ?? { mayCreate: create });
  let result: Result;
  try {
    if (FINISH_DELETIONS.includes(command.name()))
      await (await import("../features/projects/delete.ts")).finishDeletions(services);
    result = await work(services);
  } finally {
    await services.db.close();
  }
  result = afterClosing(result, services.config);
  console.log(json ? JSON.stringify(result) : printable(inWords(result)));
}

/** `run` for work on one project, which must exist. */
export function runIn<Result>(
  command: Command,
  project: string,
  work: (services: Services, actor: Actor) => Promise<Result>,
  inWords: (result: Result) => string,
): Promise<void> {
  return run(command, async (services) => work(services, await actorIn(services, project)), inWords);
}

/** `run` for a job on one project. It supplies the `actor` or `projectId` of the job's input. */
export function runJobIn<Input, Result>(
  command: Command,
  project: string,
  job: Job<Input, Result>,
  input: Omit<Input, "actor" | "projectId">,
  inWords: (result: Result) => string,
): Promise<void> {
  const work = (services: Services, actor: Actor): Promise<Result> =>
    job.run(services, { ...input, actor, projectId: actor.projectId } as Input);
  return runIn(command, project, work, inWords);
}

export async function actorIn({ db }: Services, project: string): Promise<Actor> {
  const { requireProject } = await import("../features/projects/projects.ts");
  return { projectId: (await requireProject(db.read, project)).id, name: COMMAND_LINE };
}

export function cell(estimate: Estimate, unit: Unit): string {
  if (estimate.value === null) return "-";
  return `${figure(estimate.value, unit)} (${interval(estimate, unit) ?? "no interval"}, n=${estimate.n})`;
}

/** Checks flags by the schema that the API uses for the same values. */
export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map(({ path: [name], message }) =>
    name === undefined || message.endsWith(".") ? message : `--${String(name).replaceAll("_", "-")}: ${message}.`,
  );
  throw new Refusal("invalid", causes.join(" "));
}

/** Renames flags as the API names its fields: `dryRun` becomes `dry_run`. */
export const asFields = (flags: object): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(flags).map(([flag, value]) => [flag.replace(/[A-Z]/g, "_$&").toLowerCase(), value]),
  );

export const asNumber = (text: string): number => (text.trim() === "" ? Number.NaN : Number(text));

/** Reads 0.05 or 5%, since the reports print shares as percentages. */
export const asShare = (text: string): number =>
  text.endsWith("%") ? Number((asNumber(text.slice(0, -1)) / 100).toPrecision(12)) : asNumber(text);

export function reportFailure(error: unknown, json: boolean): void {
  const refusal = refusalOf(error);
  const cause = rootCause(error).message;
  const failure: Failure["error"] = refusal
    ? { code: refusal.code, message: refusal.message, problems: refusal.problems }
    : { code: "internal", message: cause };
  const lines = [failure.message, ...(failure.problems ?? []).map((problem) => `  ${describeProblem(problem)}`)];
  if (refusal?.isOutage && cause !== failure.message) lines.push(`  ${cause}`);
  console.error(printable(lines.join("\n")));
  if (json) console.log(JSON.stringify({ error: failure }));
}

export function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => String(cell).replaceAll("\n", " ")));
  const widthOf = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const widths = cells[0]?.map((_, column) => widthOf(column)) ?? [];
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
