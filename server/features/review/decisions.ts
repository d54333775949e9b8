import { adjudication, type PairAction } from "../../../shared/api/quality.ts";
import type { ReviewAction, ReviewAnswer, ReviewDecision } from "../../../shared/api/review.ts";
import { type Order, sideIn } from "../../../shared/orientation.ts";
import { withSides } from "../../../shared/review-note.ts";
import { requirePair } from "../../core/content/scan.ts";
import type { Actor } from "../../core/project/events.ts";
import { lockForWrite } from "../../core/project/write-count.ts";
import { versionOfPair } from "../../core/state/steps.ts";
import { Refusal } from "../../errors.ts";
import { storeAnswer } from "../feedback/questions.ts";
import { adjudicationBy, applyChange } from "../quality/pair-decisions.ts";
import { type Desk, lastDone, saveReview, takeBack } from "./leases.ts";
import { actionsOn, caseOf } from "./screen.ts";
import { isPausedIn, isWaiting, type Review } from "./waiting.ts";

const toStored = (action: ReviewAction, shown: Order): PairAction =>
  action === "left" || action === "right" ? sideIn(action, shown) : action;

export function toScreen(action: PairAction, shown: Order): ReviewAction {
  if (action !== "a" && action !== "b") return action;
  return sideIn("left", shown) === action ? "left" : "right";
}

/** A lead's refusal quotes the log, which names the pair and its sides. These say only that something has moved. */
const changed = (outcome: string): Refusal =>
  new Refusal("conflict", `Nothing was ${outcome}, because the pair has changed since you looked.`);

function requireActive({ project, member }: Desk): void {
  if (isPausedIn(project, member)) throw new Refusal("conflict", "A lead has paused your work on this project.");
}

/** Later than the person's last, so that two decisions in one millisecond still have an order. */
async function finished({ tx, member }: Desk, review: Review, seconds: number | undefined): Promise<Partial<Review>> {
  const reviewedAt = Math.max(Date.now(), ((await lastDone(tx, member.id))?.reviewedAt ?? 0) + 1);
  // The time that went into an undone decision was work too.
  return {
    state: "done",
    reviewedAt,
    seconds: seconds === undefined ? review.seconds : seconds + (review.seconds ?? 0),
  };
}

/** A decision that arrives after its lease has run out is kept, as long as the pair is as it was. */
export async function decide(desk: Desk, actor: Actor, review: Review, decision: ReviewDecision): Promise<void> {
  const { tx, project, member } = desk;
  const { labels = 2, note, seconds } = decision;
  const action = toStored(decision.action, review.shown);
  if (review.questionId !== null) throw new Refusal("invalid", "This is a question. Send its answer to /answer.");
  if (review.state === "done") {
    if (review.action === action && review.note === note) return;
    throw new Refusal("conflict", "You have already decided this pair. Undo that first.");
  }
  requireActive(desk);
  const { pair, version } = await caseOf(tx, project, review);
  if (version !== decision.version || !(await isWaiting(tx, member, review))) throw changed("done");
  const possible = actionsOn(pair);
  if (!possible.includes(decision.action))
    throw new Refusal("invalid", `The decisions that are possible on this pair are ${possible.join(", ")}.`);

  const change = adjudicationBy(actor, { action, labels, note: withSides(note, review.shown) });
  const { version: versionAfter } = await applyChange(tx, project, actor, pair, change);
  await saveReview(tx, review, { ...(await finished(desk, review, seconds)), action, note, versionAfter });
}

export async function answer(
  desk: Desk,
  actor: Actor,
  review: Review,
  { answer: text, seconds }: ReviewAnswer,
): Promise<void> {
  const { tx, member } = desk;
  if (review.questionId === null) throw new Refusal("invalid", "This is a pair. Send its decision to /decision.");
  if (review.state === "done" && review.note === text) return;
  requireActive(desk);
  if (!(await isWaiting(tx, member, review)))
    throw new Refusal("conflict", "Nothing was sent, because this question no longer waits for your answer.");
  // An answer logs no event, and the work report counts it.
  await lockForWrite(tx, member.projectId);
  await storeAnswer(tx, actor, review.questionId, text);
  await saveReview(tx, review, { ...(await finished(desk, review, seconds)), action: "answer", note: text });
}

export async function undo(desk: Desk, actor: Actor, review: Review): Promise<void> {
  const { tx, project, member } = desk;
  // Nothing stands that could be undone, so this is a retry.
  if (review.state === "held" || review.state === "released") return;
  requireActive(desk);
  if (review.state === "skipped") return takeBack(desk, review);
  if (review.action === "answer") throw new Refusal("conflict", "An answer that has been sent cannot be taken back.");
  if ((await lastDone(tx, member.id))?.id !== review.id)
    throw new Refusal("conflict", "You can undo only your last decision. A lead can undo any.");
  const pair = await requirePair(tx, project, review.pairId);
  if ((await versionOfPair(tx, pair)) !== review.versionAfter) throw changed("undone");
  await takeBack(desk, review);
  await applyChange(tx, project, actor, pair, adjudicationBy(actor, adjudication.parse({ action: "undo" })));
  await saveReview(tx, review, { action: null, versionAfter: null });
}
