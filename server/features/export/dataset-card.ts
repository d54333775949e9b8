import { stringify } from "yaml";
import { describeLeftOut, FORMAT_FACTS, type LeftOut, type TableFormat } from "../../../shared/export-formats.ts";
import { SCALES } from "../../../shared/scales.ts";
import { describeOverlap } from "../../../shared/wording/batches.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { settingsOf } from "../../core/project/batches.ts";
import { literal, markdownTable, SIMULATED_NOTICE } from "./markdown.ts";
import type { RequestedSource } from "./request.ts";

export interface DatasetFacts {
  format: TableFormat;
  columns: string[];
  splits: { split: string; path: string; rows: number }[];
  leftOut: LeftOut[];
}

function openingOf({ project: { title, simulated, scale, settings }, batch }: RequestedSource): (string | false)[] {
  const overlap = batch
    ? `The batch's plan: ${describeOverlap(settingsOf(batch), settings.labels_per_pair).toLowerCase()}.`
    : `Each pair was to get ${plural(settings.labels_per_pair, "label")}, unless its batch set another number.`;
  const { ratings } = SCALES[scale];
  return [
    `# ${literal(title)}`,
    "Exported from a Goldpair project that can still change. A dataset made from a release has splits, agreement figures and a hash.",
    simulated && SIMULATED_NOTICE,
    `Ratings run from ${ratings[0]} to ${ratings.at(-1)}; negative favours A. ${overlap}`,
  ];
}

/** The README of a dataset folder. Its front matter tells `datasets` and the Hub which file is which split. */
export function folderCard(source: RequestedSource, { format, columns, splits, leftOut }: DatasetFacts): string {
  const { release, task, batch, set, judge, easy } = source;
  const front = {
    tags: ["goldpair", "preference", format],
    configs: [{ config_name: "default", data_files: splits.map(({ split, path }) => ({ split, path })) }],
  };
  const limits = Object.entries({ task, batch: batch?.name, "prompt set": set, judge: judge?.name }).flatMap(
    ([kind, name]) => (name === undefined ? [] : [`It is limited to the ${kind} ${literal(name)}.`]),
  );
  const sections = [
    `---\n${stringify(front)}---`,
    ...(release ? [release.card.trim()] : openingOf(source)),
    "## This dataset",
    [`Its format is \`${format}\`. ${FORMAT_FACTS[format].summary}`, ...limits].join(" "),
    easy && "It includes pairs that AI judges agreed on. Rows marked `judges` carry the judges' answer, not people's.",
    `Columns: ${columns.map((name) => `\`${name}\``).join(", ")}.`,
    markdownTable([["split", "rows"], ...splits.map(({ split, rows }) => [split, rows])]),
    leftOut.length > 0 && `Left out:\n\n${leftOut.map((each) => `- ${literal(describeLeftOut(each))}`).join("\n")}`,
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
