import type { StudyReport } from "../../../shared/api/studies.ts";
import type { Estimate } from "../../../shared/stats/estimate.ts";
import type { StudyDesign, StudyVote } from "../../../shared/stats/study/design.ts";
import { lookAt } from "../../../shared/stats/study/look.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { describeLosses } from "./decision.ts";
import { notesOn } from "./notes.ts";
import { labelPace } from "./pace.ts";
import { byCategory, byCriterion } from "./slices.ts";
import { designOf, requireStudy } from "./studies.ts";
import { shownOf, summaryOf } from "./summary.ts";
import { type Survey, surveyStudy } from "./survey.ts";
import { studyVotes } from "./votes.ts";

const MOST_POINTS = 60;

/** The estimate at even steps through the study's order. */
function historyOf(design: StudyDesign, votes: StudyVote[]): Estimate[] {
  const points = Math.min(MOST_POINTS, votes.length);
  return Array.from(
    { length: points },
    (_, at) => lookAt(design, votes.slice(0, Math.round(((at + 1) * votes.length) / points))).estimate,
  );
}

function decidingLabels({ study, fate }: Survey): StudyReport["deciding_labels"] {
  const chances = new Map(study.draw.map(({ pairId, probability }) => [pairId, probability]));
  return (study.decision?.labels ?? []).map(({ pairId, externalId, labelId, annotator, winner, at }, place) => ({
    pair_id: externalId,
    label_id: labelId || null,
    annotator,
    winner,
    at,
    draw_probability: chances.get(pairId) ?? null,
    lost: fate?.losses[place] ?? null,
  }));
}

/** It must run within `withStudiesKept`, so that the state which it gives is the one that the queue follows. */
export async function studyReport(
  reader: Reader,
  project: Project,
  { name, whole }: { name?: string; whole?: boolean },
): Promise<StudyReport> {
  if (name === undefined) throw new Refusal("invalid", "Give the study's name.");
  const study = await requireStudy(reader, project.id, name);
  const survey = await surveyStudy(reader, project, study);
  const { counting, fate, stands } = survey;
  const [design, shown, { decision }] = [designOf(study), shownOf(survey), study];
  const summary = summaryOf(survey, shown.look);
  const votes = counting.flatMap((each) => each.votes);
  const isNew = ({ label }: (typeof votes)[number]): boolean => (label?.createdAt ?? 0) >= study.createdAt;
  const blurred = `The figures are those of the ${plural(shown.look.estimate.n, "label")} that decided it. The answer stands, although later labels are less clear.`;
  return {
    ...summary,
    differing: study.kind === "judges" ? study.differing : null,
    hours_to_go: (await labelPace(reader, project)).hoursFor(summary.labels_to_go),
    existing_labels: votes.filter((vote) => !isNew(vote)).length,
    ranking: shown.look.ranking,
    history: historyOf(design, studyVotes(shown.pairs)),
    by_criterion: await byCriterion(reader, project, design, shown.pairs),
    by_category: byCategory(design, shown.pairs),
    decision: decision &&
      fate && {
        ...decision,
        labels: decision.labels.length,
        labels_lost: fate.losses.filter((cause) => cause !== null).length,
        undone: stands ? null : describeLosses(fate),
      },
    deciding_labels: whole ? decidingLabels(survey) : undefined,
    notes: [...(shown.pairs === counting ? [] : [blurred]), ...(await notesOn(reader, project, survey))],
  };
}
