import type { ReactNode } from "react";
import {
  type Criteria,
  type CriterionScore,
  type EvidenceFor,
  levelsOf,
  type Notes,
  type QuestionAnswers,
} from "../../../shared/answer.ts";
import type { Spot } from "../../../shared/evidence.ts";
import type { Pane } from "../../../shared/orientation.ts";
import { answerInWords } from "../../../shared/questions.ts";
import type { Side } from "../../../shared/scales.ts";
import { describeSpot } from "../../content/spots.ts";
import { useLatest, useProjectParams } from "../../lib/queries.ts";

const scoreText = (score: CriterionScore): string => (score === "na" ? "n/a" : String(score ?? "–"));

interface LabelDetailsProps<Key extends Side | Pane> {
  label: { criteria: Criteria<Key>; notes: Notes<Key>; evidence: EvidenceFor<Key>; answers?: QuestionAnswers | null };
  rubricId: number | null;
  /** What the two responses are called, the one on the left first. */
  names: Record<Key, string>;
  onReveal(side: Key, spot: Spot): void;
}

/** A label's scores, answers, notes and evidence, by A and B for a lead or by left and right for a reviewer. */
export function LabelDetails<Key extends Side | Pane>({
  label,
  rubricId,
  names,
  onReveal,
}: LabelDetailsProps<Key>): ReactNode {
  const { params } = useProjectParams();
  const text = useLatest(
    "GET /api/projects/:project/rubrics/:id",
    { params: { ...params, id: rubricId ?? 0 } },
    rubricId !== null,
  ).data;
  const titleOf = (key: string): string =>
    text?.criteria.find((criterion) => criterion.key === key)?.title ?? key.replaceAll("_", " ");
  const rangeOf = (key: string): string => {
    const levels = levelsOf(text?.criteria.find((criterion) => criterion.key === key) ?? { scores: {} });
    return levels.length > 0 ? ` (${levels[0]}–${levels.at(-1)})` : "";
  };
  const sides = Object.keys(names) as Key[];
  const markOf = (side: Key): ReactNode => (
    <b className={`font-semibold ${side === sides[0] ? "text-side-l" : "text-side-r"}`}>{names[side]}</b>
  );

  return (
    <>
      {Object.entries(label.criteria).length > 0 && (
        <dl className="grid grid-cols-[1fr_auto_auto] gap-x-4 gap-y-0.5 border-t pt-2 text-xs tabular-nums">
          {Object.entries(label.criteria).map(([key, scores]) => (
            <div key={key} className="contents">
              <dt className="text-muted first-letter:uppercase">
                {titleOf(key)}
                {rangeOf(key)}
              </dt>
              {sides.map((side) => (
                <dd key={side}>
                  {markOf(side)} {scoreText(scores[side])}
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
      {sides
        .filter((side) => label.notes[side])
        .map((side) => (
          <p key={side} className="whitespace-pre-wrap text-xs">
            {markOf(side)} <bdi>{label.notes[side]}</bdi>
          </p>
        ))}
      {sides.flatMap((side) =>
        label.evidence[side].map(({ criterion, spot }) => (
          <button
            key={JSON.stringify([side, criterion, spot])}
            type="button"
            className="rounded-sm bg-sunken px-2 py-1 text-left text-xs"
            onClick={() => onReveal(side, spot)}
          >
            {markOf(side)} {criterion ? titleOf(criterion) : "Overall"}:{" "}
            <span className="text-muted">{describeSpot(spot)}</span>
          </button>
        )),
      )}
    </>
  );
}
