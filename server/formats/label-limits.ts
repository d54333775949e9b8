import {
  MAX_CRITERIA,
  MAX_CRITERION_KEY,
  MAX_QUESTIONS,
  MAX_SECONDS,
  MAX_WRITTEN_LENGTH,
} from "../../shared/limits.ts";
import { formatCount } from "../../shared/wording/numbers.ts";
import type { Name } from "./field-names.ts";
import type { Fields } from "./fields.ts";
import type { ImportRecord, LabelFacts, RankingFacts } from "./records.ts";

const TOO_LONG = `It is over ${formatCount(MAX_WRITTEN_LENGTH)} characters long.`;

function excessIn(answer: LabelFacts | RankingFacts): [Name, string] | undefined {
  if (answer.rationale.length > MAX_WRITTEN_LENGTH) return ["rationale", TOO_LONG];
  if ((answer.seconds ?? 0) > MAX_SECONDS) return ["seconds", `It is over ${formatCount(MAX_SECONDS)} seconds.`];
  if ("ranks" in answer) return undefined;
  if (Math.max(answer.notes.a.length, answer.notes.b.length) > MAX_WRITTEN_LENGTH) return ["notes", TOO_LONG];
  const asked = Object.keys(answer.answers ?? {});
  if (asked.length > MAX_QUESTIONS) return ["column:answers", `It has over ${MAX_QUESTIONS} questions.`];
  if (asked.some(({ length }) => length > MAX_CRITERION_KEY))
    return ["column:answers", `A question's key is over ${MAX_CRITERION_KEY} characters long.`];
  const keys = Object.keys(answer.criteria);
  if (keys.length > MAX_CRITERIA) return ["criteria", `It has over ${MAX_CRITERIA} criteria.`];
  return keys.some(({ length }) => length > MAX_CRITERION_KEY)
    ? ["criteria", `A criterion's name is over ${MAX_CRITERION_KEY} characters long.`]
    : undefined;
}

/** A person's answer has the limits that it would have in the app, whichever layout read it. */
export function requireLabelLimits(record: ImportRecord, fields: Fields): void {
  const labels = "judgements" in record ? record.judgements.filter((each) => each.kind === "label") : [];
  for (const answer of record.kind === "candidates" && record.ranking ? [record.ranking] : labels) {
    const excess = excessIn(answer);
    if (excess) fields.refuse(...excess);
  }
}
