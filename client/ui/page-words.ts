// The server words its messages once, for scripts and the command line. Pages show them with their own controls' names.
import type { Problem } from "../../shared/api/endpoint.ts";
import { describeProblem } from "../../shared/wording/problems.ts";

/** The control that stands for each of the command's flags. */
export const CONTROLS = {
  "allow-missing-media": "Allow missing media",
  "as-gold": "The files' answers are gold",
  "as-prompts": "Prompts alone",
  batch: "Batch",
  config: "Config",
  easy: "Easy pairs",
  encoding: "Text encoding",
  "fetch-urls": "Download linked media",
  "header-row": "Header row",
  judge: "Judge",
  model: "Model",
  ratings: "The files' ratings",
  responses: "One model's responses",
  revision: "Revision",
  scale: "Scale",
  sheet: "Sheet",
  split: "Split",
  update: "Update what differs",
  winners: "What the values mean",
  "with-checks": "Release the test and the hidden checks too",
};

const inWords = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replace(/[_.-]/g, " ");
const control = (flag: string): string => `“${(CONTROLS as Record<string, string>)[flag] ?? inWords(flag)}”`;

/** The first that matches at a place is used. */
const RULES: [pattern: RegExp, say: (...found: string[]) => string][] = [
  // A user's own text is in quotes, and stays as it is.
  [/"(?:[^"\\]|\\.)*"/, (quoted) => quoted],
  [/, (?:or with --config FILE|or goldpair unarchive)| or with goldpair judge| \(--(?:name|from)\)/, () => ""],
  [/, as in --winners \S+(?=\.(?: |$))/, () => ` under ${control("winners")}`],
  [/--no-embed, or embed=false in a zip/, () => "choose a zip with the media as files"],
  [/--map FIELD=COLUMN/, () => "“Read as”"],
  [/--map (\w+)=[A-Z]+\b(?= --map)/, (_, field) => `“Read as: ${field}” and`],
  [/--map (\w+)=(?:COLUMN|NAME|RIGHT)\b/, (_, field) => `“Read as: ${field}”`],
  [/leave (?:it|this column) unread with --map ([^=]+)=$/, (_, column) => `choose “Leave unread” for ${column}.`],
  [/--map ([^=]+)=(?= has no|$)/, (_, column) => `“Leave unread” for ${column}`],
  [/--map (\w+)=/, (_, field) => `“Read as: ${field}” for `],
  [/--ratings (-?\d+)\.\.(-?\d+)/, (_, from, to) => `${from} to ${to} under ${control("ratings")}`],
  [/--([a-z]+(?:-[a-z]+)*)(?: NAME\b)?/, (_, flag = "") => control(flag)],
  [/(?<=^|\. )([a-z][\w.]*): (?=must |is |has )/, (_, field = "") => `${inWords(field)} `],
];
const ANY = new RegExp(RULES.map(([pattern]) => `(?<![\\w/.-](?=--))(?:${pattern.source})`).join("|"), "g");
const EACH = RULES.map(([pattern, say]) => ({ pattern: new RegExp(pattern, "y"), say }));

export function inPageWords(message: string): string {
  return message.replace(ANY, (...match) => {
    for (const { pattern, say } of EACH) {
      pattern.lastIndex = match.at(-2);
      const found = pattern.exec(message);
      if (found) return say(...found);
    }
    return match[0];
  });
}

export const problemInPageWords = (problem: Problem): string =>
  describeProblem({ ...problem, cause: inPageWords(problem.cause) });
