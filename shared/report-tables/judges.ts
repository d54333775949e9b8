import type { Comparison } from "../api/endpoint.ts";
import type { JudgeReport, Mistakes } from "../api/judges.ts";
import type { RewardsReport } from "../api/models.ts";
import { distinctNames } from "../wording/judges.ts";
import { asShare } from "../wording/models.ts";
import { amount } from "../wording/numbers.ts";
import { COUNT, numberAs, P_VALUE, POINTS, SHARE, TEXT, tableOf } from "./table.ts";

const JUDGE = { print: (name: string, row: Record<string, unknown>) => (row.helped_filter ? `${name} *` : name) };
const FRACTION = numberAs(asShare);

/** Adds `judge`, a name that no other row has, so that a report's tables can be joined on it. */
function named<Row extends { name: string; kind: string }>(judges: Row[]): (Row & { judge: string })[] {
  const names = distinctNames(judges);
  return judges.map((row, place) => ({ ...row, judge: names[place] as string }));
}

const comparisons = (report: { comparisons: Comparison[] }) =>
  tableOf(
    report.comparisons.map(({ first, second, difference, p, better }) => ({
      judge: first,
      opponent: second,
      difference,
      p_holm: p,
      clearly_better: better,
    })),
    { judge: TEXT, opponent: TEXT, difference: POINTS, p_holm: P_VALUE, clearly_better: TEXT },
  );

export const judgeTables = {
  leaderboard: ({ judges }: JudgeReport) =>
    tableOf(named(judges), {
      judge: JUDGE,
      kind: TEXT,
      version: TEXT,
      accuracy: SHARE,
      shared_accuracy: SHARE,
      macro_accuracy: SHARE,
      both_orders_right: SHARE,
      coverage: FRACTION,
      ties: COUNT,
      failures: COUNT,
      cost: numberAs(amount),
      helped_filter: TEXT,
    }),
  by_task: ({ judges }: JudgeReport) =>
    tableOf(
      named(judges).flatMap(({ judge, by_task }) => by_task.map((row) => ({ ...row, judge, task: row.name }))),
      { judge: JUDGE, task: TEXT, accuracy: SHARE },
    ),
  beside_people({ judges, human_ceiling }: JudgeReport) {
    const rows = named(human_ceiling ? judges : []).map(({ judge, left_out, alt_test }) => ({
      ...alt_test,
      judge,
      judge_agrees: left_out.judge,
      people_agree: left_out.people,
    }));
    return tableOf(rows, {
      judge: JUDGE,
      judge_agrees: SHARE,
      people_agree: SHARE,
      passes: TEXT,
      winning_rate: FRACTION,
      annotators: COUNT,
      advantage: FRACTION,
    });
  },
  comparisons,
  bias: ({ judges }: JudgeReport) =>
    tableOf(
      named(judges).map(({ judge, bias }) => ({ ...bias, judge })),
      {
        judge: JUDGE,
        picks_first: SHARE,
        order_flips: SHARE,
        lean_longer: POINTS,
        lean_images: POINTS,
        lean_own_model: POINTS,
      },
    ),
};

export const mistakeTables = {
  /** A row for each pair. Rationales say "left" and "right", so each is given with the order that its author saw. */
  mistakes({ mistakes }: Mistakes) {
    const rows = mistakes.map((mistake) => {
      const { judge, people } = answersOn(mistake);
      return {
        pair_id: mistake.id,
        prompt: mistake.excerpt,
        gold: mistake.winner,
        judge: judge.join("\n"),
        people: people.join("\n"),
      };
    });
    return tableOf(rows, { pair_id: TEXT, prompt: TEXT, gold: TEXT, judge: TEXT, people: TEXT });
  },
};

/** A line for each answer on a pair: who gave it, in which order, what it was and why. */
export function answersOn(
  { verdicts, scores, labels }: Mistakes["mistakes"][number],
  shorten = (rationale: string) => rationale,
): { judge: string[]; people: string[] } {
  const line = (who: string, answer: unknown, why: string): string => `${who}: ${answer ?? "failed"}. ${shorten(why)}`;
  return {
    judge: [
      ...verdicts.map(({ order, winner, rationale }) => line(`judge, order ${order}`, winner, rationale)),
      ...scores.map(({ side, score, rationale }) => line(`judge, of ${side}`, score, rationale)),
    ],
    people: labels.map(({ annotator, shown, rating, rationale }) =>
      line(`${annotator ?? "(unnamed)"}${shown ? `, shown ${shown}` : ""}`, rating, rationale),
    ),
  };
}

const pickers = ({ best_of_n }: Pick<RewardsReport, "best_of_n">) =>
  best_of_n.flatMap(({ truth, judges }) =>
    named(judges).map((row) => ({
      ...row,
      against: truth,
      gain: row.curve.at(-1)?.gain,
      gain_at: row.curve.at(-1)?.n,
    })),
  );

export const rewardTables = {
  on_gold: ({ judges, gold }: RewardsReport) =>
    tableOf(named(gold > 0 ? judges : []), {
      judge: JUDGE,
      kind: TEXT,
      accuracy: SHARE,
      shared_accuracy: SHARE,
      macro_accuracy: SHARE,
      all_pairs_accuracy: SHARE,
      failures: COUNT,
      helped_filter: TEXT,
    }),
  by_group: ({ judges }: RewardsReport) =>
    tableOf(
      named(judges).flatMap(({ judge, by_group }) => by_group.map((row) => ({ ...row, judge, group: row.name }))),
      { judge: JUDGE, group: TEXT, accuracy: SHARE },
    ),
  best_of_n: (report: Pick<RewardsReport, "best_of_n">) =>
    tableOf(pickers(report), {
      against: TEXT,
      judge: JUDGE,
      accuracy: SHARE,
      shared_accuracy: SHARE,
      chance: FRACTION,
      pairwise_accuracy: SHARE,
      gain: POINTS,
      gain_at: COUNT,
      failures: COUNT,
    }),
  gains: (report: RewardsReport) =>
    tableOf(
      pickers(report).flatMap(({ against, judge, curve }) =>
        curve.map((row) => ({ ...row, against, judge, best_of: row.n })),
      ),
      { against: TEXT, judge: JUDGE, best_of: COUNT, worth: SHARE, gain: POINTS },
    ),
  comparisons,
};
