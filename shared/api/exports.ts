import { z } from "zod";
import { EXPORT_FORMATS, FILE_TYPES } from "../export-formats.ts";
import { cleanText } from "../text.ts";
import { type EndpointTable, inProject } from "./endpoint.ts";
import { releaseName, SPLITS } from "./releases.ts";

/** A file's extension, or `dataset` for a Hugging Face dataset folder. `zip` holds the format's own kind of file. */
export const EXPORT_KINDS = [
  ...FILE_TYPES,
  "zip",
  ...FILE_TYPES.map((type) => `${type}.zip` as const),
  "dataset",
] as const;
export type ExportKind = (typeof EXPORT_KINDS)[number];

const name = cleanText.trim().min(1).max(500);

export const exportOptions = z.object({
  as: z.enum(EXPORT_KINDS).optional(),
  release: releaseName.optional(),
  split: z.enum(SPLITS).optional(),
  easy: z.stringbool().optional().describe("Add the pairs that the filter set aside"),
  embed: z.stringbool().optional().describe("False keeps media out of Parquet, as files"),
  task: name.optional(),
  batch: name.optional(),
  judge: name.optional(),
  set: name.optional(),
});
export type ExportOptions = z.infer<typeof exportOptions>;

const exportResult = z.object({
  rows: z.int(),
  /** Distinct files. */
  media: z.int(),
  left_out: z.array(z.object({ reason: z.string(), count: z.int(), unit: z.string(), why: z.string() })),
});
export type ExportResult = z.infer<typeof exportResult>;

const exportPreview = exportResult.extend({
  /** False if the counts are only of the start of a large export. */
  complete: z.boolean(),
  /** The first row as JSON, with long texts and lists cut short. */
  example: z.string().nullable(),
});
export type ExportPreview = z.infer<typeof exportPreview>;

export const STOCK = [
  "prompts",
  "responses",
  "labels",
  "rankings",
  "grades",
  "verdicts",
  "scores",
  "calls",
  "media",
] as const;

const exportStock = z.object({
  has: z.record(z.enum(STOCK), z.boolean()),
  tasks: z.array(z.string()),
  batches: z.array(z.string()),
  judges: z.array(z.string()),
  sets: z.array(z.string()),
});
export type ExportStock = z.infer<typeof exportStock>;

const ofFormat = inProject.extend({ format: z.enum(EXPORT_FORMATS) });

export const exportEndpoints = {
  "GET /api/projects/:project/exports": {
    access: "lead",
    summary: "What there is to export, and the tasks, batches, judges and prompt sets to choose from",
    response: exportStock,
  },
  "GET /api/projects/:project/exports/:format": {
    access: "lead",
    summary: "Download an export. The header Goldpair-Left-Out counts what its format cannot hold",
    params: ofFormat,
    query: exportOptions,
  },
  "GET /api/projects/:project/exports/:format/preview": {
    access: "lead",
    summary: "What an export would hold and leave out; of a large one only its start, unless `all` is true",
    params: ofFormat,
    query: exportOptions.extend({ all: z.stringbool().default(false) }),
    response: exportPreview,
  },
} satisfies EndpointTable;
