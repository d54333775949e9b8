import { type ChangeEvent, type ReactNode, useState } from "react";
import type { BatchView } from "../../../shared/api/batches.ts";
import { NO_SETTINGS } from "../../../shared/wording/batches.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { api } from "../../lib/api.ts";
import { isConflict, useChange, useProjectParams } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { DropdownField } from "../../ui/dropdown.tsx";
import { Checkbox, Failed, onSubmitted, TextField } from "../../ui/form.tsx";
import { StudyLink } from "../../ui/study-link.tsx";
import { changesOf, type Draft, type Fields, fieldsOf } from "./draft.ts";

const OPENINGS: [value: string, text: string][] = [
  ["all", "All of it"],
  ["pilot", "A pilot"],
  ["held", "None: hold it"],
];

interface DialogProps {
  /** Left out for a new batch. */
  batch?: BatchView;
  usualLabels: number;
  draft: Draft;
  onDraft(draft: Draft): void;
  onClose(): void;
}

function Dissolve({ batch, onKeep, onDone }: { batch: BatchView; onKeep(): void; onDone(): void }): ReactNode {
  const params = { ...useProjectParams().params, name: batch.name };
  const dissolve = useChange(() => api("DELETE /api/projects/:project/batches/:name", { params }).then(onDone));
  return (
    <div className="flex flex-col gap-4">
      <p>
        Its {plural(batch.pairs, "pair")} and their labels stay in the project. They lose the batch's settings, so any
        that are held go to the queue, and each is labelled as often as the project asks.
      </p>
      <Failed error={dissolve.error} />
      <div className="flex gap-2">
        <Button variant="danger" busy={dissolve.isPending} onClick={() => dissolve.mutate()}>
          Dissolve the batch
        </Button>
        <Button autoFocus onClick={onKeep}>
          Keep it
        </Button>
      </div>
    </div>
  );
}

export function BatchDialog({ batch, usualLabels, draft, onDraft, onClose }: DialogProps): ReactNode {
  const { params } = useProjectParams();
  // The list keeps itself fresh, and a save must name the values that the form showed.
  const [opened, setOpened] = useState(batch ?? NO_SETTINGS);
  const [isDissolving, setIsDissolving] = useState(false);
  const save = useChange(async () => {
    const { changes, was } = changesOf(opened, draft);
    const name = opened.name || (changes.name ?? "");
    await (batch
      ? api("PATCH /api/projects/:project/batches/:name", { params: { ...params, name }, body: { ...changes, was } })
      : api("POST /api/projects/:project/batches", { params, body: { ...changes, name } }));
    onClose();
  });
  // A refusal is shown beside the newer settings, so that saving again is a choice between the two.
  if (save.isError && batch && opened !== batch) setOpened(batch);

  const fields = { ...fieldsOf(opened), ...draft };
  const stored = fieldsOf(opened);
  const field = (name: keyof Fields) => ({
    value: fields[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onDraft({ ...draft, [name]: target.value }),
  });
  const replaced = (Object.keys(draft) as (keyof Fields)[]).filter((name) => draft[name] !== stored[name]);

  const isStudy = Boolean(batch?.study);
  const openings = OPENINGS.filter(([value]) => !isStudy || value !== "pilot");

  if (batch && isDissolving)
    return (
      <Dialog title={`Dissolve ${batch.name}?`} onClose={onClose}>
        <Dissolve batch={batch} onKeep={() => setIsDissolving(false)} onDone={onClose} />
      </Dialog>
    );
  return (
    <Dialog title={batch ? "Edit the batch" : "New batch"} onClose={onClose}>
      <form className="flex flex-col gap-4" onSubmit={onSubmitted(() => save.isPending || save.mutate())}>
        {isStudy ? (
          <p className="wrap-anywhere text-muted">
            The study <StudyLink name={opened.name} /> chooses this batch's pairs, and how often each is labelled.
          </p>
        ) : (
          <TextField label="Name" required pattern=".*\S.*" maxLength={80} data-autofocus {...field("name")} />
        )}
        <div className="grid grid-cols-2 gap-4">
          <TextField
            label="Priority"
            data-autofocus={isStudy || undefined}
            hint="A higher one goes first."
            type="number"
            min={-1_000_000}
            max={1_000_000}
            {...field("priority")}
          />
          <TextField label="Due" hint="At the end of the day, in UTC." type="date" max="2999-12-31" {...field("due")} />
          <DropdownField label="Open for labelling" options={openings} {...field("open")} />
          {fields.open === "pilot" ? (
            <TextField label="Pairs in the pilot" type="number" required min={1} {...field("limit")} />
          ) : (
            <div />
          )}
          {!isStudy && (
            <TextField
              label="Labels per pair"
              hint={fields.everyone ? "The fewest that decide a pair." : "Empty follows the project."}
              placeholder={String(usualLabels)}
              type="number"
              min={1}
              max={15}
              {...field("labels")}
            />
          )}
          {!isStudy && !fields.everyone && (
            <TextField
              label="Coverage, in %"
              hint="The other pairs get one label."
              placeholder="100"
              type="number"
              min={0}
              max={100}
              step="any"
              {...field("percent")}
            />
          )}
        </div>
        {!isStudy && (
          <Checkbox
            label="Calibration round"
            hint="Everyone labels every pair of their tasks, so that you can compare them all."
            checked={fields.everyone !== ""}
            onChange={({ target }) => onDraft({ ...draft, everyone: target.checked ? "yes" : "" })}
          />
        )}
        <Failed error={save.error}>
          {batch && isConflict(save.error) && replaced.length > 0 && (
            <Button onClick={() => onDraft({})}>Show the saved settings</Button>
          )}
        </Failed>
        <div className="flex justify-between gap-2">
          <Button type="submit" variant="primary" busy={save.isPending}>
            {batch ? "Save" : "Make the batch"}
          </Button>
          {batch && batch.study !== "open" && (
            <Button variant="quiet" onClick={() => setIsDissolving(true)}>
              Dissolve…
            </Button>
          )}
        </div>
      </form>
    </Dialog>
  );
}
