import { useNavigate } from "@tanstack/react-router";
import { X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import type { PairFilter } from "../../../shared/api/pairs.ts";
import { useApi, useProjectParams } from "../../lib/queries.ts";
import { dateTime } from "../../ui/amounts.tsx";
import { Button } from "../../ui/button.tsx";
import { Dropdown, type OptionsProps } from "../../ui/dropdown.tsx";
import { AnswerFilter } from "./answer-filter.tsx";
import { SET_NAMES } from "./stages.tsx";

const TYPING_PAUSE_MS = 200;

/** Every filter is in the address, so a view can be linked to. */
export function PairFilters({ filter }: { filter: PairFilter }): ReactNode {
  const { batches, tasks, categories, rubric_versions } = useApi("GET /api/projects/:project", useProjectParams());
  const navigate = useNavigate({ from: "/projects/$project/pairs" });
  const typing = useRef(0);
  const change = (changed: PairFilter): Promise<void> =>
    navigate({ search: (earlier) => ({ ...earlier, ...changed, after: undefined }), replace: true });

  const select = (name: keyof PairFilter, all: string, options: OptionsProps["options"]): ReactNode =>
    options.length > 0 && (
      <Dropdown
        className="control w-auto max-w-44"
        aria-label={all}
        none={all}
        options={options}
        value={filter[name] ?? ""}
        onChange={(event) => change({ [name]: event.target.value || undefined })}
      />
    );
  const rubric = rubric_versions.find(({ id }) => id === filter.rubric_id);
  // A batch that is gone, or is spelt otherwise, is not in the list. It gets a chip, so that it can be removed.
  const isListed = !filter.unbatched && (filter.batch === undefined || batches.includes(filter.batch));
  const chips = Object.entries({
    ...(!isListed && { batch: `In the batch ${filter.batch}` }),
    unbatched: "Without a batch",
    study: `Drawn by the study ${filter.study}`,
    annotator: `Labelled by ${filter.annotator}`,
    with: `and by ${filter.with}`,
    disputed: "with someone disagreeing",
    overlap: "With two or more labels to compare",
    reported_by: `Reported by ${filter.reported_by}`,
    missed_by: `Missed by ${filter.missed_by}`,
    model: `Model ${filter.model}`,
    against: `against ${filter.against}`,
    rubric_id: `Under ${rubric?.name} v${rubric?.version}`,
    criterion: `Scored on ${filter.criterion}`,
    question: `Answered ${filter.question}${filter.answer ? ` with ${filter.answer}` : ""}`,
    both_bad: "Both are bad",
    from: `Last labelled from ${dateTime(filter.from ?? 0)}`,
    to: `before ${dateTime(filter.to ?? 0)}`,
  }).filter(([name]) => filter[name as keyof PairFilter] !== undefined);

  return (
    <search className="flex flex-wrap gap-2">
      <input
        type="search"
        className="control w-auto flex-1 basis-40"
        aria-label="Search"
        placeholder="Search"
        maxLength={200}
        defaultValue={filter.search}
        onChange={({ target: { value } }) => {
          clearTimeout(typing.current);
          typing.current = window.setTimeout(() => change({ search: value.trim() || undefined }), TYPING_PAUSE_MS);
        }}
      />
      {select("search_in", "in prompts and ids", [
        ["responses", "in responses"],
        ["rationales", "in rationales"],
      ])}
      {select("set", "All pairs", Object.entries(SET_NAMES))}
      {isListed && select("batch", "All batches", batches)}
      {select("task", "All tasks", tasks)}
      {select("category", "All categories", categories)}
      <AnswerFilter onChoose={change} />
      <div className="flex basis-full flex-wrap gap-2 empty:hidden">
        {chips.map(([name, words]) => (
          <Button
            key={name}
            size="small"
            title="Remove this filter"
            onClick={() => change({ [name]: undefined, ...(name === "question" && { answer: undefined }) })}
          >
            {words}
            <X size={12} aria-hidden />
          </Button>
        ))}
      </div>
    </search>
  );
}
