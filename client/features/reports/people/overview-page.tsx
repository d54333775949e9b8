import { useQuery, useSuspenseQueries } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { type ReactNode, Suspense } from "react";
import type { ProjectDetail } from "../../../../shared/api/projects.ts";
import type { GoldReport, ProgressReport, ProjectTotals } from "../../../../shared/api/reports.ts";
import { STAGES } from "../../../../shared/consensus.ts";
import { formatCount, plural } from "../../../../shared/wording/numbers.ts";
import { sentences } from "../../../../shared/wording/sentences.ts";
import { LIVE, queryFor, useApi, useProjectParams } from "../../../lib/queries.ts";
import { Meter } from "../../../ui/amounts.tsx";
import { DownloadReport } from "../../../ui/download-report.tsx";
import { EstimateStat, Stat, Stats } from "../../../ui/figures.tsx";
import { Card, Page } from "../../../ui/page.tsx";
import { PageButton } from "../../../ui/page-button.tsx";
import { InBatch, PairsLink } from "../../../ui/pairs-link.tsx";
import { Table } from "../../../ui/table.tsx";
import { ReportedNotice, useReported } from "../../pairs/reported-notice.tsx";
import { reasonFor, SET_NAMES } from "../../pairs/stages.tsx";
import { AnnotatorLink, needsAttention } from "../../quality/annotators-page.tsx";
import { OpenStudies, useMayStopEarly } from "../../studies/elsewhere.tsx";
import { agreementLevel } from "../wording.ts";
import { useBatchChoice } from "./batch-choice.tsx";
import { LabelsOverTime } from "./charts.tsx";
import { Checklist } from "./checklist.tsx";
import { ShortTasks } from "./short-tasks.tsx";

const MOST_FLAGGED = 3;
const SLOW_FIGURES = [
  "Agreement (ordinal alpha)",
  "Finished pairs that are gold",
  "Pace",
  "Expected finish",
  "Labels for each gold pair",
  "To review",
];

function Funnel({
  totals: { pairs, stages: counts },
  gold,
  project,
}: {
  totals: ProjectTotals;
  gold: GoldReport | undefined;
  project: ProjectDetail;
}): ReactNode {
  const extra: Record<string, string | false> | undefined = gold && {
    pending: [
      gold.reported > 0 && ", or held by a report",
      gold.known > 0 && `; ${formatCount(gold.known)} have a known answer and are not queued`,
    ]
      .filter(Boolean)
      .join(""),
    easy: gold.audit > 0 && `; people check ${formatCount(gold.audit)}`,
    gold: [
      gold.imported_as_gold > 0 && `; ${formatCount(gold.imported_as_gold)} imported as gold`,
      gold.from_grades > 0 && `; ${formatCount(gold.from_grades)} decided by grades`,
      gold.adjudicated > 0 && `; ${formatCount(gold.adjudicated)} adjudicated`,
    ]
      .filter(Boolean)
      .join(""),
  };
  // Batches have their own numbers of labels, so none is named.
  const rule = { ...project, adaptive: project.adaptive || project.batches.length > 0 };
  const stages = STAGES.filter((stage) => (stage !== "discarded" && stage !== "single") || counts[stage] > 0).map(
    (stage) => ({
      set: stage,
      name: SET_NAMES[stage],
      count: counts[stage],
      meaning: reasonFor(stage, rule) + (extra?.[stage] || ""),
    }),
  );
  const imported = {
    set: undefined,
    name: "Imported",
    count: pairs,
    meaning: "Every pair is in one of the rows below",
  };
  return (
    <Card title="From imported to gold">
      <Table
        rows={[imported, ...stages]}
        columns={[
          { kind: "name", className: "whitespace-nowrap", cell: ({ name }) => name },
          {
            kind: "number",
            cell: ({ set, count }) =>
              count > 0 ? <PairsLink set={set}>{formatCount(count)}</PairsLink> : <span className="text-muted">0</span>,
          },
          {
            layout: "w-1/4 min-w-24",
            cell: ({ set, count }) => (
              <Meter share={count / pairs} tone={set === "gold" ? "bg-gold-fill" : undefined} />
            ),
          },
          { className: "min-w-64 text-muted", cell: ({ meaning }) => meaning },
        ]}
      />
    </Card>
  );
}

function Flagged(): ReactNode {
  const flagged = useApi("GET /api/projects/:project/reports/annotators", useProjectParams(), "live").annotators.filter(
    needsAttention,
  );
  if (flagged.length === 0) return null;
  return (
    <ul className="flex flex-col gap-1 rounded-lg bg-danger/10 px-4 py-2">
      {flagged.slice(0, MOST_FLAGGED).map((annotator) => (
        <li key={annotator.id}>
          <AnnotatorLink annotator={annotator} />: {annotator.flags[0]?.message}
        </li>
      ))}
      {flagged.length > MOST_FLAGGED && (
        <li className="text-muted">Annotators lists {formatCount(flagged.length - MOST_FLAGGED)} more.</li>
      )}
    </ul>
  );
}

function Pace({
  progress: { labels_per_day, expected_finish, labels_per_gold, labels_left, pairs_stalled },
  isBatch,
}: {
  progress: ProgressReport;
  isBatch: boolean;
}): ReactNode {
  const soon = expected_finish !== null && expected_finish - Date.now() < 86_400_000;
  const finish =
    expected_finish &&
    new Date(expected_finish).toLocaleString(
      undefined,
      soon ? { weekday: "short", hour: "numeric", minute: "2-digit" } : { dateStyle: "medium" },
    );
  const whyNone =
    pairs_stalled > 0 ? "Needs more people." : isBatch ? "Needs a pace, and all of it open." : "Needs a pace.";
  const basis = isBatch ? "at the team's pace, in queue order" : "at that pace, around the clock";
  return (
    <>
      <Stat
        name="Pace"
        value={labels_per_day === null ? "–" : formatCount(Math.round(labels_per_day))}
        note={labels_per_day === null ? "Too little labelling lately to tell." : "labels a day, over the last week"}
      />
      <Stat
        name="Expected finish"
        value={finish || (labels_left === 0 ? "Done" : "–")}
        note={labels_left === 0 ? "Nothing is left to label." : finish ? basis : whyNone}
      />
      <Stat
        name="Labels for each gold pair"
        value={labels_per_gold?.toFixed(1) ?? "–"}
        note="counting those on dropped pairs"
      />
    </>
  );
}

export function OverviewPage(): ReactNode {
  const here = useProjectParams();
  const [batch, batchChoice] = useBatchChoice();
  const scope = { ...here, query: { batch } };
  const [{ data: project }, { data: totals }] = useSuspenseQueries({
    queries: [
      queryFor("GET /api/projects/:project", here),
      { ...queryFor("GET /api/projects/:project/summary", scope), ...LIVE },
    ],
  });
  // These read the whole project, so the page does not wait for them.
  const { data: gold } = useQuery({ ...queryFor("GET /api/projects/:project/reports/gold", scope), ...LIVE });
  const { data: progress } = useQuery({ ...queryFor("GET /api/projects/:project/reports/progress", scope), ...LIVE });
  const held = useReported();
  const upTo = useMayStopEarly() && !batch ? "up to " : "";
  const { pairs, stages, labels } = totals;
  // The running totals do not know how many people a calibration round waits for.
  const { labels_left, pairs_left } = batch && progress ? progress : totals;
  const level = progress && agreementLevel(progress.alpha_ordinal);
  const unstarted = labels === 0 && labels_left > 0;
  const headline =
    pairs === 0
      ? "No pairs yet"
      : unstarted && !batch
        ? `${plural(Math.max(0, pairs_left - (held?.pairs_left ?? 0)), "pair")} ready for annotators`
        : `${plural(stages.gold, "gold pair")}${labels_left > 0 ? ` so far, with ${upTo}${plural(labels_left, "label")} to go` : ", and nothing left to label"}`;
  const detail = sentences(
    batch && `These figures are of the batch ${batch}.`,
    project.paused && "Labelling is paused.",
    level && `Agreement is ${level}.`,
    project.simulated && "Every label and verdict that came with this project is simulated.",
  );
  const notices = (
    <>
      <ReportedNotice />
      {/* Until there is a team, the page already says to invite one. */}
      {progress && (!unstarted || progress.people > 0) && <ShortTasks tasks={progress.short_tasks} />}
      {gold && gold.missing_media > 0 && (
        <p className="rounded-lg bg-danger/10 px-4 py-2">
          <PairsLink set="missing_media" batch={batch} className="link font-medium">
            {plural(gold.missing_media, "pair")}
          </PairsLink>{" "}
          out of the queue because media are missing. Import the same file with its media to add them.
        </p>
      )}
      <Suspense>
        <Flagged />
      </Suspense>
      {!batch && <OpenStudies />}
    </>
  );

  if (!batch && labels === 0 && stages.gold === 0 && !project.has_labels) {
    return (
      <Page name="Overview" headline={headline} detail={detail}>
        {notices}
        <Checklist project={project} pairs={pairs} />
      </Page>
    );
  }
  return (
    <Page
      name="Overview"
      headline={headline}
      detail={detail}
      actions={
        <>
          {batchChoice}
          {unstarted ? (
            <PageButton page="team" label="Invite annotators" primary />
          ) : (
            stages.gold > 0 && !batch && <PageButton page="releases" label="Release gold" />
          )}
        </>
      }
    >
      {notices}
      <InBatch value={batch}>
        <div className="grid grid-cols-2 gap-3 lg:grid-cols-4">
          <Stat name="Gold" value={formatCount(stages.gold)} note={`of ${plural(pairs, "pair")}`} set="gold" />
          <Stat
            name="Labels"
            value={formatCount(labels)}
            note={`${upTo}${formatCount(labels_left)} to go, on ${plural(pairs_left, "pair")}`}
            set="labelled"
          />
          {gold && progress ? (
            <>
              <Link to="/projects/$project/agreement" {...here} search={{ batch }}>
                <EstimateStat name="Agreement (ordinal alpha)" estimate={progress.alpha_ordinal} unit="coefficient" />
              </Link>
              <EstimateStat
                name="Finished pairs that are gold"
                estimate={gold.gold_yield}
                unit="share"
                set="finished"
              />
              <Pace progress={progress} isBatch={batch !== undefined} />
              <Stat
                name="To review"
                value={formatCount(gold.to_review)}
                note="dropped or reported pairs"
                set="to_review"
              />
            </>
          ) : (
            SLOW_FIGURES.map((name) => <Stat key={name} name={name} value="…" note="Being worked out" />)
          )}
        </div>
        <Funnel totals={totals} gold={gold} project={project} />
        {gold && gold.matches_chosen.value !== null && (
          <Stats>
            <EstimateStat name="Consensus matches the file's answer" estimate={gold.matches_chosen} unit="share" />
          </Stats>
        )}
        <Suspense>{progress && <LabelsOverTime periods={progress.over_time} />}</Suspense>
      </InBatch>
      <div className="flex flex-wrap gap-x-8">
        <DownloadReport kind="gold" query={{ batch }}>
          The funnel
        </DownloadReport>
        <DownloadReport kind="progress" query={{ batch }}>
          Progress
        </DownloadReport>
      </div>
    </Page>
  );
}
