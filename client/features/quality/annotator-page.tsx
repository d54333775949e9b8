import { useParams } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { Annotator, STANDING_ACTIONS } from "../../../shared/api/annotators.ts";
import type { ProjectDetail } from "../../../shared/api/projects.ts";
import { isPaused } from "../../../shared/paused.ts";
import { describeRating, type ScaleName } from "../../../shared/scales.ts";
import type { Estimate } from "../../../shared/stats/estimate.ts";
import { formatCount, plural, pValue, type Unit } from "../../../shared/wording/numbers.ts";
import { FLAG_NAMES } from "../../../shared/wording/people.ts";
import { ApiError, api } from "../../lib/api.ts";
import { useApi, useChange, useProjectParams } from "../../lib/queries.ts";
import { duration } from "../../ui/amounts.tsx";
import { Button } from "../../ui/button.tsx";
import { Chart, INK } from "../../ui/chart.tsx";
import { EstimateStat, EstimateText, Stat, Stats } from "../../ui/figures.tsx";
import { Failed } from "../../ui/form.tsx";
import { Badge, Card, Page } from "../../ui/page.tsx";
import { PairsLink, usePairsHref } from "../../ui/pairs-link.tsx";
import { Table } from "../../ui/table.tsx";
import { ReportedNotice } from "../pairs/reported-notice.tsx";
import { StandingBadges, spokenName } from "./annotators-page.tsx";
import { ExclusionDialog } from "./effect.tsx";

function ScaleUse({ annotator, scale }: { annotator: Annotator; scale: ScaleName }): ReactNode {
  const href = usePairsHref()({ annotator: annotator.name });
  const totalOf = (key: "own" | "others"): number => annotator.scale_use.reduce((sum, each) => sum + each[key], 0) || 1;
  const rows = annotator.scale_use.map(({ rating, own, others }) => ({
    name: describeRating(scale, rating, ["Left", "Right"]),
    colour: rating === 0 ? INK.muted : `var(--color-side-${rating < 0 ? "l" : "r"})`,
    count: own,
    own: own / totalOf("own"),
    others: others / totalOf("others"),
  }));
  return (
    <Card
      title="Use of the scale"
      note="Bars are theirs and ticks are everyone else's, as on screen. Where the order shown is unknown, A is left."
    >
      <Chart
        label="Use of the scale"
        data={annotator}
        draw={(plot) => ({
          height: 30 * rows.length + 30,
          marginLeft: 130,
          marginTop: 0,
          x: {
            percent: true,
            label: null,
            tickFormat: (value) => `${value}%`,
            grid: true,
            ticks: 5,
            tickSize: 0,
            nice: true,
          },
          y: { domain: rows.map(({ name }) => name), label: null, tickSize: 0, padding: 0.15 },
          color: { type: "identity" },
          marks: [
            plot.barX(
              rows.filter(({ count }) => count > 0),
              {
                x: "own",
                y: "name",
                fill: "colour",
                rx: 2,
                href: () => href,
                title: ({ name, count }) => `${name}: ${plural(count, "label")}`,
              },
            ),
            plot.tickX(rows, { x: "others", y: "name", stroke: INK.ink, strokeWidth: 2 }),
          ],
        })}
      />
    </Card>
  );
}

function Habits({ annotator }: { annotator: Annotator }): ReactNode {
  const rows: [string, string, Estimate, Unit][] = [
    ["Lean to the left", "More picks of the left response than others give it", annotator.lean_left, "points"],
    ["Lean to longer answers", "More picks of the longer one", annotator.lean_longer, "points"],
    ["Lean to images", "More picks of the one with more images", annotator.lean_images, "points"],
    ["Time", "Against the others on the same pairs", annotator.time_ratio, "ratio"],
    ["Repeated rationales", "The same words as an earlier one", annotator.repeated_rationales, "share"],
    ["Swapped repeats", "The same side as the first time", annotator.repeat_consistency, "share"],
    [
      `Hidden checks${annotator.checks_avoided > 0 ? `, besides ${annotator.checks_avoided} skipped or reported` : ""}`,
      "The known side",
      annotator.checks_right,
      "share",
    ],
    ["Qualification test", "The known side", annotator.test_right, "share"],
  ];
  return (
    <Card title="Habits">
      <Table
        rows={rows}
        columns={[
          {
            kind: "name",
            cell: ([name, meaning, estimate]) => (
              <>
                {name}
                <span className="block font-normal text-muted text-xs">
                  {estimate.value === null ? estimate.reason : `${meaning}; n\u00a0=\u00a0${formatCount(estimate.n)}`}
                </span>
              </>
            ),
          },
          { kind: "number", cell: ([, , estimate, unit]) => <EstimateText estimate={estimate} unit={unit} /> },
        ]}
      />
    </Card>
  );
}

interface TasksProps {
  annotator: Annotator;
  project: ProjectDetail;
  busy: boolean;
  onAdmit(task: string): void;
}

/** The tasks that they may be given, and those that a failed test keeps from them. */
function Tasks({ annotator, project, busy, onAdmit }: TasksProps): ReactNode {
  const { tasks, task_results, standing, excluded } = annotator;
  const results = new Map(project.qualify ? Object.entries(task_results) : []);
  const own = tasks ?? [...project.tasks, ...(results.has("") ? [""] : [])];
  const failed = own.filter((task) => results.get(task) === false);
  if (!standing || (tasks === null && project.tasks.length === 0)) return null;
  return (
    <p className="flex flex-wrap items-center gap-1.5">
      <span className="text-muted">{tasks ? "Their tasks:" : "They have all tasks:"}</span>
      {own.map((task) => {
        const passed = results.get(task);
        return (
          <Badge key={task} tone={passed === undefined ? "neutral" : passed ? "good" : "danger"}>
            {task || "No task"}
            {passed !== undefined && (passed ? ": passed" : ": failed the test")}
          </Badge>
        );
      })}
      {!excluded &&
        failed.map((task) => (
          // The next button takes this one's place, where the second half of a double click would land.
          <Button key={task} size="small" disabled={busy} onClick={({ detail }) => detail < 2 && onAdmit(task)}>
            Admit for {task || "pairs without a task"}
          </Button>
        ))}
    </p>
  );
}

export function AnnotatorPage(): ReactNode {
  const { params } = useProjectParams();
  const id = Number(useParams({ strict: false }).id);
  const project = useApi("GET /api/projects/:project", { params });
  const annotator = useApi("GET /api/projects/:project/reports/annotators", { params }, "live").annotators.find(
    (each) => each.id === id,
  );
  const [excluding, setExcluding] = useState<boolean>();
  const change = useChange((body: { action: keyof typeof STANDING_ACTIONS; task?: string }) =>
    api("POST /api/projects/:project/members/:id/standing", {
      params: { ...params, id },
      body: { ...body, was: annotator?.standing ?? undefined },
    }),
  );
  if (!annotator) throw new ApiError(404, "This project has no such annotator.");

  const { name, flags, excluded, standing } = annotator;
  const heldBack = isPaused(standing) || (project.qualify && standing !== "qualified");
  return (
    <Page
      name={name}
      headline={`${spokenName(name)} ${excluded ? "is excluded" : flags.length > 0 ? `has ${plural(flags.length, "flag")}` : "has no flags"}`}
      detail={
        <>
          <StandingBadges annotator={annotator} /> See{" "}
          <PairsLink annotator={name} disputed="yes">
            where someone disagrees with them
          </PairsLink>
          , or <PairsLink annotator={name}>all their pairs</PairsLink>.
        </>
      }
      actions={
        <>
          {standing && !excluded && project.qualify && standing !== "new" && (
            <Button onClick={() => change.mutate({ action: "retest" })}>Test again</Button>
          )}
          {standing && !excluded && (
            <Button onClick={() => change.mutate({ action: heldBack ? "admit" : "pause" })}>
              {heldBack ? "Let them label" : "Pause"}
            </Button>
          )}
          <Button variant={excluded ? "plain" : "danger"} onClick={() => setExcluding(!excluded)}>
            {excluded ? "Count their labels again" : "Exclude their labels"}
          </Button>
        </>
      }
    >
      <Failed error={change.error} />
      <Tasks
        annotator={annotator}
        project={project}
        busy={change.isPending}
        onAdmit={(task) => change.mutate({ action: "admit", task })}
      />
      {flags.length > 0 && (
        <ul className="flex flex-col gap-1 rounded-lg bg-danger/10 px-4 py-3">
          {flags.map(({ kind, message, p }) => (
            <li key={kind}>
              <b className="font-medium text-danger">{FLAG_NAMES[kind]}.</b> {message}{" "}
              <span className="text-muted">({pValue(p)})</span>
            </li>
          ))}
        </ul>
      )}
      {!excluded && <ReportedNotice annotator={name} />}
      <Stats>
        <Stat
          name="Labels"
          value={formatCount(annotator.labels)}
          note={excluded ? "none of which count" : "without checks and repeats"}
        />
        <EstimateStat name="With the others' consensus" estimate={annotator.with_consensus} unit="share" />
        <EstimateStat name="Reliability (Dawid-Skene)" estimate={annotator.reliability} unit="share" />
        <Stat
          name="Median time"
          value={annotator.median_seconds === null ? "–" : duration(annotator.median_seconds)}
          note="for a label"
        />
      </Stats>
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <Habits annotator={annotator} />
        {annotator.labels > 0 && <ScaleUse annotator={annotator} scale={project.scale} />}
      </div>
      {excluding !== undefined && (
        <ExclusionDialog
          exclusion={{ annotator: name, excluded: excluding }}
          whose={`${name}'s labels`}
          onClose={() => setExcluding(undefined)}
        />
      )}
    </Page>
  );
}
