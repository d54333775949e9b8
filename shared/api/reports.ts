import { z } from "zod";
import { STAGES } from "../consensus.ts";
import { type EndpointTable, estimate, shortText } from "./endpoint.ts";

/** A warning, present only while priorities, holds, pilots or people's tasks have skewed which pairs have labels. */
export const unfairSample = z.string().optional();

export const goldReport = z.object({
  pairs: z.int(),
  gold: z.int(),
  easy: z.int(),
  pending: z.int(),
  /** Pairs outside a batch's coverage that have their one label. Absent if there are none. */
  single: z.int().optional(),
  dropped: z.object({ split: z.int(), tie: z.int(), spread: z.int(), weak: z.int() }),
  discarded: z.int(),
  /** Parts of the counts above. */
  adjudicated: z.int(),
  names_model: z.int(),
  to_review: z.int(),
  /** Pending, and not queued because they have a known answer. */
  known: z.int(),
  imported_as_gold: z.int(),
  /** Reasoning pairs, which people's grades of their responses decided. */
  from_grades: z.int(),
  audit: z.int(),
  reported: z.int(),
  missing_media: z.int(),
  has_media: z.boolean(),
  /** Share of the fully labelled hard pairs that became gold. */
  gold_yield: estimate,
  /** Share of consensus winners that match the imported `chosen`. */
  matches_chosen: estimate,
  /** Share of easy pairs with a consensus on which people chose the other side. */
  easy_overturned: estimate,
});
export type GoldReport = z.infer<typeof goldReport>;

const workCounts = z.object({ pairs: z.int(), labels: z.int(), labels_left: z.int(), pairs_left: z.int() });

const projectTotals = workCounts.extend({ stages: z.record(z.enum(STAGES), z.int()) });
export type ProjectTotals = z.infer<typeof projectTotals>;

const period = z.object({ from: z.int(), to: z.int() });

const shortTask = z.object({
  /** Null for work without a task. */
  task: z.string().nullable(),
  /** Those who may do it now. */
  people: z.int(),
  more_needed: z.int(),
  /** What cannot be finished without them. */
  pairs: z.int(),
  rankings: z.int(),
  grades: z.int(),
});
export type ShortTask = z.infer<typeof shortTask>;

export const progressReport = workCounts.extend({
  /** Pairs that need more people than the team has left for them. */
  pairs_stalled: z.int(),
  /** Those who may label now, in any task. */
  people: z.int(),
  short_tasks: z.array(shortTask),
  alpha_ordinal: estimate,
  /** Over the last seven days, or since the first label in them. */
  labels_per_day: z.number().nullable(),
  expected_finish: z.int().nullable(),
  /** Labels on finished hard pairs, over the gold that they gave. */
  labels_per_gold: z.number().nullable(),
  over_time: z.array(period.extend({ labels: z.int() })),
  annotators: z.array(
    z.object({
      name: z.string().nullable(),
      labels: z.int(),
      median_seconds: z.number().nullable(),
    }),
  ),
});
export type ProgressReport = z.infer<typeof progressReport>;

export const coreFigures = z.object({
  alpha_ordinal: estimate,
  alpha_side: estimate,
  agreement_with_ties: estimate,
  agreement_without_ties: estimate,
});

export const agreementFigures = coreFigures.extend({
  ac2_ordinal: estimate,
  weighted_kappa: estimate,
  agreement_exact: estimate,
  ac1_side: estimate,
  fleiss_side: estimate,
});

export const agreementReport = agreementFigures.extend({
  unfair_sample: unfairSample,
  on_gold: agreementFigures,
  by_batch: z.array(agreementFigures.extend({ name: z.string() })),
  by_task: z.array(agreementFigures.extend({ name: z.string() })),
  by_category: z.array(agreementFigures.extend({ name: z.string() })),
  /** The task or category that is most clearly below the overall ordinal alpha, if any is. */
  weakest: z.object({ name: z.string(), alpha_ordinal: estimate }).nullable(),
  by_rubric: z.array(agreementFigures.extend({ name: z.string(), id: z.int() })),
  over_time: z.array(agreementFigures.extend(period.shape)),
  /** With each response of a pair as an item. A key has a row for each set of `levels`, such as "1 to 5". */
  by_criterion: z.array(
    z.object({ name: z.string(), levels: z.string().nullable(), alpha_ordinal: estimate, agreement_exact: estimate }),
  ),
  /** With the pair as the item. A key has a row for each set of `options`. */
  by_question: z.array(
    z.object({
      name: z.string(),
      type: z.enum(["yes_no", "choice", "both_bad"]),
      question: z.string(),
      options: z.array(z.string()).nullable(),
      alpha_nominal: estimate,
      agreement_exact: estimate,
    }),
  ),
  /** How often two annotators picked the same of A, tie and B; for the 30 with the most labels. */
  annotators: z.int(),
  between: z.array(z.object({ first: z.string(), second: z.string(), agreement: estimate })),
});
export type AgreementReport = z.infer<typeof agreementReport>;

export const adaptiveReport = z.object({
  /** Those with enough labels to replay. */
  pairs: z.int(),
  labels_fixed: z.int(),
  labels_adaptive: z.int(),
  labels_saved: estimate,
  stopped_early: z.int(),
  extended: z.int(),
  /** Close pairs whose labels ran out before the cap; each would have cost at least one more. */
  wanted_more: z.int(),
  gold_fixed: z.int(),
  gold_adaptive: z.int(),
  /** Of the gold under the fixed rule. */
  winners_unchanged: estimate,
  alpha_fixed: estimate,
  alpha_adaptive: estimate,
});
export type AdaptiveReport = z.infer<typeof adaptiveReport>;

export const summaryEndpoints = {
  "GET /api/projects/:project/summary": {
    access: "lead",
    summary: "Running counts of pairs and labels, quick at any size",
    query: z.object({ batch: shortText.optional().describe("Only this batch's pairs") }),
    response: projectTotals,
  },
} satisfies EndpointTable;
