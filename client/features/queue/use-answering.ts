import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { contradictedPane, firstGap } from "../../../shared/answer.ts";
import type { Assignment, LabelBody } from "../../../shared/api/labelling.ts";
import { MAX_EVIDENCE } from "../../../shared/limits.ts";
import type { Pane } from "../../../shared/orientation.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { SCALES } from "../../../shared/scales.ts";
import type { PaneSpot } from "../../content/spots.ts";
import type { Viewer } from "../../content/viewer.ts";
import { focusField, leaveField } from "./fields.ts";
import type { Action } from "./outbox.ts";
import { firstRequiredQuestion } from "./rubric-questions.tsx";
import { findStrayDigits, type StrayDigits } from "./stray-keys.tsx";
import { useActOnce } from "./use-act-once.ts";
import type { DraftEditor } from "./use-draft.ts";

type Question =
  | { kind: "report" }
  | { kind: "cite"; candidates: PaneSpot[] }
  | { kind: "contradiction"; favoured: Pane }
  | { kind: "stray"; stray: StrayDigits; rating: number };

interface AnsweringOptions {
  assignment: Assignment;
  rubric: Rubric;
  draft: DraftEditor;
  viewer: Viewer;
  mediaReady: boolean;
  showScores(): void;
  onAction(action: Action): void;
}

export interface Answering {
  /** What the user still has to do, in a sentence. */
  hint: string | null;
  question: Question | null;
  ask(question: Question | null): void;
  goTo(field: string): void;
  /** Focuses the first missing field, or else the rationale. With no field in focus, typed words would act as shortcuts. */
  goToNextGap(): void;
  rate(rating: number): void;
  toggleBothBad(): void;
  submit(): void;
  skip(): void;
  startCiting(): void;
  cite(cited: PaneSpot, criterion: string | null): void;
}

/** The actions on a pair (rate, cite, submit, skip), with the checks that each must pass. */
export function useAnswering({
  assignment,
  rubric,
  draft,
  viewer,
  mediaReady,
  showScores,
  onAction,
}: AnsweringOptions): Answering {
  const [hint, setHint] = useState<{ text: string; about: object } | null>(null);
  const [question, ask] = useState<Question | null>(null);
  const askedAboutContradiction = useRef(false);
  const confirmedRationale = useRef("");
  const actOnce = useActOnce(draft.isTouched, onAction);
  const showHint = (text: string): void => setHint({ text, about: draft.latest() });

  // Synchronous, so that the very next keystroke already lands in the field.
  const goTo = (field: string): void => {
    flushSync(() => {
      viewer.change({ fullScreen: false });
      if (/^(criteria|answers|notes)/.test(field)) showScores();
    });
    if (!focusField(field)) leaveField();
  };

  // A change of scale remounts the screen, perhaps while the user is typing. Focus the scale, which passes words on.
  const sayRescaled = useEffectEvent(() => {
    if (!draft.isRescaled) return;
    showHint("The scale has changed. Rate again.");
    focusField("rating");
  });
  useLayoutEffect(() => sayRescaled(), []);

  return {
    hint: hint?.about === draft.answer ? hint.text : null,
    question,
    ask,
    goTo,
    goToNextGap() {
      const answer = draft.latest();
      // Questions come before the rating here, because they are in the same panel as the scores.
      goTo(firstRequiredQuestion(rubric, answer) ?? firstGap(answer, rubric, assignment.scale)?.field ?? "rationale");
    },
    toggleBothBad: () => draft.change({ both_bad: draft.latest().both_bad ? undefined : true }),
    rate(rating) {
      if (mediaReady) draft.change({ rating });
      else showHint("Not rated: the media are still loading. Press Esc and rate again once you see them.");
      // Focus the rationale even if the rating was refused. Otherwise the words typed next would act as shortcuts.
      goTo("rationale");
    },
    submit() {
      const answer = draft.latest();
      if (question?.kind === "stray") {
        confirmedRationale.current = answer.rationale;
        flushSync(() => ask(null));
      }
      const { ratings } = SCALES[assignment.scale];
      const stray = findStrayDigits(answer.rationale, ratings.length);
      const gap = firstGap(answer, rubric, assignment.scale);
      const favoured = contradictedPane(answer);
      if (!mediaReady) showHint("The media are still loading.");
      else if (stray && answer.rationale !== confirmedRationale.current)
        ask({ kind: "stray", stray, rating: ratings[stray.place] as number });
      else if (gap) {
        showHint(gap.message);
        goTo(gap.field);
      } else if (favoured && !askedAboutContradiction.current) {
        askedAboutContradiction.current = true;
        ask({ kind: "contradiction", favoured });
      } else
        actOnce({ kind: "label", body: { ...(answer as LabelBody), scale: assignment.scale, ...draft.submission() } });
    },
    skip: () => actOnce({ kind: "skip" }),
    startCiting() {
      const candidates = viewer.citable();
      if (candidates.length > 0) ask({ kind: "cite", candidates });
      else
        showHint(
          viewer.imageCount > 0
            ? "First select text, drag over an image, or zoom in on a spot."
            : "First select text in a response.",
        );
    },
    cite({ pane, spot }, criterion) {
      const { evidence } = draft.latest();
      const others = evidence[pane].filter((item) => JSON.stringify(item) !== JSON.stringify({ criterion, spot }));
      if (others.length < MAX_EVIDENCE)
        draft.change({ evidence: { ...evidence, [pane]: [...others, { criterion, spot }] } });
      else showHint(`A response can have ${MAX_EVIDENCE} pieces of evidence.`);
      getSelection()?.removeAllRanges();
      viewer.change({ region: null });
      ask(null);
      showScores();
    },
  };
}
