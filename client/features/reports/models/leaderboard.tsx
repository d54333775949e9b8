import type { ReactNode } from "react";
import type { ModelsReport } from "../../../../shared/api/models.ts";
import { groupBy } from "../../../../shared/group.ts";
import type { Estimate } from "../../../../shared/stats/estimate.ts";
import { hasNoClearGap } from "../../../../shared/wording/headlines.ts";
import { asElo, rankRange } from "../../../../shared/wording/models.ts";
import { formatCount } from "../../../../shared/wording/numbers.ts";
import { sentences } from "../../../../shared/wording/sentences.ts";
import { Axis, EstimateText, IntervalPlot, shareCell } from "../../../ui/figures.tsx";
import { Card } from "../../../ui/page.tsx";
import { PairsLink } from "../../../ui/pairs-link.tsx";
import { type Column, Table } from "../../../ui/table.tsx";
import { peoplesRankCell } from "./peoples-rank.tsx";

type Model = ModelsReport["models"][number];

const MIDDLE = 1000;
const STEP = 50;
/** If a smaller share of the models has an Elo rating, the plot shows win rates, since every model has one. */
const MIN_RATED_SHARE = 0.75;

function Unrated({ models }: { models: Model[] }): ReactNode {
  const unrated = groupBy(
    models.filter(({ elo }) => elo.value === null),
    ({ elo }) => elo.reason,
  );
  const named = ({ name, group, group_elo: { value } }: Model): string =>
    value === null ? name : `${name} (${asElo(value)} within group ${group})`;
  return (
    <dl className="flex flex-col gap-1 border-t px-4 py-3 empty:hidden">
      {[...unrated].map(([reason, own]) => (
        <div key={reason} className="wrap-anywhere">
          <dt className="inline">No Elo for {own.map(named).join(", ")}.</dt>{" "}
          <dd className="inline text-muted">{reason}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Leaderboard({ report: { models, prompts, style, by, opinion } }: { report: ModelsReport }): ReactNode {
  const rated = models.filter(({ elo }) => elo.value !== null);
  const plotsElo = rated.length >= MIN_RATED_SHARE * models.length;
  const ends = rated.flatMap(({ elo: { value, low, high } }) => [value, low, high]).filter((end) => end !== null);
  const reach = STEP * Math.max(1, ...ends.map((end) => Math.ceil(Math.abs(end - MIDDLE) / STEP)));
  const place = (point: number | null): number | null => (point === null ? null : 0.5 + (point - MIDDLE) / (2 * reach));
  const onTrack = (elo: Estimate): Estimate => ({
    ...elo,
    value: place(elo.value),
    low: place(elo.low),
    high: place(elo.high),
  });

  const elo: Column<Model> = {
    header: by === null ? "Elo" : "Judge's Elo",
    cell: (model) => <EstimateText estimate={model.elo} unit={asElo} />,
  };
  const winRate: Column<Model> = {
    header: by === null ? "Win rate" : "Judge's win rate",
    cell: ({ win_rate }) => shareCell(win_rate),
  };
  const showsRanges = models.some(({ rank_range }) => rank_range) && !hasNoClearGap(models);
  const note = [
    rated.length > 0
      ? `Bradley-Terry ratings${style ? " at equal length and style" : ""}: a lead of 100 wins 64% of votes, a tie being half a win.`
      : "Between any two models every vote went one way, which gives an order but no finite rating.",
    prompts > 1
      ? "Ranges are 95% intervals, with the prompt as the unit."
      : "There are no intervals, since they need at least two prompts.",
    showsRanges && "A model could take any rank that no clear gap rules out.",
    opinion?.people
      ? "People's ratings are a fit of their own, with a mean of 1000 over the models that they compared."
      : "",
  ];
  return (
    <Card title="Leaderboard" note={sentences(...note)}>
      <Table
        className="tabular-nums"
        rows={models}
        columns={[
          { header: "Rank", layout: "w-0", className: "text-muted", cell: ({ rank }) => rank ?? "–" },
          { header: "Model", kind: "name", cell: ({ name }) => name },
          plotsElo ? elo : winRate,
          {
            header: <Axis ticks={plotsElo ? [MIDDLE - reach, MIDDLE, MIDDLE + reach] : ["0%", "50%", "100%"]} />,
            layout: "w-1/4 min-w-44",
            cell: (model) => (
              <IntervalPlot estimate={plotsElo ? onTrack(model.elo) : model.win_rate} from={0} mark={0.5} />
            ),
          },
          showsRanges && {
            header: "Could rank",
            cell: (model) => rankRange(model) ?? "–",
          },
          Boolean(opinion?.people) && { header: "People's Elo", cell: peoplesRankCell },
          rated.length > 0 && (plotsElo ? winRate : elo),
          {
            header: "Won, tied, lost",
            className: "whitespace-nowrap",
            cell: ({ name, wins, ties, losses }) => (
              <PairsLink model={name}>{[wins, ties, losses].map(formatCount).join(" · ")}</PairsLink>
            ),
          },
        ]}
      />
      {rated.length > 0 && <Unrated models={models} />}
    </Card>
  );
}
