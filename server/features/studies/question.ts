// Turns a request into a question about this project's own models or judges.
import { and, isNotNull } from "drizzle-orm";
import type { StudyRequest } from "../../../shared/api/studies.ts";
import { MOST_RANKED } from "../../../shared/stats/study/design.ts";
import { nameKey } from "../../../shared/text.ts";
import { inPoints, studyQuestion } from "../../../shared/wording/studies.ts";
import { answeringJudgeIds, currentJudges, type Judge } from "../../core/answers/judges.ts";
import { batchesOf, batchNamed } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { publishedIn } from "../../core/staging/published.ts";
import type { Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { Question, Study } from "./studies.ts";

const DEFAULT_MARGIN = { models: 0.05, judges: 0.05, rank: 0.1 };
const NAMES_LISTED = 50;

export async function modelsIn(reader: Reader, project: Project): Promise<string[]> {
  const { responses } = reader.tables;
  const rows = await reader
    .selectDistinct({ model: responses.model })
    .from(responses)
    .where(and(publishedIn(responses, project), isNotNull(responses.model)));
  return rows.map(({ model }) => model as string).sort(new Intl.Collator("en", { numeric: true }).compare);
}

export async function judgesIn(reader: Reader, project: Project): Promise<Judge[]> {
  const ids = [
    ...(await answeringJudgeIds(reader, project, "verdicts")),
    ...(await answeringJudgeIds(reader, project, "scores")),
  ];
  return (await currentJudges(reader, project)).filter(({ id }) => ids.includes(id));
}

function twoOf(known: string[], typed: string[], noun: string): string[] {
  const names = typed.map((name) => {
    const found = known.find((each) => each === name) ?? known.find((each) => nameKey(each) === nameKey(name));
    if (found !== undefined) return found;
    const listed = known.length > 0 ? `These do: ${known.slice(0, NAMES_LISTED).join(", ")}.` : "None has any.";
    throw new Refusal("invalid", `No ${noun} "${name}" has answers in this project. ${listed}`);
  });
  if (names[0] === names[1]) throw new Refusal("invalid", `Name two different ${noun}s.`);
  return names;
}

async function comparedIn(reader: Reader, project: Project, { models, judges }: StudyRequest): Promise<string[]> {
  if (judges) {
    const all = await judgesIn(reader, project);
    const names = twoOf(
      all.map(({ name }) => name),
      judges,
      "judge",
    );
    const partial = all.find(({ name, stoppedEarly }) => stoppedEarly && names.includes(name));
    if (!partial) return names;
    throw new Refusal(
      "conflict",
      `${partial.name} was run only to filter, so which pairs it answered depends on other verdicts. Run it on all pairs first.`,
    );
  }
  const known = await modelsIn(reader, project);
  if (models) return twoOf(known, models, "model");
  if (known.length < 2)
    throw new Refusal("invalid", "A ranking needs two named models. Give model_a and model_b on import.");
  if (known.length > MOST_RANKED)
    throw new Refusal(
      "too_large",
      `A study ranks at most ${MOST_RANKED} models, and this project has ${known.length}.`,
    );
  return known;
}

/** With the name of an `earlier` study, the request must ask the same. What it leaves out stays as it was. */
export async function questionFrom(
  reader: Reader,
  project: Project,
  request: StudyRequest,
  earlier: Study | undefined,
): Promise<Question> {
  const { name, models, rank, judges, margin, max_labels } = request;
  if ([models, rank, judges].filter(Boolean).length !== 1)
    throw new Refusal("invalid", "A study asks one question: give two models, two judges, or a ranking.");
  const kind = models ? "models" : judges ? "judges" : "rank";
  if (!earlier) {
    const taken = batchNamed(await batchesOf(reader, project), name);
    if (taken) throw new Refusal("conflict", `This project has a batch named "${taken.name}". Choose another name.`);
    const compared = await comparedIn(reader, project, request);
    return {
      name,
      kind,
      compared,
      margin: margin ?? DEFAULT_MARGIN[kind],
      maxLabels: max_labels ?? null,
      differing: 1,
    };
  }
  if (request.only_new)
    throw new Refusal("conflict", `This project has a study named "${earlier.name}". Choose another name.`);
  if (earlier.endedAt !== null)
    throw new Refusal("conflict", `The study ${earlier.name} has ended. Choose another name.`);
  const isSame =
    kind === earlier.kind &&
    (margin ?? earlier.margin) === earlier.margin &&
    (rank || (await comparedIn(reader, project, request)).every((each, at) => each === earlier.compared[at]));
  if (isSame) return { ...earlier, maxLabels: max_labels ?? earlier.maxLabels };
  throw new Refusal(
    "conflict",
    `The study ${earlier.name} asks "${studyQuestion(earlier)}", with a margin of ${inPoints(earlier.margin)}. Give another question another name.`,
  );
}
