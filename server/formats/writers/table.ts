import type { StoredMedia } from "../../../shared/content.ts";

export const MEDIA_FOLDER = "media";

/** Stored content, written in the simplest form that fits all the content of its group. */
export interface ContentType {
  content: string;
  /** Who says plain content when it is written as a chat. Columns with a role are all chats, or none is. */
  role?: string;
}

/** JSON whose keys differ from row to row, and which may hold `Verbatim` text. Only CSV has it as text. */
export interface VariantType {
  /** With "or text", it is text in JSON too if `datasets` would otherwise alter its values. */
  variant: "nested" | "nested or text";
  /** A table in which no row has a value leaves the column out. */
  isOptional?: true;
}

/** A table in which no row has a value leaves the column out, and is written exactly as if it had never had it. */
export interface OptionalType {
  optional: "object" | "boolean" | "number";
}

/**
 * A message, in content with a role or as a `message` type, may have fields beside its role and content, such as tool
 * calls. Chat templates ask whether a message has such a field, so the other messages must not get it as a null.
 */
export interface Extended {
  extra?: Row;
}

/**
 * An `image` is a `Medium`. `object` and `json` are JSON text in a table and nested in JSON, except that `json` is
 * text there too if its values have no one type.
 */
export type ColumnType =
  | "text"
  | "integer"
  | "number"
  | "boolean"
  | "object"
  | "json"
  | "image"
  | ContentType
  | VariantType
  | OptionalType
  | { list: ColumnType }
  | { struct: Columns }
  | { message: Columns };

export type Columns = Record<string, ColumnType>;
export type Row = Record<string, unknown>;

/** Rows that stay together and in order, such as one pair's labels. */
export type Piece = Row[];

/** How rows make one JSON value. */
export interface JsonDocument {
  opening: string;
  /** By default, the row as JSON. */
  entry?(row: Row): string;
  closing: string;
}

export interface Table {
  columns: Columns;
  document?: JsonDocument;
  /** May be called again, and must then give the same. */
  pages(): AsyncIterable<Piece[]>;
  /** Gives the rows their final order. Types are inferred from the first rows, so it must not hold those back for long. */
  arrange?(pages: AsyncIterable<Piece[]>): AsyncIterable<Piece[]>;
}

/** In JSON it is its path: in the media folder, or as it was imported if it is missing. */
export class Medium {
  readonly file: string | null;
  readonly path: string;

  constructor({ file, path }: StoredMedia) {
    this.file = file;
    this.path = file === null ? path : `${MEDIA_FOLDER}/${file}`;
  }

  toJSON(): string {
    return this.path;
  }
}
