import { getTableColumns } from "drizzle-orm";
import { z } from "zod";
import { isOnScale, type ScaleName } from "../../../shared/scales.ts";
import type { Row, Tables } from "../../db/schema/index.ts";
import { RowError } from "../../formats/row-error.ts";
import { archivedName } from "./format.ts";
import { Links } from "./links.ts";
import { type Archived, rulesWith } from "./tables.ts";
import { CHANGE_RESULTS, RUN_CONFIGS, RUN_OPTIONS } from "./values.ts";

/** An import's own limit, with room for the row around it. */
const MAX_DEPTH = 100;

/** A checked row. Its `id` is still the archive's, and every other id has been mapped to this database's. */
export type ArchivedRow<Name extends Archived> = Omit<Row<Name>, "projectId">;

function parsed<Value>(schema: z.ZodType<Value>, value: unknown, ...within: string[]): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = [...within, ...(issue?.path ?? [])].join(".") || null;
  const advice = issue?.code === "unrecognized_keys" ? " If a newer Goldpair wrote the archive, upgrade." : "";
  throw new RowError(field, `${issue?.message.slice(0, 200).replace(/\.$/, "")}.${advice}`);
}

function isTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((inner) => isTooDeep(inner, room - 1));
}

/** Checks an archive's rows, table after table. Writing uses it too, so that what is written can be read. */
export class RowChecker {
  readonly links = new Links();
  private readonly rules = rulesWith(this.links);
  readonly order = Object.keys(this.rules) as Archived[];
  private scale: ScaleName = "7";

  /** Checks that involve more than one column. */
  private readonly rowChecks: { [Name in Archived]?: (row: ArchivedRow<Name>) => void } = {
    projects: ({ scale }) => {
      this.scale = scale;
    },
    stagedChanges: ({ kind, result }) => void parsed(CHANGE_RESULTS[kind] ?? z.unknown(), result, "result"),
    media: ({ file }) => void this.links.files.add(file),
    runConfigs: (row) => {
      row.configs = parsed<typeof row.configs>(RUN_CONFIGS[row.kind], row.configs, "configs");
    },
    runs: (row) => {
      row.options = parsed<typeof row.options>(RUN_OPTIONS[row.kind], row.options, "options");
    },
    pairs: ({ stage, winner }) => {
      if (stage === "gold" && winner === null) throw new RowError("winner", "A gold pair has a winner.");
    },
    labels: (row) => {
      if (!isOnScale(this.scale, row.rating)) throw new RowError("rating", `It is not on scale ${this.scale}.`);
      if (row.rankingId !== null) row.submission = `ranking ${row.rankingId}`;
    },
  };

  constructor(private readonly tables: Tables) {}

  /** The columns that are archived, and a check to call on each of the table's rows in turn. */
  table<Name extends Archived>(name: Name): { columns: string[]; check(value: unknown): ArchivedRow<Name> } {
    const rules = Object.entries(this.rules[name] as Record<string, z.ZodType | ((row: object) => unknown)>);
    const archived = rules.filter((rule): rule is [string, z.ZodType] => rule[1] instanceof z.ZodType);
    const local = rules.flatMap(([column, rule]) => (rule instanceof z.ZodType ? [] : [{ column, rule }]));
    const hasId = "id" in getTableColumns(this.tables[name]);
    const schema = z.compile(
      z.strictObject({
        ...(hasId && { id: z.int() }),
        ...Object.fromEntries(archived.map(([column, rule]) => [archivedName(column), rule])),
      }),
    );
    const columns = [...(hasId ? ["id"] : []), ...archived.map(([column]) => column)];
    const renamed = columns.filter((column) => archivedName(column) !== column);
    let lastId = 0;

    const check = (value: unknown): ArchivedRow<Name> => {
      if (isTooDeep(value)) throw new RowError(null, `The row has over ${MAX_DEPTH} levels of nesting.`);
      const row = parsed<Record<string, unknown>>(schema, value);
      if (typeof row.id === "number") {
        if (row.id <= lastId) throw new RowError("id", "It is not above the one before.");
        lastId = row.id;
      }
      // One column's name in the archive is another's in the code, so all are read before any is set.
      Object.assign(row, Object.fromEntries(renamed.map((column) => [column, row[archivedName(column)]])));
      for (const { column, rule } of local) row[column] = rule(row);
      this.rowChecks[name]?.(row as ArchivedRow<Name>);
      return row as ArchivedRow<Name>;
    };
    return { columns, check };
  }
}
