import { useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { JudgeScore } from "../../../../shared/api/judges.ts";
import { REJECTIONS } from "../../../../shared/api/runs.ts";
import { BIASES } from "../../../../shared/wording/judges.ts";
import { amount, figure, formatCount, plural } from "../../../../shared/wording/numbers.ts";
import { statusName } from "../../../../shared/wording/runs.ts";
import { ApiError } from "../../../lib/api.ts";
import { useApi, useProjectParams } from "../../../lib/queries.ts";
import { DownloadReport } from "../../../ui/download-report.tsx";
import { EstimateStat, Stats } from "../../../ui/figures.tsx";
import { IntervalChart, type IntervalRow } from "../../../ui/interval-chart.tsx";
import { Card, Page } from "../../../ui/page.tsx";
import { UnfairSample } from "../unfair-sample.tsx";
import { isBiased } from "./leaderboard.tsx";
import { Mistakes } from "./mistakes.tsx";

const STRENGTHS = ["No preference", "Slightly better", "Better", "Much better"];

const CONTRASTS: [name: string, key: keyof JudgeScore["bias"]][][] = [
  [
    ["The longer one wins", "accuracy_longer_wins"],
    ["The shorter one wins", "accuracy_shorter_wins"],
  ],
  [
    ["Images beat text", "accuracy_image_wins"],
    ["Text beats images", "accuracy_text_wins"],
  ],
  [
    ["Same model", "accuracy_same_model"],
    ["Different models", "accuracy_different_models"],
  ],
];

function headlineOf(judge: JudgeScore): string {
  const { name, accuracy, bias } = judge;
  if (accuracy.value === null) return `${name} has no score yet`;
  const above = (key: keyof typeof bias, fair: number): boolean => (bias[key].value ?? fair) > fair;
  const tastes: Partial<Record<keyof typeof bias, string>> = {
    picks_first: above("picks_first", 0.5) ? "the first response" : "the second response",
    lean_longer: above("lean_longer", 0) ? "longer answers" : "shorter answers",
    lean_images: above("lean_images", 0) ? "images" : "plain text",
    lean_own_model: above("lean_own_model", 0) ? "its own model" : "other models",
  };
  const favoured = BIASES.filter((each) => isBiased(judge, each)).map(({ key }) => tastes[key] ?? "");
  const leaning = favoured.length > 0 ? `, and favours ${new Intl.ListFormat("en-GB").format(favoured)}` : "";
  return `${name} agrees with gold ${figure(accuracy.value, "share")} of the time${leaning}`;
}

function Accuracies({ title, note, rows }: { title: string; note: string; rows: IntervalRow[] }): ReactNode {
  if (rows.filter(({ estimate }) => estimate.value !== null).length < 2) return null;
  return (
    <Card title={title} note={note}>
      <IntervalChart label={title} rows={rows} unit="share" mark={0.5} />
    </Card>
  );
}

export function JudgePage(): ReactNode {
  const here = useProjectParams();
  const { name, kind } = useSearch({ from: "/signed-in/projects/$project/judge" });
  const { scale } = useApi("GET /api/projects/:project", here);
  const report = useApi(
    "GET /api/projects/:project/reports/judges",
    { ...here, query: { release: undefined } },
    "live",
  );
  const judge = report.judges.find((each) => each.name === name && (kind ?? each.kind) === each.kind);
  if (!judge) throw new ApiError(404, "This project has no such judge.");

  const { bias, cost, samples } = judge;
  const known = BIASES.filter(({ key }) => bias[key].value !== null);
  const leans = known.filter(({ unit }) => unit === "points").map(({ key, name }) => ({ name, estimate: bias[key] }));
  const contrasts = CONTRASTS.filter((both) => both.every(([, key]) => bias[key].value !== null)).flat();
  const calls = Object.entries(judge.statuses).map(([status, count]) => `${formatCount(count)} ${statusName(status)}`);
  const facts = [
    `Version ${judge.version}.`,
    calls.length > 0 && `Calls: ${calls.join(", ")}.`,
    REJECTIONS.some((status) => judge.statuses[status]) &&
      "Calls that its server did not take count against its coverage, not its accuracy.",
    judge.asked_again > 0 && `It had another try at ${plural(judge.asked_again, "call")} that it had failed.`,
    cost !== null && `They cost ${amount(cost)}.`,
    judge.helped_filter && "It helped to choose the hard pairs, so it scores lower here than on all pairs.",
    judge.unscored && judge.accuracy.reason,
  ];
  return (
    <Page name={name} headline={headlineOf(judge)} detail={facts.filter(Boolean).join(" ")}>
      <UnfairSample report={report} />
      <Stats>
        <EstimateStat name="Accuracy" estimate={judge.accuracy} unit="share" />
        {judge.kind === "verdicts" && (
          <EstimateStat name="Both orders right" estimate={judge.both_orders_right} unit="share" />
        )}
        {samples > 1 && (
          <EstimateStat name={`Majority of ${samples} samples`} estimate={judge.majority_accuracy} unit="share" />
        )}
        {known
          .filter(({ unit }) => unit === "share")
          .map(({ key, name, unit }) => (
            <EstimateStat key={key} name={name} estimate={bias[key]} unit={unit} />
          ))}
      </Stats>

      {leans.length > 0 && (
        <Card title="Leans" note="How far above half it would pick that response if it won half of the pairs.">
          <IntervalChart label="Leans" rows={leans} unit="points" mark={0} />
        </Card>
      )}
      <div className="grid gap-5 empty:hidden lg:grid-cols-2 lg:*:last:odd:col-span-2">
        <Accuracies
          title="Accuracy by kind of pair"
          note="A gap between two neighbours is a blind spot."
          rows={contrasts.map(([name, key]) => ({ name, estimate: bias[key] }))}
        />
        <Accuracies
          title="Accuracy by strength"
          note="By how strongly people preferred the winner, on average."
          rows={judge.by_strength.map(({ strength, accuracy }) => ({
            name: (scale === "7" && STRENGTHS[strength]) || `Mean rating near ${strength}`,
            estimate: accuracy,
          }))}
        />
      </div>
      <Mistakes key={name} judge={name} scale={scale} />
      <DownloadReport kind="mistakes" query={{ by: name }}>
        Its mistakes
      </DownloadReport>
    </Page>
  );
}
