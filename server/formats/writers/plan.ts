import {
  isChat,
  isMedia,
  MEDIA_TYPES,
  type MediaType,
  type Part,
  type StoredContent,
  type StoredMedia,
} from "../../../shared/content.ts";
import { mapValues } from "../../../shared/group.ts";
import { inOrder, PART_FIELDS } from "./part-fields.ts";
import type { Survey } from "./survey.ts";
import { type Columns, type ColumnType, type ContentType, type Extended, Medium, type Row } from "./table.ts";
import { jsonWithVerbatim } from "./verbatim.ts";

/** A type that Arrow has. A value of a medium's type is a `Medium`, and a `variant` is any JSON value. */
export type FixedType =
  | "text"
  | "integer"
  | "number"
  | "boolean"
  | "variant"
  | MediaType
  | { list: FixedType }
  | { struct: Record<string, FixedType> };

/** How a column's values, once they are not null, are given one type. */
interface Fixed {
  type: FixedType;
  convert(value: never): unknown;
}

export interface Plan {
  columns: Columns;
  types: Record<string, FixedType>;
  convert(row: Row): Row;
  /** A converted row, or any value in it, as JSON. */
  json(value: unknown): string;
}

export interface Abilities {
  /** Whether values of any JSON form can stay nested. */
  nests: boolean;
  embeds: boolean;
}

export const isMedium = (type: FixedType): type is MediaType => MEDIA_TYPES.some((each) => each === type);

const asItIs = (type: FixedType): Fixed => ({ type, convert: (value) => value });

const converted = ({ convert }: Fixed, value: unknown): unknown =>
  value === null || value === undefined ? value : convert(value as never);

function fixedStruct(fields: Record<string, Fixed>) {
  const entries = Object.entries(fields);
  return {
    type: { struct: mapValues(fields, ({ type }) => type) },
    convert(row: Row): Row {
      const result: Row = {};
      for (const [name, field] of entries) result[name] = converted(field, row[name]);
      return result;
    },
  };
}

function fixedParts(saw: (kind: string) => boolean, embeds: boolean): Fixed {
  if (!saw("parts")) return { type: "text", convert: ([part]: { text: string }[]) => part?.text ?? "" };
  const embedded = embeds ? MEDIA_TYPES.filter(saw) : [];
  const struct: Record<string, FixedType> = { type: "text", text: "text" };
  for (const [name, type] of Object.entries(PART_FIELDS)) if (saw(name)) struct[name] = type;
  if (!embeds || saw("missing")) struct.path = "text";
  for (const type of embedded) struct[type] = type;

  const partOf = (part: Part<StoredMedia>): object => {
    if (!isMedia(part)) return inOrder(part);
    const medium = new Medium(part);
    return embeds && part.file ? { type: part.type, [part.type]: medium } : { type: part.type, path: medium.path };
  };
  return { type: { list: { struct } }, convert: (parts: Part<StoredMedia>[]) => parts.map(partOf) };
}

export function holdsMedia(type: FixedType): boolean {
  if (typeof type === "string") return isMedium(type);
  return "list" in type ? holdsMedia(type.list) : Object.values(type.struct).some(holdsMedia);
}

function fixedMessage(fields: Record<string, Fixed>, survey: Survey, path: string, { nests }: Abilities): Fixed {
  const bare = fixedStruct(fields);
  if (survey.extras.size === 0) return bare;
  // If all messages have the same keys, `datasets` gives each of their calls' arguments one type. Where that would
  // alter a value, the first message gets one more key, which makes it keep every message whole.
  let needsOddOne = nests && survey.isAlwaysExtended(path) && survey.shapes.get(path)?.altersValues;
  return {
    // A variant cannot embed media.
    type: holdsMedia(bare.type) ? { struct: { ...bare.type.struct, ...Object.fromEntries(survey.extras) } } : "variant",
    convert(message: Row & Extended): Row {
      const whole = { ...bare.convert(message), ...message.extra, ...(needsOddOne && { metadata: null }) };
      needsOddOne = false;
      return whole;
    },
  };
}

function fixedContent(survey: Survey, type: ContentType, path: string, abilities: Abilities): Fixed {
  const parts = fixedParts((kind) => survey.saw(type, kind), abilities.embeds);
  if (!survey.saw(type, "chat")) return parts;
  const message = fixedMessage({ role: asItIs("text"), content: parts }, survey, path, abilities);
  return {
    type: { list: message.type },
    // A null role tells the importer that this is no chat.
    convert: (content: StoredContent) =>
      (isChat(content) ? content : [{ role: type.role ?? null, content }]).map((each) => converted(message, each)),
  };
}

export function planFrom(survey: Survey, abilities: Abilities): Plan {
  function fixed(type: ColumnType, path: string): Fixed {
    if (type === "object" || type === "json") {
      if (abilities.nests && (type === "object" || survey.hasOneType(path))) return asItIs("text");
      return { type: "text", convert: (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value)) };
    }
    if (type === "image" && !abilities.embeds) return { type: "text", convert: ({ path }: Medium) => path };
    if (typeof type === "string") return asItIs(type);
    if ("optional" in type) return fixed(type.optional, path);
    if ("content" in type) return fixedContent(survey, type, path, abilities);
    if ("variant" in type) {
      const isText = type.variant === "nested or text" && abilities.nests && survey.shapes.get(path)?.altersValues;
      return isText ? { type: "text", convert: jsonWithVerbatim } : asItIs("variant");
    }
    if ("message" in type) return fixedMessage(fieldsOf(type.message, `${path}.`), survey, path, abilities);
    if ("struct" in type) return fixedStruct(fieldsOf(type.struct, `${path}.`));
    const item = fixed(type.list, `${path}[]`);
    return { type: { list: item.type }, convert: (items: unknown[]) => items.map((each) => converted(item, each)) };
  }
  const fieldsOf = (columns: Columns, prefix: string): Record<string, Fixed> =>
    Object.fromEntries(Object.entries(columns).map(([name, type]) => [name, fixed(type, prefix + name)]));

  const columns = survey.columnsInUse();
  const { type, convert } = fixedStruct(fieldsOf(columns, ""));
  return { columns, types: type.struct, convert, json: survey.shapes.size > 0 ? jsonWithVerbatim : JSON.stringify };
}
