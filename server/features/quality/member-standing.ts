import { and, eq, inArray } from "drizzle-orm";
import { type MemberStanding, STANDING_ACTIONS } from "../../../shared/api/annotators.ts";
import { mapValues } from "../../../shared/group.ts";
import { isPaused } from "../../../shared/paused.ts";
import { nameKey } from "../../../shared/text.ts";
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

/** Overrules one failed test. A pause, and any test that they have yet to take, stay as they are. */
function admittedFor(member: Member, task: string): Pick<Member, "standing" | "taskResults"> {
  const failed = Object.keys(member.taskResults).filter((each) => !member.taskResults[each]);
  const named = failed.find((each) => each === task) ?? failed.find((each) => nameKey(each) === nameKey(task));
  if (named === undefined)
    throw new Refusal("conflict", `${member.name} has no failed test for the task "${task}". Nothing was done.`);
  const taskResults = { ...member.taskResults, [named]: true };
  const standing = member.standing === "failed_test" ? standingAfterTests({ ...member, taskResults }) : member.standing;
  return { standing, taskResults };
}

export async function changeStanding(
  db: Database,
  actor: Actor,
  memberId: number,
  { action, task, was }: { action: keyof typeof STANDING_ACTIONS; task?: string; was?: MemberStanding },
): Promise<void> {
  if (task !== undefined && action !== "admit") throw new Refusal("invalid", "A task can be given only with admit.");
  return db.write(async (tx) => {
    const { members, assignments } = tx.tables;
    const found = await tx
      .select()
      .from(members)
      .where(and(eq(members.id, memberId), eq(members.projectId, actor.projectId)));
    if (!found[0]?.role) throw new Refusal("not_found", "Nobody with access to this project has that name or id.");

    const { member } = await lockProjectAndMember(tx, actor.projectId, memberId);
    if (was && was !== member.standing)
      throw new Refusal("conflict", `${member.name}'s standing has changed since you looked. Nothing was done.`);
    const changes =
      task === undefined
        ? { standing: STANDING_ACTIONS[action], taskResults: resultsAfter(action, member), admittedAt: Date.now() }
        : admittedFor(member, task);
    await tx
      .update(members)
      .set({ ...changes, ...FROM_THE_START })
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
    await record(tx, actor, { type: "standing_changed", member_id: memberId, name: member.name, action, task });
  });
}
