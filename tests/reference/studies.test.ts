// Replays real labels. Pairs are drawn with replacement, so that no design gains by using up a small set.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { mean } from "simple-statistics";
import { expect, test } from "vitest";
import { groupBy } from "../../shared/group.ts";
import { turnWinner } from "../../shared/orientation.ts";
import { judgesGap } from "../../shared/stats/study/design.ts";
import { judgesDiffer, judgesScore, twoSides } from "../../shared/stats/study/two-sides.ts";
import { parseJsonl } from "../support/client.ts";
import { range } from "../support/data.ts";
import { referenceData } from "../support/environment.ts";
import { seeded } from "../support/random.ts";

const rowsOf = (path) => {
  const text = readFileSync(join(referenceData, path), "utf8");
  return path.endsWith(".csv") ? parse(text, { columns: true }) : parseJsonl(text);
};

/** How many times smaller the squared error of two judges' gap is than with three people on every pair. */
function saving(pairs, labels, rounds) {
  const random = seeded(1);
  const pick = (items) => items[Math.floor(random.next() * items.length)];
  const all = pairs.map(({ first, second, people }) => ({
    differ: judgesDiffer(first, second),
    scores: people.map((person) => judgesScore(first, second, person)),
  }));
  const truth = 2 * mean(all.map(({ scores }) => mean(scores))) - 1;
  const threeOf = (scores) => {
    const left = [...scores];
    return range(3).map(() => left.splice(Math.floor(random.next() * left.length), 1)[0]);
  };
  const squaredError = (differing, scores) => {
    const design = { kind: "judges", names: ["first", "second"], margin: 0.05, differing };
    const votes = scores.map((own, prompt) => ({ prompt, a: 0, b: 1, scores: own }));
    return (judgesGap(design, twoSides(design, votes).estimate).value - truth) ** 2;
  };
  const everyPair = () =>
    squaredError(
      1,
      range(labels / 3).map(() => threeOf(pick(all).scores)),
    );
  const study = () => {
    const differing = range(5 * labels)
      .map(() => pick(all))
      .filter(({ differ }) => differ);
    return squaredError(
      differing.length / (5 * labels),
      differing.slice(0, labels).map(({ scores }) => [pick(scores)]),
    );
  };
  return mean(range(rounds).map(everyPair)) / mean(range(rounds).map(study));
}

test("vicuna80: labelling where two judges differ, for every two of its five judges", () => {
  const verdicts = groupBy(rowsOf("vicuna80/verdicts.jsonl"), ({ pair_id, judge }) => `${pair_id} ${judge}`);
  const winners = (id, judge) =>
    verdicts
      .get(`${id} ${judge}`)
      .map(({ choice, order }) => turnWinner({ first: "a", second: "b" }[choice] ?? choice, order));
  const labelled = [...groupBy(rowsOf("vicuna80/labels.csv"), ({ pair_id }) => pair_id)].filter(
    ([, own]) => own.length === 3,
  );
  expect(labelled).toHaveLength(480);
  const judges = ["gpt4", "claude", "gpt35", "bard", "vicuna-13b"];
  const savings = judges.flatMap((one, place) =>
    judges.slice(place + 1).map((other) => {
      const pairs = labelled.map(([id, own]) => ({
        first: winners(id, one),
        second: winners(id, other),
        people: own.map(({ winner }) => winner),
      }));
      return saving(pairs, 300, 1000);
    }),
  );
  // The outside figure of 2.8 is for one pair of judges. The first here is that of the two most accurate.
  expect(savings[0]).toBeGreaterThan(0.9 * 2.8);
  expect([Math.min(...savings), mean(savings), Math.max(...savings)]).toEqual(
    [2, 2.5, 3.4].map((each) => expect.closeTo(each, 1)),
  );
});

test("llmfao: labelling where GPT-3 and GPT-4 differ", () => {
  const byPair = (name) => groupBy(rowsOf(`llmfao/${name}crowd-comparisons.csv`), ({ id }) => id);
  const [people, gpt3, gpt4] = ["", "gpt3-", "gpt4-"].map(byPair);
  const winners = (rows) => rows.map(({ winner }) => ({ left: "a", right: "b" })[winner] ?? winner);
  const pairs = [...people]
    .filter(([, own]) => own.length >= 3)
    .map(([id, own]) => ({ first: winners(gpt3.get(id)), second: winners(gpt4.get(id)), people: winners(own) }));
  const saved = saving(pairs, 3000, 1000);
  expect(saved).toBeGreaterThan(0.9 * 3.3);
});
