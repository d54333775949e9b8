import { Handshake } from "lucide-react";
import type { ReactNode } from "react";
import type { PairFilter } from "../../../../shared/api/pairs.ts";
import type { AgreementFigures } from "../../../../shared/stats/agreement.ts";
import type { Estimate } from "../../../../shared/stats/estimate.ts";
import { plural, type Unit } from "../../../../shared/wording/numbers.ts";
import { ALL_MEASURES, MEASURES } from "../../../../shared/wording/people.ts";
import { keyOf, useAddressField } from "../../../lib/address.ts";
import { useApi, useProjectParams } from "../../../lib/queries.ts";
import { DownloadReport } from "../../../ui/download-report.tsx";
import { Dropdown } from "../../../ui/dropdown.tsx";
import { EstimateStat, EstimateText, IntervalPlot, Stats } from "../../../ui/figures.tsx";
import { Card, Empty, Page } from "../../../ui/page.tsx";
import { PageButton } from "../../../ui/page-button.tsx";
import { InBatch, PairsLink } from "../../../ui/pairs-link.tsx";
import { Table } from "../../../ui/table.tsx";
import { UnfairSample } from "../unfair-sample.tsx";
import { agreementHeadline } from "../wording.ts";
import { useBatchChoice } from "./batch-choice.tsx";
import { AgreementOverTime, HeatMap } from "./charts.tsx";

interface Group {
  name: string;
  estimate: Estimate;
  /** The size of the sample, such as "12 pairs". */
  count: string;
  filter: PairFilter;
}

function Groups({
  title,
  note,
  unit,
  groups,
}: {
  title: string;
  note: string;
  unit: Unit;
  groups: Group[];
}): ReactNode {
  if (groups.length === 0) return null;
  const track = unit === "share" ? { from: 0, mark: 0.5 } : { from: -0.25, mark: 0 };
  return (
    <Card title={title} note={note}>
      <Table
        className="min-w-md table-fixed"
        first={20}
        rows={groups.toSorted((first, second) => (first.estimate.value ?? 2) - (second.estimate.value ?? 2))}
        columns={[
          {
            kind: "name",
            layout: "w-1/3",
            cell: ({ name, count, filter }) => (
              <>
                <PairsLink {...filter}>{name}</PairsLink>
                <span className="block font-normal text-muted text-xs">{count}</span>
              </>
            ),
          },
          { layout: "w-36", cell: ({ estimate }) => <EstimateText estimate={estimate} unit={unit} /> },
          { cell: ({ estimate }) => <IntervalPlot estimate={estimate} {...track} /> },
        ]}
      />
    </Card>
  );
}

export function AgreementPage(): ReactNode {
  const [batch, batchChoice] = useBatchChoice();
  return (
    <InBatch value={batch}>
      <Agreement batch={batch} batchChoice={batchChoice} />
    </InBatch>
  );
}

function Agreement({ batch, batchChoice }: { batch: string | undefined; batchChoice: ReactNode }): ReactNode {
  const here = useProjectParams();
  const report = useApi("GET /api/projects/:project/reports/agreement", { ...here, query: { batch } }, "live");
  const measureField = useAddressField("measure", "alpha_ordinal", keyOf(MEASURES));
  const measure = measureField.value;
  if (report.agreement_with_ties.n === 0) {
    const invite = <PageButton page="team" label="Invite annotators" primary />;
    return (
      <Page name="Agreement" headline="Agreement" actions={batchChoice}>
        <Empty icon={Handshake} title={`No pair${batch ? " of this batch" : ""} has two labels yet`} actions={invite}>
          Agreement appears once two people have labelled the same pair.
        </Empty>
      </Page>
    );
  }

  const { name, unit } = MEASURES[measure];
  const note = `${name}, lowest first. The dashed line is ${unit === "share" ? "50%" : "chance"}.`;
  const group = (figures: AgreementFigures & { name: string }, filter: PairFilter): Group => ({
    name: figures.name,
    estimate: figures[measure],
    count: plural(figures.alpha_ordinal.n, "pair"),
    filter: { overlap: "yes", ...filter },
  });
  const criteria = report.by_criterion.map(
    ({ name, levels, alpha_ordinal, agreement_exact }): Group => ({
      name: name.replaceAll("_", " "),
      estimate: unit === "share" ? agreement_exact : alpha_ordinal,
      count: `${plural(alpha_ordinal.n, "response")}${levels ? `, scored from ${levels}` : ""}`,
      filter: { overlap: "yes", criterion: name },
    }),
  );
  const questions = report.by_question.map(
    ({ question, options, alpha_nominal, agreement_exact }): Group => ({
      name: question,
      estimate: unit === "share" ? agreement_exact : alpha_nominal,
      count: `${plural(alpha_nominal.n, "pair")}${options ? `, ${options.length} options` : ""}`,
      filter: { overlap: "yes" },
    }),
  );

  return (
    <Page
      name="Agreement"
      headline={agreementHeadline(report)}
      detail={`Over every pair${batch ? ` of the batch ${batch}` : ""} with two or more labels. A coefficient is 0 at chance and 1 when everyone agrees. Ranges are 95% intervals, with the prompt as the unit.`}
      actions={
        <>
          {batchChoice}
          <Dropdown
            aria-label="Measure for the charts"
            options={ALL_MEASURES.map((key) => [key, MEASURES[key].name])}
            {...measureField}
          />
        </>
      }
    >
      <UnfairSample report={report} />
      <Stats>
        <EstimateStat name="Alpha on strength" estimate={report.alpha_ordinal} unit="coefficient" />
        <EstimateStat name="Alpha on direction" estimate={report.alpha_side} unit="coefficient" />
        <EstimateStat name="Same side, with ties" estimate={report.agreement_with_ties} unit="share" />
        <EstimateStat name="Same side, without ties" estimate={report.agreement_without_ties} unit="share" />
      </Stats>
      <Groups
        title="By task"
        {...{ note, unit }}
        groups={report.by_task.map((each) => group(each, { task: each.name }))}
      />
      {!batch && (
        <Groups
          title="By batch"
          {...{ note, unit }}
          groups={report.by_batch.map((each) => group(each, { batch: each.name }))}
        />
      )}
      <HeatMap between={report.between} annotators={report.annotators} />
      <AgreementOverTime
        name={name}
        periods={report.over_time.map((each) => ({ ...each[measure], from: each.from, to: each.to }))}
      />
      <Groups
        title="By criterion"
        unit={unit}
        note={`${unit === "share" ? "The same score" : "Ordinal alpha on the scores"}, lowest first.`}
        groups={criteria}
      />
      <Groups
        title="By question"
        unit={unit}
        note={`${unit === "share" ? "The same answer" : "Nominal alpha on the answers"}, lowest first.`}
        groups={questions}
      />
      <Groups
        title="By rubric version"
        {...{ note, unit }}
        groups={report.by_rubric.map((each) => group(each, { rubric_id: each.id }))}
      />
      <Groups
        title="By category"
        {...{ note, unit }}
        groups={report.by_category.map((each) => group(each, { category: each.name }))}
      />
      <Card
        title="Every measure, before and after the consensus rule"
        note="Strength is the rating; direction is A, tie or B. Gold is chosen for agreeing, so quote the figures on all pairs."
      >
        <Table
          rows={ALL_MEASURES}
          columns={[
            { header: "Measure", kind: "name", cell: (key) => MEASURES[key].name },
            { header: "On", className: "text-muted", cell: (key) => MEASURES[key].on },
            {
              header: <PairsLink overlap="yes">All labelled pairs</PairsLink>,
              cell: (key) => <EstimateText estimate={report[key]} unit={MEASURES[key].unit} />,
            },
            {
              header: (
                <PairsLink overlap="yes" set="gold_by_rule">
                  Gold only
                </PairsLink>
              ),
              cell: (key) => <EstimateText estimate={report.on_gold[key]} unit={MEASURES[key].unit} />,
            },
          ]}
        />
      </Card>
      <DownloadReport kind="agreement" report={report} query={{ batch }} />
    </Page>
  );
}
