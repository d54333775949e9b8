import { z } from "zod";
import { MAX_MESSAGE_LENGTH } from "../limits.ts";
import { cleanText } from "../text.ts";
import { done, type EndpointTable, inProject, rowId, shortText } from "./endpoint.ts";
import { assignment, slate } from "./labelling.ts";

export const MESSAGE_KINDS = ["question", "note", "decision"] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];

export const messageText = cleanText.trim().min(1, "Write something first.").max(MAX_MESSAGE_LENGTH);

const rubricVersion = z.object({ id: z.int(), name: z.string(), version: z.int() });

const guidance = z.object({
  acknowledged: z.array(rubricVersion).describe("The versions that the caller has read, the latest read last"),
  unread: z.array(rubricVersion).describe("The versions in use for the caller's tasks that they have not read"),
});
export type Guidance = z.infer<typeof guidance>;

const readers = z.object({
  rubrics: z.array(
    rubricVersion.extend({
      title: z.string(),
      /** Those who label a task that uses it. `at` is null for people who labelled before acknowledging began. */
      read: z.array(z.object({ name: z.string(), at: z.int().nullable() })),
      unread: z.array(z.object({ name: z.string(), last_version: z.int().nullable() })),
    }),
  ),
});
export type Readers = z.infer<typeof readers>;

/** What a message says is left out of the list, because opening it is what marks later labels as advised. */
const listed = z.object({
  id: z.string().describe("Among the messages of its assignment"),
  kind: z.enum(MESSAGE_KINDS),
  assignment_id: z.string(),
  excerpt: z.string(),
  question: z.string().nullable(),
  state: z.enum(["waiting", "unread", "read"]).describe("`waiting` is a question that has no answer yet"),
  at: z.int(),
});
export type ListedMessage = z.infer<typeof listed>;

const inbox = z.object({ unread: z.int(), total: z.int(), messages: z.array(listed) });
export type Inbox = z.infer<typeof inbox>;

const work = z.union([assignment, slate]);

const opened = listed.extend({
  text: z.string().nullable(),
  author: z.string().nullable(),
  decision: z.enum(["left", "right", "tie"]).nullable(),
  taken_back: z.boolean().describe("The decision no longer stands"),
  assignment: work,
  rating: z.number().nullable().describe("The caller's own; negative favours left"),
  revisable: z.boolean(),
});
export type OpenedMessage = z.infer<typeof opened>;

/** Nothing in this unblinds the item, so a reviewer may see it too. */
export const question = z.object({
  id: z.int(),
  annotator: z.string(),
  excerpt: z.string(),
  question: z.string(),
  asked_at: z.int(),
  answer: z.string().nullable(),
  answered_by: z.string().nullable(),
  answered_at: z.int().nullable(),
});
export type Question = z.infer<typeof question>;

export const questionsQuery = z.object({
  state: z.enum(["open", "answered"]).default("open"),
  page: rowId.default(1),
});
export type QuestionsQuery = z.infer<typeof questionsQuery>;
export const questionList = z.object({ open: z.int(), total: z.int(), questions: z.array(question) });
export type QuestionList = z.infer<typeof questionList>;

const questionDetail = question.extend({
  assignment: work.describe("The item as the annotator saw it"),
  pair: z
    .object({ number: z.int(), id: z.string(), left: z.enum(["a", "b"]), is_check: z.boolean() })
    .nullable()
    .describe("Null for a ranking or a grade"),
  is_labelled: z.boolean().describe("Whether the annotator has given their own answer on the item"),
});
export type QuestionDetail = z.infer<typeof questionDetail>;

const revealed = z.object({
  pairs: z.int().describe("Settled pairs with labels that were closed, or with people who were told"),
  labels: z.int().describe("Labels that can no longer be revised"),
  differences: z.int().describe("Messages to people whose label differs from the decision"),
  checks: z.int().describe("Answers on hidden checks that went with them, so that no check stands out"),
});
export type Revealed = z.infer<typeof revealed>;

const pairFeedback = z.object({
  decision: z.enum(["a", "b", "tie"]).nullable().describe("What labellers would be shown; null unless it is settled"),
  to_reveal: revealed,
  /** By the id of the label's latest revision. */
  labels: z.array(
    z.object({
      id: z.int(),
      closed: z.boolean(),
      takes_notes: z.boolean(),
      messages: z.array(
        z.object({
          kind: z.enum(MESSAGE_KINDS),
          question: z.string().nullable(),
          text: z.string().nullable(),
          author: z.string().nullable(),
          read: z.boolean(),
        }),
      ),
    }),
  ),
});
export type PairFeedback = z.infer<typeof pairFeedback>;

const ofRow = inProject.extend({ id: rowId });
const ofPair = inProject.extend({ number: rowId });
const text = z.object({ text: messageText });

export const feedbackEndpoints = {
  "GET /api/projects/:project/guidance": {
    access: "member",
    summary: "Which versions of the rubrics the caller has read, and how many messages wait for them",
    response: guidance.extend({ unread_messages: z.int() }),
  },
  "POST /api/projects/:project/rubrics/:id/acknowledge": {
    access: "member",
    summary: "Record that the caller has read a version of a rubric",
    params: ofRow,
    response: done,
  },
  "GET /api/projects/:project/guidance/readers": {
    access: "lead",
    summary: "Who has read each rubric in its current version",
    response: readers,
  },
  "POST /api/assignments/:assignment/question": {
    access: "assignee",
    summary: "Ask a question on an assignment, which stays in the queue",
    params: z.object({ assignment: shortText }),
    body: text,
    response: done,
  },
  "GET /api/projects/:project/inbox": {
    access: "member",
    summary: "The caller's questions and messages, unread ones first",
    query: z.object({ page: rowId.default(1) }),
    response: inbox,
  },
  "POST /api/assignments/:assignment/messages/:id/open": {
    access: "assignee",
    summary: "Read a message, with its item as the caller saw it",
    params: z.object({ assignment: shortText, id: shortText }),
    response: opened,
  },
  "GET /api/projects/:project/questions": {
    access: "lead",
    summary: "Annotators' questions: open ones from the oldest, or answered ones from the latest",
    query: questionsQuery,
    response: questionList,
  },
  "GET /api/projects/:project/questions/:id": {
    access: "lead",
    summary: "A question, with its item as the annotator saw it",
    params: ofRow,
    response: questionDetail,
  },
  "GET /api/projects/:project/questions/:id/media/:pane/:index": {
    access: "lead",
    summary: "A medium of a question's item, by its place on the annotator's screen",
    params: ofRow.extend({
      pane: z.string().regex(/^(prompt|left|right|reference|[1-9])$/),
      index: z.coerce.number<number>().int().min(0),
    }),
  },
  "POST /api/projects/:project/questions/:id/answer": {
    access: "lead",
    summary: "Answer a question; refused if someone else has",
    params: ofRow,
    body: text,
    response: question,
  },
  "POST /api/projects/:project/labels/:id/note": {
    access: "lead",
    summary: "Send a note to the author of a label",
    params: ofRow,
    body: text,
    response: done,
  },
  "GET /api/projects/:project/pairs/:number/feedback": {
    access: "lead",
    summary: "What the labellers of a pair have asked and been told",
    params: ofPair,
    response: pairFeedback,
  },
  "POST /api/projects/:project/pairs/:number/reveal": {
    access: "lead",
    summary: "Show a settled pair's labellers where they differed from the decision, and close their labels",
    params: ofPair,
    body: z.object({
      decision: z.enum(["a", "b", "tie"]).optional().describe("The decision that was shown; refused if it has changed"),
      note: messageText.optional().describe('"Response A" and "response B" become each reader\'s left and right'),
    }),
    response: revealed,
  },
  "POST /api/projects/:project/reveal": {
    access: "lead",
    summary: "Do the same for every settled pair of the project, or of one batch",
    body: z.object({ batch: shortText.optional(), dry_run: z.boolean().default(false) }),
    response: revealed,
  },
} satisfies EndpointTable;
