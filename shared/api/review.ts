import { z } from "zod";
import { DROP_REASONS } from "../consensus.ts";
import { evidenceList } from "../evidence.ts";
import { MAX_MESSAGE_LENGTH, MAX_SECONDS } from "../limits.ts";
import { PANES } from "../orientation.ts";
import { cleanText } from "../text.ts";
import {
  criterionScore,
  done,
  type EndpointTable,
  inProject,
  questionAnswers,
  shortText,
  shownContent,
} from "./endpoint.ts";
import { messageText } from "./feedback.ts";
import { scaleName } from "./projects.ts";

export const REVIEW_ACTIONS = [...PANES, "discard", "more", "requeue"] as const;
const reviewAction = z.enum(REVIEW_ACTIONS);
export type ReviewAction = z.infer<typeof reviewAction>;

const swapped = z
  .boolean()
  .nullable()
  .describe('True if its author saw the sides the other way round, so that their "left" is the right. Null if unknown');

/** Everything but its words is turned to the reviewer's sides. */
const reviewedLabel = z.object({
  rating: z.number().describe("Negative favours left"),
  swapped,
  rationale: z.string(),
  criteria: z.record(z.string(), z.object({ left: criterionScore, right: criterionScore })),
  notes: z.object({ left: z.string(), right: z.string() }),
  evidence: z.object({ left: evidenceList, right: evidenceList }),
  answers: questionAnswers.nullable(),
  both_bad: z.boolean().nullable(),
  rubric_id: z.int().nullable(),
});
export type ReviewedLabel = z.infer<typeof reviewedLabel>;

/** Replies are parsed with this schema on their way out, so a field that is not listed cannot reach a reviewer. */
const reviewItem = z.object({
  id: z.string(),
  reason: z.enum([...DROP_REASONS, "reported", "question"]),
  prompt: shownContent,
  left: shownContent,
  right: shownContent,
  reference: shownContent.optional(),
  scale: scaleName,
  rubric_id: z.int(),
  question: z.string().optional().describe("The sides are those that its author saw"),
  labels: z.array(reviewedLabel).describe("Empty with a question"),
  reports: z.array(z.object({ reason: z.string(), swapped })),
  actions: z.array(reviewAction).describe("The decisions that are possible. Empty with a question"),
  note: z.string().describe("Of a decision that was undone"),
  version: z.string().describe("Moves with the pair's content, labels, reports and decisions. Send it with a decision"),
});
export type ReviewItem = z.infer<typeof reviewItem>;

const workLeft = z.object({
  pairs: z.int(),
  questions: z.int(),
  at_least: z.boolean().describe("Counting stopped early, so there are more"),
});
export type WorkLeft = z.infer<typeof workLeft>;

const reviewQueue = z.object({
  items: z.array(reviewItem).describe("The caller's leases, in order"),
  paused: z.boolean().describe("A lead has paused or excluded the caller"),
  left: workLeft.describe("Including what others hold, but not what the caller has skipped"),
  reviewed: z.int(),
  skipped: z.int().describe("Counted only when there are no items"),
  last: z.object({ id: z.string(), action: reviewAction }).nullable().describe("The decision that can be undone"),
  lease_seconds: z.int(),
});
export type ReviewQueue = z.infer<typeof reviewQueue>;

const seconds = z.number().min(0).max(MAX_SECONDS).optional();

const decision = z
  .strictObject({
    action: reviewAction,
    labels: z.int().min(1).max(10).optional().describe("How many, with `more`. The default is 2"),
    note: cleanText.trim().max(MAX_MESSAGE_LENGTH).default(""),
    version: z.string().max(100).describe("The item's. If it has moved since, the decision is refused with 409"),
    seconds,
  })
  .refine(({ action, labels }) => action === "more" || labels === undefined, '`labels` goes only with "more".');
export type ReviewDecision = z.infer<typeof decision>;

const answer = z.strictObject({ answer: messageText, seconds });
export type ReviewAnswer = z.infer<typeof answer>;

const ofReview = inProject.extend({ review: shortText });

export const reviewEndpoints = {
  "GET /api/projects/:project/reviews": {
    access: "reviewer",
    summary: "How many pairs and questions wait for the caller's review",
    response: workLeft,
  },
  "POST /api/projects/:project/reviews/next": {
    access: "reviewer",
    summary: "The items that the caller holds for review, leasing more if needed",
    query: z.object({
      ahead: z.coerce.number<number>().int().min(0).max(3).default(0).describe("How many further items to lease"),
    }),
    response: reviewQueue,
  },
  "POST /api/projects/:project/reviews/revisit-skipped": {
    access: "reviewer",
    summary: "Put the caller's skipped items back in their review queue",
    response: done,
  },
  "POST /api/projects/:project/reviews/release": {
    access: "reviewer",
    summary: "Give back the items that the caller fetched ahead",
    response: done,
  },
  "POST /api/projects/:project/reviews/:review/decision": {
    access: "reviewer",
    summary: "Decide a pair, discard it, ask for more labels, or requeue it. The same decision again is a retry",
    params: ofReview,
    body: decision,
    response: done,
  },
  "POST /api/projects/:project/reviews/:review/answer": {
    access: "reviewer",
    summary: "Answer an annotator's question",
    params: ofReview,
    body: answer,
    response: done,
  },
  "POST /api/projects/:project/reviews/:review/skip": {
    access: "reviewer",
    summary: "Leave an item to others",
    params: ofReview,
    response: done,
  },
  "POST /api/projects/:project/reviews/:review/undo": {
    access: "reviewer",
    summary: "Undo a skip or the caller's last decision, and put its item first again",
    params: ofReview,
    response: done,
  },
  "GET /api/projects/:project/reviews/:review/media/:pane/:index": {
    access: "reviewer",
    summary: "A medium of an item, by its place on screen",
    params: ofReview.extend({
      pane: z.enum(["prompt", ...PANES, "reference"]),
      index: z.coerce.number<number>().int().min(0),
    }),
  },
} satisfies EndpointTable;
