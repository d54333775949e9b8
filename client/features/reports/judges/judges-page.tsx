import { Link } from "@tanstack/react-router";
import { Gavel } from "lucide-react";
import { type ReactNode, useDeferredValue } from "react";
import { judgesHeadline } from "../../../../shared/wording/headlines.ts";
import { formatCount, plural } from "../../../../shared/wording/numbers.ts";
import { oneOf, useAddress } from "../../../lib/address.ts";
import { useApi, useProjectParams } from "../../../lib/queries.ts";
import { buttonStyle } from "../../../ui/button.tsx";
import { DownloadReport } from "../../../ui/download-report.tsx";
import { Dropdown } from "../../../ui/dropdown.tsx";
import { EstimateStat, Stat, Stats } from "../../../ui/figures.tsx";
import { Empty, Notice, Page } from "../../../ui/page.tsx";
import { GetVerdicts } from "../../ai/judging/get-verdicts.tsx";
import { OneLook } from "../../studies/elsewhere.tsx";
import { GapTable } from "../gap-table.tsx";
import { UnfairSample } from "../unfair-sample.tsx";
import { BesidePeople } from "./comparisons.tsx";
import { Biases, ByTask, Leaderboard } from "./leaderboard.tsx";

export function JudgesPage(): ReactNode {
  const here = useProjectParams();
  const { releases } = useApi("GET /api/projects/:project/releases", here);
  const [chosen, setRelease] = useAddress("release", "", oneOf(releases.map(({ name }) => name)), "push");
  // The last figures stay on screen while those of another release load.
  const release = useDeferredValue(chosen) || undefined;
  const report = useApi("GET /api/projects/:project/reports/judges", { ...here, query: { release } }, "live");
  const { judges, gold } = report;
  if (judges.length === 0 || gold === 0) {
    return (
      <Page name="Judges" headline="Judges">
        <Empty
          icon={Gavel}
          title={judges.length === 0 ? "No judges yet" : "No gold to score against yet"}
          actions={judges.length === 0 && <GetVerdicts />}
        >
          {judges.length === 0
            ? "Run judges, or import their verdicts or scores, and each is scored against gold here."
            : "Judges are scored as soon as people agree on a pair."}
        </Empty>
      </Page>
    );
  }

  const unscored = judges.filter((judge) => judge.unscored).map(({ name }) => name);
  const scored = judges.filter((judge) => !judge.unscored);
  const [best] = scored;
  return (
    <Page
      name="Judges"
      headline={scored.length === 0 ? "The judges have yet to answer the rest of gold" : judgesHeadline(report)}
      actions={
        releases.length > 0 && (
          <Dropdown
            aria-label="Score against"
            none="Gold as it is now"
            options={releases.map(({ name }) => [name, `Release ${name}`])}
            value={chosen}
            onChange={({ target }) => setRelease(target.value)}
          />
        )
      }
      detail="Each order counts apart, and a tie or a failure is wrong. Ranges are 95% intervals, with the prompt as the unit."
    >
      <UnfairSample report={report} />
      {unscored.length > 0 && (
        <Notice
          action={
            <Link to="/projects/$project/run" {...here} search={{ scope: "gold" }} className={buttonStyle("primary")}>
              Run on gold
            </Link>
          }
        >
          Not scored yet: {unscored.join(", ")}. A run for the filter skips verdicts because of other verdicts, which
          would bias a score.
        </Notice>
      )}
      <Stats>
        <Stat
          name="Gold pairs"
          value={formatCount(gold)}
          note={release ? `in ${release}` : `for ${plural(judges.length, "judge")} to answer`}
          set={release ? undefined : "gold"}
        />
        {best && best.left_out.judge.value !== null ? (
          <>
            <EstimateStat name="Best judge agrees with people" estimate={best.left_out.judge} unit="share" />
            <EstimateStat name="A person agrees with the rest" estimate={best.left_out.people} unit="share" />
          </>
        ) : (
          best && <EstimateStat name={`Accuracy of ${best.name}`} estimate={best.accuracy} unit="share" />
        )}
        {(report.filter_overturned.value !== null || judges.some(({ helped_filter }) => helped_filter)) && (
          <EstimateStat
            name="Consensus against the filter"
            estimate={report.filter_overturned}
            unit="share"
            set="easy_decided"
          />
        )}
      </Stats>
      {scored.length > 0 && (
        <>
          <Leaderboard report={{ ...report, judges: scored }} isLive={!release} />
          {!release && scored.length > 1 && <OneLook question="judges" />}
          <ByTask judges={scored} />
          {report.human_ceiling && <BesidePeople judges={scored} ceiling={report.human_ceiling} />}
          <GapTable
            title="Judge against judge"
            rowsName="Judge"
            measured="on the gold pairs that both answered"
            comparisons={report.comparisons}
            unit="points"
          />
          <Biases judges={scored} />
        </>
      )}
      <DownloadReport kind="judges" report={report} query={{ release }} />
    </Page>
  );
}
