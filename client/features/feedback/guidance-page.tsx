import type { ReactNode } from "react";
import { plural } from "../../../shared/wording/numbers.ts";
import { useApi, useProjectParams } from "../../lib/queries.ts";
import { dateTime } from "../../ui/amounts.tsx";
import { Badge, Card, Page } from "../../ui/page.tsx";
import { useFirst } from "../../ui/show-more.tsx";
import { RevealSettled } from "./reveal.tsx";

function People({ rows }: { rows: { name: string; state: ReactNode }[] }): ReactNode {
  const [shown, more] = useFirst(rows, 24, "mt-2");
  return (
    <div className="px-4 pb-3">
      <ul className="grid gap-x-8 sm:grid-cols-2 lg:grid-cols-3">
        {shown.map(({ name, state }) => (
          <li key={name} className="flex h-8 min-w-0 items-center justify-between gap-2 border-t">
            <span className="truncate">{name}</span>
            <span className="shrink-0 text-muted text-xs">{state}</span>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

export function GuidancePage(): ReactNode {
  const { rubrics } = useApi("GET /api/projects/:project/guidance/readers", useProjectParams(), "live");
  const behind = new Set(rubrics.flatMap(({ unread }) => unread.map(({ name }) => name))).size;
  const hasReaders = rubrics.some(({ read }) => read.length > 0);
  return (
    <Page
      name="Guidance"
      headline={
        behind > 0
          ? `${plural(behind, "annotator")} yet to read the current guidance`
          : hasReaders
            ? "Everyone has read the current guidance"
            : "Nobody labels here yet"
      }
      detail="The labelling page shows each person the guidance before their first pair, and what has changed after each new version. Scripts with an API token are not asked."
    >
      {rubrics.map(({ id, title, version, read, unread }) => (
        <Card
          key={id}
          title={`${title}, version ${version}`}
          note={`Read by ${read.length} of ${read.length + unread.length}.`}
        >
          <People
            rows={[
              ...unread.map(({ name, last_version }) => ({
                name,
                state: <Badge tone="gold">{last_version === null ? "Not read" : `Read version ${last_version}`}</Badge>,
              })),
              ...read.map(({ name, at }) => ({ name, state: at === null ? "Labelled under it" : dateTime(at) })),
            ]}
          />
        </Card>
      ))}
      <RevealSettled />
    </Page>
  );
}
