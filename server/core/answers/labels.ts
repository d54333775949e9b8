import { and, asc, eq, getTableColumns, sql } from "drizzle-orm";
import { groupBy } from "../../../shared/group.ts";
import { among, param, picked, prepared, type Reader } from "../../db/database.ts";
import type { Row } from "../../db/schema/index.ts";
import type { Purpose } from "../../db/schema/labels.ts";
import type { Project } from "../project/lock.ts";
import { published, publishedIn } from "../staging/published.ts";
import { countedAnswers, latestAnswers } from "./counting.ts";

export type Label = Row<"labels">;
export type LabelFacts = Pick<
  Label,
  "pairId" | "labeller" | "rating" | "purpose" | "shown" | "seconds" | "rubricId" | "createdAt" | "rankingSize"
>;
/** What the queue reads of a label. */
export type QueueLabel = Pick<Label, "rating" | "purpose" | "shown" | "createdAt">;
type Identified = Pick<Label, "labeller" | "purpose" | "rubricId" | "withdrawn">;

/** The purposes that are about the pair. The others are about the annotator. */
export const WORK: readonly Purpose[] = ["planned", "follow_up"];
export const WORK_IN_SQL = sql.raw(WORK.map((purpose) => `'${purpose}'`).join(", "));
export const isWork = ({ purpose }: { purpose: Purpose }): boolean => WORK.includes(purpose);

/** Reporting a pair does not withdraw a label with these purposes. Otherwise a wrong answer could be taken back. */
export const QUALIFICATION: Purpose[] = ["practice", "test"];
export const isOfQualification = ({ purpose }: { purpose: Purpose }): boolean => QUALIFICATION.includes(purpose);

/** Labels asked for because of earlier answers would bias agreement and rankings. */
export const isPlanned = ({ purpose }: { purpose: Purpose }): boolean => purpose === "planned";

/** A follow-up label revises a planned one. A label with any other purpose revises only one with the same purpose. */
const subjectOf = (label: Identified): string => (isWork(label) ? "" : label.purpose);

/** Of one pair's rows, oldest first, the ones that no revision has replaced, whether or not they count. */
export const latestRevisions = <Some extends Identified>(rows: readonly Some[]): Some[] =>
  latestAnswers(rows, subjectOf);

/** Of one pair's rows, oldest first, the ones that count for any purpose, including tests and checks. */
export const countedForAnyPurpose = <Some extends Identified>(project: Project, rows: readonly Some[]): Some[] =>
  countedAnswers(project, rows, subjectOf);

/** Of one pair's rows, oldest first, the ones that decide the pair. */
export const counted = <Some extends Identified>(project: Project, rows: readonly Some[]): Some[] =>
  countedForAnyPurpose(project, rows.filter(isWork));

/**
 * Of one pair's rows, oldest first, all but the revisions that followed advice, which are follow-ups that revise a planned
 * label under its own rubric. Advice goes to those who differed, so losing their first answers would flatter agreement.
 */
export function beforeAdvice<Some extends Identified>(rows: readonly Some[]): Some[] {
  const revises = (later: Some, { labeller, rubricId, purpose, withdrawn }: Some): boolean =>
    purpose === "planned" && !withdrawn && labeller === later.labeller && rubricId === later.rubricId;
  const isAdvised = (row: Some, place: number): boolean =>
    row.purpose === "follow_up" && row.rubricId !== null && rows.slice(0, place).some((each) => revises(row, each));
  return rows.filter((row, place) => !isAdvised(row, place));
}

/** Of one pair's rows, oldest first, the ones that agreement and model rankings are measured on. */
export const independent = <Some extends Identified>(project: Project, rows: readonly Some[]): Some[] =>
  counted(project, beforeAdvice(rows)).filter(isPlanned);

/** Of one pair's rows, oldest first, the ones not to show as replaced. One that counts again is among them. */
export const currentRevisions = (project: Project, rows: readonly Label[]): Set<Label> =>
  new Set([...latestRevisions(rows), ...counted(project, rows)]);

const FACTS = ["rating", "shown", "seconds", "createdAt", "rankingSize"] as const;

const labelsOnPair = prepared((reader: Reader) => {
  const { labels } = reader.tables;
  const { id, labeller, rating, purpose, shown, rubricId, createdAt, withdrawn } = labels;
  return reader
    .select({ id, labeller, rating, purpose, shown, rubricId, createdAt, withdrawn })
    .from(labels)
    .where(and(eq(labels.pairId, param("pair")), published(labels, { publishedChangeId: param("published") })))
    .prepare("labels_on_pair");
});

export async function labelsOfPair(reader: Reader, project: Project, pairId: number): Promise<QueueLabel[]> {
  const rows = await labelsOnPair(reader).execute({ pair: pairId, published: project.publishedChangeId });
  // Sorted here, because an ORDER BY costs SQLite more than finding these few rows does.
  return counted(
    project,
    rows.sort((first, second) => first.id - second.id),
  );
}

export type LabelWith<Name extends keyof Label> = Pick<Label, Name | "pairId"> & Identified;

/** Every row of each pair, oldest first, with the columns in `names`. */
export async function revisionColumnsOf<Name extends keyof Label>(
  reader: Reader,
  project: Project,
  pairIds: number[],
  names: readonly Name[],
): Promise<Map<number, LabelWith<Name>[]>> {
  if (pairIds.length === 0) return new Map();
  const { labels } = reader.tables;
  const rows = (await reader
    .select(picked(getTableColumns(labels), ["pairId", "labeller", "purpose", "rubricId", "withdrawn", ...names]))
    .from(labels)
    .where(and(among(labels.pairId, pairIds), published(labels, project)))
    .orderBy(asc(labels.id))) as unknown as LabelWith<Name>[];
  return groupBy(rows, (row) => row.pairId);
}

/** The labels that count, with the columns in `names`. */
export async function labelColumnsOf<Name extends keyof Label>(
  reader: Reader,
  project: Project,
  pairIds: number[],
  names: readonly Name[],
): Promise<Map<number, LabelWith<Name>[]>> {
  const byPair = await revisionColumnsOf(reader, project, pairIds, names);
  for (const [pairId, all] of byPair) byPair.set(pairId, counted(project, all));
  return byPair;
}

/** The labels that count, without their text. */
export function labelsOfPairs(reader: Reader, project: Project, pairIds: number[]): Promise<Map<number, LabelFacts[]>> {
  return labelColumnsOf(reader, project, pairIds, FACTS);
}

/** Every row of each pair, whole and oldest first. */
export function revisionsOfPairs(reader: Reader, project: Project, pairIds: number[]): Promise<Map<number, Label[]>> {
  const names = Object.keys(getTableColumns(reader.tables.labels)) as (keyof Label)[];
  return revisionColumnsOf(reader, project, pairIds, names);
}

export async function hasLabels(reader: Reader, project: Project): Promise<boolean> {
  const { labels } = reader.tables;
  const found = await reader.select({ id: labels.id }).from(labels).where(publishedIn(labels, project)).limit(1);
  return found.length > 0;
}
