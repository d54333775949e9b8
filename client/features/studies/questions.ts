// The questions that a study can answer, as the form offers them.
import type { StudyList, StudySummary } from "../../../shared/api/studies.ts";
import type { StudyKind } from "../../../shared/stats/study/design.ts";
import { nameKey, storable } from "../../../shared/text.ts";
import { inPoints } from "../../../shared/wording/studies.ts";

export type Question = Pick<StudySummary, "kind" | "compared">;

export const QUESTIONS: Record<StudyKind, { title: string; how: string }> = {
  models: { title: "Is one model better than another?", how: "People compare two models, over many prompts." },
  rank: { title: "How do the models rank?", how: "People compare all of them, until the order is settled." },
  judges: { title: "Which judge is better?", how: "People label only the pairs on which two judges differ." },
};

export const namesFor = (kind: StudyKind, { models, judges }: StudyList): string[] =>
  kind === "judges" ? judges : models;

const MARGIN_SIZES = new Map([
  [0.02, "Tiny"],
  [0.05, "Small"],
  [0.1, "Medium"],
  [0.2, "Large"],
]);
export const MARGINS = [...MARGIN_SIZES.keys()];

export function marginInWords(kind: StudyKind, margin: number): string {
  const meaning = kind === "judges" ? "of agreement" : `(wins ${Math.round(50 + 100 * margin)} of 100)`;
  return `${MARGIN_SIZES.get(margin)}: ${inPoints(margin)} ${meaning}`;
}

/** The part of a request that asks the question. */
export const asking = ({ kind, compared }: Question) =>
  kind === "rank" ? { rank: true as const } : kind === "models" ? { models: compared } : { judges: compared };

export const isSameQuestion = (one: Question, other: Question): boolean =>
  one.kind === other.kind && (one.kind === "rank" || one.compared.every((name) => other.compared.includes(name)));

export const isTaken = (name: string, taken: string[]): boolean => taken.map(nameKey).includes(nameKey(name));

/** Two of these, " vs " and a number fit in a batch's name. */
const LONGEST_PART = 35;

export function defaultName({ kind, compared }: Question, taken: string[]): string {
  const parts = compared.map((name) => storable(name.slice(0, LONGEST_PART)).trim());
  const base = kind === "rank" ? "Ranking" : parts.join(" vs ");
  let name = base;
  for (let number = 2; isTaken(name, taken); number++) name = `${base} ${number}`;
  return name;
}
