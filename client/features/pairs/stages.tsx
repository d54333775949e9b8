import type { ReactNode } from "react";
import type { PairDetail, PairFacts, PairSet } from "../../../shared/api/pairs.ts";
import type { ProjectSettings } from "../../../shared/api/projects.ts";
import type { Stage } from "../../../shared/consensus.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { Badge } from "../../ui/page.tsx";

export const SET_NAMES: Record<PairSet, string> = {
  to_review: "To review",
  gold: "Gold",
  pending: "Pending",
  single: "One label",
  easy: "Easy",
  audit: "In the audit",
  easy_decided: "Easy, with a consensus",
  hard: "Hard",
  not_judged: "Not judged yet",
  labelled: "Labelled",
  finished: "Finished, not easy",
  gold_by_rule: "Gold by the rule or the file",
  dropped: "Dropped",
  split: "Dropped: split",
  tie: "Dropped: tie",
  spread: "Dropped: spread",
  weak: "Dropped: weak",
  discarded: "Discarded",
  adjudicated: "Adjudicated",
  names_model: "Names its model",
  reported: "Reported",
  missing_media: "Media missing",
};

export const USE_NAMES = { practice: "Practice", test: "Test", check: "Hidden check" };

export function reasonFor(stage: Stage, rule: ProjectSettings): string {
  return {
    easy: "The verdicts agreed, so the filter set it aside",
    pending: rule.adaptive ? "More labels are needed" : `Fewer than ${plural(rule.labels_per_pair, "label")} so far`,
    single: "Its study or batch asked for one label, which is a vote on models and not gold",
    discarded: "A lead or a reviewer took it out",
    split: "No side has more than half of the labels",
    tie: "The majority called it a tie",
    spread: `Ratings are more than ${rule.max_spread} points apart`,
    weak: `The mean leans ${rule.weak_mean} or less toward the majority`,
    gold: "A clear majority for one side",
  }[stage];
}

export function StageBadges({ pair }: { pair: PairFacts & Pick<PairDetail, "batch"> }): ReactNode {
  const winner = pair.stage === "gold" && pair.winner ? `: ${pair.winner.toUpperCase()}` : "";
  return (
    <span className="inline-flex flex-wrap gap-1">
      <Badge tone={pair.stage === "gold" ? "gold" : "neutral"}>{SET_NAMES[pair.stage] + winner}</Badge>
      {pair.batch?.held && pair.stage === "pending" && <Badge>Held</Badge>}
      {pair.adjudicated && pair.stage === "gold" && <Badge>Adjudicated</Badge>}
      {pair.known_use && <Badge>{USE_NAMES[pair.known_use]}</Badge>}
      {pair.names_model && <Badge tone="danger">Names its model</Badge>}
      {pair.audit && <Badge>Audit</Badge>}
      {pair.reported && <Badge tone="danger">Reported</Badge>}
      {pair.missing_media && <Badge tone="danger">Media missing</Badge>}
    </span>
  );
}

export const SIDE_TONES = { a: "left", b: "right", tie: "neutral" } as const;
