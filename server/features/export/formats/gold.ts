// A release's hash covers its `gold` as JSONL, and archives and moves check it by exporting again. So what a release
// gives here can never change: add a column for live exports only, or as an optional one.
// tests/api/release-bytes.test.ts pins the bytes.
import type { Columns, Row } from "../../../formats/writers/table.ts";
import { type Format, fromGold, fromPairs, PAIR_COLUMNS, ratingType, type Source, splitColumn } from "../format.ts";
import { BOTH_BAD_COLUMN, bothBadShare, type PairView } from "../pair-view.ts";

const columnsOf = (source: Source): Columns => ({
  ...PAIR_COLUMNS,
  scale: "text",
  ratings: { list: ratingType(source) },
  ...BOTH_BAD_COLUMN,
  metadata: "json",
});

const rowsOf = (pair: PairView): Row[] => [
  { ...pair, ratings: pair.labels.map(({ rating }) => rating), both_bad_share: bothBadShare(pair) },
];

export const gold: Format = (source) =>
  fromGold(source, { ...columnsOf(source), winner: "text", decided_by: "text", ...splitColumn(source) }, rowsOf);

export const pairs: Format = (source) =>
  fromPairs(source, "all", { ...columnsOf(source), chosen: "text", stage: "text" }, rowsOf);
