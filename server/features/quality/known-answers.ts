import { and, asc, eq, isNotNull } from "drizzle-orm";
import type { KnownAnswer, KnownList, PairChanged } from "../../../shared/api/quality.ts";
import { winnerOf } from "../../../shared/scales.ts";
import { latestRevisions, revisionsOfPairs } from "../../core/answers/labels.ts";
import type { Actor } from "../../core/project/events.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Database, Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { changePair } from "./pair-decisions.ts";

/** The pair leaves the ordinary queue. The labels that it has still count, and its reports stay open. */
export function setKnownAnswer(
  db: Database,
  actor: Actor,
  number: number,
  known: KnownAnswer | null,
  version?: string,
): Promise<PairChanged> {
  return changePair(db, actor, number, version, async (tx, { id, externalId, missingMedia, winner }) => {
    if (known && missingMedia) throw new Refusal("conflict", "This pair cannot be shown: its media are missing.");
    if (known?.use === "practice" && !known.explanation)
      throw new Refusal("invalid", "A practice pair needs an explanation.");
    const { pairs } = tx.tables;
    await tx
      .update(pairs)
      .set({
        knownUse: known?.use ?? null,
        knownWinner: known?.winner ?? null,
        knownExplanation: known?.explanation ?? null,
        queuePosition: null,
      })
      .where(eq(pairs.id, id));
    return known
      ? { type: "known_answer_set", pair_id: externalId, use: known.use, winner: known.winner, gold: winner }
      : { type: "known_answer_removed", pair_id: externalId };
  });
}

export async function knownAnswers(reader: Reader, project: Project): Promise<KnownList> {
  const { pairs, prompts } = reader.tables;
  const { id: number, externalId: id, knownUse: use, knownWinner: winner, knownExplanation, reported, task } = pairs;
  const rows = await reader
    .select({ number, id, use, winner, knownExplanation, reported, task, excerpt: prompts.excerpt, gold: pairs.winner })
    .from(pairs)
    .innerJoin(prompts, eq(prompts.id, pairs.promptId))
    .where(and(eq(pairs.projectId, project.id), isNotNull(use)))
    .orderBy(asc(number))
    .limit(5000);
  const numbers = rows.map((row) => row.number);
  const revisions = await revisionsOfPairs(reader, project, numbers);
  const listed = rows.flatMap(({ use, winner, knownExplanation, gold, ...pair }) => {
    if (!use || !winner) return [];
    // Only each person's first answer is used, because a second try does not show how hard the pair is.
    const answers = latestRevisions((revisions.get(pair.number) ?? []).toReversed()).filter(
      ({ purpose, withdrawn }) => purpose === use && !withdrawn,
    );
    const right = answers.filter(({ rating }) => winnerOf(rating) === winner).length;
    const known = { use, winner, explanation: knownExplanation ?? "", against_gold: gold !== null && gold !== winner };
    return [{ ...pair, ...known, answers: answers.length, right }];
  });
  return { pairs: listed };
}
