import type { ReactNode } from "react";
import type { BatchList, BatchView } from "../../../shared/api/batches.ts";
import type { PairFilter } from "../../../shared/api/pairs.ts";
import {
  describeOverlap,
  describeState,
  forecastOf,
  shortDay,
  withUnbatched,
} from "../../../shared/wording/batches.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { Meter } from "../../ui/amounts.tsx";
import { Button } from "../../ui/button.tsx";
import { Badge, type TONES } from "../../ui/page.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { StudyLink } from "../../ui/study-link.tsx";
import { Table } from "../../ui/table.tsx";
import { AgreementLink } from "./calibration-card.tsx";

const STATE_TONES: Record<BatchView["state"], keyof typeof TONES> = {
  empty: "neutral",
  held: "gold",
  pilot: "gold",
  open: "good",
  finished: "neutral",
};

const capitalised = (words: string): string => words.charAt(0).toUpperCase() + words.slice(1);
const pairsOf = ({ name }: BatchView): PairFilter => (name ? { batch: name } : { unbatched: "yes" });

function Progress({ state, labels, labels_left, labels_open }: BatchView): ReactNode {
  const all = labels + (state === "pilot" ? labels_open : labels_left);
  return (
    <>
      <div className="mb-1 whitespace-nowrap tabular-nums">{`${formatCount(labels)} of ${plural(all, state === "pilot" ? "pilot label" : "label")}`}</div>
      <Meter share={all > 0 ? labels / all : 0} />
    </>
  );
}

function Forecast({ batch }: { batch: BatchView }): ReactNode {
  const { verdict, outlook } = forecastOf(batch);
  const tone = verdict
    ? `font-medium ${batch.days_late ? "text-danger" : "text-good"}`
    : batch.stalled
      ? "font-medium text-gold"
      : "text-muted";
  const details = [batch.due && `due ${shortDay(batch.due)}`, verdict && outlook].filter(Boolean);
  return (
    <>
      <div className={tone}>{capitalised(verdict ?? outlook)}</div>
      <div className="text-muted text-xs">{capitalised(details.join(", "))}</div>
    </>
  );
}

export function BatchTable({ list, onEdit }: { list: BatchList; onEdit(name: string): void }): ReactNode {
  return (
    <div className="card">
      <Table
        className="min-w-3xl"
        rows={withUnbatched(list)}
        rowKey={({ name }) => name}
        columns={[
          {
            header: "Batch",
            kind: "name",
            cell: (batch) => (
              <>
                <div className="flex flex-wrap items-baseline gap-x-2">
                  {batch.name || <span className="text-muted">Without a batch</span>}
                  {batch.study && (
                    <span className="font-normal text-muted text-xs">
                      <StudyLink name={batch.name}>Study</StudyLink>
                    </span>
                  )}
                  {batch.name && batch.labels > 0 && (
                    <span className="font-normal text-muted text-xs">
                      <AgreementLink batch={batch.name}>Agreement</AgreementLink>
                    </span>
                  )}
                </div>
                <div className="font-normal text-muted text-xs">{describeOverlap(batch, list.labels_per_pair)}</div>
              </>
            ),
          },
          { header: "Priority", kind: "number", cell: ({ priority }) => priority },
          {
            header: "State",
            cell: (batch) => <Badge tone={STATE_TONES[batch.state]}>{capitalised(describeState(batch))}</Badge>,
          },
          {
            header: "Pairs",
            kind: "number",
            cell: (batch) => <PairsLink {...pairsOf(batch)}>{formatCount(batch.pairs)}</PairsLink>,
          },
          {
            header: "Gold",
            kind: "number",
            cell: (batch) => (
              <PairsLink {...pairsOf(batch)} set="gold">
                {formatCount(batch.gold)}
              </PairsLink>
            ),
          },
          { header: "Progress", layout: "w-40", cell: (batch) => <Progress {...batch} /> },
          { header: "Forecast", layout: "w-60", cell: (batch) => <Forecast batch={batch} /> },
          {
            kind: "action",
            cell: ({ name }) =>
              name && (
                <Button size="small" aria-label={`Edit ${name}`} onClick={() => onEdit(name)}>
                  Edit
                </Button>
              ),
          },
        ]}
      />
    </div>
  );
}
