import { and, count, eq, inArray, isNotNull, isNull, ne, or } from "drizzle-orm";
import type { Annotator, AnnotatorReport } from "../../../../shared/api/annotators.ts";
import { majorityIn, votesOf } from "../../../../shared/consensus.ts";
import { entryOf, groupBy } from "../../../../shared/group.ts";
import { SCALES, type Winner, winnerOf } from "../../../../shared/scales.ts";
import { sideIndex } from "../../../../shared/stats/agreement.ts";
import { assess, FEWEST_LABELS } from "../../../../shared/stats/annotator-flags.ts";
import { Habits } from "../../../../shared/stats/annotator-habits.ts";
import { dawidSkene } from "../../../../shared/stats/dawid-skene.ts";
import type { Estimate } from "../../../../shared/stats/estimate.ts";
import { LabelTable } from "../../../../shared/stats/label-table.ts";
import { medianWithout } from "../../../../shared/stats/median-without.ts";
import type { NamedRating } from "../../../../shared/stats/pairwise-kappa.ts";
import { includingExcludedPeople } from "../../../core/answers/counting.ts";
import {
  beforeAdvice,
  counted,
  countedForAnyPurpose,
  isPlanned,
  isWork,
  revisionColumnsOf,
} from "../../../core/answers/labels.ts";
import { idsOf, scanByPrompt } from "../../../core/content/scan.ts";
import type { Project } from "../../../core/project/lock.ts";
import { publishedIn } from "../../../core/staging/published.ts";
import type { Reader } from "../../../db/database.ts";
import { isUnplanned } from "../../queue/pair/assignments.ts";
import { isSetAside } from "../../queue/pair/checks.ts";
import { byName } from "./agreement.ts";
import { AnnotatorRecord, LABEL_FACTS, type MeasuredLabel, PAIR_FACTS } from "./annotator-record.ts";

const ALONE = "Nobody else has labelled their pairs.";

function exponential(estimate: Estimate): Estimate {
  const [value = null, low = null, high = null] = [estimate.value, estimate.low, estimate.high].map((each) =>
    each === null ? null : Math.exp(each),
  );
  return { ...estimate, value, low, high };
}

/** Unnamed labels are treated as one annotator's. */
function addReliability(pairs: LabelTable, recordOf: (who: number) => AnnotatorRecord): void {
  function* items(): Generator<NamedRating[]> {
    for (const { labels } of pairs) {
      if (labels.length > 1)
        yield labels.map(({ labeller, rating }) => ({ who: Math.max(0, labeller), category: sideIndex(rating) }));
    }
  }
  const beliefIn = dawidSkene(items(), 3);
  let item = 0;
  for (const { unit, labels } of pairs) {
    if (labels.length < 2) continue;
    for (const { labeller, rating } of labels)
      if (labeller > 0) recordOf(labeller).reliability.add(unit, beliefIn(item, sideIndex(rating)));
    item += 1;
  }
}

/** Of the planned labels that count on a pair, gives the majority of all but one person's. */
function majorityWithout(planned: MeasuredLabel[]): (who: number) => Winner | null {
  const winners = new Map(planned.map(({ labeller, rating }) => [labeller, winnerOf(rating)]));
  const votes = votesOf([...winners.values()]);
  return (who) => {
    const [own, others] = [winners.get(who), { ...votes }];
    if (own) others[own] -= 1;
    return majorityIn(others);
  };
}

async function addReports(reader: Reader, project: Project, recordOf: (who: number) => AnnotatorRecord): Promise<void> {
  const { assignments, pairs, slateAssignments: taken, slates } = reader.tables;
  const onPairs = await reader
    .select({ who: assignments.memberId, reports: count() })
    .from(assignments)
    .innerJoin(pairs, eq(pairs.id, assignments.pairId))
    .where(and(eq(assignments.projectId, project.id), isNotNull(assignments.report), ne(pairs.stage, "discarded")))
    .groupBy(assignments.memberId);
  const onSlates = await reader
    .select({ who: taken.memberId, reports: count(taken.report), answers: count(taken.answer) })
    .from(taken)
    .innerJoin(slates, eq(slates.id, taken.slateId))
    .where(and(eq(taken.projectId, project.id), or(isNull(slates.trouble), eq(slates.trouble, "reported"))))
    .groupBy(taken.memberId);
  for (const { who, reports } of [...onPairs, ...onSlates]) if (reports > 0) recordOf(who).reports += reports;
  for (const { who, answers } of onSlates) if (answers > 0) recordOf(who).slatesAnswered = answers;
}

/** Excluded annotators are measured like the rest, so that a lead can see why they were. */
export async function annotatorReport(reader: Reader, project: Project): Promise<AnnotatorReport> {
  const { members, assignments } = reader.tables;
  const passedOver = and(
    eq(assignments.projectId, project.id),
    isUnplanned(reader),
    inArray(assignments.purpose, ["test", "check"]),
    inArray(assignments.state, ["skipped", "reported", "owed"]),
  );
  const unanswered = groupBy(await reader.select().from(assignments).where(passedOver), ({ pairId }) => pairId);
  const records = new Map<number, AnnotatorRecord>();
  const recordOf = (who: number): AnnotatorRecord => entryOf(records, who, () => new AnnotatorRecord());
  const withExcluded = includingExcludedPeople(project);
  const labelled = new LabelTable();

  for await (const page of scanByPrompt(reader, project, PAIR_FACTS)) {
    const revisions = await revisionColumnsOf(reader, project, idsOf(page), LABEL_FACTS);
    for (const pair of page) {
      const avoiding = (use: string): number[] =>
        (unanswered.get(pair.id) ?? []).filter(({ purpose }) => purpose === use).map(({ memberId }) => memberId);
      const skippers = avoiding("test");
      if (pair.decision !== "discard") for (const who of avoiding("check")) recordOf(who).checksAvoided += 1;
      if (pair.knownUse === "test" && !isSetAside(pair))
        for (const who of skippers) recordOf(who).trials.test.add(pair.prompt, 0);
      const all = beforeAdvice(revisions.get(pair.id) ?? []).filter(
        ({ purpose, labeller }) => purpose !== "test" || !skippers.includes(labeller),
      );
      const latest = countedForAnyPurpose(withExcluded, all);
      const majorityOfOthers = majorityWithout(counted(project, all).filter(isPlanned));
      for (const [who, own] of groupBy(latest, ({ labeller }) => labeller)) {
        // Follow-ups go to disputed pairs, where anyone would seem to disagree.
        const isFollowUp = own.some((label) => isWork(label) && !isPlanned(label));
        if (who > 0) recordOf(who).add(pair, own, isFollowUp ? null : majorityOfOthers(who));
      }
      const planned = latest.filter(isPlanned);
      if (planned.length > 0) labelled.add(pair.prompt, planned, pair);
    }
  }
  addReliability(labelled, recordOf);
  await addReports(reader, project, recordOf);
  const assessed = assess(labelled, project.exclusions.members);

  const people = await reader.select().from(members).where(publishedIn(members, project));
  const listed = people.filter(({ id, role }) => records.has(id) || role === "annotator");
  const repeatShares = listed.flatMap(({ id }) => {
    const { value, n } = recordOf(id).rationales.share.estimate("");
    return value !== null && n >= FEWEST_LABELS ? [{ id, value }] : [];
  });
  const peersRepeatShare = medianWithout(repeatShares);
  const usesOf = (rating: number, ids: { id: number }[]): number =>
    ids.reduce((sum, { id }) => sum + (recordOf(id).scaleUse.get(rating) ?? 0), 0);
  const everyonesUse = SCALES[project.scale].ratings.map((rating) => ({ rating, all: usesOf(rating, listed) }));
  const total = (name: "reports" | "handled"): number => listed.reduce((sum, { id }) => sum + recordOf(id)[name], 0);
  const everyone = { reports: total("reports"), handled: total("handled") };

  const annotators = listed.map(({ id, name, role, standing, tasks, taskResults }): Annotator => {
    const record = recordOf(id);
    const { habits = new Habits(), flags = [] } = assessed.get(id) ?? {};
    const byOthers = everyone.handled - record.handled;
    const othersReport = byOthers > 0 ? (everyone.reports - record.reports) / byOthers : null;
    const excluded = project.exclusions.members.includes(id);
    return {
      id,
      name,
      labels: record.labels,
      reports: record.reports,
      flags: [
        ...record.reportFlags(standing, excluded, othersReport),
        ...flags,
        ...record.flags(habits, project.settings, standing, peersRepeatShare(id) ?? 1),
      ],
      excluded,
      standing: role && standing,
      tasks,
      task_results: taskResults,
      with_consensus: record.withConsensus.estimate("The others have no majority on any of their pairs."),
      reliability: record.reliability.estimate(ALONE),
      lean_left: habits.leans.left.estimate("Their labels do not say which side was shown where."),
      lean_longer: habits.leans.longer.estimate("No pair that they share has one longer response."),
      lean_images: habits.leans.images.estimate("No pair that they share has more images on one side."),
      time_ratio: exponential(habits.pace.estimate("No pair has a time from them and from someone else.")),
      median_seconds: record.medianSeconds,
      repeated_rationales: record.rationales.share.estimate("They have written no rationale."),
      repeat_consistency: record.repeats.estimate("They have had no swapped repeat."),
      checks_right: record.trials.check.estimate("They have had no hidden check."),
      checks_avoided: record.checksAvoided,
      test_right: record.trials.test.estimate("They have not taken the test."),
      scale_use: everyonesUse.map(({ rating, all }) => ({
        rating,
        own: usesOf(rating, [{ id }]),
        others: all - usesOf(rating, [{ id }]),
      })),
    };
  });
  return {
    annotators: annotators.sort(
      (a, b) => Math.sign(b.flags.length) - Math.sign(a.flags.length) || b.labels - a.labels || byName(a, b),
    ),
  };
}
