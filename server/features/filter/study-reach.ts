// A study labels a random sample of the pairs that bear on its question, which says nothing of the other pairs.
import { eq } from "drizzle-orm";
import { judgesDiffer } from "../../../shared/stats/study/two-sides.ts";
import { judgeAnswers } from "../../core/answers/judge-answers.ts";
import { currentJudges } from "../../core/answers/judges.ts";
import { idsOf, responseIdsOf } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Pair } from "../../core/state/pair-state.ts";
import { among, type Reader } from "../../db/database.ts";

type Facts = Pick<Pair, "id" | "responseAId" | "responseBId">;

/** For a page of pairs, gives each a text that is the same for those that the same studies could have drawn. */
export async function studyReach(
  reader: Reader,
  project: Project,
): Promise<(page: Facts[]) => Promise<(pair: Facts) => string>> {
  const { studies, responses } = reader.tables;
  const questions = await reader
    .select({ kind: studies.kind, compared: studies.compared })
    .from(studies)
    .where(eq(studies.projectId, project.id))
    .orderBy(studies.id);
  const judges = await currentJudges(reader, project);
  const ofModels = questions.filter(({ kind }) => kind !== "judges").map(({ compared }) => new Set<unknown>(compared));
  const ofJudges = questions
    .filter(({ kind }) => kind === "judges")
    .map(({ compared }) => idsOf(judges.filter(({ name }) => compared.includes(name))));

  return async (page) => {
    const rows =
      ofModels.length === 0
        ? []
        : await reader
            .select({ id: responses.id, model: responses.model })
            .from(responses)
            .where(among(responses.id, responseIdsOf(page)));
    const modelOf = new Map(rows.map(({ id, model }) => [id, model]));
    const answersOn =
      ofJudges.flat().length > 0 ? await judgeAnswers(reader, project, page, ofJudges.flat()) : () => [];
    return (pair) => {
      const [a, b, answers] = [modelOf.get(pair.responseAId), modelOf.get(pair.responseBId), answersOn(pair)];
      const differ = ofJudges.map((ids) => {
        const [first, second] = ids.map((id) => answers.find(({ judgeId }) => judgeId === id)?.winners);
        return Boolean(first && second && judgesDiffer(first, second));
      });
      return [...ofModels.map((models) => a !== b && models.has(a) && models.has(b)), ...differ].join();
    };
  };
}
