import { mean } from "simple-statistics";
import type { BestOfN, RewardsReport, Truth } from "../../../../shared/api/models.ts";
import { pickOfAll, type Scored, twosInOrder, worthOfPick } from "../../../../shared/stats/best-of-n.ts";
import { correlationOverJudges, type Point } from "../../../../shared/stats/correlation.ts";
import { Proportion } from "../../../../shared/stats/proportion.ts";
import { WeightedMean } from "../../../../shared/stats/weighted-mean.ts";
import type { Choices, Decided, Entry } from "./choices.ts";
import { bestFirst, compareJudges, type Marked, NOT_RANKED, sharedItems } from "./shared-items.ts";

const ALL_ALIKE = "In every set, the responses are equally good.";
const EVERY_SIZE_UP_TO = 10;

/** A set whose responses are equally good has no wrong pick, and is left out. */
function accuracyOn(
  contests: Decided[],
  { responsesOf }: Entry,
): { picks: Proportion; twos: Proportion; chances: number[]; credits: (number | undefined)[] } {
  const [picks, twos, chances] = [new Proportion(), new Proportion(), [] as number[]];
  const credits = new Array<number | undefined>(contests.length);
  for (const [place, contest] of contests.entries()) {
    const responses = responsesOf(contest);
    const { right, of } = twosInOrder(responses);
    if (of === 0) continue;
    const { credit, chance } = pickOfAll(responses);
    picks.add(contest.prompt, credit);
    twos.add(contest.prompt, right, of);
    chances.push(chance);
    credits[place] = credit;
  }
  return { picks, twos, chances, credits };
}

function curveOf(
  contests: Decided[],
  sizes: number[],
  responsesOf: (contest: Decided) => Scored[],
): BestOfN["judges"][number]["curve"] {
  const points = sizes.map((n) => ({ n, worth: new Proportion(), gain: new WeightedMean(1) }));
  for (const contest of contests) {
    const worths = worthOfPick(responsesOf(contest), sizes);
    points.forEach(({ worth, gain }, place) => {
      // Rounding errors must not carry a share past 1.
      worth.add(contest.prompt, Math.min(1, worths[place] ?? 0));
      gain.add(contest.prompt, (worths[place] ?? 0) - (worths[0] ?? 0), 1);
    });
  }
  return contests.length === 0
    ? []
    : points.map(({ n, worth, gain }) => ({ n, worth: worth.estimate(""), gain: gain.estimate("") }));
}

const largestOf = (contests: Decided[]): number => contests.reduce((most, { size }) => Math.max(most, size), 0);

/** Null if no judge has answered a whole set. */
export function bestOfN(truth: Truth, choices: Choices, onGold: RewardsReport["judges"]): BestOfN | null {
  const { contests, entries, worthsOf } = choices.close();
  if (entries.length === 0) return null;
  const sharedBy = sharedItems(contests, entries);
  const most = largestOf(sharedBy());
  const sizes = Array.from({ length: most }, (_, place) => place + 1).filter(
    (size) => size <= EVERY_SIZE_UP_TO || size === most || Number.isInteger(Math.log2(size)),
  );

  const judges = entries
    .map((entry): BestOfN["judges"][number] & Pick<Marked, "creditOn"> => {
      const { source, answered, failures, responsesOf } = entry;
      const { picks, twos, chances } = accuracyOn(contests.filter(answered.has), entry);
      const shared = sharedBy(entry);
      const { picks: sharedPicks, credits } = accuracyOn(shared, entry);
      return {
        name: source.name,
        kind: source.kind,
        accuracy: picks.estimate(ALL_ALIKE),
        shared_accuracy: sharedPicks.estimate(shared.length > 0 ? ALL_ALIKE : NOT_RANKED),
        chance: chances.length > 0 ? mean(chances) : null,
        pairwise_accuracy: twos.estimate(ALL_ALIKE),
        failures,
        curve: curveOf(shared, sizes, responsesOf),
        creditOn: (set) => credits[set] ?? null,
      };
    })
    .sort(bestFirst);
  const points = judges.flatMap(({ name, kind, curve }): Point[] => {
    const accuracy = onGold.find((judge) => judge.name === name && judge.kind === kind)?.shared_accuracy.value ?? null;
    const gain = curve.at(-1)?.gain.value ?? null;
    return accuracy === null || gain === null ? [] : [[accuracy, gain]];
  });
  const perfect = curveOf(sharedBy(), sizes, (contest) => worthsOf(contest).map((worth) => ({ worth, score: worth })));
  return {
    truth,
    sets: contests.length,
    shared_sets: sharedBy().length,
    smallest: contests.reduce((fewest, { size }) => Math.min(fewest, size), Number.POSITIVE_INFINITY),
    largest: largestOf(contests),
    ceiling: perfect.map(({ n, worth }) => ({ n, worth })),
    judges: judges.map(({ creditOn: _, ...judge }) => judge),
    comparisons: compareJudges(
      judges.filter(({ shared_accuracy }) => shared_accuracy.value !== null),
      Int32Array.from(sharedBy(), ({ prompt }) => prompt.place),
    ),
    correlation: correlationOverJudges(points, new Set(sharedBy().map(({ prompt }) => prompt.place)).size),
  };
}
