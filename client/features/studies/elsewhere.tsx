// What other pages say of studies.
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { StudyList } from "../../../shared/api/studies.ts";
import type { StudyKind } from "../../../shared/stats/study/design.ts";
import { studyHeadline, studyQuestion } from "../../../shared/wording/studies.ts";
import { LIVE, queryFor, useProjectParams } from "../../lib/queries.ts";
import { StudyLink } from "../../ui/study-link.tsx";
import { StateBadge } from "./state-badge.tsx";

function AskLink({ children, ...search }: { question?: StudyKind; second?: string; children: string }): ReactNode {
  return (
    <Link to="/projects/$project/studies" {...useProjectParams()} search={search} className="link">
      {children}
    </Link>
  );
}

/** For a page with plain intervals, which a lead may be tempted to watch. `second` is the model to compare with. */
export function OneLook(question: { question: StudyKind; second?: string }): ReactNode {
  return (
    <p className="text-muted">
      These intervals are for one look: checked again and again, they can show a winner by chance. To watch until there
      is an answer, <AskLink {...question}>start a study</AskLink>.
    </p>
  );
}

const useStudies = (): StudyList | undefined =>
  useQuery({ ...queryFor("GET /api/projects/:project/studies", useProjectParams()), ...LIVE }).data;

/** A running study has queued its worst case, and usually stops long before. */
export const useMayStopEarly = (): boolean => useStudies()?.studies.some(({ state }) => state === "running") ?? false;

const MOST_SHOWN = 3;

/** For the Overview: the studies that have not been ended, or else the way to start one. */
export function OpenStudies(): ReactNode {
  const data = useStudies();
  if (!data) return null;
  const open = data.studies.filter(({ ended }) => !ended);
  if (open.length === 0) {
    const subjects = [data.models.length > 1 && "model", data.judges.length > 1 && "judge"].filter(Boolean);
    return (
      subjects.length > 0 && (
        <p className="text-muted">
          To learn which {subjects.join(" or ")} is better with few labels, <AskLink>start a study</AskLink>.
        </p>
      )
    );
  }
  return (
    <ul aria-label="Studies" className="card divide-y">
      {open.slice(0, MOST_SHOWN).map((study) => (
        <li key={study.name} className="flex items-baseline justify-between gap-3 px-4 py-2">
          <span className="wrap-anywhere min-w-0">
            <StudyLink name={study.name}>{studyQuestion(study)}</StudyLink>{" "}
            <span className="ml-1 font-medium">{studyHeadline(study)}.</span>
          </span>
          <StateBadge {...study} />
        </li>
      ))}
      {open.length > MOST_SHOWN && (
        <li className="px-4 py-2 text-muted">
          <AskLink>All studies</AskLink>
        </li>
      )}
    </ul>
  );
}
