import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Rubric } from "../../../../shared/rubric.ts";
import type { SlateKind } from "../../../../shared/slates.ts";
import { RubricGuide } from "../../../content/rubric-guide.tsx";
import type { ApiError } from "../../../lib/api.ts";
import { Button, Key } from "../../../ui/button.tsx";
import { Failed } from "../../../ui/form.tsx";
import { Loading } from "../../../ui/page.tsx";
import { useShortcuts } from "../../../ui/shortcuts.ts";
import type { Queue } from "../queue.ts";
import { rubricQuery, useScript } from "../use-fetched-ahead.ts";
import { isSlate } from "../work.ts";
import { type Earlier, RubricChanges } from "./changes.tsx";
import type { GuidanceState } from "./use-guidance.ts";

/** A press counts only after this long without one, so a held or repeated key never acknowledges. */
const QUIET_MS = 800;

const FOR_SLATES: Partial<Record<WorkKind, string>> = {
  ranking: "It is written for pairs. Rank by the same standards; G shows it again.",
  grade: "It is written for pairs. Each grade comes with its own instructions.",
};

type WorkKind = SlateKind | "pair";

interface ReadingProps {
  kind: WorkKind;
  rubric: Rubric;
  earlier: Earlier | undefined;
  onRead(): Promise<void>;
}

function Reading({ kind, rubric, earlier, onRead }: ReadingProps): ReactNode {
  const [text, end] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const [hasSeenEnd, setSeenEnd] = useState(false);
  const [presses, setPresses] = useState(0);
  const [quietAfter, setQuietAfter] = useState(-1);
  const saving = useMutation({ mutationFn: onRead });
  const isReady = hasSeenEnd && quietAfter === presses;

  useEffect(() => {
    const timer = setTimeout(() => setQuietAfter(presses), QUIET_MS);
    return () => clearTimeout(timer);
  }, [presses]);
  useEffect(() => {
    text.current?.focus();
    const observer = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && setSeenEnd(true));
    if (end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, [text, end]);

  const press = (): void => {
    if (isReady && !saving.isPending) saving.mutate();
    else if (!hasSeenEnd) text.current?.scrollBy({ top: 0.85 * text.current.clientHeight });
    setPresses((count) => count + 1);
  };
  useShortcuts({ Enter: press });

  return (
    <>
      <section
        ref={text}
        aria-label="Guidance to read"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto outline-none"
      >
        <div className="mx-auto flex max-w-3xl flex-col gap-4 px-4 py-6">
          <div>
            <h2 className="font-semibold text-lg tracking-tight">
              {earlier ? "The guidance has changed" : "Read the guidance before you start"}
            </h2>
            <p className="mt-1 text-muted">
              {rubric.title}, version {rubric.version}.{" "}
              {earlier
                ? `This is what differs from version ${earlier.rubric.version}, which you read last.`
                : (FOR_SLATES[kind] ?? "While you label, G shows it again.")}
            </p>
          </div>
          {earlier ? (
            <RubricChanges earlier={earlier} later={rubric} />
          ) : (
            <div className="card p-4">
              <RubricGuide rubric={rubric} />
            </div>
          )}
          <div ref={end} className="-mt-4 h-px" />
          {earlier && (
            <details>
              <summary className="cursor-pointer font-medium">The whole guidance</summary>
              <div className="card mt-2 p-4">
                <RubricGuide rubric={rubric} />
              </div>
            </details>
          )}
        </div>
      </section>
      <div className="flex shrink-0 flex-wrap items-center justify-center gap-3 border-t bg-surface p-2">
        <Failed error={saving.error} />
        <Button
          variant={hasSeenEnd ? "primary" : "plain"}
          data-acknowledge
          aria-disabled={hasSeenEnd && !isReady}
          className="min-w-44 aria-disabled:opacity-50"
          busy={saving.isPending}
          onClick={press}
        >
          {hasSeenEnd ? "I have read this" : "Read on"} <Key>Enter</Key>
        </Button>
      </div>
    </>
  );
}

/** Stands in place of the work, which is not on the page and whose time does not run, until the version is acknowledged. */
export function Gate({ queue, state, due }: { queue: Queue; state: GuidanceState; due: number }): ReactNode {
  const { acknowledged = [], unread = [] } = state.guidance ?? {};
  const rubric = useQuery(rubricQuery(queue.project, due)).data;
  const name = rubric?.name ?? unread.find(({ id }) => id === due)?.name;
  const last = acknowledged.findLast((each) => each.name === name);
  const earlier = useQuery(rubricQuery(queue.project, last?.id ?? due)).data;
  const compare = useScript("diff", () => import("../../../content/word-changes.ts"), Boolean(last))?.changesBetween;
  if (!rubric || !earlier || (last && !compare)) return <Loading />;
  const onRead = (): Promise<void> =>
    state.acknowledge(due, rubric).catch((error: ApiError) => {
      queue.outbox.noteFailure(error);
      throw error;
    });
  const [next] = queue.state.queued;
  const kind = next && isSlate(next) ? next.kind : "pair";
  return (
    <Reading
      key={due}
      kind={kind}
      rubric={rubric}
      earlier={last && compare && { rubric: earlier, compare }}
      onRead={onRead}
    />
  );
}
