import type { ComponentProps, KeyboardEvent, ReactNode } from "react";
import { describeRating, SCALES, type ScaleName } from "../../../shared/scales.ts";
import { Key } from "../../ui/button.tsx";
import { digitOf, isWriting, nameOf } from "../../ui/key-names.ts";
import { typeInRationale } from "./fields.ts";

const STYLES = {
  left: "text-side-l hover:bg-side-l/10 aria-pressed:border-side-l aria-pressed:bg-side-l",
  right: "text-side-r hover:bg-side-r/10 aria-pressed:border-side-r aria-pressed:bg-side-r",
  middle: "hover:bg-sunken aria-pressed:border-ink aria-pressed:bg-ink",
};

type ScaleButtonProps = ComponentProps<"button"> & { side: keyof typeof STYLES; digit: number };

export function ScaleButton({ side, digit, children, ...rest }: ScaleButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-keyshortcuts={String(digit)}
      className={`flex min-h-9 items-center justify-center gap-x-2 rounded-md border bg-surface px-1.5 py-1 font-medium leading-4 @max-6xl:gap-x-1 @max-6xl:px-1 @max-6xl:text-xs disabled:opacity-50 aria-pressed:text-surface max-lg:flex-col max-lg:gap-0.5 max-lg:justify-start max-lg:px-0.5 max-lg:text-xs ${STYLES[side]}`}
      {...rest}
    >
      <span aria-hidden className="flex">
        <Key>{digit}</Key>
      </span>
      {children}
    </button>
  );
}

interface RatingScaleProps {
  scale: ScaleName;
  rating: number | null;
  disabled: boolean;
  onRate(rating: number): void;
}

/** While the scale as a whole has the focus, a digit rates, X marks both as bad, and a word starts the rationale. */
function onKeyDown(event: KeyboardEvent): void {
  const isWord =
    isWriting(event) && nameOf(event) !== "x" && digitOf(event) === undefined && !event.ctrlKey && !event.metaKey;
  if (isWord && event.target === event.currentTarget) typeInRationale(event);
}

/** Beside the scale, and apart from it: the rating still says which of the two is less bad. */
export function BothBad({ isMarked, onToggle }: { isMarked: boolean; onToggle(): void }): ReactNode {
  return (
    <label
      title="Rate as well, to say which is less bad."
      className="flex min-h-9 shrink-0 items-center justify-center gap-2 rounded-md border bg-surface px-2.5 font-medium hover:bg-sunken has-checked:border-danger has-checked:text-danger"
    >
      <input
        type="checkbox"
        className="size-3.5 accent-danger"
        aria-keyshortcuts="X"
        checked={isMarked}
        onChange={onToggle}
      />
      Both are bad
      <span aria-hidden className="flex">
        <Key>X</Key>
      </span>
    </label>
  );
}

export function RatingScale({ scale, rating: chosen, disabled, onRate }: RatingScaleProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it holds the focus for the scale, which is disabled while media load
    <div
      data-field="rating"
      tabIndex={-1}
      className="@container min-w-0 grow rounded-md outline-ink outline-offset-2 focus:outline-2"
      onKeyDown={onKeyDown}
    >
      <fieldset aria-label="Rating" className="grid min-w-0 auto-cols-fr grid-flow-col gap-1.5" disabled={disabled}>
        {SCALES[scale].ratings.map((rating, place) => (
          <ScaleButton
            key={rating}
            side={rating < 0 ? "left" : rating > 0 ? "right" : "middle"}
            digit={place + 1}
            aria-pressed={rating === chosen}
            onClick={() => onRate(rating)}
          >
            {describeRating(scale, rating, ["Left", "Right"])}
          </ScaleButton>
        ))}
      </fieldset>
    </div>
  );
}
