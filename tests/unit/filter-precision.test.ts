// Seeded projects in which the chance of each answer is known, measured by the product's own code.
import { expect, test } from "vitest";
import { usualCandidates } from "../../server/features/filter/candidates.ts";
import { Evidence } from "../../server/features/filter/evidence.ts";
import { measureFilters } from "../../server/features/filter/measure.ts";
import { easySide, easySideWithout } from "../../shared/ensemble.ts";
import { range } from "../support/data.ts";
import { seeded } from "../support/random.ts";

const RUNS = Number(process.env.GOLDPAIR_TEST_SEEDS ?? 40);
const PAIR = { easySide: null, drawn: null, drawProbability: null, batchId: null, stage: "pending" };
const QUEUED = { importedAsGold: false, missingMedia: false, ranked: false, decision: null, knownUse: null };
const judgesOf = (count) => range(count).map((id) => ({ id, name: `judge-${id}`, fingerprint: null }));
const logistic = (x) => 1 / (1 + Math.exp(-x));

/** B is better when a pair's `gap` is positive. `forB` is the chance that a person who sees a winner says so. */
function simulate(
  seed,
  { forB, chanceOfLabel = (_pair) => 0.4, earlier = (_pair, _random) => ({}), perPrompt = 2, reach = (_pair) => "" },
) {
  const random = seeded(seed);
  const judges = judgesOf(4);
  const evidence = new Evidence(judges);
  const pairs = range(2000 / perPrompt).flatMap((place) => {
    const isTricky = random.next() < 0.1;
    return range(perPrompt).map(() => {
      const gap = 2 * random.normal();
      const votes = judges.flatMap(({ id }) => {
        const seen = gap + (0.6 + 0.3 * id) * random.normal();
        return ["ab", "ba"].map((order) => ({ judgeId: id, order, winner: seen + random.normal() > 0 ? "b" : "a" }));
      });
      const pair = { ...PAIR, ...QUEUED, prompt: { place }, gap, isTricky, votes };
      Object.assign(pair, earlier(pair, random));
      const rating = random.next() < 0.1 ? 0 : random.next() < forB(pair) ? 1 : -1;
      const labels = random.next() < chanceOfLabel(pair) ? [{ rating, rubricId: null, createdAt: 0 }] : [];
      evidence.add(pair, votes, labels, reach(pair));
      return pair;
    });
  });
  const truthOf = ({ judges: names, threshold }) => {
    const upheld = pairs.flatMap((pair) => {
      const own = pair.votes.filter(({ judgeId }) => names.includes(`judge-${judgeId}`));
      const side = easySide(own, threshold, names.length === 1);
      return side ? [side === "b" ? forB(pair) : 1 - forB(pair)] : [];
    });
    return upheld.reduce((sum, chance) => sum + chance) / upheld.length;
  };
  return { report: measureFilters(evidence, 0.9), truthOf };
}

const sharp = ({ gap }) => logistic(2.5 * gap);
const majority = ({ votes }) => votes.filter(({ winner }) => winner === "b").length > 4;
const audited = ({ votes }, random) => {
  const side = easySide(votes, 0.7);
  return side ? { easySide: side, drawn: random.next() < 0.15, drawProbability: 0.15 } : {};
};
const afterFilter = { earlier: audited, chanceOfLabel: (pair) => Number(pair.easySide === null || pair.drawn) };

const WORLDS = {
  "a fair sample": { world: { forB: sharp }, suggests: 0.9 },
  "every filter just short of the precision": { world: { forB: (pair) => (majority(pair) ? 0.895 : 0.105) } },
  "errors that come by the prompt": {
    world: { perPrompt: 10, forB: (pair) => (majority(pair) !== pair.isTricky ? 0.99 : 0.01) },
  },
  "labels on only a few prompts": {
    world: {
      perPrompt: 20,
      forB: (pair) => (majority(pair) !== pair.isTricky ? 0.99 : 0.01),
      chanceOfLabel: ({ prompt }) => Number(prompt.place < 15),
    },
  },
  "an earlier filter with an audit": { world: { forB: sharp, ...afterFilter }, suggests: 0.4 },
  "an earlier filter that hides its errors": {
    world: { forB: (pair) => (pair.easySide ? (pair.easySide === "b" ? 0.885 : 0.115) : sharp(pair)), ...afterFilter },
  },
  "a study of where two judges differ": {
    world: {
      forB: (pair) => (easySide(pair.votes, 1) ? (majority(pair) ? 0.8 : 0.2) : Number(pair.votes[0].winner === "b")),
      chanceOfLabel: ({ votes }) => (votes[0].winner === votes[6].winner ? 0.03 : 1),
      reach: ({ votes }) => String(votes[0].winner === votes[6].winner),
    },
  },
  "a study of two models that the judges get right": {
    world: {
      forB: (pair) => (pair.isTricky ? Number(majority(pair)) : majority(pair) ? 0.88 : 0.12),
      chanceOfLabel: ({ isTricky }) => (isTricky ? 1 : 0.03),
      reach: ({ isTricky }) => String(isTricky),
    },
  },
};

test.each(Object.entries(WORLDS))(
  "the suggested filter meets the precision, with %s",
  (_, { world, suggests = 0 }) => {
    const runs = range(RUNS).map((seed) => simulate(seed, world));
    const suggested = runs.filter(({ report }) => report.suggested);
    const wrong = suggested.filter(({ report, truthOf }) => truthOf(report.suggested) < 0.9);
    const covered = runs.filter(({ report, truthOf }) => {
      const [row] = report.candidates;
      return row.overturned.low <= 1 - truthOf(row) && 1 - truthOf(row) <= row.overturned.high;
    });
    expect(wrong.length).toBeLessThanOrEqual(0.05 * RUNS);
    expect(suggested.length).toBeGreaterThanOrEqual(suggests * RUNS);
    expect(covered.length).toBeGreaterThanOrEqual(0.875 * RUNS);
  },
  1500 * RUNS,
);

test("a candidate sets aside the pairs that the filter would, with ties, failures and missing verdicts", () => {
  const random = seeded(1);
  const judges = judgesOf(3).map((judge) => ({ ...judge, fingerprint: judge.id === 0 ? "run" : null }));
  const questions = judges.flatMap(({ id }) => ["ab", "ba"].map((order) => ({ judgeId: id, order })));
  const evidence = new Evidence(judges);
  const pairs = range(500).map((place) => {
    const side = place % 2 ? "a" : "b";
    const answers = [side, side, side, side, side, side, "a", "tie", null];
    const asked = questions.filter(() => random.next() < 0.85);
    const votes = asked.map((question) => ({ ...question, winner: answers[Math.floor(random.next() * 9)] }));
    evidence.add({ ...PAIR, ...QUEUED, prompt: { place } }, votes, []);
    return { votes, unasked: questions.filter((question) => question.judgeId === 0 && !asked.includes(question)) };
  });
  for (const { panel, threshold } of usualCandidates(evidence)) {
    const own = (some) => some.filter(({ judgeId }) => panel.includes(judgeId));
    const sides = pairs.map(
      ({ votes, unasked }) => easySideWithout(own(votes), own(unasked), threshold, [], panel.length === 1).side,
    );
    expect([...evidence.sidesBy(panel, threshold)]).toEqual(sides.map((side) => ({ a: -1, b: 1 })[side] ?? 0));
  }
});

test("of thirty judges, the steadiest are tried, in twenty panels", () => {
  const evidence = new Evidence(judgesOf(30));
  for (const place of range(30)) {
    const votes = range(30).flatMap((judgeId) => [
      { judgeId, order: "ab", winner: "a" },
      { judgeId, order: "ba", winner: place <= judgeId ? "a" : "b" },
    ]);
    evidence.add({ ...PAIR, ...QUEUED, prompt: { place } }, votes, []);
  }
  const panels = [...new Set(usualCandidates(evidence).map(({ panel }) => panel))];
  expect(panels).toHaveLength(20);
  expect(panels).toEqual(expect.arrayContaining([[22], [29, 28], [29, 28, 27, 26], range(30)]));
});
