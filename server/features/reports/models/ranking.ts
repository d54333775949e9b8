import { MODELS_IN_MATRIX, type ModelsReport, STYLE_MEASURES } from "../../../../shared/api/models.ts";
import { RANKING_PARTS, type RankingPart } from "../../../../shared/ranking-parts.ts";
import { noEstimate } from "../../../../shared/stats/estimate.ts";
import { type Games, playersOf, rowsBy, votesIn } from "../../../../shared/stats/games.ts";
import { compareModels, contradictions, HeadToHead } from "../../../../shared/stats/model-comparisons.ts";
import { rankModels } from "../../../../shared/stats/model-ranking.ts";
import { rankingAgreement, resampled } from "../../../../shared/stats/ranking-agreement.ts";
import { formatCount } from "../../../../shared/wording/numbers.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Reader } from "../../../db/database.ts";
import { byName } from "../people/agreement.ts";
import { helpFrom, hintSheetFor } from "./assist.ts";
import { Ballot } from "./ballot.ts";
import type { Column } from "./column.ts";
import type { Matches } from "./matches.ts";
import { opinionOf, peoplesRanks } from "./opinion.ts";
import { namesOf, requireSource, type Source, sourcesOf } from "./sources.ts";
import { collectVotes } from "./votes.ts";

/** The fit takes time in proportion to the cube of this. */
export const MOST_MODELS = 500;
const MOST_CONTRADICTIONS = 20;
const PEOPLE_BIASED = "People's ranking lacks the easy pairs until the audit has labels.";

type Slice = Omit<ModelsReport["by_turn"][number], "turn">;

/** `listed` are the models to cover: the first few of those that `direct` knows, or all. */
function winMatrix(direct: HeadToHead, listed: string[]): ModelsReport["matrix"] {
  return listed.flatMap((first, place) =>
    listed.slice(place + 1).flatMap((second, step) => {
      const record = direct.record(place, place + 1 + step);
      return record ? [{ first, second, ...record }] : [];
    }),
  );
}

/** A ranking of its own for each value in `column`. */
function slices<Key>(games: Games, column: Column<Key | null>): [Key, Slice][] {
  return [...rowsBy(games.rows, (row) => column.at(row))].map(([key, rows]) => {
    const own = { ...games, rows };
    const models = rankModels(own).standings.map(({ name, elo, rank }) => ({ name, elo, rank }));
    return [key, { votes: votesIn(own), models }];
  });
}

export function rankBy(ballot: Ballot, matches: Matches, sources: Source[]) {
  const poll = ballot.close(matches, sources);
  const { basis, games: all } = poll;
  const models = playersOf(all).players.length;
  if (models > MOST_MODELS)
    basis.reason = `The votes name ${formatCount(models)} models, and at most ${MOST_MODELS} can be ranked.`;
  const games = basis.reason === null ? all : { ...all, rows: new Int32Array() };
  return { poll, basis, games, ...rankModels(games) };
}
type Ranked = ReturnType<typeof rankBy>;

function correlationsOf(
  [ofPeople, ...ofJudges]: Ballot[],
  rankingOf: (ballot: Ballot) => Ranked,
): ModelsReport["correlations"] {
  const people = rankingOf(ofPeople as Ballot);
  if (people.standings.length === 0) return [];
  const ours = resampled(people.standings);
  return ofJudges
    .map((ballot) => {
      const { basis, standings } = rankingOf(ballot);
      const unfit = basis.reason ?? basis.bias ?? (people.basis.bias && PEOPLE_BIASED);
      const agreement = unfit
        ? { spearman: noEstimate(unfit), kendall: noEstimate(unfit) }
        : rankingAgreement(ours, resampled(standings));
      return { judge: basis.by ?? "", ...agreement };
    })
    .sort((one, other) => (other.spearman.value ?? -2) - (one.spearman.value ?? -2));
}

export async function modelsReport(
  reader: Reader,
  project: Project,
  { by, assist, style, part }: { by?: string; assist?: string; style?: boolean; part?: RankingPart },
): Promise<ModelsReport> {
  const sources = await sourcesOf(reader, project);
  const sheet = hintSheetFor(sources, { assist, by });
  const chosen = by === undefined ? null : requireSource(sources, by);
  const isAsked = (each: RankingPart): boolean => part === undefined || part === each;
  const judges = namesOf(sources).map((name) => requireSource(sources, name));
  const voters = isAsked("correlations") ? [null, ...judges] : [...new Set([null, chosen])];
  const ballots = voters.map((source) => new Ballot(source, project.scale));
  const matches = await collectVotes(reader, project, ballots, style, sheet);
  const unaided = rankBy(ballots[voters.indexOf(chosen)] as Ballot, matches, sources);
  const people = chosen ? rankBy(ballots[0] as Ballot, matches, sources) : unaided;
  const rankingOf = (ballot: Ballot): Ranked =>
    ballot.source === chosen ? unaided : ballot.source ? rankBy(ballot, matches, sources) : people;
  const help = sheet && (await helpFrom(reader, project, sheet, matches, unaided.poll));
  const shown = help ? { ...unaided, ...rankModels(unaided.games, help.fitOf) } : unaided;

  const { basis, games, standings } = shown;
  const varies = (column: Column<unknown>): boolean =>
    games.rows.some((row) => column.at(row) !== column.at(games.rows[0] ?? 0));
  const applies: Record<RankingPart, boolean> = {
    leaderboard: true,
    matrix: standings.length > 0,
    correlations: judges.length > 0,
    by_task: varies(matches.task),
    by_category: varies(matches.category),
    by_turn: varies(matches.turn),
  };
  const wants = (each: RankingPart): boolean => applies[each] && isAsked(each);
  const named = (column: Column<string | null>): ModelsReport["by_task"] =>
    slices(games, column)
      .map(([name, slice]) => ({ name, ...slice }))
      .sort(byName);
  const direct = new HeadToHead(games, standings);
  const tests = compareModels(shown, direct);
  const peoplesRank = peoplesRanks(chosen ? people.standings : []);
  const names = namesOf(standings);
  return {
    ...basis,
    ...(help && { assist: help.summary() }),
    opinion: await opinionOf(reader, project, chosen, names, names.some(peoplesRank) ? people.basis : null),
    models: standings.map(({ swings: _, above: __, ...model }, place) => ({
      ...model,
      rank_range: model.elo.low === null ? null : tests.rankRange(place),
      people: peoplesRank(model.name),
    })),
    comparisons: tests.list("Their gap has no finite rating, and they never met.", MODELS_IN_MATRIX),
    // Ratings at equal style are meant to differ from the votes as they were cast.
    contradictions: style ? [] : contradictions(shown, direct, tests).slice(0, MOST_CONTRADICTIONS),
    matrix: wants("matrix") ? winMatrix(direct, part ? names.slice(0, MODELS_IN_MATRIX) : names) : [],
    by_category: wants("by_category") ? named(matches.category) : [],
    by_task: wants("by_task") ? named(matches.task) : [],
    by_turn: (wants("by_turn") ? slices(games, matches.turn) : [])
      .map(([turn, slice]) => ({ turn, ...slice }))
      .sort((one, other) => one.turn - other.turn),
    style: style
      ? STYLE_MEASURES.map((name, place) => ({ name, effect: shown.style[place] ?? noEstimate("No model is rated.") }))
      : null,
    correlations: wants("correlations") ? correlationsOf(ballots, rankingOf) : [],
    parts: RANKING_PARTS.filter((each) => applies[each]),
  };
}
