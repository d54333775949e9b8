// Where a study stands, worked out from its labels. Nothing here writes.
import { type Look, lookAt } from "../../../shared/stats/study/look.ts";
import { counted, isWork } from "../../core/answers/labels.ts";
import type { Project } from "../../core/project/lock.ts";
import { canBeQueued } from "../../core/state/pair-state.ts";
import type { Reader } from "../../db/database.ts";
import { type Fate, fateOf } from "./decision.ts";
import { type DrawnPair, drawnPairs, firstUnreached } from "./drawn-pairs.ts";
import { designOf, type Study } from "./studies.ts";
import { mostPromptsOf, studyVotes } from "./votes.ts";

export interface Survey {
  study: Study;
  drawn: DrawnPair[];
  /** The start of the draw, whose votes count. */
  counting: DrawnPair[];
  unreached: DrawnPair | undefined;
  look: Look;
  /** What has become of the labels of the recorded decision, if there is one. */
  fate: Fate | null;
  /** Whether that decision holds: its labels all count, or those that count give the same answer. */
  stands: boolean;
  state: Study["state"];
  /** New labels that it has had, including those that no longer count. */
  spent: number;
  /** The labels that its pairs lack. */
  lacking: number;
  /** Of those, how many each pair may have within the study's most labels. */
  allowed: Map<DrawnPair, number>;
}

function spentOn({ batchId, createdAt }: Study, { pair, rows }: DrawnPair): number {
  if (pair.batchId !== batchId) return 0;
  const own = rows.filter((row) => isWork(row) && row.assignmentId !== null && (row.createdAt ?? 0) >= createdAt);
  return new Set(own.map(({ labeller }) => labeller)).size;
}

function lackingOn(project: Project, { batchId }: Study, { pair, rows, twice, canBeAsked }: DrawnPair): number {
  if (canBeAsked) return twice ? 2 : 1;
  return Number(twice === true && pair.batchId === batchId && canBeQueued(pair) && counted(project, rows).length === 1);
}

export async function surveyStudy(reader: Reader, project: Project, study: Study): Promise<Survey> {
  const drawn = await drawnPairs(reader, project, study);
  const unreached = await firstUnreached(reader, drawn);
  const counting = unreached ? drawn.slice(0, drawn.indexOf(unreached)) : drawn;
  const look = lookAt(designOf(study), studyVotes(counting), mostPromptsOf(drawn));

  const spent = drawn.reduce((sum, each) => sum + spentOn(study, each), 0);
  const allowed = new Map<DrawnPair, number>();
  let [lacking, left] = [0, (study.maxLabels ?? Number.POSITIVE_INFINITY) - spent];
  for (const each of drawn) {
    const wanted = lackingOn(project, study, each);
    if (wanted > 0 && left > 0) allowed.set(each, Math.min(wanted, left));
    [lacking, left] = [lacking + wanted, left - wanted];
  }

  const { decision } = study;
  const fate = decision && fateOf(project, decision, drawn);
  const isSameAnswer = look.answer === decision?.state && look.winner === decision.winner;
  const stands = fate !== null && (isSameAnswer || fate.losses.every((cause) => cause === null));
  // Second labels alone keep no study going, since there may be nobody else to give them.
  const goesOn = study.endedAt === null && [...allowed.keys()].some((each) => each.canBeAsked && !each.pair.reported);
  const state = (stands ? decision?.state : look.answer) ?? (goesOn ? "running" : "exhausted");
  return { study, drawn, counting, unreached, look, fate, stands, state, spent, lacking, allowed };
}
