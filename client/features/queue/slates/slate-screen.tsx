import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect } from "react";
import type { ReasoningGrade } from "../../../../shared/reasoning-grades.ts";
import { partFold } from "../../../content/folds.ts";
import { PromptCard } from "../../../content/prompt-card.tsx";
import { ResponsePane } from "../../../content/response-pane.tsx";
import { ViewerTools } from "../../../content/viewer-tools.tsx";
import { useStore } from "../../../lib/store.ts";
import { useShortcuts } from "../../../ui/shortcuts.ts";
import { BrokenWork } from "../broken-work.tsx";
import { loaderOf } from "../media-loader.ts";
import { GRADES, GradeScale } from "./grade-scale.tsx";
import { inspect, RankingGrid } from "./ranking-grid.tsx";
import { RankingStrip } from "./ranking-strip.tsx";
import { SlateFrame } from "./slate-frame.tsx";
import { useRanking } from "./use-ranking.ts";
import { type SlateProps, useSlate } from "./use-slate.ts";

/** Binds Shift shortcuts by physical key, since the character that Shift types differs between keyboard layouts. */
function useShifted(keys: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { shiftKey, ctrlKey, metaKey, altKey, code, repeat } = event;
    const isTyping = document.querySelector("dialog[open], textarea:focus") !== null;
    const run = shiftKey && !ctrlKey && !metaKey && !altKey && !isTyping && keys[code];
    if (!run) return;
    event.preventDefault();
    if (!repeat) run();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown, { capture: true });
    return () => removeEventListener("keydown", onKeyDown, { capture: true });
  }, []);
}

function RankingScreen(props: SlateProps): ReactNode {
  const controls = useSlate(props);
  const { viewer, mediaReady } = controls;
  const ranking = useRanking(controls.draft, viewer.panes.length);
  const place = (response: number, ties?: boolean): void => {
    if (mediaReady && ranking.place(response, ties)) controls.goToRationale();
  };
  useShortcuts({
    ...controls.shortcuts,
    ...Object.fromEntries(viewer.panes.map((pane, response) => [pane, () => place(response)])),
    "=": ({ repeat }) => repeat || ranking.toggleTying(),
    Backspace: () => ranking.remove(ranking.selected),
  });
  useShifted({
    ...Object.fromEntries(viewer.panes.map((pane) => [`Digit${pane}`, () => inspect(viewer, pane)])),
    ArrowUp: () => ranking.move(ranking.selected, -1),
    ArrowDown: () => ranking.move(ranking.selected, 1),
  });

  const strip = <RankingStrip ranking={ranking} plays={viewer.hasRecordings} disabled={!mediaReady} />;
  return (
    <SlateFrame {...props} controls={controls} question="Why? Call them by their numbers." scale={strip}>
      <PromptCard viewer={viewer} tools={<ViewerTools viewer={viewer} />} />
      <RankingGrid viewer={viewer} ranking={ranking} disabled={!mediaReady} onPlace={place} />
    </SlateFrame>
  );
}

function GradeScreen(props: SlateProps): ReactNode {
  const controls = useSlate(props);
  const { viewer, draft, mediaReady } = controls;
  const { folds, turns } = viewer;
  // The reasoning is what is graded, so it starts unfolded.
  useLayoutEffect(() => {
    for (const { type, index } of (turns[1] ?? []).flatMap(({ parts }) => parts))
      if (type === "reasoning") folds.choose(partFold("1", index), true);
  }, [folds, turns]);
  const give = (grade: ReasoningGrade): void => {
    if (mediaReady) draft.change({ grade });
    // Focus the rationale even if the grade was refused. Otherwise the words typed next would act as shortcuts.
    controls.goToRationale();
  };
  useShortcuts({
    ...controls.shortcuts,
    ...Object.fromEntries(GRADES.map((grade, place) => [place + 1, () => give(grade)])),
  });

  const scale = <GradeScale grade={draft.answer.grade} disabled={!mediaReady} onGrade={give} />;
  const header = (
    <div className="flex shrink-0 items-center justify-between border-b pl-3">
      <h2 className="py-2.5 font-semibold">Is this answer right, and its reasoning sound?</h2>
      <ViewerTools viewer={viewer} />
    </div>
  );
  return (
    <SlateFrame {...props} controls={controls} question="Why? Name the first faulty step, if any." scale={scale}>
      <div className="grid min-h-0 flex-1 grid-cols-1 grid-rows-[minmax(0,2fr)_minmax(0,3fr)] gap-2 sm:grid-cols-[2fr_3fr] sm:grid-rows-1">
        <PromptCard viewer={viewer} beside />
        <ResponsePane pane="1" title="Response" viewer={viewer} header={header} />
      </div>
    </SlateFrame>
  );
}

export function SlateScreen(props: SlateProps): ReactNode {
  const { failure } = useStore(loaderOf(props.assignment));
  if (failure) return <BrokenWork {...props} failure={failure} />;
  return props.assignment.kind === "ranking" ? <RankingScreen {...props} /> : <GradeScreen {...props} />;
}
