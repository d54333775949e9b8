import { and, eq, getTableColumns, inArray } from "drizzle-orm";
import { revisionColumnsOf, WORK } from "../../core/answers/labels.ts";
import { idsOf, lookUp, responseIdsOf, type ScannedPair } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import { TERMS } from "../../core/staging/batch-terms.ts";
import { isPublished } from "../../core/staging/published.ts";
import { among, picked, type Reader } from "../../db/database.ts";
import type { Drawn } from "../../db/schema/studies.ts";
import type { Study } from "./studies.ts";
import { type Contest, canBeAsked, LABEL_FACTS, type StudyLabel, VOTE_FACTS, type Vote, votesOn } from "./votes.ts";

const PAGE_SIZE = 2000;
const FIELDS = [
  ...VOTE_FACTS,
  ...TERMS,
  "id",
  "changeId",
  "externalId",
  "responseAId",
  "responseBId",
  "task",
  "reported",
  "labelCount",
  "easySide",
] as const;

export interface DrawnPair extends Contest, Drawn {
  place: number;
  pair: Pick<ScannedPair, (typeof FIELDS)[number] | "unit" | "category">;
  /** Every revision, whether or not it counts. */
  rows: StudyLabel[];
  votes: Vote[];
  canBeAsked: boolean;
}

/** The study's pairs in its order, without any that an undone import or a correction has taken from it. */
export async function drawnPairs(reader: Reader, project: Project, study: Study): Promise<DrawnPair[]> {
  const { pairs, prompts, responses } = reader.tables;
  const drawn: DrawnPair[] = [];
  for (let start = 0; start < study.draw.length; start += PAGE_SIZE) {
    const entries = study.draw.slice(start, start + PAGE_SIZE);
    const ids = entries.map(({ pairId }) => pairId);
    const found = (await reader
      .select({ ...picked(getTableColumns(pairs), FIELDS), unit: prompts.unit, category: prompts.category })
      .from(pairs)
      .innerJoin(prompts, eq(prompts.id, pairs.promptId))
      .where(among(pairs.id, ids))) as unknown as DrawnPair["pair"][];
    const page = new Map(found.filter((pair) => isPublished(pair, project)).map((pair) => [pair.id, pair]));
    const labels = await revisionColumnsOf(reader, project, ids, LABEL_FACTS);
    const responseOf = lookUp(
      await reader
        .select({ id: responses.id, model: responses.model })
        .from(responses)
        .where(among(responses.id, study.kind === "judges" ? [] : responseIdsOf(found))),
    );
    const placeOf = (id: number): number => study.compared.indexOf(responseOf(id).model as string);
    entries.forEach((entry, at) => {
      const pair = page.get(entry.pairId);
      if (!pair) return;
      const [a, b] = study.kind === "judges" ? [0, 1] : [placeOf(pair.responseAId), placeOf(pair.responseBId)];
      const rows = labels.get(pair.id) ?? [];
      const fits = a >= 0 && b >= 0 && a !== b;
      drawn.push({
        ...entry,
        place: start + at,
        pair,
        prompt: pair.unit,
        a,
        b,
        rows,
        votes: fits ? votesOn(project, pair, rows) : [],
        canBeAsked: fits && canBeAsked(project, pair, rows),
      });
    });
  }
  return drawn;
}

/**
 * The first pair that waits for a vote and that nobody has been given. Only the pairs before it count: they are a fair
 * sample, whereas labels further on exist for reasons that the study does not know.
 */
export async function firstUnreached(reader: Reader, drawn: DrawnPair[]): Promise<DrawnPair | undefined> {
  const { assignments } = reader.tables;
  const waiting = drawn.filter(({ canBeAsked, rows, pair }) => canBeAsked && rows.length === 0 && !pair.reported);
  for (let start = 0; start < waiting.length; start += PAGE_SIZE) {
    const page = waiting.slice(start, start + PAGE_SIZE);
    const given = await reader
      .selectDistinct({ id: assignments.pairId })
      .from(assignments)
      .where(
        and(among(assignments.pairId, idsOf(page.map(({ pair }) => pair))), inArray(assignments.purpose, [...WORK])),
      );
    const reached = new Set(idsOf(given));
    const first = page.find(({ pairId }) => !reached.has(pairId));
    if (first) return first;
  }
  return undefined;
}
