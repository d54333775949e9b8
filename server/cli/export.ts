import { readdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { EXPORT_KINDS, type ExportKind, type ExportResult, exportOptions } from "../../shared/api/exports.ts";
import { SPLITS } from "../../shared/api/releases.ts";
import { describeLeftOut, EXPORT_FORMATS } from "../../shared/export-formats.ts";
import { plural } from "../../shared/wording/numbers.ts";
import { Refusal } from "../errors.ts";
import { checked, run } from "./run.ts";

function kindOf(out: string): ExportKind | undefined {
  if (/\.(tsv|xlsx?|gz|arrow)$/i.test(out))
    throw new Refusal("invalid", "End the name in .jsonl, .json, .csv, .parquet or .zip.");
  if (/[/\\]$/.test(out)) return "dataset";
  return EXPORT_KINDS.findLast((kind) => kind !== "dataset" && out.toLowerCase().endsWith(`.${kind}`));
}

function requireRoom(out: string, isFolder: boolean): void {
  const existing = statSync(resolve(out), { throwIfNoEntry: false });
  if (isFolder && existing && !(existing.isDirectory() && readdirSync(out).length === 0))
    throw new Refusal("invalid", `${out} is in use. A dataset needs a new or empty folder.`);
  if (!isFolder && (existing?.isDirectory() || /[/\\]$/.test(out)))
    throw new Refusal("invalid", `${out} is a folder. Name a file in it.`);
}

function inWords({ rows, media, left_out }: ExportResult, out: string | undefined): string {
  const where = out ? `Wrote ${plural(rows, "row")} to ${out}` : `Would write ${plural(rows, "row")}`;
  const written = `${where}${media > 0 ? `, with ${plural(media, "media file")}` : ""}.`;
  return [written, ...left_out.map((each) => `Left out ${describeLeftOut(each)}`)].join("\n");
}

export function addExportCommand(program: Command): void {
  program
    .command("export <project>")
    .addOption(new Option("--format <format>", "what to write").choices(EXPORT_FORMATS).makeOptionMandatory())
    .option("--out <file>", "ends in .jsonl, .json, .csv, .parquet or .zip, or in / for a Hugging Face dataset folder")
    .addOption(new Option("--as <kind>", "the kind of file, whatever its name ends in").choices(EXPORT_KINDS))
    .option("--release <name>", "export a release instead of the project as it is now")
    .addOption(new Option("--split <split>", "one split of the release").choices(SPLITS))
    .option("--easy", "add the pairs that the filter set aside, marked with who decided them")
    .option("--task <task>", "only the pairs of one task")
    .option("--batch <name>", "only the pairs of one batch")
    .option("--judge <name>", "only one judge's answers")
    .option("--set <name>", "only one prompt set")
    .option("--no-embed", "keep media out of Parquet, as files")
    .option("--dry-run", "count the rows and what would be left out, and write nothing")
    .action(async (name: string, { format, out = "", dryRun, easy, embed, ...flags }, command: Command) => {
      const { exportJob } = await import("../features/export/export.ts");
      const { exportPreviewJob } = await import("../features/export/preview.ts");
      const { requireProject } = await import("../features/projects/projects.ts");
      return run(
        command,
        async (services): Promise<ExportResult> => {
          if (!out && !dryRun) throw new Refusal("invalid", "Say where to write it with --out FILE.");
          const options = checked(exportOptions, { ...flags, as: flags.as ?? kindOf(out) });
          const { id: projectId } = await requireProject(services.db.read, name);
          const request = { ...options, projectId, format, easy, embed: embed ? undefined : false };
          if (dryRun) return exportPreviewJob.run(services, { ...request, all: true });
          const isZip = /\.zip$/i.test(out) || options.as?.endsWith("zip");
          requireRoom(out, options.as === "dataset" && !isZip);
          return exportJob.run(services, { ...request, out: resolve(out), media: isZip ? "zip" : "beside" });
        },
        (result) => (format === "card" ? `Wrote the card to ${out}.` : inWords(result, dryRun ? undefined : out)),
      );
    });
}
