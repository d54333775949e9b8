import { z } from "zod";
import { STUDY_KINDS } from "../stats/study/design.ts";
import { batchName } from "./batches.ts";
import { type EndpointTable, estimate, inProject, shortText } from "./endpoint.ts";

const two = z.array(shortText).length(2, "Give two names.");

/** It needs exactly one of `models`, `rank` and `judges`. */
export const studyRequest = z.strictObject({
  name: batchName,
  models: two.optional().describe("Is the first model better than the second?"),
  rank: z.literal(true).optional().describe("How do all the models rank?"),
  judges: two.optional().describe("Which judge agrees more with people?"),
  margin: z
    .number()
    .min(0.005)
    .max(0.4)
    .optional()
    .describe("The smallest difference that matters, as a share. Default: 0.05, or 0.1 for a ranking"),
  max_labels: z.int().min(1).max(1_000_000).optional().describe("The most new labels to ask for"),
  only_new: z.literal(true).optional().describe("409 if a study has this name, in place of drawing more for it"),
  dry_run: z.boolean().default(false).describe("Give the plan, and change nothing"),
});
export type StudyRequest = z.output<typeof studyRequest>;

const question = z.object({
  name: z.string(),
  kind: z.enum(STUDY_KINDS),
  compared: z.array(z.string()).describe("The two models or judges in the order given, or the models to rank"),
  margin: z.number(),
  max_labels: z.int().nullable(),
});

const cost = z.object({ labels: z.int().describe("New labels, beyond those that count already"), hours: z.number() });

const studyPlan = z.object({
  ...question.shape,
  ...cost.shape,
  if_apart: cost.describe(
    "If the true difference is twice the margin. `labels` and `hours` are for no difference. Both go by the labels so far, once those give an interval",
  ),
  at_most: cost.describe("What the drawn pairs can take"),
  enough_pairs: z.boolean().describe("The drawn pairs are enough for the usual case without a difference"),
  needs_prompts: z
    .boolean()
    .describe("More labels on its prompts are unlikely to give an answer. The forecast is then for new prompts"),
  seconds_per_label: z.number(),
  pace_measured: z.boolean().describe("Otherwise `seconds_per_label` is an assumption"),
  population: z.int().describe("The pairs that bear on the question"),
  differing: z.number().nullable().describe("For judges, the share of pairs on which they differ"),
  pairs: z.int().describe("The pairs drawn"),
  added_pairs: z.int().describe("Of those, the ones that an earlier draw of this study did not have"),
  prompts: z.int(),
  easy_pairs: z.int(),
  new_pairs: z.int().describe("Made from responses that had no pair"),
  existing_labels: z.int().describe("Labels that count at once"),
  notes: z.array(z.string()).describe("What else the lead should know, such as pairs left out or taken from a batch"),
  dry_run: z.boolean(),
});
export type StudyPlan = z.infer<typeof studyPlan>;

const studySummary = z.object({
  ...question.shape,
  state: z.enum(["running", "decided", "equivalent", "exhausted"]),
  winner: z.string().nullable(),
  estimate: estimate.describe(
    "The first model's win rate, a tie being half. For judges, the same where they differ. In a ranking, the leader's against the second",
  ),
  gap: estimate.nullable().describe("For judges, the first one's lead in agreement with people over all pairs"),
  labels: z.int().describe("The labels that count"),
  labels_to_go: z.int().describe("About how many more an answer needs. 0 once there is one"),
  needs_prompts: studyPlan.shape.needs_prompts,
  labels_available: z.int().describe("How many more its drawn pairs can take"),
  created_at: z.int(),
  ended: z.boolean().describe("It has given its unlabelled pairs back"),
});
export type StudySummary = z.infer<typeof studySummary>;

const slice = z.object({
  name: z.string(),
  key: z.string().describe("As for listing pairs"),
  estimate,
  moved: z.boolean().describe("It is clearly not 50%"),
});

export const studyReport = z.object({
  ...studySummary.shape,
  differing: studyPlan.shape.differing,
  hours_to_go: z.number(),
  existing_labels: z.int().describe("Of `labels`, those given before the study began"),
  ranking: z.array(
    z.object({
      name: z.string(),
      elo: z.number().nullable(),
      labels: z.int(),
      lead: estimate.nullable().describe("Over the next model, in Elo points"),
      gap: z.enum(["clear", "within_margin", "open"]).nullable(),
    }),
  ),
  history: z.array(estimate).describe("`estimate` as it was after `n` labels"),
  by_criterion: z.array(slice),
  by_category: z.array(slice),
  decision: z
    .object({
      at: z.int(),
      state: z.enum(["decided", "equivalent"]),
      winner: z.string().nullable(),
      estimate,
      labels: z.int(),
      labels_lost: z.int().describe("Of those labels, the ones that no longer count as they did"),
      undone: z.string().nullable().describe("Why it no longer stands"),
    })
    .nullable(),
  deciding_labels: z
    .array(
      z.object({
        pair_id: z.string(),
        label_id: z
          .int()
          .nullable()
          .describe("Null for an answer that was imported as gold, or whose import was undone"),
        annotator: z.string().nullable(),
        winner: z.enum(["a", "tie", "b"]),
        at: z.int().nullable(),
        draw_probability: z.number().nullable().describe("The chance that its pair had of being drawn"),
        lost: z.string().nullable().describe("Why it no longer counts as it did"),
      }),
    )
    .optional()
    .describe("The labels of `decision`. Only in a download"),
  notes: z.array(z.string()).describe("What holds it up, or limits its answer"),
});
export type StudyReport = z.infer<typeof studyReport>;

const studyList = z.object({
  /** Newest first. */
  studies: z.array(studySummary),
  /** What a new study can ask about. */
  models: z.array(z.string()),
  judges: z.array(z.string()),
});
export type StudyList = z.infer<typeof studyList>;

export const studyEndpoints = {
  "GET /api/projects/:project/studies": {
    access: "lead",
    summary: "The studies, and the models and judges that one can compare",
    response: studyList,
  },
  "POST /api/projects/:project/studies": {
    access: "lead",
    summary: "Plan or start a study. With the name and question of an earlier one, draw more pairs for it",
    body: studyRequest,
    response: studyPlan,
  },
  "POST /api/projects/:project/studies/:name/end": {
    access: "lead",
    summary: "End a study. Its unlabelled pairs go back to where they came from, and its report stays",
    params: inProject.extend({ name: shortText }),
    response: z.object({ pairs: z.int().describe("The pairs given back") }),
  },
} satisfies EndpointTable;
