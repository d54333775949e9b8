// MM-AlignBench's figures: each model against one reference.
import type { Comparison } from "../../../../shared/api/endpoint.ts";
import { type Duel, MARGINS, type VersusReport } from "../../../../shared/api/models.ts";
import { entryOf } from "../../../../shared/group.ts";
import type { PromptInTurn } from "../../../../shared/stats/by-prompt.ts";
import { rowsWhere } from "../../../../shared/stats/games.ts";
import { correctedPs, type Gap, gapOnFisherScale, withUpsets } from "../../../../shared/stats/gaps.ts";
import { SIGNIFICANT } from "../../../../shared/stats/multiple-tests.ts";
import { Proportion } from "../../../../shared/stats/proportion.ts";
import { addAt } from "../../../../shared/stats/symmetric-matrix.ts";
import { WeightedMean } from "../../../../shared/stats/weighted-mean.ts";
import { nameKey } from "../../../../shared/text.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Reader } from "../../../db/database.ts";
import { Refusal } from "../../../errors.ts";
import { byName } from "../people/agreement.ts";
import { type Help, helpFrom, hintSheetFor, type Measure } from "./assist.ts";
import { Ballot, type Margin, type Poll } from "./ballot.ts";
import type { Matches } from "./matches.ts";
import { opinionOf } from "./opinion.ts";
import { namesOf, requireSource, sourcesOf } from "./sources.ts";
import { collectVotes } from "./votes.ts";

const REWARD_PER_STEP = 50;
const MOST_NAMED = 20;
const WINS: Measure = { range: [0, 1], at: (steps) => Number(steps > 0) };
const WINS_AND_HALF_TIES: Measure = { range: [0, 1], at: (steps) => (Math.sign(steps) + 1) / 2 };
const REWARD: Measure = { range: [-2 * REWARD_PER_STEP, 2 * REWARD_PER_STEP], at: (steps) => REWARD_PER_STEP * steps };

/** One model's votes against the reference. A failure earns what a tie does, as in the benchmark, but is counted apart. */
class Tally {
  private readonly counts = { much_better: 0, better: 0, tie: 0, worse: 0, much_worse: 0 };
  private readonly wins = new Proportion();
  private readonly winsAndHalfTies = new Proportion();
  readonly reward = new WeightedMean(2 * REWARD_PER_STEP);
  private failures = 0;
  private votes = 0;

  /** `steps` is the margin from the model's side. */
  add(prompt: PromptInTurn, steps: Margin, weight: number): void {
    if (steps === null) this.failures += 1;
    else this.counts[MARGINS[2 - steps] ?? "tie"] += 1;
    this.votes += 1;
    this.wins.add(prompt, steps !== null && steps > 0 ? weight : 0, weight);
    if (steps !== null) this.winsAndHalfTies.add(prompt, weight * WINS_AND_HALF_TIES.at(steps), weight);
    this.reward.add(prompt, REWARD_PER_STEP * (steps ?? 0), weight);
  }

  duel(name: string): Duel {
    const { counts, failures, wins, reward, votes } = this;
    return {
      name,
      counts,
      failures,
      win_rate: { ...wins.estimate(""), n: votes },
      win_rate_ties_half: { ...this.winsAndHalfTies.estimate("Every answer is a failure."), n: votes - failures },
      reward: reward.estimate(""),
    };
  }
}

/** Every model that is in a pair, the one with the most votes first. */
function modelsByVotes({ games: { a, b, names }, forEachVote }: Poll, all: Int32Array): string[] {
  const counts = new Int32Array(names.length);
  forEachVote(all, (match) => {
    addAt(counts, a[match] as number, 1);
    addAt(counts, b[match] as number, 1);
  });
  return names
    .map((name, model) => ({ name, votes: counts[model] as number }))
    .sort((one, other) => other.votes - one.votes || byName(one, other))
    .map(({ name }) => name);
}

function requireModel(models: string[], name: string): string {
  const model = models.includes(name) ? name : models.find((each) => nameKey(each) === nameKey(name));
  if (model !== undefined) return model;
  const known = `${models.slice(0, MOST_NAMED).join(", ")}${models.length > MOST_NAMED ? ", and more" : ""}`;
  throw new Refusal(
    "not_found",
    `No pair sets "${name}" against another model.${known && ` The models are: ${known}.`}`,
  );
}

/** Each model's reward against 0, as one family of tests. */
function comparisonsOf(models: { duel: Duel; gap: Gap | null }[], reference: string): Comparison[] {
  const ps = correctedPs(models.map(({ gap }) => gap));
  return models.map(({ duel: { name, reward } }, place) => {
    const p = ps[place] as number;
    const better = p >= SIGNIFICANT ? null : (reward.value ?? 0) > 0 ? name : reference;
    return { first: name, second: reference, difference: reward, p, better };
  });
}

export function versusOf(
  poll: Poll,
  matches: Matches,
  asked: string | undefined,
  help?: Help,
): Omit<VersusReport, "much_better_from" | "opinion"> {
  const { basis } = poll;
  const { rows, prompt, a, b, names } = matches.table();
  const references = modelsByVotes(poll, rows);
  const [reference = ""] = asked === undefined ? references : [requireModel(references, asked)];

  const ours = names.indexOf(reference);
  const against = rowsWhere(rows, (match) => !basis.reason && (a[match] === ours || b[match] === ours));
  const tallies = new Map<number, { all: Tally; byCategory: Map<string, Tally> }>();
  poll.forEachVote(against, (match, margin, weight) => {
    const [model, steps] = a[match] === ours ? [b[match], margin && -margin] : [a[match], margin];
    const { all, byCategory } = entryOf(tallies, model as number, () => ({ all: new Tally(), byCategory: new Map() }));
    const [inTurn, category] = [{ place: prompt[match] as number }, matches.category.at(match)];
    all.add(inTurn, steps, weight);
    if (category !== null) entryOf(byCategory, category, () => new Tally()).add(inTurn, steps, weight);
  });
  const narrow = help?.against(ours);
  const models = [...tallies]
    .map(([model, { all, byCategory }]) => {
      const plain = all.duel(names[model] as string);
      const measures = { reward: REWARD, win_rate: WINS, win_rate_ties_half: WINS_AND_HALF_TIES };
      const duel = { ...plain, ...narrow?.(model, plain, measures) };
      const by_category = [...byCategory].map(([category, tally]) => tally.duel(category)).sort(byName);
      const gap =
        duel.reward === plain.reward ? withUpsets(all.reward.gap()) : gapOnFisherScale(duel.reward, 0, REWARD.range[1]);
      return { duel: { ...duel, by_category, people: null }, gap };
    })
    .sort(
      ({ duel: one }, { duel: other }) => (other.reward.value ?? 0) - (one.reward.value ?? 0) || byName(one, other),
    );
  return {
    ...basis,
    ...(models.length > 0
      ? poll.sizeOf(against)
      : { reason: basis.reason ?? `No pair with ${reference} has a vote yet.` }),
    reference: reference || null,
    references,
    ...(help && { assist: help.summary() }),
    models: models.map(({ duel }) => duel),
    comparisons: comparisonsOf(models, reference),
  };
}

export async function versusReport(
  reader: Reader,
  project: Project,
  options: { by?: string; reference?: string; assist?: string },
): Promise<VersusReport> {
  const sources = await sourcesOf(reader, project);
  const sheet = hintSheetFor(sources, options);
  const judge = options.by === undefined ? null : requireSource(sources, options.by);
  const ballot = new Ballot(judge, project.scale);
  const ofPeople = judge && new Ballot(null, project.scale);
  const matches = await collectVotes(reader, project, ofPeople ? [ballot, ofPeople] : [ballot], false, sheet);
  const poll = ballot.close(matches, sources);
  const help = sheet && (await helpFrom(reader, project, sheet, matches, poll));
  const report = versusOf(poll, matches, options.reference, help);
  const { reference } = report;
  const people = ofPeople && reference !== null ? versusOf(ofPeople.close(matches, sources), matches, reference) : null;
  const peoples = new Map(people?.models.map(({ by_category: _, people: __, ...duel }) => [duel.name, duel]));
  const models = report.models.map((model) => ({ ...model, people: peoples.get(model.name) ?? null }));
  const rated = [...namesOf(models), reference ?? ""];
  const opinion = await opinionOf(reader, project, judge, rated, models.some((model) => model.people) ? people : null);
  return { ...report, models, opinion, much_better_from: ballot.muchBetterFrom };
}
