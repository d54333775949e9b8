// What the three views of the Models page share. Every choice is in the address.
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Trophy } from "lucide-react";
import type { ReactNode } from "react";
import { ALL_JUDGES } from "../../../../shared/api/assist.ts";
import type { Basis, Opinion } from "../../../../shared/api/models.ts";
import type { ReportOf } from "../../../../shared/api/report-kinds.ts";
import { describeAssist } from "../../../../shared/wording/assist.ts";
import { describeOpinion } from "../../../../shared/wording/models.ts";
import { useProjectParams } from "../../../lib/queries.ts";
import { Button } from "../../../ui/button.tsx";
import { DownloadReport } from "../../../ui/download-report.tsx";
import { Dropdown, type OptionsProps } from "../../../ui/dropdown.tsx";
import { Empty, Notice, Page } from "../../../ui/page.tsx";
import { PageButton } from "../../../ui/page-button.tsx";
import { OneLook } from "../../studies/elsewhere.tsx";
import { UnfairSample } from "../unfair-sample.tsx";
import type { ModelsSearch } from "./search.ts";

const VIEWS = [
  [undefined, "Ranking"],
  ["versus", "Against a reference"],
  ["grades", "Grades"],
] as const;

export function useChoices(): [ModelsSearch, (changed: ModelsSearch) => Promise<void>] {
  const navigate = useNavigate({ from: "/projects/$project/models" });
  return [
    useSearch({ from: "/signed-in/projects/$project/models" }),
    (changed) => navigate({ search: (earlier) => ({ ...earlier, ...changed }) }),
  ];
}

interface ChoiceProps extends OptionsProps {
  label: string;
  name: "by" | "assist" | "reference";
  value: string | null;
}

export function Choice({ label, name, value, options, none }: ChoiceProps): ReactNode {
  const [, change] = useChoices();
  if (options.length + Number(none !== undefined) < 2) return null;
  return (
    <div className="flex items-center gap-2">
      <label htmlFor={name} className="whitespace-nowrap text-muted">
        {label}
      </label>
      <Dropdown
        id={name}
        className="control w-auto max-w-52"
        none={none}
        options={options}
        value={value ?? ""}
        onChange={({ target }) => change({ [name]: target.value || undefined })}
      />
    </div>
  );
}

export function VotesOf({ basis }: { basis: Basis }): ReactNode {
  const [{ assist }] = useChoices();
  const { by, judges } = basis;
  // An address may name several judges, or spell one differently.
  const named = [...new Set([...(judges.length > 1 ? judges : []), assist ?? ALL_JUDGES])].filter(
    (each) => each !== ALL_JUDGES,
  );
  const all: [string, string] = [ALL_JUDGES, judges.length > 1 ? "All judges" : (judges[0] ?? "")];
  return (
    <>
      <Choice label="Votes of" name="by" value={by} options={judges} none="People" />
      {by === null && judges.length > 0 && (
        <Choice label="Helped by" name="assist" value={assist ?? null} options={[all, ...named]} none="No judge" />
      )}
    </>
  );
}

type View = "models" | "versus" | "grades";

interface FrameProps {
  /** Left out when there is nothing to report. */
  headline?: string;
  detail?: string;
  /** For its warnings. */
  basis?: Basis;
  /** For the notice that a judge's figures are its opinion. */
  judged?: { by: string | null; opinion: Opinion | null };
  /** Given by the view, since the address names the next view while this one is still drawn. */
  download?: { [Kind in View]: { kind: Kind; report?: ReportOf<Kind>; tables?: string[] } }[View];
  controls: ReactNode;
  children: ReactNode;
}

export function Frame({ headline, detail, basis, judged, download, controls, children }: FrameProps): ReactNode {
  const here = useProjectParams();
  const [{ view: current, by, assist, reference, style }] = useChoices();
  return (
    <Page name="Models" headline={headline ?? "Models"} detail={detail}>
      <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
        <nav aria-label="Views" className="segments mr-auto">
          {VIEWS.map(([view, name]) => (
            <Link
              key={name}
              to="/projects/$project/models"
              {...here}
              // Only some judges give grades, so that view starts from its own default.
              search={{
                view,
                by: view === "grades" && current !== view ? undefined : by,
                assist: view === "grades" ? undefined : assist,
              }}
              activeOptions={{ explicitUndefined: true }}
              data-chosen={view === current}
            >
              {name}
            </Link>
          ))}
        </nav>
        {controls}
      </div>
      {headline && judged?.opinion && <Notice>{describeOpinion(judged)}</Notice>}
      {basis?.bias && <Notice action={<PageButton page="filter" label="See the filter" />}>{basis.bias}</Notice>}
      {basis && <UnfairSample report={basis} />}
      {basis?.assist && download && download.kind !== "grades" && (
        <p role="status" className="wrap-anywhere">
          {describeAssist(basis.assist, download.kind)}
        </p>
      )}
      {children}
      {headline && basis && !basis.by && (
        <OneLook question={download?.kind === "versus" ? "models" : "rank"} second={reference} />
      )}
      {headline && download && <DownloadReport {...download} query={{ by, assist, reference, style }} />}
    </Page>
  );
}

/** Says why there are no votes, and offers the nearest way to get some. */
export function NoVotes({ title, basis: { by, judges, reason } }: { title: string; basis: Basis }): ReactNode {
  const [, change] = useChoices();
  const [judge] = judges;
  const actions = by ? (
    <PageButton page="run" label="Run judges" primary />
  ) : (
    <>
      {judge && (
        <Button variant="primary" onClick={() => change({ by: judge })}>
          Use the votes of {judge}
        </Button>
      )}
      <PageButton page="candidates" label="Make pairs" primary={!judge} />
      <PageButton page="import" label="Import" />
    </>
  );
  return (
    <Empty icon={Trophy} title={title} actions={actions}>
      {reason}
    </Empty>
  );
}
