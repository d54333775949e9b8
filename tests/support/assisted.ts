// Takes pairs, votes and judges' answers through the reports' own code, without a database.
import { Help } from "../../server/features/reports/models/assist.ts";
import { Ballot } from "../../server/features/reports/models/ballot.ts";
import { HintSheet } from "../../server/features/reports/models/hints.ts";
import { Matches } from "../../server/features/reports/models/matches.ts";
import { versusOf } from "../../server/features/reports/models/versus.ts";
import { UNSELECTED } from "../../server/features/reports/models/weights.ts";
import { rankModels } from "../../shared/stats/model-ranking.ts";

/**
 * A pair has `prompt`, the models `a` and `b`, people's `ratings`, and `answers` with an item for each judge: its
 * winners, its gap in scores, or null. It may have `longer`, `selection` and the two sides' `style`.
 */
export function reportsOn(pairs, scale = "3") {
  const kindOf = (answer) => (typeof answer === "number" ? "scores" : "verdicts");
  const sources = pairs[0].answers.map((_, id) => ({
    id,
    name: `judge ${id}`,
    kind: kindOf(pairs.find(({ answers }) => answers[id] !== null)?.answers[id]),
  }));
  const [matches, ballot, sheet] = [new Matches("style" in pairs[0]), new Ballot(null, scale), new HintSheet(sources)];
  for (const { prompt, a, b, ratings, answers, longer = null, selection = UNSELECTED, style = [[], []] } of pairs) {
    const sides = [a, b].map((model, side) => ({ model, style: style[side] }));
    const labels = ratings.map((rating) => ({ rating, rankingSize: null }));
    ballot.addLabels(
      {},
      matches.add({ unit: prompt, category: null }, ...sides, selection, 1),
      { batchId: null },
      labels,
    );
    const given = answers.map((answer, judgeId) => ({
      judgeId,
      kind: kindOf(answer),
      ...(typeof answer === "number" ? { gap: answer } : { winners: answer }),
    }));
    sheet.add(
      longer,
      given.filter((_, judge) => answers[judge] !== null),
    );
  }
  const poll = ballot.close(matches, []);
  const helpIf = (assisted) => (assisted ? new Help(sheet, matches, poll, true) : undefined);
  return {
    ranking(assisted) {
      const help = helpIf(assisted);
      const { standings, gapOf } = rankModels(poll.games, help?.fitOf);
      return { models: standings, gapOf, assist: help?.summary() };
    },
    versus: (reference, assisted) => versusOf(poll, matches, reference, helpIf(assisted)),
  };
}
