import { z } from "zod";
import { ratingRange } from "../scales.ts";
import { cleanText } from "../text.ts";
import { batchJoined, batchName } from "./batches.ts";
import { done, type EndpointTable, inProject, shortText } from "./endpoint.ts";
import { scaleName } from "./projects.ts";

function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

export const importOptions = z.object({
  scale: scaleName.optional(),
  judge: shortText.optional(),
  model: shortText.optional(),
  /** From the rating that most favours A to the one that most favours B. */
  ratings: z
    .string()
    .refine(
      (text) => ratingRange(text) !== null,
      "Write the ratings as FROM..TO with 2, 3, 5, 6 or 7 steps, from A's end to B's: 1..7 or 7..1.",
    )
    .optional(),
  /** Our field's name to a column, or to a path into one. A field or column that is given "" is left unread. */
  map: z.record(cleanText.max(500), cleanText.max(500)).default({}),
  /** A value of the files' winners to what it means: a, b, tie, skip, or a model's name. */
  winners: z.record(cleanText.max(500), shortText).optional(),
  /** Columns that each hold one model's responses. */
  responses: z.array(shortText).min(1).max(1000).optional(),
  /** Of the tables, counted from 1 as a spreadsheet does. */
  header_row: z.int().min(1).max(1000).optional(),
  sheet: shortText.optional(),
  /** The new pairs join this batch, which is made if need be. */
  batch: batchName.optional(),
  /** Lets rows replace what is stored and differs from them. */
  update: z.boolean().default(false),
  as_gold: z.boolean().default(false),
  as_prompts: z.boolean().default(false),
  allow_missing_media: z.boolean().default(false),
  /** Of the text files. */
  encoding: shortText.refine(isEncoding, "Name an encoding such as windows-1252, utf-16, shift_jis or gbk.").optional(),
  fetch_urls: z.boolean().optional(),
  /** These three choose within a dataset on the Hugging Face Hub. */
  config: shortText.optional(),
  split: shortText.optional(),
  revision: shortText.optional(),
  dry_run: z.boolean().default(false),
});
export type ImportOptions = z.infer<typeof importOptions>;

/** Imports in a project's history may be from before a count existed. */
const laterCount = z.int().default(0);

/** Counts are of what was added. */
export const importCounts = z.object({
  pairs: z.int(),
  labels: z.int(),
  verdicts: z.int(),
  scores: z.int(),
  candidates: z.int(),
  /** Prompts that came with no pair. */
  prompts: z.int(),
  references: z.int(),
  rankings: z.int(),
  /** Labels that replaced the same person's. They are not among `labels`. */
  revisions: laterCount,
  updated_pairs: z.int(),
  updated_prompts: laterCount,
  /** What differs from what is stored, and was not applied. */
  differing: laterCount,
  pairs_missing_media: z.int(),
  already_present: z.int(),
});
export type ImportCounts = z.infer<typeof importCounts>;

export const importResult = importCounts.extend({
  scale: scaleName,
  dry_run: z.boolean(),
  batch: batchJoined.optional(),
  files: z.array(
    z.object({
      name: z.string(),
      holds: z.string(),
      rows: z.int(),
      passed_over: laterCount,
      unread: z.array(z.string()),
    }),
  ),
  /** What was passed over or not applied, and how ratings were read, in words. */
  notes: z.array(z.string()),
});
export type ImportResult = z.infer<typeof importResult>;

const importHistory = z.object({
  running: z.object({ rows: z.int() }).nullable(),
  /** The id of the import that can be undone. */
  undoable: z.int().nullable(),
  imports: z.array(z.object({ id: z.int(), at: z.int(), result: importResult })),
});
export type ImportHistory = z.infer<typeof importHistory>;

export const uploadName = z
  .string()
  .regex(/^[A-Za-z0-9-]{1,64}$/, "An upload's name is up to 64 letters, digits and dashes.");
export const uploadedPath = cleanText.min(1).max(1000);

export const importSources = z.object({
  upload: uploadName.optional(),
  /** Files, zips or folders in the upload (by default all of it), or hf:OWNER/NAME. */
  files: z.array(uploadedPath).min(1).max(1000).optional(),
});
export type ImportSources = z.infer<typeof importSources>;

export const importEndpoints = {
  "PUT /api/projects/:project/uploads/:upload/*": {
    access: "lead",
    summary: "Add one file to an upload that you name; the body is the file's bytes",
    params: inProject.extend({ upload: uploadName, "*": uploadedPath }),
    response: done,
  },
  "POST /api/projects/:project/imports": {
    access: "lead",
    summary: "Import uploaded files or a public dataset on the Hugging Face Hub, all or nothing",
    body: importOptions.extend(importSources.shape),
    response: importResult,
  },
  "GET /api/projects/:project/imports": {
    access: "lead",
    summary: "The running import and the latest finished ones",
    response: importHistory,
  },
} satisfies EndpointTable;
