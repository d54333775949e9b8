import { useQueries } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { PairFilter } from "../../../shared/api/pairs.ts";
import { answerInWords, choicesOf } from "../../../shared/questions.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { queryFor, useApi, useProjectParams } from "../../lib/queries.ts";
import { Dropdown } from "../../ui/dropdown.tsx";

function filtersOf({ questions = [], both_bad }: Rubric): [filter: PairFilter, words: string][] {
  const answers = questions.flatMap((asked) =>
    (choicesOf(asked)?.map(answerInWords) ?? [undefined]).map((answer): [PairFilter, string] => [
      { question: asked.key, answer },
      `${asked.question} ${answer ?? "(answered)"}`,
    ]),
  );
  return both_bad ? [[{ both_bad: "yes" }, "Both are bad"], ...answers] : answers;
}

/** Offers the answers to what the rubrics in use ask. A chosen one shows as a chip, as other filters do. */
export function AnswerFilter({ onChoose }: { onChoose(filter: PairFilter): void }): ReactNode {
  const { params } = useProjectParams();
  const { rubrics } = useApi("GET /api/projects/:project", { params });
  const texts = useQueries({
    queries: [...new Set(rubrics.map(({ id }) => id))].map((id) =>
      queryFor("GET /api/projects/:project/rubrics/:id", { params: { ...params, id } }),
    ),
  });
  const offered = texts.flatMap(({ data }) => (data ? filtersOf(data) : []));
  const options = [...new Map(offered.map(([filter, words]) => [JSON.stringify(filter), words]))];
  return (
    options.length > 0 && (
      <Dropdown
        className="control w-auto max-w-44"
        aria-label="Find by answer"
        none="Find by answer"
        options={options}
        value=""
        onChange={({ target }) => onChoose({ answer: undefined, ...JSON.parse(target.value) })}
      />
    )
  );
}
