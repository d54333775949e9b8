// The addresses that crowd platforms open, and the ids that they put in them.
import type { Platform } from "../../../../shared/api/crowds.ts";
import { Refusal } from "../../../errors.ts";

/** Prolific fills in placeholders. Connect appends its own parameters. */
const QUERIES: Record<Platform, string> = {
  prolific: "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
  connect: "",
};

/** Unlike an invitation's, this token is in the path, where a query that is appended cannot spoil it. */
export const crowdUrl = (origin: string, token: string, platform?: Platform): string =>
  `${origin}/crowd/${token}${platform ? QUERIES[platform] : ""}`;

const PARAMETERS = {
  worker: ["prolific_pid", "participantid"],
  study: ["study_id", "projectid"],
  submission: ["session_id", "assignmentid"],
};
const ID = /^[a-z\d][\w.@-]{0,79}$/i;

export type PlatformIds = Record<keyof typeof PARAMETERS, string | null>;

/** A platform may append its query to one that is there already, with a second "?". */
function valuesIn(query: string, names: string[]): string[] {
  return [...new URLSearchParams(query.replaceAll("?", "&"))].flatMap(([name, value]) =>
    names.includes(name.toLowerCase()) && value.trim() ? value.trim() : [],
  );
}

export function idsIn(query: string): PlatformIds {
  const first = (names: string[]): string | null => valuesIn(query, names).find((value) => ID.test(value)) ?? null;
  return { worker: first(PARAMETERS.worker), study: first(PARAMETERS.study), submission: first(PARAMETERS.submission) };
}

/** For a query in which `idsIn` finds no worker. */
export function noWorkerId(query: string): Refusal {
  const [given] = valuesIn(query, PARAMETERS.worker);
  const cause =
    given === undefined
      ? "This address has no worker id."
      : /[{}[\]%]/.test(given)
        ? "This address has a placeholder where your worker id should be."
        : "The worker id in this address is not valid.";
  return new Refusal("invalid", `${cause} Open the study from the platform's own page, which adds your id.`);
}
