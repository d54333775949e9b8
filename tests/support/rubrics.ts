import { stringify } from "yaml";

const levels = (from, to) =>
  Object.fromEntries(Array.from({ length: to - from + 1 }, (_, step) => [from + step, `Level ${from + step}.`]));

/** A rubric with the fewest and the most levels, a question of each type, and "both are bad". */
export const ASKING = {
  name: "asking",
  version: 1,
  title: "Asking",
  guidance: "Prefer the careful one.",
  criteria: [
    { key: "safe", title: "Safe", question: "Is it safe?", required: true, scores: levels(0, 1) },
    { key: "style", title: "Style", question: "How does it read?", required: true, scores: levels(1, 7) },
  ],
  questions: [
    { key: "clear", question: "Is the prompt clear?", type: "yes_no", required: true },
    { key: "field", question: "Which field is it in?", type: "choice", options: ["Law", "Medicine", "Other"] },
    // Every object inherits this name.
    { key: "constructor", question: "What is missing?", type: "text" },
  ],
  both_bad: true,
};

export const asYaml = (rubric) => ({ yaml: stringify(rubric) });
