// The one pass over the pairs that fills the judges' scorecards.
import { or } from "drizzle-orm";
import { mean } from "simple-statistics";
import { entryOf } from "../../../../shared/group.ts";
import type { Side } from "../../../../shared/scales.ts";
import type { Estimate } from "../../../../shared/stats/estimate.ts";
import { NumberList } from "../../../../shared/stats/number-list.ts";
import { judgeAnswers, skippedByFilterRun } from "../../../core/answers/judge-answers.ts";
import { counted, independent, revisionColumnsOf } from "../../../core/answers/labels.ts";
import { idsOf, lookUp, responseIdsOf, scanByPrompt } from "../../../core/content/scan.ts";
import type { Project } from "../../../core/project/lock.ts";
import { type ReleaseRow, scanRelease } from "../../../core/project/releases.ts";
import { inStage } from "../../../core/state/in-stage.ts";
import { among, type Reader } from "../../../db/database.ts";
import { answerBy, modelKey } from "../models/sources.ts";
import { HumanCeiling, isUnchosen, unchosenPairs } from "./human-ceiling.ts";
import type { GoldPair, Scorecard } from "./scorecard.ts";

const FACTS = [
  "task",
  "stage",
  "winner",
  "responseAId",
  "responseBId",
  "longer",
  "onlyImages",
  "filterRunId",
  "missingMedia",
  "labelCount",
  "easySide",
  "importedAsGold",
] as const;

interface Marked {
  /** The place of each gold pair's prompt, in the order in which the scorecards got the pairs. */
  goldPrompts: Int32Array;
  /** The runs of the filter that saw them. */
  runIds: Set<number | null>;
  ceiling: Estimate | null;
}

async function frozenWinners(reader: Reader, release: ReleaseRow): Promise<Map<number, Side>> {
  const winners = new Map<number, Side>();
  for await (const page of scanRelease(reader, release))
    for (const { pairId, winner } of page) winners.set(pairId, winner);
  return winners;
}

function strengthOf(labels: { rating: number }[], winner: Side | null): number | null {
  const toward = labels.map(({ rating }) => (winner === "a" ? -rating : rating));
  return toward.length > 0 ? Math.max(0, Math.round(mean(toward))) : null;
}

/** Marks the judges against gold as it is now and against people, or only against the winners that a release froze. */
export async function markJudges(
  reader: Reader,
  project: Project,
  cards: Scorecard[],
  release: ReleaseRow | undefined,
): Promise<Marked> {
  const { responses } = reader.tables;
  const frozen = release && (await frozenWinners(reader, release));
  const ceiling = release ? null : new HumanCeiling(project, cards);
  const isGold = ({ id, stage }: { id: number; stage: string | null }): boolean => frozen?.has(id) ?? stage === "gold";
  const wanted = release ? undefined : or(inStage(reader, "gold"), unchosenPairs(reader));
  const judgeIds = cards.map(({ judge }) => judge.id);
  const goldPrompts = new NumberList(Int32Array);
  const runIds = new Set<number | null>();
  const modelKeys = new Map<string | null, string>();
  const keyOf = (model: string | null): string => entryOf(modelKeys, model, () => modelKey(model));

  for await (const scanned of scanByPrompt(reader, project, FACTS, wanted, 2 * cards.length)) {
    const page = release ? scanned.filter(isGold) : scanned;
    const [answersOn, wasSkipped, revisions, named] = await Promise.all([
      judgeAnswers(reader, project, page, judgeIds),
      skippedByFilterRun(reader, cards, page),
      revisionColumnsOf(reader, project, release ? [] : idsOf(page), ["rating", "rankingSize"]),
      reader
        .select({ id: responses.id, model: responses.model })
        .from(responses)
        .where(among(responses.id, responseIdsOf(page.filter(isGold))))
        .then(lookUp),
    ]);
    for (const pair of page) {
      const { id, prompt, task, longer, onlyImages } = pair;
      const [answers, rows] = [answersOn(pair), revisions.get(id) ?? []];
      if (isUnchosen(pair)) ceiling?.add(prompt, independent(project, rows), answers);
      for (const card of cards)
        card.isUnfinished ||= wasSkipped(card.judge, pair, answerBy(card.judge, answers)?.winners.length ?? 0);
      if (!isGold(pair)) continue;
      const labels = counted(project, rows);

      const [a, b] = [named(pair.responseAId).model, named(pair.responseBId).model];
      const winner = frozen?.get(id) ?? pair.winner;
      const gold: GoldPair = {
        prompt,
        task,
        winner,
        longer,
        onlyImages,
        isSameModel: a && b ? a === b : null,
        models: { a: keyOf(a), b: keyOf(b) },
        strength: strengthOf(labels, winner),
      };
      goldPrompts.push(prompt.place);
      runIds.add(pair.filterRunId);
      for (const card of cards) card.add(gold, answerBy(card.judge, answers));
    }
  }
  return { goldPrompts: goldPrompts.values(), runIds, ceiling: ceiling?.estimate() ?? null };
}
