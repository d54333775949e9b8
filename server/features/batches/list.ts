import { and, count, eq, gt, sum } from "drizzle-orm";
import type { BatchList, BatchProgress, BatchView } from "../../../shared/api/batches.ts";
import type { ProjectTotals } from "../../../shared/api/reports.ts";
import { DAY_MS } from "../../../shared/dates.ts";
import { type Batch, batchesOf, settingsOf } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { readJob } from "../../core/staging/settle.ts";
import { totalsByBatch } from "../../core/state/tallies.ts";
import { only, type Reader } from "../../db/database.ts";
import { calibrationOf } from "./calibration.ts";
import { daysLate, labelsUntilDone, type OpenWork, recentPace } from "./forecast.ts";
import { stallsAmong } from "./stalled.ts";

const UNBATCHED = { id: 0, priority: 0, labelsPerPair: null, everyone: false, held: false };

const progressOf = ({ stages, ...totals }: ProjectTotals): BatchProgress => ({ ...totals, gold: stages.gold });

/** Only a pilot needs its pairs read. The running totals answer for any other batch. */
async function openPart(reader: Reader, batch: Batch, totals: ProjectTotals): Promise<Omit<OpenWork, "priority">> {
  if (batch.held) return { labels: 0, pairs: 0 };
  if (batch.openLimit === null) return { labels: totals.labels_left, pairs: totals.pairs_left };
  const { pairs } = reader.tables;
  const found = await reader
    .select({ labels: sum(pairs.labelsWanted), pairs: count() })
    .from(pairs)
    .where(and(eq(pairs.batchId, batch.id), eq(pairs.onHold, false), gt(pairs.labelsWanted, 0)));
  return { labels: Number(only(found).labels), pairs: only(found).pairs };
}

function stateOf({ held, openLimit }: Batch, progress: BatchProgress, open: OpenWork): BatchView["state"] {
  if (progress.pairs > 0 && progress.labels_left + progress.pairs_left === 0) return "finished";
  if (held) return "held";
  if (progress.pairs === 0) return "empty";
  return openLimit !== null && open.labels < progress.labels_left ? "pilot" : "open";
}

export async function listBatches(reader: Reader, project: Project): Promise<BatchList> {
  const now = Date.now();
  const totalsIn = await totalsByBatch(reader, project.id);
  const batches = await batchesOf(reader, project);
  const unfinished = [UNBATCHED, ...batches].filter(({ id, held }) => !held && totalsIn(id).labels_left > 0);
  const stalls = await stallsAmong(reader, project, unfinished);
  const surveyed = [];
  for (const batch of batches) {
    const totals = totalsIn(batch.id);
    const round = batch.everyone ? await calibrationOf(reader, project, batch) : null;
    const progress = { ...progressOf(totals), ...round?.left };
    const open = { priority: batch.priority, ...(round?.open ?? (await openPart(reader, batch, totals))) };
    const stalled = stalls.stalled.has(batch.id);
    surveyed.push({ batch, progress, open, stalled, annotators: round?.annotators ?? null });
  }

  const unbatched = progressOf(totalsIn(UNBATCHED.id));
  const rest = { priority: 0, labels: unbatched.labels_left, pairs: unbatched.pairs_left };
  const isRestStalled = stalls.stalled.has(UNBATCHED.id);
  const all = [rest, ...surveyed.map(({ open }) => open)];
  const pace = await recentPace(reader, project, now);
  const finishOf = (work: OpenWork, stalled: boolean): number | null =>
    pace && !stalled && !project.paused && work.labels > 0 ? Math.round(now + labelsUntilDone(work, all) / pace) : null;
  return {
    batches: surveyed.map(({ batch, progress, open, stalled, annotators }) => {
      const [state, finish] = [stateOf(batch, progress, open), finishOf(open, stalled)];
      const due = progress.pairs > 0 && state !== "finished" ? batch.due : null;
      return {
        ...settingsOf(batch),
        ...progress,
        state,
        study: batch.study ?? undefined,
        labels_open: open.labels,
        stalled,
        expected_finish: finish,
        // The end of a pilot says nothing of when the rest will be opened.
        days_late: due === null ? null : daysLate(due, state === "open" ? finish : null, now),
        annotators,
      };
    }),
    unbatched: { ...unbatched, stalled: isRestStalled, expected_finish: finishOf(rest, isRestStalled) },
    short_tasks: [...stalls.tasks].filter(Boolean).sort(),
    paused: project.paused,
    labels_per_day: pace && pace * DAY_MS,
    labels_per_pair: project.settings.labels_per_pair,
  };
}

export const batchListJob = readJob("batch-list", listBatches);
