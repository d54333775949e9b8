import { mean } from "simple-statistics";
import { type Winner, winnerOf } from "../../../../shared/scales.ts";
import { isPlanned } from "../../../core/answers/labels.ts";
import type { Columns } from "../../../formats/writers/table.ts";
import { type Format, fromPairs, PAIR_COLUMNS, splitColumn } from "../format.ts";
import { BOTH_BAD_COLUMN, bothBadShare } from "../pair-view.ts";

const COLUMNS: Columns = {
  ...PAIR_COLUMNS,
  soft_label: "number",
  share_a: "number",
  share_tie: "number",
  share_b: "number",
  ...BOTH_BAD_COLUMN,
  mean_rating: "number",
  label_count: "integer",
  answered_by: "text",
  stage: "text",
  selection_probability: "number",
};

/** Follow-ups are asked for only after certain answers, so counting them would bias the shares. */
export const softLabels: Format = (source) =>
  fromPairs(source, "labelled", { ...COLUMNS, ...splitColumn(source) }, (pair, leaveOut) => {
    if (pair.stage === "discarded") return "discarded";
    if (pair.reported) return "reported";
    if (pair.missing_media) return "missing_media";
    const planned = pair.labels.filter(isPlanned);
    const ratings = planned.map(({ rating }) => rating);
    leaveOut("follow_up", pair.labels.length - ratings.length);
    const byJudges = ratings.length === 0 && source.easy && pair.decided_by === "judges";
    if (ratings.length === 0 && !byJudges) return pair.labels.length > 0 ? [] : "no_labels";

    const votes = byJudges ? [pair.winner] : ratings.map(winnerOf);
    const share = (winner: Winner): number => votes.filter((vote) => vote === winner).length / votes.length;
    return [
      {
        ...pair,
        soft_label: share("b") + share("tie") / 2,
        share_a: share("a"),
        share_tie: share("tie"),
        share_b: share("b"),
        both_bad_share: bothBadShare({ labels: planned }),
        mean_rating: byJudges ? null : mean(ratings),
        label_count: ratings.length,
        answered_by: byJudges ? "judges" : "people",
      },
    ];
  });
