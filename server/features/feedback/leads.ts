// A lead's side of questions and notes, which may show what a reviewer's may not.
import { and, asc, eq } from "drizzle-orm";
import type { PairFeedback, Question, QuestionDetail } from "../../../shared/api/feedback.ts";
import { groupBy } from "../../../shared/group.ts";
import { sideIn } from "../../../shared/orientation.ts";
import { idsOf, requirePair } from "../../core/content/scan.ts";
import type { Actor } from "../../core/project/events.ts";
import type { Project } from "../../core/project/lock.ts";
import { lockUncounted } from "../../core/project/write-count.ts";
import { among, type Database, hasRows, type Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { pairLeases } from "../queue/lease-queries.ts";
import { showAssignment } from "../queue/pair/screen.ts";
import { showSlate } from "../queue/slates/screen.ts";
import { forReader } from "./blind-text.ts";
import { decisionOf } from "./decision.ts";
import { about, leaseOf } from "./messages.ts";
import { describeQuestion, requireQuestion, storeAnswer } from "./questions.ts";
import { planReveal } from "./reveal-plan.ts";

export async function questionDetail(reader: Reader, project: Project, id: number): Promise<QuestionDetail> {
  const row = await requireQuestion(reader, project.id, id);
  const lease = await leaseOf(reader, row);
  // Only its holder can load a lease's media, so they are addressed by the question instead.
  const viaQuestion = { token: String(id), media: `/api/projects/${project.name}/questions` };
  const asked = { ...describeQuestion(row), is_labelled: lease.state === "done" };
  if ("slateId" in lease)
    return {
      ...asked,
      assignment: await showSlate(reader, { ...lease, token: viaQuestion.token }, viaQuestion.media),
      pair: null,
    };
  const pair = await requirePair(reader, project, lease.pairId);
  return {
    ...asked,
    assignment: await showAssignment(reader, project, { ...lease, token: viaQuestion.token }, viaQuestion.media),
    pair: {
      number: pair.id,
      id: pair.externalId,
      left: sideIn("left", lease.shown),
      is_check: lease.purpose === "check",
    },
  };
}

export function answerAsLead(db: Database, actor: Actor, id: number, text: string): Promise<Question> {
  return db.write(async (tx) => {
    const lease = await leaseOf(tx, await requireQuestion(tx, actor.projectId, id));
    return storeAnswer(tx, actor, id, await forReader(tx, lease, text));
  });
}

/** The same note again is a retry. */
export function sendNote(db: Database, actor: Actor, labelId: number, typed: string): Promise<void> {
  return db.write(async (tx) => {
    const { labels, messages } = tx.tables;
    await lockUncounted(tx, actor.projectId);
    const [label] = await tx
      .select({ assignmentId: labels.assignmentId, purpose: labels.purpose })
      .from(labels)
      .where(and(eq(labels.id, labelId), eq(labels.projectId, actor.projectId)));
    if (!label) throw new Refusal("not_found", "This project has no such label.");
    if (label.assignmentId === null)
      throw new Refusal("conflict", "This label was imported or follows from a ranking, so it cannot take a note.");
    if (label.purpose === "test")
      throw new Refusal(
        "conflict",
        "A label of the test cannot take a note, because its author may take the test again.",
      );
    const lease = await pairLeases.read(tx, label.assignmentId);
    const text = await forReader(tx, lease, typed);
    const same = and(eq(messages.assignmentId, lease.id), eq(messages.kind, "note"), eq(messages.text, text));
    if (await hasRows(tx.select({ id: messages.id }).from(messages).where(same))) return;
    const now = Date.now();
    await tx
      .insert(messages)
      .values({ ...about(lease), kind: "note", text, author: actor.name, createdAt: now, sentAt: now });
  });
}

export async function pairFeedback(reader: Reader, project: Project, number: number): Promise<PairFeedback> {
  const { labels, assignments, messages } = reader.tables;
  const pair = await requirePair(reader, project, number);
  const rows = await reader
    .select({ id: assignments.id, label: labels.id, purpose: assignments.purpose, closed: assignments.revealed })
    .from(labels)
    .innerJoin(assignments, eq(assignments.id, labels.assignmentId))
    .where(eq(labels.pairId, pair.id))
    .orderBy(asc(labels.id));
  const sent = await reader
    .select()
    .from(messages)
    .where(among(messages.assignmentId, idsOf(rows)))
    .orderBy(asc(messages.id));
  const sentOn = groupBy(sent, ({ assignmentId }) => assignmentId);
  const { counts } = await planReveal(reader, project, [pair.id], () => true);
  return {
    decision: decisionOf(pair),
    to_reveal: counts,
    labels: [...new Map(rows.map((row) => [row.id, row])).values()].map(({ id, label, purpose, closed }) => ({
      id: label,
      closed,
      takes_notes: purpose !== "test",
      messages: (sentOn.get(id) ?? []).map((message) => ({ ...message, read: message.readAt !== null })),
    })),
  };
}
