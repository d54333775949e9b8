import { type Column, getTableColumns, getTableName, type Table } from "drizzle-orm";
import { quotedName } from "./columns.ts";

export interface InsertPlan {
  /** The statement up to its values. */
  into: string;
  columns: Column[];
  /** The values of all the rows, one row after another. */
  valuesOf(rows: readonly object[]): unknown[];
}

const plans = new WeakMap<Table, InsertPlan>();

/** Every column but the id, with its default where a row has no value. */
export function insertPlan(table: Table): InsertPlan {
  const known = plans.get(table);
  if (known) return known;
  const entries = Object.entries<Column>(getTableColumns(table)).filter(([key]) => key !== "id");
  const encoders = entries.map(([key, column]) => ({
    key,
    fallback: column.defaultFn?.() ?? column.default ?? null,
    encode: ["number", "string"].includes(column.dataType) ? null : column.mapToDriverValue.bind(column),
  }));
  const into = `insert into "${getTableName(table)}" (${entries.map(([, column]) => quotedName(column))})`;
  const plan: InsertPlan = {
    into,
    columns: entries.map(([, column]) => column),
    valuesOf(rows) {
      const values: unknown[] = [];
      for (const row of rows) {
        for (const { key, fallback, encode } of encoders) {
          const value = (row as Record<string, unknown>)[key] ?? fallback;
          values.push(value === null || !encode ? value : encode(value));
        }
      }
      return values;
    },
  };
  plans.set(table, plan);
  return plan;
}
