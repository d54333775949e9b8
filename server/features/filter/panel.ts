import { and, desc, eq } from "drizzle-orm";
import type { FilterResult, FilterState } from "../../../shared/api/filter.ts";
import { nameKey } from "../../../shared/text.ts";
import { answeringJudgeIds, currentJudges, type Judge } from "../../core/answers/judges.ts";
import { idsOf } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import { publishedIn } from "../../core/staging/published.ts";
import type { Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { Candidate } from "./candidates.ts";

export async function judgesWithVerdicts(reader: Reader, project: Project): Promise<Judge[]> {
  const ids = await answeringJudgeIds(reader, project, "verdicts");
  const current = await currentJudges(reader, project);
  const answering = current.filter((judge) => ids.includes(judge.id));
  // A run for the filter may have ended before it reached its last judges, and they still belong to its panel.
  return answering.length === 0 ? [] : current.filter((judge) => answering.includes(judge) || judge.stoppedEarly);
}

export function panelOf(available: Judge[], names: string[] | undefined): Judge[] {
  if (available.length === 0)
    throw new Refusal("invalid", "The project has no verdicts to filter by. Run judges or import some first.");
  const unknown = names?.find((name) => !available.some((judge) => judge.nameKey === nameKey(name)));
  if (unknown !== undefined) {
    const known = available.map(({ name }) => name).join(", ");
    throw new Refusal("invalid", `No judge "${unknown}" has verdicts here. These do: ${known}.`);
  }
  return available.filter((judge) => names?.some((name) => nameKey(name) === judge.nameKey) ?? true);
}

/** The filter that was applied last, unless one of its judges has changed since. */
export async function filterInForce(
  reader: Reader,
  project: Project,
  available: Judge[],
): Promise<Candidate | undefined> {
  const { filterRuns } = reader.tables;
  const [last] = await reader
    .select()
    .from(filterRuns)
    .where(publishedIn(filterRuns, project))
    .orderBy(desc(filterRuns.id))
    .limit(1);
  if (!last?.panel.every(({ id }) => idsOf(available).includes(id))) return undefined;
  // One judge that has met no precision sets nothing aside.
  const isIdle = last.panel.length < 2 && !(await lastApplied(reader, project))?.measured?.wanted;
  return isIdle ? undefined : { panel: idsOf(last.panel), threshold: last.threshold };
}

/** A result without `not_judged` counted its `undecided` pairs as hard. */
function upToDate(result: FilterResult): FilterResult {
  const { hard, undecided = 0, not_judged } = result;
  return not_judged === undefined ? { ...result, hard: hard - undecided, not_judged: undecided } : result;
}

export async function lastApplied(reader: Reader, project: Project): Promise<FilterState["applied"]> {
  const { stagedChanges } = reader.tables;
  const { projectId, kind, state, id } = stagedChanges;
  const [last] = await reader
    .select()
    .from(stagedChanges)
    .where(and(eq(projectId, project.id), eq(kind, "filter"), eq(state, "published")))
    .orderBy(desc(id))
    .limit(1);
  return last ? { ...upToDate(last.result as FilterResult), at: last.heartbeatAt } : null;
}
