import { type Command, InvalidArgumentError, Option } from "commander";
import {
  type BatchChanges,
  type BatchList,
  type BatchView,
  batchChanges,
  batchName,
} from "../../shared/api/batches.ts";
import { dayInWords, readDay } from "../../shared/dates.ts";
import {
  describeBatches,
  describeForecast,
  describeOverlap,
  describeState,
  withUnbatched,
} from "../../shared/wording/batches.ts";
import { formatCount, plural } from "../../shared/wording/numbers.ts";
import type { Actor } from "../core/project/events.ts";
import { Refusal } from "../errors.ts";
import type { Services } from "../platform/services.ts";
import { blocks } from "./report-text.ts";
import { asNumber, checked, runIn, table } from "./run.ts";

/** Commander turns a null from a parser into "", so `none` stays a word until the flags are read. */
const NONE = "none";
const orNone =
  <Value>(parse: (text: string) => Value) =>
  (text: string): Value | typeof NONE =>
    text.trim().toLowerCase() === NONE ? NONE : parse(text);

function asCount(text: string): number {
  const count = asNumber(text.replace(/(?<=\d),(?=\d{3}\b)/g, ""));
  if (!Number.isInteger(count) || count < 1) throw new InvalidArgumentError("Give a whole number from 1, or none.");
  return count;
}

function asShare(text: string): number {
  const [, digits = "", percent] = text.trim().match(/^(\d*[.,]?\d+) ?(%?)$/) ?? [];
  const share = Number((asNumber(digits.replace(",", ".")) / (percent ? 100 : 1)).toPrecision(12));
  if (!(share <= 1)) throw new InvalidArgumentError("Write a share as 20% or as 0.2.");
  return share;
}

function asDay(text: string): string {
  const read = readDay(text, Intl.DateTimeFormat().resolvedOptions().timeZone);
  if ("problem" in read) throw new InvalidArgumentError(read.problem);
  return read.day;
}

function changesFrom(flags: Record<string, unknown>): BatchChanges {
  const { rename, priority, labelsPerPair, coverage, everyone, hold, open, limit, due } = flags;
  if (hold && typeof limit === "number")
    throw new Refusal("invalid", "--limit opens a pilot, and --hold closes the batch. Give one of them.");
  const given = Object.entries({
    name: rename,
    priority: priority === NONE ? 0 : priority,
    labels_per_pair: labelsPerPair,
    coverage: coverage === NONE ? 1 : coverage,
    everyone,
    held: open || typeof limit === "number" ? false : hold,
    limit: limit ?? (open && NONE),
    due,
  }).filter(([, value]) => value !== undefined);
  const changes = given.map(([key, value]) => [key, value === NONE && key !== "name" ? null : value]);
  return checked(batchChanges, Object.fromEntries(changes));
}

function listInWords(list: BatchList): string {
  if (list.batches.length === 0)
    return "This project has no batches. Name one with --batch in import or pair, or make one with batch --create.";
  const rows = withUnbatched(list).map((batch) => {
    const { name, priority, pairs, labels, labels_left, due } = batch;
    const counts = [pairs, labels, labels_left];
    return [name || "(no batch)", priority, describeState(batch), ...counts, due ?? "-", describeForecast(batch)];
  });
  const head = ["batch", "priority", "state", "pairs", "labels", "left", "due", "forecast"];
  return blocks(describeBatches(list).join(" "), table([head, ...rows]));
}

function batchInWords(batch: BatchView, usualLabels: number): string {
  const { labels, labels_left, labels_open, annotators } = batch;
  const open = labels_open < labels_left ? `, ${formatCount(labels_open)} of them open` : "";
  const facts = table([
    ["batch", batch.name],
    ["state", describeState(batch)],
    ["priority", batch.priority],
    ["overlap", describeOverlap(batch, usualLabels).toLowerCase()],
    ["pairs", `${formatCount(batch.pairs)}, ${formatCount(batch.gold)} of them gold`],
    ["labels", `${formatCount(labels)} given, ${formatCount(labels_left)} left${open}`],
    ["due", batch.due ? dayInWords(batch.due) : "-"],
    ["forecast", describeForecast(batch)],
  ]);
  const people = (annotators ?? []).map(({ name, labelled, pairs }) => [name, `${labelled} of ${pairs}`]);
  return blocks(facts, people.length > 0 && table([["annotator", "labelled"], ...people]));
}

export function addBatchCommands(program: Command): void {
  program.command("batches <project>").action(async (project: string, _flags, command: Command) => {
    const { batchListJob } = await import("../features/batches/list.ts");
    const { keepStudies } = await import("../features/studies/keep.ts");
    const list = async (services: Services, { projectId }: Actor): Promise<BatchList> => {
      // Without a server, nothing else has looked at the studies since the last import or exclusion.
      await keepStudies(services.db, projectId);
      return batchListJob.run(services, { projectId });
    };
    return runIn(command, project, list, listInWords);
  });

  program
    .command("batch <project> <name>")
    .option("--create", "make the batch if there is none of this name, so that pairs can arrive in it")
    .option("--priority <n>", "a higher one goes first (default: 0)", orNone(asNumber))
    .option("--labels-per-pair <k>", "how many people label each pair; none follows the project", orNone(asCount))
    .option("--coverage <share>", "only this share gets several labels, as 20% or 0.2; none for all", orNone(asShare))
    .option("--everyone", "a calibration round: give every pair to everyone who has its task")
    .option("--no-everyone", "end the calibration round")
    .addOption(new Option("--hold", "take its pairs out of the queue").conflicts("open"))
    .option("--open", "open all of it, which ends a hold and a pilot")
    .option("--limit <n>", "open only this many pairs, as a pilot; none ends the limit", orNone(asCount))
    .option("--due <date>", "such as 2027-01-31, or none", orNone(asDay))
    .option("--rename <name>", "give it another name")
    .option("--dissolve", "end the batch; its pairs and labels stay, and follow the project's settings")
    .action(async (project: string, typed: string, flags, command: Command) => {
      const { batchListJob } = await import("../features/batches/list.ts");
      const { saveBatchJob } = await import("../features/batches/save.ts");
      const { requireNamed } = await import("../core/project/batches.ts");
      const { create, dissolve } = flags;
      const [name, changes] = [checked(batchName, typed), changesFrom(flags)];
      if (dissolve && Object.keys(flags).length > 1) throw new Refusal("invalid", "--dissolve takes no other option.");

      let words = "";
      return runIn(
        command,
        project,
        async (services, actor) => {
          const find = async (wanted: string): Promise<BatchView> => {
            const list = await batchListJob.run(services, { projectId: actor.projectId });
            const batch = requireNamed(list.batches, wanted);
            words = batchInWords(batch, list.labels_per_pair);
            return batch;
          };
          if (Object.keys(flags).length === 0) return find(name);
          const before = dissolve && (await find(name));
          const saved = await saveBatchJob.run(services, { actor, name, changes, create, dissolve }).catch((error) => {
            const isUnknown = error instanceof Refusal && error.code === "not_found";
            throw isUnknown ? new Refusal("not_found", `${error.message} To make it, add --create.`) : error;
          });
          if (!before) return find(saved.name);
          words = `Dissolved ${saved.name}. Its ${plural(before.pairs, "pair")} now follow the project's settings.`;
          return { ok: true };
        },
        () => words,
      );
    });
}
