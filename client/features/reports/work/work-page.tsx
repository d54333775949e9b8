import { Clock } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { AnswerKind, WorkDone, WorkReport } from "../../../../shared/api/work.ts";
import { addDays, dayAt, isTimeZone } from "../../../../shared/dates.ts";
import { formatCount } from "../../../../shared/wording/numbers.ts";
import { DEFAULT_MAX_MINUTES, hoursIn, workCaveats, workHeadline, workRules } from "../../../../shared/wording/work.ts";
import { oneOf, type Parser, text, useAddress } from "../../../lib/address.ts";
import { useLatest, useProjectParams } from "../../../lib/queries.ts";
import { DownloadReport } from "../../../ui/download-report.tsx";
import { DropdownField } from "../../../ui/dropdown.tsx";
import { Failed, TextField } from "../../../ui/form.tsx";
import { Badge, Empty, Loading, Notice, Page } from "../../../ui/page.tsx";
import { type Column, Table } from "../../../ui/table.tsx";

const LIMITS = [2, 5, 10, DEFAULT_MAX_MINUTES, 30, 60, 120];
const KINDS: Record<AnswerKind, string> = {
  pairs: "Pairs",
  rankings: "Rankings",
  grades: "Grades",
  practice: "Practice",
  test: "Test",
  checks: "Checks",
  repeats: "Repeats",
  reviews: "Reviews",
};
const APART = {
  withdrawn: "Withdrawn",
  untimed: "No time",
  over_limit: "Over the limit",
  skips: "Skips",
  reports: "Reports",
};

const timeZone: Parser<string> = (raw) => (typeof raw === "string" && isTimeZone(raw) ? raw : undefined);

/** While its year is being typed, a date field holds days such as 0002-01-31. */
const typedInFull = (day: string): string | undefined => (day && !day.startsWith("0") ? day : undefined);

/** The usual pay periods, each with its first and last day. A week starts on Monday. */
function periodsAt(today: string): Record<string, [from: string, to: string]> {
  const monday = addDays(today, -((new Date(today).getUTCDay() + 6) % 7));
  const firstOf = (day: string): string => `${day.slice(0, 8)}01`;
  const lastMonth = addDays(firstOf(today), -1);
  return {
    "All time": ["", ""],
    "This week": [monday, addDays(monday, 6)],
    "Last week": [addDays(monday, -7), addDays(monday, -1)],
    "This month": [firstOf(today), addDays(firstOf(addDays(firstOf(today), 31)), -1)],
    "Last month": [firstOf(lastMonth), lastMonth],
  };
}

function WorkTable({ report: { annotators, total }, busy }: { report: WorkReport; busy: boolean }): ReactNode {
  type Row = WorkDone & Partial<WorkReport["annotators"][number]>;
  const used = (headers: Partial<Record<keyof WorkDone, string>>): Column<Row>[] =>
    (Object.keys(headers) as (keyof WorkDone)[])
      .filter((name) => total[name] > 0)
      .map((name, place) => ({
        header: headers[name],
        kind: "number",
        layout: place === 0 ? "border-l" : "",
        cell: (row) => (row[name] > 0 ? formatCount(row[name]) : <span className="text-muted">0</span>),
      }));
  return (
    <div className="card">
      <Table<Row>
        rows={annotators.length > 1 ? [total, ...annotators] : annotators}
        first={200}
        busy={busy}
        className="tabular-nums"
        columns={[
          {
            header: "Person",
            kind: "name",
            cell: ({ name, excluded, removed }) => (
              <span className="flex flex-wrap items-center gap-1.5">
                {name ?? <span className="text-muted">All together</span>}
                {excluded && <Badge>Excluded</Badge>}
                {removed && <Badge>Removed</Badge>}
              </span>
            ),
          },
          { header: "Answers", kind: "number", className: "font-medium", cell: ({ answers }) => formatCount(answers) },
          { header: "Hours", kind: "number", className: "font-medium", cell: ({ seconds }) => hoursIn(seconds) },
          ...used(KINDS),
          ...used(APART),
        ]}
      />
    </div>
  );
}

export function WorkPage(): ReactNode {
  const [from, setFrom] = useAddress("from", "", text);
  const [to, setTo] = useAddress("to", "", text);
  const [time_zone, setZone] = useAddress("time_zone", "UTC", timeZone);
  const [max_minutes, setLimit] = useAddress("max_minutes", DEFAULT_MAX_MINUTES, oneOf(LIMITS));
  const query = { from: typedInFull(from), to: typedInFull(to), time_zone, max_minutes };
  const { data, error, isPlaceholderData } = useLatest("GET /api/projects/:project/reports/work", {
    ...useProjectParams(),
    query,
  });
  const report = error ? undefined : data;
  const zones = useMemo(
    () => ["UTC", Intl.DateTimeFormat().resolvedOptions().timeZone, ...Intl.supportedValuesOf("timeZone")],
    [],
  );
  const periods = periodsAt(dayAt(Date.now(), time_zone));
  const period = Object.entries(periods).find(([, [first, last]]) => first === from && last === to)?.[0];

  return (
    <Page name="Work" headline={report ? workHeadline(report) : "Work"} detail={report && workRules(report)}>
      <div className="grid grid-cols-2 items-end gap-3 md:grid-cols-5">
        <DropdownField
          label="Period"
          none={period ? undefined : "Other days"}
          options={Object.keys(periods)}
          value={period ?? ""}
          onChange={({ target }) => {
            const [first, last] = periods[target.value] ?? [from, to];
            setFrom(first);
            setTo(last);
          }}
        />
        <TextField label="First day" type="date" value={from} onChange={({ target }) => setFrom(target.value)} />
        <TextField label="Last day" type="date" value={to} onChange={({ target }) => setTo(target.value)} />
        <DropdownField
          label="Time zone"
          options={[...new Set([...zones, time_zone])]}
          value={time_zone}
          onChange={({ target }) => setZone(target.value)}
        />
        <DropdownField
          label="Limit for an answer"
          options={LIMITS.map((minutes) => [minutes, `${minutes} minutes`])}
          value={max_minutes}
          onChange={({ target }) => setLimit(Number(target.value))}
        />
      </div>
      <Failed error={error} />
      {!report ? (
        !error && <Loading />
      ) : report.annotators.length === 0 ? (
        <Empty icon={Clock} title={from || to ? "Nobody worked on these days" : "Nobody has worked here yet"}>
          People appear once they have answered in Goldpair. Imported labels are not counted.
        </Empty>
      ) : (
        <>
          {workCaveats(report) && <Notice>{workCaveats(report)}</Notice>}
          <WorkTable report={report} busy={isPlaceholderData} />
          <p className="max-w-3xl text-muted">
            Answers include those of people who were later excluded or removed, and those that their author withdrew.
            Skips and reports are not answers.
          </p>
          <DownloadReport kind="work" query={query}>
            This table
          </DownloadReport>
        </>
      )}
    </Page>
  );
}
