// Brings each study's stored state and its queue into line with its labels. Every step can be repeated, so any process
// may do this at any time, and the next one finishes what a crash left.
import { eq, isNull, or } from "drizzle-orm";
import { labelsIn } from "../../../shared/stats/study/design.ts";
import { nameKey } from "../../../shared/text.ts";
import { batchesOf } from "../../core/project/batches.ts";
import { GOLDPAIR, record } from "../../core/project/events.ts";
import { lockLiveProject, type Project } from "../../core/project/lock.ts";
import { memberNames } from "../../core/project/members.ts";
import { applyPatches, readSettled, settlePairs } from "../../core/staging/settle.ts";
import { among, type Database, type Reader, type Transaction } from "../../db/database.ts";
import { PacedWriter } from "../../db/paced.ts";
import { changeSaver } from "../../db/save-changes.ts";
import type { Job } from "../../platform/jobs.ts";
import { decisionOn, describeLosses } from "./decision.ts";
import { studiesOf } from "./studies.ts";
import { type Survey, surveyStudy } from "./survey.ts";
import { type Move, movesFor } from "./terms.ts";
import { studyVotes } from "./votes.ts";

const isNewAnswer = ({ look, stands }: Survey): boolean => look.answer !== null && !stands;
const hasNews = (survey: Survey): boolean => survey.state !== survey.study.state || isNewAnswer(survey);

/** Null if something has been logged since the survey, such as an exclusion, or this same news by another process. */
async function lockIfUnchanged(tx: Transaction, seen: Project): Promise<Project | null> {
  const project = await lockLiveProject(tx, seen.id);
  return project.writeCountAtEvent === seen.writeCountAtEvent ? project : null;
}

async function recordNews(tx: Transaction, seen: Project, surveys: Survey[]): Promise<void> {
  if (!(await lockIfUnchanged(tx, seen))) return;
  const { studies } = tx.tables;
  for (const survey of surveys) {
    const { study, state, look, counting, fate } = survey;
    const decision =
      look.answer && isNewAnswer(survey)
        ? decisionOn(counting, look, look.answer, await memberNames(tx, seen.id))
        : study.decision;
    await tx.update(studies).set({ state, decision }).where(eq(studies.id, study.id));
    const { name } = study;
    const answer = state === "exhausted" ? null : decision;
    const labels = answer?.labels.length ?? labelsIn(studyVotes(counting));
    await record(
      tx,
      { projectId: seen.id, name: GOLDPAIR },
      state === "running"
        ? { type: "study_reopened", name, cause: fate && describeLosses(fate) }
        : { type: "study_stopped", name, state, winner: answer?.winner ?? null, labels },
    );
  }
}

const savePlace = changeSaver("pairs", ["studyPlace"]);

async function savePlaces(tx: Transaction, moves: Move[]): Promise<void> {
  const placed = moves.filter(({ pair, terms }) => pair.studyPlace !== terms.studyPlace);
  const rows = placed.map(({ pair, terms }) => ({ id: pair.id, studyPlace: terms.studyPlace }));
  if (tx.updateAll) await tx.updateAll(tx.tables.pairs, ["studyPlace"], rows);
  else for (const { pair, terms } of placed) await savePlace(tx, pair, terms);
}

/** This is no staged change, because a study must stop even while a long import has the project's turn. */
async function movePairs(db: Database, seen: Project, moves: Move[]): Promise<void> {
  await new PacedWriter(db).each(moves, async (tx, chunk) => {
    const project = await lockIfUnchanged(tx, seen);
    if (!project) return;
    const { pairs } = tx.tables;
    const ids = chunk.map(({ pair }) => pair.id);
    const now = await tx.select({ id: pairs.id, labels: pairs.labelCount }).from(pairs).where(among(pairs.id, ids));
    const labelsOn = new Map(now.map(({ id, labels }) => [id, labels]));
    // A pair that has been labelled meanwhile is left to the next survey.
    const due = chunk.filter(({ pair }) => labelsOn.get(pair.id) === pair.labelCount);
    // Pairs with the same patch share a statement, so their places are saved apart.
    const patches = due.map(({ pair, terms: { studyPlace: _, ...terms } }) => ({
      pairId: pair.id,
      patch: { ...terms, queuePosition: null },
    }));
    await applyPatches(tx, project.id, patches);
    await savePlaces(tx, due);
    await settlePairs(tx, project, ids);
  });
}

/**
 * Runs `read` on a view of the project in which the studies' states are recorded and their queues follow them. Studies
 * that have ended are among them only if `ended` is true, or is their name.
 */
export async function withStudiesKept<T>(
  db: Database,
  projectId: number,
  ended: boolean | string,
  read: (reader: Reader, project: Project, surveys: Survey[]) => Promise<T>,
): Promise<T> {
  const { studies } = db.read.tables;
  const named = typeof ended === "string" ? eq(studies.nameKey, nameKey(ended)) : undefined;
  const wanted = ended === true ? undefined : or(isNull(studies.endedAt), named);
  for (;;) {
    const found = await readSettled(db, projectId, async (reader, project) => {
      const surveys: Survey[] = [];
      for (const study of await studiesOf(reader, projectId, wanted))
        surveys.push(await surveyStudy(reader, project, study));
      const news = surveys.filter(hasNews);
      if (news.length > 0) return { mend: () => db.write((tx) => recordNews(tx, project, news)) };
      const moves = movesFor(surveys, await batchesOf(reader, project));
      if (moves.length > 0) return { mend: () => movePairs(db, project, moves) };
      return { value: await read(reader, project, surveys) };
    });
    if (!found.mend) return found.value as T;
    await found.mend();
  }
}

export const keepStudies = (db: Database, projectId: number): Promise<void> =>
  withStudiesKept(db, projectId, false, async () => {});

/** Its lane always has a process ready, so that a study stops within a few labels of its answer. */
export const keepStudiesJob: Job<number, void> = {
  name: "keep-studies",
  lane: "quick",
  run: ({ db }, projectId) => keepStudies(db, projectId),
};
