// The rule in counting.ts as SQL, for selecting pairs by their labels. The two must agree, because a figure links to
// the list of the pairs that it was computed from. `row` is the labels table, or an alias of it.
import { type SQL, sql } from "drizzle-orm";
import type { Project } from "../project/lock.ts";
import { published } from "../staging/published.ts";
import { WORK_IN_SQL } from "./labels.ts";

const isNoneOf = (value: SQL, ids: number[]): SQL => (ids.length > 0 ? sql`${value} not in ${ids}` : sql`1 = 1`);

/** A published label that is about the pair, and is not withdrawn. */
export const isValidLabel = (project: Project, row: SQL): SQL =>
  sql`${published({ changeId: sql`${row}.batch_id` }, project)} and ${row}.purpose in (${WORK_IN_SQL}) and not ${row}.withdrawn`;

/** A label that counts, or would if its author were not excluded. */
export function isLatestLabel(project: Project, row: SQL, mayReplace = sql`1 = 1`): SQL {
  // Without `+ 0`, the planners may find the maximum by reading all labels backwards by id.
  return sql`${row}.id = (select max(later.id + 0) from labels as later where later.pair_id = ${row}.pair_id
    and later.labeller = ${row}.labeller and ${isValidLabel(project, sql`later`)} and ${mayReplace}
    and ${isNoneOf(sql`coalesce(later.rubric_id, 0)`, project.exclusions.rubrics)})`;
}

export const isCountedLabel = (project: Project, row: SQL, mayReplace?: SQL): SQL =>
  sql`${isLatestLabel(project, row, mayReplace)} and ${isNoneOf(sql`${row}.labeller`, project.exclusions.members)}`;

/** A label that `independent` picks. */
export function isIndependentLabel(project: Project, row: SQL): SQL {
  const isUnadvised = sql`(later.purpose = 'planned' or later.rubric_id is null or later.rubric_id is distinct from ${row}.rubric_id)`;
  return sql`${row}.purpose = 'planned' and ${isCountedLabel(project, row, isUnadvised)}`;
}
