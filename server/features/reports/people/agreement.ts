import { and, eq, gt, type SQL } from "drizzle-orm";
import type { AgreementReport } from "../../../../shared/api/reports.ts";
import { entryOf, groupBy } from "../../../../shared/group.ts";
import { Agreement, sideIndex } from "../../../../shared/stats/agreement.ts";
import type { PromptInTurn } from "../../../../shared/stats/by-prompt.ts";
import { NO_TWO_LABELS } from "../../../../shared/stats/estimate.ts";
import { correctedPs, gapOnFisherScale } from "../../../../shared/stats/gaps.ts";
import { LabelTable } from "../../../../shared/stats/label-table.ts";
import { SIGNIFICANT } from "../../../../shared/stats/multiple-tests.ts";
import { Proportion } from "../../../../shared/stats/proportion.ts";
import { independent, revisionColumnsOf } from "../../../core/answers/labels.ts";
import { idsOf, scanByPrompt } from "../../../core/content/scan.ts";
import { batchesOf } from "../../../core/project/batches.ts";
import type { Project } from "../../../core/project/lock.ts";
import { memberNames } from "../../../core/project/members.ts";
import { isGoldUnaided } from "../../../core/state/pair-state.ts";
import type { Reader } from "../../../db/database.ts";
import type { Row } from "../../../db/schema/index.ts";
import { periodLength, periodStart } from "./periods.ts";
import { RUBRIC_FACTS, RubricAgreement } from "./rubric-agreement.ts";

const PAIR_FACTS = ["batchId", "task", "category", "labelledAt", "importedAsGold", "easySide", "outcome"] as const;
const LABEL_FACTS = ["rating", ...RUBRIC_FACTS] as const;
type Label = Pick<Row<"labels">, "labeller" | "rating">;

const MOST_PERIODS = 12;
const MOST_IN_HEAT_MAP = 30;

export const byName = (first: { name: string }, second: { name: string }): number =>
  first.name.localeCompare(second.name, "en");

/** Who the busiest annotators are is known only at the end, so the labels are kept until then. */
class AgreementBetween {
  private readonly pairs = new LabelTable();
  readonly annotators = new Map<number, { labels: number; firstPair: number }>();

  add(prompt: PromptInTurn, labels: Label[], pairId: number): void {
    const named = labels.filter(({ labeller }) => labeller > 0);
    for (const { labeller } of named) {
      const annotator = entryOf(this.annotators, labeller, () => ({ labels: 0, firstPair: pairId }));
      annotator.labels += 1;
      annotator.firstPair = Math.min(annotator.firstPair, pairId);
    }
    if (named.length > 1) this.pairs.add(prompt, named);
  }

  list(names: Map<number, string>): AgreementReport["between"] {
    const busiest = [...this.annotators]
      .sort(
        ([oneId, one], [otherId, other]) =>
          other.labels - one.labels || one.firstPair - other.firstPair || oneId - otherId,
      )
      .slice(0, MOST_IN_HEAT_MAP)
      .map(([id]) => id);
    const twos = new Map(busiest.map((id) => [id, new Map<number, Proportion>()]));
    for (const { unit, labels } of this.pairs) {
      const shown = labels.filter(({ labeller }) => twos.has(labeller));
      for (const first of shown) {
        const withOthers = twos.get(first.labeller) as Map<number, Proportion>;
        for (const second of shown) {
          if (second.labeller <= first.labeller) continue;
          const share = entryOf(withOthers, second.labeller, () => new Proportion());
          share.add(unit, Number(sideIndex(first.rating) === sideIndex(second.rating)));
        }
      }
    }
    return busiest.flatMap((first) =>
      busiest.flatMap((second) => {
        const agreement = twos.get(first)?.get(second)?.estimate(NO_TWO_LABELS);
        return agreement ? [{ first: names.get(first) ?? "", second: names.get(second) ?? "", agreement }] : [];
      }),
    );
  }
}

const FEWEST_PAIRS = 20;

/** Among many groups one is lowest by chance, so they are tested as one family. */
function weakestOf(overall: number | null, divisions: AgreementReport["by_task"][]): AgreementReport["weakest"] {
  if (overall === null) return null;
  const groups = divisions
    .flatMap((each) => (each.length > 1 ? each : []))
    .filter(({ alpha_ordinal }) => alpha_ordinal.n >= FEWEST_PAIRS);
  const ps = correctedPs(groups.map(({ alpha_ordinal }) => gapOnFisherScale(alpha_ordinal, overall)));
  const [weakest] = groups
    .filter(({ alpha_ordinal }, place) => (ps[place] as number) < SIGNIFICANT && (alpha_ordinal.value ?? 1) < overall)
    .sort((one, other) => (one.alpha_ordinal.high ?? 0) - (other.alpha_ordinal.high ?? 0));
  return weakest ? { name: weakest.name, alpha_ordinal: weakest.alpha_ordinal } : null;
}

/** Of all pairs, or of some. */
export async function agreementReport(reader: Reader, project: Project, where?: SQL): Promise<AgreementReport> {
  const fresh = (): Agreement => new Agreement(project.scale);
  const { rubrics: stored } = reader.tables;
  const versions = await reader.select().from(stored).where(eq(stored.projectId, project.id)).orderBy(stored.id);
  const rubrics = new Map(versions.map((row) => [row.id, row]));
  const onRubric = new RubricAgreement(versions);
  const [all, gold, between] = [fresh(), fresh(), new AgreementBetween()];
  const batchNames = new Map((await batchesOf(reader, project)).map(({ id, name }) => [id, name]));
  const byBatch = new Map<string, Agreement>();
  const [byTask, byCategory] = [new Map<string, Agreement>(), new Map<string, Agreement>()];
  const [byRubric, byPeriod] = [new Map<number, Agreement>(), new Map<number, Agreement>()];
  const length = await periodLength(reader, project, MOST_PERIODS, where);
  const hasOverlap = and(gt(reader.tables.pairs.labelCount, 1), where);

  for await (const page of scanByPrompt(reader, project, PAIR_FACTS, hasOverlap)) {
    const revisions = await revisionColumnsOf(reader, project, idsOf(page), LABEL_FACTS);
    for (const pair of page) {
      const { prompt, batchId, task, category, labelledAt } = pair;
      const labels = independent(project, revisions.get(pair.id) ?? []);
      if (labels.length < 2) continue;
      const groups = [
        all,
        onRubric,
        between,
        isGoldUnaided(pair) && gold,
        batchId !== null && entryOf(byBatch, batchNames.get(batchId) ?? "", fresh),
        task !== null && entryOf(byTask, task, fresh),
        category !== null && entryOf(byCategory, category, fresh),
        labelledAt !== null && entryOf(byPeriod, periodStart(labelledAt, length), fresh),
      ];
      for (const group of groups) if (group) group.add(prompt, labels, pair.id);
      for (const [rubricId, under] of groupBy(labels, (label) => label.rubricId)) {
        if (rubricId !== null && under.length > 1) entryOf(byRubric, rubricId, fresh).add(prompt, under, pair.id);
      }
    }
  }

  const listed = (groups: Map<string, Agreement>) =>
    [...groups].map(([name, group]) => ({ name, ...group.figures() })).sort(byName);
  const [overall, by_task, by_category] = [all.figures(), listed(byTask), listed(byCategory)];
  return {
    ...overall,
    on_gold: gold.figures(),
    by_batch: listed(byBatch),
    by_task,
    by_category,
    weakest: weakestOf(overall.alpha_ordinal.value, [by_task, by_category]),
    by_rubric: [...byRubric]
      .map(([id, group]) => ({ id, name: `${rubrics.get(id)?.name} v${rubrics.get(id)?.version}`, ...group.figures() }))
      .sort(byName),
    over_time: [...byPeriod]
      .map(([from, group]) => ({ from, to: from + length, ...group.figures() }))
      .sort((first, second) => first.from - second.from),
    ...onRubric.figures(),
    annotators: between.annotators.size,
    between: between.list(await memberNames(reader, project.id)),
  };
}
