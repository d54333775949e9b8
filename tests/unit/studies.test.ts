import { mean, median } from "simple-statistics";
import { expect, test } from "vitest";
import { anytimeT, anytimeZ } from "../../shared/stats/confidence-sequence.ts";
import { labelsIn, TWICE_LABELLED } from "../../shared/stats/study/design.ts";
import { plannedLabels } from "../../shared/stats/study/forecast.ts";
import { lookAt, lookAtSlices } from "../../shared/stats/study/look.ts";
import { studyOrder } from "../../shared/stats/study/order.ts";
import { judgesDiffer, judgesScore } from "../../shared/stats/study/two-sides.ts";
import { describePlan, studyHeadline } from "../../shared/wording/studies.ts";
import { range } from "../support/data.ts";
import { seeded } from "../support/random.ts";

const MODELS = { kind: "models", names: ["new", "old"], margin: 0.05, differing: 1 };
const ranking = (count) => ({ kind: "rank", names: range(count).map((n) => `m${n}`), margin: 0.1, differing: 1 });

/** A pair's labels, whose mean is `share`. The second label of a pair repeats the first half of the time. */
function scoresOf(random, share, ties = 0.12) {
  const one = () => (random.next() < ties ? 0.5 : Number(random.next() < (share - ties / 2) / (1 - ties)));
  const first = one();
  return random.next() < TWICE_LABELLED ? [first, random.next() < 0.5 ? first : one()] : [first];
}
const duel = (random, share, ties?) => (prompt) => ({ prompt, a: 0, b: 1, scores: scoresOf(random, share, ties) });

/** Looks after every `step` pairs until there is an answer. */
function watch(design, voteAt, step, most = Number.POSITIVE_INFINITY) {
  const votes = [];
  for (;;) {
    for (const _ of range(step)) votes.push(voteAt(votes.length));
    const look = lookAt(design, votes);
    if (look.answer || votes.length >= most) return { ...look, labels: labelsIn(votes) };
  }
}
const runs = (count, run) => range(count).map((seed) => run(seeded(seed + 1)));
const shareOf = (all, test) => all.filter(test).length / all.length;
const isDecided = ({ answer }) => answer === "decided";

test("the width is that of the confseq library's boundary", () => {
  const widths = [10, 100, 1000, 10_000].map((count) => anytimeZ(count, 0.05, 100) / Math.sqrt(count));
  expect(widths).toEqual([1.2190753, 0.3035209, 0.1025123, 0.0356164].map((each) => expect.closeTo(each, 7)));
  expect(anytimeT(300, 100_000)).toBeCloseTo(anytimeZ(300), 3);
  for (const alpha of [0.05, 1e-3, 1e-6])
    for (const count of [1, 30, 1e6]) expect(anytimeT(count, 10, alpha)).toBeGreaterThan(anytimeT(count, 50, alpha));
});

test("equal models get a false call in at most 5% of studies that are watched after every label", () => {
  const ends = runs(200, (random) => watch(MODELS, duel(random, 0.5), 1));
  expect(shareOf(ends, isDecided)).toBeLessThanOrEqual(0.05);
  const plan = plannedLabels(MODELS);
  expect(median(ends.map(({ labels }) => labels)) / plan.equal).toBeCloseTo(1, 0.5);
  expect(Math.max(...ends.map(({ labels }) => labels))).toBeLessThanOrEqual(plan.most);
}, 120_000);

test.each([0, 0.6, 0.95])("also when a share of %s of the votes are ties", (ties) => {
  const ends = runs(200, (random) => watch(MODELS, duel(random, 0.5, ties), 10));
  expect(shareOf(ends, isDecided)).toBeLessThanOrEqual(0.05);
});

test("a true win rate of 60% is called with a median of at most 250 labels, as the plan says", () => {
  const ends = runs(300, (random) => watch(MODELS, duel(random, 0.6), 1));
  const labels = median(ends.map((end) => end.labels));
  expect(labels).toBeLessThanOrEqual(250);
  expect(labels / plannedLabels(MODELS).apart).toBeCloseTo(1, 0.4);
  expect(shareOf(ends, ({ winner }) => winner === "new")).toBeGreaterThan(0.99);
});

test("pairs that share a few prompts are not taken for independent evidence", () => {
  for (const design of [MODELS, { ...MODELS, kind: "judges", differing: 0.5 }, ranking(2)]) {
    const ends = runs(100, (random) => {
      const shares = range(15).map(() => 0.1 + 0.8 * random.next());
      return watch(design, (place) => duel(random, shares[place % 15])(place % 15), 15, 450);
    });
    expect(shareOf(ends, isDecided)).toBeLessThanOrEqual(0.05);
  }
});

const tournament = (random, logits) => (prompt) => {
  const a = Math.floor(random.next() * logits.length);
  const b = (a + 1 + Math.floor(random.next() * (logits.length - 1))) % logits.length;
  return { prompt, a, b, scores: scoresOf(random, 1 / (1 + Math.exp(logits[b] - logits[a]))) };
};

test("a ranking of equal models is falsely ordered in at most 5% of studies, and takes what the plan says", () => {
  const ends = runs(100, (random) => watch(ranking(4), tournament(random, [0, 0, 0, 0]), 40));
  expect(shareOf(ends, isDecided)).toBeLessThanOrEqual(0.05);
  expect(median(ends.map(({ labels }) => labels)) / plannedLabels(ranking(4)).equal).toBeCloseTo(1, 0.4);
}, 60_000);

test("a ranking finds the order, and leaves two alike models within the margin", () => {
  const end = watch(ranking(4), tournament(seeded(1), [0, 1.2, -1, 0]), 20);
  expect(end).toMatchObject({ answer: "decided", winner: "m1", labelsToGo: 0 });
  expect(end.ranking.map(({ gap }) => gap)).toEqual(["clear", "within_margin", "clear", null]);
  expect(end.ranking[3].name).toBe("m2");
  expect(end.ranking[0].lead.low).toBeLessThan((1.2 * 400) / Math.LN10);
  expect(end.ranking[0].lead.high).toBeGreaterThan((1.2 * 400) / Math.LN10);
});

test("a model that wins every vote is called, and one without votes holds a ranking open", () => {
  const always = (prompt) => ({ prompt, a: 1, b: 0, scores: [1] });
  expect(watch(MODELS, always, 1)).toMatchObject({ winner: "old", labels: 30, estimate: { value: 0, low: 0 } });
  expect(watch(ranking(2), always, 1, 100)).toMatchObject({ winner: "m1" });
  const open = watch(ranking(3), always, 100, 1000);
  expect([open.answer, open.ranking.find(({ name }) => name === "m2").elo]).toEqual([null, null]);
  for (const design of [MODELS, ranking(3)])
    expect(lookAt(design, [])).toMatchObject({ estimate: { value: null }, labelsToGo: plannedLabels(design).equal });
});

test.each([60, 1000])("after %i pairs, about half of the studies end within their labels to go", (pairs) => {
  const ended = runs(300, (random) => {
    const voteAt = duel(random, 0.4 + 0.2 * random.next());
    const votes = range(pairs).map(voteAt);
    const { answer, labelsToGo } = lookAt(MODELS, votes);
    for (const _ of range(Math.round(labelsToGo / (1 + TWICE_LABELLED)))) votes.push(voteAt(votes.length));
    return answer ? [] : lookAt(MODELS, votes).answer !== null;
  }).flat();
  expect(Math.abs(shareOf(ended, Boolean) - 0.5)).toBeLessThan(0.15);
});

test("the forecast asks for more prompts only where votes on a prompt are alike", () => {
  for (const design of [MODELS, ranking(2)]) {
    const asking = (shareOn, mostPrompts) => {
      const looks = runs(100, (random) => {
        const votes = range(300).map((place) => duel(random, shareOn(place % 20))(place % 20));
        return lookAt(design, votes, mostPrompts);
      });
      return shareOf(looks, ({ needsPrompts }) => needsPrompts);
    };
    const alike = (prompt) => (prompt % 2 ? 0.8 : 0.2);
    expect(asking(alike, 20)).toBeGreaterThan(0.95);
    expect(asking(alike, 5000)).toBe(0);
    expect(asking(() => 0.5, 20)).toBeLessThan(0.1);
  }
  expect(lookAt(MODELS, [], 9).needsPrompts).toBe(true);
});

test("two judges' gap is the share on which they differ times the mean gap there", () => {
  expect([judgesDiffer(["a", "b"], ["b", "a"]), judgesDiffer(["a", "a"], ["a"])]).toEqual([false, false]);
  expect([judgesDiffer(["a", "b"], ["tie"]), judgesDiffer(["a", null], ["a", "a"])]).toEqual([true, true]);
  const scores = ["a", "a", "b", "tie"].map((person) => judgesScore(["a", "a"], ["a", "b"], person));
  expect(scores).toEqual([0.75, 0.75, 0.25, 0.5]);
  const votes = range(400).map((prompt) => ({ prompt, a: 0, b: 1, scores: [scores[prompt % 4]] }));
  const look = lookAt({ ...MODELS, kind: "judges", differing: 0.4 }, votes);
  // There, the first matches 50% of people and the second 37.5%.
  expect(look).toMatchObject({ winner: "new", gap: { value: expect.closeTo(0.4 * 0.125, 9) } });
});

test("slices are corrected for their number", () => {
  const falselyMoved = runs(200, (random) => {
    const slices = new Map(range(12).map((n) => [`c${n}`, range(60).map(duel(random, n === 0 ? 0.93 : 0.5))]));
    const [real, ...others] = lookAtSlices(MODELS, slices);
    expect(real.moved).toBe(true);
    return Number(others.some(({ moved }) => moved));
  });
  expect(mean(falselyMoved)).toBeLessThanOrEqual(0.05);
});

test("the order reaches every prompt before any twice, and for judges gives every pair the same chance", () => {
  const pairs = range(40).flatMap((prompt) => range(1 + (prompt % 4) * 2).map(() => ({ prompt })));
  const orderOf = (kind, random) => studyOrder(kind, pairs, { ofPair: random.next, ofPrompt: random.next });
  const first = orderOf("models", seeded(1)).slice(0, 40);
  expect(new Set(first.map(({ prompt }) => prompt)).size).toBe(40);
  const drawn = runs(200, (random) => orderOf("judges", random).slice(0, 40)).flat();
  for (const kind of range(4))
    expect(shareOf(drawn, ({ prompt }) => prompt % 4 === kind)).toBeCloseTo((1 + 2 * kind) / 16, 1.7);
});

test("a headline speaks from the winner's side, and never rounds a clear bound to 50", () => {
  const study = {
    kind: "models",
    compared: ["new", "old"],
    state: "decided",
    margin: 0.05,
    gap: null,
    labels_to_go: 0,
  };
  const headline = (winner, value, low, high) => studyHeadline({ ...study, winner, estimate: { value, low, high } });
  expect(headline("new", 0.61, 0.54, 0.68)).toBe("new beats old, 61% (54 to 68); you can stop");
  expect(headline("old", 0.4, 0.3, 0.498)).toBe("old beats new, 60% (50.2 to 70); you can stop");
  expect(headline("new", 0.6, 0.50003, 0.7)).toBe("new beats old, 60% (50.1 to 70); you can stop");
  expect(studyHeadline({ ...study, state: "running", labels_to_go: 143 })).toBe("About 140 more labels");
});

test("a plan names only a difference that can exist, and says when there is nothing to ask", () => {
  const cost = { labels: 200, hours: 1 };
  const plan = { ...MODELS, ...cost, differing: null, if_apart: cost, at_most: cost, seconds_per_label: 60 };
  const said = (changes) => describePlan({ ...plan, ...changes }).join(" ");
  expect(said({})).toContain("A win rate of 60% shows after about 200 labels");
  expect(said({ kind: "rank", margin: 0.1 })).toContain("A lead of 140 Elo points");
  expect(said({ margin: 0.4 })).not.toContain("shows after");
  expect(said({ kind: "judges", differing: 0.08 })).not.toContain("shows after");
  expect(said({ at_most: { labels: 0, hours: 0 } })).toContain("no pair left to ask about");
});
