import "./without-eval.ts";
import { type RubricText, rubricSchema } from "../../../../shared/rubric.ts";

/** By the path of a field in the rubric, such as `criteria.0.title`. */
export type Problems = Record<string, string>;

const asSentence = (message: string): string => `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;

/** What the server would refuse, by the same schema. */
export function problemsIn(text: RubricText): Problems {
  const issues = rubricSchema.safeParse({ ...text, version: 1 }).error?.issues ?? [];
  return Object.fromEntries(
    issues.map((issue) => [
      issue.path.join("."),
      issue.code === "too_small" && issue.origin === "string" ? "Fill this in." : asSentence(issue.message),
    ]),
  );
}
