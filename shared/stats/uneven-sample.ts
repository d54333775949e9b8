// Whether a sample holds some groups of a population far more or less often than a random draw would.

export interface Sampled {
  size: number;
  sampled: number;
}

/** Of the likelihood-ratio statistic G, which chance passes about 3 times in 1,000. */
const BEYOND_CHANCE = 9;
/** The sum of the gaps between the groups' shares of the sample and of the population that is worth a warning. */
const WORTH_SAYING = 0.05;

/** The G statistic of one group against the rest. Unlike a z score, it is not misled by small counts. */
function evidenceOf(group: Sampled, all: Sampled): number {
  const share = all.sampled / all.size;
  const term = (seen: number, expected: number): number => (seen > 0 ? 2 * seen * Math.log(seen / expected) : 0);
  return [group, restOf(group, all)].reduce(
    (sum, { size, sampled }) => sum + term(sampled, size * share) + term(size - sampled, size * (1 - share)),
    0,
  );
}

const restOf = (group: Sampled, all: Sampled): Sampled => ({
  size: all.size - group.size,
  sampled: all.sampled - group.sampled,
});

/** The groups that are out of proportion, the furthest ahead first, each with all the others. None for a fair sample. */
export function unevenGroups<Group extends Sampled>(groups: Group[]): { group: Group; rest: Sampled }[] {
  const total = (name: keyof Sampled): number => groups.reduce((sum, group) => sum + group[name], 0);
  const all = { size: total("size"), sampled: total("sampled") };
  if (groups.length < 2 || all.sampled === 0) return [];
  // The more groups there are, the more often one stands out by chance.
  const needed = BEYOND_CHANCE + 2 * Math.log(groups.length - 1);
  const gapOf = ({ size, sampled }: Sampled): number => sampled / all.sampled - size / all.size;
  const uneven = groups.filter((group) => evidenceOf(group, all) >= needed);
  if (uneven.reduce((sum, group) => sum + Math.abs(gapOf(group)), 0) < WORTH_SAYING) return [];
  return uneven.sort((one, other) => gapOf(other) - gapOf(one)).map((group) => ({ group, rest: restOf(group, all) }));
}
