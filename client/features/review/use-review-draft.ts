import { useEffect, useRef, useState } from "react";
import type { ReviewItem } from "../../../shared/api/review.ts";
import { MAX_SECONDS } from "../../../shared/limits.ts";
import { Stopwatch } from "../queue/use-draft.ts";
import type { Desk, Draft } from "./desk.ts";

type Written = Pick<Draft, "action" | "rationale">;

export interface ReviewDraft extends Written {
  /** Including changes that React has not rendered yet. */
  latest(): Written;
  change(change: Partial<Written>): void;
  seconds(): number;
  isTouched(): boolean;
  /** A choice had been made on an earlier version of the item, and was cleared. */
  isOutdated: boolean;
}

/** The choice and the note, which are stored at every change and so survive a reload. */
export function useReviewDraft(desk: Desk, { id, version, note }: ReviewItem): ReviewDraft {
  const [stored] = useState(() => desk.readDraft(id));
  const [stopwatch] = useState(() => new Stopwatch(stored?.seconds ?? 0));
  const [written, setWritten] = useState<Written>({
    action: stored?.version === version ? stored.action : null,
    rationale: stored?.rationale ?? note,
  });
  const latest = useRef(written);
  const touched = useRef(false);
  useEffect(() => {
    const follow = (): void => stopwatch.followVisibility();
    document.addEventListener("visibilitychange", follow);
    return () => document.removeEventListener("visibilitychange", follow);
  }, [stopwatch]);

  return {
    ...written,
    latest: () => latest.current,
    seconds: () => Math.min(Number(stopwatch.seconds.toFixed(1)), MAX_SECONDS),
    isTouched: () => touched.current,
    isOutdated: stored !== undefined && stored.version !== version && written.action === null,
    change(change) {
      touched.current = true;
      latest.current = { ...latest.current, ...change };
      setWritten(latest.current);
      desk.saveDraft(id, { ...latest.current, version, seconds: stopwatch.seconds });
    },
  };
}
