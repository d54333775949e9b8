import { useQuery } from "@tanstack/react-query";
import { Inbox as InboxIcon } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { ListedMessage, OpenedMessage } from "../../../../shared/api/feedback.ts";
import { MESSAGES_PER_PAGE } from "../../../../shared/limits.ts";
import { describeRating } from "../../../../shared/scales.ts";
import { WorkView } from "../../../content/work-view.tsx";
import { api } from "../../../lib/api.ts";
import { queryFor } from "../../../lib/queries.ts";
import { dateTime } from "../../../ui/amounts.tsx";
import { Button, Key } from "../../../ui/button.tsx";
import { Failed } from "../../../ui/form.tsx";
import { Empty, Loading } from "../../../ui/page.tsx";
import { useShortcuts } from "../../../ui/shortcuts.ts";
import type { Queue } from "../queue.ts";
import { isSlate } from "../work.ts";

const DECIDED = { left: "for the left response", right: "for the right response", tie: "a tie" };
const keyOf = ({ assignment_id, id }: ListedMessage): string => `${assignment_id} ${id}`;

function titleOf({ kind, state }: ListedMessage): string {
  if (kind === "question") return state === "waiting" ? "Waiting for an answer" : "Answer to your question";
  return kind === "note" ? "Note on your label" : "You differed from the decision";
}

interface InboxProps {
  queue: Queue;
  onRead(): void;
  onRevise(assignment: string): void;
  onClose(): void;
}

function Message({ message, onRevise }: { message: OpenedMessage } & Pick<InboxProps, "onRevise">): ReactNode {
  const { assignment, question, text, author, decision, rating } = message;
  const revise = message.revisable && (() => onRevise(assignment.id));
  useShortcuts({ u: revise });
  return (
    <>
      <section
        aria-label="Message"
        className="card flex max-h-[36%] shrink-0 items-start gap-3 overflow-y-auto px-3 py-2"
      >
        <div className="wrap-anywhere flex min-w-0 flex-1 flex-col gap-1 whitespace-pre-wrap">
          {question && (
            <p>
              <b className="font-semibold">You asked:</b> <bdi>{question}</bdi>
            </p>
          )}
          {decision && (
            <p className="font-semibold">
              The decision was {DECIDED[decision]}.{message.taken_back && " It has since been taken back."}
            </p>
          )}
          {text && (
            <p>
              {author && <b className="font-semibold">{author}: </b>}
              <bdi>{text}</bdi>
            </p>
          )}
          <p className="text-muted empty:hidden">
            {message.state === "waiting" && "Nobody has answered yet. "}
            {rating !== null &&
              !isSlate(assignment) &&
              `Your rating: ${describeRating(assignment.scale, rating, ["Left", "Right"])}.`}
          </p>
        </div>
        {revise && (
          <Button size="small" onClick={revise}>
            Revise <Key>U</Key>
          </Button>
        )}
      </section>
      <WorkView work={assignment} />
    </>
  );
}

/** Stands in place of the work, whose draft is kept. The list keeps its order while messages are read. */
export function Inbox({ queue, onRead, onRevise, onClose }: InboxProps): ReactNode {
  const asUser = queue.outbox.userId;
  const once = { gcTime: 0, staleTime: Number.POSITIVE_INFINITY };
  const [page, setPage] = useState(1);
  const [place, setPlace] = useState(0);
  const [read, setRead] = useState<string[]>([]);
  const list = useQuery({
    ...queryFor("GET /api/projects/:project/inbox", { params: { project: queue.project }, query: { page }, asUser }),
    ...once,
  });
  const { messages = [], total = 0 } = list.data ?? {};
  const chosen = messages[place];
  const opened = useQuery({
    queryKey: ["message", chosen && keyOf(chosen)],
    queryFn: () =>
      api("POST /api/assignments/:assignment/messages/:id/open", {
        params: { assignment: chosen?.assignment_id ?? "", id: chosen?.id ?? "" },
        asUser,
      }),
    enabled: chosen !== undefined,
    ...once,
  });
  const noteRead = useEffectEvent((message: OpenedMessage) => {
    setRead([...read, keyOf(message)]);
    onRead();
  });
  useEffect(() => opened.data && noteRead(opened.data), [opened.data]);
  useShortcuts({
    n: () => setPlace(Math.max(0, Math.min(place + 1, messages.length - 1))),
    p: () => setPlace(Math.max(place - 1, 0)),
    Escape: () => document.fullscreenElement || onClose(),
  });
  const turnTo = (next: number): void => {
    setPage(next);
    setPlace(0);
  };

  const back = (
    <Button size="small" onClick={onClose}>
      Back to labelling <Key>Esc</Key>
    </Button>
  );
  if (list.isPending) return <Loading />;
  if (messages.length === 0)
    return (
      <Empty icon={InboxIcon} title={list.error ? "Your messages could not be read" : "No messages"} actions={back}>
        {list.error?.message ?? "Answers to your questions and notes from a lead come here. V asks a question."}
      </Empty>
    );
  return (
    <div className="flex min-h-0 flex-1 gap-2 p-2 max-lg:flex-col">
      <nav aria-label="Messages" className="card flex min-h-0 shrink-0 flex-col max-lg:max-h-[25vh] lg:w-72">
        <div className="flex h-9 shrink-0 items-center justify-between border-b pr-1.5 pl-3">
          <h2 className="font-semibold">Messages</h2>
          {back}
        </div>
        <ul className="min-h-0 flex-1 overflow-y-auto p-1">
          {messages.map((message, index) => (
            <li
              key={keyOf(message)}
              ref={(item) => void (index === place && item?.scrollIntoView({ block: "nearest" }))}
            >
              <button
                type="button"
                aria-current={index === place || undefined}
                className="block w-full rounded-md px-2 py-1.5 text-left hover:bg-sunken aria-[current]:bg-sunken"
                onClick={() => setPlace(index)}
              >
                <span className="flex items-center justify-between gap-2 font-medium">
                  {titleOf(message)}
                  {message.state === "unread" && !read.includes(keyOf(message)) && (
                    <span role="img" aria-label="Unread" className="size-2 rounded-full bg-gold-fill" />
                  )}
                </span>
                <span className="block truncate text-muted">{message.question ?? message.excerpt}</span>
                <span className="block text-muted text-xs">{dateTime(message.at)}</span>
              </button>
            </li>
          ))}
        </ul>
        <div className="flex min-h-9 shrink-0 items-center gap-1.5 border-t px-3 text-muted text-xs">
          <Key>N</Key> next <Key>P</Key> <span className="flex-1">previous</span>
          {page > 1 && (
            <Button size="small" onClick={() => turnTo(page - 1)}>
              Back
            </Button>
          )}
          {page * MESSAGES_PER_PAGE < total && (
            <Button size="small" onClick={() => turnTo(page + 1)}>
              More
            </Button>
          )}
        </div>
      </nav>
      <div className="flex min-h-0 min-w-0 flex-1 flex-col gap-2">
        <Failed error={opened.error} />
        {opened.data && <Message key={keyOf(opened.data)} message={opened.data} onRevise={onRevise} />}
        {opened.isPending && <Loading />}
      </div>
    </div>
  );
}
