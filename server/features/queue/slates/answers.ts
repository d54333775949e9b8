import { and, desc, eq } from "drizzle-orm";
import type { SlateBody } from "../../../../shared/api/labelling.ts";
import { describeAnswer, placesOf, RANKING_SCALE } from "../../../../shared/slates.ts";
import { afterAdvice } from "../../../core/answers/advice.ts";
import { storeRankings } from "../../../core/answers/store-ranking.ts";
import { idsOf } from "../../../core/content/scan.ts";
import { settlePairs } from "../../../core/staging/settle.ts";
import type { SlateRow } from "../../../core/state/slate-state.ts";
import { only, type Reader } from "../../../db/database.ts";
import { Refusal } from "../../../errors.ts";
import { digest } from "../../../platform/hash.ts";
import type { Answer } from "../answers.ts";
import type { QueueSession } from "../session.ts";
import type { PastAnswer, SlateLease } from "../work.ts";
import { contentOf, showSlate } from "./screen.ts";
import { takeOverStaged } from "./take-over.ts";

const WRONG_SCALE = `Rankings need scale ${RANKING_SCALE}, and the project's scale has changed. Ask the lead to change it back, then try again.`;

export async function validateSlateAnswer(
  session: QueueSession,
  lease: SlateLease,
  { kind }: SlateRow,
  body: SlateBody,
): Promise<Answer> {
  const { ranking, grade, rationale } = body;
  const { answer, submissions, shown } = lease;
  if (kind === "grade" && (grade === null || ranking.length > 0))
    throw new Refusal("invalid", "Give a grade, and no ranking.");
  if (kind === "ranking" && (grade !== null || ranking.length !== shown.length))
    throw new Refusal("invalid", `Give a rank for each of the ${shown.length} responses, and no grade.`);

  return {
    digest: (reportedAt) => digest(ranking, grade, rationale, ...(reportedAt ? [reportedAt] : [])),

    earlier: async () =>
      answer
        ? { submissions, withdrawn: [], latest: { submission: submissions.at(-1), inWords: describeAnswer(answer) } }
        : { submissions, withdrawn: submissions },

    async store(submission, seconds, now) {
      if (submissions.includes(submission)) return undefined;
      const { tx, project, member } = session;
      const stamp = { projectId: project.id, changeId: 0 };
      const given = { labeller: member.id, rubricId: lease.rubricId, rationale, createdAt: now };
      if (grade !== null) {
        const { grades } = tx.tables;
        const responseId = only(shown);
        if (lease.answeredAt !== null) {
          // An earlier version kept a grade's time on the lease alone, where this revision is about to replace it.
          const isTheirs = and(eq(grades.responseId, responseId), eq(grades.labeller, member.id));
          const isReplaced = and(isTheirs, eq(grades.createdAt, lease.answeredAt));
          await tx.update(grades).set({ seconds: lease.seconds }).where(isReplaced);
        }
        await tx.insert(grades).values({ ...stamp, ...given, responseId, grade, seconds });
      } else {
        if (project.scale !== RANKING_SCALE) throw new Refusal("conflict", WRONG_SCALE);
        const { prompt, responses } = await contentOf(tx, lease);
        const places = placesOf(ranking).map((tied) => responses.filter((_, index) => tied.includes(index)));
        const { pairs } = await storeRankings(tx, stamp, [{ ...given, prompt, places, seconds }], (implied) =>
          afterAdvice(tx, implied, member.id, lease.advised),
        );
        await takeOverStaged(tx, project, pairs);
        await settlePairs(tx, project, idsOf(pairs));
      }
      return {
        answer: { ranking, grade, rationale },
        seconds,
        answeredAt: now,
        submissions: [...submissions, submission],
      };
    },
  };
}

export async function ownSlateAnswer(reader: Reader, lease: SlateLease) {
  const { answer, seconds, submissions } = lease;
  return {
    assignment: await showSlate(reader, lease),
    answer,
    seconds: answer && seconds,
    submission_id: answer && (submissions.at(-1) ?? null),
  };
}

export async function latestSlateAnswers(reader: Reader, memberId: number, limit: number): Promise<PastAnswer[]> {
  const { slateAssignments, slates, prompts } = reader.tables;
  const { token, answer, seconds, answeredAt } = slateAssignments;
  const rows = await reader
    .select({ id: token, answer, seconds, answeredAt, excerpt: prompts.excerpt })
    .from(slateAssignments)
    .innerJoin(slates, eq(slates.id, slateAssignments.slateId))
    .innerJoin(prompts, eq(prompts.id, slates.promptId))
    .where(and(eq(slateAssignments.memberId, memberId), eq(slateAssignments.state, "done")))
    .orderBy(desc(answeredAt), desc(slateAssignments.id))
    .limit(limit);
  return rows.flatMap(({ answer, answeredAt, ...row }) =>
    answer ? [{ ...row, rating: null, summary: describeAnswer(answer), at: answeredAt ?? 0 }] : [],
  );
}
