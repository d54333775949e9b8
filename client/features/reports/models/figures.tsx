import type { ReactNode } from "react";
import type { Estimate } from "../../../../shared/stats/estimate.ts";
import { type Format, rangeOf } from "../../../../shared/wording/models.ts";
import { formatCount, plural } from "../../../../shared/wording/numbers.ts";
import { rowId, useAddress } from "../../../lib/address.ts";
import { Dropdown } from "../../../ui/dropdown.tsx";
import { EstimateText } from "../../../ui/figures.tsx";
import { shortName } from "../../../ui/interval-chart.tsx";
import { Card } from "../../../ui/page.tsx";
import { type Column, Table } from "../../../ui/table.tsx";

/** How many models fit in a table of each against each. */
export const MODELS_COMPARED = 6;

const FEW_PROMPTS = 5;
const FIRST_ROWS = 100;
/** Up to this many columns scroll sideways. More than that come in pages that fit. */
const MOST_COLUMNS = 8;
const COLUMNS_THAT_FIT = 6;
const BY_NAME = new Intl.Collator("en", { numeric: true });

/** An estimate within one group. With few prompts the interval spans the whole scale, so their count is shown instead. */
export function InGroup({ estimate, format }: { estimate: Estimate; format: Format }): ReactNode {
  if (estimate.value === null || estimate.prompts >= FEW_PROMPTS)
    return <EstimateText estimate={estimate} unit={format} />;
  return (
    <span className="block whitespace-nowrap text-muted tabular-nums" title={rangeOf(estimate, format)}>
      {format(estimate.value)}
      <span className="block text-xs">{plural(estimate.prompts, "prompt")}</span>
    </span>
  );
}

type Named = { name: string };

/** As in "7 to 12 (coding … maths)". Models are in order of rank, so their names alone would not say what is between. */
function spanOf(some: (Named & { place: number })[]): string {
  const ends = some.filter((_, at) => at === 0 || at === some.length - 1);
  return `${ends.map(({ place }) => place + 1).join(" to ")} (${ends.map(({ name }) => shortName(name)).join(" … ")})`;
}

interface BreakdownProps<Row, Group> {
  title: string;
  note?: string;
  /** The header of the first column. */
  rowsName?: string;
  rows: Row[];
  groupsOf: (row: Row) => Group[];
  /** With fewer groups than this, nothing is shown. */
  fewestGroups?: number;
  heading?: (group: string) => ReactNode;
  cell: (group: Group) => ReactNode;
}

/** A figure for each row in each of several groups. Columns that would not fit are on further pages. */
export function Breakdown<Row extends Named, Group extends Named>(props: BreakdownProps<Row, Group>): ReactNode {
  const { title, note, rowsName = "Model", rows, groupsOf, fewestGroups = 2, heading, cell } = props;
  const id = title.toLowerCase().replaceAll(" ", "-");
  const [askedPage, turnTo] = useAddress(id, 0, rowId, "push");
  const groupsByRow = rows.map((row) => new Map(groupsOf(row).map((group) => [group.name, group])));
  const all = [...new Set(groupsByRow.flatMap((own) => [...own.keys()]))].sort(BY_NAME.compare);
  if (all.length < fewestGroups) return null;
  const named = rows.map(({ name }, place) => ({ name, place, label: name }));
  const groups = all.map((name, place) => ({ name, place, label: heading?.(name) ?? name }));
  // With many groups, they become the rows, since as columns most of them would be out of sight.
  const isTransposed = groups.length > Math.max(COLUMNS_THAT_FIT, named.length);
  const [down, across] = isTransposed ? [groups, named] : [named, groups];
  const perPage = across.length > MOST_COLUMNS ? COLUMNS_THAT_FIT : MOST_COLUMNS;
  const pages = Array.from({ length: Math.ceil(across.length / perPage) }, (_, page) =>
    across.slice(page * perPage, (page + 1) * perPage),
  );
  const page = askedPage < pages.length ? askedPage : 0;
  const columns = pages[page] ?? [];
  type Line = (typeof down)[number];
  const groupAt = (row: Line, column: Line): Group | undefined =>
    isTransposed ? groupsByRow[column.place]?.get(row.name) : groupsByRow[row.place]?.get(column.name);
  const filled = down.filter((row) => columns.some((column) => groupAt(row, column)));
  const empty = filled.length < down.length && "Rows with nothing in these columns are left out.";
  const figures = columns.map(
    (column): Column<Line> => ({
      header: column.label,
      layout: "px-2.5",
      cell: (row) => {
        const group = groupAt(row, column);
        return (group && cell(group)) ?? <span className="text-muted">–</span>;
      },
    }),
  );
  return (
    <Card title={title} note={[note, empty].filter(Boolean).join(" ")}>
      {pages.length > 1 && (
        <div className="flex items-center gap-2 px-4 pt-1 pb-2 text-muted">
          <label htmlFor={id}>Columns</label>
          <Dropdown
            id={id}
            className="control w-auto min-w-0 text-ink"
            options={pages.map((some, place): [number, string] => [place, spanOf(some)])}
            value={page}
            onChange={({ target }) => turnTo(Number(target.value))}
          />
          <span className="whitespace-nowrap">of {formatCount(across.length)}</span>
        </div>
      )}
      <Table<Line>
        rows={filled}
        first={FIRST_ROWS}
        columns={[
          {
            header: !isTransposed && rowsName,
            kind: "name",
            className: "sticky left-0 max-w-64 truncate rounded-bl-lg bg-surface",
            cell: ({ name, label }) => <span title={name}>{label}</span>,
          },
          ...figures,
        ]}
      />
    </Card>
  );
}
