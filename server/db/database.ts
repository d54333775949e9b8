import { type Column, is, type Placeholder, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import type { PgColumn, PgTable } from "drizzle-orm/pg-core";
import { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { Tables } from "./schema/index.ts";

// Typed as PostgreSQL on both engines, so SQLite's own `.get()`, `.all()` and `.run()` do not compile.
export type Reader = Pick<NodePgDatabase, "select" | "selectDistinct"> & { tables: Tables };

export type Transaction = Reader &
  Pick<NodePgDatabase, "insert" | "update" | "delete"> & {
    /** Serialises transactions that name the same key, as SQLite does for all of them. */
    lock(key: string): Promise<void>;
    /**
     * For a lock, or a prepared write whose result is not needed. It saves a round trip: on PostgreSQL the work goes on
     * at once, later queries see the write, and its failure fails the transaction.
     */
    sendAhead(write: Promise<unknown>): Promise<unknown>;
    /** The quick way to insert many rows. Returns their ids, in order. */
    insertAll<Table extends PgTable & { id: PgColumn }>(
      table: Table,
      rows: readonly Table["$inferInsert"][],
    ): Promise<number[]>;
    /** Sets some plain fields of many rows in one statement. SQLite lacks it, since there one for each row is as quick. */
    updateAll?(table: PgTable, fields: readonly string[], rows: readonly { id: number }[]): Promise<void>;
  };

/** The database counts as shared for this long after another writer was seen. */
export const SHARED_FOR_MS = 5000;

export interface Use {
  /** Maps the SQLite file into memory, which speeds up scattered reads. Bulk reads would gain nothing from it. */
  readsAtRandom?: boolean;
}

export interface Database {
  read: Reader;
  /** Resolves once durable. `work` may await only queries on `tx`, and may be run again. */
  write<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
  /** Like `write`, but a power cut may lose it until a later `write` has resolved. For work that can be repeated. */
  writeWithoutSync<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
  /** Whether others may be waiting to write, so that long work should make room. */
  isShared(): boolean;
  /** How long each transaction of long work may last while the database is shared. */
  sharedTransactionMs: number;
  /** Every query in `work` sees the database as it was at the first one. */
  snapshot<T>(work: (reader: Reader) => Promise<T>): Promise<T>;
  /** Call it after adding many rows, or the next queries are planned for the tables as they were. */
  updateStatistics(): Promise<void>;
  close(): Promise<void>;
}

/** Builds a hot query once for each connection instead of once for each call. */
export function prepared<Handle extends Reader, Query>(build: (handle: Handle) => Query): (handle: Handle) => Query {
  const cache = new WeakMap<Handle, Query>();
  return (handle) => {
    const query = cache.get(handle) ?? build(handle);
    cache.set(handle, query);
    return query;
  };
}

/** A placeholder where Drizzle wants SQL. Its value is bound as given, so not for booleans or JSON. */
export function param(name: string): SQL {
  return sql`${sql.placeholder(name)}`;
}

/** For a prepared insert: each field takes the value of its own name. */
export function placeholders<Field extends string>(fields: readonly Field[]): Record<Field, Placeholder> {
  return Object.fromEntries(fields.map((field) => [field, sql.placeholder(field)])) as Record<string, Placeholder>;
}

/** Matches `text` literally. SQLite folds only ASCII, so the text is also tried as typed. */
export function contains(column: SQLWrapper, text: string): SQL {
  const pattern = `%${text.replace(/[!%_]/g, "!$&")}%`;
  return sql`(lower(${column}) like ${pattern.toLowerCase()} escape '!' or ${column} like ${pattern} escape '!')`;
}

/** The row of a query that always returns one. */
export function only<Row>(rows: Row[]): Row {
  if (rows[0] === undefined) throw new Error("A query that always returns a row returned none");
  return rows[0];
}

/** Whether a query finds anything. It reads at most one row. */
export async function hasRows(query: { limit(rows: number): PromiseLike<unknown[]> }): Promise<boolean> {
  return (await query.limit(1)).length > 0;
}

/** Some of a table's columns, to select. */
export function picked(columns: Record<string, PgColumn>, names: readonly string[]): Record<string, PgColumn> {
  return Object.fromEntries(names.map((name) => [name, columns[name] as PgColumn]));
}

/**
 * `inArray` for long lists. It binds one value, so the statement is the same for any list: SQLite's statements hold
 * memory that the garbage collector does not see.
 */
export function among(column: Column, values: readonly number[] | readonly string[]): SQL {
  if (!is(column, SQLiteColumn)) return sql`${column} = any(${sql.param(values)})`;
  return sql`${column} in (select value from json_each(${JSON.stringify(values)}))`;
}

/** `among` for a prepared query, which cannot take a list. `list` is a JSON array of texts. NULL counts as "". */
export function amongJson(column: Column, list: string | SQL): SQL {
  const values = is(column, SQLiteColumn)
    ? sql`select value from json_each(${list})`
    : sql`select json_array_elements_text(cast(${list} as json))`;
  return sql`coalesce(${column}, '') in (${values})`;
}

/**
 * Names the project in a search by key. PostgreSQL takes a project that is newer than its statistics to be empty, and
 * would read all of its rows for each search. It cannot see through a subquery, and so expects an average project.
 */
export const inProject = ({ projectId }: { projectId: Column }, id: number): SQL =>
  sql`${projectId} = (select cast(${id} as bigint))`;
