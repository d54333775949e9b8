import type { ReactNode } from "react";
import { MAX_CRITERIA, MAX_EXAMPLES, MAX_HEADING_LENGTH, MAX_QUESTIONS } from "../../../../shared/limits.ts";
import { Checkbox } from "../../../ui/form.tsx";
import type { Panel } from "../../queue/side-panel.tsx";
import { type Change, List, Words } from "./controls.tsx";
import { newCriterion, newExample, newQuestion, type RubricDraft } from "./draft.ts";
import { CriterionFields, ExampleFields, QuestionFields } from "./items.tsx";
import type { Editing } from "./use-editing.ts";

interface RubricFormProps {
  editing: Editing;
  /** The user has moved to a part of the rubric that annotators see in this panel. */
  onPanel(panel: Panel): void;
}

export function RubricForm({ editing, onPanel }: RubricFormProps): ReactNode {
  const { draft } = editing;
  const change: Change<Partial<RubricDraft>> = (changed, removed) =>
    removed ? editing.replace(changed, `The ${removed} was removed.`) : editing.change(changed);
  const section = (title: string, note: string | null, panel: Panel, children: ReactNode): ReactNode => (
    <section aria-label={title} className="flex flex-col gap-2 border-t p-4" onFocus={() => onPanel(panel)}>
      <div>
        <h2 className="font-semibold">{title}</h2>
        {note && <p className="text-muted text-xs">{note}</p>}
      </div>
      {children}
    </section>
  );
  const requirement = (field: "rationale" | "notes", label: string): ReactNode => (
    <Checkbox
      label={label}
      checked={draft[field] === "required"}
      onChange={({ target }) => change({ [field]: target.checked ? "required" : "optional" })}
    />
  );
  const option = (field: "both_bad" | "show_reference" | "show_reasoning", label: string, hint?: string): ReactNode => (
    <Checkbox
      label={label}
      hint={hint}
      checked={draft[field]}
      onChange={({ target }) => change({ [field]: target.checked })}
    />
  );

  return (
    <>
      <div className="flex gap-3 px-4 pb-4">
        <Words
          label="Title"
          path="title"
          maxLength={MAX_HEADING_LENGTH}
          value={draft.title}
          onChange={(title) => change({ title })}
        />
        <Words
          label="Name in exports"
          path="name"
          maxLength={64}
          value={draft.name}
          onChange={(name) => change({ name })}
        />
      </div>
      {section(
        "Guidance",
        "How to decide, in Markdown. Call the responses left and right.",
        "guide",
        <Words
          bare
          prose
          label="Guidance"
          path="guidance"
          value={draft.guidance}
          onChange={(guidance) => change({ guidance })}
        />,
      )}
      {section(
        "Options",
        null,
        "scores",
        <div>
          {requirement("rationale", "Require a rationale")}
          {requirement("notes", "Require a note on each response")}
          {option("both_bad", "Offer “Both are bad”", "People still rate, and only the rating decides gold.")}
          {option("show_reference", "Show the reference answer")}
          {option("show_reasoning", "Show the models' reasoning")}
        </div>,
      )}
      {section(
        "Criteria",
        "Each response is scored on each criterion.",
        "scores",
        <List
          noun="criterion"
          items={draft.criteria}
          most={MAX_CRITERIA}
          make={newCriterion}
          onChange={(criteria, removed) => change({ criteria }, removed)}
        >
          {(item, place, change, tools) => <CriterionFields {...{ item, place, change, tools }} />}
        </List>,
      )}
      {section(
        "Questions",
        "About the pair as a whole. To ask about each response, use a criterion.",
        "scores",
        <List
          noun="question"
          items={draft.questions}
          most={MAX_QUESTIONS}
          make={newQuestion}
          onChange={(questions, removed) => change({ questions }, removed)}
        >
          {(item, place, change, tools) => <QuestionFields {...{ item, place, change, tools }} />}
        </List>,
      )}
      {section(
        "Examples",
        "Shown under the guidance.",
        "guide",
        <List
          noun="example"
          items={draft.examples}
          most={MAX_EXAMPLES}
          make={newExample}
          onChange={(examples, removed) => change({ examples }, removed)}
        >
          {(item, place, change, tools) => <ExampleFields {...{ item, place, change, tools }} />}
        </List>,
      )}
    </>
  );
}
