// Simulated models, people and judges, for measuring what judges' help does.
import { selectionOf } from "../../server/features/reports/models/weights.ts";
import { auditSize, easySide } from "../../shared/ensemble.ts";
import { range } from "./data.ts";

export const STRENGTHS = { m0: 0.8, m1: 0.4, m2: 0, m3: -0.6 };
const MATCHUPS = Object.keys(STRENGTHS).flatMap((a, place, all) => all.slice(place + 1).map((b) => [a, b]));

const verdicts = (seen) => range(2).map(() => (seen() > 0 ? "a" : "b"));
const favour = ({ a, b }, model) => Number(a === model) - Number(b === model);

/** Each gives its answer on a pair, whose `gap` is A's true lead. */
export const JUDGES = {
  fair: ({ gap }, { normal }) => verdicts(() => gap + normal()),
  biased: (pair, { normal }) => verdicts(() => pair.gap + 2 * favour(pair, "m3") - favour(pair, "m0") + normal()),
  useless: (_, { normal }) => verdicts(normal),
  inverted: ({ gap }, { normal }) => verdicts(() => normal() - gap),
  /** A reward model in large units, with a wild score now and then. */
  scorer: ({ gap }, { next, normal }) => 500 * (gap + 0.7 * normal()) * (next() < 0.01 ? 1e6 : 1),
  /** It skips a third of the pairs, and fails on a fifth of its calls. */
  patchy: ({ gap }, { next, normal }) =>
    next() < 1 / 3 ? null : verdicts(() => gap + normal()).map((winner) => (next() < 0.2 ? null : winner)),
};

/** On scale 5, from a person who sees the gap with this much noise. */
export function ratingOf({ gap }, { normal }, noise) {
  const seen = gap + noise * normal();
  return -Math.sign(seen) * (Math.abs(seen) < 0.2 ? 0 : Math.abs(seen) < 2 ? 1 : 2);
}

/** Every two models on each prompt. Each pair has `labels` ratings with the chance `share`, and otherwise none. */
export function arena(random, { prompts, judges = [], share = 1, labels = 1, noise = 0.7 }) {
  return range(prompts).flatMap((prompt) => {
    const quality = Object.fromEntries(Object.entries(STRENGTHS).map(([name, own]) => [name, own + random.normal()]));
    return MATCHUPS.map((both) => {
      const [a, b] = random.next() < 0.5 ? both : both.toReversed();
      const pair = { prompt, a, b, gap: quality[a] - quality[b] };
      const ratings = range(random.next() < share ? labels : 0).map(() => ratingOf(pair, random, noise));
      return { ...pair, ratings, answers: judges.map((judge) => judge(pair, random)) };
    });
  });
}

/** As after the filter: of the easy pairs, only the default audit keeps its ratings. */
export function filtered(pairs, { next }) {
  const votesOn = ({ answers }) =>
    answers.flatMap((winners, judgeId) => winners.map((winner, at) => ({ judgeId, order: ["ab", "ba"][at], winner })));
  const sides = pairs.map((pair) => easySide(votesOn(pair), 0.9));
  let left = sides.filter(Boolean).length;
  let wanted = auditSize(left);
  const selectionProbability = wanted / left;
  return pairs.map((pair, place) => {
    const drawn = sides[place] && next() < wanted / left--;
    wanted -= Number(drawn === true);
    const selection = selectionOf({
      easySide: sides[place],
      drawn,
      selectionProbability,
      decision: null,
      knownUse: null,
    });
    return { ...pair, selection, ratings: drawn === false ? [] : pair.ratings };
  });
}
