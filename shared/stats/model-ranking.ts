// A ranking from any games. Where Bradley and Terry's model has no finite answer, it says what the votes do show.
import { groupBy } from "../group.ts";
import { BLOCKS, type Fit, fitBradleyTerry, type Rating } from "./bradley-terry.ts";
import { Chains } from "./chains.ts";
import { type Estimate, noEstimate } from "./estimate.ts";
import { type Games, playersOf, rowsBy } from "./games.ts";
import type { Gap } from "./gaps.ts";
import { WinRecord } from "./win-record.ts";

/** Ratings closer than this share a rank. */
const SAME_ELO = 1e-4;
const ALPHABET = new Intl.Collator("en");

export interface RankedModel extends ReturnType<WinRecord["figures"]> {
  name: string;
  /** Null outside the first group. */
  elo: Estimate;
  /** One more than the models that the votes put above it. Null if none links it to the first group. */
  rank: number | null;
  /** From 1, the largest first. A chain of wins or ties leads from each model of a group to every other. */
  group: number;
  /** Among its group alone, so not comparable with another group's. */
  group_elo: Estimate;
  swings: Rating["swings"];
  /** How many models are in groups above its own. */
  above: number;
}

export interface Ranking {
  standings: RankedModel[];
  /** Fitted on the first group. */
  style: Estimate[];
  /** How many Elo points one model is above another. Null unless they are in one group. */
  gapOf(one: RankedModel, other: RankedModel): Gap | null;
}

const noSwings = (): Float64Array => new Float64Array(BLOCKS);

const countOf = <Item>(items: readonly Item[], test: (item: Item) => boolean): number =>
  items.reduce((count, item) => count + Number(test(item)), 0);

function whyUnrated({ wins, ties, losses }: ReturnType<WinRecord["figures"]>, isLinked: boolean): string {
  if (!isLinked) return "No chain of comparisons links it to the ranked models.";
  if (ties + losses === 0) return "It won every vote, so its rating has no upper bound.";
  if (ties + wins === 0) return "It lost every vote, so its rating has no lower bound.";
  return "Every vote across the gap to the next models went one way, so that gap has no finite rating.";
}

/** `fitOf` rates the models of one group from the games among them. */
export function rankModels(games: Games, fitOf: (games: Games) => Fit = fitBradleyTerry): Ranking {
  const { rows, wins, ties, losses, names } = games;
  const { players, placeOf } = playersOf(games);
  const placeOfA = (row: number): number => placeOf[games.a[row] as number] as number;
  const placeOfB = (row: number): number => placeOf[games.b[row] as number] as number;
  const records = players.map((model) => new WinRecord(model));
  for (const row of rows) {
    records[placeOfA(row)]?.add(games, row);
    records[placeOfB(row)]?.add(games, row);
  }
  const over = new Chains(players.length, (link) => {
    for (const row of rows) {
      if (wins[row] || ties[row]) link(placeOfA(row), placeOfB(row));
      if (losses[row] || ties[row]) link(placeOfB(row), placeOfA(row));
    }
  });
  const met = new Chains(players.length, (link) => {
    for (const row of rows) {
      link(placeOfA(row), placeOfB(row));
      link(placeOfB(row), placeOfA(row));
    }
  });
  const models = records
    .map((record, place) => ({ place, name: names[players[place] as number] as string, record: record.figures() }))
    .sort((one, other) => other.record.win_rate.n - one.record.win_rate.n || ALPHABET.compare(one.name, other.name));
  const places = models.map(({ place }) => place);

  // A group is known by its head, the member with the most votes.
  const headOf = players.map(
    (_, place) => places.find((other) => over.leads(place, other) && over.leads(other, place)) as number,
  );
  const within = rowsBy(rows, (row) =>
    headOf[placeOfA(row)] === headOf[placeOfB(row)] ? headOf[placeOfA(row)] : null,
  );
  const groups = [...groupBy(models, ({ place }) => headOf[place] as number)]
    .map(([head, members]) => {
      const own = within.get(head);
      const linked = countOf(places, (other) => met.leads(head, other));
      return { head, members, linked, fit: own && fitOf({ ...games, rows: own }) };
    })
    .sort((one, other) => other.members.length - one.members.length || other.linked - one.linked);

  const standings = groups.flatMap(({ head, members, fit }, group) => {
    const elos = [...(fit?.ratings.values() ?? [])].map(({ elo }) => elo.value ?? 0);
    const above = countOf(places, (other) => over.leads(other, head)) - members.length;
    const isLinked = met.leads(head, groups[0]?.head ?? head);
    return members.map(({ place, name, record }): RankedModel => {
      const { wins, ties, losses, win_rate } = record;
      const unrated = noEstimate(whyUnrated(record, isLinked), win_rate.n, win_rate.prompts);
      const { elo, swings } = fit?.ratings.get(players[place] as number) ?? { elo: unrated, swings: noSwings };
      const level = (elo.value ?? 0) + SAME_ELO;
      return {
        name,
        wins,
        ties,
        losses,
        win_rate,
        elo: group === 0 ? elo : unrated,
        rank: isLinked ? 1 + above + countOf(elos, (other) => other > level) : null,
        group: group + 1,
        group_elo: elo,
        swings,
        above,
      };
    });
  });
  const last = models.length + 1;
  const gap = (one: RankedModel, other: RankedModel): number =>
    Math.trunc(((other.group_elo.value ?? 0) - (one.group_elo.value ?? 0)) / SAME_ELO);
  standings.sort(
    (one, other) =>
      (one.rank ?? last + one.group) - (other.rank ?? last + other.group) ||
      (one.group === other.group ? gap(one, other) : 0) ||
      (other.win_rate.value ?? 0) - (one.win_rate.value ?? 0),
  );
  const numbers = new Map(names.map((name, model) => [name, model]));
  const numberOf = ({ name }: RankedModel): number => numbers.get(name) as number;
  const gapOf: Ranking["gapOf"] = (one, other) =>
    (one.group === other.group && groups[one.group - 1]?.fit?.gapOf(numberOf(one), numberOf(other))) || null;
  return { standings, style: groups[0]?.fit?.style ?? [], gapOf };
}
