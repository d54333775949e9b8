import type { SQL } from "drizzle-orm";
import type { GoldReport } from "../../../../shared/api/reports.ts";
import { DROP_REASONS, STAGES, type Stage } from "../../../../shared/consensus.ts";
import { Proportion } from "../../../../shared/stats/proportion.ts";
import { gradedChanges } from "../../../core/answers/grades.ts";
import { labelsOfPairs } from "../../../core/answers/labels.ts";
import { idsOf, scanPairColumns } from "../../../core/content/scan.ts";
import type { Project } from "../../../core/project/lock.ts";
import { publishedIn } from "../../../core/staging/published.ts";
import { isHandPicked, OVERLAP_FIELDS, overlapIn, type Pair } from "../../../core/state/pair-state.ts";
import { hasRows, type Reader } from "../../../db/database.ts";

const FACTS = [
  "unit",
  "changeId",
  "stage",
  "outcome",
  "winner",
  "chosen",
  "easySide",
  "drawn",
  "importedAsGold",
  "decision",
  ...OVERLAP_FIELDS,
  "reported",
  "missingMedia",
  "namesModel",
  "knownUse",
] as const;

/** Whether people finished the pair, and their labels alone would decide it. */
export const isFinishedByPeople = (pair: Pick<Pair, "easySide" | "importedAsGold" | "outcome">): boolean =>
  pair.easySide === null && !pair.importedAsGold && pair.outcome !== "pending" && pair.outcome !== "single";

export const goldReport = (reader: Reader, project: Project): Promise<GoldReport> => funnelOf(reader, project);

/** The gold report of all pairs, or of some. */
export async function funnelOf(reader: Reader, project: Project, where?: SQL): Promise<GoldReport> {
  const stages = Object.fromEntries(STAGES.map((stage) => [stage, 0])) as Record<Stage, number>;
  const parts = {
    pairs: 0,
    imported_as_gold: 0,
    from_grades: 0,
    adjudicated: 0,
    audit: 0,
    reported: 0,
    missing_media: 0,
    names_model: 0,
    to_review: 0,
    known: 0,
  };
  const [goldYield, matchesChosen, easyOverturned] = [new Proportion(), new Proportion(), new Proportion()];

  const graded = await gradedChanges(reader, project);
  for await (const page of scanPairColumns(reader, project, FACTS, where)) {
    // An imported answer, a decision or a report replaces the stored winner, so people's own has to be worked out again.
    const overridden = page.filter(
      (pair) => (pair.importedAsGold || pair.decision || pair.reported) && pair.outcome === "consensus",
    );
    const labelsOf = await labelsOfPairs(reader, project, idsOf(overridden));
    for (const pair of page) {
      const { unit, stage, outcome, chosen, easySide } = pair;
      const labels = labelsOf.get(pair.id);
      const { winner } = labels ? overlapIn(project, pair, labels) : pair;
      stages[stage as Stage] += 1;
      parts.pairs += 1;
      if (stage === "gold" && pair.importedAsGold && pair.decision === null)
        parts[graded.includes(pair.changeId) ? "from_grades" : "imported_as_gold"] += 1;
      parts.adjudicated += Number(stage === "gold" && pair.decision !== null);
      parts.audit += Number(stage === "easy" && pair.drawn === true);
      parts.reported += Number(pair.reported);
      parts.missing_media += Number(pair.missingMedia);
      parts.names_model += Number(pair.namesModel);
      parts.known += Number(stage === "pending" && pair.knownUse !== null);
      parts.to_review += Number(pair.reported || DROP_REASONS.some((reason) => reason === stage));
      if (isFinishedByPeople(pair)) goldYield.add(unit, Number(outcome === "consensus"));
      if (outcome === "consensus" && chosen && chosen !== "tie") matchesChosen.add(unit, Number(winner === chosen));
      if (outcome === "consensus" && easySide && !isHandPicked(pair))
        easyOverturned.add(unit, Number(winner !== easySide));
    }
  }

  const { media } = reader.tables;
  const { gold, easy, pending, single, discarded, ...dropped } = stages;
  return {
    gold,
    easy,
    pending,
    // Left out when there are none, because a release's hash covers the funnel.
    ...(single > 0 && { single }),
    dropped,
    discarded,
    ...parts,
    has_media: await hasRows(reader.select({ id: media.id }).from(media).where(publishedIn(media, project))),
    gold_yield: goldYield.estimate("No pair that is left to people has all its labels yet."),
    matches_chosen: matchesChosen.estimate("No pair with an imported answer has a consensus."),
    easy_overturned: easyOverturned.estimate("No easy pair has a consensus yet."),
  };
}
