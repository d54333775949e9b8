import { Link } from "@tanstack/react-router";
import { MessageCircleQuestion } from "lucide-react";
import { type ReactNode, Suspense } from "react";
import type { QuestionDetail } from "../../../shared/api/feedback.ts";
import { MESSAGES_PER_PAGE } from "../../../shared/limits.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { WorkView } from "../../content/work-view.tsx";
import { oneOf, rowId, useAddress } from "../../lib/address.ts";
import { api } from "../../lib/api.ts";
import { useApi, useChange, useProjectParams } from "../../lib/queries.ts";
import { dateTime } from "../../ui/amounts.tsx";
import { Button } from "../../ui/button.tsx";
import { MessageForm } from "../../ui/message-form.tsx";
import { Badge, Empty, Loading, Page } from "../../ui/page.tsx";
import { BLIND_HINT, sideTitles } from "./sides.ts";

function effectOf({ pair, is_labelled }: QuestionDetail): string {
  if (pair?.is_check) return "Do not say that it is a check. What they give after reading this is not scored.";
  return `${is_labelled ? "A revision" : "An answer"} that they give after reading this is a follow-up.`;
}

function OneQuestion({ id, onAnswered }: { id: number; onAnswered(): void }): ReactNode {
  const params = { ...useProjectParams().params, id };
  const detail = useApi("GET /api/projects/:project/questions/:id", { params });
  const { annotator, pair, answer } = detail;
  const answering = useChange((text: string) =>
    api("POST /api/projects/:project/questions/:id/answer", { params, body: { text } }),
  );
  const wasBeaten = answer !== null && answering.isError;
  return (
    <>
      <section aria-label="Question" className="card wrap-anywhere flex flex-col gap-2 p-3">
        <div className="flex items-start gap-2">
          <p className="min-w-0 flex-1 whitespace-pre-wrap">
            <b className="font-semibold">{annotator}:</b> <bdi>{detail.question}</bdi>
          </p>
          {pair?.is_check && <Badge tone="gold">Hidden check</Badge>}
          {pair && (
            <Link
              to="/projects/$project/pairs/$number"
              params={{ project: params.project, number: String(pair.number) }}
              className="shrink-0 underline"
            >
              Open the pair
            </Link>
          )}
        </div>
        {answer !== null && (
          <p className="whitespace-pre-wrap">
            <b className="font-semibold">{detail.answered_by}:</b> <bdi>{answer}</bdi>
          </p>
        )}
        {(answer === null || wasBeaten) && (
          <MessageForm
            subject={`question ${id}`}
            label="Your answer"
            hint={`${pair ? BLIND_HINT : "Call the responses by their numbers, and name no model."} ${effectOf(detail)}`}
            action="Answer"
            send={(text) => answering.mutateAsync(text).then(onAnswered)}
          />
        )}
      </section>
      <div className="flex h-[60vh] flex-col">
        <WorkView work={detail.assignment} titles={pair ? sideTitles(pair.left) : undefined} />
      </div>
    </>
  );
}

export function QuestionsPage(): ReactNode {
  const [state, setState] = useAddress("state", "open" as "open" | "answered", oneOf(["open", "answered"]), "push");
  const [page, setPage] = useAddress("page", 1, (raw) => rowId(raw) || undefined);
  const [chosen, choose] = useAddress("question", 0, rowId);
  const request = { ...useProjectParams(), query: { state, page } };
  const { open, total, questions } = useApi("GET /api/projects/:project/questions", request, "live");
  const id = chosen || questions[0]?.id;
  const turnTo = (next: number): void => {
    setPage(next);
    choose(0);
  };

  return (
    <Page
      name="Questions"
      headline={open === 0 ? "No question waits for an answer" : `${plural(open, "question")} to answer`}
      actions={(["open", "answered"] as const).map((each) => (
        <Button
          key={each}
          variant="quiet"
          aria-pressed={each === state}
          onClick={() => {
            setState(each);
            turnTo(1);
          }}
        >
          {each === "open" ? "Open" : "Answered"}
        </Button>
      ))}
    >
      {id === undefined && page === 1 ? (
        <Empty icon={MessageCircleQuestion} title={`No ${state} questions`}>
          Annotators ask with V on the labelling page. Leads and reviewers can answer.
        </Empty>
      ) : (
        <div className="grid items-start gap-3 lg:grid-cols-[14rem_minmax(0,1fr)]">
          <div className="flex min-w-0 flex-col gap-2">
            <ul aria-label="Questions" className="card max-h-[70vh] overflow-y-auto p-1 empty:hidden max-lg:max-h-48">
              {questions.map((each) => (
                <li key={each.id}>
                  <button
                    type="button"
                    aria-current={each.id === id || undefined}
                    className="block w-full rounded-md px-2 py-1.5 text-left hover:bg-sunken aria-[current]:bg-sunken"
                    onClick={() => choose(each.id)}
                  >
                    <span className="wrap-anywhere line-clamp-2">{each.question}</span>
                    <span className="block truncate text-muted text-xs">
                      {each.annotator} · {dateTime(each.asked_at)}
                    </span>
                  </button>
                </li>
              ))}
            </ul>
            {(page > 1 || total > MESSAGES_PER_PAGE) && (
              <div className="flex justify-end gap-2">
                <Button disabled={page === 1} onClick={() => turnTo(page - 1)}>
                  Previous
                </Button>
                <Button disabled={page * MESSAGES_PER_PAGE >= total} onClick={() => turnTo(page + 1)}>
                  Next
                </Button>
              </div>
            )}
          </div>
          {/* Once the lead types, the question stays, even if a refresh finds that someone else has answered it. */}
          <div className="flex min-w-0 flex-col gap-3" onInput={() => id !== undefined && !chosen && choose(id)}>
            <Suspense fallback={<Loading />}>
              {id !== undefined && <OneQuestion key={id} id={id} onAnswered={() => choose(0)} />}
            </Suspense>
          </div>
        </div>
      )}
    </Page>
  );
}
