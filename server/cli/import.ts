import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type ImportResult, importOptions } from "../../shared/api/imports.ts";
import { isHubName } from "../../shared/data-files.ts";
import { SCALE_NAMES } from "../../shared/scales.ts";
import { describeImport } from "../../shared/wording/imports.ts";
import { plural } from "../../shared/wording/numbers.ts";
import type { NamedSource } from "../features/import/sources.ts";
import { isProjectArchive } from "../formats/project-archive.ts";
import { unarchive } from "./archive.ts";
import { rubricFrom } from "./projects.ts";
import { asFields, COMMAND_LINE, checked, exitOnSignal, printable, run, runJobIn, table } from "./run.ts";

const PROGRESS_EVERY_MS = 2000;

function addMapping(text: string, map: Record<string, string> = {}): Record<string, string> {
  const [, field, column = ""] = text.match(/^([^=]+)=(.*)$/s) ?? [];
  if (!field) throw new InvalidArgumentError("Write it as FIELD=COLUMN, or as FIELD= to leave it unread.");
  if (Object.hasOwn(map, field)) throw new InvalidArgumentError(`"${field}" is mapped twice.`);
  return { ...map, [field]: column };
}

/** The last = of an item divides it, so that a value such as A=B can be named. */
function addWinners(text: string, winners: Record<string, string> = {}): Record<string, string> {
  // A comma that follows no = is part of its value.
  const items = text.split(/(?<==[^=,]*),/).map((item) => {
    const [, value, meaning] = item.match(/^(.+)=([^=]+)$/s) ?? [];
    if (!value || !meaning) throw new InvalidArgumentError("Write it as VALUE=a,VALUE=b,VALUE=tie.");
    return [value, meaning];
  });
  return { ...winners, ...Object.fromEntries(items) };
}

const addColumns = (text: string, columns: string[] = []): string[] => [...columns, ...text.split(",")];

function progressPrinter(): (file: string, rows: number) => void {
  let printedAt = Date.now();
  return (file, rows) => {
    if (Date.now() - printedAt < PROGRESS_EVERY_MS) return;
    printedAt = Date.now();
    console.error(printable(`${file}: ${plural(rows, "row")}`));
  };
}

/** The token is read here alone, so that a lead never reads the Hub as the server's operator. */
const sourceOf = (name: string): NamedSource =>
  isHubName(name) ? { hub: name, token: process.env.HF_TOKEN?.trim() } : { name, path: resolve(name) };

function inWords(result: ImportResult): string {
  const files = table(result.files.map(({ name, holds, rows }) => [name, holds, plural(rows, "row")]));
  return [files, describeImport(result), ...result.notes].join("\n");
}

export function addImportCommand(program: Command): void {
  program
    .command("import")
    .argument("<project>")
    .argument("<files...>", "data files, zips, folders, or hf:OWNER/NAME for a dataset on the Hugging Face Hub")
    .addOption(new Option("--scale <scale>", "the project's scale").choices(SCALE_NAMES))
    .option("--rubric <name-or-file>", "the project's default rubric")
    .option("--judge <name>", "the judge of rows that name none; answers without an annotator become its verdicts")
    .option("--model <name>", "the model of responses that name none")
    .option("--ratings <from..to>", "the files' own ratings, from A's end to B's, such as 1..7 or 7..1")
    .option(
      "--map <field=path>",
      "read a field from another column or a path into one; NAME= leaves it unread; repeatable",
      addMapping,
    )
    .option("--winners <value=side,...>", "what the files' winners mean, such as 1=a,2=b,0=tie,unsure=skip", addWinners)
    .option("--responses <column,...>", "columns that each hold one model's responses", addColumns)
    .option("--header-row <number>", "the row that holds the tables' column names", Number)
    .option("--sheet <name>", "the one sheet of each workbook to read")
    .option("--batch <name>", "put the new pairs in this batch, which is made if need be")
    .option("--update", "apply rows that differ from what is stored, even over labels given in the app")
    .option("--as-gold", "make each pair's `chosen` its gold answer, and keep the pair out of the queue")
    .option("--as-prompts", "read rows as prompts alone, whatever other columns they have")
    .option("--allow-missing-media", "keep pairs whose media are missing, without queueing them")
    .option("--encoding <name>", "the encoding of text files that are not UTF-8, such as windows-1252 or utf-16")
    .option("--fetch-urls", "download the media that rows name by URL")
    .option("--config <name>", "the Hub dataset's config")
    .option("--split <name>", "the Hub dataset's split")
    .option("--revision <name>", "the Hub dataset's branch, tag or commit (default: main)")
    .option("--dry-run", "check and count, but add nothing")
    .action(async (project: string, names: string[], flags, command: Command) => {
      const { importJob } = await import("../features/import/import.ts");
      const [first = "", second] = names;
      if (second === undefined && Object.keys(flags).length === 0 && (await isProjectArchive(first)))
        return unarchive(command, first, { name: project });
      const options = checked(importOptions, asFields(flags));
      const rubric = flags.rubric === undefined ? undefined : await rubricFrom(flags.rubric);
      exitOnSignal();
      const request = { project, actor: COMMAND_LINE, files: names.map(sourceOf), options, rubric };
      return run(
        command,
        (services) => importJob.run(services, { ...request, onProgress: progressPrinter() }),
        inWords,
      );
    });

  program.command("undo-import <project>").action(async (project: string, _flags, command: Command) => {
    const { undoImportJob } = await import("../features/import/undo.ts");
    return runJobIn(
      command,
      project,
      undoImportJob,
      {},
      ({ files }) => `Undid the import of ${files.map(({ name }) => name).join(", ")}.`,
    );
  });
}
