import type { ReviewItem, WorkLeft } from "../../../shared/api/review.ts";
import { winnerOf } from "../../../shared/scales.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { MOD } from "../../ui/shortcuts.ts";
import { type KeyGroups, PAIR_KEYS } from "../queue/keys-dialog.tsx";

/** In the order of their keys. */
export const CHOICES = [
  { action: "left", name: "Left wins", done: "You decided for the left response." },
  { action: "right", name: "Right wins", done: "You decided for the right response." },
  { action: "discard", name: "No winner: discard", done: "You discarded the last pair." },
  { action: "more", name: "Ask for 2 more labels", done: "You asked for more labels." },
  { action: "requeue", name: "Not broken: back to the queue", done: "You returned the last pair to the queue." },
] as const;

export const REASONS: Record<ReviewItem["reason"], string> = {
  split: "No side has a majority",
  tie: "Most called it a tie",
  spread: "The ratings are far apart",
  weak: "The majority is weak",
  reported: "Reported as broken",
  question: "An annotator asks",
};

const { Answer: _, Look: look = [], ...media } = PAIR_KEYS;

export const REVIEW_KEYS: KeyGroups = {
  Decide: [
    ["1 2", "The left wins, or the right"],
    ["3", "Discard a pair that is broken or a true tie"],
    ["4", "Ask for 2 more labels"],
    ["5", "Return a reported pair to the queue"],
    ["N", "Write the note, or the answer to a question"],
    [`${MOD}+Enter`, "Submit"],
    ["Esc", "Leave the note, so that keys act again"],
    ["Shift+S", "Skip"],
    ["U", "Undo your last decision or skip"],
  ],
  Look: [
    ["P", "Go to the labels; the arrows scroll them"],
    ...look.filter(([keys]) => /^(G|J K|Q|O|Shift\+O|M|D|Z|\?)$/.test(keys)),
  ],
  ...media,
};

/** Such as "2 left · 1 tie", so that nobody has to scroll through the labels to count them. */
export function describeVotes({ labels }: ReviewItem): string {
  const votes = (winner: string): number => labels.filter(({ rating }) => winnerOf(rating) === winner).length;
  const [left, ties, right] = [votes("a"), votes("tie"), votes("b")];
  return [left && `${left} left`, ties && plural(ties, "tie"), right && `${right} right`].filter(Boolean).join(" · ");
}

/** Such as "12 pairs and 1 question". Empty if nothing is left. */
export function describeLeft({ pairs, questions, at_least }: WorkLeft): string {
  const parts = [pairs > 0 && plural(pairs, "pair"), questions > 0 && plural(questions, "question")].filter(Boolean);
  return `${at_least ? "at least " : ""}${parts.join(" and ")}`;
}
