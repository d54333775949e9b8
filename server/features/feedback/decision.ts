import type { Winner } from "../../../shared/scales.ts";
import type { Pair } from "../../core/state/pair-state.ts";

export const DECISION_FIELDS = ["reported", "decision", "knownUse", "knownWinner", "winner", "outcome"] as const;

/**
 * What a pair's labellers may be told, or null while it is not settled. A hidden check and an audit pair have one like
 * any other, or they could be told by its absence. The answers of the practice and the test are never given out here.
 */
export function decisionOf(pair: Pick<Pair, (typeof DECISION_FIELDS)[number]>): Winner | null {
  if (pair.reported || pair.decision === "discard") return null;
  if (pair.knownUse) return pair.knownUse === "check" ? pair.knownWinner : null;
  return pair.winner ?? (pair.outcome === "tie" ? "tie" : null);
}
