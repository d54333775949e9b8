import { and, desc, eq, ne, type SQL } from "drizzle-orm";
import type { StudyPlan } from "../../../shared/api/studies.ts";
import type { StudyDesign } from "../../../shared/stats/study/design.ts";
import { nameKey } from "../../../shared/text.ts";
import type { Reader } from "../../db/database.ts";
import type { Row } from "../../db/schema/index.ts";
import { Refusal } from "../../errors.ts";

export type Study = Row<"studies">;
export type Question = Pick<Study, "name" | "kind" | "compared" | "margin" | "maxLabels" | "differing">;

/** Newest first. */
export function studiesOf(reader: Reader, projectId: number, where?: SQL): Promise<Study[]> {
  const { studies } = reader.tables;
  return reader
    .select()
    .from(studies)
    .where(and(eq(studies.projectId, projectId), where))
    .orderBy(desc(studies.id));
}

/** The studies of two models or of a ranking, without their draws. They take easy and hard pairs alike. */
export function studiesOfModels(reader: Reader, projectId: number): Promise<Pick<Study, "batchId" | "compared">[]> {
  const { studies } = reader.tables;
  return reader
    .select({ batchId: studies.batchId, compared: studies.compared })
    .from(studies)
    .where(and(eq(studies.projectId, projectId), ne(studies.kind, "judges")))
    .orderBy(studies.id);
}

export async function findStudy(reader: Reader, projectId: number, name: string): Promise<Study | undefined> {
  return (await studiesOf(reader, projectId, eq(reader.tables.studies.nameKey, nameKey(name))))[0];
}

export async function requireStudy(reader: Reader, projectId: number, name: string): Promise<Study> {
  const study = await findStudy(reader, projectId, name);
  if (study) return study;
  const names = (await studiesOf(reader, projectId)).map((each) => each.name);
  const known = names.length > 0 ? `It has ${names.join(", ")}.` : "It has no studies.";
  throw new Refusal("not_found", `This project has no study named "${name}". ${known}`);
}

export const designOf = ({ kind, compared, margin, differing }: Question): StudyDesign => ({
  kind,
  names: compared,
  margin,
  differing,
});

export const questionOf = ({
  name,
  kind,
  compared,
  margin,
  maxLabels,
}: Question): Pick<StudyPlan, "name" | "kind" | "compared" | "margin" | "max_labels"> => ({
  name,
  kind,
  compared,
  margin,
  max_labels: maxLabels,
});
