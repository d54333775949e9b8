import type { Criteria, EvidenceFor, Notes, QuestionAnswers } from "../../shared/answer.ts";
import type { Content, MediaPart, Part } from "../../shared/content.ts";
import type { Order } from "../../shared/orientation.ts";
import type { ScaleName, Side, Winner } from "../../shared/scales.ts";

export interface MediaPath extends MediaPart {
  /** A path, a data URI or a URL. With `bytes`, only a name, and maybe empty. */
  path: string;
  /** For a medium that the row itself holds. */
  bytes?: Uint8Array;
}
export type FileContent = Content<MediaPath>;

export interface PromptFacts {
  id: string | null;
  content: FileContent;
  reference: FileContent | null;
  task: string | null;
  category: string | null;
  source: string | null;
  metadata: unknown;
  difficulty: number | null;
  /** See the `prompts` table for both. */
  turn: number;
  laterTurns: Part<MediaPath>[][] | null;
}

export interface ResponseFacts {
  model: string | null;
  content: FileContent;
}

interface NamedWinner {
  /** The row names its winner by a model that only the stored pair has. Until that is placed, the winner is "a". */
  winningModel?: string;
}

/** Ratings, winners and sides are in the A and B of the file that the record came from. */
export interface LabelFacts extends NamedWinner {
  kind: "label";
  annotator: string | null;
  rating: number;
  /** The scale that the file's layout implies, if any. */
  scale: ScaleName | null;
  shown: Order | null;
  rationale: string;
  criteria: Criteria<Side>;
  notes: Notes<Side>;
  evidence: EvidenceFor<Side>;
  /** Null if the person was not asked. */
  answers: QuestionAnswers | null;
  bothBad: boolean | null;
  seconds: number | null;
  purpose: "planned" | "follow_up";
  createdAt: number | null;
}

export interface VerdictFacts extends NamedWinner {
  kind: "verdict";
  judge: string;
  order: Order;
  sample: number;
  winner: Winner | null;
  rating: number | null;
  rationale: string;
}

export interface ScoreFacts {
  kind: "score";
  judge: string;
  turn: number;
  /** Null for a failure. */
  score: number | null;
  rationale: string;
}

export type Judgement = LabelFacts | VerdictFacts | (ScoreFacts & { side: Side }) | GradeFacts;

export interface GradeFacts {
  kind: "grade";
  side: Side;
  place: number;
  grade: string;
}

export interface PairRecord extends Record<Side, ResponseFacts> {
  kind: "pair";
  id: string | null;
  prompt: PromptFacts;
  chosen: Winner | null;
  judgements: Judgement[];
}

export interface RankingFacts extends Pick<LabelFacts, "annotator" | "rationale" | "seconds" | "createdAt"> {
  /** One for each response; the lowest is best. */
  ranks: number[];
}

/** A prompt with any number of responses, or none. */
export interface CandidatesRecord {
  kind: "candidates";
  prompt: PromptFacts;
  responses: (ResponseFacts & { scores?: ScoreFacts[] })[];
  ranking?: RankingFacts;
}

/** A model's responses, or the reference, for a prompt that is named by its id. */
export interface AnswersRecord {
  kind: "answers";
  promptId: string;
  model: string | null;
  /** For each response, its answer in each turn. */
  answers: FileContent[][];
  isReference: boolean;
}

/** Judgements of two models' responses to a prompt, whether or not those are a pair yet. */
export interface MatchRecord {
  kind: "match";
  promptId: string;
  models: Record<Side, string>;
  /** 0 for the whole responses. */
  turn: number;
  judgements: Judgement[];
}

/** Judgements of a pair that is named by its id. */
export interface JudgementsRecord {
  kind: "judgements";
  pairId: string;
  /** What the row calls A and B, if it says; the pair may have them the other way round. */
  models: (Record<Side, string> & { certain: boolean }) | null;
  judgements: Judgement[];
}

export interface ResponseScoreRecord {
  kind: "response-score";
  promptId: string;
  model: string;
  /** Of a model's several responses, the score is of the first. */
  ofFirst?: boolean;
  score: ScoreFacts;
}

export type ImportRecord =
  PairRecord | CandidatesRecord | AnswersRecord | MatchRecord | JudgementsRecord | ResponseScoreRecord;
