// What starting a study, or drawing more for one, would do and cost. Nothing here writes.
import { eq } from "drizzle-orm";
import type { StudyPlan, StudyRequest } from "../../../shared/api/studies.ts";
import { groupBy } from "../../../shared/group.ts";
import { isEnough, labelsIn, TOO_FEW, TWICE_LABELLED } from "../../../shared/stats/study/design.ts";
import { plannedLabels } from "../../../shared/stats/study/forecast.ts";
import { lookAt } from "../../../shared/stats/study/look.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { type Batch, batchesOf } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { chanceIn, firstDraw, furtherDraw, hasVotes, type Picked } from "./draw.ts";
import { unfairnessIn } from "./fair-labels.ts";
import { labelPace } from "./pace.ts";
import { type Eligible, type Population, populationOf } from "./population.ts";
import { questionFrom } from "./question.ts";
import { designOf, findStudy, type Question, questionOf, type Study, studiesOf } from "./studies.ts";
import { surveyStudy } from "./survey.ts";
import { type Contest, mostPromptsOf, studyVotes } from "./votes.ts";

/** The forecast takes votes to be independent, which is doubtful past this many on a prompt. */
const MANY_ON_A_PROMPT = 3;

export interface Plan {
  earlier: Study | undefined;
  question: Question;
  /** The pairs to add to its draw. */
  picks: Picked[];
  chanceOf(pair: Eligible): number;
  result: StudyPlan;
}

const leftOutNotes = ({ leftOut }: Population): string[] =>
  [...leftOut].map(([reason, pairs]) => `Left out, as ${reason}: ${plural(pairs, "pair")}.`);

function requireSome({ kind, compared }: Question, population: Population): void {
  if (population.pairs.length > 0) return;
  const cause =
    kind === "judges"
      ? `There is no pair that ${compared.join(" and ")} both answered and on which they differ.`
      : `No prompt has answers by ${kind === "rank" ? "two named models" : `both ${compared.join(" and ")}`} that people can compare.`;
  throw new Refusal("invalid", [cause, ...leftOutNotes(population)].join(" "));
}

function takenNotes(picks: Picked[], batches: Batch[]): string[] {
  const asked = picks.flatMap(({ eligible, labels }) => (labels > 0 && eligible.pair) || []);
  const byBatch = groupBy(asked, ({ batchId }) => batchId);
  return batches.flatMap(({ id, name, held, study }) => {
    const pairs = plural(byBatch.get(id)?.length ?? 0, "pair");
    if (!byBatch.has(id)) return [];
    if (study !== null) return `It shares ${pairs} with the study ${name}. A label on one counts for both.`;
    return `It takes ${pairs} from the batch ${name}${held ? ", although that is held" : ""}.`;
  });
}

const NO_LABELS = { equal: 0, apart: 0, needsPrompts: false };

/** `counting` is the start of `all` whose votes count now. Of the pairs after it, those with votes will cost nothing. */
function labelsNeeded(question: Question, all: Contest[], counting: Contest[]): typeof NO_LABELS {
  const [design, votes, later] = [designOf(question), studyVotes(counting), all.slice(counting.length)];
  const { answer, estimate, labelsToGo, needsPrompts } = lookAt(design, votes, mostPromptsOf(all));
  if (answer) return NO_LABELS;
  const planned = plannedLabels(design);
  const unlabelled = later.length === 0 ? 1 : 1 - later.filter(hasVotes).length / later.length;
  const beyond = (labels: number): number => {
    const left = labels - votes.length * (1 + TWICE_LABELLED);
    // Once the votes give an interval, their own forecast is the better one, and it is the one that the report gives.
    return Math.max(1, Math.ceil(unlabelled * (left > 0 && estimate.low === null ? left : labelsToGo)));
  };
  const equal = beyond(planned.equal);
  return { equal, apart: Math.min(beyond(planned.apart), equal), needsPrompts };
}

export async function planStudy(reader: Reader, project: Project, request: StudyRequest): Promise<Plan> {
  const earlier = await findStudy(reader, project.id, request.name);
  const asked = await questionFrom(reader, project, request, earlier);
  const population = await populationOf(reader, project, asked);
  if (!earlier) requireSome(asked, population);
  const question = { ...asked, differing: earlier?.differing ?? population.differing };
  const survey = earlier && (await surveyStudy(reader, project, { ...earlier, maxLabels: question.maxLabels }));

  const ofJudges = await studiesOf(reader, project.id, eq(reader.tables.studies.kind, "judges"));
  const labelled = population.pairs.filter(hasVotes).length;
  const chosenBatches = ofJudges.map(({ batchId }) => batchId ?? 0);
  const unfairness = survey || labelled === 0 ? null : unfairnessIn(population.pairs, chosenBatches);
  const picks = survey
    ? furtherDraw(project, question, population.pairs, survey)
    : firstDraw(project, question, population.pairs, unfairness === null);
  // The share is of the pairs that the draw stands for, so it moves only with the draw.
  if (picks.length > 0) question.differing = population.differing;

  const all = [...(survey?.drawn ?? []), ...picks.map(({ eligible }) => eligible)];
  const firstWithout = all.findIndex((each) => !hasVotes(each));
  const counting = survey?.counting ?? (firstWithout < 0 ? all : all.slice(0, firstWithout));
  const isAnswered = survey?.state === "decided" || survey?.state === "equivalent";
  const needed = isAnswered ? NO_LABELS : labelsNeeded(question, all, counting);
  const open = [...(survey?.allowed.values() ?? []), ...picks.map(({ labels }) => labels)];
  const most = needed.equal === 0 ? 0 : open.reduce((sum, labels) => sum + labels, 0);
  const prompts = new Set(all.map(({ prompt }) => prompt)).size;
  const pace = await labelPace(reader, project);
  const costOf = (labels: number) => ({ labels, hours: pace.hoursFor(labels) });
  const notes = [
    survey && (picks.length > 0 ? `It draws ${plural(picks.length, "more pair")}.` : "It draws no more pairs."),
    !survey &&
      labelled > 0 &&
      (unfairness === null
        ? `The ${plural(labelled, "pair")} with labels can be taken as a fair sample, so their labels count at once.`
        : `The ${plural(labelled, "pair")} with labels may be no fair sample, because ${unfairness}. Each counts once the draw reaches it.`),
    ...takenNotes(most > 0 ? picks : [], await batchesOf(reader, project)),
    ...leftOutNotes(population),
    !isEnough(all.length, prompts) && TOO_FEW,
    most > 0 &&
      !needed.needsPrompts &&
      all.length > MANY_ON_A_PROMPT * prompts &&
      "Many of its pairs share a prompt. If their votes are alike it takes more labels, and more prompts would help most.",
  ];
  const result: StudyPlan = {
    ...questionOf(question),
    ...costOf(needed.equal),
    if_apart: costOf(needed.apart),
    at_most: costOf(most),
    enough_pairs: most >= needed.equal && !needed.needsPrompts,
    needs_prompts: needed.needsPrompts,
    seconds_per_label: pace.seconds,
    pace_measured: pace.isMeasured,
    population: population.pairs.length,
    differing: question.kind === "judges" ? question.differing : null,
    pairs: all.length,
    added_pairs: picks.length,
    prompts,
    easy_pairs: all.filter(({ pair }) => pair?.easySide).length,
    new_pairs: picks.filter(({ eligible }) => eligible.toMake).length,
    existing_labels: labelsIn(studyVotes(counting)),
    notes: notes.filter((note) => typeof note === "string"),
    dry_run: request.dry_run,
  };
  return { earlier, question, picks, chanceOf: chanceIn(question, population.pairs, all.length), result };
}
