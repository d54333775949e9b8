import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { ArrowLeft, ArrowRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { PairDetail } from "../../../shared/api/pairs.ts";
import type { ProjectDetail } from "../../../shared/api/projects.ts";
import type { Side } from "../../../shared/scales.ts";
import { figure } from "../../../shared/wording/numbers.ts";
import { Comparison } from "../../content/comparison.tsx";
import { useViewer } from "../../content/viewer.ts";
import { ApiError } from "../../lib/api.ts";
import { useApi, useLatest, useProjectParams } from "../../lib/queries.ts";
import { Button, buttonStyle } from "../../ui/button.tsx";
import { Badge, Page } from "../../ui/page.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { useFirst } from "../../ui/show-more.tsx";
import { LabelMessages } from "../feedback/label-messages.tsx";
import { RevealPair } from "../feedback/reveal.tsx";
import { LabelCard, SIDES_SHOWN } from "./label-card.tsx";
import type { Change } from "./last-change.tsx";
import { Adjudicate, KnownAnswerDialog } from "./pair-actions.tsx";
import { Ratings } from "./ratings.tsx";
import { reasonFor, SET_NAMES, USE_NAMES } from "./stages.tsx";
import { Verdicts } from "./verdicts.tsx";

function groundsOf({ decision, from_grades, imported_as_gold }: PairDetail): string {
  if (decision) return ", by adjudication";
  if (from_grades) return ", by people's grades";
  return imported_as_gold ? ", as imported" : "";
}

function headlineOf(pair: PairDetail, project: ProjectDetail): string {
  const { stage, winner } = pair;
  if (pair.reported) return "Reported: out of gold and of the queue until you look";
  if (stage === "gold") return `Gold: ${winner?.toUpperCase()} wins${groundsOf(pair)}`;
  const reason = reasonFor(stage, { ...project, adaptive: false, labels_per_pair: pair.label_target });
  return `${SET_NAMES[stage].replace(/: (.*)/, " ($1)")}: ${reason.charAt(0).toLowerCase()}${reason.slice(1)}`;
}

function factsOf(pair: PairDetail): string {
  const selected = `${pair.audit ? "drawn for the audit, " : ""}chance of going to people ${figure(pair.selection_probability, "share")}`;
  return [
    pair.id,
    pair.task,
    pair.category,
    pair.source,
    pair.chosen &&
      !pair.imported_as_gold &&
      `the file's answer is ${pair.chosen === "tie" ? "a tie" : pair.chosen.toUpperCase()}`,
    pair.stage === "easy" && selected,
    pair.known && `${USE_NAMES[pair.known.use].toLowerCase()} pair, with the answer ${pair.known.winner.toUpperCase()}`,
    pair.names_model && "a response names its own model, so annotators were not blind",
    pair.missing_media && "never queued, because media are missing",
  ]
    .filter(Boolean)
    .join(" · ");
}

export function PairPage(): ReactNode {
  const from = "/signed-in/projects/$project/pairs/$number";
  const inProject = useProjectParams();
  const params = { ...inProject.params, number: Number(useParams({ from }).number) };
  // The server would blame a field called "number", which is nowhere on the page.
  if (!Number.isSafeInteger(params.number) || params.number < 1)
    throw new ApiError(404, "This project has no such pair.");
  const filter = useSearch({ from });
  const project = useApi("GET /api/projects/:project", inProject);
  const pair = useApi("GET /api/projects/:project/pairs/:number", { params });
  const feedback = useLatest("GET /api/projects/:project/pairs/:number/feedback", { params }).data;
  const following = useLatest("GET /api/projects/:project/pairs", {
    ...inProject,
    query: { ...filter, after: pair.number },
  });
  const next = following.isPlaceholderData ? undefined : following.data?.pairs[0];
  const navigate = useNavigate();
  const [marking, setMarking] = useState(false);
  const goOn = async (change: Change, isFinished: boolean): Promise<void> => {
    const way = { search: filter, state: { change } };
    const open = (number: number) =>
      ({ ...way, to: "/projects/$project/pairs/$number", params: { ...params, number: String(number) } }) as const;
    if (!isFinished || filter.set !== "to_review")
      return navigate({ ...open(pair.number), replace: true, resetScroll: false });
    // Read again, since another lead may have decided the pair that was next.
    const target = (await following.refetch()).data?.pairs[0];
    return target ? navigate(open(target.number)) : navigate({ ...way, to: "/projects/$project/pairs", ...inProject });
  };

  const { prompt, response_a: left, response_b: right, reference } = pair;
  const viewer = useViewer(useMemo(() => ({ prompt, left, right, reference }), [prompt, left, right, reference]));
  useShortcuts(viewer.shortcuts);
  const spotsOn = (side: Side) =>
    pair.labels.flatMap(({ current, evidence }) => (current ? evidence[side].map(({ spot }) => spot) : []));
  const currentFirst = pair.labels.toSorted((first, second) => Number(second.current) - Number(first.current));
  const [labels, moreLabels] = useFirst(currentFirst, 12, "mt-3");
  const counted = pair.labels.filter(({ current, excluded, withdrawn }) => current && !excluded && !withdrawn);
  const titleOf = (letter: string, model: string | null): string => (model ? `${letter} · ${model}` : letter);

  return (
    <Page
      name={`Pair ${pair.id}`}
      headline={headlineOf(pair, project)}
      detail={
        <span className="wrap-anywhere">
          {factsOf(pair)}
          {pair.batch && (
            <>
              {" · batch "}
              <PairsLink batch={pair.batch.name}>{pair.batch.name}</PairsLink>
              {pair.batch.held && pair.stage === "pending" && ", held"}
            </>
          )}
        </span>
      }
      actions={
        <>
          <Button variant="quiet" onClick={() => setMarking(true)}>
            {pair.known ? "Change the known answer" : "Use as a known answer"}
          </Button>
          <PairsLink {...filter} className={buttonStyle()}>
            <ArrowLeft size={14} aria-hidden />
            Pairs
          </PairsLink>
          {next && (
            <Link
              to="/projects/$project/pairs/$number"
              params={{ ...params, number: String(next.number) }}
              search={filter}
              className={buttonStyle()}
            >
              Next
              <ArrowRight size={14} aria-hidden />
            </Link>
          )}
        </>
      }
    >
      {pair.reports.length > 0 && (
        <div className={`flex items-center gap-3 rounded-lg px-4 py-3 ${pair.reported ? "bg-danger/10" : "border"}`}>
          <ul className="wrap-anywhere flex-1">
            {pair.reports.map(({ annotator, reason, shown, state }, place) => (
              <li key={place}>
                <b className="font-medium">Reported by {annotator}:</b> {reason}{" "}
                <span className="text-muted">({SIDES_SHOWN[shown]})</span>{" "}
                {state !== "open" && <Badge>{state === "closed" ? "Dealt with" : "Excluded"}</Badge>}
              </li>
            ))}
          </ul>
        </div>
      )}
      <div className={`flex flex-col ${viewer.fillsPanes ? "h-[56vh]" : "max-h-[56vh]"}`}>
        <Comparison
          viewer={viewer}
          titles={{ left: titleOf("A", pair.model_a), right: titleOf("B", pair.model_b) }}
          spots={{ left: spotsOn("a"), right: spotsOn("b") }}
        />
      </div>
      <section aria-label="Labels">
        <div className="mb-2 flex items-end justify-between gap-3">
          <h2 className="font-semibold">Labels</h2>
          {feedback && <RevealPair number={pair.number} feedback={feedback} decisionNote={pair.decision?.note ?? ""} />}
          {moreLabels && (
            <div className="w-56">
              <Ratings ratings={counted.map(({ rating }) => rating)} />
            </div>
          )}
        </div>
        {pair.labels.length === 0 && <p className="text-muted">Nobody has labelled this pair.</p>}
        <ul className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
          {labels.map((label) => (
            <LabelCard
              key={label.id}
              label={label}
              scale={project.scale}
              onReveal={(side, spot) => viewer.reveal(side === "a" ? "left" : "right", spot)}
            >
              <LabelMessages {...{ pair, label, feedback }} />
            </LabelCard>
          ))}
        </ul>
        {moreLabels}
      </section>
      {pair.verdicts.length > 0 && <Verdicts pair={pair} />}
      <Adjudicate pair={pair} filter={filter} onDone={goOn} />
      {marking && <KnownAnswerDialog pair={pair} onClose={() => setMarking(false)} />}
    </Page>
  );
}
