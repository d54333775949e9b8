import type { ReactNode } from "react";
import type { FilterReport, FilterRow } from "../../../shared/api/filter.ts";
import { boundText, filterName, OVERTURN_RULE, percent } from "../../../shared/wording/filter.ts";
import { figure, formatCount, plural } from "../../../shared/wording/numbers.ts";
import { useAddressCheckbox } from "../../lib/address.ts";
import { api } from "../../lib/api.ts";
import { useChange, useProjectParams } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Axis, IntervalPlot, shareCell } from "../../ui/figures.tsx";
import { Checkbox, Failed } from "../../ui/form.tsx";
import { Badge } from "../../ui/page.tsx";
import { Table } from "../../ui/table.tsx";

/** The rows that are surer than all that set more aside. Until the labels can tell, those of the largest panel. */
function worthChoosing({ candidates }: FilterReport): FilterRow[] {
  if (candidates.every(({ precision_at_least }) => precision_at_least === null)) {
    const largest = Math.max(...candidates.map(({ judges }) => judges.length));
    return candidates.filter(({ judges, in_force }) => judges.length === largest || in_force);
  }
  let best = -1;
  return candidates.filter(({ precision_at_least, in_force }) => {
    const isSurer = (precision_at_least ?? 0) > best;
    best = Math.max(best, precision_at_least ?? 0);
    return isSurer || in_force;
  });
}

/** The plot runs to this share of overturned pairs, or to twice the allowed share. */
const PLOT_END = 0.3;

function ErrorPlot({ row, end, allowed }: { row: FilterRow; end: number; allowed: number }): ReactNode {
  const { overturned } = row;
  const at = (share: number | null): number | null => (share === null ? null : Math.min(1, share / end));
  const estimate = { ...overturned, value: at(overturned.value), low: at(overturned.low), high: at(overturned.high) };
  return <IntervalPlot estimate={estimate} from={0} mark={allowed / end} />;
}

interface TradeOffProps {
  report: FilterReport;
  audit: number | undefined;
  /** The choices on the page are wrong, or the report is still for earlier ones. */
  isOutdated: boolean;
}

export function TradeOff({ report, audit, isOutdated }: TradeOffProps): ReactNode {
  const { params } = useProjectParams();
  const all = useAddressCheckbox("all");
  // With the precision, the server refuses a row that has stopped meeting it since the page showed it.
  const apply = useChange(({ judges, threshold, meets }: FilterRow) =>
    api("POST /api/projects/:project/filter", {
      params,
      body: { judges, threshold, audit, precision: meets ? report.precision : undefined },
    }),
  );
  const few = worthChoosing(report);
  const suggested = report.candidates.find(({ meets }) => meets);
  const allowed = 1 - report.precision;
  const end = Math.max(PLOT_END, 2 * allowed);

  const action = (row: FilterRow): ReactNode =>
    row.judges.length === 1 && !row.meets ? (
      <span className="text-muted text-xs">Not sure enough alone</span>
    ) : (
      <Button
        size="small"
        variant={row === suggested && !row.in_force ? "primary" : "plain"}
        aria-label={`Apply ${filterName(row)}`}
        disabled={isOutdated || apply.isPending}
        busy={apply.isPending && apply.variables === row}
        // The rows may have moved by the second click of a double click.
        onClick={({ detail }) => detail < 2 && apply.mutate(row)}
      >
        {row.in_force ? "Apply again" : "Apply"}
      </Button>
    );

  return (
    <>
      <div className="px-4 pb-2 empty:hidden">
        <Failed error={apply.error} />
      </div>
      <Table
        rows={all.checked ? report.candidates : few}
        rowKey={filterName}
        busy={isOutdated}
        columns={[
          {
            header: "Judges",
            kind: "name",
            layout: "w-1/3 max-sm:min-w-28",
            cell: (row) => (
              <>
                {row.judges.join(", ")} {row === suggested && <Badge tone="good">Suggested</Badge>}{" "}
                {row.in_force && <Badge tone="gold">In force</Badge>}
                <span className="block font-normal text-muted text-xs">
                  {row.judges.length === 1 ? "alone, in both orders" : `threshold ${percent(row.threshold)}`}
                </span>
              </>
            ),
          },
          {
            header: "Sets aside",
            kind: "number",
            className: "max-sm:whitespace-normal",
            cell: ({ easy, gold_set_aside }) => (
              <>
                <span className="whitespace-nowrap font-medium">{plural(easy, "pair")}</span>
                <span className="block text-muted text-xs">
                  {gold_set_aside > 0
                    ? `${formatCount(gold_set_aside)} would leave gold`
                    : `${figure(easy / report.pairs, "share")} of all`}
                </span>
              </>
            ),
          },
          { header: "Overturned", kind: "number", cell: ({ overturned }) => shareCell(overturned) },
          {
            header: <Axis ticks={["0%", percent(end)]} />,
            layout: "min-w-32 max-sm:hidden",
            cell: (row) => <ErrorPlot row={row} end={end} allowed={allowed} />,
          },
          { header: "Tied", kind: "number", cell: ({ tied }) => shareCell(tied) },
          {
            header: "Precision at least",
            kind: "number",
            cell: ({ precision_at_least, meets }) => (
              <>
                <span className="font-medium">{precision_at_least === null ? "–" : boundText(precision_at_least)}</span>
                <span className={`block whitespace-nowrap text-xs ${meets ? "text-good" : "text-muted"}`}>
                  {precision_at_least === null
                    ? "too few labels"
                    : `${meets ? "meets" : "cannot show"} ${percent(report.precision)}`}
                </span>
              </>
            ),
          },
          { kind: "action", className: "text-right", cell: action },
        ]}
      />
      <div className="flex flex-col gap-1 border-t px-4 py-3">
        {few.length < report.candidates.length && (
          <Checkbox label={`Show all ${report.candidates.length} filters`} {...all} />
        )}
        <p className="max-w-4xl text-muted text-xs">
          {OVERTURN_RULE} “At least” is stricter than the interval, because it allows for picking the best of{" "}
          {plural(report.compared, "filter")}.{" "}
          <span className="max-sm:hidden">The dashed line is the most that your precision lets people overturn.</span>
        </p>
      </div>
    </>
  );
}
