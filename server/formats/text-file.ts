import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { Refusal } from "../errors.ts";

/** For a small file that a command names. Reading another encoding as UTF-8 would silently replace its letters. */
export function readTextFile(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true)
    throw new Refusal("not_found", `There is no file "${path}".`);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new Refusal("invalid", `"${path}" is not UTF-8 text. Save it as UTF-8.`);
  return bytes.toString();
}
