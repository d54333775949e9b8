// A study's tables: the order of a ranking, and what moved.
import type { ReactNode } from "react";
import type { StudyReport } from "../../../shared/api/studies.ts";
import { type Gap, TOO_FEW } from "../../../shared/stats/study/design.ts";
import { asElo, asEloGap } from "../../../shared/wording/models.ts";
import { formatCount } from "../../../shared/wording/numbers.ts";
import { sentences } from "../../../shared/wording/sentences.ts";
import { Axis, EstimateText, IntervalPlot, shareCell } from "../../ui/figures.tsx";
import { shortName } from "../../ui/interval-chart.tsx";
import { Badge, Card, type TONES } from "../../ui/page.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { Table } from "../../ui/table.tsx";

const STEPS: Record<Gap, [keyof typeof TONES, string]> = {
  clear: ["good", "Clear"],
  within_margin: ["gold", "Within the margin"],
  open: ["neutral", "Open"],
};

export function Order({ study }: { study: StudyReport }): ReactNode {
  const { ranking } = study;
  if (ranking.every(({ elo }) => elo === null)) return null;
  return (
    <Card
      title="Order"
      note="A step is the lead over the next model. An open one may still turn round. Each pair counts once here, so the ratings can differ from those on the Models page."
    >
      <Table
        className="tabular-nums"
        rows={ranking.map((model, place) => ({ ...model, rank: place + 1 }))}
        rowKey={({ name }) => name}
        columns={[
          { header: "Rank", layout: "w-0", className: "text-muted", cell: ({ rank }) => rank },
          { header: "Model", kind: "name", cell: ({ name }) => name },
          { header: "Step to the next", cell: ({ gap }) => gap && <Badge tone={STEPS[gap][0]}>{STEPS[gap][1]}</Badge> },
          { header: "Lead, in Elo", cell: ({ lead }) => lead && <EstimateText estimate={lead} unit={asEloGap} /> },
          { header: "Elo", kind: "number", cell: ({ elo }) => (elo === null ? "–" : asElo(elo)) },
          {
            header: "Labels",
            kind: "number",
            cell: ({ name, labels }) => (
              <PairsLink study={study.name} set="labelled" model={name}>
                {formatCount(labels)}
              </PairsLink>
            ),
          },
        ]}
      />
    </Card>
  );
}

export function Slices({ study, by }: { study: StudyReport; by: "criterion" | "category" }): ReactNode {
  const slices = study[`by_${by}`];
  if (slices.length === 0) return null;
  const [first = "", second] = study.compared;
  const moved = slices.filter((slice) => slice.moved);
  const tested = slices.filter(({ estimate }) => estimate.low !== null).length;
  const note = sentences(
    moved.length > 0 && `${moved.length} of ${slices.length} clearly moved.`,
    moved.length === 0 && tested > 0 && `No ${by} has clearly moved.`,
    tested > 0 && "The intervals allow for looking at all of them.",
    tested < slices.length && TOO_FEW,
  );
  return (
    <Card title={`By ${by}`} note={note}>
      <Table
        rows={[...moved, ...slices.filter((slice) => !slice.moved)]}
        rowKey={({ key }) => key}
        first={12}
        columns={[
          {
            header: by === "category" ? "Category" : "Criterion",
            kind: "name",
            layout: "w-1/3",
            cell: ({ name, moved, estimate }) => (
              <>
                {name}
                {moved && (
                  <div className="text-good text-xs">Favours {(estimate.value ?? 0) > 0.5 ? first : second}</div>
                )}
              </>
            ),
          },
          {
            header: (
              <span className="whitespace-normal">
                {study.kind === "judges"
                  ? `Wins of ${shortName(first)} where they differ`
                  : `Win rate of ${shortName(first)}`}
              </span>
            ),
            cell: ({ estimate }) => shareCell(estimate),
          },
          {
            header: <Axis ticks={["0%", "50%", "100%"]} />,
            layout: "w-1/3 min-w-44 max-sm:hidden",
            cell: ({ estimate }) => <IntervalPlot estimate={estimate} from={0} mark={0.5} />,
          },
          {
            header: "Labels",
            kind: "number",
            cell: ({ key, estimate }) => (
              <PairsLink study={study.name} set="labelled" {...{ [by]: key }}>
                {formatCount(estimate.n)}
              </PairsLink>
            ),
          },
        ]}
      />
    </Card>
  );
}
