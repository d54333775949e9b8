// What a kind of work supplies to the lease lifecycle in leases.ts, answers.ts and reporting.ts. Pairs have one `Work`.
// Rankings and grades are both stored as slates, so they share another, and differ only in their answers.
import type { SQL } from "drizzle-orm";
import type { History } from "../../../shared/api/labelling.ts";
import type { StoredContent } from "../../../shared/content.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import type { Reader, Transaction } from "../../db/database.ts";
import type { Row, Tables } from "../../db/schema/index.ts";
import type { LeaseQueries } from "./lease-queries.ts";
import type { QueueSession } from "./session.ts";

export type PairLease = Row<"assignments">;
export type SlateLease = Row<"slateAssignments">;
export type Lease = PairLease | SlateLease;

type Term = "turn" | "leasedAt" | "expiresAt";
export type Terms = Pick<Lease, Term>;
export type NewLease<L extends Lease> = Pick<L, Term | "projectId" | "memberId" | "token" | "rubricId" | "shown">;

export type LeaseChange = Partial<
  Pick<PairLease, Term | "purpose" | "labelledAt" | "reportClosedBy"> &
    Pick<SlateLease, "state" | "report" | "reportedAt" | "answer" | "answeredAt" | "seconds" | "submissions">
>;

/** The pair or slate that a lease is for. */
export interface Item {
  task: string | null;
}

/** The item that a person should get next. */
export interface Offer<L extends Lease> {
  /** Chooses the rubric. */
  task: string | null;
  /** The order of responses that would keep the item's answers balanced. */
  shown: L["shown"];
  /** The leases that this person has had on the item. */
  earlier: Pick<L, "id" | "rubricId" | "shown">[];
  /** What else changes if one of those is used again. */
  change?: LeaseChange;
  insert(lease: NewLease<L>): Promise<L>;
  /** Updates the item's state once it is leased. */
  settle?(): Promise<unknown>;
}

/** Conditions in SQL on the items of one project, as one person sees them. */
export interface Conditions {
  items: Tables["pairs" | "slates"];
  leases: Tables["assignments" | "slateAssignments"];
  join: SQL;
  /** The item needs more answers. */
  isWanted: SQL | undefined;
  /** It needs more answers than there are leases on it. */
  isQueued: SQL | undefined;
  /** The person may be given it. */
  isNew: SQL | undefined;
  /** A skipped item would come back if they asked. */
  wouldReturn: SQL | undefined;
}

export type PastAnswer = History["labels"][number] & { seconds: number | null };

export interface Work<L extends Lease = Lease, I extends Item = Item> {
  leases: LeaseQueries<L>;
  readItem(reader: Reader, lease: L): Promise<I>;
  /** Decides who is given what, in agreement with `conditions`. `holding` counts the leases of this kind that they already have. */
  next(session: QueueSession, holding: number): Promise<Offer<L> | undefined>;
  conditions(reader: Reader, project: Project, member: Member): Conditions;
  /** Whether the item still needs the answer that this lease is for. */
  isNeeded(session: QueueSession, lease: L, item: I): boolean;
  /** Whether one person's answer on either lease would replace their answer on the other. */
  isSameWork(first: L, second: L): boolean;
  /** Stores a change that has no effect on the item. */
  save(tx: Transaction, lease: L, change: LeaseChange): Promise<void>;
  /** Stores a change and updates the items' state. `item` saves a query if there is one lease and its item is at hand. */
  update(session: QueueSession, leases: L[], change: LeaseChange, item?: I): Promise<void>;
  revisitSkipped(session: QueueSession): Promise<void>;

  /** Withdraws the person's answers on the item. Returns how many of their leases had been answered. */
  withdrawAnswers(session: QueueSession, lease: L): Promise<number>;
  /** Takes the item out of the queue until a lead has looked at it. */
  storeReport(session: QueueSession, lease: L, change: LeaseChange & { report: string }): Promise<void>;
  /** Whether this was the reason of the lease's report, even if a lead has dismissed it since. */
  wasReportedFor(lease: L, reason: string): boolean;

  /** Everything that the lease may show, by its place on screen. */
  screenOf(reader: Reader, lease: L): Promise<{ places: Record<string, StoredContent | null> }>;
  latestAnswers(reader: Reader, memberId: number, limit: number): Promise<PastAnswer[]>;
}
