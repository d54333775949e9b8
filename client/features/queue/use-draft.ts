import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Answer } from "../../../shared/answer.ts";
import type { Submission, Work } from "../../../shared/api/labelling.ts";
import { MAX_SECONDS } from "../../../shared/limits.ts";
import { randomId } from "../../lib/api.ts";
import type { Drafts } from "./drafts.ts";
import { type AnyAnswer, scaleOf } from "./work.ts";

/** Counts time only while the page is visible, by the monotonic clock, so a change of system time has no effect. */
export class Stopwatch {
  private counted: number;
  private runningSince: number | null = null;

  constructor(seconds: number) {
    // A draft stored by an older version may have a negative time.
    this.counted = Math.max(0, seconds);
    this.followVisibility();
  }

  get seconds(): number {
    return this.counted + (this.runningSince === null ? 0 : (performance.now() - this.runningSince) / 1000);
  }

  followVisibility(): void {
    this.counted = this.seconds;
    this.runningSince = document.hidden ? null : performance.now();
  }
}

export interface EarlierAnswer {
  /** The answer that a revision starts from. `madeOn` is the id of the submission that this answer is based on. */
  answer: AnyAnswer;
  madeOn?: string | null;
  seconds: number;
  /** What saving would replace. Null if the server refused the first answer. */
  saved: { id: string; answer: AnyAnswer } | null;
}

export interface DraftEditor<Some = Answer> {
  answer: Some;
  /** The answer, including changes that React has not rendered yet. */
  latest(): Some;
  change(change: Partial<Some>): void;
  /** What goes to the server beside the answer. */
  submission(): Submission;
  /** Whether it lost its rating, because it was begun on another scale. */
  isRescaled: boolean;
  /** Whether it was begun on an answer that has been replaced since. */
  isOutdated: boolean;
  /** Whether the user has done anything to it since it appeared. */
  isTouched(): boolean;
}

export type DraftStore = Pick<Drafts, "read" | "save" | "watch">;

/** The answer being written, which survives a reload and follows the user's other tabs. */
export function useDraft<Some extends AnyAnswer>(
  drafts: DraftStore,
  work: Work,
  blank: Some,
  earlier: EarlierAnswer | undefined,
): DraftEditor<Some> {
  const [assignment, scale] = [work.id, scaleOf(work)];
  const revises = earlier?.saved?.id ?? null;
  const [start] = useState((): Omit<EarlierAnswer, "saved"> & { isRescaled?: boolean } => {
    const draft = drafts.read(assignment);
    // A number means something else on another scale.
    if (draft && draft.scale !== scale)
      return { ...draft, answer: { ...(draft.answer as Answer), rating: null }, isRescaled: true };
    return draft ?? earlier ?? { answer: blank, seconds: 0, madeOn: null };
  });
  const [stopwatch] = useState(() => new Stopwatch(start.seconds));
  const [answer, setAnswer] = useState(start.answer as Some);
  const latest = useRef(answer);
  const touched = useRef(false);
  const show = (next: Some): void => {
    latest.current = next;
    setAnswer(next);
  };

  const save = (): void =>
    drafts.save({
      assignment,
      scale,
      answer: latest.current,
      seconds: stopwatch.seconds,
      revises: earlier !== undefined,
      madeOn: start.madeOn,
    });
  // Do not save a draft of an earlier answer that was opened but not edited. It could later hide a newer revision.
  const saveTime = useEffectEvent(() => (touched.current || !earlier) && save());
  const follow = useEffectEvent(show);
  useEffect(() => {
    const keepTime = (): void => {
      stopwatch.followVisibility();
      if (document.hidden) saveTime();
    };
    const stopWatching = drafts.watch(assignment, (draft) => follow(draft.answer as Some));
    document.addEventListener("visibilitychange", keepTime);
    return () => {
      stopWatching();
      document.removeEventListener("visibilitychange", keepTime);
    };
  }, [drafts, assignment, stopwatch]);

  return {
    answer,
    latest: () => latest.current,
    submission: () => ({
      seconds: Math.min(Number(stopwatch.seconds.toFixed(1)), MAX_SECONDS),
      submission_id: randomId(),
      revises,
    }),
    isRescaled: start.isRescaled ?? false,
    isOutdated: revises !== null && start.madeOn !== undefined && start.madeOn !== revises,
    isTouched: () => touched.current,
    change(change) {
      touched.current = true;
      show({ ...latest.current, ...change });
      save();
    },
  };
}
