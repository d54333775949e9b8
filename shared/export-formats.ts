// What each export format is for and takes, as the page, the command and dataset cards describe it.
import { plural } from "./wording/numbers.ts";

export type FormatOption = "release" | "easy" | "task" | "batch" | "judge" | "set";

interface FormatFacts {
  title: string;
  summary: string;
  takes: FormatOption[];
  /** The format holds one judge's answers, so a judge must be named. */
  needsJudge?: true;
  /** By default it is written as one JSON document, and not as JSON Lines. */
  isDocument?: true;
}

const OF_GOLD: FormatOption[] = ["release", "easy", "task", "batch"];

const FORMATS = {
  gold: {
    title: "Gold",
    summary: "Each gold pair with its prompt, both responses, their models, the ratings and the winner.",
    takes: OF_GOLD,
  },
  dpo: {
    title: "DPO, any content",
    summary:
      "Gold as prompt, chosen and rejected: strings if all of it is plain text, else messages or parts. It also holds responses that are media.",
    takes: OF_GOLD,
  },
  "dpo-standard": {
    title: "DPO, standard",
    summary: "Prompt, chosen and rejected as strings, for TRL's DPOTrainer without a chat template.",
    takes: OF_GOLD,
  },
  "dpo-conversational": {
    title: "DPO, conversational",
    summary: "Prompt, chosen and rejected as messages, for TRL's DPOTrainer with a chat template.",
    takes: OF_GOLD,
  },
  "dpo-vision": {
    title: "DPO, vision",
    summary: "Messages with the prompt's images in a column of their own, for TRL's DPOTrainer on a vision model.",
    takes: OF_GOLD,
  },
  "openai-dpo": {
    title: "DPO, OpenAI",
    summary: "The input with a preferred and a non-preferred output, as OpenAI's preference fine-tuning takes them.",
    takes: OF_GOLD,
  },
  reward: {
    title: "Reward, with margin",
    summary: "Two whole conversations and the mean rating toward the chosen one, for TRL's RewardTrainer.",
    takes: OF_GOLD,
  },
  kto: {
    title: "KTO",
    summary: "Two rows for each gold pair, the winner labelled true and the loser false, for TRL's KTOTrainer.",
    takes: OF_GOLD,
  },
  "soft-labels": {
    title: "Soft labels",
    summary: "Each labelled pair with the shares of people for A, a tie and B. Ties and disputed pairs are kept.",
    takes: OF_GOLD,
  },
  arena: {
    title: "Arena battles",
    summary: "A vote for each label, with both models and both conversations, in Chatbot Arena's columns.",
    takes: ["release", "task", "batch"],
  },
  mmrb2: {
    title: "MMRB2 benchmark",
    summary: "Gold as a benchmark file of Multimodal RewardBench 2, or in a table, as the columns it has on the Hub.",
    takes: OF_GOLD,
    isDocument: true,
  },
  "mmrb2-predictions": {
    title: "MMRB2 predictions",
    summary: "One judge's answers on gold in both orders, as MMRB2's scoring script reads them.",
    takes: ["release", "task", "batch", "judge"],
    needsJudge: true,
    isDocument: true,
  },
  pairs: {
    title: "All pairs",
    summary: "Every pair with its stage. It imports into another project together with the labels.",
    takes: ["task", "batch"],
  },
  labels: {
    title: "Labels",
    summary: "Each label that counts, with its rationale, scores, evidence and the sides shown.",
    takes: ["release", "task", "batch"],
  },
  "label-history": {
    title: "Label history",
    summary: "Every label ever stored, with replaced revisions, excluded labels, checks and repeats.",
    takes: ["task", "batch"],
  },
  rankings: {
    title: "Rankings",
    summary: "Each person's ranking of a prompt's responses. The labels that it implies are in Labels.",
    takes: [],
  },
  grades: {
    title: "Grades",
    summary: "Each person's grade of a response's reasoning, with the prompt, the reference and the model.",
    takes: [],
  },
  prompts: { title: "Prompts", summary: "Each prompt with its reference, task and category.", takes: ["set"] },
  candidates: { title: "Candidates", summary: "Each prompt with all its responses and their models.", takes: ["set"] },
  verdicts: {
    title: "Verdicts",
    summary: "Each judge's answer on each pair, in each order, with its rationale.",
    takes: ["batch", "judge"],
  },
  scores: { title: "Scores", summary: "Each judge's number for each single response.", takes: ["judge"] },
  "judge-calls": {
    title: "Judge calls",
    summary: "Each call that Goldpair made to a judge, with the raw reply, the settings sent, tokens and cost.",
    takes: [],
  },
  card: { title: "Dataset card", summary: "A release's method, counts and agreement.", takes: ["release"] },
} satisfies Record<string, FormatFacts>;

export type ExportFormat = keyof typeof FORMATS;
/** The formats that consist of rows: all but the dataset card. */
export type TableFormat = Exclude<ExportFormat, "card">;
export const FORMAT_FACTS: Record<ExportFormat, FormatFacts> = FORMATS;
export const EXPORT_FORMATS = Object.keys(FORMATS) as [ExportFormat, ...ExportFormat[]];

export const FILE_TYPES = ["jsonl", "json", "csv", "parquet"] as const;
export type FileType = (typeof FILE_TYPES)[number];

/** The most that one Parquet row embeds, since a row is in memory several times over while it is written. */
export const MOST_ROW_MEDIA_MB = 64;

export const ownFileType = (format: ExportFormat): FileType => (FORMAT_FACTS[format].isDocument ? "json" : "jsonl");

/** For each reason to leave something out of an export: what is counted, and a message that says what to do. */
export const LEFT_OUT = {
  missing_media: ["pair", "media are missing"],
  media: ["pair", "this format holds only text; use dpo-vision for images in prompts, or dpo for any media"],
  response_media: ["pair", "TRL takes media only in prompts; use dpo for responses that are media"],
  audio_or_video: ["pair", "this format holds no audio or video; use dpo or gold"],
  chat: ["pair", "this format holds no chats; use dpo-conversational or gold"],
  agent_parts: ["pair", "this format holds no reasoning, tool calls or tools; use dpo-conversational or gold"],
  reasoning: ["pair", "OpenAI's messages have no place for reasoning; use dpo-conversational or gold"],
  arguments: ["pair", "TRL needs each call's arguments to be a JSON object; use openai-dpo or gold"],
  unloadable_json: [
    "pair",
    "a call or tool has a number over 64 bits, a repeated key or half a character, which the datasets library cannot load; use openai-dpo or gold",
  ],
  response_tools: ["pair", "a response defines tools of its own, and this format has one list for both; use gold"],
  tool_media: ["pair", "TRL takes no images from a tool's result; use dpo or gold"],
  roles: [
    "pair",
    "the user speaks within a response, or a message has a role that OpenAI does not allow there; use dpo-conversational or gold",
  ],
  stray_result: ["pair", "a tool's result answers no call, which OpenAI refuses; use dpo-conversational or gold"],
  no_prompt: ["pair", "there is no prompt to train on"],
  marker_in_text: ["pair", "text such as <image_0> would be taken for an image; use JSON"],
  easy_unconfirmed: ["pair", "the judges found it easy, but people tied, disagreed or leaned only weakly"],
  reported: ["pair", "someone has reported it as broken, and no lead has looked yet"],
  discarded: ["pair", "discarded by a lead"],
  no_labels: ["pair", "it is gold without any label"],
  unnamed_model: ["pair", "a battle needs both models' names"],
  not_judged: ["pair", "this judge gave no answer"],
  follow_up: ["label", "asked for because of earlier answers, which would bias shares and rankings"],
  other_scale: ["label", "MMRB2's ratings are on scale six; the pairs and their winners are kept"],
  signature: [
    "signature",
    "this format has no place for a provider's signature or withheld reasoning; the pairs are kept",
  ],
  error_mark: ["error mark", "OpenAI's results cannot be marked as errors; their text and their pairs are kept"],
  part_order: [
    "part order",
    "a message gives reasoning, then text, then calls, whatever order they came in; all of them are kept",
  ],
  empty_prompt: ["prompt", "there is no content"],
  earlier_version: ["answer", "given by an earlier version of a judge; judge-calls has them"],
  unnamed_response: ["score", "the response is in no pair, and no prompt_id and model name it alone"],
} as const;
export type LeftOutReason = keyof typeof LEFT_OUT;

export interface LeftOut {
  reason: string;
  count: number;
  unit: string;
  why: string;
}

export const describeLeftOut = ({ count, unit, why }: LeftOut): string => `${plural(count, unit)}: ${why}.`;
