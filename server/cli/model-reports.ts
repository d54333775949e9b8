import {
  type BestOfN,
  type GradesReport,
  MARGINS,
  type ModelsReport,
  type RewardsReport,
  type VersusReport,
} from "../../shared/api/models.ts";
import { rewardTables } from "../../shared/report-tables/judges.ts";
import { gradeTables, modelTables, versusTables } from "../../shared/report-tables/models.ts";
import { estimateAs, type ReportTable, SHARE } from "../../shared/report-tables/table.ts";
import type { Estimate } from "../../shared/stats/estimate.ts";
import { describeAssist } from "../../shared/wording/assist.ts";
import {
  describeContradiction,
  gradesDoubt,
  gradesHeadline,
  rankingDoubt,
  rankingHeadline,
  rewardsHeadline,
  versusHeadline,
} from "../../shared/wording/headlines.ts";
import {
  asElo,
  asGrade,
  asReward,
  asShare,
  describeBasis,
  describeGraded,
  describeMargins,
  describeOpinion,
  describeSets,
  type Format,
  TRUTH_NAMES,
  turnName,
} from "../../shared/wording/models.ts";
import { formatCount, plural } from "../../shared/wording/numbers.ts";
import { blocks, type GridCell, grid, printed } from "./report-text.ts";
import { cell, table } from "./run.ts";

/** A wider win matrix would wrap; `--json` has all of it. */
const MOST_IN_MATRIX = 12;

const bare = (estimate: Estimate | undefined, format: Format): string =>
  estimate?.value == null ? "-" : format(estimate.value);

function whyEmpty({ reason, by, judges }: ModelsReport | VersusReport): string {
  return `${reason}${by === null && judges.length > 0 ? ` To use a judge, add --by and one of: ${judges.join(", ")}.` : ""}`;
}

/** The tests behind a headline: the best against its nearest rivals. `--json` has more. */
function gapsFromBest({ columns, rows }: ReturnType<typeof modelTables.comparisons>): string {
  const ofBest = rows.filter(({ model }) => model === rows[0]?.model);
  return printed({ columns, rows: ofBest.slice(0, MOST_IN_MATRIX) });
}

function winMatrix({ models, matrix }: ModelsReport): string {
  const top = models.slice(0, MOST_IN_MATRIX).map(({ name }) => name);
  const shareOf = (row: string, column: string): string => {
    const met = matrix.find(
      ({ first, second }) => (first === row && second === column) || (first === column && second === row),
    );
    return bare(met?.win_rate, (value) => asShare(met?.first === row ? value : 1 - value));
  };
  return table([
    ["win rate of row against column", ...top.map((_, place) => `(${place + 1})`)],
    ...top.map((row, place) => [`(${place + 1}) ${row}`, ...top.map((column) => shareOf(row, column))]),
  ]);
}

export function describeModels(report: ModelsReport): string {
  const { models, correlations } = report;
  if (models.length === 0) return whyEmpty(report);
  const eloBy = (field: "task" | "category" | "turn"): string =>
    grid(
      `Elo by ${field}`,
      modelTables[`by_${field}`](report).rows.map(({ model, group, elo, rank }) => [
        model,
        group,
        elo.value === null && rank ? `rank ${rank}` : bare(elo, asElo),
      ]),
    );
  return blocks(
    `${rankingHeadline(report)}.`,
    describeOpinion(report),
    report.bias,
    rankingDoubt(report),
    printed(modelTables.leaderboard(report)),
    report.contradictions.map(describeContradiction).join("\n"),
    models
      .filter(({ elo }) => elo.value === null)
      .map(
        ({ name, elo, group, group_elo }) =>
          `${name}: ${elo.reason}${group_elo.value === null ? "" : ` Within group ${group}: ${estimateAs(asElo).print(group_elo, {})}.`}`,
      )
      .join("\n"),
    report.assist ? describeAssist(report.assist, "models") : null,
    `${describeBasis(report)} ${report.prompts > 1 ? "Intervals are 95%, with the prompt as the unit." : "An interval needs at least two prompts."}`,
    printed(modelTables.style(report)),
    gapsFromBest(modelTables.comparisons(report)),
    winMatrix(report),
    eloBy("task"),
    eloBy("category"),
    eloBy("turn"),
    correlations.length > 0 && `Each judge's ranking against people's:\n${printed(modelTables.correlations(report))}`,
    correlations
      .flatMap(({ judge, spearman }) => (spearman.value === null ? [`${judge}: ${spearman.reason}`] : []))
      .join("\n"),
  );
}

/** In files `win_rate` is MM-AlignBench's, for the programs that read it. In words it always takes a tie as half. */
function withSpokenNames({ columns, rows }: ReportTable): ReportTable {
  return {
    columns: { ...columns, outright_wins: SHARE },
    rows: rows.map((row) => ({
      ...row,
      outright_wins: row.win_rate,
      win_rate: row.win_rate_ties_half,
    })),
  };
}

export function describeVersus(report: VersusReport): string {
  const { models } = report;
  if (models.length === 0) return whyEmpty(report);
  const figures = withSpokenNames(versusTables.models(report));
  const besidePeople = report.opinion?.people ? ["people_reward"] : [];
  return blocks(
    `${versusHeadline(report)}.`,
    describeOpinion(report),
    report.bias,
    printed(figures, "model", "reference", "reward", ...besidePeople, "win_rate", "p_holm", "clearly_better"),
    printed(figures, "model", "outright_wins", ...MARGINS, "failures"),
    grid(
      "win rate, reward",
      versusTables
        .by_category(report)
        .rows.map((row) => [
          row.model,
          row.category,
          `${bare(row.win_rate_ties_half, asShare)}, ${bare(row.reward, asReward)}`,
        ]),
    ),
    report.assist ? describeAssist(report.assist, "versus") : null,
    `${describeBasis(report)}\n${describeMargins(report)}`,
  );
}

export function describeGrades(report: GradesReport): string {
  const { models, by } = report;
  if (models.length === 0) return "No response of a named model has a grade, or a prompt with an exact answer.";
  const byCategory = (title: string, field: "mean" | "accuracy", format: Format): string => {
    const known = gradeTables.by_category(report).rows.filter((row) => row[field].value !== null);
    return grid(
      title,
      known.map((row) => [row.model, row.category, bare(row[field], format)]),
    );
  };
  return blocks(
    `${gradesHeadline(report)}.`,
    describeOpinion(report),
    gradesDoubt(report),
    by !== null &&
      printed(
        gradeTables.models(report),
        "model",
        "mean_grade",
        "best_rank",
        "worst_rank",
        "failures",
        ...(report.opinion?.people ? ["people_rank", "people_elo"] : []),
      ),
    gapsFromBest(gradeTables.comparisons(report)),
    grid(
      "mean grade",
      gradeTables.by_turn(report).rows.map(({ model, turn, mean }) => [model, turnName(turn), bare(mean, asGrade)]),
    ),
    byCategory("mean grade", "mean", asGrade),
    models.some(({ accuracy }) => accuracy.value !== null) &&
      printed(gradeTables.models(report), "model", "exact_answers_right", "none_stated"),
    gapsFromBest(gradeTables.accuracy_comparisons(report)),
    byCategory("exact answers right", "accuracy", asShare),
    describeGraded(report),
  );
}

function describeBestOfN(section: BestOfN): string {
  const { truth, ceiling, correlation } = section;
  const picks = rewardTables.best_of_n({ best_of_n: [section] });
  const curves = [...picks.rows, { judge: "(a perfect pick)", curve: ceiling }];
  const worths = curves.flatMap(({ judge, curve }) =>
    curve.map(({ n, worth }): GridCell => [judge, `N=${n}`, bare(worth, asShare)]),
  );
  return blocks(
    `Best of N, against ${TRUTH_NAMES[truth]}: ${describeSets(section)}`,
    printed(picks, "judge", "accuracy", "chance", "pairwise_accuracy", "gain", "gain_at", "failures"),
    grid("worth of the pick", worths, 1),
    `Correlation of the gain with accuracy on gold: ${correlation.value === null ? `none. ${correlation.reason}` : cell(correlation, "coefficient")}`,
  );
}

export function describeRewards(report: RewardsReport): string {
  const { gold, shared_pairs, macro_over, judges, best_of_n } = report;
  if (judges.length === 0) return "The project has no verdicts or scores.";
  const onGold = rewardTables.on_gold(report);
  return blocks(
    `${rewardsHeadline(report)}.`,
    printed(onGold, "judge", "kind", "accuracy", "macro_accuracy", "all_pairs_accuracy", "failures"),
    gold > 0
      ? `${plural(gold, "gold pair")}; ranked on the ${formatCount(shared_pairs)} that the judges share. Macro is the mean over each ${macro_over}.`
      : "There is no gold yet.",
    judges.some((judge) => judge.helped_filter) && "* helped to filter, which lowers its score on gold.",
    gold > 0 &&
      judges
        .flatMap(({ name, accuracy }) => (accuracy.value === null ? [`${name}: ${accuracy.reason}`] : []))
        .join("\n"),
    ...best_of_n.map(describeBestOfN),
    best_of_n.length === 0 &&
      "Best of N needs a judge's answers on responses that people ranked, that have an exact answer, or of which one wins all its gold pairs.",
  );
}
