import { z } from "zod";

export const ANSWER_KINDS = [
  "pairs",
  "rankings",
  "grades",
  "practice",
  "test",
  "checks",
  "repeats",
  "reviews",
] as const;
export type AnswerKind = (typeof ANSWER_KINDS)[number];

const workDone = z.object({
  /** Of every kind. A revision or a retry is not another answer. */
  answers: z.int(),
  /** With at most `max_minutes` for one answer and its revisions. */
  seconds: z.number(),
  ...(Object.fromEntries(ANSWER_KINDS.map((kind) => [kind, z.int()])) as Record<AnswerKind, z.ZodInt>),
  /** Of the answers: those whose time is not known. */
  untimed: z.int(),
  /** Answers that went past `max_minutes`, and the time past it, which is not in `seconds`. */
  over_limit: z.int(),
  seconds_over_limit: z.number(),
  /** Of the answers: those that were withdrawn since. This and the next two are as they stand now. */
  withdrawn: z.int(),
  /** Neither is an answer. */
  skips: z.int(),
  reports: z.int(),
});
export type WorkDone = z.infer<typeof workDone>;

export const workReport = z.object({
  /** Whole days in `time_zone`, both included. Null is an open end. */
  from: z.string().nullable(),
  to: z.string().nullable(),
  time_zone: z.string(),
  max_minutes: z.int(),
  total: workDone,
  annotators: z.array(z.object({ name: z.string(), ...workDone.shape, excluded: z.boolean(), removed: z.boolean() })),
});
export type WorkReport = z.infer<typeof workReport>;
