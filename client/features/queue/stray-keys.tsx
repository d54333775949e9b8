// A digit takes the focus to the rationale, so a second digit, meant to correct the first, is typed there.
import type { ReactNode } from "react";
import { Button, Key } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { digitBehind } from "../../ui/shortcuts.ts";
import { ignoreSubmitKey } from "./fields.ts";

export interface StrayDigits {
  typed: string;
  /** The position on the scale, from 0, that the last digit stands for. */
  place: number;
  /** The rationale without the digits. */
  rest: string;
}

/** Finds digits from 1 to `count` that are the whole rationale or precede its first sentence. Not "2 fingers" or "3D". */
export function findStrayDigits(rationale: string, count: number): StrayDigits | null {
  const characters = [...rationale.trim()];
  const placeOf = (character = ""): number => Number(digitBehind(character)) - 1;
  const isKey = (character = ""): boolean => placeOf(character) >= 0 && placeOf(character) < count;
  if (!isKey(characters[0])) return null;
  if (characters.every(isKey)) return { typed: characters.join(""), place: placeOf(characters.at(-1)), rest: "" };
  const [typed = "", rest] = [characters[0], characters.slice(1).join("")];
  const runsOn = /^([\d\p{L}]\p{Lu}\p{Ll}|\d\p{Ll}{3}|\d \p{Lu}\p{Ll}|\d ?I[ '])/u.test(typed + rest);
  return runsOn ? { typed, place: placeOf(typed), rest: rest.trimStart() } : null;
}

interface StrayDigitsDialogProps {
  stray: StrayDigits;
  /** What the keys would have set. */
  noun: string;
  /** Where they were typed. */
  field?: string;
  /** What `onCorrect` does, in words. */
  correction: string;
  onCorrect(): void;
  onKeep(): void;
  onClose(): void;
}

/** Asks whether the digits were meant as a rating or as text, since only their author knows. */
export function StrayDigitsDialog({
  stray,
  noun,
  field = "rationale",
  correction,
  onCorrect,
  onKeep,
  onClose,
}: StrayDigitsDialogProps): ReactNode {
  return (
    <Dialog title={`Was “${stray.typed}” meant for the ${noun}?`} onClose={onClose} onKeyDown={ignoreSubmitKey}>
      <p className="mb-4 text-muted">
        It was typed into the {field}, so it has not changed your {noun}.
      </p>
      <div className="flex flex-col gap-2">
        <Button variant="primary" data-autofocus onClick={onCorrect}>
          {correction} <Key>Enter</Key>
        </Button>
        <Button onClick={onKeep}>No, submit it as written</Button>
      </div>
    </Dialog>
  );
}
