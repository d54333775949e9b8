// Chooses a study's pairs, or more of them. Nothing here writes.
import { groupBy } from "../../../shared/group.ts";
import { TWICE_LABELLED } from "../../../shared/stats/study/design.ts";
import { plannedLabels } from "../../../shared/stats/study/forecast.ts";
import { type Look, lookAt } from "../../../shared/stats/study/look.ts";
import { studyOrder } from "../../../shared/stats/study/order.ts";
import type { Project } from "../../core/project/lock.ts";
import { MOST_DRAWN } from "../../core/state/pair-state.ts";
import { type Eligible, lotOf } from "./population.ts";
import { designOf, type Question } from "./studies.ts";
import type { Survey } from "./survey.ts";
import { studyVotes } from "./votes.ts";

/** Every look reads the whole draw, so labels beyond these and beyond what the margin needs are left unused. */
const MOST_IN_FRONT = 10_000;
const TWICE_EVERY = Math.round(1 / TWICE_LABELLED);

export interface Picked {
  eligible: Eligible;
  /** The new labels that it is asked for. */
  labels: number;
}

export const pairsFor = (labels: number): number => Math.ceil(labels / (1 + TWICE_LABELLED));
/** Votes on few prompts tell less than their number, so the worst case can be past and the question still open. */
const reserveFor = ({ labelsToGo }: Look): number => 2 * pairsFor(labelsToGo);
export const hasVotes = ({ votes }: { votes: unknown[] }): boolean => votes.length > 0;

/** The start of `order`, up to so many pairs and so many new labels. */
function startOf(order: Eligible[], pairs: number, labels: number): Picked[] {
  const picks: Picked[] = [];
  let [left, asked] = [labels, 0];
  for (const eligible of order) {
    if (picks.length >= pairs || left <= 0) break;
    const wanted = hasVotes(eligible) ? 0 : Math.min(left, ++asked % TWICE_EVERY === 0 ? 2 : 1);
    picks.push({ eligible, labels: wanted });
    left -= wanted;
  }
  return picks;
}

const inOrder = (project: Project, { kind }: Question, pairs: Eligible[]): Eligible[] =>
  studyOrder(kind, pairs, { ofPair: ({ lot }) => lot, ofPrompt: (prompt) => lotOf(project, "study", prompt) });

/**
 * With `labelsAreFair`, the pairs that have votes come first. If those give the answer, the others are only a reserve in
 * case it is undone, and no pair is made for that.
 */
export function firstDraw(
  project: Project,
  question: Question,
  population: Eligible[],
  labelsAreFair: boolean,
): Picked[] {
  const design = designOf(question);
  const needed = pairsFor(plannedLabels(design).most);
  const front = inOrder(project, question, labelsAreFair ? population.filter(hasVotes) : []).slice(
    0,
    Math.min(MOST_DRAWN, Math.max(needed, MOST_IN_FRONT)),
  );
  const look = lookAt(design, studyVotes(front));
  const inFront = new Set(front);
  const rest = inOrder(project, question, population).filter((each) => !inFront.has(each));
  const firstUnmade = rest.findIndex(({ toMake }) => toMake);
  if (look.answer && firstUnmade >= 0) rest.length = firstUnmade;
  const pairs = Math.max(needed, front.length > needed / 2 ? front.length + reserveFor(look) : 0);
  const { maxLabels } = question;
  const most = Math.min(MOST_DRAWN, maxLabels === null ? pairs : MOST_DRAWN);
  return startOf(front.concat(rest), most, maxLabels ?? Number.POSITIVE_INFINITY);
}

/** What a study that has no answer yet lacks of its most labels, or else of what an answer can need. */
export function furtherDraw(project: Project, question: Question, population: Eligible[], survey: Survey): Picked[] {
  const { study, drawn, state, spent, lacking, look } = survey;
  if (state === "decided" || state === "equivalent") return [];
  const taken = new Set(study.draw.map(({ pairId }) => pairId));
  const rest = inOrder(project, question, population).filter(({ pair }) => !pair || !taken.has(pair.id));
  const room = MOST_DRAWN - study.draw.length;
  if (question.maxLabels !== null) return startOf(rest, room, question.maxLabels - spent - lacking);
  const needed = pairsFor(plannedLabels(designOf(question)).most);
  const prompts = new Set(drawn.map(({ prompt }) => prompt));
  const moreWouldHelp = look.needsPrompts ? rest.some(({ prompt }) => !prompts.has(prompt)) : state === "exhausted";
  const pairs = Math.max(needed - drawn.length, moreWouldHelp ? reserveFor(look) : 0);
  return startOf(rest, Math.min(room, pairs), Number.POSITIVE_INFINITY);
}

/**
 * A pair's chance of being among so many that are drawn. For models, each prompt gives the same number of pairs as far
 * as it has them, so the pairs of a prompt with many have a lower chance.
 */
export function chanceIn({ kind }: Question, population: Eligible[], drawn: number): (pair: Eligible) => number {
  if (kind === "judges") return () => Math.min(1, drawn / population.length);
  const byPrompt = groupBy(population, ({ prompt }) => prompt);
  const sizes = [...byPrompt.values()].map(({ length }) => length).sort((one, other) => one - other);
  let [left, rounds] = [drawn, Number.POSITIVE_INFINITY];
  for (const [at, size] of sizes.entries()) {
    rounds = left / (sizes.length - at);
    if (rounds <= size) break;
    left -= size;
  }
  return ({ prompt }) => Math.min(1, rounds / (byPrompt.get(prompt)?.length ?? 1));
}
