// The record of the labels that decided a study, and what has become of them.
import { groupBy } from "../../../shared/group.ts";
import type { Answer } from "../../../shared/stats/study/design.ts";
import type { Look } from "../../../shared/stats/study/look.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import type { Project } from "../../core/project/lock.ts";
import type { DecidingLabel, StudyDecision } from "../../db/schema/studies.ts";
import type { DrawnPair } from "./drawn-pairs.ts";
import type { Vote } from "./votes.ts";

export function decisionOn(
  counting: DrawnPair[],
  { winner, estimate }: Look,
  state: Answer,
  names: Map<number, string>,
): StudyDecision {
  const labels = counting.flatMap(({ pair, votes }) =>
    votes.map(({ label, winner }) => ({
      pairId: pair.id,
      externalId: pair.externalId,
      labelId: label?.id ?? null,
      annotator: (label && names.get(label.labeller)) ?? null,
      winner,
      at: label?.createdAt ?? null,
    })),
  );
  return { at: Date.now(), state, winner, estimate, labels };
}

/** A revision that names the same winner stands in for the label. */
function voteFor({ labelId, winner }: DecidingLabel, drawn: DrawnPair | undefined): Vote | undefined {
  const labeller = labelId === null ? null : drawn?.rows.find(({ id }) => id === labelId)?.labeller;
  return drawn?.votes.find((vote) => (vote.label?.labeller ?? null) === labeller && vote.winner === winner);
}

function whyLost({ exclusions }: Project, { labelId, annotator }: DecidingLabel, drawn: DrawnPair | undefined): string {
  const row = drawn?.rows.find(({ id }) => id === labelId);
  if (!drawn || (labelId !== null && !row)) return "an import was undone";
  if (drawn.pair.decision === "discard") return "a pair was discarded";
  if (row && exclusions.members.includes(row.labeller)) return `${annotator} was excluded`;
  if (row && exclusions.rubrics.includes(row.rubricId ?? 0)) return "a rubric version was excluded";
  return row?.withdrawn ? "a report withdrew the label" : "the answer was changed";
}

export interface Fate {
  /** The pairs with only those of their votes that decided the study. */
  deciding: DrawnPair[];
  /** For each of the decision's labels, why it no longer counts as it did, or null. */
  losses: (string | null)[];
}

export function fateOf(project: Project, { labels }: StudyDecision, drawn: DrawnPair[]): Fate {
  const byId = new Map(drawn.map((each) => [each.pairId, each]));
  const votes = labels.map((label) => voteFor(label, byId.get(label.pairId)));
  const kept = new Set(votes);
  return {
    deciding: drawn.map((each) => ({ ...each, votes: each.votes.filter((vote) => kept.has(vote)) })),
    losses: labels.map((label, at) => (votes[at] ? null : whyLost(project, label, byId.get(label.pairId)))),
  };
}

export function describeLosses({ losses }: Fate): string {
  const lost = losses.filter((cause) => cause !== null);
  const causes = [...groupBy(lost, (cause) => cause)].map(([cause, { length }], _, all) =>
    all.length > 1 ? `${cause} (${formatCount(length)})` : cause,
  );
  return `It lost ${formatCount(lost.length)} of the ${plural(losses.length, "label")} that decided it, because ${new Intl.ListFormat("en-GB").format(causes)}.`;
}
