import { useQueries } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Work } from "../../../shared/api/labelling.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { queryFor } from "../../lib/queries.ts";
import { loadInOrder } from "./media-loader.ts";

/** Fetches what these assignments will need, and returns the first one's rubric. */
export function useFetchedAhead(project: string, assignments: Work[]): Rubric | undefined {
  useEffect(() => loadInOrder(assignments), [assignments]);
  const rubrics = useQueries({
    queries: [...new Set(assignments.map(({ rubric_id }) => rubric_id))].map((id) => ({
      ...queryFor("GET /api/projects/:project/rubrics/:id", { params: { project, id } }),
      staleTime: Number.POSITIVE_INFINITY,
      // Never evicted, because revising an answer while offline needs its rubric.
      gcTime: Number.POSITIVE_INFINITY,
      retry: true,
      retryDelay: 1500,
    })),
  });
  return rubrics[0]?.data;
}
