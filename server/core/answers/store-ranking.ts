import type { Transaction } from "../../db/database.ts";
import type { NewRow, Row } from "../../db/schema/index.ts";
import { pairsOfResponses, type Stamp } from "../content/pairs-of-responses.ts";
import { idsOf } from "../content/scan.ts";
import type { Pair } from "../state/pair-state.ts";

export interface Ranking {
  prompt: Row<"prompts">;
  /** Groups of tied responses, best first. */
  places: Row<"responses">[][];
  labeller: number;
  /** Absent from an imported one. */
  rubricId?: number;
  rationale: string;
  /** For the whole ranking. */
  seconds: number | null;
  createdAt: number | null;
}

/**
 * Stores rankings, each with a label on scale 3 for each two of its responses. The labels revise that person's earlier
 * ones. It returns the pair of each label, and the caller settles them.
 */
export async function storeRankings(
  tx: Transaction,
  stamp: Stamp,
  given: Ranking[],
  adjust = async (implied: NewRow<"labels">[]) => implied,
): Promise<{ pairs: Pair[]; added: Pair[] }> {
  const { rankings, labels } = tx.tables;
  const rows = given.map(({ prompt, places, labeller, rubricId, rationale, createdAt }) => ({
    ...stamp,
    promptId: prompt.id,
    labeller,
    rubricId,
    places: places.map(idsOf),
    rationale,
    createdAt: createdAt ?? Date.now(),
  }));
  const ids = await tx.insertAll(rankings, rows);

  const matches = given.flatMap(({ prompt, places }, at) => {
    const responses = places.flat();
    return responses.flatMap((first, index) =>
      responses.slice(index + 1).map((second) => ({ prompt, first, second, facts: { ranked: true }, at })),
    );
  });
  const placed = await pairsOfResponses(tx, stamp, matches);
  const implied = matches.map(({ at }, index): NewRow<"labels"> => {
    const { places, labeller, rubricId, seconds, createdAt } = given[at] as Ranking;
    const pair = placed.pairs[index] as Pair;
    const size = places.flat().length;
    const placeOf = (id: number): number => places.findIndex((tied) => tied.some((response) => response.id === id));
    return {
      ...stamp,
      pairId: pair.id,
      labeller,
      submission: `ranking ${ids[at]}`,
      rankingId: ids[at],
      rubricId,
      rankingSize: size,
      purpose: "planned",
      rating: Math.sign(placeOf(pair.responseAId) - placeOf(pair.responseBId)),
      seconds: seconds && seconds / ((size * (size - 1)) / 2),
      createdAt,
      rationale: "",
      criteria: {},
      notes: { a: "", b: "" },
      evidence: { a: [], b: [] },
    };
  });
  const stored = await adjust(implied);
  if (stored.length > 0) await tx.insertAll(labels, stored);
  return placed;
}
