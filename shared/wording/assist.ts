import type { Assist } from "../api/assist.ts";
import { formatCount, plural } from "./numbers.ts";
import { sentences } from "./sentences.ts";

const named = (judges: string[]): string =>
  judges.length > 3 ? `${formatCount(judges.length)} judges` : new Intl.ListFormat("en-GB").format(judges);

/** The worth is an estimate, so more digits would claim too much. */
const roughly = (count: number): number => Number(count.toPrecision(2));

const NARROWED = { models: "the overall ratings", versus: "the overall rewards and win rates" };

export function describeAssist(assist: Assist, kind: keyof typeof NARROWED): string {
  const { judges, left_out, unlabelled_pairs, labels_worth, reason } = assist;
  return sentences(
    reason === null
      ? `Help from ${named(judges)} was worth about ${plural(roughly(labels_worth), "more label")}. Answers on ${plural(unlabelled_pairs, "unlabelled pair")} narrow ${NARROWED[kind]}, and people's votes take out the judges' bias. The other figures are people's alone.`
      : "The judges' help was worth no labels, so these are people's figures alone.",
    left_out.length > 0 &&
      `${named(left_out)} answered labelled pairs more or less often than the rest, and ${left_out.length === 1 ? "was" : "were"} left out.`,
    reason,
  );
}
