import { z } from "zod";
import { ORDERS } from "../orientation.ts";
import { comparison, estimate, side, winner } from "./endpoint.ts";
import { unfairSample } from "./reports.ts";
import { CALL_STATUSES } from "./runs.ts";

const bias = z.object({
  /** Among verdicts that pick a side, on pairs answered in both orders. */
  picks_first: estimate,
  order_flips: estimate,
  /** How much more often than gold it picks that response. */
  lean_longer: estimate,
  lean_images: estimate,
  lean_own_model: estimate,
  accuracy_longer_wins: estimate,
  accuracy_shorter_wins: estimate,
  accuracy_image_wins: estimate,
  accuracy_text_wins: estimate,
  accuracy_same_model: estimate,
  accuracy_different_models: estimate,
});

const judgeScore = z.object({
  name: z.string(),
  version: z.int(),
  kind: z.enum(["verdicts", "scores"]),
  /** Run only to filter, and not yet on the rest of gold. */
  unscored: z.boolean(),
  accuracy: estimate,
  macro_accuracy: estimate,
  both_orders_right: estimate,
  coverage: z.number().nullable(),
  /** On the gold pairs that every ranked judge answered; the list is ranked by this. */
  shared_accuracy: estimate,
  ties: z.int(),
  failures: z.int(),
  /** The most samples of one verdict, and the accuracy of their majority. */
  samples: z.int(),
  majority_accuracy: estimate,
  helped_filter: z.boolean(),
  /** Of all this version's calls, on gold or not. */
  cost: z.number().nullable(),
  statuses: z.partialRecord(z.enum(CALL_STATUSES), z.int()),
  /** The judge's own failures that were asked again, and so no longer count against it. */
  asked_again: z.int(),
  by_task: z.array(z.object({ name: z.string(), accuracy: estimate })),
  by_strength: z.array(z.object({ strength: z.int(), accuracy: estimate })),
  /** The judge and the person left out, against the other people's consensus on the same pairs. */
  left_out: z.object({ judge: estimate, people: estimate }),
  alt_test: z.object({
    annotators: z.int(),
    winning_rate: z.number().nullable(),
    advantage: z.number().nullable(),
    passes: z.boolean().nullable(),
    reason: z.string().optional(),
  }),
  bias,
});
export type JudgeScore = z.infer<typeof judgeScore>;

export const judgeReport = z.object({
  unfair_sample: unfairSample,
  gold: z.int(),
  shared_pairs: z.int(),
  judges: z.array(judgeScore),
  comparisons: z.array(comparison),
  /** Null against a release. */
  human_ceiling: estimate.nullable(),
  filter_overturned: estimate,
});
export type JudgeReport = z.infer<typeof judgeReport>;

export const mistakes = z.object({
  mistakes: z.array(
    z.object({
      number: z.int(),
      id: z.string(),
      excerpt: z.string(),
      winner: side,
      verdicts: z.array(z.object({ order: z.enum(ORDERS), winner: winner.nullable(), rationale: z.string() })),
      scores: z.array(z.object({ side, turn: z.int(), score: z.number().nullable(), rationale: z.string() })),
      labels: z.array(
        z.object({
          annotator: z.string().nullable(),
          rating: z.number(),
          shown: z.enum(ORDERS).nullable(),
          rationale: z.string(),
        }),
      ),
    }),
  ),
  /** Pass as `after` for the next page. */
  next: z.int().nullable(),
});
export type Mistakes = z.infer<typeof mistakes>;
