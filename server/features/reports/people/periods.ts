import { and, inArray, max, min, type SQL } from "drizzle-orm";
import { DAY_MS } from "../../../../shared/dates.ts";
import type { Project } from "../../../core/project/lock.ts";
import { publishedIn } from "../../../core/staging/published.ts";
import { only, type Reader } from "../../../db/database.ts";

const MINUTE_MS = 60_000;
const LENGTHS = [10 * MINUTE_MS, 60 * MINUTE_MS, 360 * MINUTE_MS, DAY_MS, 7 * DAY_MS, 28 * DAY_MS, 364 * DAY_MS];

/** The shortest round length that cuts the dated labels of all pairs, or of some, into at most `most` periods. */
export async function periodLength(reader: Reader, project: Project, most: number, where?: SQL): Promise<number> {
  const { labels, pairs } = reader.tables;
  const isOnThem = where && inArray(labels.pairId, reader.select({ id: pairs.id }).from(pairs).where(where));
  const { first, last } = only(
    await reader
      .select({ first: min(labels.createdAt), last: max(labels.createdAt) })
      .from(labels)
      .where(and(publishedIn(labels, project), isOnThem)),
  );
  return LENGTHS.find((length) => ((last ?? 0) - (first ?? 0)) / length < most) ?? 364 * DAY_MS;
}

export const periodStart = (at: number, length: number): number => Math.floor(at / length) * length;
