import { z } from "zod";
import { MEDIA_TYPES } from "../content.ts";
import { MAX_LEVELS, MAX_WRITTEN_LENGTH } from "../limits.ts";
import { cleanText } from "../text.ts";

/**
 * Who may call an endpoint. `member`, `reviewer` and `lead` refer to the project in the path, and admins lead every
 * project. `reviewer` admits leads too. `assignee` is the project member who was given the assignment in the path.
 */
export type Access = "public" | "user" | "member" | "reviewer" | "lead" | "admin" | "assignee";

export interface Endpoint {
  access: Access;
  summary: string;
  /** May be left out if `:project` is the only one. */
  params?: z.ZodType;
  query?: z.ZodType;
  body?: z.ZodType;
  /** Absent when the reply is a file. */
  response?: z.ZodType;
}

/** Keyed by method and path, so the client needs only the types. */
export type EndpointTable = Record<`${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`, Endpoint>;

/** From the least trusted to the most. */
export const ROLES = ["annotator", "reviewer", "lead"] as const;
export const role = z.enum(ROLES);
export type Role = z.infer<typeof role>;
export const outranks = (first: Role, second: Role): boolean => ROLES.indexOf(first) > ROLES.indexOf(second);

export const shortText = cleanText.trim().min(1).max(200);
export const rowId = z.coerce.number<number>().int().positive();
export const inProject = z.object({ project: shortText });
export const done = z.object({ ok: z.literal(true) });
export const side = z.enum(["a", "b"]);
export const winner = z.enum(["a", "b", "tie"]);

export const problem = z.object({
  file: z.string(),
  line: z.int().nullable(),
  field: z.string().nullable(),
  cause: z.string(),
});
export type Problem = z.infer<typeof problem>;

export const failure = z.object({
  error: z.object({ code: z.string(), message: z.string(), problems: z.array(problem).optional() }),
});
export type Failure = z.infer<typeof failure>;

/** A value with its 95% interval. Whatever cannot be computed is null, and `reason` says why. */
export const estimate = z.object({
  value: z.number().nullable(),
  low: z.number().nullable(),
  high: z.number().nullable(),
  n: z.int(),
  /** The independent units behind the interval. */
  prompts: z.int(),
  reason: z.string().optional(),
});

/** A paired test of two models or judges. `first` is the one that is listed higher. */
export const comparison = z.object({
  first: z.string(),
  second: z.string(),
  difference: estimate,
  /** Two-sided, with Holm's correction. */
  p: z.number(),
  /** The one that is clearly better, if either is. */
  better: z.string().nullable(),
});
export type Comparison = z.infer<typeof comparison>;

const shownMedia = z.object({
  type: z.enum(MEDIA_TYPES),
  url: z.string().nullable(),
  width: z.int().optional(),
  height: z.int().optional(),
  fps: z.number().optional(),
});
export type ShownMedia = z.infer<typeof shownMedia>;

export const toolResult = z.object({
  type: z.literal("tool_result"),
  text: z.string(),
  name: z.string().optional(),
  id: z.string().optional(),
  is_error: z.literal(true).optional(),
});

/** An `id` is the number of a call in its content, never the id that a provider gave. */
const shownParts = z.array(
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("text"), text: z.string() }),
    z.object({ type: z.literal("reasoning"), text: z.string() }),
    z.object({ type: z.literal("tool_call"), name: z.string(), arguments: z.string(), id: z.string().optional() }),
    toolResult,
    z.object({ type: z.literal("tool_definition"), name: z.string(), text: z.string() }),
    shownMedia,
  ]),
);
export const shownContent = z.union([shownParts, z.array(z.object({ role: z.string(), content: shownParts }))]);
export type ShownContent = z.infer<typeof shownContent>;

export const criterionScore = z.union([z.int().min(0).max(MAX_LEVELS), z.literal("na")]).nullable();
export const questionAnswers = z.record(z.string(), z.union([z.boolean(), cleanText.max(MAX_WRITTEN_LENGTH)]));
