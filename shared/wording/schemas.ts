import type { z } from "zod";
import { plural } from "./numbers.ts";

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a set of named fields",
  record: "a set of named fields",
};
const UNITS: Record<string, string> = { string: "character", array: "item" };

function bound(origin: string, limit: number | bigint, words: string): string {
  const unit = UNITS[origin];
  return unit ? `must have ${words} ${plural(Number(limit), unit)}` : `must be ${words} ${limit}`;
}

const oneOf = (values: readonly unknown[]): string =>
  `must be ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(values.map(String))}`;

/** What is wrong with a value, in words that follow its field's name. The library's own are written for programmers. */
export function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is missing";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "too_small":
      if (issue.origin in UNITS && Number(issue.minimum) === 1) return "must not be empty";
      return bound(issue.origin, issue.minimum, issue.exact ? "exactly" : issue.inclusive ? "at least" : "more than");
    case "too_big":
      return bound(issue.origin, issue.maximum, issue.exact ? "exactly" : issue.inclusive ? "at most" : "less than");
    case "invalid_value":
      return oneOf(issue.values);
    case "invalid_format":
      if (issue.format === "date") return "must be a day, such as 2027-01-31";
      return issue.format === "url" ? "must be an address, such as https://example.com" : "is not in the right form";
    case "unrecognized_keys":
      return `has the unknown ${issue.keys.length > 1 ? "fields" : "field"} ${issue.keys.map((key) => JSON.stringify(key)).join(", ")}`;
    case "invalid_union":
      return Array.isArray(issue.options) ? oneOf(issue.options) : "is not in any of the forms that it can take";
    default:
      return "is not valid";
  }
}
