import type { ReactNode } from "react";
import { answerInWords, choicesOf } from "../../shared/questions.ts";
import type { Criterion, Rubric } from "../../shared/rubric.ts";
import { unwrapped } from "../../shared/unwrapped.ts";
import { Markdown } from "./markdown.tsx";

function ScoreMeanings({ criterion }: { criterion: Criterion }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-2 gap-y-1">
      {Object.entries(criterion.scores).map(([score, meaning]) => (
        <div key={score} className="contents">
          <dt className="font-semibold tabular-nums">{score}</dt>
          <dd className="text-muted">{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

export function RubricGuide({ rubric }: { rubric: Rubric }): ReactNode {
  return (
    <div className="flex flex-col gap-4 [&_.prose]:text-sm">
      <Markdown text={unwrapped(rubric.guidance)} />
      {rubric.criteria.map((criterion) => (
        <section key={criterion.key} className="border-t pt-3">
          <h3 className="font-semibold">{criterion.title}</h3>
          <p className="mb-1">{criterion.question}</p>
          <ScoreMeanings criterion={criterion} />
        </section>
      ))}
      {rubric.questions?.map((question) => (
        <section key={question.key} className="border-t pt-3">
          <h3 className="font-semibold">{question.question}</h3>
          <p className="text-muted">{choicesOf(question)?.map(answerInWords).join(" · ") ?? "In your own words"}</p>
        </section>
      ))}
      {rubric.both_bad && (
        <section className="border-t pt-3">
          <h3 className="font-semibold">Both are bad</h3>
          <p className="text-muted">
            Mark this when neither response is acceptable. Rate as well, to say which is less bad.
          </p>
        </section>
      )}
      {rubric.examples.map(({ title, text }, place) => (
        <section key={place} className="border-t pt-3">
          <h3 className="mb-1 font-semibold">Example: {title}</h3>
          <Markdown text={unwrapped(text)} />
        </section>
      ))}
    </div>
  );
}
