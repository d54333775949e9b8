import { mean, variance } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { estimateOf } from "../../shared/stats/gaps.ts";
import { reportsOn } from "../support/assisted.ts";
import { range } from "../support/data.ts";
import { seeded } from "../support/random.ts";
import { arena, filtered, JUDGES, ratingOf } from "../support/simulated-arena.ts";

const { fair, biased, useless, inverted, scorer, patchy } = JUDGES;
const byName = (models) => models.toSorted((one, other) => one.name.localeCompare(other.name));

/** Lists of estimates, each in the same order in every run. */
function figuresOf(reports, assisted) {
  const [ranking, versus] = [reports.ranking(assisted), reports.versus("m2", assisted)];
  const [models, duels] = [byName(ranking.models), byName(versus.models)];
  return {
    elo: models.map(({ elo }) => elo),
    gap: models.slice(1).map((model, before) => estimateOf(ranking.gapOf(models[before], model))),
    reward: duels.map(({ reward }) => reward),
    win_rate: duels.flatMap(({ win_rate, win_rate_ties_half }) => [win_rate, win_rate_ties_half]),
    assist: ranking.assist,
  };
}

describe("in simulation", () => {
  const RUNS = 300;
  const truth = figuresOf(reportsOn(arena(seeded(0), { prompts: 30_000 }), "5"), false);
  const some = (judges) => (random) => arena(random, { prompts: 160, share: 0.3, judges });
  const coverage = (runs, field, right = truth) =>
    mean(
      runs.flatMap((run) =>
        run[field].map(({ low, high }, at) => Number(low <= right[field][at].value && right[field][at].value <= high)),
      ),
    );
  const errorOf = (runs) =>
    mean(runs.flatMap(({ elo }) => elo.map(({ value }, at) => (value - truth.elo[at].value) ** 2)));

  test.each([
    ["a fair judge", some([fair]), 1.1],
    ["a biased judge", some([biased]), 1.1],
    ["a useless judge", some([useless]), 0.98],
    ["an inverted judge", some([inverted]), 1.1],
    ["a reward model with wild scores, and a judge that skips and fails", some([scorer, patchy]), 1.1],
    ["one fair judge among eight useless ones", some([fair, ...Array(8).fill(useless)]), 1.1],
    [
      "the filter and its audit",
      (random) => filtered(arena(random, { prompts: 160, judges: [fair, biased] }), random),
      1.1,
    ],
  ])("with %s, intervals cover the truth 92 to 98 times in 100, and the stated worth is real", (_, pairsOf, least) => {
    const random = seeded(1);
    const reports = range(RUNS).map(() => {
      const own = reportsOn(pairsOf(random), "5");
      return [figuresOf(own, false), figuresOf(own, true)];
    });
    const [alone, helped] = [0, 1].map((place) => reports.map((both) => both[place]));
    const covered = ["elo", "gap", "reward", "win_rate"].map((field) => coverage(helped, field));
    const gain = errorOf(alone) / errorOf(helped);
    // Each vote is on two of the four models.
    const stated = mean(helped.map(({ assist, elo }) => 1 + assist.labels_worth / (2 * mean(elo.map(({ n }) => n)))));
    for (const share of covered) expect(Math.abs(share - 0.95)).toBeLessThanOrEqual(0.03);
    expect(Math.min(gain, stated)).toBeGreaterThan(least);
    expect(stated).toBeLessThan(1.15 * gain);
  });

  test("ratings at equal style keep their coverage", () => {
    const styled = (random, options) =>
      arena(random, options).map((pair) => {
        const lengths = [pair.a, pair.b].map((model) => Math.exp(5 + Number(model === "m3") + random.normal() / 2));
        const gap = pair.gap + (2 * (lengths[0] - lengths[1])) / (lengths[0] + lengths[1]);
        const ratings = pair.ratings.map(() => ratingOf({ gap }, random, 0.7));
        return { ...pair, ratings, style: lengths.map((length) => [length]) };
      });
    const right = figuresOf(reportsOn(styled(seeded(0), { prompts: 10_000 }), "5"), false);
    const random = seeded(1);
    const runs = range(RUNS).map(() => {
      const { models } = reportsOn(styled(random, { prompts: 160, share: 0.3, judges: [biased] }), "5").ranking(true);
      return { elo: byName(models).map(({ elo }) => elo) };
    });
    expect(Math.abs(coverage(runs, "elo", right) - 0.95)).toBeLessThanOrEqual(0.03);
  });
});

describe("people's figures stand alone", () => {
  const pairs = arena(seeded(2), { prompts: 200, share: 0.3, judges: [fair] });
  const only = (test) => pairs.map((pair) => (test(pair) ? pair : { ...pair, answers: [null] }));

  test.each([
    ["every pair has a vote", pairs.filter(({ ratings }) => ratings.length > 0), "voted on every pair"],
    ["the judge answered only the labelled pairs", only(({ ratings }) => ratings.length > 0), "voted on every pair"],
    ["it answered only those with a winner", only(({ ratings }) => ratings.some(Boolean)), "Run them on all pairs"],
    ["there are few labels", pairs.slice(0, 70), "votes on 30 pairs"],
    ["it always fails", pairs.map((pair) => ({ ...pair, answers: [[null, null]] })), "do not narrow"],
  ])("when %s", (_, some, reason) => {
    const reports = reportsOn(some, "5");
    const assist = expect.objectContaining({ labels_worth: 0, reason: expect.stringContaining(reason) });
    expect(figuresOf(reports, true)).toEqual({ ...figuresOf(reports, false), assist });
  });

  test("two models that people never compared are not compared by the judge", () => {
    const isPassedOver = ({ a, b }) => [a, b].sort().join() === "m0,m3";
    const swayed = (answer) =>
      pairs.map((pair) => (isPassedOver(pair) ? { ...pair, ratings: [], answers: [[answer(pair)]] } : pair));
    const [forOne, forOther] = ["m0", "m3"].map((model) =>
      figuresOf(
        reportsOn(
          swayed(({ a }) => (a === model ? "a" : "b")),
          "5",
        ),
        true,
      ),
    );
    expect(forOne).toEqual(forOther);
    expect(forOne.assist.labels_worth).toBeGreaterThan(0);
  });

  test("a judge that was run on gold is left out, and new pairs or a model without votes change nothing", () => {
    const { assist, ...figures } = figuresOf(reportsOn(pairs, "5"), true);
    const onGold = pairs.map((pair) => ({
      ...pair,
      answers: [...pair.answers, pair.ratings.some(Boolean) ? pair.answers[0] : null],
    }));
    const unjudged = range(300).map((place) => ({
      prompt: 500 + place,
      a: "m0",
      b: "m2",
      ratings: [],
      answers: [null, null],
    }));
    const unvoted = range(300).map((prompt) => ({ prompt, a: "new", b: "m2", ratings: [], answers: [["a"], null] }));
    expect(figuresOf(reportsOn([...onGold, ...unjudged, ...unvoted], "5"), true)).toMatchObject({
      ...figures,
      assist: {
        judges: ["judge 0"],
        left_out: ["judge 1"],
        labels_worth: assist.labels_worth,
        unlabelled_pairs: assist.unlabelled_pairs,
      },
    });
  });
});

test("for one win rate and one yes-or-no judge, the estimate is PPI++'s", () => {
  const pairs = arena(seeded(3), {
    prompts: 5000,
    share: 0.2,
    judges: [(pair, random) => biased(pair, random).slice(1)],
  })
    .filter(({ a, b }) => a === "m3" && b === "m2")
    .map((pair) => ({ ...pair, won: Number(pair.ratings[0] < 0), said: Number(pair.answers[0][0] === "a") }));
  const [labelled, rest] = [1, 0].map((count) => pairs.filter(({ ratings }) => ratings.length === count));
  const over = (some, of) => mean(some.map(of));
  const spread = (some, of) => variance(some.map(of));
  const [won, said] = [(pair) => pair.won, (pair) => pair.said];
  const covariance = over(labelled, (pair) => pair.won * pair.said) - over(labelled, won) * over(labelled, said);
  const lambda = covariance / ((1 + labelled.length / rest.length) * spread(pairs, said));
  const residual = (pair) => pair.won - lambda * pair.said;
  const error = Math.sqrt(
    (lambda ** 2 * spread(rest, said)) / rest.length + spread(labelled, residual) / labelled.length,
  );

  const { value, low, high } = reportsOn(pairs, "5").versus("m2", true).models[0].win_rate;
  expect(value).toBeCloseTo(lambda * over(rest, said) + over(labelled, residual), 2);
  expect((high - low) / (2 * 1.96 * error)).toBeCloseTo(1, 1);
});

test("beside a large study of two models, votes between others keep their audit weights", () => {
  const vote = (b, rating, selection) => ({ a: "new", b, ratings: [rating], answers: [], selection });
  const pairs = [
    ...range(100).map((n) => vote("old", n % 4 ? -1 : 1, { route: "outside_audit", standsFor: 0, byStudy: true })),
    ...range(4).map(() => vote("other", 1, { route: "hard", standsFor: 1 })),
    vote("other", -1, { route: "audit", standsFor: 4 }),
  ];
  const { models } = reportsOn(pairs.map((pair, prompt) => ({ ...pair, prompt }))).ranking(false);
  const rates = Object.fromEntries(models.map(({ name, win_rate }) => [name, win_rate.value]));
  expect(rates).toMatchObject({ old: 0.25, other: 0.5 });
});
