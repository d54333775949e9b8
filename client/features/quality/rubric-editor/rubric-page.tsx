import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { ArrowLeft, CircleHelp } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import type { ProjectDetail } from "../../../../shared/api/projects.ts";
import { nextVersion } from "../../../../shared/rubric-versions.ts";
import { plural } from "../../../../shared/wording/numbers.ts";
import { RubricGuide } from "../../../content/rubric-guide.tsx";
import { api } from "../../../lib/api.ts";
import { isConflict, useApi, useChange, useProjectParams } from "../../../lib/queries.ts";
import { Button, buttonStyle } from "../../../ui/button.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { Failed } from "../../../ui/form.tsx";
import { Empty, Notice, Title } from "../../../ui/page.tsx";
import type { Panel } from "../../queue/side-panel.tsx";
import { ShownProblems } from "./controls.tsx";
import { textOf } from "./draft.ts";
import { Preview } from "./preview.tsx";
import { problemsIn } from "./problems.ts";
import { RubricForm } from "./rubric-form.tsx";
import { StartFrom } from "./start-from.tsx";
import { type Editing, useEditing } from "./use-editing.ts";

/** Nothing can be saved until the user has chosen between their draft and the newer version. */
function Outdated({ editing }: { editing: Editing }): ReactNode {
  const { current } = editing;
  const [isReading, setReading] = useState(false);
  return (
    <div role="alert">
      <Notice
        action={
          <div className="flex flex-wrap gap-2">
            <Button size="small" onClick={() => setReading(true)}>
              Read it
            </Button>
            <Button size="small" onClick={() => editing.replace(null, "Your draft was discarded.")}>
              Edit that instead
            </Button>
            <Button size="small" onClick={editing.keep}>
              Go on with my draft
            </Button>
          </div>
        }
      >
        Since you began, the rubric has changed to “{current.title}”, version {current.version}. Your draft is not
        saved, and would replace that text.
      </Notice>
      {isReading && (
        <Dialog title={`${current.title}, version ${current.version}`} wide onClose={() => setReading(false)}>
          <RubricGuide rubric={current} />
        </Dialog>
      )}
    </div>
  );
}

function Editor({ project, task }: { project: ProjectDetail; task: string | null }): ReactNode {
  const { params } = useProjectParams();
  const navigate = useNavigate();
  const shipped = useApi("GET /api/rubrics").rubrics;
  const editing = useEditing(task);
  const { draft, current, isChanged, isOutdated, undo } = editing;
  const [panel, setPanel] = useState<Panel | null>("scores");
  const [showsProblems, setShowsProblems] = useState(false);

  const text = useMemo(() => textOf(draft), [draft]);
  const version = nextVersion(text.name, [...project.rubric_versions, ...shipped]);
  const previewed = useDeferredValue(useMemo(() => ({ ...text, version }), [text, version]));
  const problems = useMemo(() => problemsIn(text), [text]);
  const save = useChange(async () => {
    await api("POST /api/projects/:project/rubrics", { params, body: { task, rubric: text, was: editing.was } });
    await navigate({ to: "/projects/$project/settings", params });
    editing.forget();
  });
  const trySaving = (): void => {
    flushSync(() => setShowsProblems(true));
    if (Object.keys(problems).length === 0) save.mutate();
    else document.querySelector<HTMLElement>("[aria-invalid=true], [data-problem]")?.focus();
  };
  const wrong = showsProblems ? Object.keys(problems).length : 0;

  return (
    <main className="min-h-0 flex-1 grid-cols-[26rem_minmax(0,1fr)] grid-rows-[minmax(0,1fr)] lg:grid">
      <div className="flex min-h-0 flex-col bg-surface lg:border-r">
        <div className="relative min-h-0 flex-1 scroll-py-12 overflow-y-auto">
          <StartFrom editing={editing} />
          <ShownProblems value={showsProblems ? problems : {}}>
            <RubricForm editing={editing} onPanel={setPanel} />
          </ShownProblems>
        </div>
        <div className="flex flex-col gap-2 border-t px-4 py-3">
          {isOutdated && !save.isPending ? (
            <Outdated editing={editing} />
          ) : (
            <Failed error={isConflict(save.error) ? null : save.error} />
          )}
          <p role="status" className="wrap-anywhere text-muted text-xs">
            {wrong > 0 ? (
              <span className="font-medium text-danger">Correct {plural(wrong, "field")} before you save.</span>
            ) : isChanged ? (
              "Annotators will be shown what changed, and earlier labels keep their version. Judges must run again if what they are told changes."
            ) : (
              `This is ${current.title}, version ${current.version}. Your changes are kept in this browser until you save them.`
            )}
          </p>
          <div className="flex flex-wrap items-center gap-2">
            <Button variant="primary" disabled={!isChanged || isOutdated} busy={save.isPending} onClick={trySaving}>
              Save as version {version}
            </Button>
            {undo ? (
              <>
                <span className="ml-auto text-muted text-xs">{undo.what}</span>
                <Button size="small" onClick={undo.act}>
                  Undo
                </Button>
              </>
            ) : (
              isChanged && (
                <Button variant="quiet" onClick={() => editing.replace(null, "Your draft was discarded.")}>
                  Discard the draft
                </Button>
              )
            )}
          </div>
        </div>
      </div>
      <Preview {...{ project, task, panel, setPanel }} rubric={previewed} />
    </main>
  );
}

/** It takes the whole window, as the annotator's screen does, so that the preview has room. */
export function RubricPage(): ReactNode {
  const { params } = useProjectParams();
  const task = useSearch({ from: "/signed-in/projects/$project/rubric" }).task ?? null;
  const project = useApi("GET /api/projects/:project", { params });
  const isKnown = task === null || project.tasks.includes(task) || project.rubrics.some((each) => each.task === task);
  const title = task === null ? "Default rubric" : `Rubric of ${task}`;
  return (
    <div className="flex flex-col lg:h-dvh lg:min-h-120">
      <Title>{title}</Title>
      <header className="flex h-10 shrink-0 items-center gap-2 border-b bg-surface px-2">
        <Link to="/projects/$project/settings" params={params} className={buttonStyle("quiet", "small")}>
          <ArrowLeft size={14} aria-hidden /> Settings
        </Link>
        <h1 className="truncate font-semibold">{title}</h1>
        <span className="truncate text-muted max-sm:hidden">{project.title}</span>
      </header>
      {isKnown ? (
        <Editor project={project} task={task} />
      ) : (
        <main className="flex">
          <Empty icon={CircleHelp} title="This project has no such task">
            Choose one in Settings.
          </Empty>
        </main>
      )}
    </div>
  );
}
