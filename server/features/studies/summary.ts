import type { StudyList, StudySummary } from "../../../shared/api/studies.ts";
import { labelsIn } from "../../../shared/stats/study/design.ts";
import { type Look, lookAt } from "../../../shared/stats/study/look.ts";
import type { Job } from "../../platform/jobs.ts";
import type { DrawnPair } from "./drawn-pairs.ts";
import { withStudiesKept } from "./keep.ts";
import { judgesIn, modelsIn } from "./question.ts";
import { designOf, questionOf } from "./studies.ts";
import type { Survey } from "./survey.ts";
import { studyVotes } from "./votes.ts";

/**
 * The pairs that the figures rest on. An answer stands although later labels blur it, because its interval held at
 * every look. The figures are then those of the labels that gave it.
 */
export function shownOf({ study, look, counting, fate, stands }: Survey): { pairs: DrawnPair[]; look: Look } {
  const isBlurred = look.answer !== study.decision?.state || look.winner !== study.decision.winner;
  if (!fate || !stands || !isBlurred) return { pairs: counting, look };
  return { pairs: fate.deciding, look: lookAt(designOf(study), studyVotes(fate.deciding)) };
}

export function summaryOf(survey: Survey, look = shownOf(survey).look): StudySummary {
  const { estimate, gap, labelsToGo, needsPrompts } = look;
  const { study, state, stands, counting, allowed } = survey;
  return {
    ...questionOf(study),
    state,
    winner: stands ? (study.decision?.winner ?? null) : null,
    estimate,
    gap,
    labels: labelsIn(studyVotes(counting)),
    labels_to_go: stands ? 0 : labelsToGo,
    needs_prompts: !stands && needsPrompts,
    labels_available: state === "running" ? [...allowed.values()].reduce((sum, labels) => sum + labels, 0) : 0,
    created_at: study.createdAt,
    ended: study.endedAt !== null,
  };
}

export const studyListJob: Job<{ projectId: number }, StudyList> = {
  name: "study-list",
  lane: "read",
  run: ({ db }, { projectId }) =>
    withStudiesKept(db, projectId, true, async (reader, project, surveys) => ({
      studies: surveys.map((survey) => summaryOf(survey)),
      models: await modelsIn(reader, project),
      judges: (await judgesIn(reader, project)).map(({ name }) => name),
    })),
};
