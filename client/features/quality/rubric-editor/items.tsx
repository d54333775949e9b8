// The fields of one criterion, question or example.
import type { ReactNode } from "react";
import {
  MAX_HEADING_LENGTH,
  MAX_LEVELS,
  MAX_OPTIONS,
  MAX_QUESTION_LENGTH,
  MIN_LEVELS,
} from "../../../../shared/limits.ts";
import { Dropdown } from "../../../ui/dropdown.tsx";
import { Checkbox } from "../../../ui/form.tsx";
import { type Change, List, Problem, Words } from "./controls.tsx";
import { type CriterionDraft, type ExampleDraft, newLine, type QuestionDraft } from "./draft.ts";

interface ItemProps<Item> {
  item: Item;
  place: number;
  change: Change<Partial<Item>>;
  tools: ReactNode;
}

function Box({ name, head, children }: { name: string; head: ReactNode; children: ReactNode }): ReactNode {
  return (
    <fieldset aria-label={name} className="card flex min-w-0 flex-col gap-2 p-2.5">
      <div className="flex gap-1">{head}</div>
      {children}
    </fieldset>
  );
}

/** The key that picks a level or an option. */
function Digit({ children }: { children: number }): ReactNode {
  return (
    <span aria-hidden className="w-4 shrink-0 font-semibold tabular-nums leading-8">
      {children}
    </span>
  );
}

export function CriterionFields({ item, place, change, tools }: ItemProps<CriterionDraft>): ReactNode {
  const [path, { levels, lowest }] = [`criteria.${place}`, item];
  const head = (
    <>
      <Words
        bare
        label="Title"
        placeholder="Title, such as Clarity"
        path={`${path}.title`}
        maxLength={MAX_HEADING_LENGTH}
        value={item.title}
        onChange={(title) => change({ title })}
      />
      {tools}
    </>
  );
  return (
    <Box name={`Criterion ${place + 1}`} head={head}>
      <Words
        bare
        prose
        label="What to ask of each response"
        placeholder="What to ask of each response"
        path={`${path}.question`}
        value={item.question}
        onChange={(question) => change({ question })}
      />
      <div className="flex items-center justify-between gap-2">
        <Checkbox
          label="Required"
          checked={item.required}
          onChange={({ target }) => change({ required: target.checked })}
        />
        <Dropdown
          aria-label="Numbers of the levels"
          className="control w-auto"
          options={[0, 1].map((first) => [first, `Levels ${first} to ${first + levels.length - 1}, best last`])}
          value={lowest}
          onChange={({ target }) => change({ lowest: Number(target.value) })}
        />
      </div>
      <List
        noun="level"
        items={levels}
        fewest={MIN_LEVELS}
        most={MAX_LEVELS}
        make={newLine}
        onChange={(levels, removed) => change({ levels }, removed)}
      >
        {({ text }, step, changeLevel, levelTools) => (
          <div className="flex gap-1">
            <Digit>{lowest + step}</Digit>
            <Words
              bare
              prose
              label={`Level ${lowest + step}`}
              placeholder={step === 0 ? "The worst" : step === levels.length - 1 ? "The best" : undefined}
              path={`${path}.scores.${lowest + step}`}
              value={text}
              onChange={(text) => changeLevel({ text })}
            />
            {levelTools}
          </div>
        )}
      </List>
    </Box>
  );
}

const QUESTION_TYPES: Record<QuestionDraft["type"], string> = { yes_no: "Yes or no", choice: "A choice", text: "Text" };

export function QuestionFields({ item, place, change, tools }: ItemProps<QuestionDraft>): ReactNode {
  const path = `questions.${place}`;
  const head = (
    <>
      <Words
        bare
        label="Question"
        placeholder="Such as: Is the prompt clear?"
        path={`${path}.question`}
        maxLength={MAX_QUESTION_LENGTH}
        value={item.question}
        onChange={(question) => change({ question })}
      />
      {tools}
    </>
  );
  return (
    <Box name={`Question ${place + 1}`} head={head}>
      <div className="flex items-center justify-between gap-2">
        <Checkbox
          label="Required"
          checked={item.required}
          onChange={({ target }) => change({ required: target.checked })}
        />
        <Dropdown
          aria-label="Kind of answer"
          className="control w-auto"
          options={Object.entries(QUESTION_TYPES)}
          value={item.type}
          onChange={({ target }) => change({ type: target.value as QuestionDraft["type"] })}
        />
      </div>
      {item.type === "choice" && (
        <List
          noun="option"
          items={item.options}
          fewest={2}
          most={MAX_OPTIONS}
          make={newLine}
          onChange={(options, removed) => change({ options }, removed)}
        >
          {({ text }, at, changeOption, optionTools) => (
            <div className="flex gap-1">
              <Digit>{at + 1}</Digit>
              <Words
                bare
                label={`Option ${at + 1}`}
                placeholder={`Option ${at + 1}`}
                path={`${path}.options.${at}`}
                maxLength={MAX_HEADING_LENGTH}
                value={text}
                onChange={(text) => changeOption({ text })}
              />
              {optionTools}
            </div>
          )}
        </List>
      )}
      {item.options.every(({ text }) => text.trim()) && <Problem path={`${path}.options`} />}
    </Box>
  );
}

export function ExampleFields({ item, place, change, tools }: ItemProps<ExampleDraft>): ReactNode {
  const head = (
    <>
      <Words
        bare
        label="Title"
        placeholder="Title"
        path={`examples.${place}.title`}
        maxLength={MAX_HEADING_LENGTH}
        value={item.title}
        onChange={(title) => change({ title })}
      />
      {tools}
    </>
  );
  return (
    <Box name={`Example ${place + 1}`} head={head}>
      <Words
        bare
        prose
        label="Text"
        placeholder="A case, and how to decide it"
        path={`examples.${place}.text`}
        value={item.text}
        onChange={(text) => change({ text })}
      />
    </Box>
  );
}
