import { useRef, useState } from "react";

// A key that arrives this soon after a piece of work appears was meant for the one before.
const REACTION_MS = 500;

/** Wraps `onAction` so that it runs only once, and not before the user can have seen the work. */
export function useActOnce<Action>(
  isTouched: () => boolean,
  onAction: (action: Action) => void,
): (action: Action) => void {
  const [shownAt] = useState(() => performance.now());
  const hasActed = useRef(false);
  return (action) => {
    if (hasActed.current || (!isTouched() && performance.now() - shownAt < REACTION_MS)) return;
    hasActed.current = true;
    onAction(action);
  };
}
