import { Link } from "@tanstack/react-router";
import { UserRound } from "lucide-react";
import type { ReactNode } from "react";
import type { Annotator } from "../../../shared/api/annotators.ts";
import { isPaused } from "../../../shared/paused.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { FLAG_NAMES } from "../../../shared/wording/people.ts";
import { useApi, useProjectParams } from "../../lib/queries.ts";
import { duration } from "../../ui/amounts.tsx";
import { DownloadReport } from "../../ui/download-report.tsx";
import { Axis, IntervalPlot, shareCell } from "../../ui/figures.tsx";
import { Badge, Empty, Page } from "../../ui/page.tsx";
import { PageButton } from "../../ui/page-button.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { Table } from "../../ui/table.tsx";

export const needsAttention = ({ flags, excluded }: Annotator): boolean => flags.length > 0 && !excluded;

/** Crowd workers are often named by a bare number, which is shown as "Annotator 15". */
export const spokenName = (name: string): string => (/^\d+$/.test(name) ? `Annotator ${name}` : name);

export function AnnotatorLink({ annotator: { id, name } }: { annotator: Annotator }): ReactNode {
  return (
    <Link
      to="/projects/$project/annotators/$id"
      params={{ ...useProjectParams().params, id: String(id) }}
      className="link font-medium"
    >
      {spokenName(name)}
    </Link>
  );
}

export function StandingBadges({ annotator: { excluded, standing } }: { annotator: Annotator }): ReactNode {
  const { qualify } = useApi("GET /api/projects/:project", useProjectParams());
  const state = isPaused(standing)
    ? "Paused"
    : qualify && (standing === "new" ? "Not qualified yet" : standing === "failed_test" && "Waiting for a lead");
  return (excluded || state) && <Badge>{excluded ? "Excluded" : state}</Badge>;
}

/** For someone who goes on with their other tasks, so that their standing does not show it. */
function FailedTasks({ annotator: { standing, tasks, task_results } }: { annotator: Annotator }): ReactNode {
  const { qualify } = useApi("GET /api/projects/:project", useProjectParams());
  const failed = (tasks ?? Object.keys(task_results)).filter((task) => task_results[task] === false);
  if (!qualify || standing !== "qualified" || failed.length === 0) return null;
  return <Badge>Failed the test for {plural(failed.length, "task")}</Badge>;
}

export function AnnotatorsPage(): ReactNode {
  const here = useProjectParams();
  const { annotators } = useApi("GET /api/projects/:project/reports/annotators", here, "live");
  if (annotators.length === 0) {
    const invite = <PageButton page="team" label="Invite annotators" primary />;
    return (
      <Page name="Annotators" headline="Annotators">
        <Empty icon={UserRound} title="No annotators to compare yet" actions={invite}>
          People appear here once they have labelled. Imported labels count only if they name their annotator.
        </Empty>
      </Page>
    );
  }

  const flagged = annotators.filter(needsAttention);
  const [only] = flagged;
  const headline = !only
    ? "Nobody who counts is flagged"
    : flagged.length === 1
      ? `${spokenName(only.name)} needs a look`
      : `${plural(flagged.length, "annotator")} of ${formatCount(annotators.length)} need a look`;
  return (
    <Page
      name="Annotators"
      headline={headline}
      detail="Each is compared with the others on the same pairs. A flag takes a large gap, statistical evidence and at least 15 labels. Ranges are 95% intervals."
    >
      <div className="card">
        <Table
          className="min-w-3xl"
          rows={annotators}
          first={100}
          rowKey={({ id }) => id}
          columns={[
            {
              header: "Annotator",
              kind: "name",
              cell: (annotator) => (
                <span className="flex flex-wrap items-center gap-1.5">
                  <AnnotatorLink annotator={annotator} />
                  <StandingBadges annotator={annotator} />
                  <FailedTasks annotator={annotator} />
                  {annotator.flags.map(({ kind }) => (
                    <Badge key={kind} tone="danger">
                      {FLAG_NAMES[kind]}
                    </Badge>
                  ))}
                </span>
              ),
            },
            {
              header: "Labels",
              kind: "number",
              cell: ({ name, labels }) => <PairsLink annotator={name}>{formatCount(labels)}</PairsLink>,
            },
            {
              header: "With the others' consensus",
              layout: "w-px",
              cell: ({ with_consensus }) => shareCell(with_consensus),
            },
            {
              header: <Axis ticks={["0%", "50%", "100%"]} />,
              layout: "w-1/5",
              cell: (row) => <IntervalPlot estimate={row.with_consensus} from={0} mark={0.5} />,
            },
            { header: "Reliability", cell: ({ reliability }) => shareCell(reliability) },
            {
              header: "Median time",
              kind: "number",
              cell: ({ median_seconds }) => (median_seconds === null ? "–" : duration(median_seconds)),
            },
          ]}
        />
      </div>
      <DownloadReport kind="annotators" report={{ annotators }} />
    </Page>
  );
}
