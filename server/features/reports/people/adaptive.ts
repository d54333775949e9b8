import { and, gte, not, sql } from "drizzle-orm";
import type { AdaptiveReport } from "../../../../shared/api/reports.ts";
import { consensusOf } from "../../../../shared/consensus.ts";
import { firstRound, overlapOf } from "../../../../shared/overlap.ts";
import { CoreAgreement } from "../../../../shared/stats/agreement.ts";
import { ClusteredMean } from "../../../../shared/stats/clustered-mean.ts";
import { Proportion } from "../../../../shared/stats/proportion.ts";
import { isPlanned, labelColumnsOf } from "../../../core/answers/labels.ts";
import { idsOf, scanByPrompt } from "../../../core/content/scan.ts";
import type { Project } from "../../../core/project/lock.ts";
import { ruleFor } from "../../../core/state/pair-state.ts";
import type { Reader } from "../../../db/database.ts";
import { shuffleKey } from "../../../platform/hash.ts";

/** Replays each pair's labels in the order they came, under the fixed rule and under adaptive overlap. */
export async function adaptiveReport(reader: Reader, project: Project, maxLabels?: number): Promise<AdaptiveReport> {
  const { settings, scale } = project;
  const counts = {
    pairs: 0,
    labels_fixed: 0,
    labels_adaptive: 0,
    stopped_early: 0,
    extended: 0,
    wanted_more: 0,
    gold_fixed: 0,
    gold_adaptive: 0,
  };
  const [saved, unchanged] = [new ClusteredMean(), new Proportion()];
  const [fixedAgreement, adaptiveAgreement] = [new CoreAgreement(scale), new CoreAgreement(scale)];

  // Adaptive overlap has no say in a calibration round, or outside a batch's coverage.
  const { labelCount, batchLabels, single, forEveryone } = reader.tables.pairs;
  const hasEnough = gte(labelCount, sql`coalesce(${batchLabels}, ${settings.labels_per_pair})`);
  const isReplayed = and(hasEnough, not(single), not(forEveryone));
  for await (const page of scanByPrompt(reader, project, ["externalId", "batchLabels", "forEveryone"], isReplayed)) {
    const labelsOf = await labelColumnsOf(reader, project, idsOf(page), ["rating", "createdAt"]);
    for (const pair of page) {
      const { id, prompt, externalId } = pair;
      const rule = { ...ruleFor(project, pair), adaptive: true, max_labels: maxLabels ?? settings.max_labels };
      const usual = rule.labels_per_pair;
      const labels = labelsOf.get(id) ?? [];
      // A file may list labels in a meaningful order, such as by rating, so labels without a date are shuffled.
      const lots = new Map(
        labels.map((label, place) => [label, label.createdAt ?? shuffleKey("replay", externalId, place)]),
      );
      labels.sort((first, second) => (lots.get(first) ?? 0) - (lots.get(second) ?? 0));
      // If one of the usual labels was a follow-up, it exists because of earlier answers and would bias the replay.
      // Skip the pair.
      if (!labels.slice(0, usual).every(isPlanned)) continue;
      const ratings = labels.map(({ rating }) => rating);
      const fixed = consensusOf(ratings.slice(0, usual), rule);
      let used = firstRound(rule);
      while (used < ratings.length && overlapOf(ratings.slice(0, used), rule, scale).wanted > 0) used += 1;
      const { winner, wanted } = overlapOf(ratings.slice(0, used), rule, scale);

      counts.pairs += 1;
      counts.labels_fixed += usual;
      counts.labels_adaptive += used + wanted;
      counts.stopped_early += Number(used < usual);
      counts.extended += Number(used + wanted > usual);
      counts.wanted_more += wanted;
      counts.gold_fixed += Number(fixed.winner !== null);
      counts.gold_adaptive += Number(winner !== null);
      saved.add(prompt, 1 - (used + wanted) / usual);
      if (fixed.winner) unchanged.add(prompt, Number(winner === fixed.winner));
      fixedAgreement.add(prompt, labels.slice(0, usual));
      adaptiveAgreement.add(prompt, labels.slice(0, firstRound(rule)));
    }
  }
  return {
    ...counts,
    labels_saved: saved.estimate(`No pair has ${settings.labels_per_pair} labels that were asked for in advance.`),
    winners_unchanged: unchanged.estimate("No replayed pair has a consensus."),
    alpha_fixed: fixedAgreement.figures().alpha_ordinal,
    alpha_adaptive: adaptiveAgreement.figures().alpha_ordinal,
  };
}
