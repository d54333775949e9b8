import type { KeyboardEvent } from "react";

/** Shortcuts that would close the pair. While a score or a choice has the focus, they are typed into the rationale instead. */
export const EXIT_SHORTCUTS = ["Shift+s", "b", "u"];

/** Focuses the control for a field of the answer, named as `firstGap` names it. */
export function focusField(field: string): boolean {
  const holder = document.querySelector<HTMLElement>(`[data-field="${field}"]`);
  const control = holder?.querySelector<HTMLElement>("[tabindex='0']") ?? holder;
  if (control instanceof HTMLTextAreaElement && control !== document.activeElement) {
    control.setSelectionRange(control.value.length, control.value.length);
  }
  control?.focus();
  return control !== null;
}

export function leaveField(): void {
  (document.activeElement as HTMLElement | null)?.blur();
}

/** Sends a key pressed outside the rationale into it, so that the key is typed and does not act as a shortcut. */
export function typeInRationale(event: KeyboardEvent): void {
  event.stopPropagation();
  focusField("rationale");
}

/** For a dialog that Submit opens: ignores a held or repeated Ctrl+Enter, which would answer it unseen. */
export function ignoreSubmitKey(event: KeyboardEvent): void {
  if (event.repeat || event.ctrlKey || event.metaKey) event.preventDefault();
}
