import type { ReactNode } from "react";
import type { ReviewAction, ReviewItem } from "../../../shared/api/review.ts";
import { MAX_MESSAGE_LENGTH } from "../../../shared/limits.ts";
import { Button, Key } from "../../ui/button.tsx";
import { MOD } from "../../ui/shortcuts.ts";
import { ScaleButton } from "../queue/rating-scale.tsx";
import type { ReviewDraft } from "./use-review-draft.ts";
import { CHOICES } from "./wording.ts";

interface DecisionBarProps {
  item: ReviewItem;
  draft: ReviewDraft;
  /** The decisions that can be made now. */
  possible: ReviewAction[];
  onChoose(action: ReviewAction): void;
  onSubmit(): void;
  onSkip(): void;
}

export function DecisionBar({ item, draft, possible, onChoose, onSubmit, onSkip }: DecisionBarProps): ReactNode {
  const isQuestion = item.reason === "question";
  return (
    <>
      {!isQuestion && (
        <fieldset aria-label="Decision" className="grid min-w-0 auto-cols-fr grid-flow-col gap-1.5">
          {CHOICES.map(
            ({ action, name }, place) =>
              item.actions.includes(action) && (
                <ScaleButton
                  key={action}
                  side={action === "left" || action === "right" ? action : "middle"}
                  digit={place + 1}
                  aria-pressed={draft.action === action}
                  disabled={!possible.includes(action)}
                  onClick={() => onChoose(action)}
                >
                  {name}
                </ScaleButton>
              ),
          )}
        </fieldset>
      )}
      <div className="flex items-stretch gap-2 max-sm:flex-col">
        <textarea
          data-field="note"
          dir="auto"
          aria-label={isQuestion ? "Answer" : "Note"}
          placeholder={
            isQuestion
              ? "Your answer. Esc leaves this field, so that keys act again."
              : 'Why? Call them "left" and "right". (Optional)'
          }
          maxLength={MAX_MESSAGE_LENGTH}
          className="control field-sizing-content max-h-32 min-h-15 min-w-0 resize-none text-base sm:flex-1"
          value={draft.rationale}
          onChange={({ target }) => draft.change({ rationale: target.value })}
          // The key that brought the focus here may still be held.
          onKeyDown={(event) => event.repeat && /^(Digit|Numpad|KeyN)/.test(event.code) && event.preventDefault()}
        />
        <div className="flex shrink-0 flex-col justify-end gap-1 sm:w-56 max-sm:[&_kbd]:hidden">
          <Button variant="primary" onClick={onSubmit}>
            {isQuestion ? "Send the answer" : "Submit"} <Key>{MOD}+Enter</Key>
          </Button>
          <Button variant="quiet" size="small" onClick={onSkip}>
            Skip <Key>Shift+S</Key>
          </Button>
        </div>
      </div>
    </>
  );
}
