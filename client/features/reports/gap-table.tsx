import type { ReactNode } from "react";
import type { Comparison } from "../../../shared/api/endpoint.ts";
import type { Format } from "../../../shared/wording/models.ts";
import { pValue, type Unit } from "../../../shared/wording/numbers.ts";
import { EstimateText } from "../../ui/figures.tsx";
import { Card } from "../../ui/page.tsx";
import { type Column, Table } from "../../ui/table.tsx";

interface GapTableProps {
  title: string;
  /** What is compared, such as "Model". */
  rowsName: string;
  /** Ends the sentence "How far the row leads the column". */
  measured: string;
  comparisons: Comparison[];
  unit: Unit | Format;
  /** Only this many of the best are shown. */
  most?: number;
}

/** The paired tests that a page's headline rests on. */
export function GapTable({ title, rowsName, measured, comparisons, unit, most }: GapTableProps): ReactNode {
  const all = [...new Set(comparisons.flatMap(({ first, second }) => [first, second]))];
  const names = all.slice(0, most);
  const shown = comparisons.filter(({ second }) => names.includes(second));
  if (shown.every(({ difference }) => difference.value === null)) return null;
  const columns = names.slice(1).map(
    (column): Column<string> => ({
      header: column,
      cell: (row) => {
        const test = shown.find(({ first, second }) => first === row && second === column);
        if (!test) return null;
        return (
          <div className={test.better === null ? "" : "text-good"}>
            <EstimateText estimate={test.difference} unit={unit} note={pValue(test.p)} />
          </div>
        );
      },
    }),
  );
  return (
    <Card
      title={names.length < all.length ? `${title}: the top ${names.length}` : title}
      note={`How far the row leads the column ${measured}. Green is a clear gap: p is under 0.05 in a paired test, after Holm's correction for the number of comparisons. The ranges are not corrected.`}
    >
      <Table
        rows={names.slice(0, -1)}
        columns={[{ header: rowsName, kind: "name", cell: (name) => name }, ...columns]}
      />
    </Card>
  );
}
