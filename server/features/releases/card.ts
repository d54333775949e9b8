import type { Manifest } from "../../../shared/api/releases.ts";
import { SCALES } from "../../../shared/scales.ts";
import type { CoreFigures } from "../../../shared/stats/agreement.ts";
import type { Estimate } from "../../../shared/stats/estimate.ts";
import { figure, formatCount, interval, plural, type Unit } from "../../../shared/wording/numbers.ts";
import { describeWithheld } from "../../../shared/wording/releases.ts";
import { literal, markdownTable, SIMULATED_NOTICE } from "../export/markdown.ts";
import type { DecidedBy } from "../export/pair-view.ts";

/** How many of a release's pairs were decided in each way. */
export type Deciders = Partial<Record<DecidedBy, number>>;

export const pairsIn = ({ funnel, withheld = 0 }: Manifest): number => funnel.gold - withheld;

function cell(estimate: Estimate, unit: Unit): string {
  if (estimate.value === null) return estimate.reason ?? "unknown";
  return `${figure(estimate.value, unit)} (${interval(estimate, unit) ?? "no interval"}; n = ${formatCount(estimate.n)})`;
}

function exceptions({ other_overlaps = [] }: Manifest): string {
  const parts = other_overlaps.map(
    ({ labels_per_pair, pairs }) =>
      `${plural(pairs, "pair")} with ${labels_per_pair === null ? "one from every annotator" : plural(labels_per_pair, "label")}`,
  );
  return parts.length > 0 ? `, except ${new Intl.ListFormat("en-GB").format(parts)}` : "";
}

function method(manifest: Manifest, deciders: Deciders): string[] {
  const { scale, rule, filters, rubrics, excluded, annotators, pseudonymous } = manifest;
  const { adjudication: adjudicated = 0, import: imported = 0, grades: fromGrades = 0 } = deciders;
  const { ratings } = SCALES[scale];
  return [
    `Ratings run from ${ratings[0]} to ${ratings.at(-1)}; negative favours A. Labels collected in Goldpair are blind, with sides balanced within each pair. Imported labels were collected as their source says.`,
    ...filters.map(
      ({ judges, threshold }) =>
        `Pairs on which ${figure(threshold, "share")} of the verdicts of ${judges.map(literal).join(", ")} agreed were set aside as easy. The set is therefore harder than its source, above all for those judges.`,
    ),
    `Each pair was to get ${plural(rule.labels_per_pair, "label")}${exceptions(manifest)}.${rule.adaptive ? ` Overlap was adaptive: clear or hopeless pairs got fewer, and close ones up to ${rule.max_labels}.` : ""}`,
    `A pair is gold when more than half of its labels pick one side, its ratings are at most ${rule.max_spread} apart, and their mean leans more than ${rule.weak_mean} toward that side.`,
    adjudicated > 0 &&
      `A lead or a reviewer decided ${plural(adjudicated, "pair")}; \`decided_by\` marks them, and they add nothing to agreement.`,
    imported > 0 && `${plural(imported, "pair")} came with their answer.`,
    fromGrades > 0 &&
      `In ${plural(fromGrades, "pair")}, a response that people graded as sound wins against one that they graded as flawed, or whose final answer is wrong.`,
    excluded.annotators > 0 && `The labels of ${plural(excluded.annotators, "annotator")} were excluded.`,
    excluded.rubrics > 0 && `The labels given under ${plural(excluded.rubrics, "rubric version")} were excluded.`,
    rubrics.length > 0 &&
      `Rubrics, whose text is in the manifest: ${rubrics.map(({ name, version }) => `${name} version ${version}`).join(", ")}.`,
    rubrics.some(({ questions }) => questions?.length) &&
      "Answers to the rubrics' questions are in the labels' `answers`, by the key of each question.",
    rubrics.some(({ both_bad }) => both_bad) &&
      "People could mark that both responses are bad. That decides no pair, so a winner may be only the less bad of the two; `both_bad_share` is the share of a pair's labels that say so.",
    annotators > 0 &&
      `The labels come from ${plural(annotators, "annotator")}${pseudonymous ? ", who appear under pseudonyms" : ""}.`,
  ].filter((line) => line !== false);
}

export function datasetCard(title: string, name: string, hash: string, manifest: Manifest, deciders: Deciders): string {
  const { funnel, agreement, splits, sha256, withheld } = manifest;
  const row = (label: string, key: keyof CoreFigures, unit: Unit): string[] => [
    label,
    cell(agreement.all_labelled[key], unit),
    cell(agreement.on_gold[key], unit),
  ];
  const sections = [
    `# ${literal(title)}, release ${name}`,
    `${plural(pairsIn(manifest), "pair")} of responses, each with its winner, and the ${plural(manifest.labels, "label")} behind them.`,
    withheld && `${describeWithheld(withheld)} The counts and the agreement below include them.`,
    manifest.simulated && SIMULATED_NOTICE,
    "## Method",
    method(manifest, deciders)
      .map((line) => `- ${line}`)
      .join("\n"),
    "## Counts",
    markdownTable([
      ["stage", "pairs"],
      ["imported", funnel.pairs],
      ["easy", funnel.easy],
      ["pending", funnel.pending],
      ...(funnel.single ? [["one label only", funnel.single]] : []),
      ...Object.entries(funnel.dropped).map(([reason, count]) => [`dropped: ${reason}`, count]),
      ["discarded", funnel.discarded],
      ["gold", funnel.gold],
    ]),
    "## Agreement",
    "Quote the figures before the rule: the rule keeps the pairs on which people agree. Intervals are 95%, with the prompt as the unit.",
    markdownTable([
      ["figure", "before the rule", "after the rule"],
      row("Krippendorff's alpha, ordinal", "alpha_ordinal", "coefficient"),
      row("Krippendorff's alpha, on A, tie and B", "alpha_side", "coefficient"),
      row("same side, with ties", "agreement_with_ties", "share"),
      row("same side, without ties", "agreement_without_ties", "share"),
    ]),
    "## Splits",
    `No prompt is in two splits. The seed is ${manifest.seed}.`,
    markdownTable([
      ["split", "share asked for", "pairs", "prompts"],
      ...splits.map(({ name, share, pairs, prompts }) => [name, figure(share, "share"), pairs, prompts]),
    ]),
    "## SHA-256",
    markdownTable([
      ["of", "hash"],
      ["manifest.json, which is the release's hash", `\`${hash}\``],
      ["gold.jsonl", `\`${sha256.gold}\``],
      ["labels.jsonl", `\`${sha256.labels}\``],
    ]),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
