// How much each vote counts, so that a ranking stands for all pairs and not only those that people were sent.

import { sum } from "simple-statistics";
import { entryOf } from "../../../../shared/group.ts";
import { firstRound } from "../../../../shared/overlap.ts";
import type { Games } from "../../../../shared/stats/games.ts";
import { cellOf } from "../../../../shared/stats/gaps.ts";
import { formatCount, plural } from "../../../../shared/wording/numbers.ts";
import type { Label } from "../../../core/answers/labels.ts";
import type { Project } from "../../../core/project/lock.ts";
import { canBeQueued, type OVERLAP_FIELDS, type Pair, plannedLabels } from "../../../core/state/pair-state.ts";

/**
 * A source that answered the filtered-out pairs nearly as often as the others is treated as unfiltered, and needs no
 * weights.
 */
const NEARLY_AS_OFTEN = 0.9;
const AUDIT_BEHIND = 0.5;

export interface Selection {
  /** `unaudited` pairs were set aside by a filter with no audit, so no vote represents them. */
  route: "hard" | "audit" | "outside_audit" | "unaudited" | "other";
  /** How many easy pairs it stands for. */
  standsFor: number;
  /** A study of models drew it, without regard to the filter. */
  byStudy?: true;
}

const HARD: Selection = { route: "hard", standsFor: 1 };
const OUTSIDE_AUDIT: Selection = { route: "outside_audit", standsFor: 0 };
const UNAUDITED: Selection = { route: "unaudited", standsFor: 1 };
export const UNSELECTED: Selection = { route: "other", standsFor: 1 };

/** What `selectionOf` reads. */
export const SELECTION_FIELDS = [
  "easySide",
  "drawn",
  "selectionProbability",
  "importedAsGold",
  "missingMedia",
  "ranked",
  "decision",
  "knownUse",
  "batchId",
] as const;

type SelectionFacts = Pick<Pair, (typeof SELECTION_FIELDS)[number]>;

/** `studyBatches` are those of studies of models. One of judges draws where they differ, which is seldom an easy pair. */
export const selectionOf = (pair: SelectionFacts, studyBatches?: ReadonlySet<number | null>): Selection =>
  pair.batchId !== null && studyBatches?.has(pair.batchId) ? { ...routeOf(pair), byStudy: true } : routeOf(pair);

/** An easy pair that had labels before the filter ran was not in the audit draw, so it has the weight 1. */
function routeOf(pair: SelectionFacts): Selection {
  if (pair.easySide === null || pair.importedAsGold) return canBeQueued(pair) ? HARD : UNSELECTED;
  if (pair.drawn === true) return { route: "audit", standsFor: 1 / pair.selectionProbability };
  if (pair.drawn === false) return OUTSIDE_AUDIT;
  return pair.selectionProbability === 0 ? UNAUDITED : UNSELECTED;
}

/**
 * A batch can give its pairs more or fewer labels than the project's other pairs get. Their votes are scaled so that a
 * finished pair weighs the same everywhere, or one calibration round could decide the ranking. Once a batch has no
 * terms of its own, the votes that were given in the app show what it asked for.
 */
export function overlapWeight(
  project: Project,
  pair: Pick<Pair, "batchId" | (typeof OVERLAP_FIELDS)[number]>,
  votes: Pick<Label, "rubricId">[],
): number {
  if (pair.batchId === null) return 1;
  const hasTerms = pair.single || pair.forEveryone || pair.batchLabels !== null;
  const asked = hasTerms ? votes : votes.filter(({ rubricId }) => rubricId !== null);
  return firstRound(project.settings) / Math.max(plannedLabels(project, pair), asked.length);
}

/**
 * If studies of models asked for nearly all of people's votes, the matchups that they drew from need no audit weights.
 * Returns the test for those. Votes between other models still came through the filter.
 */
export function studiedMatchups(
  selectionAt: (row: number) => Selection,
  { a, b }: Pick<Games, "a" | "b">,
  answered: Uint8Array,
): (row: number) => boolean {
  const matchupAt = (row: number): number => cellOf(a[row] as number, b[row] as number);
  const studied = new Set<number>();
  let [all, byStudy] = [0, 0];
  answered.forEach((count, row) => {
    all += count;
    if (!selectionAt(row).byStudy) return;
    byStudy += count;
    studied.add(matchupAt(row));
  });
  return byStudy > NEARLY_AS_OFTEN * all ? (row) => studied.has(matchupAt(row)) : () => false;
}

export interface Weighing {
  /** Whether a vote on a pair counts `standsFor` times. */
  applies: boolean;
  outsideAudit: number;
  auditWeighted: boolean;
  bias: string | null;
}

/**
 * Decides whether one source's votes need audit weights. With them, a vote on an easy pair that was not drawn is
 * dropped, since the audit already represents that pair. `answered` has a 1 for each pair that the source voted on.
 */
export function weigh(selectionAt: (row: number) => Selection, answered: Uint8Array): Weighing {
  const byRoute = new Map<Selection["route"], { of: number; answered: number }>();
  const none = () => ({ of: 0, answered: 0 });
  answered.forEach((count, row) => {
    const counts = entryOf(byRoute, selectionAt(row).route, none);
    counts.of += 1;
    counts.answered += count;
  });
  const tally = (...routes: Selection["route"][]): { of: number; answered: number; share: number } => {
    const total = (field: "of" | "answered"): number => sum(routes.map((route) => byRoute.get(route)?.[field] ?? 0));
    return { of: total("of"), answered: total("answered"), share: total("answered") / Math.max(1, total("of")) };
  };
  const setAside = tally("outside_audit", "unaudited");
  const isEven =
    setAside.share >= NEARLY_AS_OFTEN * tally("hard", "audit").share &&
    (setAside.answered > 0 || !answered.includes(1));
  if (isEven) return { applies: false, outsideAudit: 0, auditWeighted: false, bias: null };

  const [hard, audit, unaudited] = [tally("hard"), tally("audit"), tally("unaudited")];
  const bias =
    unaudited.answered < unaudited.of
      ? `The filter set aside ${plural(unaudited.of - unaudited.answered, "easy pair")} with no audit, so these figures are biased: they lack the clearest wins. Run the filter again with an audit.`
      : audit.of > 0 && audit.share < AUDIT_BEHIND * hard.share
        ? `The audit has votes on ${formatCount(audit.answered)} of its ${plural(audit.of, "pair")}, far behind the hard pairs, so these figures are biased for now: they lack the clearest wins.`
        : null;
  return { applies: true, outsideAudit: tally("outside_audit").answered, auditWeighted: audit.answered > 0, bias };
}
