import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Ballot } from "../../server/features/reports/models/ballot.ts";
import { Matches } from "../../server/features/reports/models/matches.ts";
import { styleOf } from "../../server/features/reports/models/style.ts";
import { FAILED, pickOfAll, twosInOrder, worthOfPick } from "../../shared/stats/best-of-n.ts";
import { correlationOverJudges, kendall, spearman } from "../../shared/stats/correlation.ts";
import { compareModels, HeadToHead } from "../../shared/stats/model-comparisons.ts";
import { rankModels } from "../../shared/stats/model-ranking.ts";
import { rankingAgreement, resampled } from "../../shared/stats/ranking-agreement.ts";
import { WeightedMean } from "../../shared/stats/weighted-mean.ts";
import { range } from "../support/data.ts";
import { gamesOf } from "../support/games.ts";
import { seeded } from "../support/random.ts";

const ELO = 400 / Math.LN10;
const SEEDED = { seed: 6, numRuns: 300 };
const game = (prompt, a, b, wins, ties = 0, losses = 0, each = 1, ...style) => ({
  ...{ prompt, a: String(a), b: String(b), wins, ties, losses, style },
  weight: each * (wins + ties + losses),
  won: each * (wins + ties / 2),
});
const ranking = (games) => rankModels(gamesOf(games));
const standingsOf = (games) => {
  const ranked = ranking(games);
  const tests = compareModels(ranked, new HeadToHead(gamesOf(games), ranked.standings));
  return Object.fromEntries(
    ranked.standings.map((each, place) => [each.name, { ...each, rank_range: each.elo.low && tests.rankRange(place) }]),
  );
};
const close = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));

describe("against statsmodels and SciPy", () => {
  // prompt, A, B, A's wins, ties, A's losses, each vote's weight, A's lead in style
  const ROWS = `0 0 1 3 0 0 1 .5, 0 1 2 1 1 1 1 -.2, 0 0 2 2 1 0 4 .3, 1 0 1 0 0 3 1 -.6, 1 2 1 0 1 2 1 -.1,
    1 2 3 3 0 0 1 .7, 2 3 0 0 0 2 4 -.4, 2 1 3 2 0 1 1 0, 3 2 0 3 0 0 1 .6, 3 3 1 2 1 0 .5 .2, 3 3 2 0 0 3 .5 -.3,
    4 0 3 1 0 2 1 .1, 4 1 2 3 0 0 1 .4, 5 0 1 3 0 0 1 .2, 5 2 3 0 1 2 1 -.5, 5 0 2 3 0 0 1 -.1`
    .split(",")
    .map((row) => row.trim().split(" ").map(Number));

  test("weighted ratings are a binomial GLM's, and their intervals the one-step jackknife's", () => {
    const elos = ranking(ROWS.map((row) => game(...row.slice(0, 7)))).standings.map(({ elo }) => elo);
    expect(elos.map(({ value }) => value)).toEqual(close([1131.499758, 1039.162442, 939.432956, 889.904844]));
    expect(elos.map(({ value, low }) => value - low)).toEqual(close([268.5614, 276.0383, 205.1976, 295.0187], 2));
  });

  test("with a measure of style", () => {
    const { standings, style } = ranking(ROWS.map((row) => game(...row, 0)));
    expect(standings.map(({ elo }) => elo.value)).toEqual(close([1079.552292, 1029.823531, 960.707634, 929.916543]));
    expect(style).toMatchObject([{ value: expect.closeTo(295.01574, 4) }, { value: null }]);
  });

  test("correlations with ties", () => {
    const points = [1, 2, 2, 4, 5, 7, 7].map((x, place) => [x, [2, 1, 4, 4, 3, 9, 6][place]]);
    const { value, low, high } = correlationOverJudges(points, 0);
    expect([spearman(points), kendall(points), value, low, high]).toEqual(
      close([0.779849, 0.615587, 0.81468, 0.159437, 0.971637]),
    );
  });
});

describe("where the likelihood has no finite maximum", () => {
  test("an unbeaten and a winless model are placed, and the rest rated as if they were not there", () => {
    const middle = [game(0, "b", "c", 2, 0, 1), game(1, "b", "c", 1)];
    const { a, b, c, d } = standingsOf([...middle, game(0, "a", "b", 5), game(1, "c", "d", 5)]);
    expect([a, b, c, d].map(({ rank }) => rank)).toEqual([1, 2, 3, 4]);
    expect([b.elo.value, c.elo.value]).toEqual(close([1000 + 200 * Math.log10(3), 1000 - 200 * Math.log10(3)]));
    expect(a).toMatchObject({ elo: { value: null, reason: expect.stringContaining("won every") }, rank_range: null });
    expect(d.elo).toMatchObject({ value: null, reason: expect.stringContaining("lost every") });
  });

  test("models that no comparison links are not ranked, but are rated among themselves", () => {
    const { a, x, y } = standingsOf([game(0, "a", "b", 2, 1), game(0, "b", "c", 1, 1), game(0, "x", "y", 1, 0, 3)]);
    expect(a).toMatchObject({ rank: 1, group: 1, elo: { value: expect.any(Number), low: null } });
    expect(y).toMatchObject({ rank: null, group: 2, elo: { value: null, reason: expect.stringContaining("links") } });
    expect(y.group_elo.value - x.group_elo.value).toBeCloseTo(400 * Math.log10(3));
  });

  test("two models that only ever beat the same third share a rank", () => {
    const { a, b, c } = standingsOf([game(0, "a", "c", 1), game(1, "b", "c", 9)]);
    expect([a.rank, b.rank, c.rank]).toEqual([1, 1, 3]);
  });

  test("a model seen on one prompt has no interval, and nothing but ties gives no false certainty", () => {
    const { a, c } = standingsOf([...range(6).map((prompt) => game(prompt, "a", "b", 0, 1)), game(0, "c", "a", 0, 1)]);
    expect(c.elo).toMatchObject({ value: expect.closeTo(1000), low: null, prompts: 1 });
    expect([a.rank, c.rank, a.elo.high - a.elo.low > 50]).toEqual([1, 1, true]);
  });

  const count = fc.nat(3);
  const anyGames = fc
    .array(fc.tuple(fc.nat(4), fc.nat(5), fc.nat(5), count, fc.nat(1), count, fc.constantFrom(0.1, 1, 200)), {
      maxLength: 14,
    })
    .map((rows) =>
      rows.filter(([, a, b, wins, ties, losses]) => a !== b && wins + ties + losses > 0).map((row) => game(...row)),
    );

  test("on any votes, each rated model wins what its rating expects, and no winner of a whole gap ranks lower", () => {
    fc.assert(
      fc.property(anyGames, (games) => {
        const all = standingsOf(games);
        const surplus = Object.fromEntries(Object.keys(all).map((name) => [name, 0]));
        for (const { a, b, won, weight } of games) {
          const [ofA, ofB] = [all[a], all[b]];
          if (ofA.group !== ofB.group && ofA.rank !== null) expect(ofA.rank < ofB.rank).toBe(won > 0);
          if (ofA.group !== ofB.group) continue;
          const extra = won - weight / (1 + 10 ** ((ofB.group_elo.value - ofA.group_elo.value) / 400));
          surplus[a] += extra;
          surplus[b] -= extra;
        }
        for (const { name, elo, rank, rank_range } of Object.values(all)) {
          expect(surplus[name]).toBeCloseTo(0, 5);
          expect([elo.value, elo.low, elo.high].every((each) => each === null || Number.isFinite(each))).toBe(true);
          if (rank_range) expect(rank_range.best <= rank && rank <= rank_range.worst).toBe(true);
        }
      }),
      SEEDED,
    );
  });
});

describe("in simulation", () => {
  /** Each response's quality varies about its model's strength, and three people vote on every pair. */
  function simulate({ next, normal }, strengths, prompts) {
    return range(prompts).flatMap((prompt) => {
      const quality = strengths.map((strength) => strength + normal());
      return quality.flatMap((ofA, a) =>
        quality.slice(0, a).map((ofB, b) => {
          const wins = range(3).filter(() => next() < 1 / (1 + Math.exp(ofB - ofA))).length;
          return game(prompt, a, b, wins, 0, 3 - wins);
        }),
      );
    });
  }
  const STRENGTHS = [0.9, 0.4, 0, -0.3, -1];
  const isIn = ({ low, high }, truth) => Number(low <= truth && truth <= high);

  test.each([13, 60])("with %i prompts, Elo intervals cover the truth 93 to 98% of the time", (prompts) => {
    const random = seeded(prompts);
    const truth = standingsOf(simulate(random, STRENGTHS, 10_000));
    const hits = range(300).flatMap(() =>
      ranking(simulate(random, STRENGTHS, prompts)).standings.map(({ name, elo }) => isIn(elo, truth[name].elo.value)),
    );
    const coverage = hits.filter(Boolean).length / hits.length;
    expect(coverage).toBeGreaterThan(0.93);
    expect(coverage).toBeLessThan(0.98);
  });

  test("the interval of two rankings' correlation covers the truth at least 90% of the time", () => {
    const random = seeded(3);
    const ours = range(10).map((place) => place / 4);
    const theirs = ours.map((_, place) => ours[[2, 0, 1, 5, 3, 4, 9, 6, 8, 7][place]]);
    const truth = spearman(ours.map((strength, place) => [strength, theirs[place]]));
    const hits = range(60).filter(() => {
      const [one, other] = [ours, theirs].map((strengths) => ranking(simulate(random, strengths, 30)).standings);
      return isIn(rankingAgreement(resampled(one), resampled(other)).spearman, truth);
    });
    expect(hits.length).toBeGreaterThanOrEqual(54);
  });

  test("controlling for style removes a lead that only length gave", () => {
    const { next, normal } = seeded(1);
    const runs = range(100).map(() => {
      const games = range(500).map((prompt) => {
        const lead = 0.3 + 0.3 * normal();
        const wins = Number(next() < 1 / (1 + Math.exp(-3 * lead)));
        return game(prompt, "wordy", "terse", wins, 0, 1 - wins, 1, lead);
      });
      return [
        standingsOf(games.map((each) => ({ ...each, style: [] }))).wordy.elo.low > 1000,
        isIn(standingsOf(games).wordy.elo, 1000),
        isIn(ranking(games).style[0], ELO * 3 * Math.hypot(0.3, 0.3)),
      ];
    });
    for (const claim of range(3)) expect(runs.filter((run) => run[claim]).length).toBeGreaterThanOrEqual(90);
  });
});

test("a weighted mean has the jackknife's interval, within its bounds", () => {
  const mean = new WeightedMean(100);
  for (const [prompt, value, weight] of [
    ["p", 100, 3],
    ["p", 0, 1],
    ["q", 50, 2],
    ["r", 100, 2],
  ])
    mean.add(prompt, value, weight);
  // Without each prompt the mean is 75, 83.33 and 66.67, and t is 4.302653 on two degrees of freedom.
  const half = 4.302653 * Math.sqrt((2 / 3) * 2 * (25 / 3) ** 2);
  expect(mean.estimate("")).toEqual({ value: 75, low: expect.closeTo(75 - half, 3), high: 100, n: 4, prompts: 3 });
});

test("a label's weight is the audit's times the pairing's, and a ranking's labels owe nothing to either", () => {
  const ballot = new Ballot(null, "3");
  const matches = new Matches();
  const [a, b] = ["a", "b"].map((model) => ({ model, style: [] }));
  const drawn = matches.add({ unit: "p" }, a, b, { route: "audit", standsFor: 4 }, 3);
  const passedOver = matches.add({ unit: "q" }, a, b, { route: "outside_audit", standsFor: 0 }, 1);
  const [plain, ofRanking] = [null, 8].map((rankingSize) => ({ rating: -1, rankingSize }));
  ballot.addLabels({}, drawn, { batchId: null }, [plain, ofRanking]);
  ballot.addLabels({}, passedOver, { batchId: null }, [ofRanking]);
  const weights = [];
  ballot.close(matches, []).forEachVote(matches.table().rows, (_match, _margin, weight) => weights.push(weight));
  expect(weights).toEqual([12, 0.25, 0.25]);
});

test("style is counted outside code blocks", () => {
  const text = "# Title\n- one\n2. **two**\n```\n# comment\n- x\n```\n#hash";
  expect(styleOf([{ type: "text", text }, { type: "image" }])).toEqual([text.length, 1, 2, 1, 1]);
});

describe("best of N", () => {
  const scored = (worths, scores) => worths.map((worth, place) => ({ worth, score: scores[place] }));

  test("any tied best is right, tied picks split the credit, and a failure is never right", () => {
    expect(pickOfAll(scored([1, 1, 0, 0], [0, 5, 1, 2]))).toEqual({ credit: 1, chance: 0.5 });
    expect(pickOfAll(scored([1, 0.5, 0, 0], [5, 5, 5, 2]))).toEqual({ credit: 1 / 3, chance: 0.25 });
    expect(pickOfAll(scored([1, 0], [FAILED, FAILED])).credit).toBe(0);
    expect(twosInOrder(scored([1, 0.5, 0.5, 0], [3, 3, 1, FAILED]))).toEqual({ right: 1, of: 5 });
  });

  test("the expected worth of the pick is the mean over every subset", () => {
    const response = fc.record({ worth: fc.nat(4), score: fc.constantFrom(FAILED, 0, 1, 2) });
    fc.assert(
      fc.property(fc.array(response, { minLength: 1, maxLength: 7 }), fc.integer({ min: 1, max: 8 }), (all, size) => {
        const subsets = range(2 ** all.length)
          .map((bits) => all.filter((_, place) => bits & (1 << place)))
          .filter(({ length }) => length === Math.min(size, all.length));
        const picks = subsets.map((subset) => {
          const top = subset.filter(({ score }) => subset.every((other) => other.score <= score));
          return top.reduce((sum, { worth }) => sum + worth, 0) / top.length;
        });
        expect(worthOfPick(all, [size])[0]).toBeCloseTo(picks.reduce((sum, each) => sum + each) / picks.length, 9);
      }),
      SEEDED,
    );
  });
});
