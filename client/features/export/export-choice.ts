import type { ExportKind, ExportStock } from "../../../shared/api/exports.ts";
import type { Release, Split } from "../../../shared/api/releases.ts";
import { type FileType, FORMAT_FACTS, ownFileType, type TableFormat } from "../../../shared/export-formats.ts";
import { flag, oneOf, type Parser } from "../../lib/address.ts";
import { EXPORT_GROUPS, WITHOUT_MEDIA } from "./export-groups.ts";

export type Kind = FileType | "dataset";

/** What the lead has picked. It outlives a change of format, which takes the parts that apply to it. */
export interface Choice {
  format: TableFormat;
  kind?: Kind;
  /** Embedded or zipped as suits the kind, unless this is set. */
  otherMedia?: boolean;
  release?: string;
  split?: Split;
  easy?: boolean;
  task?: string;
  batch?: string;
  judge?: string;
  set?: string;
}

export const kindsOf = (format: TableFormat): Kind[] => [ownFileType(format), "csv", "parquet", "dataset"];

/** Leaves out what the project does not have, which no control could show. */
export function choiceParser(stock: ExportStock, releases: Release[]): Parser<Choice> {
  return (raw) => {
    const parts: Record<string, unknown> = Object(raw);
    const format = oneOf(Object.values(EXPORT_GROUPS).flat())(parts.format);
    const release = releases.find(({ name }) => name === parts.release);
    return (
      format && {
        format,
        kind: oneOf(kindsOf(format))(parts.kind),
        otherMedia: flag(parts.otherMedia),
        release: release?.name,
        split: release?.manifest.splits.find(({ name }) => name === parts.split)?.name,
        easy: flag(parts.easy),
        task: oneOf(stock.tasks)(parts.task),
        batch: oneOf(stock.batches)(parts.batch),
        judge: oneOf(stock.judges)(parts.judge),
        set: oneOf(stock.sets)(parts.set),
      }
    );
  };
}

export function requestOf(choice: Choice, stock: ExportStock) {
  const { format } = choice;
  const { takes, needsJudge } = FORMAT_FACTS[format];
  const taken = <Option extends (typeof takes)[number]>(option: Option): Choice[Option] | undefined =>
    (takes.includes(option) && choice[option]) || undefined;
  const release = taken("release");
  const rows = {
    release,
    split: release ? choice.split : undefined,
    easy: !release && taken("easy") ? "true" : undefined,
    task: taken("task"),
    batch: release ? undefined : taken("batch"),
    judge: taken("judge") ?? (needsJudge && stock.judges[0]),
    set: taken("set"),
  };

  const kind = kindsOf(format).find((each) => each === choice.kind) ?? ownFileType(format);
  const hasMedia = stock.has.media && !WITHOUT_MEDIA.includes(format);
  const canEmbed = kind === "parquet" || kind === "dataset";
  const hasFiles = hasMedia && canEmbed === Boolean(choice.otherMedia);
  const as: ExportKind = kind !== "dataset" && hasFiles ? `${kind}.zip` : kind;
  const embed = kind === "dataset" && hasFiles ? "false" : undefined;
  return { rows, kind, hasMedia, canEmbed, query: { ...rows, as, embed } };
}
export type ExportRequest = ReturnType<typeof requestOf>;

const shellWord = (text: string): string => (/^[\w.][\w.-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export function commandOf(project: string, format: TableFormat, { rows, query }: ExportRequest): string {
  const { easy, ...named } = rows;
  const flags = Object.entries(named).flatMap(([name, value]) => (value ? [`--${name} ${shellWord(value)}`] : []));
  const out = query.as === "dataset" ? `${format}/` : `${format}.${query.as}`;
  const switches = [easy && "--easy", query.embed && "--no-embed"].filter(Boolean);
  return [`goldpair export ${project} --format ${format}`, ...flags, ...switches, `--out ${out}`].join(" ");
}
