import { z } from "zod";
import type { ArchiveCounts } from "../../../shared/api/archive.ts";

/** Raise it when a column changes its meaning. A new table, or a new column with a default, needs no new version. */
export const ARCHIVE_VERSION = 1;
export const CONTENTS_FILE = "contents.json";
export const MEDIA_FOLDER = "media/";
/** A release's row holds its pair and all of its labels. */
export const MAX_LINE_BYTES = 128 * 1024 ** 2;
export const MAX_CHANGES = 100_000;

const RENAMED: Record<string, string> = {
  stagedChanges: "batches",
  changeId: "batchId",
  batches: "workBatches",
  batchId: "workBatchId",
};
/** The name of a table or column in an archive. The first version called staged changes batches. */
export const archivedName = (name: string): string => RENAMED[name] ?? name;

export const tableFile = (table: string): string => `tables/${archivedName(table)}.jsonl`;

export const header = z.object({ version: z.int().min(1), written_by: z.string().max(100) });

/** By table. A medium's checksum is its name. */
export const contents = z.record(z.string(), z.object({ rows: z.int().min(0), sha256: z.string() }));
export type Contents = z.infer<typeof contents>;

export function countsIn({ pairs, labels, releases, media }: Contents): ArchiveCounts {
  return { pairs: pairs?.rows ?? 0, labels: labels?.rows ?? 0, releases: releases?.rows ?? 0, media: media?.rows ?? 0 };
}
