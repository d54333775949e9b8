// What an archive does with every column of every table. One that is missing here does not compile.
// To keep older archives readable, give a new column a `.default()`.

import { z } from "zod";
import { STANDINGS } from "../../../shared/api/annotators.ts";
import { endings, FINAL_OUTCOMES, PLATFORMS } from "../../../shared/api/crowds.ts";
import { estimate, shortText, side } from "../../../shared/api/endpoint.ts";
import { MESSAGE_KINDS } from "../../../shared/api/feedback.ts";
import { projectName, scaleName } from "../../../shared/api/projects.ts";
import { DECISIONS, KNOWN_USES, PAIR_ACTIONS } from "../../../shared/api/quality.ts";
import { releaseName, SPLITS } from "../../../shared/api/releases.ts";
import { CALL_STATUSES, runRecord } from "../../../shared/api/runs.ts";
import { OUTCOMES, STAGES } from "../../../shared/consensus.ts";
import { ORDERS } from "../../../shared/orientation.ts";
import { rubricSchema } from "../../../shared/rubric.ts";
import { SLATE_KINDS } from "../../../shared/slates.ts";
import { MOST_RANKED, STUDY_KINDS } from "../../../shared/stats/study/design.ts";
import { nameKey, cleanText as text } from "../../../shared/text.ts";
import { EXPORT_VERSION } from "../../core/project/releases.ts";
import { MOST_DRAWN } from "../../core/state/pair-state.ts";
import type { Row, Tables } from "../../db/schema/index.ts";
import { LEASE_STATES } from "../../db/schema/labels.ts";
import { newSecret } from "../accounts/secrets.ts";
import { newLeaseToken } from "../queue/lease-token.ts";
import { type Linked, type Links, linked } from "./links.ts";
import * as values from "./values.ts";

/**
 * These belong to the installation, except the last three: staged patches are applied before archiving, and tallies are
 * recomputed.
 */
type LeftOut =
  | "users"
  | "claims"
  | "credentials"
  | "invites"
  | "loginAttempts"
  | "mediaStore"
  | "milestones"
  | "pairChanges"
  | "promptChanges"
  | "tallies";
export type Archived = Exclude<keyof Tables, LeftOut>;

/** A schema checks a column that is archived. A function computes one that is not, from the rest of its row. */
type Rule<Name extends Archived, Value> = z.ZodType<Value> | ((row: Row<Name>) => Value);
type WithLinks<Value> = Value extends number ? Linked : Value extends number[] ? Linked[] : Value;
type Rules<Name extends Archived> = {
  [Column in Exclude<keyof Row<Name>, "id" | "projectId">]: Rule<
    Name,
    Column extends `${string}Id` | `${string}Ids` ? WithLinks<Row<Name>[Column]> : Row<Name>[Column]
  >;
};

const [int, real, flag] = [z.int(), z.number(), z.boolean()];
const count = int.min(0);
const share = real.min(0).max(1);
const time = int.min(-8.64e15).max(8.64e15);
/** The first version stored a negative time when the clock stepped back. The real one is unknown. */
const seconds = real.nullable().transform((value) => (value !== null && value < 0 ? null : value));
const order = z.enum(ORDERS);
const winner = z.enum(["a", "tie", "b"]);
const judgeWinners = z.array(winner.nullable()).min(1);
const { purpose } = values;
const runKind = z.enum(["judge", "model"]);
const anything = z.unknown();
const object = values.asWritten(z.record(z.string(), anything));

const withdrawn = flag.default(false);
const step = z.strictObject({
  action: z.enum(PAIR_ACTIONS),
  before: z.strictObject({
    decision: z.enum(DECISIONS).nullable(),
    decidedBy: text.nullable(),
    decisionNote: text.nullable(),
    labelTarget: count.nullable(),
  }),
});

const noProcess = { host: () => "", pid: () => 0 };
const named = { name: text.min(1), nameKey: ({ name }: { name: string }) => nameKey(name) };
const servedModel = text.nullable().default(null);
const call = {
  turn: count,
  sample: count,
  status: z.enum(CALL_STATUSES),
  inputTokens: int.nullable(),
  outputTokens: int.nullable(),
  cost: real.nullable(),
  createdAt: time,
  sent: object,
  reply: text,
};

const IDS_IN_EVENTS = { member_id: "members", rubric_id: "rubrics", run_id: "runs", slate_id: "slates" } as const;

/** Each table comes after those that it names. */
export function rulesWith(links: Links): { [Name in Archived]: Rules<Name> } {
  const to = (table: Archived) => links.to(table);
  const toOrZero = (table: Archived) => links.to(table, (id) => id === 0);
  /** For a row that may have been deleted since. */
  const ifKept = (table: Archived) => int.transform((id) => links.find(table, id) ?? null);
  const orGone = (table: Archived) => ifKept(table).transform((id) => id ?? 0);
  const changeId = toOrZero("stagedChanges");
  const labeller = links.to("members", (value) => value < 0);
  const [promptId, responseId, pairId] = [to("prompts"), to("responses"), to("pairs")];
  const [memberId, rubricId, judgeId] = [to("members"), to("rubrics"), to("judges")];
  const { content, parts } = values.contentShapes(links);
  const withLinks = (payload: Record<string, unknown>) => {
    const ids = Object.entries(IDS_IN_EVENTS).filter(([key]) => typeof payload[key] === "number");
    const relinked = ids.map(([key, table]) => [key, links.find(table, payload[key] as number) ?? null]);
    return { ...payload, ...Object.fromEntries(relinked) };
  };
  const lease = {
    changeId,
    token: newLeaseToken,
    memberId,
    rubricId,
    turn: int,
    leasedAt: time,
    expiresAt: time,
    report: text.nullable(),
    reportedAt: time.nullable().default(null),
    advised: flag.default(false),
  };
  const given = {
    changeId,
    labeller,
    rubricId: rubricId.nullable().default(null),
    rationale: text,
    createdAt: time,
    withdrawn,
  };

  return {
    projects: {
      name: projectName,
      title: shortText,
      state: () => "creating",
      scale: scaleName,
      settings: values.settings,
      // The project's row is read before the members and rubrics, so `unarchive` maps these ids at the end.
      exclusions: z.strictObject({ members: z.array(int), rubrics: z.array(int) }),
      paused: flag,
      simulated: flag,
      hasOldReports: flag.default(true),
      seed: text,
      publishedChangeId: () => linked(0),
      priorities: z.record(z.string().regex(/^-?[1-9]\d*$/), count).default({}),
      lastTicket: count,
      writeCount: () => 0,
      writeCountAtEvent: () => 0,
      createdAt: time,
    },
    stagedChanges: {
      ...noProcess,
      kind: z.enum(["import", "sample", "pair", "ask", "filter", "settings", "study", "release"]),
      state: () => "published",
      heartbeatAt: time,
      rowsRead: count,
      result: anything,
    },
    rubrics: { name: text, version: count, definition: rubricSchema },
    taskRubrics: { task: text, rubricId },
    members: {
      changeId,
      ...named,
      userId: () => null,
      role: () => null,
      standing: z.enum(STANDINGS),
      admittedAt: time,
      tasks: z.array(text.min(1)).min(1).nullable().default(null),
      taskResults: z.record(text, flag).default({}),
      quota: z.strictObject({ cap: count, given: count, ended: flag.optional() }).nullable().default(null),
      queueCursor: count,
      ticketCursors: () => ({}),
      laterCursor: count,
      laterPriority: int.default(0),
      labelled: count,
    },
    // They are kept as the record of consent. No address or browser of the old installation works in the new one.
    crowdLinks: {
      ...named,
      hash: newSecret,
      platform: z.enum(PLATFORMS),
      uses: count,
      used: count,
      open: () => false,
      tasks: z.array(text.min(1)).min(1).nullable(),
      consent: text,
      cap: count,
      endings,
      madeBy: () => null,
      madeWithToken: () => null,
      createdAt: time,
    },
    crowdPlaces: {
      linkId: to("crowdLinks"),
      memberId,
      browser: () => null,
      study: text.nullable(),
      submission: text.nullable(),
      consentedAt: time,
      outcome: z.enum(FINAL_OUTCOMES).nullable(),
      answers: count.nullable(),
    },
    // The sizes come from probing the file.
    media: { changeId, file: text, width: () => null, height: () => null, fps: () => null },
    prompts: {
      changeId,
      key: text,
      unit: text,
      externalId: text.nullable(),
      task: text.nullable(),
      category: text.nullable(),
      source: text.nullable(),
      excerpt: text,
      content,
      reference: content.nullable(),
      turn: count,
      laterTurns: z.array(parts).nullable(),
      difficulty: real.nullable(),
      metadata: anything,
    },
    promptGroups: { changeId, task: text, category: text },
    promptSets: { changeId, name: text, summary: object },
    promptSetMembers: { changeId, setId: to("promptSets"), promptId },
    responses: { changeId, promptId, key: text, model: text.nullable(), content },
    judges: {
      changeId,
      ...named,
      version: count,
      retired: flag,
      fingerprint: text.nullable(),
      model: text.nullable(),
      servedModel,
      stoppedEarly: flag,
    },
    filterRuns: { changeId, panel: z.array(z.strictObject({ id: judgeId, name: text })), threshold: share, seed: int },
    batches: {
      changeId,
      ...named,
      priority: int,
      labelsPerPair: int.min(1).nullable(),
      coverage: share,
      everyone: flag,
      held: flag,
      openLimit: int.min(1).nullable(),
      due: z.iso.date().nullable(),
      study: z.enum(["open", "ended"]).nullable().default(null),
      createdAt: time,
    },
    pairs: {
      changeId,
      externalId: text,
      promptId,
      responseAId: responseId,
      responseBId: responseId,
      fingerprint: text,
      outline: text,
      chosen: winner.nullable(),
      importedAsGold: flag,
      missingMedia: flag,
      reported: flag,
      labelTarget: count.nullable(),
      longer: side.nullable(),
      moreImages: side.nullable(),
      onlyImages: side.nullable(),
      namesModel: flag,
      ranked: flag,
      pairingProbability: real.min(0).nullable(),
      pairingWeight: real.min(0),
      decision: z.enum(DECISIONS).nullable(),
      decidedBy: text.nullable(),
      decisionNote: text.nullable(),
      steps: z.array(step).nullable().default(null),
      knownUse: z.enum(KNOWN_USES).nullable(),
      knownWinner: winner.nullable(),
      knownExplanation: text.nullable(),
      filterRunId: to("filterRuns").nullable(),
      easySide: side.nullable(),
      drawn: flag.nullable(),
      drawProbability: share.nullable(),
      selectionProbability: share,
      batchId: to("batches").nullable().default(null),
      priority: int.default(0),
      batchLabels: int.min(1).nullable().default(null),
      forEveryone: flag.default(false),
      single: flag.default(false),
      onHold: flag.default(false),
      studyPlace: count.max(MOST_DRAWN).nullable().default(null),
      spare: flag.default(false),
      formerBatchId: ifKept("batches").nullable().default(null),
      // `unarchive` copies it from the prompt.
      task: () => null,
      stage: z.enum(STAGES),
      outcome: z.enum(OUTCOMES),
      winner: side.nullable(),
      labelCount: count,
      labelledAt: time.nullable(),
      firstRoundAt: time.nullable(),
      labelsWanted: count,
      queuePosition: count.nullable(),
      metadata: anything,
    },
    verdicts: {
      changeId,
      pairId,
      judgeId,
      order,
      sample: count,
      winner: winner.nullable(),
      rating: real.nullable(),
      rationale: text,
    },
    scores: {
      changeId,
      responseId,
      judgeId,
      pairId: toOrZero("pairs"),
      side: z.enum(["a", "b", ""]),
      turn: count,
      score: real.nullable(),
      rationale: text,
    },
    calls: {
      changeId,
      judgeId,
      pairId: toOrZero("pairs"),
      responseId: toOrZero("responses"),
      order,
      replaced: count.default(0),
      ...call,
    },
    generators: { changeId, name: text, settings: object, servedModel },
    generations: {
      changeId,
      generatorId: to("generators"),
      promptId,
      responseId: responseId.nullable(),
      attempt: count,
      failure: text.nullable(),
      parts: parts.nullable(),
      ...call,
    },
    // What depends on the kind is checked with the whole row, in `rows.ts`.
    runConfigs: { kind: runKind, configs: z.any() },
    runs: {
      resumable: () => false,
      spentAtMost: () => 0,
      ...noProcess,
      kind: runKind,
      state: runRecord.shape.state.transform((state) => (state === "running" ? "interrupted" : state)),
      cancelled: flag,
      message: text.nullable(),
      options: z.any(),
      progress: values.runProgress,
      heartbeatAt: time,
      startedAt: time,
    },
    assignments: {
      ...lease,
      pairId,
      purpose,
      state: z.enum([...LEASE_STATES, "owed"]),
      shown: order,
      reportClosedBy: count.nullable().default(null),
      revealed: flag.default(false),
      labelledAt: time.nullable(),
    },
    // Only finished reviews mean anything elsewhere. The others lapse, and a question is leased anew.
    reviews: {
      changeId,
      token: newLeaseToken,
      pairId,
      questionId: () => null,
      memberId,
      state: z.enum(LEASE_STATES).transform((state) => (state === "done" ? state : "released")),
      shown: order,
      rubricId,
      turn: int,
      expiresAt: time,
      action: z.enum([...PAIR_ACTIONS, "answer"]).nullable(),
      note: text,
      versionAfter: () => null,
      seconds,
      reviewedAt: time.nullable(),
    },
    rankings: { ...given, promptId, places: z.array(z.array(responseId)) },
    grades: { ...given, responseId, grade: text, seconds: seconds.default(null) },
    labels: {
      changeId,
      pairId,
      labeller,
      submission: text,
      assignmentId: to("assignments").nullable(),
      rankingId: to("rankings").nullable(),
      rankingSize: int.min(2).nullable(),
      purpose,
      rating: real,
      shown: order.nullable(),
      rubricId: rubricId.nullable(),
      seconds,
      createdAt: time.nullable(),
      rationale: text,
      criteria: values.criteria,
      notes: values.notes,
      evidence: values.evidence,
      answers: values.answers.nullable().default(null),
      bothBad: flag.nullable().default(null),
      withdrawn,
    },
    slates: {
      changeId,
      kind: z.enum(SLATE_KINDS),
      key: text,
      promptId,
      responseIds: z.array(responseId).min(1),
      people: count,
      position: count,
      withdrawn: flag,
      trouble: z.enum(["reported", "dropped"]).nullable(),
      wanted: count,
      spare: count,
      closedTo: text.transform(
        (list) => `,${links.surviving("members", list.split(",").filter(Boolean).map(Number)).sort()},`,
      ),
    },
    slateAssignments: {
      ...lease,
      slateId: to("slates"),
      state: z.enum(LEASE_STATES),
      shown: z.array(responseId).min(1),
      answer: values.slateAnswer.nullable(),
      seconds,
      answeredAt: time.nullable(),
      submissions: z.array(text),
    },
    acknowledgements: { memberId, rubricId, at: time.nullable() },
    messages: {
      memberId,
      assignmentId: to("assignments").nullable(),
      slateAssignmentId: to("slateAssignments").nullable(),
      kind: z.enum(MESSAGE_KINDS),
      question: text.nullable(),
      text: text.nullable(),
      author: text.nullable(),
      decision: winner.nullable(),
      createdAt: time,
      sentAt: time.nullable(),
      readAt: time.nullable(),
    },
    releases: {
      changeId,
      name: releaseName,
      hash: text,
      createdAt: time,
      manifest: values.manifest,
      card: text,
      exportVersion: int.min(1).max(EXPORT_VERSION).default(1),
    },
    releaseRows: {
      changeId,
      pairId,
      externalId: text,
      winner: side,
      split: z.enum(SPLITS),
      gold: values.frozenPair(content),
      labels: values.frozenLabels,
    },
    studies: {
      ...named,
      batchId: ifKept("batches").nullable(),
      kind: z.enum(STUDY_KINDS),
      margin: real.gt(0).lt(0.5),
      maxLabels: int.min(1).nullable(),
      differing: share.gt(0),
      state: z.enum(["running", "decided", "equivalent", "exhausted"]),
      createdAt: time,
      endedAt: time.nullable(),
      compared: z.array(text).min(2).max(MOST_RANKED),
      draw: z
        .array(
          z.strictObject({
            pairId: orGone("pairs"),
            probability: share,
            twice: z.literal(true).optional(),
            judges: z.tuple([judgeWinners, judgeWinners]).optional(),
          }),
        )
        .max(MOST_DRAWN),
      decision: z
        .strictObject({
          at: time,
          state: z.enum(["decided", "equivalent"]),
          winner: text.nullable(),
          estimate,
          labels: z.array(
            z.strictObject({
              pairId: orGone("pairs"),
              externalId: text,
              labelId: orGone("labels").nullable(),
              annotator: text.nullable(),
              winner,
              at: time.nullable(),
            }),
          ),
        })
        .nullable(),
    },
    events: {
      at: time,
      actor: text,
      summary: text,
      type: text.nullable().default(null),
      // An event can outlive the rows that it names, as when an import was undone. Their ids then become null.
      payload: object.transform(withLinks).nullable().default(null),
      pairId: ifKept("pairs").nullable(),
    },
  };
}
