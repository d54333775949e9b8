// What holds a study up, or limits its answer.
import { and, eq, isNotNull } from "drizzle-orm";
import { labelsIn } from "../../../shared/stats/study/design.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { fewPromptsNote } from "../../../shared/wording/studies.ts";
import { batchesOf } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { activeMembers } from "../../core/project/pace.ts";
import { mayDo } from "../../core/project/task-filter.ts";
import { hasRows, type Reader } from "../../db/database.ts";
import type { Survey } from "./survey.ts";
import { mostPromptsOf, studyVotes } from "./votes.ts";

/** Labels that are given a little out of turn are usual, and not worth a word. */
const FEW_AHEAD = 20;

type Note = string | false;

async function whileRunning(reader: Reader, project: Project, survey: Survey): Promise<Note[]> {
  const { study, drawn, counting, unreached, allowed, look } = survey;
  const batch = (await batchesOf(reader, project)).find(({ id }) => id === study.batchId);
  const team = (await activeMembers(reader, project)).filter(({ role }) => role === "annotator");
  const waiting = [...allowed.keys()].filter(({ canBeAsked }) => canBeAsked);
  const tasks = [...new Set(waiting.map(({ pair }) => pair.task))];
  const unstaffed = tasks.filter((task) => !team.some((member) => mayDo(project, member, task)));
  const named = unstaffed.map((task) => (task === null ? "pairs without a task" : `the task ${task}`));
  const ahead = labelsIn(studyVotes(drawn.slice(counting.length).filter(({ pair }) => pair.batchId === study.batchId)));
  const available = [...allowed.values()].reduce((sum, labels) => sum + labels, 0);
  return [
    project.paused && "Labelling is paused.",
    batch?.held === true && "Its batch is held, so nobody is given its pairs.",
    team.length === 0 && "The project has no active annotators. Invite some, or label it yourself.",
    team.length > 0 &&
      named.length > 0 &&
      `No annotator may do ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(named)}. Labels count only up to the first such pair, so give someone that task.`,
    ahead >= FEW_AHEAD &&
      `${plural(ahead, "label")} further on in its order will count once the pairs before them are given out.`,
    !unreached &&
      `Each of its pairs has been given out, and ${plural(waiting.length, "pair")} may have been skipped or be on someone's screen.`,
    !look.needsPrompts &&
      available < look.labelsToGo &&
      `Its pairs can take only ${plural(available, "more label")}, so it may end without an answer.`,
  ];
}

async function whenStopped(reader: Reader, { study, state, drawn, spent }: Survey): Promise<Note[]> {
  const { pairs } = reader.tables;
  const isQueued = and(eq(pairs.projectId, study.projectId), isNotNull(pairs.queuePosition));
  const idle = drawn.filter(({ pair, canBeAsked }) => canBeAsked && pair.batchId === study.batchId);
  const taken = idle.filter(({ pair }) => pair.formerBatchId !== study.batchId).length;
  if (study.endedAt !== null) return [];
  return [
    state === "exhausted" &&
      (study.maxLabels !== null && spent >= study.maxLabels
        ? `It has had its ${plural(study.maxLabels, "label")}. Allow it more to go on.`
        : `It has no pairs left. Add prompts${drawn.some(({ probability }) => probability < 1) ? " or allow it more labels" : ""}, and draw again.`),
    taken > 0 && `It keeps ${plural(taken, "unlabelled pair")} out of the queue until you end it.`,
    (await hasRows(reader.select({ id: pairs.id }).from(pairs).where(isQueued))) &&
      "Its own queue has stopped, but annotators are still given the project's other pairs.",
  ];
}

export async function notesOn(reader: Reader, project: Project, survey: Survey): Promise<string[]> {
  const notes =
    survey.state === "running" ? await whileRunning(reader, project, survey) : await whenStopped(reader, survey);
  const { study, drawn, look, stands } = survey;
  const lacksPrompts = look.needsPrompts && !stands && study.endedAt === null;
  return [lacksPrompts && fewPromptsNote(mostPromptsOf(drawn)), ...notes].filter((note) => note !== false);
}
