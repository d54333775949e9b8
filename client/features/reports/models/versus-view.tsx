import type { ReactNode } from "react";
import { type Duel, MARGINS, type VersusReport } from "../../../../shared/api/models.ts";
import { versusHeadline } from "../../../../shared/wording/headlines.ts";
import { asReward, describeBasis, describeMargins, verdictOf } from "../../../../shared/wording/models.ts";
import { figure, formatCount } from "../../../../shared/wording/numbers.ts";
import { useApi, useProjectParams } from "../../../lib/queries.ts";
import { EstimateText, shareCell } from "../../../ui/figures.tsx";
import { Card } from "../../../ui/page.tsx";
import { PairsLink } from "../../../ui/pairs-link.tsx";
import { type Column, Table } from "../../../ui/table.tsx";
import { Breakdown, InGroup } from "./figures.tsx";
import { Choice, Frame, NoVotes, VotesOf } from "./frame.tsx";
import type { ModelsSearch } from "./search.ts";

type Margin = (typeof MARGINS)[number];

const LOOKS: Record<Margin, { name: string; fill: string }> = {
  much_better: { name: "Much better", fill: "bg-side-l" },
  better: { name: "Better", fill: "bg-side-l/50" },
  tie: { name: "Tie", fill: "bg-edge/40" },
  worse: { name: "Worse", fill: "bg-side-r/50" },
  much_worse: { name: "Much worse", fill: "bg-side-r" },
};

function Split({ counts }: Pick<Duel, "counts">): ReactNode {
  return (
    <div className="flex h-3.5 min-w-32 gap-px overflow-hidden rounded-sm" aria-hidden>
      {MARGINS.filter((margin) => counts[margin] > 0).map((margin) => (
        <div key={margin} className={LOOKS[margin].fill} style={{ flexGrow: counts[margin] }} />
      ))}
    </div>
  );
}

function Duels({ report }: { report: VersusReport }): ReactNode {
  const { models, reference, much_better_from, failures, audit_weighted, by, opinion } = report;
  const verdicts = new Map(report.comparisons.map((test) => [test.first, verdictOf(test)]));
  const margins = MARGINS.filter((margin) => much_better_from !== null || !margin.startsWith("much"));
  const counts = margins.map(
    (margin): Column<Duel> => ({
      header: (
        <>
          <span className={`mr-1.5 inline-block size-2 rounded-xs ${LOOKS[margin].fill}`} />
          {LOOKS[margin].name}
        </>
      ),
      kind: "number",
      layout: "px-2 last:pr-4",
      cell: (model) => formatCount(model.counts[margin]),
    }),
  );
  const linkedName: Column<Duel> = {
    header: "Model",
    kind: "name",
    cell: ({ name }) => (
      <PairsLink model={name} against={reference ?? undefined}>
        {name}
      </PairsLink>
    ),
  };
  return (
    <>
      <Card
        title={`Against ${reference}`}
        note={`${describeMargins(report)} A gap is clear if a test of the reward says so, corrected for the number of models.`}
      >
        <Table
          rows={models}
          columns={[
            linkedName,
            {
              header: by === null ? "Reward" : "Judge's reward",
              cell: ({ name, reward }) => <EstimateText estimate={reward} unit={asReward} note={verdicts.get(name)} />,
            },
            Boolean(opinion?.people) && {
              header: "People's reward",
              cell: ({ people }) => (people ? <EstimateText estimate={people.reward} unit={asReward} /> : "–"),
            },
            {
              header: by === null ? "Win rate" : "Judge's win rate",
              cell: ({ win_rate_ties_half }) => shareCell(win_rate_ties_half),
            },
            {
              header: by === null ? "Outright wins" : "Judge's outright wins",
              cell: ({ win_rate }) => shareCell(win_rate),
            },
          ]}
        />
      </Card>
      <Card title="How the votes fell" note={audit_weighted && "These counts are not weighted."}>
        <Table
          rows={models}
          columns={[
            linkedName,
            { header: "Votes", layout: "w-1/3", cell: (model) => <Split counts={model.counts} /> },
            ...counts,
            failures > 0 && { header: "Failed", kind: "number", cell: (model) => formatCount(model.failures) },
          ]}
        />
      </Card>
    </>
  );
}

export function VersusView({ by, assist, reference }: ModelsSearch): ReactNode {
  const report = useApi(
    "GET /api/projects/:project/reports/versus",
    { ...useProjectParams(), query: { by, assist, reference } },
    "live",
  );
  const { models, references } = report;
  const controls = (
    <>
      <Choice label="Reference" name="reference" value={report.reference} options={references.toSorted()} />
      <VotesOf basis={report} />
    </>
  );
  if (models.length === 0) {
    return (
      <Frame controls={controls}>
        <NoVotes title="Nothing to compare yet" basis={report} />
      </Frame>
    );
  }
  return (
    <Frame
      headline={versusHeadline(report)}
      detail={describeBasis(report)}
      basis={report}
      judged={report}
      download={{ kind: "versus", report }}
      controls={controls}
    >
      <Duels report={report} />
      <Breakdown
        title="Reward by category"
        rows={models}
        groupsOf={({ by_category }) => by_category}
        heading={(category) => (
          <PairsLink category={category} model={report.reference ?? undefined}>
            {category}
          </PairsLink>
        )}
        cell={({ reward, win_rate_ties_half: { value } }) => (
          <>
            <InGroup estimate={reward} format={asReward} />
            <span className="block whitespace-nowrap text-muted text-xs">
              {value !== null && `win rate ${figure(value, "share")}`}
            </span>
          </>
        )}
      />
    </Frame>
  );
}
