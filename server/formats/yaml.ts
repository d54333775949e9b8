import { LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { Refusal } from "../errors.ts";

/** Checks a YAML file against `schema`, and names each mistake's line and field. `what` is the kind of file. */
export function parseYaml<Schema extends z.ZodType>(
  yaml: string,
  file: string,
  schema: Schema,
  what: string,
): z.output<Schema> {
  const lineCounter = new LineCounter();
  const document = parseDocument(yaml, { lineCounter, prettyErrors: false });
  const lineAt = (offset: number | undefined): number | null =>
    offset === undefined ? null : lineCounter.linePos(offset).line;

  const broken = document.errors.map(({ pos, message }) => ({
    file,
    line: lineAt(pos[0]),
    field: null,
    cause: message,
  }));
  if (broken.length > 0) throw new Refusal("invalid", `The ${what} is not valid YAML.`, broken);

  const parsed = schema.safeParse(plainValue(document, what));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => {
    const { path, message } = issue;
    const at = issue.code === "unrecognized_keys" ? [...path, issue.keys[0]] : path;
    const node = (document.getIn(at, true) ?? document.getIn(at.slice(0, -1), true)) as
      | { range?: number[] }
      | undefined;
    return { file, line: lineAt(node?.range?.[0]), field: path.join(".") || null, cause: message };
  });
  throw new Refusal("invalid", `The ${what} has mistakes.`, problems);
}

function plainValue(document: ReturnType<typeof parseDocument>, what: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new Refusal("invalid", `The ${what} is not valid YAML: ${(error as Error).message}`);
  }
}
