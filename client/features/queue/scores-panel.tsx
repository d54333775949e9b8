import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Evidence } from "../../../shared/evidence.ts";
import { MAX_WRITTEN_LENGTH } from "../../../shared/limits.ts";
import { PANES, type Pane } from "../../../shared/orientation.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { PANE_TEXT } from "../../content/response-pane.tsx";
import { describeSpot } from "../../content/spots.ts";
import type { Viewer } from "../../content/viewer.ts";
import { Button, IconButton, Key } from "../../ui/button.tsx";
import { Criteria } from "./criteria.tsx";
import { RubricQuestions } from "./rubric-questions.tsx";
import type { DraftEditor } from "./use-draft.ts";

interface ScoresPanelProps {
  rubric: Rubric;
  draft: DraftEditor;
  viewer: Viewer;
  onCite(): void;
  onScored(): void;
}

export function ScoresPanel({ rubric, draft, viewer, onCite, onScored }: ScoresPanelProps): ReactNode {
  const { notes, evidence } = draft.answer;
  const { questions = [] } = rubric;
  const remove = (pane: Pane, item: Evidence): void =>
    draft.change({ evidence: { ...evidence, [pane]: evidence[pane].filter((each) => each !== item) } });

  return (
    <div className="flex flex-col gap-3">
      {rubric.criteria.length > 0 && <Criteria rubric={rubric} draft={draft} onScored={onScored} />}
      {questions.length > 0 && <RubricQuestions questions={questions} draft={draft} onAnswered={onScored} />}
      <div className="grid grid-cols-2 gap-3">
        {PANES.map((pane) => (
          <textarea
            key={pane}
            data-field={`notes.${pane}`}
            dir="auto"
            aria-label={`Note on the ${pane} response`}
            placeholder={`Note on ${pane}${pane === "left" ? " (N)" : ""}`}
            required={rubric.notes === "required"}
            maxLength={MAX_WRITTEN_LENGTH}
            className="control field-sizing-content min-h-12 resize-none text-xs"
            value={notes[pane]}
            onChange={({ target }) => draft.change({ notes: { ...draft.latest().notes, [pane]: target.value } })}
          />
        ))}
      </div>
      <ul className="flex flex-col gap-1 empty:hidden" aria-label="Evidence">
        {PANES.flatMap((pane) =>
          evidence[pane].map((item) => (
            <li key={pane + JSON.stringify(item)} className="flex items-start rounded-md bg-page text-xs">
              <button
                type="button"
                className="wrap-anywhere min-h-7 flex-1 px-2 py-1 text-left"
                onClick={() => viewer.reveal(pane, item.spot)}
              >
                <b className={`font-semibold capitalize ${PANE_TEXT[pane]}`}>{pane}</b>{" "}
                {rubric.criteria.find(({ key }) => key === item.criterion)?.title ?? "Overall"}:{" "}
                <span className="text-muted">{describeSpot(item.spot)}</span>
              </button>
              <IconButton icon={X} label="Remove this evidence" onClick={() => remove(pane, item)} />
            </li>
          )),
        )}
      </ul>
      <Button size="small" className="self-start" onMouseDown={(event) => event.preventDefault()} onClick={onCite}>
        Cite evidence <Key>E</Key>
      </Button>
    </div>
  );
}
