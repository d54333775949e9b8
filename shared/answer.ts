import type { Evidence } from "./evidence.ts";
import { PANES, type Pane } from "./orientation.ts";
import { answerTo, expectedOf, isGiven } from "./questions.ts";
import type { Criterion, Rubric } from "./rubric.ts";
import { isOnScale, type ScaleName, type Side, winnerOf } from "./scales.ts";

/** `na` is "does not apply"; null is unanswered. */
export type CriterionScore = number | "na" | null;

/** A criterion's scores, from the worst to the best. */
export const levelsOf = ({ scores }: Pick<Criterion, "scores">): number[] => Object.keys(scores).map(Number);

/** By the key of a rubric's question: true or false, the text of an option, or free text. An unanswered one is absent. */
export type QuestionAnswers = Record<string, boolean | string>;

export type Criteria<Key extends Side | Pane> = Record<string, Record<Key, CriterionScore>>;
export type Notes<Key extends Side | Pane> = Record<Key, string>;

export type EvidenceFor<Key extends Side | Pane> = Record<Key, Evidence[]>;

export interface Answer {
  rating: number | null;
  rationale: string;
  criteria: Criteria<Pane>;
  notes: Notes<Pane>;
  evidence: EvidenceFor<Pane>;
  /** Both are absent when they say nothing, as in every answer that a browser kept from before they existed. */
  answers?: QuestionAnswers;
  both_bad?: boolean;
}

export interface Gap {
  /** Path of the field, such as `criteria.clarity.left`. */
  field: string;
  message: string;
}

/** The first thing in an answer that its rubric does not offer. The page never sends one. */
function firstMisfit(answer: Answer, rubric: Rubric): Gap | null {
  const cited = PANES.flatMap((pane) => answer.evidence[pane].flatMap(({ criterion }) => criterion ?? []));
  for (const key of [...Object.keys(answer.criteria), ...cited]) {
    const [field, criterion] = [`criteria.${key}`, rubric.criteria.find((known) => known.key === key)];
    if (!criterion) return { field, message: `The rubric has no criterion "${key}".` };
    const scores = PANES.map((pane) => answer.criteria[key]?.[pane]);
    if (scores.some((score) => typeof score === "number" && !(score in criterion.scores))) {
      const levels = levelsOf(criterion);
      return { field, message: `"${criterion.title}" is scored from ${levels[0]} to ${levels.at(-1)}.` };
    }
  }
  for (const [key, given] of Object.entries(answer.answers ?? {})) {
    const [field, question] = [`answers.${key}`, rubric.questions?.find((known) => known.key === key)];
    if (!question) return { field, message: `The rubric has no question "${key}".` };
    const expected = expectedOf(question, given);
    if (expected) return { field, message: `The answer to "${key}" must be ${expected}.` };
  }
  return answer.both_bad && !rubric.both_bad
    ? { field: "both_bad", message: "The rubric does not ask whether both are bad." }
    : null;
}

/** Returns the first reason why an answer is not a valid label. The page and the server run the same check. */
export function firstGap(answer: Answer, rubric: Rubric, scale: ScaleName): Gap | null {
  const misfit = firstMisfit(answer, rubric);
  if (misfit) return misfit;

  if (answer.rating === null) return { field: "rating", message: "Choose a rating." };
  if (!isOnScale(scale, answer.rating)) {
    return { field: "rating", message: `${answer.rating} is not a rating on this project's scale.` };
  }
  for (const { key, title } of rubric.criteria.filter(({ required }) => required)) {
    const pane = PANES.find((candidate) => (answer.criteria[key]?.[candidate] ?? null) === null);
    if (pane) return { field: `criteria.${key}.${pane}`, message: `Score the ${pane} response on "${title}".` };
  }
  const open = rubric.questions?.find(({ key, required }) => required && !isGiven(answerTo(key, answer.answers)));
  if (open) return { field: `answers.${open.key}`, message: `Answer "${open.question}"` };
  const unnoted = rubric.notes === "required" && PANES.find((pane) => !answer.notes[pane].trim());
  if (unnoted) return { field: `notes.${unnoted}`, message: `Add a note on the ${unnoted} response.` };
  if (rubric.rationale === "required" && !answer.rationale.trim()) {
    return { field: "rationale", message: "Say why in the rationale." };
  }
  return null;
}

/**
 * The pane that the criterion scores favour when the rating favours the other. Criteria have no weights, so only
 * scores that are never lower and sometimes higher count as favouring a response.
 */
export function contradictedPane({ rating, criteria }: Answer): Pane | null {
  if (rating === null || winnerOf(rating) === "tie") return null;
  const leads = Object.values(criteria).flatMap(({ left, right }) =>
    typeof left === "number" && typeof right === "number" ? [Math.sign(rating) * (right - left)] : [],
  );
  if (leads.some((lead) => lead > 0) || !leads.some((lead) => lead < 0)) return null;
  return rating < 0 ? "right" : "left";
}

/** Starts the reason of a report that the page makes by itself, when the server cannot supply a medium. */
export const FAILED_TO_LOAD = "Failed to load:";

/** The page knows a refusal by these words, and offers only to discard the answer. */
export const LABEL_CLOSED = "A lead has closed your label on this pair, so it stays as it was.";
