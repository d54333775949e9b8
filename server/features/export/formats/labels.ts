// A release's hash covers its `labels` as JSONL, so what a release gives here can never change. See gold.ts.

import { isExcluded } from "../../../core/answers/counting.ts";
import { counted, currentRevisions, type Label, revisionsOfPairs } from "../../../core/answers/labels.ts";
import { idsOf, scanPairColumns } from "../../../core/content/scan.ts";
import { slicesBy } from "../../../db/slices.ts";
import type { Columns, Piece } from "../../../formats/writers/table.ts";
import { type Format, fromPairs, ratingType, requestedPairs, type Source } from "../format.ts";
import { namingIn } from "../live-pairs.ts";
import { type LabelRow, labelRow } from "../pair-view.ts";

const columnsOf = (source: Source): Columns => ({
  pair_id: "text",
  annotator: "text",
  rating: ratingType(source),
  shown: "text",
  rationale: "text",
  criteria: "object",
  notes: "object",
  evidence: "object",
  answers: { optional: "object" },
  both_bad: { optional: "boolean" },
  seconds: "number",
  purpose: "text",
  scale: "text",
  rubric: "text",
  rubric_version: "integer",
  selection_probability: "number",
  ...(!source.release && { created_at: "text" }),
});

/** `rowsOf` gets every revision of every label on one pair. */
async function* pagesOf(
  source: Source,
  rowsOf: (stored: Label[], rowOf: (label: Label) => LabelRow) => Piece,
): AsyncGenerator<Piece[]> {
  const { reader, project } = source;
  const naming = await namingIn(reader, project);
  for await (const page of scanPairColumns(
    reader,
    project,
    ["externalId", "selectionProbability"],
    requestedPairs(source),
  )) {
    for (const slice of await slicesBy(reader, reader.tables.labels.pairId, page)) {
      const revisions = await revisionsOfPairs(reader, project, idsOf(slice));
      yield slice.map((pair) =>
        rowsOf(revisions.get(pair.id) ?? [], (label) => labelRow(project, naming, pair, label)),
      );
    }
  }
}

export const labels: Format = (source) =>
  source.release
    ? fromPairs(source, "gold", columnsOf(source), (pair) => pair.labels)
    : {
        columns: columnsOf(source),
        pages: () => pagesOf(source, (stored, rowOf) => counted(source.project, stored).map(rowOf)),
      };

export const labelHistory: Format = (source) => ({
  columns: { ...columnsOf(source), replaced: "boolean", excluded: "boolean", withdrawn: "boolean" },
  pages: () =>
    pagesOf(source, (stored, rowOf) => {
      const current = currentRevisions(source.project, stored);
      return stored.map((label) => ({
        ...rowOf(label),
        replaced: !current.has(label),
        excluded: isExcluded(source.project, label),
        withdrawn: label.withdrawn,
      }));
    }),
});
