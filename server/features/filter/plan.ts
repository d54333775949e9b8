import { eq } from "drizzle-orm";
import type { FilterOptions, FilterResult } from "../../../shared/api/filter.ts";
import { auditSize, easySideWithout, type Unasked, type Vote } from "../../../shared/ensemble.ts";
import { ORDERS } from "../../../shared/orientation.ts";
import type { Judge } from "../../core/answers/judges.ts";
import { labelsOfPairs } from "../../core/answers/labels.ts";
import { firstVerdicts } from "../../core/answers/verdicts.ts";
import { idsOf, scanPairs } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import { canBeQueued, overlapIn } from "../../core/state/pair-state.ts";
import type { Reader } from "../../db/database.ts";
import type { PanelJudge } from "../../db/schema/judges.ts";
import type { PairPatch } from "../../db/schema/pairs.ts";
import { shuffleKey } from "../../platform/hash.ts";
import type { Choice } from "./choice.ts";

interface Decision {
  pairId: number;
  patch: PairPatch;
  /** Whether the verdicts make it easy or hard. */
  judged: boolean;
  drawn: boolean;
  /** Labels that people would still have to give if the pair were theirs. */
  lacking: number;
  /** A study asks for it whether it is easy or not. */
  inStudy: boolean;
}

export interface Plan {
  panel: PanelJudge[];
  decisions: Decision[];
  result: FilterResult;
}

/**
 * A judge that Goldpair runs owes every pair both orders. Imported verdicts are often sparse by design, so they are
 * missed only on a pair that has none.
 */
function missingFrom(votes: Vote[], judges: Judge[]): { unasked: Unasked[]; optional: Unasked[] } {
  const lacking = (some: Judge[]): Unasked[] =>
    some
      .flatMap(({ id }) => ORDERS.map((order) => ({ judgeId: id, order })))
      .filter(({ judgeId, order }) => !votes.some((vote) => vote.judgeId === judgeId && vote.order === order));
  const imported = judges.filter(({ fingerprint }) => fingerprint === null);
  const hasImported = votes.some(({ judgeId }) => imported.some(({ id }) => id === judgeId));
  return {
    unasked: lacking(judges.filter(({ fingerprint }) => fingerprint !== null)),
    optional: hasImported ? [] : lacking(imported),
  };
}

/** Classifies every pair that has no imported answer, and draws the audit. Writes nothing. */
export async function planFilter(
  reader: Reader,
  project: Project,
  { judges, threshold, measured }: Choice,
  options: FilterOptions,
): Promise<Plan> {
  const { pairs } = reader.tables;
  const panel = judges.map(({ id, name }) => ({ id, name }));
  const onPanel = new Set(idsOf(panel));
  const isAlone = judges.length === 1 && Boolean(measured?.wanted);
  const awaited = new Set<number>();
  const decisions: Decision[] = [];
  const entrants: { decision: Decision; lot: number }[] = [];
  let goldSetAside = 0;
  let turnedHard = 0;
  let undecidedPairs = 0;
  for await (const page of scanPairs(reader, project, eq(pairs.importedAsGold, false))) {
    const verdicts = await firstVerdicts(reader, project, idsOf(page));
    const labels = await labelsOfPairs(reader, project, idsOf(page));
    for (const pair of page) {
      const votes = (verdicts.get(pair.id) ?? []).filter(({ judgeId }) => onPanel.has(judgeId));
      const { unasked, optional } = missingFrom(votes, judges);
      const { side, undecided } = easySideWithout(votes, unasked, threshold, optional, isAlone);
      if (undecided && !pair.missingMedia) {
        undecidedPairs += 1;
        for (const { judgeId } of [...unasked, ...optional]) awaited.add(judgeId);
      }
      const byDraw = side !== null && (pair.drawn === true || pair.labelCount === 0);
      const decision: Decision = {
        pairId: pair.id,
        patch: { easySide: side, selectionProbability: byDraw ? (pair.drawProbability ?? 1) : 1 },
        judged: !undecided,
        drawn: pair.drawn === true,
        inStudy: pair.studyPlace !== null,
        lacking: canBeQueued(pair) ? overlapIn(project, pair, labels.get(pair.id) ?? []).wanted : 0,
      };
      decisions.push(decision);
      if (side !== null && pair.stage === "gold" && pair.decision === null) goldSetAside += 1;
      if (side === null && pair.easySide !== null) turnedHard += 1;
      if (byDraw && pair.drawn === null && canBeQueued(pair)) {
        entrants.push({ decision, lot: shuffleKey(project.seed, "audit", options.seed, pair.externalId) });
      }
    }
  }

  const size = auditSize(entrants.length, options.audit);
  entrants.sort((first, second) => first.lot - second.lot);
  entrants.forEach(({ decision }, rank) => {
    decision.drawn = rank < size;
    decision.patch.selectionProbability = size / entrants.length;
    // An empty draw is no draw, so these pairs can still enter a later one.
    if (size > 0) Object.assign(decision.patch, { drawn: decision.drawn, drawProbability: size / entrants.length });
  });

  const easy = decisions.filter(({ patch }) => patch.easySide !== null);
  const notJudged = decisions.filter(({ judged }) => !judged).length;
  const saved = easy.filter(({ drawn, inStudy, lacking }) => !drawn && !inStudy && lacking > 0);
  const labelsFor = (some: Decision[]): number => some.reduce((sum, { lacking }) => sum + lacking, 0);
  const result: FilterResult = {
    easy: easy.length,
    hard: decisions.length - easy.length - notJudged,
    not_judged: notJudged,
    undecided: undecidedPairs,
    waiting_for: panel.filter(({ id }) => awaited.has(id)).map(({ name }) => name),
    audit: easy.filter(({ drawn }) => drawn).length,
    pairs_saved: saved.length,
    labels_saved: labelsFor(saved),
    labels_left: labelsFor(decisions) - labelsFor(saved),
    gold_set_aside: goldSetAside,
    turned_hard: turnedHard,
    new_to_draw: entrants.length,
    judges: panel.map(({ name }) => name),
    threshold,
    measured,
    dry_run: options.dry_run,
  };
  return { panel, decisions, result };
}
