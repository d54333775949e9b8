// How a worker's place ends, and what they are then given.
import { and, asc, desc, eq, isNull } from "drizzle-orm";
import { type CrowdWorker, type Farewell, type FinalOutcome, isRedirect } from "../../../../shared/api/crowds.ts";
import { lockLiveProject, type Project } from "../../../core/project/lock.ts";
import { heldBackFor, type Member, memberById } from "../../../core/project/members.ts";
import { releaseLeases } from "../../../core/state/release-leases.ts";
import { type Database, only, type Reader, type Transaction } from "../../../db/database.ts";
import type { Row } from "../../../db/schema/index.ts";
import { Refusal } from "../../../errors.ts";
import { type Link, requireLink } from "./links.ts";

export type Place = Row<"crowdPlaces">;

export function farewellFor({ endings }: Link, outcome: Farewell["outcome"], answers = 0): Farewell {
  // Someone who did all the work that there was must not leave unpaid because the lead set nothing for that.
  const fallback = outcome === "no_work" && answers > 0 ? endings.completed : undefined;
  const ending = outcome === "moved_on" ? undefined : (endings[outcome] ?? fallback);
  if (ending === undefined || !isRedirect(ending)) return { outcome, code: ending ?? null, redirect: null };
  // Prolific's address holds the code too, which helps a worker whom the redirect fails.
  return { outcome, code: new URL(ending).searchParams.get("cc"), redirect: ending };
}

/** For a place that has not ended for good. A failed test or a pause is not final, since a lead can lift it. */
export function outcomeSoFar(project: Project, member: Member): "failed_test" | "paused" | "completed" | "working" {
  const reason = heldBackFor(project, member);
  if (reason) return reason === "test" ? "failed_test" : "paused";
  return member.quota && member.quota.given >= member.quota.cap ? "completed" : "working";
}

/** Ends the member's current place, if they have one. */
export async function endPlace(tx: Transaction, member: Member, outcome: FinalOutcome): Promise<void> {
  const { crowdPlaces, members } = tx.tables;
  const { id, quota } = member;
  if (!quota || quota.ended) return;
  await tx
    .update(crowdPlaces)
    .set({ outcome, answers: quota.given })
    .where(and(eq(crowdPlaces.memberId, id), isNull(crowdPlaces.outcome)));
  await tx
    .update(members)
    .set({ quota: { ...quota, ended: true } })
    .where(eq(members.id, id));
  await releaseLeases(tx, member);
}

/** The worker's outcome. Once it is "completed" or "no_work" it stays so, and nobody collects both codes for one place. */
export function finishPlace(
  db: Database,
  { projectId, memberId }: { projectId: number; memberId: number },
  hasWork: boolean,
): Promise<Farewell> {
  return db.write(async (tx) => {
    const { crowdPlaces } = tx.tables;
    const project = await lockLiveProject(tx, projectId);
    const member = only(await memberById(tx).execute({ id: memberId }));
    const place = only(
      await tx
        .select()
        .from(crowdPlaces)
        .where(eq(crowdPlaces.memberId, memberId))
        .orderBy(desc(crowdPlaces.id))
        .limit(1),
    );
    const soFar = place.outcome ?? outcomeSoFar(project, member);
    if (soFar === "working" && hasWork)
      throw new Refusal("conflict", "There is still work for you. What you have skipped counts as work too.");
    const outcome = soFar === "working" ? "no_work" : soFar;
    if (outcome === "completed" || outcome === "no_work") await endPlace(tx, member, outcome);
    return farewellFor(await requireLink(tx, projectId, place.linkId), outcome, place.answers ?? member.quota?.given);
  });
}

export async function workersOf(reader: Reader, project: Project, linkId: number): Promise<CrowdWorker[]> {
  const { crowdPlaces, members } = reader.tables;
  await requireLink(reader, project.id, linkId);
  const rows = await reader
    .select({ place: crowdPlaces, member: members })
    .from(crowdPlaces)
    .innerJoin(members, eq(members.id, crowdPlaces.memberId))
    .where(eq(crowdPlaces.linkId, linkId))
    .orderBy(asc(crowdPlaces.id));
  return rows.map(({ place, member }) => ({
    member_id: member.id,
    worker_id: member.name,
    study_id: place.study,
    session_id: place.submission,
    consented_at: place.consentedAt,
    answers: place.answers ?? member.quota?.given ?? 0,
    outcome:
      place.outcome ?? (member.role === null && member.userId !== null ? "removed" : outcomeSoFar(project, member)),
  }));
}
