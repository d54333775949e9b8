import type { Basis } from "../api/models.ts";
import { COUNT, type ReportTable, TEXT } from "./table.ts";

type Tables<Report> = Record<string, (report: Report) => ReportTable>;

/** A file outlives its page, so the tables that judges can narrow say who helped, and what that was worth. */
export function withHelp<Report extends Basis>(tables: Tables<Report>, narrowed: string[]): Tables<Report> {
  const marked = (build: Tables<Report>[string]) => (report: Report) => {
    const { columns, rows } = build(report);
    if (!report.assist) return { columns, rows };
    const { judges, labels_worth } = report.assist;
    const helped_by = labels_worth > 0 ? judges.join(", ") : null;
    return {
      columns: { ...columns, helped_by: TEXT, labels_worth: COUNT },
      rows: rows.map((row) => ({ ...row, helped_by, labels_worth })),
    };
  };
  return Object.fromEntries(
    Object.entries(tables).map(([name, build]) => [name, narrowed.includes(name) ? marked(build) : build]),
  );
}
