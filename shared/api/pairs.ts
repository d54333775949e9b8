import { z } from "zod";
import { OUTCOMES, STAGES } from "../consensus.ts";
import { evidenceList } from "../evidence.ts";
import { ORDERS } from "../orientation.ts";
import {
  criterionScore,
  done,
  type EndpointTable,
  inProject,
  questionAnswers,
  rowId,
  shortText,
  shownContent,
  side,
  winner,
} from "./endpoint.ts";
import { DECISIONS, KNOWN_USES, knownAnswer, PAIR_ACTIONS } from "./quality.ts";

export const PAIR_SETS = [
  ...STAGES,
  "dropped",
  "hard",
  "not_judged",
  "labelled",
  "audit",
  "easy_decided",
  "reported",
  "missing_media",
  "to_review",
  "finished",
  "gold_by_rule",
  "adjudicated",
  "names_model",
] as const;
export type PairSet = (typeof PAIR_SETS)[number];

export const pairFilter = z.object({
  set: z.enum(PAIR_SETS).optional(),
  batch: shortText.optional(),
  /** Only pairs that are in no batch. */
  unbatched: z.enum(["yes"]).optional(),
  study: shortText.optional().describe("The pairs that it drew. Those that had labels already are not in its batch"),
  task: shortText.optional(),
  category: shortText.optional(),
  model: shortText.optional(),
  /** With `model`: the other model of the pair. */
  against: shortText.optional(),
  annotator: shortText.optional(),
  /** With `annotator`: a second person who labelled the pair too. */
  with: shortText.optional(),
  /** With `annotator`: only pairs on which someone else picked another of A, tie and B. */
  disputed: z.enum(["yes"]).optional(),
  /** Only pairs that agreement is measured on: two of their labels count, and neither is a follow-up. */
  overlap: z.enum(["yes"]).optional(),
  reported_by: shortText.optional(),
  rubric_id: rowId.optional(),
  criterion: shortText.optional(),
  question: shortText.optional().describe("The key of a rubric's question that was answered"),
  answer: shortText.optional().describe("With `question`: Yes, No or the text of an option"),
  both_bad: z.enum(["yes"]).optional().describe("Someone marked that both responses are bad"),
  /** When the pair's latest label was given, in epoch milliseconds; `to` is left out. */
  from: rowId.optional(),
  to: rowId.optional(),
  /** Gold pairs on which this judge has a wrong or failed verdict. */
  missed_by: shortText.optional(),
  search: shortText.optional(),
  search_in: z.enum(["responses", "rationales"]).optional().describe("Default: ids and the start of prompts"),
  after: rowId.optional(),
});
export type PairFilter = z.infer<typeof pairFilter>;

const pairFacts = z.object({
  number: z.int(),
  id: z.string(),
  task: z.string().nullable(),
  category: z.string().nullable(),
  model_a: z.string().nullable(),
  model_b: z.string().nullable(),
  stage: z.enum(STAGES),
  outcome: z.enum(OUTCOMES),
  winner: side.nullable(),
  imported_as_gold: z.boolean(),
  adjudicated: z.boolean(),
  known_use: z.enum(KNOWN_USES).nullable(),
  /** A response holds the name of its own model or its maker, which annotators can read. */
  names_model: z.boolean(),
  audit: z.boolean(),
  reported: z.boolean(),
  missing_media: z.boolean(),
});
export type PairFacts = z.infer<typeof pairFacts>;

/** `held` also when the pair is outside its batch's pilot. */
const pairBatch = z.object({ name: z.string(), held: z.boolean() }).nullable();

const pairList = z.object({
  pairs: z.array(pairFacts.extend({ excerpt: z.string(), batch: pairBatch, ratings: z.array(z.number()) })),
  total: z.int(),
  /** Pass as `after` for the next page. */
  next: z.int().nullable(),
});
export type PairList = z.infer<typeof pairList>;

const labelView = z.object({
  id: z.int(),
  annotator: z.string().nullable(),
  rating: z.number(),
  shown: z.enum(ORDERS).nullable(),
  rationale: z.string(),
  criteria: z.record(z.string(), z.object({ a: criterionScore, b: criterionScore })),
  notes: z.object({ a: z.string(), b: z.string() }),
  evidence: z.object({ a: evidenceList, b: evidenceList }),
  /** Each is null if the person was not asked. */
  answers: questionAnswers.nullable(),
  both_bad: z.boolean().nullable(),
  seconds: z.number().nullable(),
  rubric: z.object({ id: z.int(), name: z.string(), version: z.int() }).nullable(),
  /** False for a revision that a later one replaced. */
  current: z.boolean(),
  purpose: z.string(),
  excluded: z.boolean(),
  /** Its author has since reported the pair, so it does not count. */
  withdrawn: z.boolean(),
  at: z.int().nullable(),
});
export type LabelView = z.infer<typeof labelView>;

const pairDetail = pairFacts.extend({
  prompt: shownContent,
  reference: shownContent.nullable(),
  response_a: shownContent,
  response_b: shownContent,
  source: z.string().nullable(),
  batch: pairBatch,
  chosen: winner.nullable(),
  /** Gold because of how people graded its two responses. */
  from_grades: z.boolean(),
  label_target: z.int(),
  asked_for_more: z.boolean(),
  /** What `undo` would undo. */
  last_action: z.enum(PAIR_ACTIONS).nullable(),
  /** Moves with the pair's content, its open reports and what leads do to it. Send it with a change. */
  version: z.string(),
  decision: z.object({ action: z.enum(DECISIONS), by: z.string(), note: z.string() }).nullable(),
  known: knownAnswer.nullable(),
  selection_probability: z.number(),
  filtered_by: z.array(z.string()),
  labels: z.array(labelView),
  verdicts: z.array(
    z.object({
      id: z.int(),
      judge: z.string(),
      order: z.enum(ORDERS),
      sample: z.int(),
      winner: winner.nullable(),
      rationale: z.string(),
    }),
  ),
  reports: z.array(
    z.object({
      annotator: z.string(),
      reason: z.string(),
      shown: z.enum(ORDERS),
      /** `closed` by a lead, or set aside while its author is `excluded`. */
      state: z.enum(["open", "closed", "excluded"]),
    }),
  ),
});
export type PairDetail = z.infer<typeof pairDetail>;

const ofPair = inProject.extend({ number: rowId });

export const pairEndpoints = {
  "GET /api/projects/:project/pairs": {
    access: "lead",
    summary: "A page of pairs",
    query: pairFilter,
    response: pairList,
  },
  "GET /api/projects/:project/pairs/:number": {
    access: "lead",
    summary: "A pair with its labels, verdicts and reports",
    params: ofPair,
    response: pairDetail,
  },
  "POST /api/projects/:project/pairs/:number/requeue": {
    access: "lead",
    summary: "Return a reported pair to the queue",
    params: ofPair,
    response: done,
  },
  "GET /api/projects/:project/media/:file": {
    access: "lead",
    summary: "A stored medium, as annotators see it",
    params: inProject.extend({ file: z.string().regex(/^[0-9a-f]{64}\.[a-z0-9]{1,5}$/) }),
  },
} satisfies EndpointTable;
