import type { ReactNode } from "react";
import type { ExportStock } from "../../../shared/api/exports.ts";
import type { Release } from "../../../shared/api/releases.ts";
import { FORMAT_FACTS, MOST_ROW_MEDIA_MB } from "../../../shared/export-formats.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { DropdownField, type OptionsProps } from "../../ui/dropdown.tsx";
import { Checkbox, SelectField } from "../../ui/form.tsx";
import { type Choice, type ExportRequest, type Kind, kindsOf } from "./export-choice.ts";

export const KIND_NAMES: Record<Kind, string> = {
  jsonl: "JSONL",
  json: "JSON",
  csv: "CSV",
  parquet: "Parquet",
  dataset: "Hugging Face dataset",
};

interface ExportOptionsProps {
  choice: Choice;
  request: ExportRequest;
  stock: ExportStock;
  releases: Release[];
  easyPairs: number;
  change(changes: Partial<Choice>): void;
}

export function ExportOptions({ choice, request, stock, releases, easyPairs, change }: ExportOptionsProps): ReactNode {
  const { takes, needsJudge } = FORMAT_FACTS[choice.format];
  const { rows, kind, hasMedia, canEmbed } = request;
  const release = releases.find(({ name }) => name === rows.release);
  const select = (name: Exclude<keyof typeof rows, "easy">, label: string, list: OptionsProps): ReactNode =>
    list.options.length > 0 &&
    takes.includes(name === "split" ? "release" : name) && (
      <DropdownField
        label={label}
        {...list}
        value={rows[name] ?? ""}
        onChange={({ target }) => change({ [name]: target.value || undefined })}
      />
    );

  return (
    <>
      <fieldset>
        <legend className="mb-1 font-medium">File</legend>
        <div className="segments">
          {kindsOf(choice.format).map((each) => (
            <label key={each}>
              <input
                type="radio"
                name="kind"
                className="absolute inset-0 size-full cursor-pointer opacity-0"
                checked={each === kind}
                onChange={() => change({ kind: each, otherMedia: false })}
              />
              {KIND_NAMES[each]}
            </label>
          ))}
        </div>
      </fieldset>
      <div className="grid gap-4 empty:hidden sm:grid-cols-3">
        {select("release", "From", {
          none: "The project as it is now",
          options: releases.map(({ name }) => [name, `Release ${name}`]),
        })}
        {select("split", "Split", {
          none: "All splits",
          options: release?.manifest.splits.map(({ name, pairs }) => [name, `${name}: ${formatCount(pairs)}`]) ?? [],
        })}
        {select("judge", "Judge", { none: needsJudge ? undefined : "All judges", options: stock.judges })}
        {select("task", "Task", { none: "All tasks", options: stock.tasks })}
        {!release && select("batch", "Batch", { none: "All batches", options: stock.batches })}
        {select("set", "Prompt set", { none: "All prompts", options: stock.sets })}
        {hasMedia && (
          <SelectField
            label="Media"
            hint={canEmbed && !choice.otherMedia && `Up to ${MOST_ROW_MEDIA_MB} MB in a row.`}
            value={choice.otherMedia ? "other" : ""}
            onChange={({ target }) => change({ otherMedia: target.value === "other" })}
          >
            <option value="">{canEmbed ? "Embedded in the rows" : "As files, in a zip"}</option>
            <option value="other">{canEmbed ? "As files, in a zip" : "Only their paths"}</option>
          </SelectField>
        )}
      </div>
      {takes.includes("easy") && easyPairs > 0 && !release && (
        <Checkbox
          label={`Add the ${plural(easyPairs, "easy pair")}`}
          hint="Each row says who decided it. Where people have answered, their answer replaces the judges'."
          checked={choice.easy ?? false}
          onChange={({ target }) => change({ easy: target.checked })}
        />
      )}
    </>
  );
}
