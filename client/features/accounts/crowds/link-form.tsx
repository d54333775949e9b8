import { type ChangeEvent, type ReactNode, useState } from "react";
import type { CrowdLink, CrowdOutcome, Endings, Platform } from "../../../../shared/api/crowds.ts";
import { OUTCOME_NAMES, PLATFORM_NAMES } from "../../../../shared/wording/crowds.ts";
import { api } from "../../../lib/api.ts";
import { useChange, useProjectParams } from "../../../lib/queries.ts";
import { Button } from "../../../ui/button.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { DropdownField } from "../../../ui/dropdown.tsx";
import { Checkbox, Failed, onSubmitted, TextArea, TextField } from "../../../ui/form.tsx";
import { type Tasks, TasksField } from "../tasks.tsx";

const NO_CODE = "No code";
const IF_EMPTY: Record<CrowdOutcome, string> = {
  completed: "Required",
  no_work: "As completed, after any answer",
  failed_test: NO_CODE,
  paused: NO_CODE,
  no_consent: NO_CODE,
  full: NO_CODE,
};

export const NO_DRAFT = {
  name: "",
  platform: "prolific",
  uses: "",
  cap: "",
  consent: "",
  tasks: null as Tasks,
  endings: { completed: "" } as Endings,
};
export type LinkDraft = typeof NO_DRAFT;

const COUNT = { type: "number", required: true, min: 1, max: 100_000 };

function EndingFields({ value, onChange }: { value: Endings; onChange(endings: Endings): void }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="font-semibold">Endings</legend>
      <p className="mb-2 text-muted">For each, a completion code to show, or an address to send the worker to.</p>
      <div className="grid gap-x-4 gap-y-3 sm:grid-cols-2 lg:grid-cols-3">
        {(Object.keys(IF_EMPTY) as CrowdOutcome[]).map((outcome) => (
          <TextField
            key={outcome}
            label={OUTCOME_NAMES[outcome]}
            placeholder={IF_EMPTY[outcome]}
            required={outcome === "completed"}
            value={value[outcome] ?? ""}
            onChange={({ target }) => onChange({ ...value, [outcome]: target.value.trim() || undefined })}
          />
        ))}
      </div>
    </fieldset>
  );
}

interface NewLinkProps {
  /** The page keeps it, so that closing the dialog loses no consent text. */
  draft: LinkDraft;
  onDraft(draft: LinkDraft): void;
  onMade(link: { id: number; url: string }): void;
  onClose(): void;
}

export function NewLinkDialog({ draft, onDraft, onMade, onClose }: NewLinkProps): ReactNode {
  const { params } = useProjectParams();
  const make = useChange(() => {
    const body = { ...draft, platform: draft.platform as Platform, uses: Number(draft.uses), cap: Number(draft.cap) };
    return api("POST /api/projects/:project/crowd-links", { params, body }).then(onMade);
  });
  const field = (name: "name" | "platform" | "uses" | "cap" | "consent") => ({
    value: draft[name],
    onChange: ({ target }: ChangeEvent<{ value: string }>) => onDraft({ ...draft, [name]: target.value }),
  });
  return (
    <Dialog wide title="New crowd link" onClose={onClose}>
      <form className="flex flex-col gap-4" onSubmit={onSubmitted(() => make.isPending || make.mutate())}>
        <div className="grid gap-4 sm:grid-cols-2 lg:grid-cols-4">
          <TextField
            label="Name"
            hint="Workers do not see it."
            required
            maxLength={80}
            data-autofocus
            {...field("name")}
          />
          <DropdownField label="Platform" options={Object.entries(PLATFORM_NAMES)} {...field("platform")} />
          <TextField label="Places" hint="Those who fail or leave use one too." {...COUNT} {...field("uses")} />
          <TextField label="Answers from each" hint="Without the practice and the test." {...COUNT} {...field("cap")} />
        </div>
        <TasksField value={draft.tasks} onChange={(tasks) => onDraft({ ...draft, tasks })} />
        <TextArea
          label="Consent text"
          hint="In Markdown. This text, the tasks and the number of answers cannot be changed later."
          required
          rows={5}
          {...field("consent")}
        />
        <EndingFields value={draft.endings} onChange={(endings) => onDraft({ ...draft, endings })} />
        <Failed error={make.error} />
        <Button type="submit" variant="primary" className="self-start" busy={make.isPending}>
          Make the link
        </Button>
      </form>
    </Dialog>
  );
}

const settingsOf = ({ uses, open, endings }: CrowdLink) => ({ uses, open, endings });

export function EditLinkDialog({ link, onClose }: { link: CrowdLink; onClose(): void }): ReactNode {
  const params = { ...useProjectParams().params, id: link.id };
  // The list keeps itself fresh, and a save must name the values that the form showed.
  const [opened, setOpened] = useState(link);
  const [edits, setEdits] = useState<{ uses?: string; open?: boolean; endings?: Endings }>({});
  const { uses, open, endings } = { ...opened, ...edits };
  const save = useChange(() => {
    const body = { uses: Number(uses), open, endings, was: settingsOf(opened) };
    return api("PATCH /api/projects/:project/crowd-links/:id", { params, body }).then(onClose);
  });
  const isStale = JSON.stringify(settingsOf(opened)) !== JSON.stringify(settingsOf(link));
  const showSaved = (): void => {
    setOpened(link);
    setEdits({});
    save.reset();
  };
  return (
    <Dialog wide title={`Edit ${link.name}`} onClose={onClose}>
      <form className="flex flex-col gap-4" onSubmit={onSubmitted(() => save.isPending || save.mutate())}>
        <div className="grid items-end gap-4 sm:grid-cols-2 lg:grid-cols-3">
          <TextField
            label="Places"
            {...COUNT}
            value={uses}
            onChange={({ target }) => setEdits({ ...edits, uses: target.value })}
          />
          <Checkbox
            label="Admit new workers"
            hint="Those who have joined can go on either way."
            checked={open}
            onChange={({ target }) => setEdits({ ...edits, open: target.checked })}
          />
        </div>
        <EndingFields value={endings} onChange={(endings) => setEdits({ ...edits, endings })} />
        <details>
          <summary className="font-semibold">The consent text</summary>
          <p className="wrap-anywhere mt-1 whitespace-pre-wrap">{link.consent}</p>
        </details>
        <Failed error={save.error}>{isStale && <Button onClick={showSaved}>Show the saved settings</Button>}</Failed>
        <Button type="submit" variant="primary" className="self-start" busy={save.isPending}>
          Save
        </Button>
      </form>
    </Dialog>
  );
}
