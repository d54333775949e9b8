import { Link } from "@tanstack/react-router";
import { Download } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import type { ProjectDetail, RubricChoice } from "../../../shared/api/projects.ts";
import { hidesReasoning } from "../../../shared/blind.ts";
import { api, urlOf } from "../../lib/api.ts";
import { useApi, useChange, useProjectParams } from "../../lib/queries.ts";
import { AppliedSelect } from "../../ui/applied-select.tsx";
import { Awaiting } from "../../ui/awaiting.tsx";
import { Button, buttonStyle } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { OptionList } from "../../ui/dropdown.tsx";
import { Failed } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";
import { Table } from "../../ui/table.tsx";

const RubricGuide = lazy(async () => ({ default: (await import("../../content/rubric-guide.tsx")).RubricGuide }));

const keyOf = ({ name, version }: { name: string; version: number }): string => `${name}@${version}`;

function RubricText({ id }: { id: number }): ReactNode {
  const { params } = useProjectParams();
  const rubric = useApi("GET /api/projects/:project/rubrics/:id", { params: { ...params, id } });
  return (
    <>
      <p className="mb-3 text-muted">
        Annotators and judges {hidesReasoning(rubric) ? "do not see" : "see"} the models' reasoning.
      </p>
      <RubricGuide rubric={rubric} />
    </>
  );
}

export function RubricSettings({ project }: { project: ProjectDetail }): ReactNode {
  const { params } = useProjectParams();
  const shipped = useApi("GET /api/rubrics").rubrics;
  const [reading, setReading] = useState<ProjectDetail["rubrics"][number]>();
  const set = useChange((body: { task: string | null; rubric: RubricChoice | null }) =>
    api("PUT /api/projects/:project/rubric", {
      params,
      body: { ...body, was: project.rubrics.find(({ task }) => task === body.task)?.id ?? null },
    }),
  );
  const had = project.rubric_versions;
  const unused = shipped.filter((rubric) => !had.some((each) => keyOf(each) === keyOf(rubric)));
  const choiceOf = (value: string): RubricChoice | null => {
    const earlier = had.find((each) => keyOf(each) === value);
    return earlier ? { name: earlier.name, version: earlier.version } : value ? { name: value } : null;
  };
  const tasks = [...new Set([null, ...project.tasks, ...project.rubrics.map(({ task }) => task)])];
  const rows = tasks.map((task) => ({
    task,
    name: task ?? "Default",
    current: project.rubrics.find((rubric) => rubric.task === task),
  }));

  return (
    <Card
      title="Rubrics"
      note="A change applies to pairs given out from now on. Each label keeps the version it was given under."
    >
      <Table
        rows={rows}
        rowKey={({ task }) => JSON.stringify(task)}
        columns={[
          { kind: "name", cell: ({ name }) => name },
          {
            layout: "w-104 min-w-64",
            cell: ({ task, name, current }) => (
              <AppliedSelect
                label={`Rubric: ${name}`}
                value={current ? keyOf(current) : ""}
                busy={set.isPending}
                onApply={(value) => set.mutate({ task, rubric: choiceOf(value) })}
              >
                {task !== null && <option value="">Same as the default</option>}
                <optgroup label="This project's">
                  {had.map((rubric) => (
                    <option key={rubric.id} value={keyOf(rubric)} disabled={rubric.excluded}>
                      {`${rubric.title}, version ${rubric.version}${rubric.excluded ? " (excluded)" : ""}`}
                    </option>
                  ))}
                </optgroup>
                <optgroup label="Shipped with Goldpair">
                  <OptionList options={unused.map(({ name, title }) => [name, title])} />
                </optgroup>
              </AppliedSelect>
            ),
          },
          {
            kind: "action",
            cell: ({ task, name, current }) => (
              <div className="flex justify-end gap-1">
                <Button variant="quiet" className={current ? "" : "invisible"} onClick={() => setReading(current)}>
                  Read
                </Button>
                <Link
                  to="/projects/$project/rubric"
                  params={params}
                  search={{ task: task ?? undefined }}
                  aria-label={`Edit the rubric: ${name}`}
                  className={buttonStyle()}
                >
                  Edit
                </Link>
              </div>
            ),
          },
        ]}
      />
      <div className="flex flex-wrap items-center gap-1 border-t px-4 py-2">
        <span className="mr-1 text-muted text-xs">Download as YAML</span>
        {had.map(({ id, name, version }) => (
          <a
            key={id}
            download
            href={urlOf("GET /api/projects/:project/rubrics/:id/yaml", { params: { ...params, id } })}
            className={buttonStyle("quiet", "small")}
          >
            <Download size={12} aria-hidden /> {name} v{version}
          </a>
        ))}
      </div>
      <div className="px-4 pb-3 empty:hidden">
        <Failed error={set.error} />
      </div>
      {reading && (
        <Dialog title={reading.title} wide onClose={() => setReading(undefined)}>
          <Awaiting>
            <RubricText id={reading.id} />
          </Awaiting>
        </Dialog>
      )}
    </Card>
  );
}
