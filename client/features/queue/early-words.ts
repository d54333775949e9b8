// Most letters are shortcuts, so a rationale that is begun before the rating would act as a series of commands.
import { useEffect, useEffectEvent, useRef } from "react";
import { flushSync } from "react-dom";
import { nameOf } from "../../ui/key-names.ts";
import { isTyping } from "../../ui/shortcuts.ts";

/** Keys pressed within this time of each other may be one word. */
const GAP_MS = 300;
/** Two different keys may be a pair of shortcuts, such as J and K, so a word needs three. */
const DIFFERENT_KEYS_IN_WORD = 3;
/** Any capital but the five that are shortcuts. */
const BEGINS_SENTENCE = /^Shift\+(?![jkosv])[a-z]$/;

let delayed: { key: string; timer: number; act(): void } | null = null;

function cancelDelayed(): typeof delayed {
  const stopped = delayed;
  clearTimeout(stopped?.timer);
  delayed = null;
  return stopped;
}

/** Delays a shortcut that would close the work, such as Skip. It is cancelled if its letter turns out to begin a word. */
export const unlessTypingWord =
  (act: () => void) =>
  ({ key }: KeyboardEvent): void => {
    delayed = { key, act, timer: window.setTimeout(() => cancelDelayed()?.act(), GAP_MS) };
  };

interface RationaleDraft {
  latest(): { rationale: string };
  change(change: { rationale: string }): void;
}

/** Moves a word that is typed outside any field into the rationale, with the letters that were taken for shortcuts. */
export function useEarlyWords(draft: RationaleDraft, goToRationale: (() => void) | undefined): void {
  const typed = useRef({ text: "", at: 0 });
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, timeStamp } = event;
    if (event.repeat || key === "Shift") return;
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const isAnswer = event.target instanceof Element && event.target.closest(`[data-letters*="${CSS.escape(key)}"]`);
    const mayBeText =
      isPlain && !isAnswer && /^[\p{L} ]$/u.test(key) && !isTyping(event) && !document.querySelector("dialog[open]");
    const before = mayBeText && timeStamp - typed.current.at < GAP_MS ? typed.current.text : "";
    typed.current = { text: mayBeText ? before + key : "", at: timeStamp };

    const shortcut = cancelDelayed();
    const isWord =
      (shortcut && shortcut.key !== key && key !== " ") ||
      new Set(before + key).size >= DIFFERENT_KEYS_IN_WORD ||
      BEGINS_SENTENCE.test(nameOf(event));
    if (goToRationale && mayBeText && isWord) {
      const { rationale } = draft.latest();
      flushSync(() => draft.change({ rationale: rationale ? rationale + before : before.trimStart() }));
      // The browser then types this key itself.
      event.stopPropagation();
      goToRationale();
    } else if (shortcut) flushSync(shortcut.act);
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);
}
