import { GraduationCap } from "lucide-react";
import type { ReactNode } from "react";
import type { GradesReport } from "../../../../shared/api/models.ts";
import { gradesDoubt, gradesHeadline } from "../../../../shared/wording/headlines.ts";
import {
  asGrade,
  asGradeGap,
  asShare,
  describeGraded,
  rankRange,
  turnName,
} from "../../../../shared/wording/models.ts";
import { formatCount, plural } from "../../../../shared/wording/numbers.ts";
import { useApi, useProjectParams } from "../../../lib/queries.ts";
import { EstimateText } from "../../../ui/figures.tsx";
import { IntervalChart } from "../../../ui/interval-chart.tsx";
import { Card, Empty, Notice } from "../../../ui/page.tsx";
import { Table } from "../../../ui/table.tsx";
import { GetVerdicts } from "../../ai/judging/get-verdicts.tsx";
import { GapTable } from "../gap-table.tsx";
import { Breakdown, InGroup, MODELS_COMPARED } from "./figures.tsx";
import { Choice, Frame } from "./frame.tsx";
import { peoplesRankCell } from "./peoples-rank.tsx";
import type { ModelsSearch } from "./search.ts";

type Models = Pick<GradesReport, "models">;

function counted(models: GradesReport["models"], field: "failures" | "unstated", lead: string): string {
  const some = models.filter((model) => model[field] > 0);
  return some.length === 0
    ? ""
    : ` ${lead}: ${some.map((model) => `${formatCount(model[field])} for ${model.name}`).join(", ")}.`;
}

function Grades({ models, comparisons }: Models & Pick<GradesReport, "comparisons">): ReactNode {
  if (models.length === 0) return null;
  return (
    <>
      <Card
        title="Mean grade"
        note={`Lines are 95% intervals, with the prompt as the unit. Two that overlap can still hide a clear gap.${counted(models, "failures", "Failed gradings, which are left out")}`}
      >
        <IntervalChart
          label="Each model's mean grade"
          rows={models.map(({ name, mean }) => ({ name, estimate: mean }))}
          unit="coefficient"
        />
      </Card>
      <GapTable
        title="Grades, model against model"
        rowsName="Model"
        measured="on the prompts that both were graded on"
        comparisons={comparisons}
        unit={asGradeGap}
        most={MODELS_COMPARED}
      />
      {models.some(({ people }) => people) && (
        <Card
          title="Beside people"
          note="People's rating is from their votes on pairs, so compare the two orders, not the numbers."
        >
          <Table
            rows={models}
            columns={[
              { header: "Model", kind: "name", cell: ({ name }) => name },
              { header: "Judge's mean grade", cell: ({ mean }) => <EstimateText estimate={mean} unit="coefficient" /> },
              { header: "Could rank", cell: (model) => rankRange(model) ?? "–" },
              { header: "People's Elo", cell: peoplesRankCell },
            ]}
          />
        </Card>
      )}
      <Breakdown
        title="Grade by turn"
        rows={models}
        groupsOf={({ by_turn }) => by_turn.map((group) => ({ ...group, name: turnName(group.turn) }))}
        cell={({ mean, failures }) => (
          <EstimateText
            estimate={mean}
            unit="coefficient"
            note={failures > 0 ? plural(failures, "failure") : undefined}
          />
        )}
      />
      <Breakdown
        title="Grade by category"
        rows={models}
        groupsOf={({ by_category }) => by_category.filter(({ mean }) => mean.value !== null)}
        cell={({ mean }) => <InGroup estimate={mean} format={asGrade} />}
      />
    </>
  );
}

function ExactAnswers({ models, comparisons }: Models & Pick<GradesReport, "comparisons">): ReactNode {
  if (models.length === 0) return null;
  const most = Math.max(...models.map(({ accuracy }) => accuracy.prompts));
  const fewer = models
    .filter(({ accuracy }) => accuracy.prompts < most)
    .map(({ name, accuracy }) => `${formatCount(accuracy.prompts)} for ${name}`);
  const uneven =
    fewer.length === 0
      ? ""
      : ` A prompt without a response is left out, so some are checked on fewer than ${plural(most, "prompt")}: ${fewer.join(", ")}.`;
  return (
    <>
      <Card
        title="Exact answers right"
        note={`Each response's final answer, checked against its prompt's reference.${counted(models, "unstated", "Responses that state no answer or failed to generate, and so are wrong")}${uneven}`}
      >
        <IntervalChart
          label="Each model's accuracy on exact answers"
          rows={models.map(({ name, accuracy }) => ({ name, estimate: accuracy }))}
          unit="share"
        />
      </Card>
      <GapTable
        title="Accuracy, model against model"
        rowsName="Model"
        measured="on the prompts that both answered"
        comparisons={comparisons}
        unit="points"
        most={MODELS_COMPARED}
      />
      <Breakdown
        title="Exact answers by category"
        rows={models}
        groupsOf={({ by_category }) => by_category.filter(({ accuracy }) => accuracy.value !== null)}
        cell={({ accuracy }) => <InGroup estimate={accuracy} format={asShare} />}
      />
    </>
  );
}

export function GradesView({ by }: ModelsSearch): ReactNode {
  const report = useApi("GET /api/projects/:project/reports/grades", { ...useProjectParams(), query: { by } }, "live");
  const { models, judges } = report;
  const doubt = gradesDoubt(report);
  const checked = models.filter(({ accuracy }) => accuracy.value !== null);
  return (
    <Frame
      headline={models.length === 0 ? undefined : gradesHeadline(report)}
      detail={describeGraded(report)}
      judged={report}
      download={{ kind: "grades", report }}
      controls={<Choice label="Grades of" name="by" value={report.by} options={judges} />}
    >
      {models.length === 0 && (
        <Empty icon={GraduationCap} title="No grades yet" actions={<GetVerdicts />}>
          Run a judge that grades single responses, or import scores. Prompts with a short reference answer are checked
          without a judge.
        </Empty>
      )}
      {doubt && <Notice>{doubt}</Notice>}
      <Grades
        comparisons={report.comparisons}
        models={models.filter(({ mean, failures }) => mean.value !== null || failures > 0)}
      />
      <ExactAnswers
        comparisons={report.accuracy_comparisons}
        models={checked.sort((one, other) => (other.accuracy.value ?? 0) - (one.accuracy.value ?? 0))}
      />
    </Frame>
  );
}
