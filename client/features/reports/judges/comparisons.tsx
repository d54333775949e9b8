import type { ReactNode } from "react";
import type { JudgeScore } from "../../../../shared/api/judges.ts";
import type { Estimate } from "../../../../shared/stats/estimate.ts";
import { distinctNames } from "../../../../shared/wording/judges.ts";
import { figure, plural } from "../../../../shared/wording/numbers.ts";
import { IntervalChart } from "../../../ui/interval-chart.tsx";
import { Badge, Card } from "../../../ui/page.tsx";
import { Table } from "../../../ui/table.tsx";

function AltTest({ judges }: { judges: JudgeScore[] }): ReactNode {
  const tested = judges.map(({ name, alt_test }) => ({ name, ...alt_test })).filter(({ passes }) => passes !== null);
  return (
    <Card
      title="Could it replace an annotator?"
      note="The alternative annotator test: a judge passes if it does about as well as half of the people, or more."
    >
      {tested.length === 0 ? (
        <p className="px-4 pb-3 text-muted">{judges[0]?.alt_test.reason}</p>
      ) : (
        <Table
          rows={tested}
          columns={[
            {
              header: "Judge",
              kind: "name",
              cell: ({ name, passes }) => (
                <>
                  {name} <Badge tone={passes ? "good" : "neutral"}>{passes ? "Passes" : "Fails"}</Badge>
                </>
              ),
            },
            {
              header: "Could replace",
              cell: ({ winning_rate, annotators }) =>
                `${Math.round((winning_rate ?? 0) * annotators)} of ${plural(annotators, "annotator")}`,
            },
            { header: "At least as good on", cell: ({ advantage }) => `${figure(advantage ?? 0, "share")} of pairs` },
          ]}
        />
      )}
    </Card>
  );
}

export function BesidePeople({ judges, ceiling }: { judges: JudgeScore[]; ceiling: Estimate }): ReactNode {
  const names = distinctNames(judges);
  const rows = judges.map(({ left_out }, place) => ({
    name: names[place] as string,
    estimate: left_out.judge,
    beside: left_out.people,
  }));
  const isKnown = rows.some(({ estimate }) => estimate.value !== null);
  return (
    <div className="grid items-start gap-5 lg:grid-cols-2">
      <Card
        title="Beside people"
        note="One person is left out, and the others' consensus is the answer. Each judge's upper dot is its own; the lower, gold one is that person on the same pairs."
      >
        {isKnown ? (
          <IntervalChart label="Judges and people against the others' consensus" rows={rows} unit="share" mark={0.5} />
        ) : (
          <p className="px-4 pb-3 text-muted">{ceiling.value === null ? ceiling.reason : rows[0]?.estimate.reason}</p>
        )}
      </Card>
      <AltTest judges={judges} />
    </div>
  );
}
