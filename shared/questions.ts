// A rubric's questions on the pair as a whole, and what counts as an answer to one.
import type { QuestionAnswers } from "./answer.ts";
import type { Question } from "./rubric.ts";

export type QuestionAnswer = QuestionAnswers[string];

/** What can be picked, in the order of its keys. Null for a question that is answered in words. */
export function choicesOf(question: Question): QuestionAnswer[] | null {
  if (question.type === "text") return null;
  return question.type === "choice" ? question.options : [true, false];
}

export const answerInWords = (answer: QuestionAnswer): string =>
  typeof answer === "string" ? answer : answer ? "Yes" : "No";

/** A key may be a word such as "constructor", which every object inherits. */
export const answerTo = (key: string, answers: QuestionAnswers = {}): QuestionAnswer | undefined =>
  Object.hasOwn(answers, key) ? answers[key] : undefined;

export const isGiven = (answer: QuestionAnswer | undefined): answer is QuestionAnswer =>
  typeof answer === "boolean" || Boolean(answer?.trim());

/** The answers as they are stored: in the rubric's order, and without blank text. */
export function answersGiven(questions: Question[], answers: QuestionAnswers | undefined): QuestionAnswers {
  return Object.fromEntries(
    questions.flatMap(({ key }) => {
      const answer = answerTo(key, answers);
      return isGiven(answer) ? [[key, answer]] : [];
    }),
  );
}

/** What a question takes, if this answer is not that. */
export function expectedOf(question: Question, answer: QuestionAnswer): string | null {
  const choices = choicesOf(question);
  if (!choices) return typeof answer === "string" ? null : "text";
  return choices.includes(answer) ? null : choices.map((choice) => JSON.stringify(choice)).join(" or ");
}

interface Extras {
  answers?: QuestionAnswers | null;
  bothBad?: boolean | null;
}

/** What a label says beyond its rating and scores. It is empty if that is nothing, so older digests stay the same. */
export function extrasOf({ answers, bothBad }: Extras): { answers?: QuestionAnswers; both_bad?: true } {
  return { ...(answers && Object.keys(answers).length > 0 && { answers }), ...(bothBad && { both_bad: true }) };
}
