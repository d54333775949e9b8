// One pass over a project, which fills the ballots of people and of judges.

import { gt } from "drizzle-orm";
import { judgeAnswers } from "../../../core/answers/judge-answers.ts";
import { independent, revisionColumnsOf } from "../../../core/answers/labels.ts";
import { ownScores, scanScored, scoredPrompts } from "../../../core/answers/own-scores.ts";
import { overallScore } from "../../../core/answers/scores.ts";
import { idsOf, lookUp, responseIdsOf, scanPairColumns } from "../../../core/content/scan.ts";
import type { Project } from "../../../core/project/lock.ts";
import { OVERLAP_FIELDS } from "../../../core/state/pair-state.ts";
import { among, type Reader } from "../../../db/database.ts";
import { shuffled } from "../../../platform/hash.ts";
import { modelsKey } from "../../candidates/strategies.ts";
import { inSlices } from "../../import/write-content.ts";
import { studiesOfModels } from "../../studies/studies.ts";
import type { Ballot } from "./ballot.ts";
import type { HintSheet } from "./hints.ts";
import { type ComparedResponse, Matches } from "./matches.ts";
import { answerBy } from "./sources.ts";
import { styleOf } from "./style.ts";
import { SELECTION_FIELDS, selectionOf, UNSELECTED } from "./weights.ts";

const NO_STYLE: number[] = [];
const MOST_COMPARISONS = 500_000;
const PAIR_FIELDS = [
  ...SELECTION_FIELDS,
  ...OVERLAP_FIELDS,
  "unit",
  "task",
  "category",
  "turn",
  "responseAId",
  "responseBId",
  "pairingWeight",
  "winner",
  "chosen",
  "longer",
] as const;

interface Collection {
  reader: Reader;
  project: Project;
  ballots: Ballot[];
  style: boolean;
  hints: HintSheet | undefined;
  matches: Matches;
  /**
   * The comparisons that scores have already decided in pairs about single turns, so that they are not counted again.
   */
  metInTurns: Set<string>;
}

const meetingOf = ({ source }: Ballot, unit: string, a: ComparedResponse, b: ComparedResponse): string =>
  `${source?.id} ${unit} ${modelsKey(a.model, b.model)}`;

const scorersIn = (ballots: Ballot[]): Ballot[] => ballots.filter(({ source }) => source?.kind === "scores");
const judgeIdsOf = (ballots: Ballot[]): number[] => ballots.flatMap(({ source }) => source?.id ?? []);

async function comparedResponses(
  { reader, style }: Collection,
  ids: number[],
): Promise<(id: number) => ComparedResponse> {
  const { id, model, content } = reader.tables.responses;
  const compared: (ComparedResponse & { id: number })[] = [];
  for (const slice of inSlices([...new Set(ids)])) {
    const rows = await reader
      .select({ id, model, ...(style && { content }) })
      .from(reader.tables.responses)
      .where(among(id, slice));
    for (const row of rows)
      compared.push({ id: row.id, model: row.model, style: row.content ? styleOf(row.content) : NO_STYLE });
  }
  return lookUp(compared);
}

async function comparePairs(collection: Collection): Promise<void> {
  const { reader, project, ballots, hints, matches, metInTurns } = collection;
  const helperIds = idsOf(hints?.sources ?? []);
  const hasPeople = ballots.some(({ source }) => !source);
  const scorerIds = judgeIdsOf(scorersIn(ballots));
  const weighed = gt(reader.tables.pairs.pairingWeight, 0);
  const studyBatches = new Set((await studiesOfModels(reader, project.id)).map(({ batchId }) => batchId));
  const answersPerPair = 2 * Math.max(ballots.length, helperIds.length);
  for await (const page of scanPairColumns(reader, project, PAIR_FIELDS, weighed, answersPerPair)) {
    const [responseOf, labels, scoresOf] = await Promise.all([
      comparedResponses(collection, responseIdsOf(page)),
      revisionColumnsOf(reader, project, hasPeople ? idsOf(page) : [], ["rating", "rankingSize"]),
      ownScores(reader, project, responseIdsOf(page.filter(({ turn }) => turn === 0)), scorerIds),
    ]);
    const isComparedLater = ({ source }: Ballot, { responseAId, responseBId }: (typeof page)[number]): boolean =>
      source?.kind === "scores" &&
      scoresOf(source.id, responseAId).length > 0 &&
      scoresOf(source.id, responseBId).length > 0;
    const voterIds = judgeIdsOf(ballots.filter((ballot) => !page.every((pair) => isComparedLater(ballot, pair))));
    const judgeIds = [...new Set([...voterIds, ...helperIds])];
    const answersOn = await judgeAnswers(reader, project, judgeIds.length > 0 ? page : [], judgeIds);
    for (const pair of page) {
      const [a, b] = [responseOf(pair.responseAId), responseOf(pair.responseBId)];
      const match = matches.add(pair, a, b, selectionOf(pair, studyBatches), pair.pairingWeight);
      const answers = judgeIds.length > 0 ? answersOn(pair) : [];
      if (typeof match !== "string") hints?.add(pair.longer, answers);
      for (const ballot of ballots) {
        if (!ballot.source) ballot.addLabels(project, match, pair, independent(project, labels.get(pair.id) ?? []));
        else if (!isComparedLater(ballot, pair)) {
          const answer = answerBy(ballot.source, answers);
          ballot.addAnswer(match, pair, answer);
          if (answer?.kind === "scores" && typeof match !== "string" && pair.turn > 0)
            metInTurns.add(meetingOf(ballot, pair.unit, a, b));
        }
      }
    }
  }
}

/** Scores need no pairs: every two scored responses to a prompt are compared, whichever pairs exist. */
async function compareScored(collection: Collection): Promise<void> {
  const { reader, project, ballots, matches, metInTurns } = collection;
  const scorers = scorersIn(ballots);
  if (scorers.length === 0) return;
  const judgeIds = judgeIdsOf(scorers);
  const prompts = (await scoredPrompts(reader, project)).filter(({ turn }) => turn === 0);
  // Comparisons grow with the square of a prompt's responses. Past the limit, each response is compared with a random
  // few.
  const reach = Math.ceil(MOST_COMPARISONS / prompts.reduce((sum, { scored }) => sum + scored, 0));
  const eachAlone = prompts.map((prompt) => [prompt]);
  for await (const { groups, scoresOf } of scanScored(reader, project, eachAlone, judgeIds)) {
    const responseOf = await comparedResponses(collection, idsOf(groups.flat()));
    for (const group of groups) {
      const responses = shuffled(group, ({ prompt, key }) => [prompt.unit, key]).map(({ id, prompt }) => ({
        prompt,
        response: responseOf(id),
        scores: judgeIds.map((judgeId) => overallScore(scoresOf(judgeId, id))),
      }));
      for (const [place, { prompt, response: a, scores }] of responses.entries()) {
        for (const { response: b, scores: others } of responses.slice(place + 1, place + 1 + reach)) {
          const match = matches.add(prompt, a, b, UNSELECTED, 1);
          scorers.forEach((ballot, judge) => {
            const [ofA, ofB] = [scores[judge], others[judge]];
            if (ofA === undefined || ofB === undefined) return;
            if (metInTurns.size === 0 || !metInTurns.has(meetingOf(ballot, prompt.unit, a, b)))
              ballot.addScores(match, ofA, ofB);
          });
        }
      }
    }
  }
}

/** With `style`, every response's content is read too, which is slow. */
export async function collectVotes(
  reader: Reader,
  project: Project,
  ballots: Ballot[],
  style = false,
  hints?: HintSheet,
): Promise<Matches> {
  const matches = new Matches(style);
  const collection = { reader, project, ballots, style, hints, matches, metInTurns: new Set<string>() };
  await comparePairs(collection);
  await compareScored(collection);
  return matches;
}
