import { and, asc, count, eq, gt, lte, type SQL } from "drizzle-orm";
import type { PairDetail, PairFacts, PairFilter, PairList } from "../../../shared/api/pairs.ts";
import type { Stage } from "../../../shared/consensus.ts";
import type { Side } from "../../../shared/scales.ts";
import { labelsOfPairs } from "../../core/answers/labels.ts";
import { idsOf, lookUp, responseIdsOf } from "../../core/content/scan.ts";
import { type Batch, batchesOf } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { readJob } from "../../core/staging/settle.ts";
import { type Pair, pairColumns } from "../../core/state/pair-state.ts";
import { among, only, type Reader } from "../../db/database.ts";
import type { Row } from "../../db/schema/index.ts";
import { matching } from "./conditions.ts";

const PAGE_SIZE = 50;

type Names = Record<Side, { model: string | null }> & { prompt: Pick<Row<"prompts">, "task" | "category"> };

export function factsOf(pair: Pair, { prompt, a, b }: Names): PairFacts {
  return {
    number: pair.id,
    id: pair.externalId,
    task: prompt.task,
    category: prompt.category,
    model_a: a.model,
    model_b: b.model,
    stage: pair.stage as Stage,
    outcome: pair.outcome,
    winner: pair.winner,
    imported_as_gold: pair.importedAsGold,
    adjudicated: pair.decision !== null,
    known_use: pair.knownUse,
    names_model: pair.namesModel,
    audit: pair.stage === "easy" && pair.drawn === true,
    reported: pair.reported,
    missing_media: pair.missingMedia,
  };
}

export function batchOf({ batchId, onHold, spare, labelCount }: Pair, batches: Batch[]): PairDetail["batch"] {
  const batch = batches.find(({ id }) => id === batchId);
  return batch ? { name: batch.name, held: onHold || (spare && labelCount === 0) } : null;
}

async function listPairs(reader: Reader, project: Project, { filter }: { filter: PairFilter }): Promise<PairList> {
  const { pairs, prompts, responses } = reader.tables;
  const { task, category, excerpt } = prompts;
  const wanted = await matching(reader, project, filter);
  const withPrompt = eq(prompts.id, pairs.promptId);
  const { after = 0 } = filter;
  const found = await reader
    .select({ ...pairColumns(reader.tables), task, category, excerpt })
    .from(pairs)
    .innerJoin(prompts, withPrompt)
    .where(and(wanted, gt(pairs.id, after)))
    .orderBy(asc(pairs.id))
    .limit(PAGE_SIZE + 1);
  // Only what lies before and beyond these rows is counted, so that a search reads each pair once.
  const countOf = async (range: SQL): Promise<number> =>
    only(await reader.select({ count: count() }).from(pairs).innerJoin(prompts, withPrompt).where(and(range, wanted)))
      .count;
  const following = found[PAGE_SIZE];
  const before = after > 0 ? await countOf(lte(pairs.id, after)) : 0;
  const beyond = following ? await countOf(gt(pairs.id, following.id)) : 0;

  const page = found.slice(0, PAGE_SIZE);
  const { id, model } = responses;
  const named = lookUp(
    await reader
      .select({ id, model })
      .from(responses)
      .where(among(id, responseIdsOf(page))),
  );
  const labels = await labelsOfPairs(reader, project, idsOf(page));
  const batches = await batchesOf(reader, project);
  return {
    pairs: page.map((pair) => ({
      ...factsOf(pair, { prompt: pair, a: named(pair.responseAId), b: named(pair.responseBId) }),
      excerpt: pair.excerpt,
      batch: batchOf(pair, batches),
      ratings: (labels.get(pair.id) ?? []).map(({ rating }) => rating),
    })),
    total: before + found.length + beyond,
    next: following ? (page.at(-1)?.id ?? null) : null,
  };
}

export const pairListJob = readJob("pair-list", listPairs);
