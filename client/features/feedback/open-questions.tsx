import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { LIVE, queryFor, useProjectParams } from "../../lib/queries.ts";
import { Badge } from "../../ui/page.tsx";

/** The count beside the sidebar's entry. It shares its query with the page's first list. */
export function OpenQuestions(): ReactNode {
  const request = { ...useProjectParams(), query: { state: "open" as const, page: 1 } };
  const open = useQuery({ ...queryFor("GET /api/projects/:project/questions", request), ...LIVE }).data?.open;
  if (!open) return null;
  return (
    <span role="img" aria-label={`(${plural(open, "open question")})`} className="ml-auto">
      <Badge tone="gold">{formatCount(open)}</Badge>
    </span>
  );
}
