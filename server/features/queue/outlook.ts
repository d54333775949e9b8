// What work remains for a person, beyond what they hold.
import { and, count, eq, ne, type SQL } from "drizzle-orm";
import type { QueueReply } from "../../../shared/api/labelling.ts";
import { batchesOf } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import { publishedIn } from "../../core/staging/published.ts";
import { only, type Reader } from "../../db/database.ts";
import { isHeld } from "./lease-queries.ts";
import { pairWork } from "./pair/work.ts";
import { slateWork } from "./slates/work.ts";
import type { Conditions } from "./work.ts";

const exists = async (reader: Reader, items: Conditions["items"], where: SQL | undefined): Promise<boolean> =>
  (await reader.select({ id: items.id }).from(items).where(where).limit(1)).length > 0;

/** How many more items the person could be given. */
export async function countOpen(reader: Reader, { items, isQueued, isNew }: Conditions): Promise<number> {
  return only(await reader.select({ count: count() }).from(items).where(and(isQueued, isNew))).count;
}

/** The fields that explain a reply without work. */
export async function whyEmpty(
  reader: Reader,
  project: Project,
  member: Member,
  takesSlates: boolean,
): Promise<Partial<QueueReply>> {
  const kinds = [pairWork.conditions(reader, project, member)];
  const allSlates = reader.tables.slates;
  const hasSlates = takesSlates && (await exists(reader, allSlates, publishedIn(allSlates, project)));
  if (hasSlates) {
    const slates = slateWork.conditions(reader, project, member);
    // The search for a slate can give up early. The state then stays "labelling", so that the client asks again.
    if (await exists(reader, slates.items, and(slates.isQueued, slates.isNew))) return {};
    kinds.push(slates);
  }

  let [couldBeMine, othersHaveWork, skipped] = [false, false, 0];
  for (const { items, leases, join, isQueued, isNew, isWanted, wouldReturn } of kinds) {
    const countLeases = async (...where: (SQL | undefined)[]): Promise<number> =>
      only(
        await reader
          .select({ count: count() })
          .from(leases)
          .innerJoin(items, join)
          .where(and(...where)),
      ).count;
    const heldByOthers = and(
      eq(leases.projectId, project.id),
      isHeld(leases),
      ne(leases.memberId, member.id),
      isWanted,
    );
    couldBeMine ||= (await countLeases(heldByOthers, isNew)) > 0;
    othersHaveWork ||= (await exists(reader, items, isQueued)) || (await countLeases(heldByOthers)) > 0;
    skipped += await countLeases(eq(leases.memberId, member.id), eq(leases.state, "skipped"), wouldReturn);
  }
  return {
    state: couldBeMine ? "held_by_others" : "finished",
    skipped,
    others_have_work: othersHaveWork,
    on_hold: member.quota ? (await batchesOf(reader, project)).some(({ held }) => held) : undefined,
    has_slates: hasSlates || undefined,
  };
}
