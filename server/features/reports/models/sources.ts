// The judges whose answers can rank models.

import { eq } from "drizzle-orm";
import { nameKey } from "../../../../shared/text.ts";
import type { JudgeAnswer } from "../../../core/answers/judge-answers.ts";
import { answeringJudgeIds, currentJudges, type Judge } from "../../../core/answers/judges.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Reader } from "../../../db/database.ts";
import { Refusal } from "../../../errors.ts";

export type Source = Judge & Pick<JudgeAnswer, "kind">;

export const STOPPED_EARLY =
  "It was run only to filter, so which pairs it answered depends on other verdicts. Run it on all pairs first.";

export const namesOf = (rows: readonly { name: string }[]): string[] => [...new Set(rows.map(({ name }) => name))];

/** "openai/GPT-4o" and "gpt4o" are one model. */
export const modelKey = (name: string | null): string =>
  (name?.split("/").at(-1) ?? "").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** By `modelKey`, the names under which a judge would meet its own responses. */
export const ownModelKeys = ({ model, name }: Source): string[] =>
  [model, name].map(modelKey).filter((key) => key !== "");

export const answerBy = ({ id, kind }: Source, answers: JudgeAnswer[]): JudgeAnswer | undefined =>
  answers.find((answer) => answer.judgeId === id && answer.kind === kind);

/** A judge that has both verdicts and scores is two sources, its verdicts first. `wasAsked` adds some without answers. */
export async function sourcesOf(
  reader: Reader,
  project: Project,
  wasAsked?: (source: Source) => boolean,
): Promise<Source[]> {
  const answering = {
    verdicts: await answeringJudgeIds(reader, project, "verdicts"),
    scores: await answeringJudgeIds(reader, project, "scores"),
  };
  return (await currentJudges(reader, project))
    .flatMap((judge) => (["verdicts", "scores"] as const).map((kind) => ({ ...judge, kind })))
    .filter((source) => {
      const { id, kind, stoppedEarly } = source;
      // A run for the filter may have ended before it asked this judge anything.
      return answering[kind].includes(id) || (stoppedEarly && kind === "verdicts") || wasAsked?.(source);
    });
}

export function requireSource<Some extends Source>(sources: Some[], name: string, what = "verdicts or scores"): Some {
  const source = sources.find((each) => each.nameKey === nameKey(name));
  if (source) return source;
  const known = sources.length > 0 ? ` These do: ${namesOf(sources).join(", ")}.` : "";
  throw new Refusal("not_found", `No judge "${name}" has ${what} here.${known}`);
}

/** The names of the judges that took part in these runs of the filter. */
export async function filterPanel(reader: Reader, project: Project, runIds: Set<number | null>): Promise<string[]> {
  const { filterRuns } = reader.tables;
  const runs = await reader.select().from(filterRuns).where(eq(filterRuns.projectId, project.id));
  return namesOf(runs.filter(({ id }) => runIds.has(id)).flatMap(({ panel }) => panel));
}
