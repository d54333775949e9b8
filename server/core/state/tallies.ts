// Running counts for each batch and stage, so that a project's summary costs the same at any size.
import { eq, sql } from "drizzle-orm";
import type { ProjectTotals } from "../../../shared/api/reports.ts";
import { STAGES } from "../../../shared/consensus.ts";
import { entryOf, groupBy } from "../../../shared/group.ts";
import { param, placeholders, prepared, type Reader, type Transaction } from "../../db/database.ts";
import type { Row } from "../../db/schema/index.ts";

const COUNTS = ["pairs", "labels", "labelsLeft", "pairsLeft"] as const;
type Counts = Record<(typeof COUNTS)[number], number>;
type Tally = Omit<Row<"tallies">, "projectId">;
type Counted = Pick<Row<"pairs">, "batchId" | "stage" | "labelCount" | "labelsWanted">;

const addToTally = prepared((tx: Transaction) => {
  const { tallies } = tx.tables;
  return tx
    .insert(tallies)
    .values(placeholders(["projectId", "batchId", "stage", ...COUNTS]))
    .onConflictDoUpdate({
      target: [tallies.projectId, tallies.batchId, tallies.stage],
      set: Object.fromEntries(COUNTS.map((name) => [name, sql`${tallies[name]} + ${param(name)}`])),
    })
    .prepare("add_to_tally");
});

/** Call it in the transaction that changes the pairs from `before` to `after`. */
export async function retally(tx: Transaction, projectId: number, before: Counted[], after: Counted[]): Promise<void> {
  const moves = new Map<string, Tally>();
  for (const [pairs, sign] of [
    [before, -1],
    [after, 1],
  ] as const) {
    for (const { batchId, stage, labelCount, labelsWanted } of pairs) {
      if (stage === null) continue;
      const move = entryOf(moves, `${batchId} ${stage}`, () => ({
        batchId: batchId ?? 0,
        stage,
        pairs: 0,
        labels: 0,
        labelsLeft: 0,
        pairsLeft: 0,
      }));
      move.pairs += sign;
      move.labels += sign * labelCount;
      move.labelsLeft += sign * labelsWanted;
      move.pairsLeft += sign * Math.sign(labelsWanted);
    }
  }
  for (const move of moves.values())
    if (COUNTS.some((name) => move[name] !== 0)) await tx.sendAhead(addToTally(tx).execute({ projectId, ...move }));
}

const talliesOf = (reader: Reader, projectId: number): Promise<Tally[]> =>
  reader.select().from(reader.tables.tallies).where(eq(reader.tables.tallies.projectId, projectId));

function sumOf(rows: Tally[]): ProjectTotals {
  const total = (name: keyof Counts, of = rows): number => of.reduce((sum, row) => sum + row[name], 0);
  const byStage = groupBy(rows, ({ stage }) => stage);
  return {
    pairs: total("pairs"),
    labels: total("labels"),
    labels_left: total("labelsLeft"),
    pairs_left: total("pairsLeft"),
    stages: Object.fromEntries(
      STAGES.map((stage) => [stage, total("pairs", byStage.get(stage) ?? [])]),
    ) as ProjectTotals["stages"],
  };
}

/** Of the whole project, or of one batch. The pairs without a batch have the `batchId` 0. */
export async function totalsOf(reader: Reader, projectId: number, batchId?: number): Promise<ProjectTotals> {
  return sumOf((await talliesOf(reader, projectId)).filter((row) => (batchId ?? row.batchId) === row.batchId));
}

/** Reads every batch's totals at once, and returns a look-up by `batchId`. */
export async function totalsByBatch(reader: Reader, projectId: number): Promise<(batchId: number) => ProjectTotals> {
  const byBatch = groupBy(await talliesOf(reader, projectId), ({ batchId }) => batchId);
  return (batchId) => sumOf(byBatch.get(batchId) ?? []);
}
