// The first one's share of the votes within each category, and on each of the rubric's criteria.
import { asc, eq } from "drizzle-orm";
import type { StudyReport } from "../../../shared/api/studies.ts";
import { entryOf, groupBy } from "../../../shared/group.ts";
import type { StudyDesign, StudyVote } from "../../../shared/stats/study/design.ts";
import { lookAtSlices } from "../../../shared/stats/study/look.ts";
import type { Project } from "../../core/project/lock.ts";
import { among, type Reader } from "../../db/database.ts";
import type { DrawnPair } from "./drawn-pairs.ts";
import { studyVotes } from "./votes.ts";

const inWords = new Intl.Collator("en", { numeric: true }).compare;

export function byCategory(design: StudyDesign, pairs: DrawnPair[]): StudyReport["by_category"] {
  const named = pairs.filter(({ pair, votes }) => pair.category !== null && votes.length > 0);
  const groups = [...groupBy(named, ({ pair }) => pair.category as string)].sort(([a], [b]) => inWords(a, b));
  if (design.kind === "rank") return [];
  const slices = new Map(groups.map(([name, own]) => [name, studyVotes(own)]));
  return lookAtSlices(design, slices).map((slice) => ({ ...slice, key: slice.name }));
}

/** A label favours the response that it scored higher on the criterion. Equal scores are a tie. */
export async function byCriterion(
  reader: Reader,
  project: Project,
  design: StudyDesign,
  pairs: DrawnPair[],
): Promise<StudyReport["by_criterion"]> {
  if (design.kind !== "models") return [];
  const { labels, rubrics } = reader.tables;
  const ids = pairs.flatMap(({ votes }) => votes.flatMap(({ label }) => label?.id ?? []));
  const rows = await reader
    .select({ id: labels.id, criteria: labels.criteria })
    .from(labels)
    .where(among(labels.id, ids));
  const criteriaOf = new Map(rows.map(({ id, criteria }) => [id, criteria]));
  const slices = new Map<string, StudyVote[]>();
  for (const { prompt, a, b, votes } of pairs) {
    const scored = votes.flatMap(({ label }) =>
      Object.entries(criteriaOf.get(label?.id ?? 0) ?? {}).flatMap(([key, of]) =>
        typeof of.a === "number" && typeof of.b === "number" ? { key, score: (1 + Math.sign(of.a - of.b)) / 2 } : [],
      ),
    );
    for (const [key, own] of groupBy(scored, ({ key }) => key))
      entryOf(slices, key, () => []).push({ prompt, a, b, scores: own.map(({ score }) => score) });
  }
  const versions = await reader
    .select()
    .from(rubrics)
    .where(eq(rubrics.projectId, project.id))
    .orderBy(asc(rubrics.id));
  const titles = new Map(
    versions.flatMap(({ definition }) => definition.criteria.map(({ key, title }) => [key, title])),
  );
  const order = [...titles.keys()];
  const inOrder = [...slices].sort(([one], [other]) => order.indexOf(one) - order.indexOf(other));
  return lookAtSlices(design, new Map(inOrder)).map((slice) => ({
    ...slice,
    key: slice.name,
    name: titles.get(slice.name) ?? slice.name,
  }));
}
