import { and, eq, gt, inArray, or, type SQL } from "drizzle-orm";
import type { ExportOptions } from "../../../shared/api/exports.ts";
import type { FileType, LeftOutReason } from "../../../shared/export-formats.ts";
import type { ScaleName, Side } from "../../../shared/scales.ts";
import type { Judge } from "../../core/answers/judges.ts";
import type { Batch } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { EXPORT_VERSION, type ReleaseRow, type ReleaseRows } from "../../core/project/releases.ts";
import { inStage } from "../../core/state/in-stage.ts";
import type { Reader } from "../../db/database.ts";
import type { Columns, ColumnType, Piece, Row, Table } from "../../formats/writers/table.ts";
import { livePairs, namingIn } from "./live-pairs.ts";
import type { PairView } from "./pair-view.ts";
import { releasedPairs } from "./released-pairs.ts";

/** What is to be exported, in one consistent view. */
export interface Source extends Pick<ExportOptions, "split" | "easy" | "task" | "set"> {
  reader: Reader;
  project: Project;
  /** For a release, the scale that the project had when it was made. */
  scale: ScaleName;
  fileType: FileType;
  release?: ReleaseRows & Pick<ReleaseRow, "exportVersion">;
  judge?: Judge;
  batch?: Batch;
}

export type LeaveOut = (reason: LeftOutReason, count?: number) => void;

export interface Export extends Omit<Table, "pages"> {
  pages(leaveOut: LeaveOut): AsyncIterable<Piece[]>;
}

export type Format = (source: Source) => Export;

export const ratingType = ({ scale }: Source): ColumnType => (scale === "six" ? "number" : "integer");

/** The pairs of the task and of the batch that were asked for. */
export const requestedPairs = ({ reader: { tables }, task, batch }: Source): SQL | undefined =>
  and(task === undefined ? undefined : eq(tables.prompts.task, task), batch && eq(tables.pairs.batchId, batch.id));

/** `easy` adds the easy pairs to the first two. A release has only gold. */
type Scope = "gold" | "labelled" | "all";

export async function* pairsIn(source: Source, scope: Scope): AsyncGenerator<PairView[]> {
  const { reader, project, release, split, task, easy } = source;
  if (release) {
    for await (const page of releasedPairs(reader, release, split))
      yield page.filter((pair) => task === undefined || pair.task === task);
    return;
  }
  const { stage, labelCount } = reader.tables.pairs;
  const within = {
    // The index by stage gives import order only within one stage, so the condition for two stages avoids it.
    gold: easy ? inArray(stage, ["gold", "easy"]) : inStage(reader, "gold"),
    labelled: or(gt(labelCount, 0), easy ? eq(stage, "easy") : undefined),
    all: undefined,
  }[scope];
  for await (const page of livePairs(
    reader,
    project,
    await namingIn(reader, project),
    and(within, requestedPairs(source)),
  ))
    yield page.map(({ view }) => view);
}

/** A pair's rows, or why the format cannot hold it. */
export type RowsOf<Pair> = (pair: Pair, leaveOut: LeaveOut) => Row[] | LeftOutReason;

export function piecesOf<Pair>(page: Pair[], rowsOf: RowsOf<Pair>, leaveOut: LeaveOut): Piece[] {
  return page.map((pair) => {
    const rows = rowsOf(pair, leaveOut);
    if (typeof rows !== "string") return rows;
    leaveOut(rows);
    return [];
  });
}

export const fromPairs = (source: Source, scope: Scope, columns: Columns, rowsOf: RowsOf<PairView>): Export => ({
  columns,
  async *pages(leaveOut) {
    for await (const page of pairsIn(source, scope)) yield piecesOf(page, rowsOf, leaveOut);
  },
});

export type GoldView = PairView & { winner: Side };

/** With easy pairs, each row says whether it is one and who decided it. */
export function fromGold(source: Source, columns: Columns, rowsOf: RowsOf<GoldView>): Export {
  if (!source.easy) return fromPairs(source, "gold", columns, rowsOf as RowsOf<PairView>);
  return fromPairs(source, "gold", { ...columns, decided_by: "text", easy: "boolean" }, (pair, leaveOut) => {
    const rows = pair.winner ? rowsOf(pair as GoldView, leaveOut) : pair.reported ? "reported" : "easy_unconfirmed";
    const marks = { decided_by: pair.decided_by, easy: pair.stage === "easy" };
    return typeof rows === "string" ? rows : rows.map((row) => ({ ...row, ...marks }));
  });
}

export const versionOf = ({ release }: Source): number => release?.exportVersion ?? EXPORT_VERSION;

/** `since` is the export version in which the format gained the column. */
export const splitColumn = (source: Source, since = 1): Columns =>
  source.release && versionOf(source) >= since ? { split: "text" } : {};

export const PROMPT_COLUMNS: Columns = {
  prompt_id: "text",
  task: "text",
  category: "text",
  source: "text",
  prompt: { content: "prompt" },
  reference: { content: "reference" },
};
export const RESPONSE: ColumnType = { content: "response" };
export const RESPONSES: ColumnType = { list: { struct: { model: "text", content: RESPONSE } } };
export const PAIR_COLUMNS: Columns = {
  id: "text",
  ...PROMPT_COLUMNS,
  model_a: "text",
  response_a: RESPONSE,
  model_b: "text",
  response_b: RESPONSE,
};
