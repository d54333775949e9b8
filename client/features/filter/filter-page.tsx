import { Funnel } from "lucide-react";
import type { ReactNode } from "react";
import type { FilterReport, FilterResult, FilterState } from "../../../shared/api/filter.ts";
import { DEFAULT_PRECISION, DEFAULT_THRESHOLD } from "../../../shared/ensemble.ts";
import {
  boundText,
  consensusText,
  errorText,
  fallsShort,
  filterAnswer,
  filterCaveats,
  missingVerdicts,
  percent,
} from "../../../shared/wording/filter.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { listOf, numeral, oneOf, useAddress, useAddressField } from "../../lib/address.ts";
import { api } from "../../lib/api.ts";
import { useApi, useChange, useLatest, useProjectParams } from "../../lib/queries.ts";
import { dateTime } from "../../ui/amounts.tsx";
import { Button } from "../../ui/button.tsx";
import { DownloadReport } from "../../ui/download-report.tsx";
import { EstimateStat, Stat, Stats } from "../../ui/figures.tsx";
import { Checkbox, Failed, TextField } from "../../ui/form.tsx";
import { Card, Empty, Loading, Notice, Page } from "../../ui/page.tsx";
import { GetVerdicts } from "../ai/judging/get-verdicts.tsx";
import { TradeOff } from "./trade-off.tsx";

const fromPercent = (text: string): number => Number((Number(text) / 100).toFixed(8));
const inPercent = (share: number): string => percent(share).slice(0, -1);

/** What holds for whichever filter is applied, from the table or from the form. */
interface Terms {
  precision: number;
  audit: number | undefined;
  isWrong: boolean;
}

function Preview({ result }: { result: FilterResult }): ReactNode {
  const { easy, not_judged = 0 } = result;
  const missing = missingVerdicts(result);
  return (
    <>
      <Stats>
        <Stat
          name="Labels it would save"
          value={formatCount(result.labels_saved)}
          note={`on ${plural(result.pairs_saved, "pair")}`}
        />
        <Stat
          name="Labels left to give"
          value={formatCount(result.labels_left)}
          note={not_judged > 0 ? "on all other pairs" : "on hard and audit pairs"}
        />
        <Stat name="Easy" value={formatCount(result.easy)} note={`${formatCount(result.audit)} of them in the audit`} />
        <Stat name="Hard" value={formatCount(result.hard)} note="for people to decide" />
        {not_judged > 0 && <Stat name="Not judged yet" value={formatCount(not_judged)} note="verdicts are missing" />}
      </Stats>
      {result.measured && easy > 0 && <p>{errorText(result.measured)}</p>}
      {missing && <Notice action={<GetVerdicts aside />}>{missing}</Notice>}
      {filterCaveats(result).map((caveat) => (
        <Notice key={caveat}>{caveat}</Notice>
      ))}
    </>
  );
}

/** The panel in force, unless so many of its judges have lost their verdicts that it could set nothing aside. */
function firstPanel({ judges, applied }: FilterState): string[] {
  const left = judges.filter((name) => applied?.judges.includes(name));
  return left.length >= Math.min(2, applied?.judges.length ?? 2) ? left : judges;
}

function FilterForm({ state, terms }: { state: FilterState; terms: Terms }): ReactNode {
  const { params } = useProjectParams();
  const [chosen, setJudges] = useAddress("judges", firstPanel(state), listOf(oneOf(state.judges)));
  const judges = state.judges.filter((name) => chosen.includes(name));
  const threshold = useAddressField("threshold", inPercent(state.applied?.threshold ?? DEFAULT_THRESHOLD), numeral);
  const options = {
    judges,
    threshold: fromPercent(threshold.value),
    audit: terms.audit,
    precision: judges.length === 1 ? terms.precision : undefined,
  };
  const mistake =
    (judges.length === 0 && "Choose the judges to filter by.") ||
    (!(options.threshold > 0.5 && options.threshold <= 1) && "The threshold is above 50% and at most 100%.");
  const canRun = !mistake && !terms.isWrong;
  const preview = useLatest(
    "POST /api/projects/:project/filter",
    { params, body: { ...options, dry_run: true } },
    canRun,
  );
  const apply = useChange(() => api("POST /api/projects/:project/filter", { params, body: options }));

  return (
    <Card
      title="Choose the judges and the threshold yourself"
      note="Nothing changes until you apply it. Earlier audit draws and all labels are kept."
    >
      <div className="flex flex-col gap-4 px-4 pt-1 pb-4">
        <div className="grid gap-4 sm:grid-cols-[3fr_1fr]">
          <fieldset className="min-w-0">
            <legend className="mb-1 font-medium">Judges</legend>
            <div className="flex flex-wrap gap-x-5">
              {state.judges.map((name) => (
                <Checkbox
                  key={name}
                  label={name}
                  checked={judges.includes(name)}
                  onChange={({ target }) =>
                    setJudges(state.judges.filter((each) => (each === name ? target.checked : judges.includes(each))))
                  }
                />
              ))}
            </div>
          </fieldset>
          <TextField
            label="Threshold, %"
            hint="Share of verdicts for one side."
            type="number"
            min={51}
            max={100}
            {...threshold}
          />
        </div>
        <Failed error={mistake ? new Error(mistake) : (preview.error ?? apply.error)} />
        {preview.data && canRun && !preview.isError && (
          <div aria-live="polite" aria-busy={preview.isPlaceholderData} className="flex flex-col gap-3">
            <Preview result={preview.data} />
          </div>
        )}
        <div className="flex items-center gap-3">
          <Button
            variant="primary"
            disabled={!canRun || preview.isError || !preview.data || preview.isPlaceholderData}
            busy={apply.isPending}
            onClick={() => apply.mutate()}
          >
            Apply filter
          </Button>
          <span role="status" className="text-good">
            {apply.isSuccess && "Applied."}
          </span>
        </div>
      </div>
    </Card>
  );
}

interface InForceProps {
  state: FilterState;
  applied: FilterResult;
  report: FilterReport | undefined;
}

function InForce({ state, applied, report }: InForceProps): ReactNode {
  const gold = useApi("GET /api/projects/:project/reports/gold", useProjectParams());
  const overturned = report?.candidates.find(({ in_force }) => in_force)?.overturned;
  const onConsensus = consensusText(gold.easy_overturned);
  return (
    <>
      <Stats>
        <Stat
          name="Easy"
          value={formatCount(gold.easy)}
          note={`${plural(applied.judges.length, "judge")}, at ${percent(applied.threshold)}`}
          set="easy"
        />
        <Stat name="Hard" value={formatCount(state.hard)} note="the verdicts did not agree" set="hard" />
        {state.not_judged > 0 && (
          <Stat
            name="Not judged yet"
            value={formatCount(state.not_judged)}
            note="left to people for now"
            set="not_judged"
          />
        )}
        <Stat name="In the audit" value={formatCount(gold.audit)} note="easy, but people check" set="audit" />
        {overturned && <EstimateStat name="People overturn" estimate={overturned} unit="share" />}
      </Stats>
      {onConsensus && <p className="text-muted">{onConsensus}</p>}
    </>
  );
}

function shownThen({ measured }: FilterResult): string {
  const atLeast = measured?.precision_at_least;
  return atLeast ? `, when the labels showed a precision of at least ${boundText(atLeast)}` : "";
}

export function FilterPage(): ReactNode {
  const here = useProjectParams();
  const state = useApi("GET /api/projects/:project/filter", here);
  const { applied } = state;
  const precision = useAddressField("precision", inPercent(applied?.measured?.wanted ?? DEFAULT_PRECISION), numeral);
  const audit = useAddressField("audit", "", numeral);
  const shares = {
    precision: fromPercent(precision.value),
    audit: audit.value === "" ? undefined : fromPercent(audit.value),
  };
  const mistake =
    (!(shares.precision > 0.5 && shares.precision < 1) && "The precision is above 50% and below 100%.") ||
    (!((shares.audit ?? 0) >= 0 && (shares.audit ?? 0) <= 1) && "The audit is from 0% to 100%.");
  const query = { precision: shares.precision };
  const hasJudges = state.judges.length > 0;
  const measured = useLatest("GET /api/projects/:project/reports/filter", { ...here, query }, hasJudges && !mistake);
  const report = measured.data;
  const warning = report && fallsShort(report);
  const answer = report && filterAnswer(report);
  // Without labels the page is still about filtering, and not about a precision that nothing can show yet.
  const opening = !applied && report && report.labelled > 0 ? answer : undefined;
  const gone = applied?.judges.filter((name) => !state.judges.includes(name)) ?? [];
  if (!hasJudges && !applied) {
    return (
      <Page name="Filter" headline="Filter">
        <Empty icon={Funnel} title="No verdicts to filter by" actions={<GetVerdicts />}>
          With judges' verdicts in both orders, the pairs they agree on can be set aside. Without them, people label
          every pair.
        </Empty>
      </Page>
    );
  }
  return (
    <Page
      name="Filter"
      headline={
        applied
          ? `The filter set aside ${plural(applied.easy, "easy pair")} and saved ${plural(applied.labels_saved, "label")}`
          : (opening?.headline ?? "Set aside the pairs that the judges agree on")
      }
      detail={
        applied
          ? `Applied ${dateTime(applied.at)}${shownThen(applied)}. Pairs imported since then go to people until you run it again.`
          : (opening?.detail ??
            "People then label the hard pairs, and a random audit of the easy ones that shows how far the judges can be trusted.")
      }
    >
      {applied && <InForce state={state} applied={applied} report={report} />}
      {gone.length > 0 && (
        <Notice action={<GetVerdicts aside />}>
          The filter in force still holds, but it used {gone.join(", ")}, whose current settings have no verdicts.
        </Notice>
      )}
      {warning && <Notice>{warning}</Notice>}
      {report?.unfair_sample && <Notice>{report.unfair_sample}</Notice>}
      {hasJudges && (
        <Card
          title="How much to set aside, and at what error"
          note={
            opening
              ? "The more a filter sets aside, the more often people overturn it."
              : answer && `${answer.headline}. ${answer.detail}`
          }
        >
          <div className="flex flex-col gap-3 px-4 pt-1 pb-3">
            <div className="grid max-w-xl gap-4 sm:grid-cols-2">
              <TextField
                label="Wanted precision, %"
                hint="Easy pairs that people would uphold."
                type="number"
                min={51}
                max={99.9}
                step="any"
                {...precision}
              />
              <TextField
                label="Audit, %"
                hint="Easy pairs that people label anyway."
                placeholder="Automatic"
                type="number"
                min={0}
                max={100}
                {...audit}
              />
            </div>
            <Failed error={mistake ? new Error(mistake) : measured.error} />
          </div>
          {measured.isLoading && <Loading />}
          {report && report.candidates.length > 0 && (
            <TradeOff
              report={report}
              audit={shares.audit}
              isOutdated={Boolean(mistake) || measured.isPlaceholderData}
            />
          )}
        </Card>
      )}
      {hasJudges && <FilterForm state={state} terms={{ ...shares, isWrong: Boolean(mistake) }} />}
      {report && report.candidates.length > 0 && (
        <DownloadReport kind="filter" query={query} report={report}>
          Every filter's figures
        </DownloadReport>
      )}
    </Page>
  );
}
