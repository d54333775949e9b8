import { count, eq, isNotNull, max, sum } from "drizzle-orm";
import type { JudgeReport, JudgeScore } from "../../../../shared/api/judges.ts";
import { REJECTIONS } from "../../../../shared/api/runs.ts";
import type { Project } from "../../../core/project/lock.ts";
import { requireRelease } from "../../../core/project/releases.ts";
import type { Reader } from "../../../db/database.ts";
import { ANSWERED } from "../../ai/runs/calls.ts";
import { compareJudges, rankable, sharedItems } from "../models/shared-items.ts";
import { filterPanel, sourcesOf } from "../models/sources.ts";
import { byName } from "../people/agreement.ts";
import { funnelOf } from "../people/gold.ts";
import { markJudges } from "./marking.ts";
import { Scorecard } from "./scorecard.ts";

const STOPPED_EARLY =
  "It was run only to filter, so which pairs it answered depends on other verdicts. Run it on gold to score it.";

const NEVER_ANSWERED = "Every call to it has failed, which points to its set-up. Its run says what to change.";

/** The project's calls, counted by judge and by how they ended. */
function callTotals(reader: Reader, project: Project) {
  const { judgeId, status, replaced, cost, pairId, projectId } = reader.tables.calls;
  return reader
    .select({ judgeId, status, replaced, calls: count(), cost: sum(cost), lastPairId: max(pairId) })
    .from(reader.tables.calls)
    .where(eq(projectId, project.id))
    .groupBy(judgeId, status, replaced)
    .orderBy(status);
}

/** A release freezes only its winners, so figures that need the project's other labels are left out for it. */
export async function judgeReport(reader: Reader, project: Project, releaseName?: string): Promise<JudgeReport> {
  const release = releaseName === undefined ? undefined : await requireRelease(reader, project, releaseName);
  const called = await callTotals(reader, project);
  const sources = await sourcesOf(reader, project, ({ id, kind }) =>
    called.some(({ judgeId, lastPairId }) => judgeId === id && Boolean(lastPairId) === (kind === "verdicts")),
  );
  const cards = sources.map((source) => new Scorecard(source));
  const { goldPrompts, runIds, ceiling } = await markJudges(reader, project, cards, release);
  const gold = goldPrompts.length;

  const whyUnscored = ({ judge, isUnfinished }: Scorecard): string | undefined => {
    const own = called.filter(({ judgeId }) => judgeId === judge.id);
    if (own.length > 0 && !own.some(({ status }) => ANSWERED.includes(status))) return NEVER_ANSWERED;
    return isUnfinished ? STOPPED_EARLY : undefined;
  };
  const ranked = rankable(cards.filter((card) => !whyUnscored(card)));
  const shared = sharedItems([...goldPrompts.keys()], ranked)();
  for (const { shared: share, answered } of ranked)
    for (const pair of shared)
      share.add({ place: goldPrompts[pair] as number }, answered.right.at(pair), answered.given.at(pair));
  const rankOf = (card: Scorecard): number => card.shared.estimate("").value ?? -1;
  cards.sort((first, second) => rankOf(second) - rankOf(first) || byName(first.judge, second.judge));

  const panel = release
    ? release.manifest.filters.flatMap(({ judges }) => judges)
    : await filterPanel(reader, project, runIds);
  const judges = cards.map((card): JudgeScore => {
    const { judge } = card;
    const own = called.filter(({ judgeId }) => judgeId === judge.id);
    const latest = own.filter(({ replaced }) => replaced === 0);
    const score = card.score(gold);
    const reason = whyUnscored(card);
    const blank = new Scorecard(judge).score(gold);
    return {
      ...(reason ? { ...blank, coverage: score.coverage, accuracy: { ...blank.accuracy, reason } } : score),
      unscored: reason === STOPPED_EARLY,
      helped_filter: judge.kind === "verdicts" && panel.includes(judge.name),
      cost: own.some(({ cost }) => cost !== null) ? own.reduce((total, { cost }) => total + Number(cost), 0) : null,
      statuses: Object.fromEntries(latest.map((row) => [row.status, row.calls])),
      asked_again: own
        .filter(({ replaced, status }) => replaced > 0 && !REJECTIONS.includes(status))
        .reduce((total, { calls }) => total + calls, 0),
    };
  });
  const funnel = release?.manifest.funnel ?? (await funnelOf(reader, project, isNotNull(reader.tables.pairs.easySide)));
  return {
    gold,
    shared_pairs: shared.length,
    judges,
    comparisons: compareJudges(
      cards
        .filter((card) => ranked.includes(card))
        .map(({ judge, answered }) => ({
          ...judge,
          creditOn: (pair) => (answered.has(pair) ? answered.shareRight(pair) : null),
        })),
      goldPrompts,
    ),
    human_ceiling: ceiling,
    filter_overturned: funnel.easy_overturned,
  };
}
