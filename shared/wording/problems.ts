import type { Problem } from "../api/endpoint.ts";

export function describeProblem({ file, line, field, cause }: Problem): string {
  return `${file}${line === null ? "" : `, line ${line}`}${field === null ? "" : `, field "${field}"`}: ${cause}`;
}
