import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ImportOptions } from "../../shared/api/imports.ts";
import { storable } from "../../shared/text.ts";
import type { ColumnMatcher } from "./columns.ts";
import type { Container } from "./containers/index.ts";
import { isObject } from "./containers/json-values.ts";
import type { DataFile, SourceRow } from "./containers/text.ts";
import { Fields, type RowOrigin } from "./fields.ts";
import { requireLabelLimits } from "./label-limits.ts";
import { promptsAloneLayout, promptsLayout } from "./layouts/candidates.ts";
import { scalarText } from "./layouts/content.ts";
import { layoutOf } from "./layouts/index.ts";
import type { Layout, RowContext } from "./layouts/layout.ts";
import { isSkipped } from "./layouts/picks.ts";
import { MAX_ROW_CHARACTERS } from "./limits.ts";
import { Notes } from "./notes.ts";
import { RatingsRead } from "./ratings-read.ts";
import type { CandidatesRecord, ImportRecord, ResponseFacts } from "./records.ts";
import { quoted, RowError } from "./row-error.ts";
import { Conventions, Unsettled } from "./spellings.ts";
import { isBlankPair, refuseAltered, refuseSummaryRow } from "./spreadsheet-traps.ts";
import { tidy } from "./tidy.ts";

const MAX_UNREAD = 100;
/** Columns of Goldpair's own exports that an import computes again, and so does not report as unread. */
const OUR_OWN = [
  "scale",
  "ratings",
  "both_bad_share",
  "stage",
  "split",
  "rubric",
  "rubric_version",
  "selection_probability",
  "winner",
  "decided_by",
];

export interface DatasetFile extends Pick<DataFile, "path" | "sheet"> {
  name: string;
  /** For a file of prompts: what each model's folder holds for each row. */
  responses?: { byPrompt: ResponseFacts[][]; arePairs: boolean };
  /** For media that are downloaded when a row names them, by where they will be. */
  remote?: { has(location: string): boolean; fetch(location: string): Promise<void> };
}

export interface ReadRow {
  /** Most rows are one record. */
  records: ImportRecord[];
  layout: Layout;
  /** About how much memory the records hold. */
  size: number;
}

/** What one pass over a file's rows has found so far. */
export class Reading {
  readonly notes = new Notes();
  readonly kinds = new Set<string>();
  readonly ratings: RatingsRead;
  /** How many rows hold each value that `--winners` explains. */
  readonly winners = new Map<string, number>();
  rowsPassedOver = 0;
  prompts = 0;

  constructor(fileName: string) {
    this.ratings = new RatingsRead(fileName);
  }
}

/** Turns the rows of one file into records. */
export class RowReader {
  /** Columns, and fields inside them, that were not read. */
  readonly unread = new Set<string>();
  /** Of the latest pass. */
  reading: Reading;
  hasReadARow = false;
  /** See `RowContext` for these two. */
  judgesPairs: boolean;
  fileJudge: string | undefined;
  readonly origin: RowOrigin;
  private readonly folder: string;

  constructor(
    private readonly file: DatasetFile,
    container: Container,
    private readonly matcher: ColumnMatcher,
    private readonly options: ImportOptions,
  ) {
    this.reading = new Reading(file.name);
    this.folder = basename(dirname(file.path));
    this.judgesPairs = options.judge !== undefined && !options.as_gold;
    this.origin = {
      tabular: container.tabular,
      hasTypedNumbers: container.hasTypedNumbers === true,
      conventions: new Conventions(),
      hasFile: (path) => this.hasFile(path),
      noteUnread: (name) => {
        if (this.unread.size < MAX_UNREAD && !this.unread.has(name)) this.unread.add(storable(name.slice(0, 200)));
      },
    };
  }

  placeOf(line: number): string {
    return `${this.file.name} line ${line}`;
  }

  attemptRow(row: SourceRow): ReadRow | RowError | Unsettled {
    try {
      return this.read(row);
    } catch (error) {
      if (error instanceof RowError || error instanceof Unsettled) return error;
      throw error;
    }
  }

  private read(row: SourceRow): ReadRow {
    const { reading, options } = this;
    const passedOver: [reason: string, what?: string][] = [];
    const { layout, fields, context } = this.classify(row, (...note) => void passedOver.push(note));
    const read = attempt(() => layout.read(fields, context));
    // If a spreadsheet has altered a cell, report that rather than the error that it caused in the layout.
    refuseAltered(fields, row.doubts);
    if (read instanceof RowError) throw read;

    let records = Array.isArray(read) ? read : [read];
    for (const record of records) {
      this.refuseLonePrompt(layout === promptsLayout ? "prompt alone" : record.kind);
      requireLabelLimits(record, fields);
      if (fields.has("rating") && !fields.lacksValue("rating"))
        reading.ratings.add(record, fields, row.line, options.ratings !== undefined);
      if (this.origin.tabular) refuseSummaryRow(record, row.value);
    }
    this.hasReadARow = true;
    const code = options.winners && scalarText(fields.peek("winner") ?? fields.peek("choice")).trim();
    const meaning = code && this.matcher.meaningOf(code);
    const winner = meaning && `${quoted(code)} as ${meaning}`;
    if (winner) reading.winners.set(winner, (reading.winners.get(winner) ?? 0) + 1);
    if (this.origin.tabular && records.some(isBlankPair))
      passedOver.push(["Read as a pair, though both of its responses are blank"]);
    if (options.winners && isSkipped(fields)) passedOver.push(["No answer, since --winners says to skip its value"]);
    if (records.length === 0) reading.rowsPassedOver += 1;
    else
      for (const column of fields.unreadColumns)
        if (!(fields.shape.isOwnExport && OUR_OWN.includes(column))) this.origin.noteUnread(column);
    if (options.as_prompts && layout !== promptsAloneLayout && records.some((record) => "prompt" in record)) {
      if (records.some((record) => record.kind !== "candidates" || record.responses.length > 0))
        passedOver.push(["Only the prompt was read, for --as-prompts"]);
      records = records.map((record) =>
        "prompt" in record ? { kind: "candidates", prompt: record.prompt, responses: [] } : record,
      );
    }
    for (const [reason, what] of passedOver)
      reading.notes.add(reason, this.placeOf(row.line) + (what ? ` (${what})` : ""));

    const { responses } = this.file;
    if (responses)
      records = records.map((record) =>
        record.kind === "candidates"
          ? withResponses(record, responses.byPrompt[reading.prompts++] ?? [], responses.arePairs)
          : record,
      );
    return {
      records,
      layout: responses ? { ...layout, holds: "prompts for the models' folders" } : layout,
      size: sizeOf(records),
    };
  }

  private refuseLonePrompt(kind: string): void {
    const { kinds } = this.reading;
    if (!kinds.add(kind).has("prompt alone") || !kinds.has("pair")) return;
    kinds.delete("prompt alone");
    const which = kind === "pair" ? "An earlier" : "This";
    throw new RowError(null, `${which} row has a prompt but no responses, in a file of pairs. Complete or remove it.`);
  }

  private hasFile(path: string): boolean {
    const segments = path.split(/[/\\]/);
    const location = join(dirname(this.file.path), segments.join("/"));
    return !segments.includes("..") && (this.file.remote?.has(location) ?? existsSync(location));
  }

  classify(
    { value, key }: SourceRow,
    passOver: RowContext["passOver"] = () => {},
  ): { layout: Layout; fields: Fields; context: RowContext } {
    if (value instanceof RowError) throw value;
    if (!isObject(value)) throw new RowError(null, `A row is an object with named fields, not ${quoted(value)}.`);
    const { judge, model, ratings, as_gold: asGold, as_prompts } = this.options;
    const { folder, fileJudge, judgesPairs } = this;
    const fileName = this.file.name;
    const fields = new Fields(value, this.matcher, this.origin);
    const context = { fileName, folder, key, judge, judgesPairs, asGold, ratings, model, fileJudge, passOver };
    return { layout: layoutOf(fields, context, as_prompts), fields, context };
  }
}

/** The records of one row share their prompt, so a small row can come to far more than its own size. */
function sizeOf(records: ImportRecord[]): number {
  let size = 0;
  for (const record of records) {
    if (size > MAX_ROW_CHARACTERS)
      throw new RowError(
        null,
        `The row comes to over ${MAX_ROW_CHARACTERS / 1e6} million characters of prompts and responses.`,
      );
    size += tidy(record);
  }
  return size;
}

function withResponses(record: CandidatesRecord, responses: ResponseFacts[], arePairs: boolean): ImportRecord {
  const [a, b, third] = responses;
  if (!arePairs || !a || !b || third || a.model === b.model) return { ...record, responses };
  return { kind: "pair", id: null, prompt: record.prompt, a, b, chosen: null, judgements: [] };
}

export function attempt<T>(read: () => T): T | RowError {
  try {
    return read();
  } catch (error) {
    if (error instanceof RowError) return error;
    throw error;
  }
}
