import { useQueries, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Work } from "../../../shared/api/labelling.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { queryFor } from "../../lib/queries.ts";
import { loadInOrder } from "./media-loader.ts";

export const rubricQuery = (project: string, id: number) => ({
  ...queryFor("GET /api/projects/:project/rubrics/:id", { params: { project, id } }),
  staleTime: Number.POSITIVE_INFINITY,
  // Never evicted, because revising an answer while offline needs its rubric.
  gcTime: Number.POSITIVE_INFINITY,
  retry: true,
  retryDelay: 1500,
});

/** Fetches what these assignments will need, and returns the first one's rubric. */
export function useFetchedAhead(project: string, assignments: Work[]): Rubric | undefined {
  useEffect(() => loadInOrder(assignments), [assignments]);
  const rubrics = useQueries({
    queries: [...new Set(assignments.map(({ rubric_id }) => rubric_id))].map((id) => rubricQuery(project, id)),
  });
  return rubrics[0]?.data;
}

/** A screen's script loads as soon as work for it is fetched ahead, alongside that work's rubric. */
export function useScript<Module>(name: string, load: () => Promise<Module>, enabled: boolean): Module | undefined {
  return useQuery({
    queryKey: ["script", name],
    queryFn: load,
    enabled,
    staleTime: Number.POSITIVE_INFINITY,
    retry: true,
    retryDelay: 1500,
  }).data;
}
