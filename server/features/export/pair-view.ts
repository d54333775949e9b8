import type { Split } from "../../../shared/api/releases.ts";
import type { Stage } from "../../../shared/consensus.ts";
import type { StoredContent } from "../../../shared/content.ts";
import { type ScaleName, type Side, type Winner, winnerOf } from "../../../shared/scales.ts";
import type { Label } from "../../core/answers/labels.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Pair } from "../../core/state/pair-state.ts";
import type { Columns } from "../../formats/writers/table.ts";

export type DecidedBy = "consensus" | "adjudication" | "import" | "grades" | "judges";

type LabelAnswer = Pick<
  Label,
  "rating" | "shown" | "rationale" | "criteria" | "notes" | "evidence" | "seconds" | "purpose"
>;

export type LabelRow = LabelAnswer & {
  pair_id: string;
  annotator: string | null;
  scale: ScaleName;
  rubric: string | null;
  rubric_version: number | null;
  selection_probability: number;
  created_at: string | null;
  /** Null if the person was not asked. Absent from older releases. */
  answers?: Label["answers"];
  both_bad?: boolean | null;
};

/** What formats know of a pair, by the names that exports use. A release freezes it. */
export type PairFacts = Record<"prompt_id" | "task" | "category" | "source" | `model_${Side}`, string | null> &
  Record<"prompt" | `response_${Side}`, StoredContent> & {
    id: string;
    reference: StoredContent | null;
    metadata: unknown;
    scale: ScaleName;
    stage: Stage;
    chosen: Winner | null;
    /** Both null unless the pair is gold, or is easy and people have not contested it. */
    winner: Side | null;
    decided_by: DecidedBy | null;
    selection_probability: number;
    missing_media: boolean;
    grades: Record<Side, string[]>;
  };

export type PairView = PairFacts & {
  /** The pair's row in the database. */
  number: number;
  /** The labels that count. */
  labels: LabelRow[];
  split?: Split;
  /** Never set in a release, which holds only gold. */
  reported?: true;
};

/**
 * On an easy pair, people's consensus decides if there is one. Otherwise the judges' side does, unless a label
 * disagrees with it.
 */
export function answerOf(
  pair: Pair,
  labels: { rating: number }[],
  isFromGrades: boolean,
): Pick<PairFacts, "winner" | "decided_by"> {
  const { stage, outcome, winner, easySide } = pair;
  if (pair.reported) return { winner: null, decided_by: null };
  if (stage === "gold" && pair.decision) return { winner, decided_by: "adjudication" };
  if (stage === "gold" && pair.importedAsGold) return { winner, decided_by: isFromGrades ? "grades" : "import" };
  if (stage !== "discarded" && outcome === "consensus") return { winner, decided_by: "consensus" };
  if (stage === "easy" && outcome === "pending" && labels.every(({ rating }) => winnerOf(rating) === easySide))
    return { winner: easySide, decided_by: "judges" };
  return { winner: null, decided_by: null };
}

/** Of the labels whose authors were asked whether both responses are bad, the share that say so. */
export function bothBadShare({ labels }: Pick<PairView, "labels">): number | null {
  const asked = labels.filter(({ both_bad }) => typeof both_bad === "boolean");
  return asked.length > 0 ? asked.filter(({ both_bad }) => both_bad).length / asked.length : null;
}

export const BOTH_BAD_COLUMN: Columns = { both_bad_share: { optional: "number" } };

export interface Naming {
  annotators: Map<number, string>;
  rubrics: Map<number | null, { name: string; version: number }>;
}

export function labelRow(
  project: Project,
  { annotators, rubrics }: Naming,
  pair: Pick<Pair, "externalId" | "selectionProbability">,
  label: Label,
): LabelRow {
  const { rating, shown, rationale, criteria, notes, evidence, seconds, purpose, createdAt } = label;
  const rubric = rubrics.get(label.rubricId);
  return {
    pair_id: pair.externalId,
    annotator: annotators.get(label.labeller) ?? null,
    rating,
    shown,
    rationale,
    criteria,
    notes,
    evidence,
    answers: label.answers,
    both_bad: label.bothBad,
    seconds,
    purpose,
    scale: project.scale,
    rubric: rubric?.name ?? null,
    rubric_version: rubric?.version ?? null,
    selection_probability: pair.selectionProbability,
    created_at: createdAt === null ? null : new Date(createdAt).toISOString(),
  };
}
