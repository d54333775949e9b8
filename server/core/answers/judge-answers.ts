import { and, eq, inArray } from "drizzle-orm";
import { REJECTIONS } from "../../../shared/api/runs.ts";
import { groupBy } from "../../../shared/group.ts";
import type { Order } from "../../../shared/orientation.ts";
import type { Winner } from "../../../shared/scales.ts";
import { among, type Reader } from "../../db/database.ts";
import { idsOf, responseIdsOf } from "../content/scan.ts";
import type { Project } from "../project/lock.ts";
import type { Pair } from "../state/pair-state.ts";
import type { Judge } from "./judges.ts";
import { overallScore, type Score, type SidesOfPair, scoresOfSide, scoresOn } from "./scores.ts";
import { isFurtherSample, samplesOn, type VerdictFacts } from "./verdicts.ts";

/** One judge on one pair: a verdict for each order recorded, or the one answer that its two scores imply. */
export interface JudgeAnswer {
  judgeId: number;
  kind: "verdicts" | "scores";
  winners: (Winner | null)[];
  /** These have an item for each of `winners`, and are empty for scores. */
  orders: Order[];
  ratings: (number | null)[];
  samples: (Winner | null)[][];
  /** A's score less B's, if it gave both. */
  gap?: number;
}

/** `rows` are those of one pair, as `samplesOn` sorts them. */
function fromVerdicts(rows: VerdictFacts[]): JudgeAnswer[] {
  const answers: JudgeAnswer[] = [];
  let answer: JudgeAnswer | undefined;
  let before: VerdictFacts | undefined;
  for (const row of rows) {
    const { judgeId, order, winner, rating } = row;
    if (answer?.judgeId !== judgeId) {
      answer = {
        judgeId,
        kind: "verdicts",
        winners: [winner],
        orders: [order],
        ratings: [rating],
        samples: [[winner]],
      };
      answers.push(answer);
    } else if (isFurtherSample(before, row)) answer.samples.at(-1)?.push(winner);
    else {
      answer.winners.push(winner);
      answer.orders.push(order);
      answer.ratings.push(rating);
      answer.samples.push([winner]);
    }
    before = row;
  }
  return answers;
}

function fromScores(scores: Score[], pair: SidesOfPair): JudgeAnswer[] {
  return [...groupBy(scores, ({ judgeId }) => judgeId)].flatMap(([judgeId, own]): JudgeAnswer[] => {
    const [a, b] = [overallScore(scoresOfSide(own, pair, "a")), overallScore(scoresOfSide(own, pair, "b"))];
    if (a === undefined || b === undefined) return [];
    const winner = a === null || b === null ? null : a === b ? "tie" : a > b ? "a" : "b";
    const gap = a === null || b === null ? undefined : a - b;
    return [{ judgeId, kind: "scores", winners: [winner], orders: [], ratings: [], samples: [], gap }];
  });
}

/** Reads the answers on `pairs` of all judges, or of those in `judgeIds`, and returns a look-up by pair. */
export async function judgeAnswers(
  reader: Reader,
  project: Project,
  pairs: readonly SidesOfPair[],
  judgeIds?: number[],
): Promise<(pair: SidesOfPair) => JudgeAnswer[]> {
  const [verdicts, scores] = await Promise.all([
    samplesOn(reader, project, idsOf(pairs), { judgeIds }),
    scoresOn(reader, project, responseIdsOf(pairs), judgeIds),
  ]);
  const verdictsOf = groupBy(verdicts, ({ pairId }) => pairId);
  const scoresOf = groupBy(scores, ({ responseId }) => responseId);

  return (pair) => {
    const { id, responseAId, responseBId } = pair;
    const ofB = responseBId === responseAId ? [] : (scoresOf.get(responseBId) ?? []);
    const relevant = (scoresOf.get(responseAId) ?? []).concat(ofB);
    return fromVerdicts(verdictsOf.get(id) ?? []).concat(fromScores(relevant, pair));
  };
}

/**
 * A run for the filter skips questions because of other verdicts, which would bias a judge's score. Returns a test of
 * whether it skipped one on a pair, given the judge's number of verdicts there. A call that the server rejected was not
 * skipped.
 */
export async function skippedByFilterRun(
  reader: Reader,
  scored: { judge: Judge }[],
  pairs: readonly { id: number }[],
): Promise<(judge: Judge, pair: Pick<Pair, "id" | "missingMedia">, verdicts: number) => boolean> {
  const { judgeId, pairId, sample, replaced, status } = reader.tables.calls;
  const stopped = scored.map(({ judge }) => judge).filter(({ stoppedEarly }) => stoppedEarly);
  if (stopped.length === 0) return () => false;
  const ofRuns = and(inArray(judgeId, idsOf(stopped)), among(pairId, idsOf(pairs)));
  const rows = await reader
    .select({ judgeId, pairId })
    .from(reader.tables.calls)
    .where(and(ofRuns, eq(sample, 0), eq(replaced, 0), inArray(status, REJECTIONS)));
  const rejected = groupBy(rows, (row) => `${row.judgeId} ${row.pairId}`);
  return (judge, pair, verdicts) =>
    judge.stoppedEarly && !pair.missingMedia && verdicts + (rejected.get(`${judge.id} ${pair.id}`)?.length ?? 0) < 2;
}
