// Who has read which version of a rubric. Only the labelling page asks: the queue itself never does, so scripts label freely.
import { and, asc, eq } from "drizzle-orm";
import type { Guidance, Readers } from "../../../shared/api/feedback.ts";
import { groupBy } from "../../../shared/group.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import { DEFAULT_TASK, readRubric } from "../../core/project/rubrics.ts";
import { lockUncounted } from "../../core/project/write-count.ts";
import { publishedIn } from "../../core/staging/published.ts";
import type { Database, Reader } from "../../db/database.ts";
import type { MemberRef } from "../queue/session.ts";

type Version = Guidance["unread"][number];
type InUse = Version & { task: string };

function rubricsInUse(reader: Reader, projectId: number): Promise<InUse[]> {
  const { rubrics, taskRubrics } = reader.tables;
  return reader
    .select({ task: taskRubrics.task, id: rubrics.id, name: rubrics.name, version: rubrics.version })
    .from(taskRubrics)
    .innerJoin(rubrics, eq(rubrics.id, taskRubrics.rubricId))
    .where(eq(taskRubrics.projectId, projectId))
    .orderBy(asc(rubrics.id), asc(taskRubrics.task));
}

/** The versions that someone with these tasks is given now. */
function applyingTo(tasks: Member["tasks"], inUse: InUse[]): Version[] {
  const takesDefault = tasks?.some((task) => !inUse.some((each) => each.task === task));
  const theirs = inUse.filter(({ task }) => !tasks || tasks.includes(task) || (task === DEFAULT_TASK && takesDefault));
  return [...new Map(theirs.map(({ task: _, ...version }) => [version.id, version])).values()];
}

function readingsOf(reader: Reader, column: "projectId" | "memberId", id: number) {
  const { acknowledgements: read, rubrics } = reader.tables;
  return reader
    .select({ memberId: read.memberId, at: read.at, id: rubrics.id, name: rubrics.name, version: rubrics.version })
    .from(read)
    .innerJoin(rubrics, eq(rubrics.id, read.rubricId))
    .where(eq(read[column], id))
    .orderBy(asc(read.id));
}

/** When a lead goes back to an earlier version, those who have read another since must read it again. */
function stillRead<Reading extends Version & { at: number | null }>(readings: Reading[], inUse: InUse[]): Reading[] {
  return readings.filter(({ id, name }, place) => {
    const current = inUse.filter((each) => each.name === name);
    const isSole = current.length > 0 && current.every((each) => each.id === id);
    return !isSole || !readings.slice(place + 1).some((later) => later.name === name && later.at !== null);
  });
}

/** `member` is absent for an admin who has not labelled yet. */
export async function guidanceOf(
  reader: Reader,
  projectId: number,
  member: Pick<Member, "id" | "tasks"> | undefined,
): Promise<Guidance> {
  const [inUse, readings] = await Promise.all([
    rubricsInUse(reader, projectId),
    member ? readingsOf(reader, "memberId", member.id) : [],
  ]);
  const acknowledged = stillRead(readings, inUse);
  const unread = applyingTo(member?.tasks ?? null, inUse).filter(
    ({ id }) => !acknowledged.some((each) => each.id === id),
  );
  return { acknowledged, unread };
}

export function acknowledge(db: Database, who: MemberRef, rubricId: number): Promise<void> {
  return db.write(async (tx) => {
    await lockUncounted(tx, who.projectId);
    await readRubric(tx, who.projectId, rubricId);
    const { acknowledgements: read } = tx.tables;
    // Reading it again makes a new row, because the rows' order says which version was read last.
    await tx.delete(read).where(and(eq(read.memberId, who.memberId), eq(read.rubricId, rubricId)));
    await tx.insert(read).values({ ...who, rubricId, at: Date.now() });
  });
}

/** Leads are listed only once they label. */
export async function readersOf(reader: Reader, project: Project): Promise<Readers> {
  const { members } = reader.tables;
  const [inUse, readings, everyone] = await Promise.all([
    rubricsInUse(reader, project.id),
    readingsOf(reader, "projectId", project.id),
    reader.select().from(members).where(publishedIn(members, project)).orderBy(asc(members.id)),
  ]);
  const readBy = groupBy(readings, ({ memberId }) => memberId);
  const labellers = everyone.filter(({ role, labelled }) => role === "annotator" || (role === "lead" && labelled > 0));
  const rubrics: Readers["rubrics"] = [];
  for (const version of applyingTo(null, inUse)) {
    const { title } = await readRubric(reader, project.id, version.id);
    const entry: Readers["rubrics"][number] = { ...version, title, read: [], unread: [] };
    for (const { id, name, tasks } of labellers) {
      if (!applyingTo(tasks, inUse).some((each) => each.id === version.id)) continue;
      const theirs = stillRead(readBy.get(id) ?? [], inUse).filter((each) => each.name === version.name);
      const current = theirs.find((each) => each.id === version.id);
      if (current) entry.read.push({ name, at: current.at });
      else entry.unread.push({ name, last_version: theirs.at(-1)?.version ?? null });
    }
    rubrics.push(entry);
  }
  return { rubrics };
}
