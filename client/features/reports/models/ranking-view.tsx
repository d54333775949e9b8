import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { ModelsReport } from "../../../../shared/api/models.ts";
import { groupBy } from "../../../../shared/group.ts";
import type { RankingPart } from "../../../../shared/ranking-parts.ts";
import { describeContradiction, rankingDoubt, rankingHeadline } from "../../../../shared/wording/headlines.ts";
import { asElo, asEloGap, describeBasis, STYLE_NAMES, turnName } from "../../../../shared/wording/models.ts";
import { useApi, useProjectParams } from "../../../lib/queries.ts";
import { Axis, EstimateText, IntervalPlot } from "../../../ui/figures.tsx";
import { Checkbox } from "../../../ui/form.tsx";
import { Card, Notice } from "../../../ui/page.tsx";
import { PairsLink } from "../../../ui/pairs-link.tsx";
import { Table } from "../../../ui/table.tsx";
import { GapTable } from "../gap-table.tsx";
import { Breakdown, InGroup, MODELS_COMPARED } from "./figures.tsx";
import { Frame, NoVotes, useChoices, VotesOf } from "./frame.tsx";
import { Leaderboard } from "./leaderboard.tsx";
import type { ModelsSearch } from "./search.ts";
import { WinMatrix } from "./win-matrix.tsx";

/** The rest are in the download. */
const CONTRADICTIONS_SHOWN = 2;

const PART_NAMES: Record<RankingPart, string> = {
  leaderboard: "Leaderboard",
  matrix: "Win matrix",
  correlations: "Judges against people",
  by_task: "By task",
  by_category: "By category",
  by_turn: "By turn",
};

/** Each part is computed only when it is opened, since on a large project they take longer than the leaderboard. */
function Parts({ parts }: Pick<ModelsReport, "parts">): ReactNode {
  const [[{ by, assist, style, part: asked }], here] = [useChoices(), useProjectParams()];
  const chosen = parts.find((part) => part === asked) ?? "leaderboard";
  return (
    <nav aria-label="Parts of the ranking" className="flex flex-wrap gap-x-5 border-b">
      {parts.map((part) => (
        <Link
          key={part}
          to="/projects/$project/models"
          {...here}
          search={{ by, assist, style, part: part === "leaderboard" ? undefined : part }}
          activeOptions={{ explicitUndefined: true }}
          resetScroll={false}
          className={`-mb-px border-b-2 py-1.5 font-medium ${part === chosen ? "border-ink" : "border-transparent text-muted hover:text-ink"}`}
        >
          {PART_NAMES[part]}
        </Link>
      ))}
    </nav>
  );
}

function StyleEffects({ style }: Pick<ModelsReport, "style">): ReactNode {
  const known = style?.filter(({ effect }) => effect.value !== null);
  if (!known) return null;
  return (
    <Card
      title="What style is worth"
      note={
        known.length > 0
          ? "The Elo points that a typical lead in each gives a response, whichever model wrote it. They are taken out of the ratings."
          : "Nothing was taken out: no rated models differ in length, Markdown or number of images."
      }
    >
      <dl className="flex flex-wrap gap-x-12 gap-y-3 px-4 pb-3 empty:hidden">
        {known.map(({ name, effect }) => (
          <div key={name}>
            <dt className="text-muted">{STYLE_NAMES[name]}</dt>
            <dd>
              <EstimateText estimate={effect} unit={asEloGap} />
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

function EloBy({
  field,
  models,
  slices,
}: {
  field: "task" | "category" | "turn";
  models: ModelsReport["models"];
  slices: ModelsReport["by_task"];
}): ReactNode {
  const placed = slices
    .flatMap(({ name, models }) => models.map((own) => ({ name, own })))
    .filter(({ own }) => own.elo.value !== null || own.rank !== null);
  const byModel = groupBy(placed, ({ own }) => own.name);
  return (
    <Breakdown
      title={`Elo by ${field}`}
      note="Each group is ranked on its own, with a mean of 1000. A model with no finite rating there has its rank. Gaps within a group are not tested."
      rows={models}
      groupsOf={({ name }) => byModel.get(name) ?? []}
      fewestGroups={1}
      heading={(name) => (field === "turn" ? name : <PairsLink {...{ [field]: name }}>{name}</PairsLink>)}
      cell={({ own }) => {
        if (own.elo.value === null && own.rank !== null)
          return (
            <span title={own.elo.reason} className="whitespace-nowrap text-muted">
              rank {own.rank}
            </span>
          );
        return <InGroup estimate={own.elo} format={asElo} />;
      }}
    />
  );
}

function Correlations({ correlations }: Pick<ModelsReport, "correlations">): ReactNode {
  const [[{ style }], here] = [useChoices(), useProjectParams()];
  if (correlations.length === 0)
    return <Notice>People have ranked no models yet, so there is nothing to compare the judges with.</Notice>;
  return (
    <Card
      title="Do judges rank the models as people do?"
      note="Rank correlation with people's ranking, over the models in both: 1 is the same order."
    >
      <Table
        rows={correlations}
        whyEmpty={({ spearman }) => spearman.value === null && spearman.reason}
        columns={[
          {
            header: "Judge",
            kind: "name",
            cell: ({ judge }) => (
              <Link to="/projects/$project/models" {...here} search={{ by: judge, style }} className="link">
                {judge}
              </Link>
            ),
          },
          { header: "Spearman", cell: ({ spearman }) => <EstimateText estimate={spearman} unit="coefficient" /> },
          {
            header: <Axis ticks={["-1", "0", "+1"]} />,
            layout: "w-1/3",
            cell: ({ spearman }) => <IntervalPlot estimate={spearman} from={-1} mark={0} />,
          },
          { header: "Kendall", cell: ({ kendall }) => <EstimateText estimate={kendall} unit="coefficient" /> },
        ]}
      />
    </Card>
  );
}

function Part({ part, report }: { part: RankingPart; report: ModelsReport }): ReactNode {
  const { models, by_task, by_category, by_turn } = report;
  switch (part) {
    case "leaderboard":
      return (
        <>
          <StyleEffects style={report.style} />
          <Leaderboard report={report} />
          <GapTable
            title="Model against model"
            rowsName="Model"
            measured="in Elo points"
            comparisons={report.comparisons}
            unit={asEloGap}
            most={MODELS_COMPARED}
          />
        </>
      );
    case "matrix":
      return <WinMatrix report={report} />;
    case "correlations":
      return <Correlations correlations={report.correlations} />;
    case "by_task":
      return <EloBy field="task" models={models} slices={by_task} />;
    case "by_category":
      return <EloBy field="category" models={models} slices={by_category} />;
    case "by_turn":
      return (
        <EloBy field="turn" models={models} slices={by_turn.map((own) => ({ ...own, name: turnName(own.turn) }))} />
      );
  }
}

export function RankingView({ by, assist, style, part = "leaderboard" }: ModelsSearch): ReactNode {
  const [chosen, change] = useChoices();
  const query = { by, assist, style: style && "true", part };
  const report = useApi("GET /api/projects/:project/reports/models", { ...useProjectParams(), query }, "live");
  const { models, parts } = report;
  if (models.length === 0) {
    return (
      <Frame controls={<VotesOf basis={report} />}>
        <NoVotes title="No ranking yet" basis={report} />
      </Frame>
    );
  }
  const shown = parts.includes(part) ? part : "leaderboard";
  const tables = [...new Set([shown, ...parts])].map((each) => (each === "matrix" ? "win_matrix" : each));
  const further = (["style", "comparisons", "contradictions"] as const).filter((each) => report[each]?.length);
  const doubt = rankingDoubt(report);
  const controls = (
    <>
      <Checkbox
        label="Control for length and style"
        checked={chosen.style === true}
        onChange={({ target }) => change({ style: target.checked || undefined })}
      />
      <VotesOf basis={report} />
    </>
  );
  return (
    <Frame
      headline={rankingHeadline(report)}
      detail={describeBasis(report)}
      basis={report}
      judged={report}
      download={{ kind: "models", tables: [...tables, ...further] }}
      controls={controls}
    >
      {doubt && <Notice>{doubt}</Notice>}
      {report.contradictions.slice(0, CONTRADICTIONS_SHOWN).map((found) => (
        <Notice
          key={`${found.winner} ${found.loser}`}
          action={
            <PairsLink model={found.winner} against={found.loser}>
              See their pairs
            </PairsLink>
          }
        >
          {describeContradiction(found)}
        </Notice>
      ))}
      <Parts parts={parts} />
      <Part part={shown} report={report} />
    </Frame>
  );
}
