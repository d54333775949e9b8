import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { BatchView } from "../../../shared/api/batches.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { useProjectParams } from "../../lib/queries.ts";
import { Meter } from "../../ui/amounts.tsx";
import { Badge, Card } from "../../ui/page.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { Table } from "../../ui/table.tsx";

export function AgreementLink({ batch, children }: { batch: string; children: ReactNode }): ReactNode {
  return (
    <Link to="/projects/$project/agreement" {...useProjectParams()} search={{ batch }} className="link">
      {children}
    </Link>
  );
}

/** Who has finished a round that is for everyone. Those who are furthest behind come first. */
export function CalibrationCard({ batch }: { batch: BatchView }): ReactNode {
  const people = (batch.annotators ?? []).toSorted((a, b) => a.labelled / a.pairs - b.labelled / b.pairs);
  const finished = people.filter(({ labelled, pairs }) => labelled === pairs).length;
  const summary =
    people.length === 0
      ? "No active annotator has any of its pairs among their tasks."
      : `${formatCount(finished)} of ${plural(people.length, "annotator")} ${finished === 1 ? "has" : "have"} finished.`;
  return (
    <Card
      title={`Calibration round: ${batch.name}`}
      note={
        <>
          {summary} {batch.labels > 0 && <AgreementLink batch={batch.name}>See how they agree</AgreementLink>}
        </>
      }
    >
      <Table
        rows={people}
        first={10}
        columns={[
          { kind: "name", cell: ({ name }) => name },
          {
            kind: "number",
            cell: ({ name, labelled, pairs }) => (
              <PairsLink batch={batch.name} annotator={name}>
                {`${formatCount(labelled)} of ${formatCount(pairs)}`}
              </PairsLink>
            ),
          },
          { layout: "w-1/3", cell: ({ labelled, pairs }) => <Meter share={labelled / pairs} /> },
          { layout: "w-28", cell: ({ labelled, pairs }) => labelled === pairs && <Badge tone="good">Finished</Badge> },
        ]}
      />
    </Card>
  );
}
