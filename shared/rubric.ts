import { z } from "zod";
import {
  MAX_CRITERIA,
  MAX_EXAMPLES,
  MAX_HEADING_LENGTH,
  MAX_LEVELS,
  MAX_OPTIONS,
  MAX_QUESTION_LENGTH,
  MAX_QUESTIONS,
  MIN_LEVELS,
} from "./limits.ts";
import { cleanText } from "./text.ts";

const prose = cleanText.trim().min(1).max(20_000);
const heading = cleanText.trim().min(1).max(MAX_HEADING_LENGTH);
const key = z.string().regex(/^[a-z][a-z0-9_]{0,39}$/, "use lower-case letters, digits and _");

const allDiffer = (values: string[]): boolean => new Set(values).size === values.length;
const keysDiffer = (all: { key: string }[]): boolean => allDiffer(all.map(({ key }) => key));

function areLevels(scores: Record<string, string>): boolean {
  const levels = Object.keys(scores);
  const lowest = levels[0] === "0" ? 0 : 1;
  const inTurn = levels.every((level, place) => level === String(lowest + place));
  return inTurn && levels.length >= MIN_LEVELS && levels.length <= MAX_LEVELS;
}

const criterion = z.strictObject({
  key,
  title: heading,
  question: prose,
  /** A required criterion needs a score, or "does not apply", for both responses. */
  required: z.boolean().default(false),
  /** What each level means. The highest is the best. */
  scores: z
    .record(z.string(), prose)
    .refine(areLevels, `give ${MIN_LEVELS} to ${MAX_LEVELS} levels, numbered from 0 or from 1 without a gap`),
});

/** Answers are stored as given, so an option that names a side would mean A for one person and B for the next. */
const namesSides = (options: string[]): boolean =>
  [/(^|\s)left($|[\s.,])/i, /(^|\s)right($|[\s.,])/i].every((side) => options.some((option) => side.test(option)));

const options = z
  .array(heading)
  .min(2, "give at least 2 options")
  .max(MAX_OPTIONS)
  .refine(allDiffer, "two options are the same")
  .refine(
    (all) => !namesSides(all),
    "left and right differ from person to person, so ask about each response with a criterion",
  );

const asked = { key, question: cleanText.trim().min(1).max(MAX_QUESTION_LENGTH) };
const required = z.boolean().default(false);

/** A question is about the pair as a whole, so its answer does not turn with the sides. */
const question = z.discriminatedUnion("type", [
  z.strictObject({ ...asked, type: z.literal("yes_no"), required }),
  z.strictObject({ ...asked, type: z.literal("choice"), options, required }),
  z.strictObject({ ...asked, type: z.literal("text"), required }),
]);

export const rubricSchema = z.strictObject({
  name: z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/, "use lower-case letters, digits and -"),
  version: z.int().min(1),
  title: heading,
  guidance: prose,
  rationale: z.enum(["required", "optional"]).default("required"),
  notes: z.enum(["required", "optional"]).default("optional"),
  show_reference: z.boolean().default(false),
  /** Absent means true. A default would change the text, and so the hashes, of rubrics that are already stored. */
  show_reasoning: z.boolean().optional(),
  criteria: z.array(criterion).max(MAX_CRITERIA).refine(keysDiffer, "two criteria share a key").default([]),
  /** This and `both_bad` have no default, for the same reason as `show_reasoning`. */
  questions: z.array(question).max(MAX_QUESTIONS).refine(keysDiffer, "two questions share a key").optional(),
  /** Lets people mark that both responses are bad. They still rate, and only the rating decides the pair. */
  both_bad: z.boolean().optional(),
  examples: z
    .array(z.strictObject({ title: heading, text: prose }))
    .max(MAX_EXAMPLES)
    .default([]),
});

export type Rubric = z.infer<typeof rubricSchema>;
/** What is written, before it is given its version. */
export type RubricText = Omit<Rubric, "version">;
export type Criterion = Rubric["criteria"][number];
export type Question = z.infer<typeof question>;
