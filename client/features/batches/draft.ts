// A batch's settings as the text of a form's fields, and back.
import type { BatchChanges, BatchSettings } from "../../../shared/api/batches.ts";
import { asPercent } from "../../../shared/wording/batches.ts";
import { type Parser, text } from "../../lib/address.ts";

const FIELDS = ["name", "priority", "due", "open", "limit", "labels", "percent", "everyone"] as const;
export type Fields = Record<(typeof FIELDS)[number], string>;
/** The fields that the lead has touched. */
export type Draft = Partial<Fields>;

export const draftParser: Parser<Draft> = (raw) =>
  Object.fromEntries(FIELDS.map((name) => [name, text(Object(raw)[name])]).filter(([, value]) => value !== undefined));

export const fieldsOf = (batch: BatchSettings): Fields => ({
  name: batch.name,
  priority: String(batch.priority),
  due: batch.due ?? "",
  open: batch.held ? "held" : batch.limit === null ? "all" : "pilot",
  limit: String(batch.limit ?? ""),
  labels: String(batch.labels_per_pair ?? ""),
  percent: String(asPercent(batch.coverage)),
  everyone: batch.everyone ? "yes" : "",
});

/** The settings that differ from `seen`, with the values that they replace. */
export function changesOf(seen: BatchSettings, draft: Draft): { changes: BatchChanges; was: BatchChanges } {
  const { name, priority, due, open, limit, labels, percent, everyone } = { ...fieldsOf(seen), ...draft };
  const coverage = draft.percent === undefined ? seen.coverage : Number((Number(percent || 100) / 100).toPrecision(12));
  const wanted: BatchSettings = {
    name: name.trim(),
    priority: Number(priority),
    labels_per_pair: labels === "" ? null : Number(labels),
    coverage: everyone ? 1 : coverage,
    everyone: everyone !== "",
    held: open === "held",
    limit: open === "pilot" ? Number(limit) : open === "held" ? seen.limit : null,
    due: due || null,
  };
  const changed = (Object.keys(wanted) as (keyof BatchSettings)[]).filter((key) => wanted[key] !== seen[key]);
  const part = (settings: BatchSettings): BatchChanges =>
    Object.fromEntries(changed.map((key) => [key, settings[key]]));
  return { changes: part(wanted), was: part(seen) };
}
