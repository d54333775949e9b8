import { z } from "zod";
import { DEFAULT_THRESHOLD } from "../ensemble.ts";
import { type EndpointTable, estimate, shortText } from "./endpoint.ts";
import { unfairSample } from "./reports.ts";

const THRESHOLD_RANGE = "The threshold is a share above 0.5 and at most 1.";
const AUDIT_RANGE = "The audit is a share from 0 to 1.";
const PRECISION_RANGE = "The precision is a share above 0.5 and below 1, such as 0.95.";

export const wantedPrecision = z.number(PRECISION_RANGE).gt(0.5, PRECISION_RANGE).lt(1, PRECISION_RANGE);

export const filterOptions = z.object({
  judges: z.array(shortText).max(200).optional(),
  threshold: z
    .number(THRESHOLD_RANGE)
    .gt(0.5, THRESHOLD_RANGE)
    .max(1, THRESHOLD_RANGE)
    .optional()
    .describe(`Default: ${DEFAULT_THRESHOLD}, or with a precision and named judges, the one that sets most aside`),
  precision: wantedPrecision
    .optional()
    .describe(
      "Filter only if the labels show this precision. Without judges and a threshold, takes the suggested filter",
    ),
  audit: z.number(AUDIT_RANGE).min(0, AUDIT_RANGE).max(1, AUDIT_RANGE).optional(),
  seed: z.int().default(0),
  dry_run: z.boolean().default(false),
});
export type FilterOptions = z.infer<typeof filterOptions>;

const filterRow = z.object({
  judges: z.array(z.string()),
  threshold: z.number(),
  easy: z.int(),
  /** Pairs that are gold now and would stop being gold by turning easy. */
  gold_set_aside: z.int(),
  /** Of the easy pairs on which people lean to a side, the share on which it is not the judges' side. */
  overturned: estimate,
  /** The share of the easy pairs on which people lean to neither side. */
  tied: estimate,
  /** One minus a bound on `overturned` that holds for all the compared filters at once, with 95% confidence. */
  precision_at_least: z.number().nullable(),
  meets: z.boolean(),
  in_force: z.boolean(),
});
export type FilterRow = z.infer<typeof filterRow>;

export const filterReport = z.object({
  precision: z.number(),
  /** Those that a filter classifies, which is all but the pairs imported as gold. */
  pairs: z.int(),
  /** Those of `pairs` with a verdict and an independent label. */
  labelled: z.int(),
  /** How many different filters the bounds allow for. */
  compared: z.int(),
  state: z.enum(["met", "more_labels", "unmeasured", "too_few_pairs", "unlikely", "too_wrong", "nothing_easy"]),
  /** With `more_labels`, about how many would tell. With `unmeasured`, the fewest that could. */
  labels_to_go: z.int().nullable(),
  /** Of the candidates that meet the precision, the one that sets most aside. */
  suggested: filterRow.nullable(),
  /** Those that set most aside come first. */
  candidates: z.array(filterRow),
  unfair_sample: unfairSample,
});
export type FilterReport = z.infer<typeof filterReport>;

const filterResult = z.object({
  easy: z.int(),
  hard: z.int(),
  /** Neither easy nor hard, for lack of verdicts. An archive's results may lack this and the next two. */
  not_judged: z.int().optional(),
  /** Those of `not_judged` that judges can be asked about, which is all but the pairs whose media are missing. */
  undecided: z.int().optional(),
  /** The judges whose verdicts the `undecided` pairs lack. */
  waiting_for: z.array(z.string()).optional(),
  /** Part of `easy`, from this run's draw and earlier ones. */
  audit: z.int(),
  /** Easy pairs that people would otherwise still have to label, and the labels that would take. */
  pairs_saved: z.int(),
  labels_saved: z.int(),
  labels_left: z.int(),
  /** Pairs that are gold now and would stop being gold by turning easy. */
  gold_set_aside: z.int(),
  turned_hard: z.int(),
  /** Easy pairs without labels that no earlier draw included. Only these can be drawn. */
  new_to_draw: z.int(),
  judges: z.array(z.string()),
  threshold: z.number(),
  /** What the labels said of this filter when it ran, and the precision that it had to meet. */
  measured: filterRow
    .pick({ overturned: true, precision_at_least: true })
    .extend({ wanted: z.number().nullable() })
    .optional(),
  dry_run: z.boolean(),
});
export type FilterResult = z.infer<typeof filterResult>;

const filterState = z.object({
  judges: z.array(z.string()),
  /** As the pairs stand now: those imported since the filter was applied are not judged. */
  hard: z.int(),
  not_judged: z.int(),
  applied: filterResult.extend({ at: z.int() }).nullable(),
});
export type FilterState = z.infer<typeof filterState>;

export const filterEndpoints = {
  "GET /api/projects/:project/filter": {
    access: "lead",
    summary: "The judges with verdicts, and the filter in force",
    response: filterState,
  },
  "POST /api/projects/:project/filter": {
    access: "lead",
    summary: "Run the ensemble filter, or preview it with dry_run",
    body: filterOptions,
    response: filterResult,
  },
} satisfies EndpointTable;
