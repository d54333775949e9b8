// A review's lease. Labelling's lifecycle does not fit: a pair has one reviewer at a time, and nothing is derived from
// the lease, so one that has expired needs no sweeping.
import { and, asc, desc, eq, ne } from "drizzle-orm";
import { lockProjectAndMember, type Project } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import { rubricIdFor } from "../../core/project/rubrics.ts";
import { type Database, hasRows, only, type Reader, type Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { shuffleKey } from "../../platform/hash.ts";
import { newLeaseToken } from "../queue/lease-token.ts";
import { isHeldByOthers, isPausedIn, isWaiting, nextSubject, type Review, type Subject } from "./waiting.ts";

/** One reviewer's transaction, under the project's lock. */
export interface Desk {
  tx: Transaction;
  project: Project;
  member: Member;
}

/** Leases change no report, so the write is not counted. A decision is, by its event. */
export const atDesk = <T>(db: Database, { id, projectId }: Member, work: (desk: Desk) => Promise<T>): Promise<T> =>
  db.write(async (tx) => work({ tx, ...(await lockProjectAndMember(tx, projectId, id)) }));

export const inState = ({ tables: { reviews } }: Reader, memberId: number, state: Review["state"]) =>
  and(eq(reviews.memberId, memberId), eq(reviews.state, state));

export async function requireReview(reader: Reader, member: Member | undefined, token: string): Promise<Review> {
  const { reviews } = reader.tables;
  const [review] = await reader.select().from(reviews).where(eq(reviews.token, token));
  if (!review || review.memberId !== member?.id) throw new Refusal("not_found", "You have no such review.");
  return review;
}

export async function saveReview(tx: Transaction, { id }: Review, change: Partial<Review>): Promise<Review> {
  return only(await tx.update(tx.tables.reviews).set(change).where(eq(tx.tables.reviews.id, id)).returning());
}

const heldBy = (reader: Reader, memberId: number): Promise<Review[]> =>
  reader
    .select()
    .from(reader.tables.reviews)
    .where(inState(reader, memberId, "held"))
    .orderBy(asc(reader.tables.reviews.turn));

const expiryIn = ({ settings }: Project): number => Date.now() + settings.lease_seconds * 1000;

/** Ends other people's leases on the pair, so that an expired one cannot be renewed beside the new one. */
async function displaceOthers({ tx, member }: Desk, pairId: number): Promise<void> {
  const { reviews } = tx.tables;
  await tx
    .update(reviews)
    .set({ state: "released" })
    .where(and(eq(reviews.pairId, pairId), eq(reviews.state, "held"), ne(reviews.memberId, member.id)));
}

/** Someone who has had the item before may have a draft of a note, so they get the same id and sides again. */
async function take(desk: Desk, { pairId, questionId, task, shown }: Subject, turn: number): Promise<Review> {
  const { tx, project, member } = desk;
  const { reviews } = tx.tables;
  await displaceOthers(desk, pairId);
  const rubricId = await rubricIdFor(tx, project.id, task);
  const terms = { state: "held" as const, turn, rubricId, expiresAt: expiryIn(project) };
  const earlier = (await tx.select().from(reviews).where(eq(reviews.pairId, pairId))).find(
    (each) => each.memberId === member.id && each.questionId === questionId && each.state === "released",
  );
  if (earlier) return saveReview(tx, earlier, terms);
  const drawn = shuffleKey(project.seed, "review", pairId, member.id) % 2 === 0 ? "ab" : "ba";
  const owner = { projectId: project.id, changeId: 0, memberId: member.id, token: newLeaseToken() };
  return only(
    await tx
      .insert(reviews)
      .values({ ...owner, ...terms, pairId, questionId, shown: shown ?? drawn })
      .returning(),
  );
}

/** Renews the leases that are still needed, and takes more until there are `count`. */
export async function hold(desk: Desk, count: number): Promise<Review[]> {
  const { tx, project, member } = desk;
  const isPaused = isPausedIn(project, member);
  const held: Review[] = [];
  for (const review of await heldBy(tx, member.id)) {
    if (!isPaused && (await isWaiting(tx, member, review)))
      held.push(await saveReview(tx, review, { expiresAt: expiryIn(project) }));
    else await saveReview(tx, review, { state: "released" });
  }
  while (held.length < count && !isPaused) {
    const subject = await nextSubject(tx, member);
    if (!subject) break;
    held.push(await take(desk, subject, (held.at(-1)?.turn ?? 0) + 1));
  }
  return held.slice(0, count);
}

/** Makes a review the first of its owner's again. */
export async function takeBack(desk: Desk, review: Review): Promise<void> {
  const { tx, project, member } = desk;
  const { reviews } = tx.tables;
  const taken = and(eq(reviews.pairId, review.pairId), isHeldByOthers(tx, member));
  if (await hasRows(tx.select({ id: reviews.id }).from(reviews).where(taken)))
    throw new Refusal("conflict", "Nothing was undone, because someone else is reviewing that pair now.");
  await displaceOthers(desk, review.pairId);
  const [first] = await heldBy(tx, member.id);
  await saveReview(tx, review, { state: "held", turn: (first?.turn ?? 1) - 1, expiresAt: expiryIn(project) });
}

/** A stale tab is refused, or its offer to undo the skip would take back the decision made in another. */
export async function skip({ tx }: Desk, review: Review): Promise<void> {
  if (review.state === "done") throw new Refusal("conflict", "You have already reviewed this item.");
  await saveReview(tx, review, { state: "skipped" });
}

export async function revisitSkipped({ tx, member }: Desk): Promise<void> {
  await tx
    .update(tx.tables.reviews)
    .set({ state: "released" })
    .where(inState(tx, member.id, "skipped"));
}

/** Keeps the first, which may be on screen in another tab or have a note begun. */
export async function releaseUpcoming({ tx, member }: Desk): Promise<void> {
  for (const review of (await heldBy(tx, member.id)).slice(1)) await saveReview(tx, review, { state: "released" });
}

/** The person's latest finished review, unless they have undone a later one. Undoing goes back one decision only. */
export async function lastDone(reader: Reader, memberId: number): Promise<Review | undefined> {
  const { reviews } = reader.tables;
  const [last] = await reader
    .select()
    .from(reviews)
    .where(inState(reader, memberId, "done"))
    .orderBy(desc(reviews.reviewedAt))
    .limit(1);
  const isLater = ({ reviewedAt }: Review): boolean => (reviewedAt ?? 0) > (last?.reviewedAt ?? 0);
  return (await heldBy(reader, memberId)).some(isLater) ? undefined : last;
}
