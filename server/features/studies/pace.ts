import { and, desc, eq } from "drizzle-orm";
import { mean } from "simple-statistics";
import { DEFAULT_MAX_MINUTES } from "../../../shared/wording/work.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Reader } from "../../db/database.ts";

const LATEST_LABELS = 500;
const FEWEST_TIMED = 10;
const ASSUMED_SECONDS = 60;

export interface LabelPace {
  seconds: number;
  isMeasured: boolean;
  hoursFor(labels: number): number;
}

/** The working time that a label takes here. As in the work report, a screen that was left open counts only so long. */
export async function labelPace(reader: Reader, project: Project): Promise<LabelPace> {
  const { labels } = reader.tables;
  const latest = await reader
    .select({ seconds: labels.seconds })
    .from(labels)
    .where(and(eq(labels.projectId, project.id), eq(labels.changeId, 0)))
    .orderBy(desc(labels.id))
    .limit(LATEST_LABELS);
  const times = latest.flatMap(({ seconds }) => (seconds === null ? [] : Math.min(seconds, DEFAULT_MAX_MINUTES * 60)));
  const isMeasured = times.length >= FEWEST_TIMED;
  const seconds = isMeasured ? mean(times) : ASSUMED_SECONDS;
  return { seconds, isMeasured, hoursFor: (count) => (count * seconds) / 3600 };
}
