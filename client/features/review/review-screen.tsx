import { type ReactNode, useLayoutEffect, useState } from "react";
import { flushSync } from "react-dom";
import type { ReviewAction, ReviewItem } from "../../../shared/api/review.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { byPane } from "../../content/arrange.ts";
import { Comparison } from "../../content/comparison.tsx";
import { RubricGuide } from "../../content/rubric-guide.tsx";
import { useViewer } from "../../content/viewer.ts";
import { useStore } from "../../lib/store.ts";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { unlessTypingWord, useEarlyWords } from "../queue/early-words.ts";
import { focusField, leaveField } from "../queue/fields.ts";
import { loaderOf } from "../queue/media-loader.ts";
import { findStrayDigits, type StrayDigits, StrayDigitsDialog } from "../queue/stray-keys.tsx";
import { useActOnce } from "../queue/use-act-once.ts";
import { CasePanel } from "./case-panel.tsx";
import { DecisionBar } from "./decision-bar.tsx";
import type { Act, Desk } from "./desk.ts";
import { useReviewDraft } from "./use-review-draft.ts";
import { CHOICES, describeVotes, REASONS } from "./wording.ts";

const TITLES = { left: "Left", right: "Right" };

interface ReviewScreenProps {
  desk: Desk;
  item: ReviewItem;
  rubric: Rubric;
  showsGuide: boolean;
  setShowsGuide(shows: boolean): void;
}

export function ReviewScreen({ desk, item, rubric, showsGuide, setShowsGuide }: ReviewScreenProps): ReactNode {
  const loader = loaderOf(item);
  const { loaded, total, attempt, failure } = useStore(loader);
  const { isLapsed } = useStore(desk);
  const viewer = useViewer(item);
  const draft = useReviewDraft(desk, item);
  const actOnce = useActOnce<Act>(draft.isTouched, (act) => desk.act(item, act));
  const [hint, setHint] = useState<{ text: string; about: object } | null>(null);
  const [stray, setStray] = useState<StrayDigits | null>(null);
  const showHint = (text: string): void => setHint({ text, about: draft.latest() });

  // Nobody can name a winner that they have not seen. A pair whose media fail can still be discarded.
  const isSeen = loaded === total;
  const possible = item.actions.filter((action) => isSeen || (failure && action !== "left" && action !== "right"));

  const goTo = (field: string): void => {
    flushSync(() => viewer.change({ fullScreen: false }));
    focusField(field);
  };
  const choose = (action: ReviewAction): void => {
    if (possible.includes(action)) draft.change({ action });
    else showHint(isSeen ? "That is not possible on this pair." : "Not chosen: you have not seen all of the media.");
    // Also after a refusal. Otherwise the words typed next would act as shortcuts.
    goTo("note");
  };
  const send = (): void => {
    const { action, rationale } = draft.latest();
    const seconds = draft.seconds();
    // A digit alone is a decision typed out of habit, and an answer cannot be taken back.
    if (item.reason === "question" && findStrayDigits(rationale, CHOICES.length)?.rest !== "" && rationale.trim())
      actOnce({ kind: "answer", body: { answer: rationale, seconds } });
    else if (action && possible.includes(action))
      actOnce({ kind: "decision", body: { action, note: rationale, version: item.version, seconds } });
    else if (item.reason === "question") showHint("This is a question. Write an answer in words first.");
    else showHint(action ? "The media are still loading." : "Choose a decision first.");
  };
  const submit = (): void => {
    const found = findStrayDigits(draft.latest().rationale, item.actions.length);
    if (found) setStray(found);
    else send();
  };
  const skip = (): void => actOnce({ kind: "skip" });
  const showPanel = (guide: boolean): void => {
    flushSync(() => setShowsGuide(guide));
    goTo("guide");
  };

  // A question takes only words, which must not act as shortcuts.
  useLayoutEffect(() => void (item.reason === "question" && focusField("note")), [item.reason]);
  useEarlyWords(draft, () => goTo("note"));
  useShortcuts({
    ...viewer.shortcuts,
    ...Object.fromEntries(
      item.reason === "question" ? [] : CHOICES.map(({ action }, place) => [place + 1, () => choose(action)]),
    ),
    n: () => goTo("note"),
    g: () => showPanel(!showsGuide),
    p: () => showPanel(false),
    "Mod+Enter": submit,
    "Shift+s": unlessTypingWord(skip),
    Escape(event) {
      if ((event.target as Element).closest("[data-field]")) leaveField();
      else if (viewer.shortcuts.Escape) viewer.shortcuts.Escape(event);
    },
  });

  const notice =
    (isLapsed && "This has been dealt with, or someone else has it now. Skip it to go on.") ||
    (hint?.about === draft.latest() && hint.text) ||
    (failure &&
      `The ${failure.name} ${failure.isMissing ? "is missing on the server" : "cannot be shown in this browser"}.`) ||
    (!isSeen && `Loading media, ${loaded} of ${total}`) ||
    (draft.isOutdated && item.reason !== "question" && "The pair has changed since you began. Look again, and choose.");
  const title = showsGuide ? "Guidance" : REASONS[item.reason];
  const meant = stray && CHOICES[stray.place];

  return (
    <div data-review={item.id} className="flex min-h-0 flex-1 flex-col gap-2 p-2">
      <div className="relative flex min-h-0 flex-1 gap-2 max-lg:flex-col">
        <Comparison
          key={attempt}
          viewer={viewer}
          titles={TITLES}
          spots={byPane((pane) => item.labels.flatMap(({ evidence }) => evidence[pane].map(({ spot }) => spot)))}
          onMediaError={(url) => loader.recheck(url)}
        />
        <aside
          aria-label={title}
          className="card flex min-h-0 shrink-0 flex-col max-lg:max-h-[34vh] max-sm:max-h-[22vh] lg:w-88"
        >
          <div className="flex h-8 shrink-0 items-center justify-between gap-2 border-b px-3">
            <h2 className="truncate font-semibold">{title}</h2>
            {!showsGuide && <p className="shrink-0 text-muted text-xs tabular-nums">{describeVotes(item)}</p>}
          </div>
          {/* As the field "guide", it keeps the arrow keys for its own scrolling. */}
          <div
            key={title}
            data-field="guide"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
            tabIndex={0}
            className="-outline-offset-2 relative min-h-0 overflow-y-auto rounded-b-lg px-3 py-2"
          >
            {showsGuide ? <RubricGuide rubric={rubric} /> : <CasePanel {...{ item, rubric, viewer }} />}
          </div>
        </aside>
        <div aria-live="polite" className="pointer-events-none absolute inset-x-0 bottom-2 z-30 flex justify-center">
          {notice && <p className="rounded-md bg-ink px-3 py-1.5 font-medium text-surface shadow-lg">{notice}</p>}
        </div>
      </div>
      <DecisionBar item={item} draft={draft} possible={possible} onChoose={choose} onSubmit={submit} onSkip={skip} />
      {stray && meant && (
        <StrayDigitsDialog
          stray={stray}
          noun="decision"
          field="note"
          correction={`Yes, choose “${meant.name}”`}
          onCorrect={() => {
            draft.change({ rationale: stray.rest });
            flushSync(() => setStray(null));
            choose(meant.action);
          }}
          onKeep={() => {
            setStray(null);
            send();
          }}
          onClose={() => setStray(null)}
        />
      )}
    </div>
  );
}
