import type { Comparison } from "../api/endpoint.ts";
import type { GradesReport, ModelsReport, Opinion, PeoplesRank, VersusReport } from "../api/models.ts";
import { groupBy } from "../group.ts";
import { asElo, asEloGap, asGradeGap, asReward, asShare, STYLE_NAMES, turnName } from "../wording/models.ts";
import {
  COEFFICIENT,
  COUNT,
  estimateAs,
  numberAs,
  P_VALUE,
  POINTS,
  type ReportTable,
  SHARE,
  TEXT,
  tableOf,
} from "./table.ts";

const ELO = estimateAs(asElo);
const RECORD = { win_rate: SHARE, wins: COUNT, ties: COUNT, losses: COUNT };

const named = <Row extends { name: string }>(models: Row[]) => models.map((row) => ({ ...row, model: row.name }));

const byCategory = <Group extends { name: string }>(models: { name: string; by_category: Group[] }[]) =>
  models.flatMap(({ name, by_category }) => by_category.map((row) => ({ ...row, model: name, category: row.name })));

type Judged = { by: string | null; opinion: Opinion | null };

/** A file travels without its page, so every row of a judge's figures says whose opinion it is. */
export function withOpinion<Report extends Judged>(
  tables: Record<string, (report: Report) => ReportTable>,
  notOpinion: string[] = [],
): Record<string, (report: Report) => ReportTable> {
  const marked = (build: (report: Report) => ReportTable) => (report: Report) => {
    const { columns, rows } = build(report);
    if (!report.opinion) return { columns, rows };
    const { own_models } = report.opinion;
    const isOwn = (name: unknown): boolean => own_models.includes(name as string);
    return {
      columns: { ...columns, opinion_of: TEXT, rates_own_model: TEXT },
      rows: rows.map((row) => ({
        ...row,
        opinion_of: report.by,
        rates_own_model: [row.model, row.opponent, row.reference].some(isOwn),
      })),
    };
  };
  return Object.fromEntries(
    Object.entries(tables).map(([name, build]) => [name, notOpinion.includes(name) ? build : marked(build)]),
  );
}

const PEOPLES_RANK = { people_rank: TEXT, people_elo: ELO };

const ranksOf = (row: { rank_range: ModelsReport["models"][number]["rank_range"]; people: PeoplesRank | null }) => ({
  best_rank: row.rank_range?.best,
  worst_rank: row.rank_range?.worst,
  people_rank: row.people?.rank,
  people_elo: row.people?.elo,
});

function gapTable(comparisons: Comparison[], difference: typeof ELO) {
  const rows = comparisons.map((row) => ({
    ...row,
    model: row.first,
    opponent: row.second,
    p_holm: row.p,
    clearly_better: row.better,
  }));
  return tableOf(rows, { model: TEXT, opponent: TEXT, difference, p_holm: P_VALUE, clearly_better: TEXT });
}

/** A row for each model in each group that it was ranked in, in the leaderboard's order. */
function eloBy({ models }: ModelsReport, groups: ModelsReport["by_task"]) {
  const all = groups.flatMap((group) => named(group.models).map((row) => ({ ...row, group: group.name })));
  const byModel = groupBy(all, ({ model }) => model);
  const rows = models.flatMap(({ name }) => byModel.get(name) ?? []);
  return tableOf(rows, { model: TEXT, group: TEXT, rank: TEXT, elo: ELO });
}

export const modelTables = {
  leaderboard({ models, opinion }: ModelsReport): ReportTable {
    const rows = named(models).map((row) => ({ ...row, ...ranksOf(row) }));
    const columns = { rank: TEXT, model: TEXT, elo: ELO, best_rank: TEXT, worst_rank: TEXT, ...RECORD };
    return { rows, columns: { ...columns, ...(opinion?.people && PEOPLES_RANK) } };
  },
  style: ({ style }: ModelsReport) =>
    tableOf(
      style?.map(({ name, effect }) => ({ controlled_for: STYLE_NAMES[name], elo_for_a_typical_lead: effect })) ?? [],
      { controlled_for: TEXT, elo_for_a_typical_lead: estimateAs(asEloGap) },
    ),
  win_matrix: ({ matrix }: ModelsReport) =>
    tableOf(
      matrix.map((row) => ({ ...row, model: row.first, opponent: row.second })),
      { model: TEXT, opponent: TEXT, ...RECORD },
    ),
  correlations: ({ correlations }: ModelsReport) =>
    tableOf(correlations, { judge: TEXT, spearman: COEFFICIENT, kendall: COEFFICIENT }),
  by_task: (report: ModelsReport) => eloBy(report, report.by_task),
  by_category: (report: ModelsReport) => eloBy(report, report.by_category),
  by_turn: (report: ModelsReport) =>
    eloBy(
      report,
      report.by_turn.map((group) => ({ ...group, name: turnName(group.turn) })),
    ),
  comparisons: ({ comparisons }: ModelsReport) => gapTable(comparisons, estimateAs(asEloGap)),
  contradictions: ({ contradictions }: ModelsReport) =>
    tableOf(
      contradictions.map((row) => ({ ...row, model: row.winner, opponent: row.loser, p_holm: row.p })),
      { model: TEXT, opponent: TEXT, ...RECORD, expected_win_rate: numberAs(asShare), p_holm: P_VALUE },
    ),
};

const DUEL = {
  reference: TEXT,
  win_rate: SHARE,
  reward: estimateAs(asReward),
  much_better: COUNT,
  better: COUNT,
  tie: COUNT,
  worse: COUNT,
  much_worse: COUNT,
  failures: COUNT,
  win_rate_ties_half: SHARE,
};
const PEOPLES_DUEL = { people_reward: DUEL.reward, people_win_rate_ties_half: SHARE };

export const versusTables = {
  models: ({ models, reference, comparisons, opinion }: VersusReport): ReportTable => ({
    rows: named(models).map((row, place) => ({
      ...row,
      ...row.counts,
      reference,
      p_holm: comparisons[place]?.p,
      clearly_better: comparisons[place]?.better,
      people_reward: row.people?.reward,
      people_win_rate_ties_half: row.people?.win_rate_ties_half,
    })),
    columns: { model: TEXT, ...DUEL, p_holm: P_VALUE, clearly_better: TEXT, ...(opinion?.people && PEOPLES_DUEL) },
  }),
  by_category: ({ models, reference }: VersusReport) =>
    tableOf(
      byCategory(models).map((row) => ({ ...row, ...row.counts, reference })),
      { model: TEXT, category: TEXT, ...DUEL },
    ),
};

const GRADES = { mean_grade: COEFFICIENT, failures: COUNT };
const EXACT_ANSWERS = { exact_answers_right: SHARE, none_stated: COUNT };

const graded = <Row extends GradesReport["models"][number]["by_category"][number]>(row: Row) => ({
  ...row,
  mean_grade: row.mean,
  exact_answers_right: row.accuracy,
  none_stated: row.unstated,
});

export const gradeTables = {
  models: ({ models, opinion }: GradesReport): ReportTable => ({
    rows: named(models).map((row) => ({ ...graded(row), ...ranksOf(row) })),
    columns: {
      model: TEXT,
      ...GRADES,
      ...EXACT_ANSWERS,
      best_rank: TEXT,
      worst_rank: TEXT,
      ...(opinion?.people && PEOPLES_RANK),
    },
  }),
  by_turn: ({ models }: GradesReport) =>
    tableOf(
      models.flatMap(({ name, by_turn }) => by_turn.map((row) => ({ ...row, model: name, mean_grade: row.mean }))),
      { model: TEXT, turn: TEXT, ...GRADES },
    ),
  by_category: ({ models }: GradesReport) =>
    tableOf(byCategory(models).map(graded), { model: TEXT, category: TEXT, ...GRADES, ...EXACT_ANSWERS }),
  comparisons: ({ comparisons }: GradesReport) => gapTable(comparisons, estimateAs(asGradeGap)),
  accuracy_comparisons: ({ accuracy_comparisons }: GradesReport) => gapTable(accuracy_comparisons, POINTS),
};
