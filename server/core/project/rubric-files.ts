import { readdirSync, readFileSync } from "node:fs";
import { stringify } from "yaml";
import type { RubricSource } from "../../../shared/api/projects.ts";
import { type Rubric, rubricSchema } from "../../../shared/rubric.ts";
import { packagePath } from "../../config.ts";
import { Refusal } from "../../errors.ts";
import { parseYaml } from "../../formats/yaml.ts";

let shipped: Rubric[] | undefined;

export function shippedRubrics(): Rubric[] {
  shipped ??= readdirSync(packagePath("rubrics"))
    .filter((file) => file.endsWith(".yaml"))
    .sort()
    .map((file) => parseRubric(readFileSync(packagePath("rubrics", file), "utf8"), file));
  return shipped;
}

export function resolveRubric(source: RubricSource): Rubric {
  if ("yaml" in source) return parseRubric(source.yaml, "rubric");
  const rubric = shippedRubrics().find(({ name }) => name === source.name.toLowerCase());
  if (rubric) return rubric;
  const names = shippedRubrics().map(({ name }) => name);
  throw new Refusal("invalid", `There is no rubric "${source.name}". Use ${names.join(", ")} or your own YAML file.`);
}

/** The file that `parseRubric` reads as exactly this rubric. */
export function rubricFile(rubric: Rubric): string {
  // An object's keys are text, which YAML would put in quotes.
  const numbered = (scores: object) => new Map(Object.entries(scores).map(([level, text]) => [Number(level), text]));
  return stringify(rubric, (key, value) => (key === "scores" ? numbered(value) : value), { lineWidth: 0 });
}

export const parseRubric = (yaml: string, file: string): Rubric => parseYaml(yaml, file, rubricSchema, "rubric");
