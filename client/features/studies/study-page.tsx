import { Navigate, useSearch } from "@tanstack/react-router";
import { type ReactNode, Suspense } from "react";
import type { StudyReport } from "../../../shared/api/studies.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { sentences } from "../../../shared/wording/sentences.ts";
import { aboutCount, aboutHours, inPoints, studyHeadline, studyQuestion } from "../../../shared/wording/studies.ts";
import { oneOf, text, useAddress } from "../../lib/address.ts";
import { useApi, useProjectParams } from "../../lib/queries.ts";
import { dateTime } from "../../ui/amounts.tsx";
import { Button } from "../../ui/button.tsx";
import { DownloadReport } from "../../ui/download-report.tsx";
import { EstimateStat, Stat, Stats } from "../../ui/figures.tsx";
import { Page } from "../../ui/page.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { Order, Slices } from "./findings.tsx";
import { measureOf, Narrowing } from "./narrowing.tsx";
import { Notes } from "./notes.tsx";
import { DrawMore, EndStudy } from "./study-dialogs.tsx";

function Figures({ study }: { study: StudyReport }): ReactNode {
  const { labels, existing_labels, labels_to_go, hours_to_go, decision, state } = study;
  const { name, estimate, unit } = measureOf(study);
  const labelled = { study: study.name, set: "labelled", className: "" } as const;
  return (
    <Stats>
      <PairsLink {...labelled}>
        <EstimateStat {...{ name, estimate, unit }} />
      </PairsLink>
      <PairsLink {...labelled}>
        <Stat
          name="Labels"
          value={formatCount(labels)}
          note={
            existing_labels > 0
              ? `${formatCount(existing_labels)} from before the study`
              : "that count toward the answer"
          }
        />
      </PairsLink>
      {labels_to_go > 0 && !study.needs_prompts && (
        <Stat
          name={state === "running" ? "Still to go" : "An answer would take"}
          value={aboutHours(hours_to_go)}
          note={`of work, for about ${plural(aboutCount(labels_to_go), "label")}`}
        />
      )}
      {decision && !decision.undone && (
        <Stat name="Decided after" value={plural(decision.labels, "label")} note={dateTime(decision.at)} />
      )}
    </Stats>
  );
}

function Undone({ study }: { study: StudyReport }): ReactNode {
  const { decision } = study;
  if (!decision?.undone) return null;
  return (
    <p role="status" className="wrap-anywhere rounded-md bg-danger/10 px-3 py-2">
      <strong className="font-medium text-danger">The answer of {dateTime(decision.at)} no longer stands.</strong>{" "}
      {decision.undone}
    </p>
  );
}

function Study({ name }: { name: string }): ReactNode {
  const query = { name };
  const study = useApi("GET /api/projects/:project/reports/study", { ...useProjectParams(), query }, "live");
  const [dialog, open] = useAddress<"more" | "end" | null>("dialog", null, oneOf(["more", "end"]));
  const canDraw = study.labels_available < study.labels_to_go && !study.ended;
  return (
    <Page
      name={study.name}
      headline={studyHeadline(study)}
      detail={
        <span className="wrap-anywhere">
          {sentences(
            studyQuestion(study),
            `The study “${study.name}” began on ${dateTime(study.created_at)}, with a margin of ${inPoints(study.margin)}.`,
            study.max_labels !== null && `It asks for ${plural(study.max_labels, "label")} at most.`,
            study.ended && "It has been ended.",
          )}
        </span>
      }
      actions={
        <>
          {canDraw && (
            <Button variant={study.state === "exhausted" ? "primary" : "plain"} onClick={() => open("more")}>
              Draw more pairs…
            </Button>
          )}
          {!study.ended && <Button onClick={() => open("end")}>End…</Button>}
        </>
      }
    >
      <Undone study={study} />
      <Notes notes={study.notes} />
      <Figures study={study} />
      <Order study={study} />
      <Suspense>
        <Narrowing study={study} />
      </Suspense>
      <Slices study={study} by="criterion" />
      <Slices study={study} by="category" />
      <div className="flex flex-wrap gap-x-8">
        <DownloadReport kind="study" report={study} query={query} />
        {study.decision && (
          <DownloadReport kind="study" tables={["labels"]} query={query}>
            The labels that decided it
          </DownloadReport>
        )}
      </div>
      {dialog === "more" && canDraw && <DrawMore study={study} onClose={() => open(null)} />}
      {dialog === "end" && !study.ended && <EndStudy study={study} onClose={() => open(null)} />}
    </Page>
  );
}

export function StudyPage(): ReactNode {
  const here = useProjectParams();
  const name = text(useSearch({ strict: false }).name);
  return name ? <Study key={name} name={name} /> : <Navigate to="/projects/$project/studies" {...here} replace />;
}
