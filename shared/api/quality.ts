import { z } from "zod";
import { STAGES } from "../consensus.ts";
import { cleanText } from "../text.ts";
import { done, type EndpointTable, estimate, inProject, rowId, shortText, side, winner } from "./endpoint.ts";
import { projectChanges } from "./projects.ts";

/** Exactly one of `annotator` and `rubric_id`. */
export const exclusion = z
  .object({ annotator: shortText.optional(), rubric_id: z.int().optional(), excluded: z.boolean().default(true) })
  .refine(
    ({ annotator, rubric_id }) => (annotator === undefined) !== (rubric_id === undefined),
    "Name an annotator or a rubric version.",
  );
export type Exclusion = z.infer<typeof exclusion>;

const proposal = z.object({ settings: projectChanges.default({}), exclusion: exclusion.optional() });
export type Proposal = z.infer<typeof proposal>;

const state = z.object({ gold: z.int(), labels_left: z.int(), alpha_ordinal: estimate, alpha_on_gold: estimate });
const pairState = z.object({ stage: z.enum(STAGES), winner: side.nullable() });

const preview = z.object({
  before: state,
  after: state,
  gold_gained: z.int(),
  gold_lost: z.int(),
  gold_flipped: z.int(),
  /** Pairs that would return to the queue, or need more labels there than they do now. */
  requeued: z.int(),
  by_category: z.array(z.object({ name: z.string(), pairs: z.int(), before: z.int(), after: z.int() })),
  /** The first 100 pairs whose gold answer would change. */
  changed: z.array(z.object({ number: z.int(), id: z.string(), before: pairState, after: pairState })),
});
export type Preview = z.infer<typeof preview>;

export const DECISIONS = ["a", "b", "discard"] as const;
export type Decision = (typeof DECISIONS)[number];

/** What a lead can do to a pair, and undo. */
export const PAIR_ACTIONS = [...DECISIONS, "more", "requeue"] as const;
export type PairAction = (typeof PAIR_ACTIONS)[number];

const version = z
  .string()
  .max(100)
  .optional()
  .describe("The `version` that was read. If it has moved since, the change is refused with 409");

export const adjudication = z.object({
  version,
  action: z.enum([...PAIR_ACTIONS, "undo"]),
  labels: z.int().min(1).max(10).default(2).describe("How many, with `more`"),
  note: cleanText.trim().max(5000).default(""),
});
export type Adjudication = z.infer<typeof adjudication>;

/** The change in the log's words, and the pair's version after it. */
export const pairChanged = done.extend({ summary: z.string(), version: z.string() });
export type PairChanged = z.infer<typeof pairChanged>;

const reporter = z.object({ annotator: shortText.optional().describe("Only this person's reports") });
const reportCounts = z.object({ pairs: z.int(), slates: z.int().describe("Rankings and grades") });
export type ReportCounts = z.infer<typeof reportCounts>;

export const KNOWN_USES = ["practice", "test", "check"] as const;
export const knownAnswer = z.object({
  use: z.enum(KNOWN_USES),
  winner,
  explanation: cleanText.trim().max(5000).default(""),
});
export type KnownAnswer = z.infer<typeof knownAnswer>;

const knownList = z.object({
  pairs: z.array(
    knownAnswer.extend({
      number: z.int(),
      id: z.string(),
      task: z.string().nullable(),
      excerpt: z.string(),
      answers: z.int(),
      right: z.int(),
      reported: z.boolean(),
      against_gold: z.boolean(),
    }),
  ),
});
export type KnownList = z.infer<typeof knownList>;

const eventLog = z.object({
  events: z.array(
    z.object({
      id: z.int(),
      at: z.int(),
      actor: z.string(),
      type: z.string().nullable().describe("Such as `pair_decided`. Null for an event from before events had types"),
      payload: z.record(z.string(), z.unknown()).nullable().describe("The ids, names and counts of that type"),
      summary: z.string(),
      pair: z.int().nullable(),
    }),
  ),
  /** Pass as `before` for the next page. */
  next: z.int().nullable(),
});
export type EventLog = z.infer<typeof eventLog>;

const ofPair = inProject.extend({ number: rowId });

export const qualityEndpoints = {
  "POST /api/projects/:project/preview": {
    access: "lead",
    summary: "What other settings, or an exclusion, would do to gold and agreement",
    body: proposal,
    response: preview,
  },
  "POST /api/projects/:project/exclusions": {
    access: "lead",
    summary: "Exclude an annotator's or a rubric version's labels, or count them again",
    body: exclusion,
    response: done,
  },
  "POST /api/projects/:project/pairs/:number/adjudication": {
    access: "lead",
    summary: "Decide a pair, discard it, ask for more labels, requeue it, or undo the last of these",
    params: ofPair,
    body: adjudication,
    response: pairChanged,
  },
  "GET /api/projects/:project/reported": {
    access: "lead",
    summary: "How many pairs, rankings and grades are held by a report",
    query: reporter,
    response: reportCounts.extend({
      /** Those of the pairs that still need labels. */
      pairs_left: z.int(),
      version: z.string(),
    }),
  },
  "POST /api/projects/:project/requeue": {
    access: "lead",
    summary: "Dismiss every open report, or one person's, and return what they held",
    body: z.strictObject({ ...reporter.shape, version }),
    response: reportCounts,
  },
  "PUT /api/projects/:project/pairs/:number/known-answer": {
    access: "lead",
    summary: "Use a pair for practice, the test or hidden checks; null stops that",
    params: ofPair,
    body: z.object({ known: knownAnswer.nullable(), version }),
    response: pairChanged,
  },
  "GET /api/projects/:project/known-answers": {
    access: "lead",
    summary: "The pairs with a known answer, and how people did on them",
    response: knownList,
  },
  "GET /api/projects/:project/log": {
    access: "lead",
    summary: "Who changed what, latest first",
    query: z.object({ before: rowId.optional() }),
    response: eventLog,
  },
} satisfies EndpointTable;
