import { and, desc, eq } from "drizzle-orm";
import { firstGap } from "../../../../shared/answer.ts";
import type { LabelBody, OwnLabel } from "../../../../shared/api/labelling.ts";
import { mapValues } from "../../../../shared/group.ts";
import { toPanes, toSides, turnRating } from "../../../../shared/orientation.ts";
import { answersGiven, extrasOf } from "../../../../shared/questions.ts";
import { describeRating } from "../../../../shared/scales.ts";
import { advisedPurpose } from "../../../core/answers/advice.ts";
import type { Project } from "../../../core/project/lock.ts";
import { memberById } from "../../../core/project/members.ts";
import { readRubric } from "../../../core/project/rubrics.ts";
import { isPublished } from "../../../core/staging/published.ts";
import { only, placeholders, prepared, type Reader, type Transaction } from "../../../db/database.ts";
import type { Purpose } from "../../../db/schema/labels.ts";
import { Refusal } from "../../../errors.ts";
import { digest } from "../../../platform/hash.ts";
import type { Answer } from "../answers.ts";
import type { QueueSession } from "../session.ts";
import type { PairLease, PastAnswer } from "../work.ts";
import { isClosed, labelsGiven } from "./assignments.ts";
import { pauseIfFailingChecks } from "./checks.ts";
import { evidenceToShow, evidenceToStore } from "./evidence.ts";
import { isFinal } from "./qualification.ts";
import type { LeasedPair } from "./queries.ts";
import { showAssignment } from "./screen.ts";

const LABEL_FIELDS = [
  "projectId",
  "pairId",
  "labeller",
  "submission",
  "assignmentId",
  "purpose",
  "rating",
  "shown",
  "rubricId",
  "seconds",
  "createdAt",
  "rationale",
  "criteria",
  "notes",
  "evidence",
  "answers",
  "bothBad",
] as const;

const insertLabel = prepared((tx: Transaction) =>
  tx
    .insert(tx.tables.labels)
    .values({ ...placeholders(LABEL_FIELDS), changeId: 0 })
    .onConflictDoNothing()
    .prepare("insert_label"),
);

export async function validateLabel(
  session: QueueSession,
  lease: PairLease,
  pair: LeasedPair,
  body: LabelBody,
): Promise<Answer> {
  const { tx, project, member } = session;
  if (body.scale && body.scale !== project.scale)
    throw new Refusal("conflict", "The scale has changed since you rated. Rate again.");
  const rubric = await readRubric(tx, project.id, lease.rubricId);
  const gap = firstGap(body, rubric, project.scale);
  if (gap) throw new Refusal("invalid", gap.message);
  const evidence = await evidenceToStore(tx, lease, body.evidence);
  const { rating, rationale, criteria, notes } = body;
  const { shown } = lease;
  const purpose = purposeOf(pair, lease);
  const answers = rubric.questions?.length ? answersGiven(rubric.questions, body.answers) : null;
  const bothBad = rubric.both_bad ? body.both_bad === true : null;
  const said = [rating, rationale, criteria, notes, evidence, ...Object.entries(extrasOf({ answers, bothBad }))];

  return {
    // A retaken test uses the same lease, and can repeat an earlier answer word for word.
    digest: (reportedAt) => digest(lease.id, purpose === "test" ? lease.leasedAt : reportedAt, ...said),

    async earlier() {
      const labels = await labelsGiven(tx, [lease]);
      const latest = lease.state === "done" ? labels.at(-1) : undefined;
      return {
        submissions: labels.map(({ submission }) => submission),
        withdrawn: labels.flatMap((label) => (label.withdrawn ? label.submission : [])),
        latest: latest && {
          submission: latest.submission,
          inWords: describeRating(project.scale, turnRating(latest.rating, shown), ["Left", "Right"]),
        },
      };
    },

    async store(submission, seconds, now) {
      if (!isPublished(pair, project)) throw new Refusal("not_found", "A lead has removed this pair.");
      const { rowCount } = await insertLabel(tx).execute({
        projectId: project.id,
        pairId: lease.pairId,
        labeller: member.id,
        submission,
        assignmentId: lease.id,
        purpose: lease.advised ? advisedPurpose(purpose) : purpose,
        rubricId: lease.rubricId,
        shown,
        rating: turnRating(rating, shown) + 0,
        rationale,
        criteria: mapValues(criteria, (scores) => toSides(scores, shown)),
        notes: toSides(notes, shown),
        evidence: toSides(evidence, shown),
        answers,
        bothBad,
        seconds,
        createdAt: now,
      });
      return rowCount === 0 ? undefined : { purpose, labelledAt: now };
    },

    afterwards: purpose === "check" ? () => pauseIfFailingChecks(session) : undefined,
  };
}

/**
 * If adaptive overlap has already evaluated this pair, this label exists because of earlier answers. Store it as
 * `follow_up`, so that agreement ignores it.
 */
function purposeOf(pair: LeasedPair, lease: PairLease): Purpose {
  if (lease.purpose !== "planned" || lease.state === "done") return lease.purpose;
  return pair.firstRoundAt === null ? "planned" : "follow_up";
}

export async function ownLabel(reader: Reader, project: Project, lease: PairLease): Promise<OwnLabel> {
  const label = (await labelsGiven(reader, [lease])).findLast(({ withdrawn }) => !withdrawn);
  const member = only(await memberById(reader).execute({ id: lease.memberId }));
  const { shown } = lease;
  return {
    assignment: await showAssignment(reader, project, lease),
    seconds: label?.seconds ?? null,
    submission_id: label?.submission ?? null,
    final: isFinal(member, lease) || isClosed(lease) || undefined,
    answer: label
      ? {
          rating: turnRating(label.rating, shown),
          rationale: label.rationale,
          criteria: mapValues(label.criteria, (scores) => toPanes(scores, shown)),
          notes: toPanes(label.notes, shown),
          evidence: await evidenceToShow(reader, lease, toPanes(label.evidence, shown)),
          ...extrasOf(label),
        }
      : null,
  };
}

export async function latestLabels(reader: Reader, memberId: number, limit: number): Promise<PastAnswer[]> {
  const { assignments, pairs, prompts } = reader.tables;
  const { id, pairId, token, shown } = assignments;
  const done = await reader
    .select({ id, pairId, token, shown, excerpt: prompts.excerpt })
    .from(assignments)
    .innerJoin(pairs, eq(pairs.id, pairId))
    .innerJoin(prompts, eq(prompts.id, pairs.promptId))
    .where(and(eq(assignments.memberId, memberId), eq(assignments.state, "done")))
    .orderBy(desc(assignments.labelledAt), desc(id))
    .limit(limit);
  const given = new Map((await labelsGiven(reader, done)).map((label) => [label.assignmentId, label]));
  return done.flatMap(({ id, token, excerpt, shown }) => {
    const label = given.get(id);
    if (!label) return [];
    const { rating, seconds, createdAt } = label;
    return [{ id: token, excerpt, rating: turnRating(rating, shown), seconds, at: createdAt ?? 0 }];
  });
}
