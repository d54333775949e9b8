import { z } from "zod";
import { batchJoined, batchName } from "./batches.ts";
import { done, type EndpointTable, inProject, rowId, shortText, shownContent } from "./endpoint.ts";
import { uploadedPath, uploadName } from "./imports.ts";

export const STRATA = ["source", "category", "task", "difficulty"] as const;
export const SAMPLING_METHODS = ["stratified", "matched", "hard"] as const;
export const PAIRING_STRATEGIES = ["all", "balanced", "reference", "within", "uncertain", "reasoning"] as const;
export const MOST_NEW_PAIRS = 1_000_000;

const setName = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, "A set's name is up to 64 letters, digits, dots, dashes and underscores.");
const seed = z.int().min(0).default(0);
const dry_run = z.boolean().default(false);

export const sampleOptions = z.object({
  name: setName,
  size: z.int().min(1).max(1_000_000),
  method: z.enum(SAMPLING_METHODS).default("stratified"),
  /** Default: category, or source if no prompt has a category. */
  by: z.array(z.enum(STRATA)).min(1).max(STRATA.length).optional(),
  /** The same number from each stratum, instead of its share. */
  equal: z.boolean().default(false),
  /** A set to draw from. */
  from: shortText.optional(),
  /** The judge whose scores say how hard a prompt is. */
  judge: shortText.optional(),
  embeddings: z
    .object({
      base_url: z.url({ protocol: /^https?$/ }),
      model: shortText,
      api_key_env: z
        .string()
        .regex(/^[A-Z][A-Z0-9_]{0,63}$/, "is the name of a variable, not the key itself")
        .optional(),
    })
    .optional(),
  seed,
  dry_run,
});
export type SampleOptions = z.infer<typeof sampleOptions>;

const promptSample = z.object({
  name: z.string(),
  method: z.enum(SAMPLING_METHODS),
  seed: z.int(),
  prompts: z.int(),
  pool: z.int(),
  by: z.array(z.enum(STRATA)),
  /** The largest strata. */
  strata: z.array(z.object({ name: z.string(), pool: z.int(), drawn: z.int() })),
  /** Means, higher being harder. */
  difficulty: z.object({ measure: z.string(), pool: z.number(), drawn: z.number(), unknown: z.int() }).nullable(),
  /** Energy distances to the queries. */
  distance: z
    .object({
      measure: z.string(),
      queries: z.int(),
      held_out: z.boolean(),
      pool: z.number().nullable(),
      drawn: z.number().nullable(),
    })
    .nullable(),
  dry_run: z.boolean(),
});
export type PromptSample = z.infer<typeof promptSample>;

export const pairingOptions = z.object({
  strategy: z.enum(PAIRING_STRATEGIES).default("all"),
  set: shortText.optional(),
  models: z.array(shortText).min(1).optional(),
  reference: shortText.optional(),
  /** New pairs, for `balanced` and `uncertain`. Default: as many as there are prompts. */
  count: z.int().min(1).max(MOST_NEW_PAIRS).optional(),
  /** For `reasoning`: as many responses with images as without. */
  balance: z.boolean().default(true),
  /** The new pairs join this batch, which is made if need be. */
  batch: batchName.optional(),
  seed,
  dry_run,
});
export type PairingOptions = z.infer<typeof pairingOptions>;

export const pairingResult = z.object({
  /** To undo it with, if pairs were made. */
  id: z.int().optional(),
  strategy: z.enum(PAIRING_STRATEGIES),
  pairs: z.int(),
  /** Labels that people will be asked for, before any filter. */
  labels: z.int(),
  already_paired: z.int(),
  batch: batchJoined.optional(),
  /** Prompts that got a pair. */
  prompts: z.int(),
  /** The most frequent. */
  matches: z.array(z.object({ models: z.array(z.string().nullable()), pairs: z.int() })),
  left_out: z.array(z.object({ reason: z.string(), responses: z.int() })),
  dry_run: z.boolean(),
});
export type PairingResult = z.infer<typeof pairingResult>;

const candidateSummary = z.object({
  prompts: z.int(),
  responses: z.int(),
  /** Responses that are in no pair. */
  unpaired: z.int(),
  models: z.array(z.object({ name: z.string().nullable(), responses: z.int() })),
  sets: z.array(promptSample),
  /** The latest pairing, while it can be undone. */
  undoable: z.object({ id: z.int(), at: z.int(), pairs: z.int() }).nullable(),
});
export type CandidateSummary = z.infer<typeof candidateSummary>;

const promptFacts = z.object({
  number: z.int(),
  id: z.string().nullable(),
  excerpt: z.string(),
  category: z.string().nullable(),
  source: z.string().nullable(),
});

const promptList = z.object({
  prompts: z.array(promptFacts.extend({ responses: z.int() })),
  next: z.int().nullable(),
});
export type PromptList = z.infer<typeof promptList>;

const promptDetail = promptFacts.extend({
  prompt: shownContent,
  later_turns: z.array(shownContent),
  reference: shownContent.nullable(),
  responses: z.array(
    z.object({
      number: z.int(),
      model: z.string().nullable(),
      content: shownContent,
      answer: z.enum(["right", "wrong", "unstated"]).nullable(),
      grades: z.array(z.string()),
      scores: z.array(
        z.object({ judge: z.string(), turn: z.int(), score: z.number().nullable(), rationale: z.string() }),
      ),
    }),
  ),
});
export type PromptDetail = z.infer<typeof promptDetail>;

const inSet = z.object({ set: shortText.optional() });

export const candidateEndpoints = {
  "GET /api/projects/:project/candidates": {
    access: "lead",
    summary: "How many prompts and responses there are, by model, and the prompt sets",
    query: inSet,
    response: candidateSummary,
  },
  "GET /api/projects/:project/prompts": {
    access: "lead",
    summary: "A page of prompts",
    query: inSet.extend({ after: rowId.optional() }),
    response: promptList,
  },
  "GET /api/projects/:project/prompts/:number": {
    access: "lead",
    summary: "A prompt with its responses and their grades",
    params: inProject.extend({ number: rowId }),
    response: promptDetail,
  },
  "POST /api/projects/:project/prompt-sets": {
    access: "lead",
    summary: "Sample prompts into a named set; only an admin may name an embeddings endpoint",
    body: sampleOptions.extend({ queries: z.object({ upload: uploadName, file: uploadedPath }).optional() }),
    response: promptSample,
  },
  "DELETE /api/projects/:project/prompt-sets/:name": {
    access: "lead",
    summary: "Forget a set; its prompts stay",
    params: inProject.extend({ name: shortText }),
    response: done,
  },
  "POST /api/projects/:project/pairings": {
    access: "lead",
    summary: "Make pairs of the candidates",
    body: pairingOptions,
    response: pairingResult,
  },
  "DELETE /api/projects/:project/pairings/:id": {
    access: "lead",
    summary: "Undo the latest pairing, unless people have labelled its pairs",
    params: inProject.extend({ id: rowId }),
    response: pairingResult,
  },
} satisfies EndpointTable;
