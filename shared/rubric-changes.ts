// What an annotator would find different between two versions of a rubric.
import { answerInWords, choicesOf } from "./questions.ts";
import type { Rubric } from "./rubric.ts";
import { unwrapped } from "./unwrapped.ts";

export interface RubricChange {
  title: string;
  /** Empty for a part that is new, as `after` is for one that is gone. */
  before: string;
  after: string;
}

/** Changes are shown as plain text, where the marks of headings and bold type would only be noise. */
const plain = (markdown: string): string => unwrapped(markdown).replace(/^#{1,6} +|\*\*(\S.*?)\*\*/gm, "$1");

const lines = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join("\n");

/** Each part as text, under a key that stays the same from one version to the next. */
function partsOf(rubric: Rubric): Map<string, { title: string; text: string }> {
  const asked = lines(
    `The rationale is ${rubric.rationale}.`,
    `Notes on each response are ${rubric.notes}.`,
    rubric.show_reference && "The reference answer is shown.",
    rubric.show_reasoning === false && "The models' reasoning is hidden.",
    rubric.both_bad && "You can mark that both responses are bad.",
  );
  const parts = new Map([
    ["title", { title: "Title", text: rubric.title }],
    ["guidance", { title: "Guidance", text: plain(rubric.guidance) }],
    ["asked", { title: "What you see and give", text: asked }],
  ]);
  for (const { key, title, question, required, scores } of rubric.criteria) {
    const levels = Object.entries(scores).map(([level, meaning]) => `${level}: ${unwrapped(meaning)}`);
    const text = lines(title, unwrapped(question), ...levels, required && "It must be scored.");
    parts.set(`criterion ${key}`, { title: "Criterion", text });
  }
  for (const question of rubric.questions ?? []) {
    const choices = choicesOf(question)?.map(answerInWords).join(" · ") ?? "In your own words";
    const text = lines(question.question, choices, question.required && "It must be answered.");
    parts.set(`question ${question.key}`, { title: "Question", text });
  }
  for (const [place, { title, text }] of rubric.examples.entries()) {
    const namesakes = rubric.examples.slice(0, place).filter((each) => each.title === title).length;
    parts.set(`example ${namesakes} ${title}`, { title: `Example: ${title}`, text: plain(text) });
  }
  return parts;
}

export function changesIn(earlier: Rubric, later: Rubric): RubricChange[] {
  const [old, current] = [partsOf(earlier), partsOf(later)];
  return [...new Set([...current.keys(), ...old.keys()])].flatMap((key) => {
    const [before, after] = [old.get(key), current.get(key)];
    if (before?.text === after?.text) return [];
    return { title: (after ?? before)?.title ?? "", before: before?.text ?? "", after: after?.text ?? "" };
  });
}
