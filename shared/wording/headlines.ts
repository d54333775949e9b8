// The answer in words, with which a page or a command's text opens. Only a report's paired tests make a lead clear.
import type { Comparison } from "../api/endpoint.ts";
import type { JudgeReport } from "../api/judges.ts";
import type {
  Contradiction,
  GradesReport,
  ModelsReport,
  PeoplesRank,
  RewardsReport,
  VersusReport,
} from "../api/models.ts";
import { promptsNeeded } from "../stats/multiple-tests.ts";
import { asGrade, asShare } from "./models.ts";
import { formatCount, plural, pValue } from "./numbers.ts";

const listed = (names: string[]): string =>
  names.length > 3 ? `${formatCount(names.length)} models` : new Intl.ListFormat("en-GB").format(names);

/** Those that the best is not clearly better than. A list of comparisons opens with the best against each other. */
function closeToBest(comparisons: Comparison[]): string[] {
  const best = comparisons[0]?.first;
  return comparisons.filter(({ first, better }) => first === best && better !== best).map(({ second }) => second);
}

function unlessClose(close: string[], than: string, but = "but"): string {
  if (close.length === 0) return "";
  return `, ${but} not clearly ${than} ${close.length > 2 ? `${formatCount(close.length)} of the others` : close.join(" or ")}`;
}

const asOpinionOf = (judge: string | null, claim: string): string =>
  judge === null ? claim : `In ${judge}'s opinion, ${claim}`;

function firstPlace({ models, prompts, comparisons, contradictions }: ModelsReport): string {
  const ranked = models.filter(({ rank }) => rank !== null);
  const leaders = ranked.filter(({ rank }) => rank === 1).map(({ name }) => name);
  const among = ranked.length < models.length ? ` of the ${formatCount(ranked.length)} models that the votes link` : "";
  const [best] = ranked;
  if (!best) return "no model is ranked";
  if (leaders.length > 1) return `${listed(leaders)} share first place${among}`;
  const first = `${best.name} ranks first${among}`;
  if (prompts === 1) return `${first}, on one prompt`;
  const lostTo = contradictions.filter(({ loser }) => loser === best.name).map(({ winner }) => winner);
  const beaten = contradictions.filter(({ winner }) => winner === best.name).map(({ loser }) => loser);
  if (lostTo.length > 0) return `${first}, but loses to ${listed(lostTo)} head to head`;
  const close = closeToBest(comparisons).filter((name) => ranked.some((model) => model.name === name));
  const rest = close.filter((name) => !beaten.includes(name));
  if (beaten.length > 0)
    return `${first} and beats ${listed(beaten)} head to head${rest.length > 0 ? unlessClose(rest, "above", "but is") : ", though their ratings are close"}`;
  return `${first}${best.ties + best.losses === 0 ? " and is unbeaten" : ""}${unlessClose(close, "above", "but is")}`;
}

/** Beside a judge's choice of `best`. */
function unlessPeopleDiffer(best: string | undefined, models: { name: string; people: PeoplesRank | null }[]): string {
  const theirs = models.filter(({ people }) => people?.rank === 1).map(({ name }) => name);
  const isRanked = models.some(({ name, people }) => name === best && people?.rank);
  return isRanked && theirs.length > 0 && !theirs.includes(best as string)
    ? `. People rank ${listed(theirs)} first`
    : "";
}

export const rankingHeadline = (report: ModelsReport): string =>
  asOpinionOf(report.by, firstPlace(report)) + unlessPeopleDiffer(report.models[0]?.name, report.models);

type Ranged = Pick<ModelsReport["models"][number], "rank_range">;

/** Whether the tests rule out no rank for any of three or more models. The headline says as much of two. */
export function hasNoClearGap(models: Ranged[]): boolean {
  const ranges = models.flatMap(({ rank_range }) => rank_range ?? []);
  return ranges.length > 2 && ranges.every(({ best, worst }) => best === 1 && worst === models.length);
}

function whyNoClearGap(models: Ranged[], prompts: number): string {
  if (!hasNoClearGap(models)) return "";
  const tested = models.filter(({ rank_range }) => rank_range).length;
  const comparisons = (tested * (tested - 1)) / 2;
  const needed = promptsNeeded(comparisons);
  const cause = `The tests allow for ${formatCount(comparisons)} comparisons among ${tested} models`;
  return prompts < needed
    ? `No gap can be clear on ${plural(prompts, "prompt")}, however large it is. ${cause}, which takes at least ${needed} prompts. Add prompts, since more answers on these will not help.`
    : `No gap is clear yet, so the order could be chance. ${cause}. More prompts would help most.`;
}

export const rankingDoubt = ({ models, prompts }: ModelsReport): string => whyNoClearGap(models, prompts);

/** Models that share no prompts are not compared, which leaves the number of tests unknown here. */
export const gradesDoubt = ({ models, same_prompts }: GradesReport): string =>
  same_prompts ? whyNoClearGap(models, Math.max(0, ...models.map(({ mean }) => mean.prompts))) : "";

export function describeContradiction(found: Contradiction): string {
  const { winner, loser, wins, losses, win_rate, expected_win_rate, p } = found;
  const place = expected_win_rate < 0.5 ? "is rated below it" : "is not clearly above it in the ranking";
  return `${winner} beats ${loser} head to head, ${formatCount(wins)} to ${formatCount(losses)} (${pValue(p)}), yet ${place}. Its win rate against ${loser} is ${asShare(win_rate.value ?? 0)}, where their ratings predict ${asShare(expected_win_rate)}, because a rating also counts every other opponent.`;
}

export function versusHeadline({ comparisons, reference, by }: VersusReport): string {
  const ahead = comparisons.filter(({ first, better }) => better === first).map(({ first }) => first);
  if (ahead.length > 0)
    return asOpinionOf(by, `${listed(ahead)} ${ahead.length === 1 ? "does" : "do"} clearly better than ${reference}`);
  if (comparisons.every(({ better }) => better === reference))
    return asOpinionOf(by, `${reference} does clearly better than every model that it met`);
  return asOpinionOf(by, `${by === null ? "No" : "no"} model does clearly better than ${reference}`);
}

export function gradesHeadline(report: GradesReport): string {
  const isGraded = report.models.some(({ mean }) => mean.value !== null);
  const [what, format, comparisons] = isGraded
    ? ["mean grade", asGrade, report.comparisons]
    : ["accuracy", asShare, report.accuracy_comparisons];
  const known = report.models.flatMap(({ name, mean, accuracy }) => {
    const { value } = isGraded ? mean : accuracy;
    return value === null ? [] : [{ name, value }];
  });
  const [best] = known;
  if (!best) return "Every grading failed";
  const [value, level] = [format(best.value), known.filter((model) => model.value === best.value)];
  const caveat =
    comparisons.length > 0 ? unlessClose(closeToBest(comparisons), "above", "but is") : ", among too many to test";
  const alone = isGraded ? `has a mean grade of ${value}` : `gets ${value} of exact answers right`;
  const several =
    level.length > 1 ? `share the highest ${what}, ${value}` : `has the highest ${what}, ${value}${caveat}`;
  const claim = `${listed(level.map(({ name }) => name))} ${known.length === 1 ? alone : several}`;
  return isGraded ? asOpinionOf(report.by, claim) + unlessPeopleDiffer(best.name, report.models) : claim;
}

export function rewardsHeadline({ judges, comparisons, best_of_n }: RewardsReport): string {
  const [section] = best_of_n;
  const [picker] = section?.judges ?? [];
  if (section && picker?.shared_accuracy.value != null && picker.accuracy.value !== null && picker.chance !== null) {
    const caveat = unlessClose(closeToBest(section.comparisons), "more often than");
    return `${picker.name} picks a best response ${asShare(picker.accuracy.value)} of the time, where chance is ${asShare(picker.chance)}${caveat}`;
  }
  const [best] = judges;
  return best?.shared_accuracy.value != null && best.accuracy.value !== null
    ? `${best.name} prefers the gold winner ${asShare(best.accuracy.value)} of the time${unlessClose(closeToBest(comparisons), "more often than")}`
    : "The judges cannot be ranked yet";
}

export function judgesHeadline({ judges, comparisons }: JudgeReport): string {
  const [best] = judges.filter(({ accuracy }) => accuracy.value !== null);
  const [, second] = judges.filter(({ shared_accuracy }) => shared_accuracy.value !== null);
  if (!best) return "No judge has answered a gold pair yet";
  const { value } = best.shared_accuracy;
  if (value === null) return "The judges share no gold pairs, so they cannot be ranked";
  if (!second) return `${best.name} agrees with gold ${asShare(value)} of the time`;
  if (second.shared_accuracy.value === value) return `${best.name} and ${second.name} agree with gold equally often`;
  return `${best.name} agrees with gold most${unlessClose(closeToBest(comparisons), "more than")}`;
}
