import { Gauge } from "lucide-react";
import type { ReactNode } from "react";
import type { BestOfN, RewardsReport, Truth } from "../../../../shared/api/models.ts";
import { rewardsHeadline } from "../../../../shared/wording/headlines.ts";
import { distinctNames } from "../../../../shared/wording/judges.ts";
import { TRUTH_NAMES } from "../../../../shared/wording/models.ts";
import { figure, interval, plural } from "../../../../shared/wording/numbers.ts";
import { useApi, useProjectParams } from "../../../lib/queries.ts";
import { DownloadReport } from "../../../ui/download-report.tsx";
import { shareCell } from "../../../ui/figures.tsx";
import { Card, Empty, Notice, Page } from "../../../ui/page.tsx";
import { PairsLink } from "../../../ui/pairs-link.tsx";
import { GetVerdicts } from "../../ai/judging/get-verdicts.tsx";
import { Breakdown } from "./figures.tsx";
import { GainAgainstGold, GainCurves } from "./gain-charts.tsx";
import { OnGold, Picks } from "./reward-tables.tsx";

const WORTH_NAMES: Record<Truth, string> = {
  rankings: "Share of the others that the pick beats",
  exact_answers: "Picks with the right answer",
  gold: "Share of the others that the pick beats",
};

function Gains({ section, onGold }: { section: BestOfN; onGold: RewardsReport["judges"] }): ReactNode {
  const { truth, ceiling, correlation, smallest, largest } = section;
  if (ceiling.length === 0) return null;
  const { value, n } = correlation;
  const fewer = smallest < largest ? " A smaller set is used whole." : "";
  const circular = truth === "gold" ? " Both come from the same labels, which raises it." : "";
  return (
    <div className={`grid gap-5 ${value === null ? "" : "lg:grid-cols-2"}`}>
      <Card
        title={`The gain as N grows, on ${TRUTH_NAMES[truth]}`}
        note={`The judge's pick from N responses, averaged over all subsets.${fewer}`}
      >
        <GainCurves section={section} worthName={WORTH_NAMES[truth]} />
      </Card>
      {value !== null && (
        <Card
          title={`Does accuracy on gold pairs predict this gain?`}
          note={`Pearson's r is ${figure(value, "coefficient")} (${interval(correlation, "coefficient") ?? "no interval"}) over ${plural(n, "judge")}.${circular}`}
        >
          <GainAgainstGold section={section} onGold={onGold} />
        </Card>
      )}
    </div>
  );
}

export function RewardsPage(): ReactNode {
  const report = useApi("GET /api/projects/:project/reports/rewards", useProjectParams(), "live");
  const { judges, gold, best_of_n, macro_over } = report;
  if (judges.length === 0 || (gold === 0 && best_of_n.length === 0)) {
    return (
      <Page name="Reward models" headline="Reward models">
        <Empty
          icon={Gauge}
          title={judges.length === 0 ? "No reward models yet" : "Nothing to score against yet"}
          actions={judges.length === 0 && <GetVerdicts />}
        >
          {judges.length === 0
            ? "Run a reward model as a judge, or import its scores, to see how well it picks the best response."
            : "Reward models are scored on gold pairs, on people's rankings, and on prompts with an exact answer."}
        </Empty>
      </Page>
    );
  }
  return (
    <Page
      name="Reward models"
      headline={rewardsHeadline(report)}
      detail="How well each judge picks among a prompt's responses. Ranges are 95% intervals, with the prompt as the unit."
    >
      {best_of_n.flatMap((section) => [
        <Picks key={section.truth} section={section} />,
        <Gains key={`${section.truth} gains`} section={section} onGold={judges} />,
      ])}
      {gold > 0 && <OnGold report={report} />}
      <Breakdown
        title={`Accuracy by ${macro_over}`}
        rowsName="Judge"
        rows={distinctNames(judges).map((name, place) => ({ ...judges[place], name }))}
        groupsOf={({ by_group = [] }) => by_group}
        heading={(name) => (
          <PairsLink set="gold" {...{ [macro_over]: name }}>
            {name}
          </PairsLink>
        )}
        cell={({ accuracy }) => shareCell(accuracy)}
      />
      {best_of_n.length === 0 && (
        <Notice>
          To see best-of-N accuracy, have people rank three or more responses to a prompt, or give prompts an exact
          reference answer. Then run the judges on those responses.
        </Notice>
      )}
      <DownloadReport kind="rewards" report={report} />
    </Page>
  );
}
