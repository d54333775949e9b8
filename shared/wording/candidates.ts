import type { PairingResult, PromptSample } from "../api/candidates.ts";
import { describeJoined } from "./batches.ts";
import { formatCount, plural } from "./numbers.ts";
import { sentences } from "./sentences.ts";

const short = (value: number | null): string => (value === null ? "unknown" : String(Number(value.toPrecision(3))));

export function describeSample({ name, prompts, pool, difficulty, distance, dry_run }: PromptSample): string {
  return sentences(
    `${dry_run ? "Would draw" : "Drew"} ${formatCount(prompts)} of ${plural(pool, "prompt")}${dry_run ? "" : ` as the set ${name}`}.`,
    difficulty &&
      `Mean difficulty (${difficulty.measure}) is ${short(difficulty.drawn)}, against ${short(difficulty.pool)} for all.`,
    difficulty && difficulty.unknown > 0 && `Of unknown difficulty: ${formatCount(difficulty.unknown)}.`,
    distance &&
      `Distance to ${formatCount(distance.queries)} ${distance.held_out ? "queries that had no part in the draw" : "queries, which also made the draw and so flatter it"} ` +
        `(by ${distance.measure}): ${short(distance.drawn)}, against ${short(distance.pool)} for all.`,
  );
}

export function describePairing(result: PairingResult): string {
  const { strategy, pairs, labels, already_paired, left_out, batch, dry_run } = result;
  const noun = strategy === "reasoning" ? "gold pair" : "pair";
  return sentences(
    `${dry_run ? "Would make" : "Made"} ${pairs === 0 ? "no pairs" : plural(pairs, noun)}${labels > 0 ? `, for ${plural(labels, "label")}` : ""}.`,
    batch && describeJoined(batch, dry_run),
    pairs + already_paired + left_out.length === 0 &&
      `No prompt has two unpaired responses ${strategy === "within" ? "by one model" : "that fit"}.`,
    already_paired > 0 && `Paired already: ${formatCount(already_paired)}.`,
    ...left_out.map(({ reason, responses }) => `Responses left out because ${reason}: ${formatCount(responses)}.`),
  );
}
