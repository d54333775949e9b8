import { ArrowLeftRight } from "lucide-react";
import type { ReactNode } from "react";
import type { ReviewedLabel, ReviewItem } from "../../../shared/api/review.ts";
import { PANES } from "../../../shared/orientation.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { describeRating, winnerOf } from "../../../shared/scales.ts";
import { RubricGuide } from "../../content/rubric-guide.tsx";
import type { Viewer } from "../../content/viewer.ts";
import { Badge } from "../../ui/page.tsx";
import { LabelDetails } from "../pairs/label-details.tsx";
import { SIDE_TONES } from "../pairs/stages.tsx";

const NAMES = { left: "Left", right: "Right" };

/** Comes before the words that it is about, since it changes how they are read. */
function Sides({ swapped }: { swapped: boolean | null }): ReactNode {
  if (swapped)
    return (
      <p className="flex gap-1.5 rounded-sm bg-gold-fill/20 px-2 py-1 font-medium text-xs">
        <ArrowLeftRight size={13} aria-hidden className="mt-px shrink-0" />
        Sides swapped: their “left” is your right.
      </p>
    );
  return (
    <p className="text-muted text-xs">
      {swapped === null ? "Which way round they saw the pair is not known." : "They saw the sides as you do."}
    </p>
  );
}

const hasWords = ({ rationale, notes, answers }: ReviewedLabel): boolean =>
  Boolean(rationale || PANES.some((pane) => notes[pane])) ||
  Object.values(answers ?? {}).some((answer) => typeof answer === "string");

/** Why the item is here: the question with the guidance to answer it from, or the reports and the labels. */
export function CasePanel({ item, rubric, viewer }: { item: ReviewItem; rubric: Rubric; viewer: Viewer }): ReactNode {
  const { question, reports, labels, scale } = item;
  if (question !== undefined)
    return (
      <div className="flex flex-col gap-2">
        <p dir="auto" className="wrap-anywhere whitespace-pre-wrap text-base">
          {question}
        </p>
        <p className="text-muted text-xs">
          They saw the sides as you do. Your answer goes to them alone, under your name. They may not have labelled the
          pair yet, so explain the guidance and leave the choice to them.
        </p>
        <div className="mt-1 border-t pt-3">
          <RubricGuide rubric={rubric} />
        </div>
      </div>
    );
  return (
    <ul className="wrap-anywhere flex flex-col divide-y [&>li]:flex [&>li]:flex-col [&>li]:gap-1.5 [&>li]:py-2.5 [&>li:first-child]:pt-0.5 [&_dl]:border-t-0 [&_dl]:pt-0">
      {reports.map(({ reason, swapped }, place) => (
        <li key={`report ${place}`}>
          <span className="flex">
            <Badge tone="danger">Report</Badge>
          </span>
          <Sides swapped={swapped} />
          <p dir="auto" className="whitespace-pre-wrap">
            {reason}
          </p>
        </li>
      ))}
      {labels.map((label, place) => (
        <li key={place}>
          <span className="flex flex-wrap items-center gap-2">
            <Badge tone={SIDE_TONES[winnerOf(label.rating)]}>
              {describeRating(scale, label.rating, [NAMES.left, NAMES.right])}
            </Badge>
            {label.both_bad && <Badge tone="danger">Both are bad</Badge>}
          </span>
          {hasWords(label) && <Sides swapped={label.swapped} />}
          {label.rationale && (
            <p dir="auto" className="whitespace-pre-wrap">
              {label.rationale}
            </p>
          )}
          <LabelDetails label={label} rubricId={label.rubric_id} names={NAMES} onReveal={viewer.reveal} />
        </li>
      ))}
      {labels.length === 0 && <li className="text-muted">The pair has no labels yet.</li>}
    </ul>
  );
}
