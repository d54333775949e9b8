import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApi, useChange, useProjectParams } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Checkbox, Failed, onSubmitted } from "../../ui/form.tsx";

/** Null for all tasks. */
export type Tasks = string[] | null;

export const tasksInWords = (tasks: Tasks): string => tasks?.join(", ") ?? "All tasks";

const useProjectTasks = (): string[] => useApi("GET /api/projects/:project", useProjectParams()).tasks;

interface TasksFieldProps {
  value: Tasks;
  /** Offered beside the project's own. Someone can have a task before any prompt has it. */
  stored?: Tasks;
  onChange(tasks: Tasks): void;
}

export function TasksField({ value, stored, onChange }: TasksFieldProps): ReactNode {
  const all = [...new Set([...useProjectTasks(), ...(stored ?? [])])];
  if (all.length === 0) return null;
  const toggle = (task: string): void => {
    const chosen = all.filter((each) => (value?.includes(each) ?? false) !== (each === task));
    onChange(chosen.length > 0 ? chosen : null);
  };
  return (
    <fieldset className="col-span-full min-w-0">
      <legend className="mb-1 font-medium">Tasks</legend>
      <div className="flex max-h-48 flex-wrap gap-x-5 gap-y-1 overflow-y-auto">
        <Checkbox label="All tasks" checked={value === null} onChange={() => onChange(null)} />
        {all.map((task) => (
          <Checkbox key={task} label={task} checked={value?.includes(task) ?? false} onChange={() => toggle(task)} />
        ))}
      </div>
    </fieldset>
  );
}

interface TasksButtonProps {
  /** Whose they are. */
  of: string;
  tasks: Tasks;
  note: string;
  save(body: { tasks: Tasks; was: { tasks: Tasks } }): Promise<unknown>;
}

function TasksDialog({ of, tasks, note, save, onClose }: TasksButtonProps & { onClose(): void }): ReactNode {
  // The page keeps itself fresh, and a save must name the tasks that the dialog showed.
  const [was, setWas] = useState(tasks);
  const [chosen, setChosen] = useState(tasks);
  const change = useChange(() => save({ tasks: chosen, was: { tasks: was } }).then(onClose));
  if (change.isError && was !== tasks) {
    setWas(tasks);
    setChosen(tasks);
  }
  return (
    <Dialog title={`Tasks of ${of}`} onClose={onClose}>
      <form className="flex flex-col gap-4" onSubmit={onSubmitted(() => change.isPending || change.mutate())}>
        <TasksField value={chosen} stored={was} onChange={setChosen} />
        <p className="text-muted">{note}</p>
        <Failed error={change.error} />
        <Button type="submit" variant="primary" className="self-start" busy={change.isPending}>
          Save
        </Button>
      </form>
    </Dialog>
  );
}

/** Shows the tasks, and opens a dialog to change them. A project without tasks has nothing to show. */
export function TasksButton(props: TasksButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const known = useProjectTasks();
  if (known.length === 0 && props.tasks === null) return null;
  // A task that was chosen before the import may be a slip, which would leave the person without work.
  const words = tasksInWords(
    props.tasks?.map((task) => (known.includes(task) ? task : `${task} (no prompts)`)) ?? null,
  );
  return (
    <>
      <Button variant="quiet" aria-label={`Tasks of ${props.of}: ${words}`} title={words} onClick={() => setOpen(true)}>
        <span className={`max-w-56 truncate font-normal ${props.tasks ? "text-ink" : ""}`}>{words}</span>
        <Pencil size={12} aria-hidden />
      </Button>
      {isOpen && <TasksDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
