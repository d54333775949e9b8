// What a lead or a reviewer has told someone about a pair takes away the independence of their later answers on it.
import { and, eq, or } from "drizzle-orm";
import { among, type Reader } from "../../db/database.ts";
import type { NewRow } from "../../db/schema/index.ts";
import type { Purpose } from "../../db/schema/labels.ts";

/**
 * Work still counts for the consensus, but not for agreement or model rankings. A check or a repeat no longer measures
 * the person, as a practice pair does not, so their earlier answer on it stays the one that is scored.
 */
export function advisedPurpose(purpose: Purpose): Purpose {
  if (purpose === "planned") return "follow_up";
  return purpose === "check" || purpose === "repeat" ? "practice" : purpose;
}

/** The labels that one person's ranking implies, without those that would revise a closed label. */
export async function afterAdvice(
  reader: Reader,
  implied: NewRow<"labels">[],
  memberId: number,
  isAdvised: boolean,
): Promise<NewRow<"labels">[]> {
  const { assignments } = reader.tables;
  const pairIds = implied.map(({ pairId }) => pairId);
  const { pairId, advised, revealed } = assignments;
  const told = await reader
    .select({ pairId, revealed })
    .from(assignments)
    .where(and(among(pairId, pairIds), eq(assignments.memberId, memberId), or(eq(advised, true), eq(revealed, true))));
  return implied.flatMap((label) => {
    const theirs = told.filter((lease) => lease.pairId === label.pairId);
    if (theirs.some((lease) => lease.revealed)) return [];
    return isAdvised || theirs.length > 0 ? { ...label, purpose: advisedPurpose(label.purpose) } : label;
  });
}
