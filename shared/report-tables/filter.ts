import type { FilterReport } from "../api/filter.ts";
import { boundText, percent } from "../wording/filter.ts";
import { COUNT, numberAs, SHARE, TEXT, tableOf } from "./table.ts";

export const filterTables = {
  candidates: ({ candidates }: FilterReport) =>
    tableOf(
      candidates.map((row) => ({ ...row, judges: row.judges.join(", ") })),
      {
        judges: TEXT,
        threshold: numberAs(percent),
        easy: COUNT,
        gold_set_aside: COUNT,
        overturned: SHARE,
        tied: SHARE,
        precision_at_least: numberAs(boundText),
        meets: TEXT,
        in_force: TEXT,
      },
    ),
};
