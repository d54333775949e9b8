import { type KeyboardEvent, type ReactNode, useState } from "react";
import { type Answer, type CriterionScore, levelsOf } from "../../../shared/answer.ts";
import { PANES, type Pane } from "../../../shared/orientation.ts";
import type { Criterion, Rubric } from "../../../shared/rubric.ts";
import { PANE_TEXT } from "../../content/response-pane.tsx";
import { Key } from "../../ui/button.tsx";
import { nameOf } from "../../ui/key-names.ts";
import { EXIT_SHORTCUTS, focusField, typeInRationale } from "./fields.ts";
import type { DraftEditor } from "./use-draft.ts";

const SCORE_KEYS: Record<string, CriterionScore> = {
  x: "na",
  "Shift+x": "na",
  "-": "na",
  Backspace: null,
  Delete: null,
};
const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -2, ArrowDown: 2 };
const CHOSEN: Record<Pane, string> = { left: "aria-checked:bg-side-l", right: "aria-checked:bg-side-r" };

const cellsOf = (rubric: Rubric): { key: string; pane: Pane; field: string; required: boolean }[] =>
  rubric.criteria.flatMap(({ key, required }) =>
    PANES.map((pane) => ({ key, required, pane, field: `criteria.${key}.${pane}` })),
  );

export function firstUnscored(rubric: Rubric, { criteria }: Answer): string | undefined {
  const cells = cellsOf(rubric).sort((first, second) => Number(second.required) - Number(first.required));
  return (cells.find(({ key, pane }) => (criteria[key]?.[pane] ?? null) === null) ?? cells[0])?.field;
}

interface CriteriaProps {
  rubric: Rubric;
  draft: DraftEditor;
  /** The last of the required scores, or of the optional ones, has been given. */
  onScored(): void;
}

/** A score for each criterion and response. Typing one moves on, so a whole rubric is a run of digits. */
export function Criteria({ rubric, draft, onScored }: CriteriaProps): ReactNode {
  const [focused, setFocused] = useState<Criterion>();
  const cells = cellsOf(rubric);

  const setScore = (key: string, pane: Pane, score: CriterionScore): void => {
    const { [key]: earlier, ...others } = draft.latest().criteria;
    const scores = { left: null, right: null, ...earlier, [pane]: score };
    draft.change({
      criteria: scores.left === null && scores.right === null ? others : { ...draft.latest().criteria, [key]: scores },
    });
  };

  const placeOf = (key: string, pane: Pane): number =>
    cells.findIndex((cell) => cell.key === key && cell.pane === pane);
  // The focus stops advancing after the last required score. C moves on to the optional ones.
  const cellAfter = (place: number): string | undefined =>
    cells.slice(place + 1).find(({ required }) => required || !cells[place]?.required)?.field;

  const onKeyDown = (event: KeyboardEvent, { key, scores }: Criterion, pane: Pane): void => {
    if (event.altKey) return;
    const name = nameOf(event);
    if (EXIT_SHORTCUTS.includes(name)) typeInRationale(event);
    const score = name in scores ? Number(name) : SCORE_KEYS[name];
    const [move, place] = [MOVES[name], placeOf(key, pane)];
    if (score === undefined && move === undefined && !/^\d$/.test(name)) return;
    // A digit that is no level here must not become the rating.
    event.preventDefault();
    if (move !== undefined) focusField(cells[place + move]?.field ?? "");
    else if (score === null) setScore(key, pane, null);
    else if (score !== undefined && !event.repeat) {
      setScore(key, pane, score);
      if (!focusField(cellAfter(place) ?? "")) onScored();
    }
  };

  const onClick = (key: string, pane: Pane, score: CriterionScore): void => {
    setScore(key, pane, score);
    const isWriting = document.activeElement instanceof HTMLTextAreaElement;
    if (score !== null && !isWriting && !cellAfter(placeOf(key, pane))) onScored();
  };

  return (
    <div className="flex flex-col gap-1.5">
      <div className="grid grid-cols-2 gap-3 font-semibold text-xs sm:max-lg:gap-[30%]" aria-hidden>
        <span className={PANE_TEXT.left}>Left</span>
        <span className={PANE_TEXT.right}>Right</span>
      </div>
      <div className="grid gap-y-1.5">
        {rubric.criteria.map((criterion) => (
          <div key={criterion.key} className="relative">
            <div
              className="font-medium text-xs sm:max-lg:absolute sm:max-lg:inset-x-[36%] sm:max-lg:top-1 sm:max-lg:truncate sm:max-lg:text-center"
              title={criterion.question}
            >
              {criterion.title}{" "}
              {!criterion.required && rubric.criteria.some(({ required }) => required) && (
                <span className="font-normal text-muted">optional</span>
              )}
            </div>
            <div className="grid grid-cols-2 gap-3 sm:max-lg:gap-[30%] lg:mt-0.5">
              {PANES.map((pane) => {
                const chosen = draft.answer.criteria[criterion.key]?.[pane] ?? null;
                const levels = levelsOf(criterion);
                return (
                  <div
                    key={pane}
                    role="radiogroup"
                    aria-label={`${criterion.title}, ${pane}`}
                    data-field={`criteria.${criterion.key}.${pane}`}
                    className="flex rounded-md bg-sunken outline-ink outline-offset-1 focus-within:outline-2"
                    onKeyDown={(event) => onKeyDown(event, criterion, pane)}
                    onFocus={() => setFocused(criterion)}
                    onBlur={() => setFocused(undefined)}
                  >
                    {[...levels, "na" as const].map((score) => (
                      // biome-ignore lint/a11y/useSemanticElements: a native radio would take the arrow keys, and cannot be cleared
                      <button
                        key={score}
                        type="button"
                        role="radio"
                        aria-checked={score === chosen}
                        aria-label={score === "na" ? "n/a: does not apply" : undefined}
                        title={score === "na" ? "Does not apply (X)" : criterion.scores[score]}
                        tabIndex={score === (chosen ?? levels[0]) ? 0 : -1}
                        className={`h-6 flex-1 rounded-md text-muted text-xs outline-none hover:text-ink aria-checked:font-semibold aria-checked:text-surface last:min-w-6 ${CHOSEN[pane]}`}
                        // A click must not take the focus, or the next digit would be a score instead of the rating.
                        onMouseDown={(event) => event.preventDefault()}
                        onClick={() => onClick(criterion.key, pane, score === chosen ? null : score)}
                      >
                        {score === "na" ? "n/a" : score}
                      </button>
                    ))}
                  </div>
                );
              })}
            </div>
          </div>
        ))}
      </div>
      {focused && <Meanings criterion={focused} />}
    </div>
  );
}

/** Explains a criterion's scores. It covers the rating scale, which is not in use meanwhile, and so hides no response. */
function Meanings({ criterion }: { criterion: Criterion }): ReactNode {
  return (
    <div
      className="card pointer-events-none fixed inset-x-2 bottom-2 z-10 grid min-h-26 content-start gap-x-4 gap-y-1 px-3 py-2 max-lg:min-h-30"
      style={{ gridTemplateColumns: `repeat(${levelsOf(criterion).length}, minmax(0, 1fr))` }}
    >
      <p className="col-span-full flex justify-between gap-4 font-medium">
        {criterion.question}
        <span className="shrink-0 font-normal text-muted text-xs leading-5">
          <Key>X</Key> does not apply <Key>Esc</Key> go on to the rating
        </span>
      </p>
      {Object.entries(criterion.scores).map(([score, meaning]) => (
        <p key={score} className="text-muted text-xs">
          <Key>{score}</Key> {meaning}
        </p>
      ))}
    </div>
  );
}
