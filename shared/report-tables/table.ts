import type { Estimate } from "../stats/estimate.ts";
import { asShare, type Format, rangeOf } from "../wording/models.ts";
import { figure, formatCount } from "../wording/numbers.ts";

/** What a column holds. A CSV file gets the value itself, and `goldpair report` prints it rounded. */
interface ColumnType<Value> {
  print(value: Value, row: Record<string, unknown>): string;
  /** In a CSV file an estimate takes four columns: NAME, NAME_low, NAME_high and NAME_n. */
  isEstimate?: true;
}

export interface ReportTable<Name extends string = string> {
  columns: Record<Name, ColumnType<unknown>>;
  rows: Record<Name, unknown>[];
}

/** `columns` picks and orders the rows' fields. A field's name is its column's name. */
export function tableOf<Row, Name extends keyof Row & string>(
  rows: Row[],
  columns: { [Field in Name]: ColumnType<NonNullable<Row[Field]>> },
): { columns: ReportTable<Name>["columns"]; rows: Row[] } {
  return { columns, rows };
}

export const numberAs = (format: Format): ColumnType<number> => ({ print: (value) => format(value) });

export const estimateAs = (format: Format): ColumnType<Estimate> => ({
  isEstimate: true,
  print: (estimate) =>
    estimate.value === null ? "-" : `${format(estimate.value)} (${rangeOf(estimate, format)}, n=${estimate.n})`,
});

export const TEXT: ColumnType<string | number | boolean> = { print: String };
export const COUNT = numberAs(formatCount);
export const P_VALUE = numberAs((p) => p.toPrecision(2));
export const SHARE = estimateAs(asShare);
export const COEFFICIENT = estimateAs((value) => figure(value, "coefficient"));
export const POINTS = estimateAs((value) => figure(value, "points"));
