// Which of people's answers on a pair a study counts, and what they say about its question.
import { type Winner, winnerOf } from "../../../shared/scales.ts";
import type { StudyVote } from "../../../shared/stats/study/design.ts";
import { judgesScore } from "../../../shared/stats/study/two-sides.ts";
import { counted, independent, type LabelWith } from "../../core/answers/labels.ts";
import type { Project } from "../../core/project/lock.ts";
import { canBeQueued, type Pair } from "../../core/state/pair-state.ts";
import type { Drawn } from "../../db/schema/studies.ts";

export const LABEL_FACTS = ["id", "rating", "createdAt", "assignmentId"] as const;
export type StudyLabel = LabelWith<(typeof LABEL_FACTS)[number]>;

/** What `votesOn` and `canBeAsked` read of a pair. */
export const VOTE_FACTS = [
  "importedAsGold",
  "missingMedia",
  "ranked",
  "decision",
  "knownUse",
  "chosen",
  "labelTarget",
  "firstRoundAt",
] as const;
type Facts = Pick<Pair, (typeof VOTE_FACTS)[number]>;

export interface Vote {
  /** Null for an answer that was imported as gold. */
  label: StudyLabel | null;
  winner: Winner;
}

/** As the models report counts them. A discarded pair was broken, so it has none. */
export function votesOn(project: Project, pair: Facts, rows: StudyLabel[]): Vote[] {
  if (pair.decision === "discard") return [];
  const votes = independent(project, rows).map((label) => ({ label, winner: winnerOf(label.rating) }));
  const imported = pair.importedAsGold ? (pair.decision ?? pair.chosen) : null;
  return votes.length === 0 && imported ? [{ label: null, winner: imported }] : votes;
}

/** Whether a study may take the pair for a first vote. One with labels or decisions keeps its terms, and so its stage. */
export const canBeAsked = (project: Project, pair: Facts, rows: StudyLabel[]): boolean =>
  canBeQueued(pair) && pair.labelTarget === null && pair.firstRoundAt === null && counted(project, rows).length === 0;

/** A pair as the question sees it. `a` and `b` are its models' places among those compared, or 0 and 1 for judges. */
export interface Contest extends Pick<StudyVote, "prompt" | "a" | "b">, Pick<Drawn, "judges"> {
  votes: Pick<Vote, "winner">[];
}

/** The prompts that a draw's labels can reach. While no prompt has two pairs, a further draw may well find new ones. */
export function mostPromptsOf(drawn: readonly Contest[]): number {
  const { size } = new Set(drawn.map(({ prompt }) => prompt));
  return size < drawn.length ? size : Number.POSITIVE_INFINITY;
}

const FOR_A = { a: 1, tie: 0.5, b: 0 };

export function studyVotes(contests: readonly Contest[]): StudyVote[] {
  return contests.flatMap(({ prompt, a, b, judges, votes }) => {
    const scores = votes.map(({ winner }) => (judges ? judgesScore(...judges, winner) : FOR_A[winner]));
    return scores.length > 0 ? { prompt, a, b, scores } : [];
  });
}
