import {
  isChat,
  isMedia,
  type Message,
  type StoredContent,
  type StoredMedia,
  writingIn,
} from "../../../shared/content.ts";
import { entryOf } from "../../../shared/group.ts";
import { isDataUri } from "../content/parts.ts";
import { isBareText } from "./part-fields.ts";
import { Shape } from "./shape.ts";
import { type Columns, type ColumnType, type ContentType, type Extended, Medium, type Row } from "./table.ts";
import { jsonWithVerbatim } from "./verbatim.ts";

/** Past this, the keys of a `json` column are data, and would each become a column in Arrow. */
const MOST_PATHS = 200;
const CHARACTERS_AROUND_A_VALUE = 20;

const kindOf = (value: unknown): string =>
  Array.isArray(value) ? "list" : Number.isSafeInteger(value) ? "integer" : typeof value;

/** Learns from rows what their columns hold, so that each column can be written with one type. */
export class Survey {
  /** About how many characters the rows take. */
  size = 0;
  /** The fields that any message had beside its role and content. */
  readonly extras = new Map<string, "text" | "variant">();
  /** By path: of variants, and of messages' extra fields. */
  readonly shapes = new Map<string, Shape>();
  private sightings = 0;
  /** By a value's path in the row, or by `#` and a name for what several paths share. */
  private readonly kinds = new Map<string, Set<string>>();
  private readonly pathsIn = new Map<string, number>();

  constructor(
    private readonly columns: Columns,
    private readonly noteFile: (file: string) => void,
  ) {}

  /** Returns whether the rows hold a kind of value, at some place, that no earlier row did. */
  note(rows: Row[]): boolean {
    const before = this.sightings;
    for (const row of rows) for (const name in this.columns) this.walk(row[name], this.columns[name], name);
    return this.sightings > before;
  }

  /** Whether any content of the group was a `chat`, needs `parts`, or held a type of part, a field of one, or a `missing` medium. */
  saw({ content, role }: ContentType, kind: string): boolean {
    return this.kinds.get(kind === "chat" && role ? "#roles" : `#${content}`)?.has(kind) ?? false;
  }

  columnsInUse(): Columns {
    const isUnused = (name: string, type: ColumnType): boolean =>
      typeof type === "object" &&
      ("optional" in type ? !this.kinds.has(name) : "isOptional" in type && !this.shapes.has(name));
    return Object.fromEntries(Object.entries(this.columns).filter(([name, type]) => !isUnused(name, type)));
  }

  hasOneType(jsonColumn: string): boolean {
    return !this.kinds.get("#untyped")?.has(jsonColumn);
  }

  /** Whether the messages at this path all had extra fields. */
  isAlwaysExtended(path: string): boolean {
    return !this.kinds.get(path)?.has("bare");
  }

  private see(path: string, kind: string): Set<string> {
    const kinds = this.kinds.get(path) ?? entryOf(this.kinds, path, () => new Set());
    if (!kinds.has(kind)) this.sightings += 1;
    return kinds.add(kind);
  }

  private walk(value: unknown, type: ColumnType | undefined, path: string): void {
    // A null here adds nothing to the size, which decides the order of rows in releases that predate the column.
    if (typeof type === "object" && "optional" in type) {
      if (value !== null && value !== undefined) this.walk(value, type.optional, path);
      return;
    }
    this.size += CHARACTERS_AROUND_A_VALUE + (typeof value === "string" ? value.length : 0);
    if (value === null || value === undefined) return;
    if (type === "json" || type === "object") this.walkJson(value, path, path);
    else if (typeof type !== "object") {
      this.see(path, kindOf(value));
      if (value instanceof Medium && value.file) this.noteFile(value.file);
    } else if ("content" in type) this.walkContent(value as StoredContent, type, path);
    else if ("variant" in type) this.walkVariant(value, path);
    else if ("list" in type) {
      this.see(path, "list");
      for (const item of value as unknown[]) this.walk(item, type.list, `${path}[]`);
    } else {
      if ("message" in type) this.walkExtra(value as Extended, path);
      const fields = "message" in type ? type.message : type.struct;
      for (const name in fields) this.walk((value as Row)[name], fields[name], `${path}.${name}`);
    }
  }

  private walkVariant(value: unknown, path: string): void {
    this.size += jsonWithVerbatim(value).length;
    if (entryOf(this.shapes, path, () => new Shape()).note(value)) this.sightings += 1;
  }

  private walkExtra({ extra }: Extended, path: string): void {
    if (!extra) return void this.see(path, "bare");
    this.walkVariant(extra, path);
    for (const [name, value] of Object.entries(extra)) {
      this.see("#extras", name);
      this.extras.set(name, typeof value === "string" ? "text" : "variant");
    }
  }

  private walkContent(content: StoredContent, { content: group, role }: ContentType, path: string): void {
    const see = (kind: string): void => {
      this.see(path, kind);
      this.see(kind === "chat" && role ? "#roles" : `#${group}`, kind);
    };
    see(isChat(content) ? "chat" : "plain");
    const messages: (Pick<Message<StoredMedia>, "content"> & Extended)[] = isChat(content) ? content : [{ content }];
    for (const message of messages) {
      if (role) this.walkExtra(message, path);
      const parts = message.content;
      for (const part of parts) {
        this.size += CHARACTERS_AROUND_A_VALUE + (isMedia(part) ? (part.file ?? part.path) : writingIn(part)).length;
        // The importer takes a data URI for a medium, unless it is a part.
        if (parts.length > 1 || part.type !== "text" || (!role && isDataUri(part.text))) see("parts");
        if (!isMedia(part)) {
          see(part.type);
          if (!isBareText(part)) for (const kind of ["parts", ...Object.keys(part)]) see(kind);
        } else if (part.file === null) see("missing");
        else {
          see(part.type);
          this.noteFile(part.file);
        }
      }
    }
  }

  private walkJson(value: unknown, path: string, column: string): void {
    this.size += CHARACTERS_AROUND_A_VALUE + (typeof value === "string" ? value.length : 0);
    if (value === null || value === undefined) return;
    if (value instanceof Medium) return void (value.file && this.noteFile(value.file));

    const paths = (this.pathsIn.get(column) ?? 0) + Number(!this.kinds.has(path));
    const kinds = paths > MOST_PATHS ? null : this.see(path, kindOf(value));
    if (kinds) this.pathsIn.set(column, paths);
    // Arrow widens whole numbers to fractions, and joins no other two kinds.
    if (!kinds || kinds.size > (kinds.has("integer") && kinds.has("number") ? 2 : 1)) this.see("#untyped", column);
    if (Array.isArray(value)) for (const item of value) this.walkJson(item, `${path}[]`, column);
    else if (typeof value === "object")
      for (const [key, item] of Object.entries(value)) this.walkJson(item, `${path}.${JSON.stringify(key)}`, column);
  }
}
