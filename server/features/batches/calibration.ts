import { eq } from "drizzle-orm";
import type { BatchView } from "../../../shared/api/batches.ts";
import { labelColumnsOf } from "../../core/answers/labels.ts";
import { idsOf, scanPairs } from "../../core/content/scan.ts";
import type { Batch } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { activeMembers } from "../../core/project/pace.ts";
import { mayDo } from "../../core/project/task-filter.ts";
import { isForEveryone } from "../../core/state/pair-state.ts";
import type { Reader } from "../../db/database.ts";

export interface Calibration {
  annotators: NonNullable<BatchView["annotators"]>;
  left: Pick<BatchView, "labels_left" | "pairs_left">;
  open: { labels: number; pairs: number };
}

/** What each active annotator has labelled of a round that is for everyone. It depends on the team, so has no tally. */
export async function calibrationOf(reader: Reader, project: Project, batch: Batch): Promise<Calibration> {
  const team = (await activeMembers(reader, project)).filter(({ role }) => role === "annotator");
  const people = team.map((member) => ({ member, pairs: 0, labelled: 0 }));
  const open = { labels: 0, pairs: 0 };
  const whole = { labels_left: 0, pairs_left: 0 };
  for await (const page of scanPairs(reader, project, eq(reader.tables.pairs.batchId, batch.id))) {
    const labelsOf = await labelColumnsOf(reader, project, idsOf(page), []);
    for (const pair of page) {
      const labellers = new Set(labelsOf.get(pair.id)?.map(({ labeller }) => labeller));
      const isWanted = isForEveryone(pair) && !pair.reported;
      let left = 0;
      for (const person of people) {
        const hasLabelled = labellers.has(person.member.id);
        if (!hasLabelled && !(isWanted && mayDo(project, person.member, pair.task))) continue;
        person.pairs += 1;
        person.labelled += Number(hasLabelled);
        left += Number(!hasLabelled);
      }
      whole.labels_left += left;
      // A pair that too few people may do still wants labels when all of those have given theirs.
      whole.pairs_left += Number(left > 0 || pair.labelsWanted > 0);
      if (pair.onHold) continue;
      open.labels += left;
      open.pairs += Math.sign(left);
    }
  }
  const annotators = people
    .filter(({ pairs }) => pairs > 0)
    .map(({ member, ...counts }) => ({ name: member.name, ...counts }))
    .sort((first, second) => first.name.localeCompare(second.name, "en", { numeric: true }));
  return { annotators, open, left: whole };
}
