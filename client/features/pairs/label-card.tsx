import type { ReactNode } from "react";
import type { LabelView } from "../../../shared/api/pairs.ts";
import type { Spot } from "../../../shared/evidence.ts";
import { describeRating, type ScaleName, type Side, winnerOf } from "../../../shared/scales.ts";
import { dateTime, duration } from "../../ui/amounts.tsx";
import { Badge } from "../../ui/page.tsx";
import { LabelDetails } from "./label-details.tsx";
import { SIDE_TONES } from "./stages.tsx";

const NAMES = { a: "A", b: "B" };
export const SIDES_SHOWN = { ab: "Left was A, right was B", ba: "Left was B, right was A" };

interface LabelCardProps {
  label: LabelView;
  scale: ScaleName;
  onReveal(side: Side, spot: Spot): void;
  children?: ReactNode;
}

export function LabelCard({ label, scale, onReveal, children }: LabelCardProps): ReactNode {
  const { rubric, rating, shown, seconds } = label;
  const facts = [
    seconds !== null && duration(seconds),
    rubric && `${rubric.name} v${rubric.version}`,
    label.at !== null && dateTime(label.at),
  ];

  return (
    <li
      className={`card wrap-anywhere flex flex-col gap-2 p-3 ${label.current && !label.excluded && !label.withdrawn ? "" : "border-dashed bg-transparent"}`}
    >
      <div className="flex flex-wrap items-center gap-2">
        <span className="mr-auto font-medium">{label.annotator ?? "Unnamed"}</span>
        {label.excluded && <Badge tone="danger">Excluded</Badge>}
        {label.withdrawn && <Badge tone="danger">Withdrawn</Badge>}
        {label.purpose !== "planned" && <Badge>{label.purpose.replace("_", "-")}</Badge>}
        {!label.current && <Badge>Replaced</Badge>}
        {label.both_bad && <Badge tone="danger">Both are bad</Badge>}
        <Badge tone={SIDE_TONES[winnerOf(rating)]}>{describeRating(scale, rating, ["A", "B"])}</Badge>
      </div>
      {label.rationale && (
        <p dir="auto" className="whitespace-pre-wrap">
          {label.rationale}
        </p>
      )}
      {shown && <p className="font-medium text-muted text-xs">{SIDES_SHOWN[shown]}</p>}
      <LabelDetails label={label} rubricId={rubric?.id ?? null} names={NAMES} onReveal={onReveal} />
      <p className="mt-auto text-muted text-xs empty:hidden">{facts.filter(Boolean).join(" · ")}</p>
      {children}
    </li>
  );
}
