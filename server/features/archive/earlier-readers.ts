import { and, eq } from "drizzle-orm";
import type { StagedChange } from "../../core/staging/staged-change.ts";
import type { Reader } from "../../db/database.ts";

/**
 * For an archive from before people acknowledged rubrics. Whoever answered under a version counts as having read it,
 * as the migration `feedback` has it for a database.
 */
export async function backfillAcknowledgements(reader: Reader, staged: StagedChange): Promise<void> {
  const { projectId } = staged.stamp;
  const { assignments, slateAssignments, acknowledgements } = reader.tables;
  for (const table of [assignments, slateAssignments]) {
    const answered = await reader
      .selectDistinct({ memberId: table.memberId, rubricId: table.rubricId })
      .from(table)
      .where(and(eq(table.projectId, projectId), eq(table.state, "done")))
      .orderBy(table.rubricId, table.memberId);
    await staged.each(answered, async (tx, some) => {
      const rows = some.map((row) => ({ ...row, projectId }));
      await tx.insert(acknowledgements).values(rows).onConflictDoNothing();
    });
  }
}
