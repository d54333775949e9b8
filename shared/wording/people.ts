// The flags of annotators and the measures of agreement, for the pages, the tables and the API.
import type { ShortTask } from "../api/reports.ts";
import type { AgreementFigures } from "../stats/agreement.ts";
import { formatCount, plural, type Unit } from "./numbers.ts";

export const FLAG_NAMES = {
  inverted: "Inverted",
  low_agreement: "Low agreement",
  position: "Favours a position",
  length: "Swayed by length",
  images: "Swayed by images",
  hasty: "Hasty",
  rationales: "Repeats rationales",
  checks: "Fails checks",
  test: "Failed the test",
  inconsistent: "Inconsistent",
  reports: "Many reports",
};

export type Measure = keyof AgreementFigures;
export const MEASURES: Record<Measure, { name: string; on: "Strength" | "Direction"; unit: Unit }> = {
  alpha_ordinal: { name: "Krippendorff's alpha, ordinal", on: "Strength", unit: "coefficient" },
  ac2_ordinal: { name: "Gwet's AC2", on: "Strength", unit: "coefficient" },
  weighted_kappa: { name: "Pairwise weighted kappa", on: "Strength", unit: "coefficient" },
  agreement_exact: { name: "The same rating", on: "Strength", unit: "share" },
  alpha_side: { name: "Krippendorff's alpha, on sides", on: "Direction", unit: "coefficient" },
  ac1_side: { name: "Gwet's AC1", on: "Direction", unit: "coefficient" },
  fleiss_side: { name: "Fleiss' kappa", on: "Direction", unit: "coefficient" },
  agreement_with_ties: { name: "The same side, with ties", on: "Direction", unit: "share" },
  agreement_without_ties: { name: "The same side, without ties", on: "Direction", unit: "share" },
};
export const ALL_MEASURES = Object.keys(MEASURES) as Measure[];

export function describeShortTask({ task, people, more_needed, pairs, rankings, grades }: ShortTask): string {
  const counts = Object.entries({ pair: pairs, ranking: rankings, grade: grades }).filter(([, count]) => count > 0);
  const work = new Intl.ListFormat("en-GB").format(counts.map(([noun, count]) => plural(count, noun)));
  const more = `${formatCount(more_needed)} more ${more_needed === 1 ? "is" : "are"} needed`;
  if (task === null)
    return `The team is too small to finish ${work}: each label must come from a different person, so ${more}.`;
  const who = people === 0 ? "nobody" : people === 1 ? "1 person" : `${formatCount(people)} people`;
  return `The task "${task}" has too few people to finish ${work}: ${who} may do it, and ${more}.`;
}
