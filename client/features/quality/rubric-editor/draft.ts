// A rubric while it is being edited. It may be incomplete, and the items of its lists have ids, so that they can move.
import { levelsOf } from "../../../../shared/answer.ts";
import { MAX_CRITERION_KEY } from "../../../../shared/limits.ts";
import type { Question, RubricText } from "../../../../shared/rubric.ts";
import { randomId } from "../../../lib/api.ts";

export interface Line {
  id: string;
  text: string;
}

interface Keyed {
  id: string;
  /** Labels are stored by it, so one that has been saved stays. Null for a new item, whose key follows its wording. */
  key: string | null;
  question: string;
  required: boolean;
}

export interface CriterionDraft extends Keyed {
  title: string;
  lowest: number;
  levels: Line[];
}

export interface QuestionDraft extends Keyed {
  type: Question["type"];
  /** Kept while the type is another, so that changing it back loses nothing. */
  options: Line[];
}

export interface ExampleDraft extends Line {
  title: string;
}

export interface RubricDraft extends Required<Omit<RubricText, "criteria" | "questions" | "examples">> {
  criteria: CriterionDraft[];
  questions: QuestionDraft[];
  examples: ExampleDraft[];
}

export const newLine = (text = ""): Line => ({ id: randomId(), text });
const newKeyed = (): Keyed => ({ id: randomId(), key: null, question: "", required: false });
const blankLines = (length: number): Line[] => Array.from({ length }, () => newLine());

export const newCriterion = (): CriterionDraft => ({ ...newKeyed(), title: "", lowest: 1, levels: blankLines(3) });
export const newQuestion = (): QuestionDraft => ({ ...newKeyed(), type: "yes_no", options: blankLines(2) });
export const newExample = (): ExampleDraft => ({ ...newLine(), title: "" });

export const BLANK_RUBRIC: RubricText = {
  name: "",
  title: "",
  guidance: "",
  rationale: "required",
  notes: "optional",
  show_reference: false,
  criteria: [],
  examples: [],
};

export function draftOf(text: RubricText, name = text.name): RubricDraft {
  const { title, guidance, rationale, notes, show_reference, show_reasoning = true, both_bad = false } = text;
  return {
    ...{ name, title, guidance, rationale, notes, show_reference, show_reasoning, both_bad },
    criteria: text.criteria.map(({ scores, ...criterion }) => ({
      ...criterion,
      id: randomId(),
      lowest: levelsOf({ scores })[0] ?? 1,
      levels: Object.values(scores).map(newLine),
    })),
    questions: (text.questions ?? []).map((question) => ({
      ...question,
      id: randomId(),
      options: question.type === "choice" ? question.options.map(newLine) : blankLines(2),
    })),
    examples: text.examples.map((example) => ({ ...example, id: randomId() })),
  };
}

/** The Latin letters and digits of some words, joined by `joiner`. It leaves room for a number at its end. */
export function slugOf(words: string, joiner: string): string {
  const plain = words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.slice(0, MAX_CRITERION_KEY - 4).match(/(?<=[a-z].*)[a-z0-9]+|[a-z][a-z0-9]*/g) ?? []).join(joiner);
}

/** Each item's key. A wording with no Latin letters gets a random one, which no earlier version has used. */
export function keysOf<Item extends Keyed>(items: Item[], wordsOf: (item: Item) => string): string[] {
  const taken = new Set(items.map(({ key }) => key));
  return items.map((item) => {
    if (item.key) return item.key;
    const stem = slugOf(wordsOf(item), "_") || `item_${item.id.slice(0, 6)}`;
    let key = stem;
    for (let number = 2; taken.has(key); number += 1) key = `${stem}_${number}`;
    taken.add(key);
    return key;
  });
}

/** Options at their defaults are left out, as in a file. */
export function textOf(draft: RubricDraft): RubricText {
  const { name, title, guidance, rationale, notes, show_reference, criteria, questions } = draft;
  const criterionKeys = keysOf(criteria, (criterion) => criterion.title);
  const questionKeys = keysOf(questions, ({ question }) => question);
  const asked = questions.map(({ type, question, required, options }, place): Question => {
    const common = { key: questionKeys[place] as string, question: question.trim(), required };
    return type === "choice"
      ? { ...common, type, options: options.map(({ text }) => text.trim()) }
      : { ...common, type };
  });
  return {
    ...{ name: name.trim(), title: title.trim(), guidance: guidance.trim(), rationale, notes, show_reference },
    show_reasoning: draft.show_reasoning ? undefined : false,
    criteria: criteria.map(({ title, question, required, lowest, levels }, place) => ({
      key: criterionKeys[place] as string,
      title: title.trim(),
      question: question.trim(),
      required,
      scores: Object.fromEntries(levels.map(({ text }, step) => [lowest + step, text.trim()])),
    })),
    questions: asked.length > 0 ? asked : undefined,
    both_bad: draft.both_bad || undefined,
    examples: draft.examples.map(({ title, text }) => ({ title: title.trim(), text: text.trim() })),
  };
}

export const isSameText = (first: RubricDraft, second: RubricDraft): boolean =>
  JSON.stringify(textOf(first)) === JSON.stringify(textOf(second));
