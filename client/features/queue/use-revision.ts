import { useEffect, useEffectEvent, useState } from "react";
import { LABEL_CLOSED } from "../../../shared/answer.ts";
import type { LabelBody, SlateBody, Work } from "../../../shared/api/labelling.ts";
import { type ApiError, api } from "../../lib/api.ts";
import { leaveField } from "./fields.ts";
import { TIMEOUT_MS } from "./outbox.ts";
import type { Queue } from "./queue.ts";
import type { EarlierAnswer } from "./use-draft.ts";
import { isSlate, scaleOf } from "./work.ts";

/** How long to wait for the server, when this page has a copy to fall back on. */
const FALLBACK_AFTER_MS = 2000;

export interface Revision extends EarlierAnswer {
  assignment: Work;
}

export interface Revising {
  revision: Revision | null;
  error: string | null;
  open(id: string | undefined): Promise<void>;
  close(): void;
}

/** Builds a revision from an answer that this browser has sent or still holds in its outbox. */
function revisionOf(assignment: Work, body: LabelBody | SlateBody): Revision {
  // Drop the rating if the scale has changed since. For rankings and grades both scales are undefined.
  const { seconds = 0, submission_id: id = "", revises: _, scale, ...sent } = body as LabelBody;
  const answer = scale === scaleOf(assignment) ? sent : { ...sent, rating: null };
  return { assignment, seconds, answer, madeOn: id, saved: { id, answer } };
}

/** The server is asked first, since another browser may have revised it. Offline, this page's own copy will do. */
async function read({ recent, outbox, drafts }: Queue, id: string): Promise<Revision | null> {
  const [work, last] = [recent.workOf(id), recent.answers().find(({ item }) => item.assignment === id)];
  const isRefused = last?.item.refusal !== undefined;
  const isWaiting = last?.deliveredAt === null && !isRefused;
  const copy = work && last && !isRefused ? revisionOf(work, last.body) : null;
  if (copy && (isWaiting || outbox.state.connection !== "online")) return copy;

  const own = await api("GET /api/assignments/:assignment", {
    params: { assignment: id },
    asUser: outbox.userId,
    signal: AbortSignal.timeout(copy ? FALLBACK_AFTER_MS : TIMEOUT_MS),
  }).catch((error: ApiError) => (copy && (error.isTransient || error.status === 401) ? null : Promise.reject(error)));
  if (!own) return copy;
  if (own.final) {
    drafts.discard(id);
    const isTest = !isSlate(own.assignment) && own.assignment.round?.kind === "test";
    throw new Error(isTest ? "The test is over, so its answers cannot be changed." : LABEL_CLOSED);
  }
  const { assignment, answer, submission_id, seconds } = own;
  const saved = answer && submission_id !== null ? { id: submission_id, answer } : null;
  if (last && isWaiting) return revisionOf(assignment, last.body);
  if (last && isRefused) return { ...revisionOf(assignment, last.body), madeOn: last.body.revises, saved };
  return saved && { assignment, answer: saved.answer, madeOn: saved.id, seconds: seconds ?? 0, saved };
}

/** Opens and closes one of the user's earlier answers for revision. */
export function useRevision(queue: Queue): Revising {
  const [revision, setRevision] = useState<Revision | null>(null);
  const [error, setError] = useState<string | null>(null);

  const revising: Revising = {
    revision,
    error,
    async open(id) {
      if (id === undefined) return;
      try {
        setRevision(await read(queue, id));
        setError(null);
        leaveField();
      } catch (failure) {
        setError((failure as Error).message);
        setTimeout(() => setError(null), 4000);
      }
    },
    close() {
      if (revision) queue.drafts.discard(revision.assignment.id);
      setRevision(null);
    },
  };

  // A revision that was under way when the page closed opens again.
  const resume = useEffectEvent(() => revising.open(queue.drafts.latestStarted((draft) => draft.revises)?.assignment));
  useEffect(() => void resume(), []);
  return revising;
}
