import type { Order } from "./orientation.ts";
import type { Side, Winner } from "./scales.ts";

export const DEFAULT_THRESHOLD = 0.9;
export const DEFAULT_PRECISION = 0.9;
const DEFAULT_AUDIT = { share: 0.05, atLeast: 50, maxShare: 0.25 };

export interface Vote {
  judgeId: number;
  order: Order;
  /** In the pair's own A and B; null for a failure. */
  winner: Winner | null;
}

/** A panel's verdicts on one pair. `bothOrders` counts the judges that answered in both. */
export type Tally = Record<Side | "total" | "bothOrders", number>;

/**
 * The side that makes a pair easy, or null for a hard pair. Ties and failures count against both sides. It takes two
 * judges, unless the labels have shown that the panel's one judge may filter alone.
 */
export function sideOf({ a, b, total, bothOrders }: Tally, threshold: number, isAlone: boolean): Side | null {
  if (bothOrders < (isAlone ? 1 : 2)) return null;
  return a / total >= threshold ? "a" : b / total >= threshold ? "b" : null;
}

export function easySide(votes: readonly Vote[], threshold: number, isAlone = false): Side | null {
  const answered = votes.filter((vote) => vote.winner !== null);
  const { length: bothOrders } = answered.filter(
    (vote) => vote.order === "ab" && answered.some((other) => other.judgeId === vote.judgeId && other.order === "ba"),
  );
  const count = (side: Side): number => votes.filter((vote) => vote.winner === side).length;
  return sideOf({ a: count("a"), b: count("b"), total: votes.length, bothOrders }, threshold, isAlone);
}

export type Unasked = Omit<Vote, "winner">;

/**
 * `easySide` for a pair with missing verdicts. Those in `unasked` count as failures, so the pair is easy only if it
 * would be easy whatever they turn out to say. Those in `optional` are ignored. The pair is `undecided`, and not hard,
 * if it has no verdicts or if the missing ones could still make it easy.
 */
export function easySideWithout(
  votes: readonly Vote[],
  unasked: readonly Unasked[],
  threshold: number,
  optional: readonly Unasked[] = [],
  isAlone = false,
): { side: Side | null; undecided: boolean } {
  const sideIf = (winner: Vote["winner"], missing: readonly Unasked[]): Side | null =>
    easySide([...votes, ...missing.map((question) => ({ ...question, winner }))], threshold, isAlone);
  const side = sideIf(null, unasked);
  const missing = [...unasked, ...optional];
  const couldBe = missing.length > 0 && (sideIf("a", missing) ?? sideIf("b", missing)) !== null;
  return { side, undecided: side === null && (couldBe || votes.length === 0) };
}

/** How many easy pairs go to people. The default has a minimum, since a tiny audit is too noisy to correct bias. */
export function auditSize(candidates: number, share?: number): number {
  if (share !== undefined) return Math.round(candidates * share);
  const wanted = Math.max(Math.round(candidates * DEFAULT_AUDIT.share), DEFAULT_AUDIT.atLeast);
  return Math.min(wanted, Math.floor(candidates * DEFAULT_AUDIT.maxShare));
}

/** Whether a pair with these verdicts so far would be easy if its remaining verdicts, up to `total`, all agreed. */
export function couldBeEasy(winners: readonly (Winner | null)[], total: number, threshold: number): boolean {
  return (["a", "b"] as const).some(
    (side) => (total - winners.filter((winner) => winner !== side).length) / total >= threshold,
  );
}
