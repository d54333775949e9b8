import type { ImportOptions } from "../../../shared/api/imports.ts";
import { Refusal } from "../../errors.ts";
import type { ColumnMatcher } from "../../formats/columns.ts";
import type { Dataset } from "../../formats/dataset.ts";
import type { ImportRecord } from "../../formats/records.ts";

/** Refuses an option that had no effect, since the files were then probably not read as the user meant. */
export class UnusedOptions {
  private hasJudges = false;
  private hasModels = false;
  private hasPairs = false;

  constructor(private readonly options: ImportOptions) {}

  note(record: ImportRecord): void {
    const { kind } = record;
    this.hasPairs ||= kind === "pair" || kind === "match" || (kind === "candidates" && Boolean(record.ranking));
    if (kind === "candidates") {
      this.hasModels ||= record.responses.length > 0;
      this.hasJudges ||= record.responses.some(({ scores = [] }) => scores.length > 0);
    } else if (kind === "response-score") this.hasJudges = true;
    else if (kind === "answers") this.hasModels = true;
    else {
      this.hasJudges ||= record.judgements.some((each) => "judge" in each);
      this.hasModels ||= kind === "match" || (kind === "pair" && record.b.model === this.options.model);
    }
  }

  /** Call once every row is read. */
  refuse(matcher: ColumnMatcher, datasets: Dataset[]): void {
    const cause = this.causeIn(matcher, datasets);
    if (cause) throw new Refusal("invalid", `Nothing was imported: ${cause}`);
  }

  private causeIn({ unseen, idle }: ColumnMatcher, datasets: Dataset[]): string | undefined {
    const { judge, model, ratings, header_row, batch } = this.options;
    const [[column], [option]] = [unseen, idle];
    if (column !== undefined) return `no file has the mapped column "${column}".`;
    if (option === "--winners")
      return "--winners has no effect, since no column of winners holds any of its values. Name that column with --map winner=COLUMN.";
    if (option?.endsWith("=")) return `${option} has no effect, since no file has such a column or field.`;
    if (option)
      return `${option} has no effect, since these rows are not read with that field. Leave it out, or map the fields that go with it.`;
    if (judge && !this.hasJudges) return "--judge has no effect, since the files hold no verdicts or scores.";
    if (model && !this.hasModels)
      return "--model has no effect, since the files hold no single responses. For pairs, map model_a and model_b.";
    if (batch && !this.hasPairs)
      return "--batch has no effect, since the files hold no pairs. For candidates, name the batch when you pair them.";
    if (ratings && datasets.every(({ reader }) => reader.reading.ratings.total === 0))
      return "--ratings has no effect, since no ratings were read. Name their column with --map rating=COLUMN.";
    if (header_row && !datasets.some(({ isTable }) => isTable))
      return "--header-row has no effect, since no file is a table.";
    return undefined;
  }
}
