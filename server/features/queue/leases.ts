// The lifecycle of a lease, for every kind of work.
//
//   take       nothing, released -> held       answer   any -> done       (answers.ts)
//   expire     held -> released                report   any -> reported   (reporting.ts)
//   skip       held, released -> skipped       unskip   skipped -> held
import { isOfQualification } from "../../core/answers/labels.ts";
import { answersLeft } from "../../core/project/members.ts";
import { rubricIdFor } from "../../core/project/rubrics.ts";
import { mayDo } from "../../core/project/task-filter.ts";
import { newLeaseToken } from "./lease-token.ts";
import { isFinal, mustQualify } from "./pair/qualification.ts";
import type { QueueSession } from "./session.ts";
import type { Item, Lease, Offer, Terms, Work } from "./work.ts";

export const isQualifying = (lease: Lease): boolean => "purpose" in lease && isOfQualification(lease);

/** A route reads its lease before the project is locked, so another request may have changed it since. */
export function reread<L extends Lease, I extends Item>(
  { tx }: QueueSession,
  work: Work<L, I>,
  lease: L,
): Promise<[L, I]> {
  return Promise.all([work.leases.read(tx, lease.id), work.readItem(tx, lease)]);
}

export async function release(session: QueueSession, work: Work, leases: Lease[]): Promise<void> {
  if (leases.length === 0) return;
  session.isIdle = false;
  await work.update(session, leases, { state: "released" });
}

/** A crowd worker holds no more than they may still answer. It is asked anew for each lease, since the test can end. */
function mostLeases({ project, member }: QueueSession): number {
  const left = answersLeft(member);
  return left > 0 && mustQualify(project, member) ? Number.POSITIVE_INFINITY : left;
}

/**
 * Renews the person's leases of one kind, takes more until they have `count` in all, and returns those that fit.
 * `before` counts what they hold of kinds that come first. If there is any, leases that do not fit are released,
 * because it may be hours before their turn. Otherwise they are kept, since another tab may be showing them.
 */
export async function hold<L extends Lease>(
  session: QueueSession,
  work: Work<L>,
  count: number,
  before = 0,
): Promise<L[]> {
  if (session.pausedFor === "project") return [];
  const { tx, project, member } = session;
  const room = count - before;
  const now = Date.now();
  const expiresAt = now + project.settings.lease_seconds * 1000;
  const held: L[] = [];
  const isAtCap = (): boolean => before + held.length >= mostLeases(session);
  for (const lease of await work.leases.heldBy(tx, member.id)) {
    const isDisplaced = (before > 0 && held.length >= room) || isAtCap();
    if (!isDisplaced && (await isRenewable(session, work, lease, now))) {
      await work.save(tx, lease, { expiresAt });
      held.push(lease);
    } else await release(session, work, [lease]);
  }
  if (held.length < room) await release(session, work, await work.leases.expired(tx, project.id));
  while (held.length < room && !session.pausedFor && !isAtCap()) {
    const offer = await work.next(session, held.length);
    if (!offer) break;
    held.push(await take(session, work, offer, { turn: (held.at(-1)?.turn ?? 0) + 1, leasedAt: now, expiresAt }));
  }
  if (held.length > 0) session.isIdle = false;
  return held.slice(0, room);
}

/** A lead, the filter, a report or a late answer may have ended the need for a lease. */
async function isRenewable(session: QueueSession, work: Work, lease: Lease, now: number): Promise<boolean> {
  const { tx, project, member } = session;
  if (session.pausedFor || project.exclusions.rubrics.includes(lease.rubricId)) return false;
  if (isQualifying(lease) !== mustQualify(project, member)) return false;
  const item = await work.readItem(tx, lease);
  if (!work.isNeeded(session, lease, item) || !mayDo(project, member, item.task)) return false;
  // Without this, someone who comes back after a month would answer under a rubric that has been replaced.
  return lease.expiresAt >= now || lease.rubricId === (await rubricIdFor(tx, project.id, item.task));
}

/**
 * Someone who has had the item before may have a draft of it, or an answer on its way. So they get the same order of
 * responses, and the same lease too unless the rubric has changed: an answer is stored under its lease's rubric.
 */
async function take<L extends Lease>(session: QueueSession, work: Work<L>, offer: Offer<L>, terms: Terms): Promise<L> {
  const { tx, project, member } = session;
  const { turn, leasedAt, expiresAt } = terms;
  const rubricId = await rubricIdFor(tx, project.id, offer.task);
  const same = offer.earlier.find((each) => each.rubricId === rubricId);
  let lease: L;
  if (same) {
    const [old, change] = [await work.leases.read(tx, same.id), { ...terms, ...offer.change, state: "held" as const }];
    await work.save(tx, old, change);
    lease = { ...old, ...change };
  } else {
    const { shown } = offer.earlier.find((each) => !project.exclusions.rubrics.includes(each.rubricId)) ?? offer;
    const [projectId, memberId, token] = [project.id, member.id, newLeaseToken()];
    lease = await offer.insert({ projectId, memberId, token, rubricId, shown, turn, leasedAt, expiresAt });
  }
  await offer.settle?.();
  return lease;
}

export async function skip(session: QueueSession, work: Work, found: Lease): Promise<void> {
  const [lease, item] = await reread(session, work, found);
  if (lease.state === "held" || lease.state === "released")
    await work.update(session, [lease], { state: "skipped" }, item);
}

/** The item comes first again, even if someone else has been given it since. One answer too many does no harm. */
export async function unskip(session: QueueSession, work: Work, found: Lease): Promise<void> {
  const [lease, item] = await reread(session, work, found);
  if (lease.state !== "skipped" || isFinal(session.member, lease)) return;
  const [first] = await work.leases.heldBy(session.tx, session.member.id);
  await work.update(session, [lease], { state: "held", turn: (first?.turn ?? 1) - 1 }, item);
}
