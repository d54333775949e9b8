import { getTableColumns } from "drizzle-orm";
import { stageOf } from "../../../shared/consensus.ts";
import { firstRound, type Overlap, type OverlapRule, overlapOf } from "../../../shared/overlap.ts";
import type { Side } from "../../../shared/scales.ts";
import type { Transaction } from "../../db/database.ts";
import { changeSaver } from "../../db/save-changes.ts";
import type { Row, Tables } from "../../db/schema/index.ts";
import { SHUFFLE_RANGE, shuffleKey } from "../../platform/hash.ts";
import type { QueueLabel } from "../answers/labels.ts";
import type { Project } from "../project/lock.ts";
import { retally } from "./tallies.ts";

const DERIVED = [
  "task",
  "stage",
  "outcome",
  "winner",
  "labelCount",
  "labelledAt",
  "firstRoundAt",
  "labelsWanted",
  "queuePosition",
] as const;

/** What the queue reads of a pair for each label. */
export const QUEUE_FIELDS = [
  ...DERIVED,
  "id",
  "changeId",
  "externalId",
  "chosen",
  "importedAsGold",
  "missingMedia",
  "reported",
  "labelTarget",
  "ranked",
  "decision",
  "knownUse",
  "easySide",
  "drawn",
  "batchId",
  "priority",
  "batchLabels",
  "forEveryone",
  "single",
  "onHold",
  "studyPlace",
  "spare",
] as const;

/** A pair without its metadata, which can be large. */
export type Pair = Omit<Row<"pairs">, "metadata">;
export type QueuePair = Pick<Pair, (typeof QUEUE_FIELDS)[number]>;
export type PairState = Pick<Pair, (typeof DERIVED)[number] | "batchId">;

export function pairColumns({ pairs }: Tables): Pick<Tables["pairs"], keyof Pair> {
  const { metadata: _, ...columns } = getTableColumns(pairs);
  return columns;
}

/**
 * Within a priority, the queue is one index in three bands. Started pairs come first, by ticket. Then pairs that an import left
 * partly labelled, those needing fewest labels first. Then fresh pairs. The last two are in seeded random order.
 */
export const TICKET_LIMIT = SHUFFLE_RANGE;
const FRESH_BAND = 16;
/** The most pairs in a study's draw. */
export const MOST_DRAWN = 100_000;
const PLACE_WIDTH = Math.floor(SHUFFLE_RANGE / (MOST_DRAWN + 1));

/** A study's pairs follow its draw. The shuffle breaks ties between two studies, since a cursor would skip an equal. */
function placeInBand({ seed }: Project, { externalId, studyPlace }: QueuePair): number {
  const lot = shuffleKey(seed, "queue", externalId);
  return studyPlace === null ? lot : studyPlace * PLACE_WIDTH + (lot % PLACE_WIDTH);
}

export const lacksTicket = ({ queuePosition }: Pick<Pair, "queuePosition">): boolean =>
  queuePosition === null || queuePosition >= TICKET_LIMIT;

/** The project's rule with what the pair's batch changes. Neither a calibration round nor a study is adaptive. */
export function ruleFor(
  { settings }: Project,
  pair: Pick<Pair, "batchLabels" | "forEveryone"> & Partial<Pick<Pair, "studyPlace">>,
): OverlapRule {
  if (pair.batchLabels === null && !pair.forEveryone) return settings;
  const labels_per_pair = pair.batchLabels ?? settings.labels_per_pair;
  const isFixed = pair.forEveryone || typeof pair.studyPlace === "number";
  return { ...settings, labels_per_pair, adaptive: settings.adaptive && !isFixed };
}

/** What `overlapIn` reads of a pair. */
export const OVERLAP_FIELDS = ["labelTarget", "batchLabels", "forEveryone", "single", "studyPlace", "spare"] as const;
type OverlapFacts = Pick<Pair, (typeof OVERLAP_FIELDS)[number]>;

/** How many labels the pair is asked for before any answer is looked at. A calibration round takes more. */
export const plannedLabels = (project: Project, pair: OverlapFacts): number =>
  pair.single ? 1 : firstRound(ruleFor(project, pair));

/** What people's labels alone say of a pair. A lead's request for more labels replaces adaptive overlap. */
export function overlapIn(project: Project, pair: OverlapFacts, labels: readonly { rating: number }[]): Overlap {
  const { labelTarget } = pair;
  const usual = ruleFor(project, pair);
  // A pair outside the coverage that has a full round all the same, as from an import, is decided like any other.
  if ((pair.single || pair.spare) && labelTarget === null && labels.length < Math.max(2, firstRound(usual))) {
    const wanted = Number(labels.length === 0 && !pair.spare);
    return { outcome: labels.length === 0 ? "pending" : "single", winner: null, wanted };
  }
  const rule =
    labelTarget === null
      ? usual
      : { ...usual, adaptive: false, labels_per_pair: Math.max(labelTarget, firstRound(usual)) };
  return overlapOf(
    labels.map(({ rating }) => rating),
    rule,
    project.scale,
  );
}

/** Whether the pair is gold by its labels or its file, whatever a lead has decided since. */
export function isGoldUnaided({
  importedAsGold,
  easySide,
  outcome,
}: Pick<Pair, "importedAsGold" | "easySide" | "outcome">): boolean {
  return stageOf({ importedAsGold, easy: easySide !== null }, outcome) === "gold";
}

type QueueFacts = Pick<Pair, "importedAsGold" | "missingMedia" | "ranked" | "decision" | "knownUse">;

/** Whether people would label the pair if the filter left it to them. */
export const canBeQueued = (pair: QueueFacts): boolean =>
  !pair.importedAsGold && !pair.missingMedia && !pair.ranked && pair.decision === null && pair.knownUse === null;

export const isForPeople = (
  pair: QueueFacts & Pick<Pair, "easySide" | "drawn" | "labelTarget" | "studyPlace">,
): boolean =>
  canBeQueued(pair) &&
  (pair.easySide === null || pair.drawn === true || pair.labelTarget !== null || pair.studyPlace !== null);

/**
 * A pair of a calibration round stays in the queue, because someone may join who has not had it. Naming its winner does not
 * end that, or reviewers would take the disputed pairs out before everyone had seen them.
 */
export const isForEveryone = (pair: Parameters<typeof isForPeople>[0] & Pick<Pair, "forEveryone">): boolean =>
  pair.forEveryone && pair.decision !== "discard" && isForPeople({ ...pair, decision: null });

/** An easy pair outside the audit reaches people only because a lead chose it, which is no random sample. */
export const isHandPicked = (pair: Pick<Pair, "easySide" | "drawn" | "labelTarget">): boolean =>
  pair.easySide !== null && pair.drawn !== true && pair.labelTarget !== null;

/** Whether a further label could be one that earlier answers had no part in asking for. */
export const takesPlanned = (pair: QueuePair): boolean => pair.firstRoundAt === null && !isHandPicked(pair);

/** Everything about a pair that follows from its labels and leases. */
export function pairStateOf(
  project: Project,
  pair: QueuePair,
  labels: readonly QueueLabel[],
  leases: number,
  ticket?: number,
): PairState {
  const { outcome, winner, wanted } = overlapIn(project, pair, labels);
  const { decision, importedAsGold } = pair;
  const easy = pair.easySide !== null;
  const labelsWanted = isForPeople(pair) ? wanted : 0;
  const hasRoom = labelsWanted > leases || isForEveryone(pair);
  const rule = ruleFor(project, pair);
  const answersSeen = rule.adaptive && labels.length >= Math.max(2, firstRound(rule));

  const position = (): number => {
    if (ticket !== undefined) return ticket;
    if (pair.queuePosition !== null && pair.queuePosition < TICKET_LIMIT) return pair.queuePosition;
    const band = labels.length + leases > 0 ? Math.min(labelsWanted || 1, FRESH_BAND - 1) : FRESH_BAND;
    return band * SHUFFLE_RANGE + placeInBand(project, pair);
  };
  const stage =
    decision === null ? stageOf({ importedAsGold, easy }, outcome) : decision === "discard" ? "discarded" : "gold";
  // A pair that may be broken has no answer until a lead has looked, whatever gave it one before.
  const hasAnswer = decision !== "discard" && !pair.reported;
  return {
    task: pair.task,
    batchId: pair.batchId,
    stage: stage === "gold" && pair.reported ? "pending" : stage,
    outcome,
    winner: hasAnswer ? (decision ?? (importedAsGold ? (pair.chosen as Side) : winner)) : null,
    labelCount: labels.length,
    labelledAt: labels.reduce((latest, { createdAt }) => Math.max(latest, createdAt ?? 0), 0) || null,
    firstRoundAt: pair.firstRoundAt ?? (answersSeen ? Date.now() : null),
    labelsWanted,
    queuePosition: hasRoom && !pair.reported && !pair.onHold ? position() : null,
  };
}

const saveState = changeSaver("pairs", DERIVED);

export async function savePairStates(
  tx: Transaction,
  projectId: number,
  pairs: QueuePair[],
  states: PairState[],
): Promise<void> {
  const pairAt = (place: number): QueuePair => pairs[place] as QueuePair;
  if (tx.updateAll && states.length > 1) {
    const changed = states.flatMap((state, place) =>
      DERIVED.some((field) => state[field] !== pairAt(place)[field]) ? { id: pairAt(place).id, ...state } : [],
    );
    await tx.updateAll(tx.tables.pairs, DERIVED, changed);
  } else for (const [place, state] of states.entries()) await saveState(tx, pairAt(place), state);
  await retally(tx, projectId, pairs, states);
}
