import { z } from "zod";
import { RANKING_PARTS } from "../ranking-parts.ts";
import { assist } from "./assist.ts";
import { comparison, estimate } from "./endpoint.ts";
import { unfairSample } from "./reports.ts";

export const STYLE_MEASURES = ["length", "headings", "list_items", "bold", "images"] as const;
/** From a model's side, best first. */
export const MARGINS = ["much_better", "better", "tie", "worse", "much_worse"] as const;
/** What says which of a prompt's responses is best. */
export const TRUTHS = ["rankings", "exact_answers", "gold"] as const;
export type Truth = (typeof TRUTHS)[number];

/** When the win matrix alone is asked for, it covers this many of the best models. So do lists of comparisons. */
export const MODELS_IN_MATRIX = 20;

/** Null unless the figures come from one judge's answers alone, which makes them its opinion. */
const opinion = z
  .object({
    /** The listed models that have the judge's name. */
    own_models: z.array(z.string()),
    /** What each model's `people` rests on. Null if people have compared none of them. */
    people: z.object({ votes: z.int(), prompts: z.int(), bias: z.string().nullable() }).nullable(),
  })
  .nullable();
export type Opinion = NonNullable<z.infer<typeof opinion>>;

const peoplesRank = z.object({ elo: estimate, rank: z.int().nullable() });
export type PeoplesRank = z.infer<typeof peoplesRank>;

const rankRange = z.object({ best: z.int(), worst: z.int() }).nullable();
/** The first model against every other, and every two of the best 20. All of them count for the correction. */
const comparisons = z.array(comparison);

/** Whose votes a report rests on. */
const basis = z.object({
  unfair_sample: unfairSample,
  /** Only if judges' help was asked for. */
  assist: assist.optional(),
  /** Null for people. */
  by: z.string().nullable(),
  /** The judges that `by` can name. */
  judges: z.array(z.string()),
  votes: z.int(),
  prompts: z.int(),
  /** Of the votes: benchmark pairs that came with an answer and no labels. */
  imported_answers: z.int(),
  failures: z.int(),
  /** Pairs with votes that do not count. */
  left_out: z.object({ same_model: z.int(), unnamed: z.int(), outside_audit: z.int() }),
  audit_weighted: z.boolean(),
  /** Why the figures are biased, if they are. */
  bias: z.string().nullable(),
  /** Why there are no models, if there are none. */
  reason: z.string().nullable(),
});
export type Basis = z.infer<typeof basis>;

const record = { wins: z.int(), ties: z.int(), losses: z.int(), win_rate: estimate };
const placed = z.object({ name: z.string(), elo: estimate, rank: z.int().nullable() });
const slice = { votes: z.int(), models: z.array(placed) };

const contradiction = z.object({
  winner: z.string(),
  loser: z.string(),
  ...record,
  /** What their ratings predict. */
  expected_win_rate: z.number(),
  p: z.number(),
});
export type Contradiction = z.infer<typeof contradiction>;

export const modelsReport = basis.extend({
  opinion,
  models: z.array(
    placed.extend({
      ...record,
      rank_range: rankRange,
      /** Only models of one group have a finite gap. `elo` is given for the first. */
      group: z.int(),
      group_elo: estimate,
      people: peoplesRank.nullable(),
    }),
  ),
  comparisons,
  /** Clear head-to-head wins that the ranking does not show, those of the best models first. */
  contradictions: z.array(contradiction),
  /** Each two models that met, from the side of the one listed first. */
  matrix: z.array(z.object({ first: z.string(), second: z.string(), ...record })),
  by_category: z.array(z.object({ name: z.string(), ...slice })),
  by_task: z.array(z.object({ name: z.string(), ...slice })),
  /** Turn 0 is a whole conversation. */
  by_turn: z.array(z.object({ turn: z.int(), ...slice })),
  /** Elo points for a typical lead in each measure. Null unless style is controlled for. */
  style: z.array(z.object({ name: z.enum(STYLE_MEASURES), effect: estimate })).nullable(),
  /** Each judge's ranking against people's; n is models. */
  correlations: z.array(z.object({ judge: z.string(), spearman: estimate, kendall: estimate })),
  /** The parts that apply to this project, whether or not they were asked for. */
  parts: z.array(z.enum(RANKING_PARTS)),
});
export type ModelsReport = z.infer<typeof modelsReport>;

const duel = z.object({
  name: z.string(),
  counts: z.record(z.enum(MARGINS), z.int()),
  failures: z.int(),
  /** MM-AlignBench's, in which a tie is no win. The pages call it outright wins. */
  win_rate: estimate,
  /** The win rate of every other report, in which a tie is half. */
  win_rate_ties_half: estimate,
  reward: estimate,
});
export type Duel = z.infer<typeof duel>;

export const versusReport = basis.extend({
  opinion,
  reference: z.string().nullable(),
  /** The models that `reference` can name. */
  references: z.array(z.string()),
  /** The size of rating from which a vote is "much better"; null if votes have no strength. */
  much_better_from: z.number().nullable(),
  models: z.array(duel.extend({ by_category: z.array(duel), people: duel.nullable() })),
  /** Each model's reward, tested against 0. The reference is always `second`. */
  comparisons: z.array(comparison),
});
export type VersusReport = z.infer<typeof versusReport>;

const graded = z.object({ mean: estimate, failures: z.int() });
/** On prompts with an exact answer. A response that states none is wrong, and counted in `unstated`. */
const checked = graded.extend({ name: z.string(), accuracy: estimate, unstated: z.int() });

export const gradesReport = z.object({
  by: z.string().nullable(),
  judges: z.array(z.string()),
  opinion,
  /** Graded or checked responses that name no model. */
  unnamed: z.int(),
  /** Whether every graded model was graded on the same prompts. */
  same_prompts: z.boolean(),
  models: z.array(
    checked.extend({
      by_turn: z.array(graded.extend({ turn: z.int() })),
      by_category: z.array(checked),
      rank_range: rankRange,
      people: peoplesRank.nullable(),
    }),
  ),
  comparisons,
  accuracy_comparisons: comparisons,
});
export type GradesReport = z.infer<typeof gradesReport>;

const entrant = z.object({
  name: z.string(),
  kind: z.enum(["verdicts", "scores"]),
  accuracy: estimate,
  /** On what every ranked judge answered; lists are ranked by this. */
  shared_accuracy: estimate,
  failures: z.int(),
});

const bestOfN = z.object({
  truth: z.enum(TRUTHS),
  /** Sets of responses to choose from, and those that every ranked judge answered. */
  sets: z.int(),
  shared_sets: z.int(),
  /** The fewest and most responses in a set. */
  smallest: z.int(),
  largest: z.int(),
  /** The worth of a perfect pick, on the shared sets. */
  ceiling: z.array(z.object({ n: z.int(), worth: estimate })),
  judges: z.array(
    entrant.extend({
      chance: z.number().nullable(),
      pairwise_accuracy: estimate,
      /** On the shared sets; empty for a judge that is not ranked. */
      curve: z.array(z.object({ n: z.int(), worth: estimate, gain: estimate })),
    }),
  ),
  /** Of the ranked judges' accuracy, on the shared sets. */
  comparisons: z.array(comparison),
  /** Pearson's, over the ranked judges, of the gain at the largest N with shared accuracy on gold; n is judges. */
  correlation: estimate,
});
export type BestOfN = z.infer<typeof bestOfN>;

export const rewardsReport = z.object({
  gold: z.int(),
  shared_pairs: z.int(),
  macro_over: z.enum(["task", "category"]),
  judges: z.array(
    entrant.extend({
      macro_accuracy: estimate,
      all_pairs_accuracy: estimate,
      by_group: z.array(z.object({ name: z.string(), accuracy: estimate })),
      helped_filter: z.boolean(),
    }),
  ),
  /** Of the ranked judges' accuracy, on the gold pairs that both answered. */
  comparisons: z.array(comparison),
  best_of_n: z.array(bestOfN),
});
export type RewardsReport = z.infer<typeof rewardsReport>;
