// What a reviewer is shown. It is as blind as an annotator's screen, except for other people's labels and reports,
// which come without their authors.
import { and, asc, eq } from "drizzle-orm";
import { REVIEW_ACTIONS, type ReviewedLabel, type ReviewItem } from "../../../shared/api/review.ts";
import type { DropReason } from "../../../shared/consensus.ts";
import { mapValues } from "../../../shared/group.ts";
import { toPanes, turnRating } from "../../../shared/orientation.ts";
import { counted, type Label, revisionsOfPairs } from "../../core/answers/labels.ts";
import { idsOf, requirePair } from "../../core/content/scan.ts";
import { showBlind } from "../../core/content/shown.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Pair } from "../../core/state/pair-state.ts";
import { hasOpenReport } from "../../core/state/reported.ts";
import { versionOfPair } from "../../core/state/steps.ts";
import { only, type Reader } from "../../db/database.ts";
import { digest } from "../../platform/hash.ts";
import { evidenceToShow } from "../queue/pair/evidence.ts";
import { screenOf } from "../queue/pair/screen.ts";
import type { Review } from "./waiting.ts";

/** All that a decision on a pair rests on. Unlike a lead's, its version covers the labels, which may settle the pair. */
export async function caseOf(reader: Reader, project: Project, { pairId, token }: Review) {
  const pair = await requirePair(reader, project, pairId);
  const labels = counted(project, (await revisionsOfPairs(reader, project, [pairId])).get(pairId) ?? []);
  const version = digest(token, await versionOfPair(reader, pair), idsOf(labels)).slice(0, 16);
  return { pair, labels, version };
}

export const actionsOn = ({ reported, ranked }: Pair): ReviewItem["actions"] =>
  REVIEW_ACTIONS.filter((action) => (action === "requeue" ? reported : action !== "more" || !ranked));

async function turnedLabel(reader: Reader, review: Review, label: Label): Promise<ReviewedLabel> {
  const { shown } = review;
  return {
    rating: turnRating(label.rating, shown),
    swapped: label.shown && label.shown !== shown,
    rationale: label.rationale,
    criteria: mapValues(label.criteria, (scores) => toPanes(scores, shown)),
    notes: toPanes(label.notes, shown),
    evidence: await evidenceToShow(reader, review, toPanes(label.evidence, shown)),
    answers: label.answers,
    both_bad: label.bothBad,
    rubric_id: label.rubricId,
  };
}

type Matter = Pick<ReviewItem, "reason" | "question" | "labels" | "reports" | "actions" | "version">;

async function pairToDecide(reader: Reader, project: Project, review: Review): Promise<Matter> {
  const { assignments } = reader.tables;
  const { pair, labels, version } = await caseOf(reader, project, review);
  const reports = await reader
    .select()
    .from(assignments)
    .where(and(eq(assignments.pairId, pair.id), hasOpenReport(reader)))
    .orderBy(asc(assignments.id));
  const turned = await Promise.all(labels.map((label) => turnedLabel(reader, review, label)));
  return {
    reason: pair.reported ? "reported" : (pair.stage as DropReason),
    // From left to right, so that the order does not tell who is usually first.
    labels: turned.sort((first, second) => first.rating - second.rating),
    reports: reports
      .filter(({ memberId }) => !project.exclusions.members.includes(memberId))
      .map(({ report, shown }) => ({ reason: report ?? "", swapped: shown !== review.shown })),
    actions: actionsOn(pair),
    version,
  };
}

/** Nothing is said of the pair, so a question on a hidden check looks like any other, and no answer passes labels on. */
async function questionToAnswer(reader: Reader, questionId: number): Promise<Matter> {
  const { messages } = reader.tables;
  const { question } = only(await reader.select().from(messages).where(eq(messages.id, questionId)));
  return { reason: "question", question: question ?? "", labels: [], reports: [], actions: [], version: "" };
}

export async function showReview(reader: Reader, project: Project, review: Review): Promise<ReviewItem> {
  const { token, questionId } = review;
  const { places, rubric } = await screenOf(reader, review);
  const show = (place: keyof typeof places) =>
    showBlind(places[place] ?? [], rubric, token, place, `/api/projects/${project.name}/reviews`);
  return {
    id: token,
    prompt: show("prompt"),
    left: show("left"),
    right: show("right"),
    reference: places.reference ? show("reference") : undefined,
    scale: project.scale,
    rubric_id: review.rubricId,
    note: review.note,
    ...(await (questionId === null ? pairToDecide(reader, project, review) : questionToAnswer(reader, questionId))),
  };
}
