import { mean } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { AltTest } from "../../shared/stats/alt-test.ts";
import { ClusteredMean } from "../../shared/stats/clustered-mean.ts";
import { correctedPs } from "../../shared/stats/gaps.ts";
import { Lean } from "../../shared/stats/lean.ts";
import { meanOfShares } from "../../shared/stats/mean-of-shares.ts";
import { benjaminiYekutieli, holm } from "../../shared/stats/multiple-tests.ts";
import { Proportion } from "../../shared/stats/proportion.ts";
import { range } from "../support/data.ts";
import { seeded } from "../support/random.ts";

const near = (value) => expect.closeTo(value, 9);

test.each([
  { p: [0.01, 0.04, 0.03, 0.005, 0.04, 0.6], adjusted: [0.05, 0.12, 0.12, 0.03, 0.12, 0.6], rejected: [0, 2] },
  { p: [0.001, 0.012, 0.013, 0.014, 0.3], adjusted: [0.005, 0.048, 0.048, 0.048, 0.3], rejected: [4, 4] },
  { p: [0.02, 0.02, 0.02, 0.02], adjusted: [0.08, 0.08, 0.08, 0.08], rejected: [4, 4] },
  { p: [0.03, 0.2], adjusted: [0.06, 0.2], rejected: [0, 1] },
])("Holm and Benjamini-Yekutieli match statsmodels on $p", ({ p, adjusted, rejected }) => {
  expect(holm(p)).toEqual(adjusted.map(near));
  expect([0.05, 0.1].map((q) => benjaminiYekutieli(p, q))).toEqual(rejected);
});

describe("the alternative annotator test", () => {
  function simulated(judgeSkill, pairs = 80, labellers = [1, 2, 3, 4]) {
    const [random, altTest] = [seeded(7), new AltTest()];
    for (const pair of range(pairs)) {
      const ratings = [0.95, 0.85, 0.75, 0.6].map((skill) => (random.next() < skill ? 1 : -1));
      altTest.add(
        String(pair),
        ratings.map((rating, place) => ({ labeller: labellers[place], rating })),
        random.next() < judgeSkill ? "b" : "a",
      );
    }
    return altTest.result();
  }

  test.each([
    [0.5, 0, 0.6125],
    [0.7, 0.25, 0.7625],
    [0.9, 1, 0.884375],
  ])("matches scipy and statsmodels for a judge that is right %f of the time", (skill, winning_rate, advantage) => {
    expect(simulated(skill)).toEqual({
      annotators: 4,
      winning_rate,
      advantage: near(advantage),
      passes: skill === 0.9,
    });
  });

  test("tests only named annotators with 30 pairs", () => {
    expect(simulated(0.9, 29)).toMatchObject({ passes: null, winning_rate: null, reason: expect.any(String) });
    expect(simulated(0.9, 30, [1, 2, -1, -2]).annotators).toBe(2);
  });

  test.each([
    ["b", true],
    ["a", false],
    [null, false],
  ])("beside people who always say b, always answering %s passes: %s", (answer, passes) => {
    const altTest = new AltTest();
    for (const pair of range(30))
      altTest.add(
        String(pair),
        [1, 2, 3].map((labeller) => ({ labeller, rating: 2 })),
        answer,
      );
    expect(altTest.result()).toMatchObject({ passes, advantage: Number(passes) });
  });
});

describe("the paired test", () => {
  function pOf(gaps, perPrompt = 1) {
    const gap = new ClusteredMean();
    for (const [place, value] of gaps.entries()) gap.add(String(Math.floor(place / perPrompt)), value);
    return correctedPs([gap.gap()])[0];
  }

  test("a few prompts are no proof, however many pairs they have", () => {
    expect([pOf([]), pOf([0, 0, 0]), pOf([1, 1, 1]), pOf(Array(40).fill(1), 10)]).toEqual([1, 1, 0.25, 0.125]);
  });

  test.each([4, 12, 60])("two equal judges on %i prompts are told apart at most 6 times in 100", (prompts) => {
    const random = seeded(prompts);
    const alarms = range(2000).map(() => {
      const gaps = range(prompts).flatMap(() => {
        const edge = 0.3 * (2 * random.next() - 1);
        return range(3).map(() => Number(random.next() < 0.7 + edge) - Number(random.next() < 0.7 - edge));
      });
      return Number(pOf(gaps, 3) < 0.05);
    });
    expect(mean(alarms)).toBeLessThanOrEqual(0.06);
  });
});

describe("a lean", () => {
  /** The longer response wins 80% of the pairs. The judge takes it unread `taste` of the time; skill varies by prompt. */
  function simulated(random, prompts, taste, leastSkill = 0.45) {
    const lean = new Lean();
    for (const prompt of range(prompts)) {
      const skill = leastSkill + (1 - leastSkill) * random.next();
      for (const _ of range(4)) {
        const longerWins = random.next() < 0.8;
        const picked = Number(random.next() < taste || random.next() < skill === longerWins);
        for (const _order of range(2)) lean.add(String(prompt), longerWins, picked);
      }
    }
    return lean.estimate("");
  }

  test("is nil for a judge blind to length, even where the longer response mostly wins", () => {
    expect(Math.abs(simulated(seeded(1), 5000, 0).value)).toBeLessThan(0.01);
  });

  test("is a half for a judge that always takes the longer response", () => {
    expect(simulated(seeded(1), 50, 1).value).toBe(0.5);
  });

  test.each([
    [20, 0],
    [80, 0],
    [20, 0.3],
    [80, 0.3],
  ])("on %i prompts with a taste of %f, its interval covers the truth 95 to 99 times in 100", (prompts, taste) => {
    const random = seeded(prompts);
    const covered = range(1000).map(() => {
      const { low, high } = simulated(random, prompts, taste);
      return Number(low !== null && low <= taste / 2 && taste / 2 <= high);
    });
    expect(mean(covered)).toBeGreaterThanOrEqual(0.95);
    expect(mean(covered)).toBeLessThanOrEqual(0.99);
  });

  test("an accurate judge blind to length is seldom accused on a few prompts", () => {
    const random = seeded(3);
    const accused = range(1000)
      .map(() => simulated(random, 15, 0, 0.8))
      .filter(({ low, high }) => low > 0 || high < 0);
    expect(accused.length).toBeLessThanOrEqual(50);
  });

  test("has no value if such a response always wins, and no interval if it seldom loses", () => {
    const lean = new Lean();
    for (const prompt of range(10)) lean.add(String(prompt), true, prompt % 2);
    expect(lean.estimate("")).toMatchObject({ value: null, reason: expect.stringContaining("wins every") });
    lean.add("0", false, 1);
    expect(lean.estimate("")).toMatchObject({ value: 0.25, low: null, high: null });
  });
});

test.each([
  { rates: [0.7, 0.6, 0.8], prompts: [40, 15, 8] },
  { rates: [0.95, 0.85, 0.9], prompts: [40, 5, 3] },
])(
  "macro accuracy's interval covers the truth at least 94% of the time on tasks of $prompts prompts",
  ({ rates, prompts }) => {
    const random = seeded(5);
    const covered = range(1000).map(() => {
      const shares = rates.map((rate, task) => {
        const share = new Proportion();
        for (const place of range(2 * prompts[task]))
          share.add(String(place >> 1), 2 * Number(random.next() < rate), 2);
        return share.estimate("");
      });
      const { low, high } = meanOfShares(shares, "");
      return Number(low <= mean(rates) && mean(rates) <= high);
    });
    expect(mean(covered)).toBeGreaterThanOrEqual(0.94);
  },
);
