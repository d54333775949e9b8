// Every type of event in a project's log, with its payload and its sentence. Programs read the types and payloads
// through the API, so add to them and rename nothing. A new row number in a payload needs a link in archive/tables.ts.
import type { Role } from "../api/endpoint.ts";
import type { Revealed } from "../api/feedback.ts";
import type { ImportResult } from "../api/imports.ts";
import type { PairAction } from "../api/quality.ts";
import type { AskResult } from "../api/slates.ts";
import type { StudySummary } from "../api/studies.ts";
import type { Side, Winner } from "../scales.ts";
import type { SlateKind } from "../slates.ts";
import { aRole } from "./access.ts";
import { describeReveal } from "./feedback.ts";
import { describeFiltering } from "./filter.ts";
import { describeImport } from "./imports.ts";
import { plural } from "./numbers.ts";
import { describeAsk, describeReported, SUBJECT } from "./slates.ts";

type OfMember = { member_id: number; name: string };
/** `pair_id` is the id that the pair was imported with. */
type OfPair = { pair_id: string };
type Noted = OfPair & { note: string };
type Score = { right: number; of: number };
type TestResult = OfMember & Score & { task?: string };
type Changes = { setting: string; from: unknown; to: unknown }[];
type Invitation = { role: Role | null; name: string | null; note: string; uses?: number; tasks?: string[] | null };
type Runners = { kind: "judge" | "model"; names: string[] };
type StudyDraw = { name: string; pairs: number; new_pairs: number; max_labels: number | null };
type RubricVersion = { name: string; version: number };

const UNDONE: Record<PairAction, string> = {
  a: "the decision for A on",
  b: "the decision for B on",
  discard: "the discarding of",
  more: "the request for more labels on",
  requeue: "the requeueing of",
};
const STANDING_CHANGED = { pause: "Paused", admit: "Admitted", retest: "Reset the qualification of" };

const invitee = ({ name, note, uses = 1 }: Invitation): string =>
  uses > 1 ? `${uses} people${note && ` (${note})`}` : (name ?? (note || "someone"));
const pairWithNote = ({ pair_id, note }: Noted, more = ""): string => `pair ${pair_id}${more}${note && `: ${note}`}`;
const although = (chosen: Winner, other: Winner | null, what: string): string =>
  other && other !== chosen ? `, although ${what} is ${other.toUpperCase()}` : "";
const testWithScore = ({ task, right, of }: TestResult): string =>
  `the test${task ? ` for ${task}` : ""} with ${right} of ${of} right`;
const drew = (pairs: number, made: number): string => `${plural(pairs, "pair")}${made > 0 ? ` (${made} new)` : ""}`;
const fromTo = (changes: Changes): string =>
  changes.map(({ setting, from, to }) => `${setting} from ${from ?? "none"} to ${to ?? "none"}`).join(", ");
const exclusion = (excluded: boolean, whose: string): string =>
  excluded ? `Excluded the labels ${whose}` : `Counted the labels ${whose} again`;

const SENTENCES = {
  project_created: (_: object) => "Created the project",
  settings_changed: ({ changes }: { changes: Changes }) => `Changed ${fromTo(changes)}`,
  rubric_set: ({ task, rubric }: { task: string | null; rubric: RubricVersion | null }) =>
    `Set the ${task === null ? "default rubric" : `rubric for ${task}`} to ${rubric ? `${rubric.name} version ${rubric.version}` : "the default"}`,

  imported: ({ sources, result }: { sources: string[]; result: ImportResult }) =>
    `Imported ${sources.join(", ")}. ${describeImport(result)}`,
  import_undone: ({ files }: { files: string[] }) => `Undid the import of ${files.join(", ")}`,
  archive_imported: ({ project, pairs }: { project: string; pairs: number }) =>
    `Imported the archive of ${project}, with ${plural(pairs, "pair")}`,
  set_sampled: ({ name, method, prompts }: { name: string; method: string; prompts: number }) =>
    `Sampled ${plural(prompts, "prompt")} (${method}) as the set ${name}`,
  set_deleted: ({ name }: { name: string }) => `Deleted the prompt set ${name}`,
  paired: ({ pairs, strategy, seed }: { pairs: number; strategy: string; seed: number }) =>
    `Made ${plural(pairs, "pair")} by the strategy ${strategy}, with seed ${seed}`,
  pairing_undone: ({ pairs }: { pairs: number }) => `Undid the making of ${plural(pairs, "pair")}`,
  filtered: describeFiltering,
  batch_changed({
    name,
    created,
    added,
    changes,
  }: {
    name: string;
    created: boolean;
    added: number;
    changes: Changes;
  }) {
    const details = [added > 0 && `added ${plural(added, "pair")}`, fromTo(changes)].filter(Boolean).join(", ");
    return `${created ? "Made" : "Changed"} the batch ${name}${details && `: ${details}`}`;
  },
  batch_dissolved: ({ name }: { name: string }) => `Dissolved the batch ${name}`,
  study_started: ({ name, pairs, new_pairs }: StudyDraw) => `Started the study ${name}, with ${drew(pairs, new_pairs)}`,
  study_extended: ({ name, pairs, new_pairs, max_labels }: StudyDraw) =>
    `Drew ${drew(pairs, new_pairs)} for the study ${name}${max_labels ? `, and set its most labels to ${max_labels}` : ""}`,
  study_stopped: ({ name, state, winner, labels }: Pick<StudySummary, "name" | "state" | "winner" | "labels">) =>
    `The study ${name} ${state === "exhausted" ? "ran out of labels without an answer" : state === "equivalent" ? "found no difference larger than its margin" : `was decided${winner === null ? "" : ` for ${winner}`}`}, on ${plural(labels, "label")}`,
  study_reopened: ({ name, cause }: { name: string; cause: string | null }) =>
    `The study ${name} is running again${cause ? `. ${cause}` : ""}`,
  study_ended: ({ name, pairs }: { name: string; pairs: number }) =>
    `Ended the study ${name}, which gave back ${plural(pairs, "pair")}`,
  released: ({ name, pairs }: { name: string; pairs: number }) =>
    `Released ${name}, with ${plural(pairs, "gold pair")}`,

  run_configured: ({ kind, names }: Runners) => `Set the ${kind}s to ${names.join(", ") || "none"}`,
  run_started: ({ kind, names, budget }: Runners & { run_id: number; budget: number | null }) =>
    `Ran the ${kind}s ${names.join(", ")}${budget ? `, with a budget of ${budget}` : ""}`,
  run_cancelled: ({ kind }: Pick<Runners, "kind"> & { run_id: number }) => `Cancelled the ${kind}s' run`,

  slates_asked: ({ result }: { result: AskResult }) => describeAsk(result).join(" "),
  slates_withdrawn: ({ kind, count }: { kind: SlateKind; count: number }) =>
    `Stopped asking for ${kind}s of ${plural(count, SUBJECT[kind])}`,
  slate_resolved: ({ slate_id, kind, action }: { slate_id: number; kind: SlateKind; action: "drop" | "requeue" }) =>
    `${action === "drop" ? "Dropped" : "Requeued"} the reported ${kind} number ${slate_id}`,
  reports_dismissed: ({ annotator, ...counts }: { annotator: string | null; pairs: number; slates: number }) =>
    `Dismissed the reports${annotator === null ? "" : ` of ${annotator}`} on ${describeReported(counts)}`,

  pair_decided: (event: Noted & { winner: Side; known_winner: Winner | null }) =>
    `Decided ${pairWithNote(event, ` for ${event.winner.toUpperCase()}${although(event.winner, event.known_winner, "its known answer")}`)}`,
  pair_discarded: (event: Noted) => `Discarded ${pairWithNote(event)}`,
  pair_requeued: (event: Noted) => `Returned the reported ${pairWithNote(event, " to the queue")}`,
  pair_unchanged: ({ pair_id }: OfPair) => `Left pair ${pair_id} as it was, since no report holds it`,
  labels_requested: (event: Noted & { labels: number }) =>
    `Asked for ${plural(event.labels, "more label")} on ${pairWithNote(event)}`,
  adjudication_undone: (event: Noted & { action: PairAction }) =>
    `Undid ${UNDONE[event.action]} ${pairWithNote(event)}`,
  decisions_revealed: (event: Revealed & { pair_id: string | null; batch: string | null }) =>
    `Showed labellers where they differed${event.pair_id ? ` on pair ${event.pair_id}` : event.batch ? ` in the batch ${event.batch}` : ""}. ${describeReveal(event, true)}`,
  known_answer_set: ({ pair_id, use, winner, gold }: OfPair & { use: string; winner: Winner; gold: Side | null }) =>
    `Made ${pair_id} a ${use} pair, with the answer ${winner.toUpperCase()}${although(winner, gold, "its consensus or decision")}`,
  known_answer_removed: ({ pair_id }: OfPair) => `Removed the known answer of pair ${pair_id}`,

  annotator_exclusion_changed: ({ name, excluded }: OfMember & { excluded: boolean }) =>
    exclusion(excluded, `of ${name}`),
  rubric_exclusion_changed: ({ name, version, excluded }: RubricVersion & { rubric_id: number; excluded: boolean }) =>
    exclusion(excluded, `given under ${name} version ${version}`),
  standing_changed: ({ name, action, task }: OfMember & { action: keyof typeof STANDING_CHANGED; task?: string }) =>
    `${STANDING_CHANGED[action]} ${name}${task === undefined ? "" : task ? ` for the task ${task}` : " for pairs without a task"}`,
  tasks_changed: ({ name, tasks }: OfMember & { tasks: string[] | null }) =>
    `Set the tasks of ${name} to ${tasks?.join(", ") ?? "all"}`,
  test_passed: (event: TestResult) =>
    event.of === 0 ? `${event.name} qualified without a test` : `${event.name} passed ${testWithScore(event)}`,
  test_failed: (event: TestResult) => `${event.name} failed ${testWithScore(event)}`,
  paused_for_checks: ({ name, right, of }: OfMember & Score) =>
    `${name} was paused with ${right} of ${of} hidden checks right`,
  paused_for_reports: ({ name, reports, of }: OfMember & { reports: number; of: number }) =>
    `${name} was paused for reporting ${reports} of their last ${of} items as broken`,

  invited: (event: Invitation) =>
    `Invited ${invitee(event)} as ${event.role}${event.tasks ? `, for ${event.tasks.join(", ")}` : ""}`,
  invitation_changed: (event: Invitation) =>
    `Set the tasks of the invitation for ${invitee(event)} to ${event.tasks?.join(", ") ?? "all"}`,
  invitation_withdrawn: (event: Invitation) => `Withdrew the invitation for ${invitee(event)}`,
  joined: ({ name, role, claimed_labels }: OfMember & { role: Role; claimed_labels: boolean }) =>
    `Joined as ${role}${claimed_labels ? `, with the imported labels of ${name}` : ""}`,
  role_changed: ({ name, role }: OfMember & { role: Role | null }) =>
    role ? `Made ${name} ${aRole(role)}` : `Removed ${name}`,
  crowd_link_made: ({ name, uses, cap }: { name: string; uses: number; cap: number }) =>
    `Made the crowd link ${name}, for ${plural(uses, "worker")} with ${plural(cap, "answer")} each`,
  crowd_link_changed: ({ name, changes }: { name: string; changes: Changes }) =>
    `Changed the crowd link ${name}: ${fromTo(changes)}`,
  worker_joined: ({ link }: OfMember & { link: string }) => `Consented, and joined through the crowd link ${link}`,
  readmission_made: ({ name }: OfMember) => `Made a link with which ${name} can go on in another browser`,
  worker_readmitted: (_: OfMember) => "Went on in another browser",
  account_changed: ({ name, disabled }: OfMember & { disabled: boolean }) =>
    `${disabled ? "Disabled" : "Enabled"} the account of ${name}`,
  token_made: ({ name, role }: OfMember & { role: Role }) => `Made an API token for ${name} as ${role}`,
  token_revoked: ({ name }: { name: string }) => `Revoked an API token of ${name}`,
  access_revoked({ name, invitations, tokens }: { name: string; invitations: number; tokens: number }) {
    const ended = [invitations > 0 && plural(invitations, "invitation"), tokens > 0 && plural(tokens, "API token")];
    return `Ended ${ended.filter(Boolean).join(" and ")} that ${name} could have kept`;
  },
};

type Payloads = { [Type in keyof typeof SENTENCES]: Parameters<(typeof SENTENCES)[Type]>[0] };
export type ProjectEvent = { [Type in keyof Payloads]: { type: Type } & Payloads[Type] }[keyof Payloads];

export function describeEvent(event: ProjectEvent): string {
  return (SENTENCES[event.type] as (payload: ProjectEvent) => string)(event);
}
