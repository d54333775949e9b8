import type { KeyboardEvent, ReactNode } from "react";
import type { Answer } from "../../../shared/answer.ts";
import { MAX_WRITTEN_LENGTH } from "../../../shared/limits.ts";
import { answerInWords, answerTo, choicesOf, isGiven, type QuestionAnswer } from "../../../shared/questions.ts";
import type { Question, Rubric } from "../../../shared/rubric.ts";
import { Key } from "../../ui/button.tsx";
import { nameOf } from "../../ui/key-names.ts";
import { EXIT_SHORTCUTS, focusField, typeInRationale } from "./fields.ts";
import type { DraftEditor } from "./use-draft.ts";

const MOVES: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
const LETTERS: Record<string, boolean> = { y: true, n: false };

const fieldOf = (question: Question | undefined): string | undefined => question && `answers.${question.key}`;

const unanswered = ({ questions = [] }: Rubric, { answers }: Answer): Question[] =>
  questions.filter(({ key }) => !isGiven(answerTo(key, answers)));

export const firstRequiredQuestion = (rubric: Rubric, answer: Answer): string | undefined =>
  fieldOf(unanswered(rubric, answer).find(({ required }) => required));

export const firstOpenQuestion = (rubric: Rubric, answer: Answer): string | undefined =>
  firstRequiredQuestion(rubric, answer) ?? fieldOf(unanswered(rubric, answer)[0] ?? rubric.questions?.[0]);

interface RubricQuestionsProps {
  questions: Question[];
  draft: DraftEditor;
  /** The last of the required questions, or of the optional ones, has been answered. */
  onAnswered(): void;
}

/** The rubric's questions on the pair. As with scores, a key answers one and moves on. */
export function RubricQuestions({ questions, draft, onAnswered }: RubricQuestionsProps): ReactNode {
  const set = (key: string, answer: QuestionAnswer | undefined): void => {
    const answers = { ...draft.latest().answers };
    if (answer === undefined || answer === "") delete answers[key];
    else answers[key] = answer;
    draft.change({ answers: Object.keys(answers).length > 0 ? answers : undefined });
  };
  const fieldAfter = (place: number): string | undefined =>
    fieldOf(questions.slice(place + 1).find(({ required }) => required || !questions[place]?.required));
  const moveOn = (place: number): void => {
    if (!focusField(fieldAfter(place) ?? "")) onAnswered();
  };

  const onKeyDown = (event: KeyboardEvent, place: number, choices: QuestionAnswer[]): void => {
    if (event.altKey) return;
    const [name, { key, type }] = [nameOf(event), questions[place] as Question];
    if (EXIT_SHORTCUTS.includes(name)) typeInRationale(event);
    const isDigit = /^\d$/.test(name);
    const picked = isDigit ? choices[Number(name) - 1] : type === "yes_no" ? LETTERS[name] : undefined;
    const [move, clears] = [MOVES[name], name === "Backspace" || name === "Delete"];
    if (picked === undefined && !move && !clears && !isDigit) return;
    // A digit that is no option here must not become the rating.
    event.preventDefault();
    if (move) focusField(fieldOf(questions[place + move]) ?? "");
    else if (clears) set(key, undefined);
    else if (picked !== undefined && !event.repeat) {
      set(key, picked);
      moveOn(place);
    }
  };

  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1 font-semibold text-muted text-xs">
        Questions on the pair <Key>Y</Key>
      </legend>
      {questions.map((question, place) => {
        const { key, required } = question;
        const [choices, chosen] = [choicesOf(question), answerTo(key, draft.answer.answers)];
        const control = { "aria-label": question.question, "data-field": fieldOf(question) };
        return (
          <div key={key}>
            <p dir="auto" className="wrap-anywhere mb-0.5 font-medium text-xs">
              {question.question} {!required && <span className="font-normal text-muted">optional</span>}
            </p>
            {choices ? (
              <div
                {...control}
                role="radiogroup"
                aria-required={required}
                data-letters={question.type === "yes_no" ? "yn" : undefined}
                className="flex scroll-my-6 flex-wrap rounded-md bg-sunken outline-ink outline-offset-1 focus-within:outline-2"
                onKeyDown={(event) => onKeyDown(event, place, choices)}
              >
                {choices.map((choice, index) => (
                  // biome-ignore lint/a11y/useSemanticElements: a native radio would take the arrow keys, and cannot be cleared
                  <button
                    key={index}
                    type="button"
                    role="radio"
                    aria-checked={choice === chosen}
                    tabIndex={choice === (chosen ?? choices[0]) ? 0 : -1}
                    className="wrap-anywhere flex min-h-6 grow items-center justify-center gap-1.5 rounded-md px-2 py-0.5 text-muted text-xs outline-none hover:text-ink aria-checked:bg-ink aria-checked:text-surface"
                    // A click must not take the focus, or the next digit would be an answer instead of the rating.
                    onMouseDown={(event) => event.preventDefault()}
                    onClick={() => {
                      set(key, choice === chosen ? undefined : choice);
                      if (choice !== chosen && document.activeElement?.closest("[role=radiogroup]")) moveOn(place);
                    }}
                  >
                    <span aria-hidden className="flex">
                      <Key>{typeof choice === "string" ? index + 1 : choice ? "Y" : "N"}</Key>
                    </span>
                    <bdi>{answerInWords(choice)}</bdi>
                  </button>
                ))}
              </div>
            ) : (
              <textarea
                {...control}
                dir="auto"
                required={required}
                maxLength={MAX_WRITTEN_LENGTH}
                placeholder="Enter goes on; Shift+Enter starts a line"
                className="control field-sizing-content block min-h-8 scroll-my-6 resize-none text-xs"
                value={String(chosen ?? "")}
                onChange={({ target }) => set(key, target.value)}
                onKeyDown={(event) => {
                  if (nameOf(event) !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
                  event.preventDefault();
                  if (!event.repeat) moveOn(place);
                }}
              />
            )}
          </div>
        );
      })}
    </fieldset>
  );
}
