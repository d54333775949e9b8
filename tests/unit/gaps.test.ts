import { describe, expect, test } from "vitest";
import { Comparisons, correctedPs, withUpsets } from "../../shared/stats/gaps.ts";
import { compareModels, contradictions, HeadToHead } from "../../shared/stats/model-comparisons.ts";
import { rankModels } from "../../shared/stats/model-ranking.ts";
import { PromptMeans } from "../../shared/stats/prompt-means.ts";
import { WeightedMean } from "../../shared/stats/weighted-mean.ts";
import { range } from "../support/data.ts";
import { gamesOf } from "../support/games.ts";
import { seeded } from "../support/random.ts";

const game = (prompt, a, b, wins, losses) => ({
  ...{ prompt, a: String(a), b: String(b), wins, ties: 0, losses },
  ...{ weight: wins + losses, won: wins },
});

function compared(list) {
  const games = gamesOf(list);
  const ranking = rankModels(games);
  const direct = new HeadToHead(games, ranking.standings);
  const tests = compareModels(ranking, direct);
  return { comparisons: tests.list(""), contradictions: contradictions(ranking, direct, tests) };
}

/** A list of grades for each model, with null for a prompt that it lacks. */
function graded(lists) {
  const means = lists.map((list) => {
    const own = new PromptMeans();
    for (const [place, grade] of list.entries()) if (grade !== null) own.add({ place }, grade);
    return own;
  });
  return new Comparisons(range(lists.length).map(String), (one, other) => means[one].leadOver(means[other]));
}

describe("grades", () => {
  test("match SciPy's paired t-tests under Holm's correction, on the prompts that both models have", () => {
    const tests = graded([
      [9, 4, 8, 6, 10, 3, 7, 9, 5, 8, 7, 6],
      [8, 2, 7, 6.5, 8, 1, 6, 7, 4, 7.5, 5, 5],
      [null, 3, 9, 4, 7, 2, 3, 8, 5.5, 4, 6, null],
    ]);
    // The first p-value would be 0.00018, which is lower than a sign-flip test of 12 prompts can go.
    expect(tests.list("")).toMatchObject(
      [
        [1.25, 0.7522835, 12, 3 * 2 ** -11, "0"],
        [1.55, 0.3288774, 10, 2 * 0.01843428, "0"],
        [0.25, -1.2223344, 10, 0.7098141, null],
      ].map(([value, low, prompts, p, better]) => ({
        difference: { value: expect.closeTo(value, 9), low: expect.closeTo(low, 5), prompts },
        p: expect.closeTo(p, 6),
        better,
      })),
    );
    expect(range(3).map((place) => tests.rankRange(place))).toEqual([
      { best: 1, worst: 1 },
      { best: 2, worst: 3 },
      { best: 2, worst: 3 },
    ]);
  });

  test("a higher mean from easier prompts is no lead, and models without a shared prompt are not compared", () => {
    const [easy, hard] = [Array(8).fill(10), range(8).map((place) => 2 + (place % 2))];
    const none = easy.map(() => null);
    const lists = [
      [...easy, ...hard, null],
      [...none, ...hard.map((grade) => grade + 1), null],
      [...none, ...none, 1],
    ];
    expect(graded(lists).list("None.")).toMatchObject([
      { difference: { value: -1 }, p: 2 ** -7, better: "1" },
      { difference: { value: null, reason: "None." }, p: 1, better: null },
      { better: null },
    ]);
  });
});

describe("a ranking", () => {
  test("of two models has twice a rating's interval for their gap", () => {
    const games = range(20).map((prompt) => game(prompt, "a", "b", prompt % 4, 1));
    const [{ elo }] = rankModels(gamesOf(games)).standings;
    expect(compared(games).comparisons[0].difference).toMatchObject({
      value: expect.closeTo(2 * (elo.value - 1000)),
      low: expect.closeTo(2 * (elo.low - 1000)),
    });
  });

  test("tests an unbeaten model by its own votes", () => {
    const unbeaten = (prompts) => compared(range(prompts).map((prompt) => game(prompt, "a", "b", 3, 0))).comparisons;
    expect([...unbeaten(3), ...unbeaten(9)]).toMatchObject([
      { p: 0.25, better: null },
      { p: 2 ** -8, better: "a", difference: { value: null } },
    ]);
  });
});

describe("in simulation", () => {
  /** Each response's quality varies about its model's strength, and three people vote on every pair. */
  const votes = ({ next, normal }, strengths, prompts) =>
    range(prompts).flatMap((prompt) => {
      const quality = strengths.map((strength) => strength + normal());
      return quality.flatMap((ofA, a) =>
        quality.slice(0, a).map((ofB, b) => {
          const wins = range(3).filter(() => next() < 1 / (1 + Math.exp(ofB - ofA))).length;
          return game(prompt, a, b, wins, 3 - wins);
        }),
      );
    });
  const shareOf = (runs, isTrue) => range(runs).filter(isTrue).length / runs;
  const ordersAny = (comparisons) => comparisons.some(({ better }) => better !== null);

  test.each([13, 40])(
    "on %i prompts, any two of five equal models are ordered in at most 5% of rankings",
    (prompts) => {
      const random = seeded(prompts);
      const isFalse = () => {
        const found = compared(votes(random, Array(5).fill(0), prompts));
        return ordersAny(found.comparisons) || found.contradictions.length > 0;
      };
      expect(shareOf(600, isFalse)).toBeLessThanOrEqual(0.05);
    },
  );

  test.each([
    ["grades", (level) => Math.max(1, Math.min(10, Math.round(7 + 1.5 * level)))],
    ["exact answers", (level) => Number(level > 0)],
  ])("any two of six equal models are ordered by %s at most 5% of the time", (_, markOf) => {
    const { normal } = seeded(6);
    const isFalse = () => {
      const ease = range(40).map(() => normal());
      return ordersAny(graded(range(6).map(() => ease.map((each) => markOf(each + normal())))).list(""));
    };
    expect(shareOf(2000, isFalse)).toBeLessThanOrEqual(0.05);
  });

  test("with a vote a prompt, any of five equal models differs from the reference at most 5% of the time", () => {
    const { normal } = seeded(5);
    const isFalse = () => {
      const reference = range(13).map(() => normal());
      const gaps = range(5).map(() => {
        const reward = new WeightedMean(100);
        for (const [place, quality] of reference.entries()) {
          const lead = normal() - quality;
          reward.add({ place }, Math.abs(lead) < 0.2 ? 0 : 50 * Math.sign(lead), 1);
        }
        return withUpsets(reward.gap());
      });
      return correctedPs(gaps).some((p) => p < 0.05);
    };
    expect(shareOf(4000, isFalse)).toBeLessThanOrEqual(0.05);
  });

  test("a real lead is found, and votes that follow the ratings contradict nothing", () => {
    const random = seeded(1);
    const runs = range(100).map(() => compared(votes(random, [1, 0, 0], 60)));
    const leads = runs.filter(({ comparisons }) => comparisons.slice(0, 2).every(({ better }) => better === "0"));
    expect(leads.length).toBeGreaterThanOrEqual(90);
    expect(runs.flatMap((run) => run.contradictions)).toEqual([]);
  });
});
