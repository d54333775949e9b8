import { useEffect, useMemo, useState } from "react";
import type { Rubric } from "../../../../shared/rubric.ts";
import { useApi, useProjectParams, useUser } from "../../../lib/queries.ts";
import { readStored, watchStored, writeStored } from "../../../lib/stored.ts";
import { draftOf, isSameText, type RubricDraft, slugOf } from "./draft.ts";

interface Begun {
  draft: RubricDraft;
  /** The id of the rubric that applied when the draft was begun. */
  on: number;
  /** Whether that was the task's own, or else the default's. */
  wasOwn: boolean;
}

export interface Editing {
  /** The rubric that applies now. */
  current: Rubric & { id: number };
  draft: RubricDraft;
  isChanged: boolean;
  /** Whether someone has saved another version since the draft was begun. */
  isOutdated: boolean;
  /** What the save names as the rubric that was seen. */
  was: number | null;
  change(change: Partial<RubricDraft>): void;
  /** A change that loses text, and so can be undone. A null one goes back to the current version. */
  replace(change: Partial<RubricDraft> | null, what: string): void;
  undo: { what: string; act(): void } | null;
  /** Keeps an outdated draft, to be saved over the newer version. */
  keep(): void;
  forget(): void;
}

/** The draft of the default's or a task's rubric. It is kept in the browser's storage, and follows the user's other tabs. */
export function useEditing(task: string | null): Editing {
  const { params } = useProjectParams();
  const { name, rubrics } = useApi("GET /api/projects/:project", { params });
  const own = rubrics.find((each) => each.task === task);
  const id = (own ?? rubrics.find((each) => each.task === null))?.id ?? 0;
  const rubric = useApi("GET /api/projects/:project/rubrics/:id", { params: { ...params, id } });
  // A task's first rubric gets a name of its own, so that its versions and the default's do not interleave.
  const rubricName = own ? rubric.name : slugOf(task ?? "", "-") || rubric.name;
  const unchanged = useMemo(() => draftOf(rubric, rubricName), [rubric, rubricName]);

  // The task is quoted, so that no key is the start of another.
  const key = `rubric-draft:${useUser().id}:${name}:${JSON.stringify(task)}`;
  const [stored, setStored] = useState(() => readStored<Begun>(key));
  const [undo, setUndo] = useState<Editing["undo"]>(null);
  useEffect(() => watchStored<Begun>(key, setStored), [key]);
  const store = (begun: Begun | undefined): void => {
    writeStored(key, begun);
    setStored(begun);
    setUndo(null);
  };

  const fresh: Begun = { draft: unchanged, on: id, wasOwn: own !== undefined };
  const begun = stored ?? fresh;
  const change = (changed: Partial<RubricDraft>): void => store({ ...begun, draft: { ...begun.draft, ...changed } });
  return {
    current: { ...rubric, id },
    draft: begun.draft,
    isChanged: !isSameText(begun.draft, unchanged),
    isOutdated: begun.on !== id || begun.wasOwn !== fresh.wasOwn,
    was: begun.wasOwn ? begun.on : null,
    change,
    replace(changed, what) {
      if (changed) change(changed);
      else store(undefined);
      setUndo({ what, act: () => store(stored) });
    },
    undo,
    keep: () => store({ ...fresh, draft: begun.draft }),
    forget: () => store(undefined),
  };
}
