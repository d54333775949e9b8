import { and, eq, inArray } from "drizzle-orm";
import { type MemberStanding, STANDING_ACTIONS } from "../../../shared/api/annotators.ts";
import { mapValues } from "../../../shared/group.ts";
import { isPaused } from "../../../shared/paused.ts";
import { QUALIFICATION } from "../../core/answers/labels.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { lockProjectAndMember } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import { standingAfterTests } from "../../core/project/tasks.ts";
import { FROM_THE_START } from "../../core/state/cursors.ts";
import { releaseLeases } from "../../core/state/release-leases.ts";
import type { Database } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { isUnplanned } from "../queue/pair/assignments.ts";

/** Admitting someone overrules the tests that they failed. If it only ends a pause, they go on with the tasks that they passed. */
function resultsAfter(action: keyof typeof STANDING_ACTIONS, member: Member): Member["taskResults"] {
  if (action === "retest") return {};
  const endsPause = isPaused(member.standing) && standingAfterTests(member) === "qualified";
  return action === "pause" || endsPause ? member.taskResults : mapValues(member.taskResults, () => true);
}

export function changeStanding(
  db: Database,
  actor: Actor,
  memberId: number,
  action: keyof typeof STANDING_ACTIONS,
  was?: MemberStanding,
): Promise<void> {
  return db.write(async (tx) => {
    const { members, assignments } = tx.tables;
    const found = await tx
      .select()
      .from(members)
      .where(and(eq(members.id, memberId), eq(members.projectId, actor.projectId)));
    if (!found[0]?.role) throw new Refusal("not_found", "Nobody with access to this project has that name or id.");

    const { member } = await lockProjectAndMember(tx, actor.projectId, memberId);
    const standing = STANDING_ACTIONS[action];
    if (was && was !== member.standing)
      throw new Refusal("conflict", `${member.name}'s standing has changed since you looked. Nothing was done.`);
    const taskResults = resultsAfter(action, member);
    await tx
      .update(members)
      .set({ standing, taskResults, admittedAt: Date.now(), ...FROM_THE_START })
      .where(eq(members.id, memberId));
    if (action !== "admit") await releaseLeases(tx, member);
    if (action === "retest") {
      const ofQualification = and(
        eq(assignments.memberId, memberId),
        isUnplanned(tx),
        inArray(assignments.purpose, QUALIFICATION),
      );
      await tx.update(assignments).set({ state: "released" }).where(ofQualification);
    }
    await record(tx, actor, { type: "standing_changed", member_id: memberId, name: member.name, action });
  });
}
