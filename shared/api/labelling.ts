import { z } from "zod";
import { evidenceList } from "../evidence.ts";
import { MAX_SECONDS, MAX_WRITTEN_LENGTH } from "../limits.ts";
import { REASONING_GRADES, type ReasoningGrade } from "../reasoning-grades.ts";
import { MOST_RANKED, SLATE_KINDS } from "../slates.ts";
import { cleanText } from "../text.ts";
import { criterionScore, done, type EndpointTable, questionAnswers, shortText, shownContent } from "./endpoint.ts";
import { scaleName } from "./projects.ts";

const written = cleanText.max(MAX_WRITTEN_LENGTH);

/** Replies are parsed with this schema on their way out, so a field that is not listed cannot reach an annotator. */
export const assignment = z.object({
  id: z.string(),
  prompt: shownContent,
  left: shownContent,
  right: shownContent,
  reference: shownContent.optional(),
  scale: scaleName,
  rubric_id: z.int(),
  /** Only during the qualification. A practice pair has no stakes, so its answer comes with it. */
  round: z
    .object({
      kind: z.enum(["practice", "test"]),
      answer: z.enum(["left", "right", "tie"]).optional(),
      explanation: z.string().optional(),
    })
    .optional(),
});
export type Assignment = z.infer<typeof assignment>;

/** Responses to rank, or one to grade. Parsed on its way out, as an assignment is. */
export const slate = z.object({
  id: z.string(),
  kind: z.enum(SLATE_KINDS),
  prompt: shownContent,
  responses: z.array(shownContent),
  reference: shownContent.optional(),
  rubric_id: z.int(),
});
export type Slate = z.infer<typeof slate>;
export type Work = Assignment | Slate;

const queueReply = z.object({
  assignment: assignment.nullable(),
  /** Only when asked for with `ahead`: the caller's further leases, in order. */
  upcoming: z.array(assignment).optional(),
  /** Only when asked for with `slates`: what the caller holds for when they have no pair. The rest then counts these too. */
  slates: z.array(slate).optional(),
  /** `held_by_others`: the pairs left for the caller are leased. `finished`: none is left for the caller. */
  state: z.enum(["labelling", "paused", "held_by_others", "finished"]),
  /** Only when paused: the whole project, the caller alone, or the caller because they did not pass the test.
   * `ungraded`: the result of their test depends on reported pairs, which wait for a lead.
   * `reports`: they have reported too much of their latest work. */
  paused_for: z.enum(["project", "person", "test", "ungraded", "reports"]).optional(),
  /** Only where the caller has to qualify: whether they have passed the test or been admitted. */
  qualified: z.boolean().optional(),
  labelled: z.int(),
  /** Only for a crowd worker: their link's cap, and how many more answers they may give. */
  quota: z.object({ cap: z.int(), left: z.int() }).optional(),
  lease_seconds: z.int(),
  /** Only when there is no assignment: the caller's skipped pairs that still need labels. */
  skipped: z.int().optional(),
  /** Only when there is no assignment: whether other people still have pairs to label. */
  others_have_work: z.boolean().optional(),
  /** Only for a crowd worker without an assignment: whether a batch is held, which a lead may open at any time. */
  on_hold: z.boolean().optional(),
  /** Only when there is no assignment: whether the project has asked for rankings or grades. */
  has_slates: z.boolean().optional(),
});
export type QueueReply = z.infer<typeof queueReply>;

const answer = z.object({
  rating: z.number().describe("Negative favours left"),
  rationale: written.default(""),
  criteria: z
    .record(z.string(), z.strictObject({ left: criterionScore.default(null), right: criterionScore.default(null) }))
    .default({}),
  notes: z.strictObject({ left: written.default(""), right: written.default("") }).default({ left: "", right: "" }),
  evidence: z
    .strictObject({ left: evidenceList.default([]), right: evidenceList.default([]) })
    .default({ left: [], right: [] }),
  answers: questionAnswers.optional().describe("By question key: true or false, the text of an option, or free text"),
  both_bad: z.boolean().optional().describe("If the rubric asks. The rating still says which is better"),
});

const submission = z.object({
  seconds: z.number().min(0).max(MAX_SECONDS).optional(),
  submission_id: shortText.optional().describe("The same id again is a retry; a new one is a revision"),
  revises: shortText
    .nullable()
    .optional()
    .describe("The submission_id of the answer that this replaces, or null for none; refused if another is stored"),
});
export type Submission = z.infer<typeof submission>;

const labelBody = answer.extend({
  scale: scaleName.optional().describe("The scale that was shown; the label is refused if it has changed"),
  ...submission.shape,
});
export type LabelBody = z.infer<typeof labelBody>;

const rank = z.int().min(1).max(MOST_RANKED);
const slateAnswer = z.object({
  ranking: z.array(rank).max(MOST_RANKED).default([]).describe("A rank for each response; 1 is best, equal ranks tie"),
  grade: z
    .enum(Object.keys(REASONING_GRADES) as ReasoningGrade[])
    .nullable()
    .default(null),
  rationale: written.default(""),
});

const slateBody = slateAnswer.extend(submission.shape);
export type SlateBody = z.infer<typeof slateBody>;

const stored = {
  seconds: z.number().nullable(),
  submission_id: z.string().nullable().describe("Of the answer; a revision names it in `revises`"),
  final: z.boolean().optional().describe("It cannot be revised: its test is over, or a lead has closed it"),
};
const ownLabel = z.object({ assignment, answer: answer.nullable(), ...stored });
export type OwnLabel = z.infer<typeof ownLabel>;
const ownSlate = z.object({
  assignment: slate,
  answer: slateAnswer.extend({ ranking: z.array(rank.nullable()) }).nullable(),
  ...stored,
});

const history = z.object({
  labelled: z.int(),
  /** Pairs and slates that could still be given to the caller. */
  left: z.int(),
  /** Rounded, because an exact count would give hidden checks away. */
  left_is_rough: z.boolean(),
  /** Over the labels listed. */
  median_seconds: z.number().nullable(),
  /** A ranking or a grade has a `summary` and no `rating`. */
  labels: z.array(
    z.object({
      id: z.string(),
      excerpt: z.string(),
      rating: z.number().nullable(),
      summary: z.string().optional(),
      at: z.int(),
    }),
  ),
  scale: scaleName,
});
export type History = z.infer<typeof history>;

const ofAssignment = z.object({ assignment: shortText });
const lookAhead = z.object({
  ahead: z.coerce.number<number>().int().min(0).max(3).default(0).describe("How many further pairs to lease"),
  slates: z.stringbool().default(false).describe("Lease rankings and grades when the pairs run out"),
});
export type LookAhead = z.infer<typeof lookAhead>;

export const labellingEndpoints = {
  "POST /api/projects/:project/next": {
    access: "member",
    summary: "The assignment that the caller holds, leasing one if needed",
    query: lookAhead,
    response: queueReply,
  },
  "POST /api/projects/:project/revisit-skipped": {
    access: "member",
    summary: "Put the caller's skipped work back in their queue",
    response: done,
  },
  "POST /api/projects/:project/release": {
    access: "member",
    summary: "Give back the leases that the caller fetched ahead",
    response: done,
  },
  "GET /api/projects/:project/history": {
    access: "member",
    summary: "The caller's progress and latest labels",
    response: history,
  },
  "GET /api/assignments/:assignment": {
    access: "assignee",
    summary: "An assignment with the caller's own answer, as it was on screen",
    params: ofAssignment,
    response: z.union([ownLabel, ownSlate]),
  },
  "POST /api/assignments/:assignment/label": {
    access: "assignee",
    summary: "Store or revise a label, and answer as /next does",
    params: ofAssignment,
    query: lookAhead,
    body: labelBody,
    response: queueReply,
  },
  "POST /api/assignments/:assignment/answer": {
    access: "assignee",
    summary: "Store or revise a ranking or a grade, and answer as /next does",
    params: ofAssignment,
    query: lookAhead,
    body: slateBody,
    response: queueReply,
  },
  "POST /api/assignments/:assignment/skip": {
    access: "assignee",
    summary: "Leave an assignment to others, and answer as /next does",
    params: ofAssignment,
    query: lookAhead,
    response: queueReply,
  },
  "POST /api/assignments/:assignment/unskip": {
    access: "assignee",
    summary: "Take a skipped assignment back, ahead of the others, and answer as /next does",
    params: ofAssignment,
    query: lookAhead,
    response: queueReply,
  },
  "POST /api/assignments/:assignment/report": {
    access: "assignee",
    summary: "Hold a broken pair or slate for the lead, and answer as /next does",
    params: ofAssignment,
    query: lookAhead,
    body: z.object({ reason: written.trim().min(1, "Say what is broken.") }),
    response: queueReply,
  },
  "GET /api/assignments/:assignment/media/:pane/:index": {
    access: "assignee",
    summary: "A medium of an assignment, by its place on screen",
    params: ofAssignment.extend({
      pane: z.string().regex(/^(prompt|left|right|reference|[1-9])$/),
      index: z.coerce.number<number>().int().min(0),
    }),
  },
} satisfies EndpointTable;
