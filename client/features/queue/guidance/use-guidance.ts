import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import type { Guidance } from "../../../../shared/api/feedback.ts";
import type { Work } from "../../../../shared/api/labelling.ts";
import type { Rubric } from "../../../../shared/rubric.ts";
import { api } from "../../../lib/api.ts";
import { queryClient, queryFor } from "../../../lib/queries.ts";
import type { Queue } from "../queue.ts";

const POLL_MS = 30_000;

export interface GuidanceState {
  guidance: Guidance | undefined;
  unreadMessages: number;
  /** Whether the first piece of work may be shown. */
  isClear: boolean;
  /** The id of the rubric version to read first. */
  due: number | undefined;
  acknowledge(id: number, rubric: Rubric): Promise<void>;
  refresh(): void;
}

/**
 * A new version of a rubric that the person knows is due between any two pieces of work, whatever their task. If it came
 * only before work under it, it could announce a hidden check from a task that is otherwise finished. It waits while
 * work under an earlier version is still loaded, because that work is stamped with the earlier one.
 */
function dueBefore(queued: Work[], { acknowledged, unread }: Guidance): number | undefined {
  const own = queued[0]?.rubric_id;
  if (!acknowledged.some(({ id }) => id === own)) return own;
  return unread.find(({ name }) => {
    const earlier = acknowledged.filter((each) => each.name === name);
    return earlier.length > 0 && !earlier.some(({ id }) => queued.some(({ rubric_id }) => rubric_id === id));
  })?.id;
}

/** It is asked for together with the first work, so that it costs the first load no round trip. */
export function useGuidance({ project, outbox, state }: Queue, queued: Work[]): GuidanceState {
  const request = { params: { project }, asUser: outbox.userId };
  const query = queryFor("GET /api/projects/:project/guidance", request);
  const { data, refetch } = useQuery({
    ...query,
    enabled: !state.error,
    refetchInterval: POLL_MS,
    retry: true,
    retryDelay: 1500,
  });
  // Work that is on screen is never interrupted.
  const shown = useRef<string>(undefined);
  const next = queued[0] && `${queued[0].id} ${queued[0].rubric_id}`;
  const due = data && next !== shown.current ? dueBefore(queued, data) : undefined;
  const isClear = data !== undefined && due === undefined;
  if (isClear) shown.current = next;

  return {
    guidance: data,
    unreadMessages: data?.unread_messages ?? 0,
    isClear,
    due,
    refresh: () => void refetch(),
    async acknowledge(id, { name, version }) {
      await api("POST /api/projects/:project/rubrics/:id/acknowledge", { ...request, params: { project, id } });
      await queryClient.cancelQueries(query);
      queryClient.setQueryData(
        query.queryKey,
        (old) =>
          old && {
            ...old,
            acknowledged: [...old.acknowledged, { id, name, version }],
            unread: old.unread.filter((each) => each.id !== id),
          },
      );
    },
  };
}
