import { ChartSpline } from "lucide-react";
import type { ReactNode } from "react";
import type { StudyReport } from "../../../shared/api/studies.ts";
import { judgesGap, TOO_FEW } from "../../../shared/stats/study/design.ts";
import { figure, formatCount, interval, plural } from "../../../shared/wording/numbers.ts";
import { Chart, INK } from "../../ui/chart.tsx";
import { shortName } from "../../ui/interval-chart.tsx";
import { Card, Empty } from "../../ui/page.tsx";
import { PageButton } from "../../ui/page-button.tsx";

/** What a study's main figure is. For judges it is their gap, since the margin is given as one. */
export function measureOf({ kind, compared: [first], estimate, gap }: StudyReport) {
  if (gap) return { name: `Lead of ${first} in agreement`, estimate: gap, unit: "points", even: 0 } as const;
  const name = kind === "rank" ? "Leader's chance against the second, by Elo" : `Win rate of ${first}`;
  return { name, estimate, unit: "share", even: 0.5 } as const;
}

export function Narrowing({ study }: { study: StudyReport }): ReactNode {
  const { kind, compared, margin, differing, history, decision } = study;
  const { name, unit, even } = measureOf(study);
  const points = history
    .filter(({ low }) => low !== null)
    .map((share) => (differing === null ? share : judgesGap({ differing }, share)));
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first === last) {
    if (study.state !== "running") return null;
    const actions = (
      <>
        <PageButton page="team" label="Invite annotators" />
        <PageButton page="label" label="Label it yourself" />
      </>
    );
    return (
      <Empty icon={ChartSpline} title="Waiting for labels" actions={actions}>
        {TOO_FEW} You will then see it narrow here.
      </Empty>
    );
  }
  const tick = (value: number): string => figure(value, unit).replace(".0%", "%");
  const ends = points.flatMap(({ low, high }) => [low ?? even, high ?? even]);
  // Whole tenths on each side, so that the line of no difference has a tick.
  const reach = Math.ceil(10 * Math.max(margin, ...ends.map((end) => Math.abs(end - even)))) / 10;
  const decided = decision ? [decision.labels] : [];
  const [from, to] = [Math.min(first.n, ...decided), Math.max(last.n, ...decided)];
  const rule =
    kind === "rank"
      ? "The ranking is settled when every step of the order is clear or within the margin."
      : "There is an answer once it clears the dashed line, or fits within the margin.";
  // A ring in the card's colour keeps a label readable where it crosses a line.
  const label = { fill: INK.ink, stroke: "var(--color-surface)", strokeWidth: 3 };

  return (
    <Card title={name} note={`The grey 95% interval holds however often you look. ${rule}`}>
      <Chart
        label={`${name}: from ${interval(first, unit)} after ${plural(first.n, "label")}, to ${interval(last, unit)} after ${formatCount(last.n)}`}
        data={study}
        draw={(plot, width) => ({
          height: 260,
          marginTop: 22,
          marginRight: 52,
          marginBottom: 36,
          marginLeft: 50,
          x: {
            domain: [from, to],
            label: "Labels",
            labelAnchor: "center",
            labelArrow: false,
            tickSize: 0,
            ticks: Math.min(to - from, width / 120),
            tickFormat: formatCount,
          },
          y: {
            domain: [even - reach, even + reach],
            label: null,
            ticks: [-1, -0.5, 0, 0.5, 1].map((share) => even + share * reach),
            tickSize: 0,
            tickFormat: tick,
          },
          marks: [
            plot.text(["Margin"], {
              y: even,
              frameAnchor: "right",
              textAnchor: "start",
              dx: 8,
              fill: "var(--color-gold)",
            }),
            plot.areaY(points, { x: "n", y1: "low", y2: "high", fill: INK.muted, fillOpacity: 0.3 }),
            plot.rect([0], { y1: even - margin, y2: even + margin, fill: INK.gold, fillOpacity: 0.25 }),
            plot.ruleY([even], { stroke: INK.ink, strokeDasharray: "3 3" }),
            plot.line(points, { x: "n", y: "value", stroke: INK.ink, strokeWidth: 1.5 }),
            plot.dot([last], { x: "n", y: "value", r: 4, fill: INK.ink }),
            ...(kind === "rank" ? [] : (["top-left", "bottom-left"] as const)).map((frameAnchor, side) =>
              plot.text([`${side ? "↓" : "↑"} ${shortName(compared[side] ?? "")} is better`], {
                ...{ ...label, frameAnchor, dx: 8, dy: side ? -6 : 6 },
              }),
            ),
            plot.ruleX(decided, { stroke: INK.ink }),
            plot.text(decided, {
              ...{ ...label, x: (n) => n, frameAnchor: "top", dy: -16 },
              text: (n) => `${decision?.undone ? "Was decided" : "Decided"} at ${formatCount(n)}`,
            }),
            plot.ruleX(points, {
              ...{ x: "n", stroke: "transparent", strokeWidth: 8 },
              title: (point) =>
                `After ${plural(point.n, "label")}: ${figure(point.value, unit)} (${interval(point, unit)})`,
            }),
          ],
        })}
      />
    </Card>
  );
}
