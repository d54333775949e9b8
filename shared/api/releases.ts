import { z } from "zod";
import { rubricSchema } from "../rubric.ts";
import { type EndpointTable, inProject } from "./endpoint.ts";
import { scaleName } from "./projects.ts";
import { coreFigures, goldReport } from "./reports.ts";

export const SPLITS = ["train", "validation", "test"] as const;
export type Split = (typeof SPLITS)[number];

export const releaseName = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, "A release's name is up to 64 letters, digits, dots, dashes and underscores.");

const SHARES = "The splits are three shares, for train, validation and test, that add up to 1.";
const share = z.number(SHARES).min(0, SHARES);

export const releaseOptions = z.object({
  name: releaseName,
  seed: z.int().default(0),
  splits: z
    .tuple([share, share, share], SHARES)
    .refine((shares) => Math.abs(shares[0] + shares[1] + shares[2] - 1) < 1e-6, SHARES)
    .default([0.8, 0.1, 0.1]),
  real_names: z.boolean().default(false),
  /** Also release the pairs that are in use as the test or as hidden checks. */
  with_checks: z.boolean().optional(),
});
export type ReleaseOptions = z.infer<typeof releaseOptions>;

const splitCounts = z.array(z.object({ name: z.enum(SPLITS), share: z.number(), pairs: z.int(), prompts: z.int() }));
export type SplitCounts = z.infer<typeof splitCounts>;

const splitPreview = z.object({ splits: splitCounts, withheld: z.int() });
export type SplitPreview = z.infer<typeof splitPreview>;

/** Everything about a release but its rows. The hash covers it, so a field that is added must be optional. */
const manifest = z.object({
  scale: scaleName,
  rule: z.object({
    labels_per_pair: z.int(),
    max_spread: z.number(),
    weak_mean: z.number(),
    adaptive: z.boolean(),
    max_labels: z.int(),
  }),
  /** Its pairs whose batches asked for another number of labels than `rule`. Null is a calibration round. Absent if none. */
  other_overlaps: z.array(z.object({ labels_per_pair: z.int().nullable(), pairs: z.int() })).optional(),
  filters: z.array(z.object({ judges: z.array(z.string()), threshold: z.number() })),
  rubrics: z.array(rubricSchema),
  simulated: z.boolean(),
  funnel: goldReport.partial({ from_grades: true }),
  /** Gold pairs in the funnel that were kept out, being in use as the test or as hidden checks. Absent if none. */
  withheld: z.int().optional(),
  labels: z.int(),
  annotators: z.int(),
  excluded: z.object({ annotators: z.int(), rubrics: z.int() }),
  pseudonymous: z.boolean(),
  agreement: z.object({ all_labelled: coreFigures, on_gold: coreFigures }),
  seed: z.int(),
  splits: splitCounts,
  sha256: z.object({ gold: z.string(), labels: z.string() }),
});
export type Manifest = z.infer<typeof manifest>;

const release = z.object({ name: z.string(), hash: z.string(), gold: z.int(), at: z.int(), manifest });
export type Release = z.infer<typeof release>;

const changedPairs = z.object({ count: z.int(), first: z.array(z.object({ number: z.int(), id: z.string() })) });
const comparison = z.object({ unchanged: z.int(), added: changedPairs, removed: changedPairs, flipped: changedPairs });
export type ReleaseComparison = z.infer<typeof comparison>;

export const releaseEndpoints = {
  "GET /api/projects/:project/releases": {
    access: "lead",
    summary: "The releases, latest first",
    response: z.object({ releases: z.array(release) }),
  },
  "POST /api/projects/:project/releases": {
    access: "lead",
    summary: "Freeze gold as it is now",
    body: releaseOptions,
    response: release,
  },
  "POST /api/projects/:project/split-preview": {
    access: "lead",
    summary: "How many pairs and prompts each split of a release would get",
    body: releaseOptions.pick({ seed: true, splits: true, with_checks: true }),
    response: splitPreview,
  },
  "GET /api/projects/:project/releases/:from/compare/:to": {
    access: "lead",
    summary: "The pairs that were added, removed or flipped between two releases",
    params: inProject.extend({ from: releaseName, to: releaseName }),
    response: comparison,
  },
} satisfies EndpointTable;
