import type { ExportOptions } from "../../../shared/api/exports.ts";
import {
  EXPORT_FORMATS,
  type ExportFormat,
  type FileType,
  FORMAT_FACTS,
  type FormatOption,
  ownFileType,
} from "../../../shared/export-formats.ts";
import { currentJudge } from "../../core/answers/judges.ts";
import { requireBatch } from "../../core/project/batches.ts";
import { type ReleaseRow, requireRelease } from "../../core/project/releases.ts";
import { readSettled } from "../../core/staging/settle.ts";
import type { Database } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { Source } from "./format.ts";
import { stockOf } from "./stock.ts";

export interface ExportRequest extends ExportOptions {
  projectId: number;
  format: ExportFormat;
}

export type RequestedSource = Source & { release?: ReleaseRow };

export function fileTypeOf({ format, as = "zip" }: Pick<ExportRequest, "format" | "as">): FileType {
  if (as === "zip") return ownFileType(format);
  return as === "dataset" ? "parquet" : (as.replace(".zip", "") as FileType);
}

function refuseMisfits(request: ExportRequest): void {
  const { format, release, split, easy } = request;
  for (const option of ["release", "easy", "task", "batch", "judge", "set"] satisfies FormatOption[]) {
    if (!request[option] || FORMAT_FACTS[format].takes.includes(option)) continue;
    const takers = EXPORT_FORMATS.filter((each) => FORMAT_FACTS[each].takes.includes(option));
    throw new Refusal("invalid", `--${option} is for the formats ${takers.join(", ")}.`);
  }
  if (split && !release) throw new Refusal("invalid", "Splits belong to a release. Name one with --release.");
  if (easy && release) throw new Refusal("invalid", "A release holds no easy pairs. Leave out --easy or --release.");
  if (request.batch && release)
    throw new Refusal("invalid", "A release is frozen, and does not record batches. Leave out --batch or --release.");
  if (format === "card" && !release)
    throw new Refusal("invalid", "A dataset card describes a release. Name one with --release.");
  if (format === "card" && request.as) throw new Refusal("invalid", "A dataset card is one Markdown file.");
}

const choices = (names: string[]): string =>
  names.length > 0 ? `It has ${names.slice(0, 50).join(", ")}.` : "It has none.";

/** Checks the request, and runs `work` on one consistent view of what it names. */
export async function withSource<T>(
  db: Database,
  request: ExportRequest,
  work: (source: RequestedSource) => Promise<T>,
): Promise<T> {
  refuseMisfits(request);
  const { projectId, format, split, easy, task, set } = request;
  return readSettled(db, projectId, async (reader, project) => {
    const { tasks, judges } = await stockOf(reader, project);
    if (task !== undefined && !tasks.includes(task))
      throw new Refusal("not_found", `This project has no task "${task}". ${choices(tasks)}`);
    const judge = await currentJudge(reader, project, request.judge ?? "");
    if (!judge && request.judge !== undefined)
      throw new Refusal("not_found", `This project has no judge "${request.judge}". ${choices(judges)}`);
    if (!judge && FORMAT_FACTS[format].needsJudge)
      throw new Refusal("invalid", `Name one of this project's judges with --judge. ${choices(judges)}`);

    const release = request.release === undefined ? undefined : await requireRelease(reader, project, request.release);
    const batch = request.batch === undefined ? undefined : await requireBatch(reader, project, request.batch);
    const { scale } = release?.manifest ?? project;
    const fileType = fileTypeOf(request);
    return work({ reader, project, scale, fileType, release, split, easy, task, batch, judge, set });
  });
}
