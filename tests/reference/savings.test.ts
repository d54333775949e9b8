// How many times fewer labels give an estimate of the same squared error as three people on every pair. Pairs are
// drawn with replacement, and judges read five times as many pairs as there are labels. The targets were measured with
// independent code, and nine tenths of each must be reached.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { mean, shuffle } from "simple-statistics";
import { expect, test } from "vitest";
import { traitsOf } from "../../server/core/content/traits.ts";
import { groupBy } from "../../shared/group.ts";
import { turnWinner } from "../../shared/orientation.ts";
import { winnerOf as sideOf } from "../../shared/scales.ts";
import { judgesGap } from "../../shared/stats/study/design.ts";
import { judgesDiffer, judgesScore, twoSides } from "../../shared/stats/study/two-sides.ts";
import { reportsOn } from "../support/assisted.ts";
import { parseJsonl } from "../support/client.ts";
import { range } from "../support/data.ts";
import { referenceData } from "../support/environment.ts";
import { seeded } from "../support/random.ts";
import { arena } from "../support/simulated-arena.ts";

const RATINGS = { a: -1, left: -1, tie: 0, b: 1, right: 1 };
const textOf = (path) => readFileSync(join(referenceData, path), "utf8");
const rowsOf = (path) => (path.endsWith(".csv") ? parse(textOf(path), { columns: true }) : parseJsonl(textOf(path)));

/** `labels` are grouped by the pairs' ids. Pairs with fewer than three are left out. */
function pairsOf(folder, labels, answersOn) {
  const response = (text) => ({ model: null, content: [{ type: "text", text }] });
  return rowsOf(`${folder}/pairs.jsonl`)
    .map(({ id, model_a, model_b, response_a, response_b }) => ({
      a: model_a,
      b: model_b,
      ratings: labels.get(String(id)).map(({ winner }) => RATINGS[winner]),
      answers: answersOn(String(id)),
      longer: traitsOf(response(response_a), response(response_b)).longer,
    }))
    .filter(({ ratings }) => ratings.length >= 3);
}

function vicuna80() {
  const verdicts = groupBy(rowsOf("vicuna80/verdicts.jsonl"), ({ pair_id }) => pair_id);
  const winnerOf = ({ choice, order }) =>
    choice === "invalid" ? null : turnWinner({ first: "a", second: "b", tie: "tie" }[choice], order);
  const answersOn = (id) =>
    ["bard", "claude", "gpt35", "gpt4", "vicuna-13b"].map((name) =>
      verdicts
        .get(id)
        .filter(({ judge }) => judge === name)
        .map(winnerOf),
    );
  return pairsOf(
    "vicuna80",
    groupBy(rowsOf("vicuna80/labels.csv"), ({ pair_id }) => pair_id),
    answersOn,
  );
}

function llmfao() {
  const byPair = (name) => groupBy(rowsOf(`llmfao/${name}crowd-comparisons.csv`), ({ id }) => id);
  const judges = [byPair("gpt3-"), byPair("gpt4-")];
  const winnerOf = ({ winner }) => ({ left: "a", right: "b", tie: "tie" })[winner] ?? null;
  return pairsOf("llmfao", byPair(""), (id) => judges.map((own) => own.get(id)?.map(winnerOf) ?? null));
}

/** Of its six points, 5 and 6 favour A, and 3 and 4 are a tie. */
const mmrb2 = () =>
  JSON.parse(textOf("mmrb2/t2i_response_only.json"))
    .pairs.map(({ response_a, response_b, human_annotations }) => ({
      a: response_a.model_name,
      b: response_b.model_name,
      ratings: human_annotations.map((point) => Number(point < 3) - Number(point > 4)),
      answers: [],
    }))
    .filter(({ a, b }) => a !== b);

/** People's alpha on the side is 0.86. Each of three judges agrees with a person on three of four decided pairs. */
function experts() {
  const judge = ({ gap }, { normal }) => [gap + 1.9 * normal() > 0 ? "a" : "b"];
  return arena(seeded(1), { prompts: 1000, labels: 3, noise: 0.37, judges: [judge, judge, judge] });
}

function savings(pairs, labels, runs) {
  const { next } = seeded(labels);
  const elosOf = (some, assisted) => {
    const { models } = reportsOn(some.map((pair, prompt) => ({ ...pair, prompt }))).ranking(assisted);
    return new Map(models.map(({ name, elo }) => [name, elo.value]));
  };
  const draw = (count, people) =>
    range(count).map(() => {
      const pair = pairs[Math.floor(next() * pairs.length)];
      return { ...pair, ratings: shuffle(pair.ratings, next).slice(0, people) };
    });
  // Every pair weighs the same in the truth, however many votes it has.
  const truth = elosOf(
    pairs.map((pair) => ({
      ...pair,
      ratings: Array(60 / pair.ratings.length)
        .fill(pair.ratings)
        .flat(),
    })),
  );
  const errorOf = (elos) =>
    mean([...elos].flatMap(([name, elo]) => (elo === null ? [] : (elo - truth.get(name)) ** 2)));
  const ratioOver = (count, run) => {
    const errors = range(count).map(() => run().map(errorOf));
    return mean(errors.map(([before]) => before)) / mean(errors.map(([, after]) => after));
  };
  const ofDesign = ratioOver(1000, () => [elosOf(draw(labels / 3, 3)), elosOf(draw(labels, 1))]);
  if (runs === 0) return [ofDesign];
  // The same labels with and without help, which takes fewer runs to measure.
  const ofHelp = ratioOver(runs, () => {
    const once = draw(labels, 1);
    return [elosOf(once), elosOf([...once, ...draw(4 * labels, 0)], true)];
  });
  return [ofDesign, ofDesign * ofHelp];
}

test.each([
  ["vicuna80", vicuna80, 300, 500, [1.2, 1.3]],
  ["llmfao", llmfao, 3000, 50, [1.5, 1.5]],
  ["mmrb2 t2i", mmrb2, 600, 0, [2.5]],
  ["simulated experts", experts, 300, 1000, [2.9, 4.2]],
])("%s: the labels saved by one label a pair, and by judges' help", (name, pairs, labels, runs, targets) => {
  const measured = savings(pairs(), labels, runs);
  console.info(name, measured.map((saving) => saving.toFixed(2)).join(" "));
  for (const [place, target] of targets.entries()) expect(measured[place]).toBeGreaterThan(0.9 * target);
});

/** The saving for the gap between each two judges, by one label on each pair where they differ. */
function savingsForJudges(pairs, labels, runs) {
  const { next } = seeded(1);
  const judges = range(pairs[0].answers.length);
  return judges.flatMap((one) =>
    judges.slice(one + 1).map((other) => {
      const all = pairs.map(({ answers, ratings }) => ({
        differ: judgesDiffer(answers[one], answers[other]),
        scores: ratings.map((rating) => judgesScore(answers[one], answers[other], sideOf(rating))),
      }));
      const truth = 2 * mean(all.map(({ scores }) => mean(scores))) - 1;
      const draw = (count) => range(count).map(() => all[Math.floor(next() * all.length)]);
      const errorOf = (drawn, people, differing) => {
        const design = { kind: "judges", names: ["one", "other"], margin: 0.05, differing };
        const votes = drawn.map(({ scores }, prompt) => ({
          prompt,
          a: 0,
          b: 1,
          scores: shuffle(scores, next).slice(0, people),
        }));
        return (judgesGap(design, twoSides(design, votes).estimate).value - truth) ** 2;
      };
      const study = () => {
        const differing = draw(5 * labels).filter(({ differ }) => differ);
        return errorOf(differing.slice(0, labels), 1, differing.length / (5 * labels));
      };
      return mean(range(runs).map(() => errorOf(draw(labels / 3), 3, 1))) / mean(range(runs).map(study));
    }),
  );
}

test("the labels saved by labelling where two judges differ", () => {
  const [ofVicuna, ofLlmfao] = [savingsForJudges(vicuna80(), 300, 4000), savingsForJudges(llmfao(), 3000, 2000)];
  for (const measured of [ofVicuna, ofLlmfao, savingsForJudges(experts(), 300, 4000)])
    console.info(measured.map((saving) => saving.toFixed(2)).join(" "));
  // Vicuna80's target names no judges. It is held against the two most accurate, claude and gpt4, the sixth pair.
  expect(ofVicuna[5]).toBeGreaterThan(0.9 * 2.8);
  expect(ofLlmfao[0]).toBeGreaterThan(0.9 * 3.3);
});
