import { z } from "zod";
import { done, type EndpointTable, inProject, shortText } from "./endpoint.ts";
import { pairFilter } from "./pairs.ts";

export const batchName = shortText
  .max(80, "A batch's name has at most 80 characters.")
  // A browser would take these for steps in the batch's address.
  .refine((name) => name !== "." && name !== "..", "A batch's name must be more than dots.");

const batchSettings = z.strictObject({
  name: batchName,
  priority: z.int().min(-1_000_000).max(1_000_000).describe("A higher priority goes first"),
  labels_per_pair: z.int().min(1).max(15).nullable().describe("Null follows the project's setting"),
  coverage: z.number().min(0).max(1).describe("The share of pairs that get several labels; the rest get one"),
  everyone: z.boolean().describe("A calibration round: everyone is given every pair of their tasks"),
  held: z.boolean(),
  limit: z.int().min(1).max(1_000_000_000).nullable().describe("A pilot: only this many pairs are open"),
  due: z.iso.date().nullable().describe("It is due at the end of this day, in UTC"),
});
export type BatchSettings = z.infer<typeof batchSettings>;

export const batchChanges = batchSettings.partial();
export type BatchChanges = z.infer<typeof batchChanges>;

/** What an import or a pairing did with the batch that it named. */
export const batchJoined = z.object({
  name: z.string(),
  /** The new pairs, which are the only ones that join. */
  pairs: z.int(),
  created: z.boolean(),
  held: z.boolean(),
  /** It also named pairs that the project had before. Those stayed where they were. */
  others_stayed: z.boolean(),
});
export type BatchJoined = z.infer<typeof batchJoined>;

const progress = z.object({
  pairs: z.int(),
  labels: z.int(),
  labels_left: z.int().describe("In a calibration round, what active annotators have yet to label in their tasks"),
  pairs_left: z.int().describe("Pairs that lack some of their labels"),
  gold: z.int(),
});
export type BatchProgress = z.infer<typeof progress>;

const batchView = z.object({
  ...batchSettings.shape,
  ...progress.shape,
  state: z.enum(["empty", "held", "pilot", "open", "finished"]),
  labels_open: z.int().describe("The labels left that are neither held nor outside the pilot"),
  stalled: z.boolean().describe("Some of its open pairs need more labels than the people with their task can give"),
  expected_finish: z.int().nullable().describe("When the open labels will be done at the recent pace, in epoch ms"),
  days_late: z.int().nullable().describe("0 is on time. Without a forecast for all of it, the days since it was due"),
  study: z.enum(["open", "ended"]).optional().describe("Set for a study's batch"),
  /** For a calibration round. */
  annotators: z.array(z.object({ name: z.string(), pairs: z.int(), labelled: z.int() })).nullable(),
});
export type BatchView = z.infer<typeof batchView>;

const batchList = z.object({
  /** By falling priority, and then oldest first. */
  batches: z.array(batchView),
  /** The pairs without a batch, which have priority 0. */
  unbatched: batchView.pick({ stalled: true, expected_finish: true }).extend(progress.shape),
  short_tasks: z.array(z.string()).describe("The tasks of the pairs that stall a batch"),
  /** The project is paused, so nothing has a forecast. */
  paused: z.boolean(),
  labels_per_day: z.number().nullable(),
  /** The project's own setting. */
  labels_per_pair: z.int(),
});
export type BatchList = z.infer<typeof batchList>;

const selection = z.strictObject({
  filter: z.strictObject(pairFilter.omit({ after: true }).shape).describe("As for listing pairs"),
  count: z.int().min(1).describe("How many pairs the filter listed. The request is refused if that has changed"),
});
export type Selection = z.infer<typeof selection>;

const batchSaved = z.object({ ...batchSettings.shape, added: z.int().describe("The pairs that joined it") });
export type BatchSaved = z.infer<typeof batchSaved>;

const ofBatch = inProject.extend({ name: shortText });

export const batchEndpoints = {
  "GET /api/projects/:project/batches": {
    access: "lead",
    summary: "The batches in the order in which they are served, with their progress and forecasts",
    response: batchList,
  },
  "POST /api/projects/:project/batches": {
    access: "lead",
    summary: "Make a batch; or move a selection of pairs to a batch, which is made if need be",
    body: batchChanges.extend({ name: batchName, selection: selection.optional() }),
    response: batchSaved,
  },
  "PATCH /api/projects/:project/batches/:name": {
    access: "lead",
    summary: "Change or rename a batch",
    params: ofBatch,
    body: batchChanges.extend({
      was: batchChanges.optional().describe("The values that you read; 409 if one has moved"),
    }),
    response: batchSaved,
  },
  "DELETE /api/projects/:project/batches/:name": {
    access: "lead",
    summary: "Dissolve a batch. Its pairs and labels stay, and follow the project's settings",
    params: ofBatch,
    response: done,
  },
} satisfies EndpointTable;
