import type { ReactNode } from "react";
import { type CriterionScore, levelsOf } from "../../../shared/answer.ts";
import type { LabelView } from "../../../shared/api/pairs.ts";
import type { Spot } from "../../../shared/evidence.ts";
import { answerInWords } from "../../../shared/questions.ts";
import { describeRating, type ScaleName, type Side, winnerOf } from "../../../shared/scales.ts";
import { describeSpot } from "../../content/spots.ts";
import { useLatest, useProjectParams } from "../../lib/queries.ts";
import { dateTime, duration } from "../../ui/amounts.tsx";
import { Badge } from "../../ui/page.tsx";
import { SIDE_TONES } from "./stages.tsx";

const SIDES = ["a", "b"] as const;
export const SIDES_SHOWN = { ab: "Left was A, right was B", ba: "Left was B, right was A" };
const scoreText = (score: CriterionScore): string => (score === "na" ? "n/a" : String(score ?? "–"));

function SideMark({ side }: { side: Side }): ReactNode {
  return <b className={`font-semibold ${side === "a" ? "text-side-l" : "text-side-r"}`}>{side.toUpperCase()}</b>;
}

interface LabelCardProps {
  label: LabelView;
  scale: ScaleName;
  onReveal(side: Side, spot: Spot): void;
}

export function LabelCard({ label, scale, onReveal }: LabelCardProps): ReactNode {
  const { params } = useProjectParams();
  const { rubric, rating, shown, seconds } = label;
  const text = useLatest(
    "GET /api/projects/:project/rubrics/:id",
    { params: { ...params, id: rubric?.id ?? 0 } },
    rubric !== null,
  ).data;
  const titleOf = (key: string): string =>
    text?.criteria.find((criterion) => criterion.key === key)?.title ?? key.replaceAll("_", " ");
  const rangeOf = (key: string): string => {
    const levels = levelsOf(text?.criteria.find((criterion) => criterion.key === key) ?? { scores: {} });
    return levels.length > 0 ? ` (${levels[0]}–${levels.at(-1)})` : "";
  };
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
      {Object.entries(label.criteria).length > 0 && (
        <dl className="grid grid-cols-[1fr_auto_auto] gap-x-4 gap-y-0.5 border-t pt-2 text-xs tabular-nums">
          {Object.entries(label.criteria).map(([key, scores]) => (
            <div key={key} className="contents">
              <dt className="text-muted first-letter:uppercase">
                {titleOf(key)}
                {rangeOf(key)}
              </dt>
              {SIDES.map((side) => (
                <dd key={side}>
                  <SideMark side={side} /> {scoreText(scores[side])}
                </dd>
              ))}
            </div>
          ))}
        </dl>
      )}
      {Object.entries(label.answers ?? {}).map(([key, answer]) => (
        <p key={key} className="whitespace-pre-wrap text-xs">
          <bdi className="text-muted">{text?.questions?.find((asked) => asked.key === key)?.question ?? `${key}:`}</bdi>{" "}
          <bdi className="font-medium">{answerInWords(answer)}</bdi>
        </p>
      ))}
      {SIDES.filter((side) => label.notes[side]).map((side) => (
        <p key={side} className="whitespace-pre-wrap text-xs">
          <SideMark side={side} /> <bdi>{label.notes[side]}</bdi>
        </p>
      ))}
      {SIDES.flatMap((side) =>
        label.evidence[side].map(({ criterion, spot }) => (
          <button
            key={JSON.stringify([side, criterion, spot])}
            type="button"
            className="rounded-sm bg-sunken px-2 py-1 text-left text-xs"
            onClick={() => onReveal(side, spot)}
          >
            <SideMark side={side} /> {criterion ? titleOf(criterion) : "Overall"}:{" "}
            <span className="text-muted">{describeSpot(spot)}</span>
          </button>
        )),
      )}
      <p className="mt-auto text-muted text-xs empty:hidden">{facts.filter(Boolean).join(" · ")}</p>
    </li>
  );
}
