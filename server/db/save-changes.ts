import { eq } from "drizzle-orm";
import { entryOf } from "../../shared/group.ts";
import { param, prepared, type Transaction } from "./database.ts";
import type { Row } from "./schema/index.ts";

type Saved = "assignments" | "members" | "pairs";
/** The engines store booleans differently, so a placeholder cannot take one. */
type Bindable<Name extends Saved> = keyof {
  [Field in keyof Row<Name> as Row<Name>[Field] extends boolean ? never : Field]: true;
} &
  keyof Row<Name> &
  string;

/**
 * For a hot update of some `fields` of one row. It sets only those that differ, because SQLite rewrites the index
 * entries of every column that is set. A JSON value counts as changed only if it has been replaced.
 */
export function changeSaver<Name extends Saved, Field extends Bindable<Name>>(
  name: Name,
  fields: readonly Field[],
): (tx: Transaction, before: Pick<Row<Name>, Field> & { id: number }, after: Pick<Row<Name>, Field>) => Promise<void> {
  const updatesOf = prepared((_: Transaction) => new Map<number, ReturnType<typeof update>>());

  /** `changed` has a bit for each field. */
  function update(tx: Transaction, changed: number) {
    const table = tx.tables[name as Saved];
    const set = fields.filter((_, place) => changed & (1 << place)).map((field) => [field, param(field)]);
    return tx
      .update(table)
      .set(Object.fromEntries(set))
      .where(eq(table.id, param("id")))
      .prepare(`update_${name}_${changed}`);
  }

  return async (tx, before, after) => {
    const values: Record<string, unknown> = { id: before.id };
    let changed = 0;
    for (const [place, field] of fields.entries()) {
      if (after[field] === before[field]) continue;
      changed |= 1 << place;
      const value = after[field];
      values[field] = typeof value === "object" && value !== null ? JSON.stringify(value) : value;
    }
    if (changed !== 0) await tx.sendAhead(entryOf(updatesOf(tx), changed, () => update(tx, changed)).execute(values));
  };
}
