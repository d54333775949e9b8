import { z } from "zod";
import { shortText } from "./endpoint.ts";

export const batchName = shortText.max(80, "A batch's name has at most 80 characters.");

const batchSettings = z.strictObject({
  name: batchName,
  priority: z.int().min(-1_000_000).max(1_000_000).describe("A higher priority goes first"),
  labels_per_pair: z.int().min(1).max(15).nullable().describe("Null follows the project's setting"),
  coverage: z.number().min(0).max(1).describe("The share of pairs that get several labels; the rest get one"),
  everyone: z.boolean().describe("A calibration round: everyone is given every pair of their tasks"),
  held: z.boolean(),
  limit: z.int().min(1).nullable().describe("A pilot: only this many pairs are open"),
  due: z.iso.date().nullable(),
});
export type BatchSettings = z.infer<typeof batchSettings>;

export const batchChanges = batchSettings.partial();
export type BatchChanges = z.infer<typeof batchChanges>;
