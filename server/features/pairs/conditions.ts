import {
  and,
  type Column,
  eq,
  gt,
  gte,
  inArray,
  isNotNull,
  isNull,
  lt,
  ne,
  notInArray,
  or,
  type SQL,
  sql,
} from "drizzle-orm";
import type { PairFilter, PairSet } from "../../../shared/api/pairs.ts";
import { DROP_REASONS, type Stage } from "../../../shared/consensus.ts";
import { answerInWords } from "../../../shared/questions.ts";
import { nameKey } from "../../../shared/text.ts";
import { currentJudge } from "../../core/answers/judges.ts";
import {
  isCountedLabel,
  isIndependentLabel,
  isLatestLabel,
  isValidLabel,
} from "../../core/answers/label-conditions.ts";
import { isFirstVerdict } from "../../core/answers/verdicts.ts";
import { publishedPairs } from "../../core/content/scan.ts";
import { requireBatch } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { inFilterClass } from "../../core/state/filter-class.ts";
import { inStage } from "../../core/state/in-stage.ts";
import { hasOpenReport } from "../../core/state/reported.ts";
import { among, contains, type Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";

function inSet(reader: Reader, set: PairSet): SQL | undefined {
  const { pairs } = reader.tables;
  const dropped = inStage(reader, ...DROP_REASONS);
  const others: Partial<Record<PairSet, SQL | undefined>> = {
    dropped,
    to_review: or(dropped, eq(pairs.reported, true)),
    finished: and(
      isNull(pairs.easySide),
      eq(pairs.importedAsGold, false),
      notInArray(pairs.outcome, ["pending", "single"]),
    ),
    gold_by_rule: or(eq(pairs.importedAsGold, true), and(isNull(pairs.easySide), eq(pairs.outcome, "consensus"))),
    hard: inFilterClass(reader, "hard"),
    not_judged: inFilterClass(reader, "not_judged"),
    labelled: gt(pairs.labelCount, 0),
    audit: and(inStage(reader, "easy"), eq(pairs.drawn, true)),
    easy_decided: and(
      isNotNull(pairs.easySide),
      eq(pairs.outcome, "consensus"),
      or(eq(pairs.drawn, true), isNull(pairs.labelTarget)),
    ),
    reported: eq(pairs.reported, true),
    missing_media: eq(pairs.missingMedia, true),
    adjudicated: isNotNull(pairs.decision),
    names_model: eq(pairs.namesModel, true),
  };
  return others[set] ?? inStage(reader, set as Stage);
}

/** A scalar subquery, which both engines answer from the index by pair even before they have statistics. */
function hasLabels(
  { tables: { pairs, labels } }: Reader,
  project: Project,
  condition: SQL | undefined,
  fewest = 1,
): SQL {
  const wanted = and(eq(labels.pairId, pairs.id), isValidLabel(project, sql`${labels}`), condition);
  return sql`(select count(*) from ${labels} where ${wanted}) >= ${fewest}`;
}

function isBy(reader: Reader, project: Project, memberId: Column, name: string): SQL {
  const { members } = reader.tables;
  const member = reader
    .select({ id: members.id })
    .from(members)
    .where(and(eq(members.projectId, project.id), eq(members.nameKey, nameKey(name))));
  return sql`${memberId} = ${member}`;
}

/** Whether another label that counts has a different winner (A, tie or B) from this one. */
function isDisputed({ tables: { labels } }: Reader, project: Project): SQL {
  const sideOf = (rating: SQL): SQL => sql`case when ${rating} <= -1 then -1 when ${rating} >= 1 then 1 else 0 end`;
  return sql`0 < (select count(*) from labels as other where other.pair_id = ${labels.pairId}
    and ${sideOf(sql`other.rating`)} <> ${sideOf(sql`${labels.rating}`)} and ${isCountedLabel(project, sql`other`)})`;
}

function reportedBy(reader: Reader, project: Project, name: string): SQL | undefined {
  const { pairs, assignments } = reader.tables;
  const theirs = and(
    eq(assignments.projectId, project.id),
    isBy(reader, project, assignments.memberId, name),
    hasOpenReport(reader),
  );
  return inArray(pairs.id, reader.select({ id: assignments.pairId }).from(assignments).where(theirs));
}

function hasResponse(reader: Reader, project: Project, condition: SQL): SQL | undefined {
  const { pairs, responses } = reader.tables;
  const ofPair = or(eq(responses.id, pairs.responseAId), eq(responses.id, pairs.responseBId));
  return sql`exists (select 1 from ${responses} where ${and(ofPair, eq(responses.projectId, project.id), condition)})`;
}

async function missedBy(reader: Reader, project: Project, name: string): Promise<SQL | undefined> {
  const { pairs, verdicts } = reader.tables;
  const judge = await currentJudge(reader, project, name);
  const wrong = and(
    eq(verdicts.pairId, pairs.id),
    eq(verdicts.judgeId, judge?.id ?? 0),
    isFirstVerdict(reader, project),
    or(isNull(verdicts.winner), ne(verdicts.winner, pairs.winner)),
  );
  return and(inStage(reader, "gold"), sql`(select count(*) from ${verdicts} where ${wrong}) > 0`);
}

async function drawnBy(reader: Reader, project: Project, name: string): Promise<SQL> {
  const { pairs, studies } = reader.tables;
  const [study] = await reader
    .select({ draw: studies.draw })
    .from(studies)
    .where(and(eq(studies.projectId, project.id), eq(studies.nameKey, nameKey(name))));
  if (!study) throw new Refusal("not_found", `This project has no study named "${name}".`);
  const ids = study.draw.map(({ pairId }) => pairId);
  return among(pairs.id, ids);
}

function searched(reader: Reader, project: Project, text: string, where: PairFilter["search_in"]): SQL | undefined {
  const { pairs, prompts, responses, labels } = reader.tables;
  if (where === "rationales") return hasLabels(reader, project, contains(labels.rationale, text));
  // Content is stored as JSON, so the text is looked for as JSON writes it.
  if (where === "responses")
    return hasResponse(reader, project, contains(responses.content, JSON.stringify(text).slice(1, -1)));
  return or(contains(prompts.excerpt, text), contains(pairs.externalId, text));
}

/** Answers are stored as JSON, in which the quotes around a key cannot be part of some text. */
function answered(answers: Column, key: string, answer: string | undefined): SQL | undefined {
  const named = `${JSON.stringify(key)}:`;
  if (answer === undefined) return contains(answers, named);
  const meanings = [answer, ...[true, false].filter((each) => nameKey(answerInWords(each)) === nameKey(answer))];
  return or(...meanings.map((meaning) => contains(answers, named + JSON.stringify(meaning))));
}

/** For a query that joins pairs to their prompts. */
export async function matching(reader: Reader, project: Project, filter: PairFilter): Promise<SQL | undefined> {
  const { pairs, prompts, responses, labels } = reader.tables;
  if (filter.answer !== undefined && filter.question === undefined)
    throw new Refusal("invalid", "Say with `question` which question the answer is to.");
  const when = <T>(value: T | undefined, condition: (value: T) => SQL | undefined): SQL | undefined =>
    value === undefined ? undefined : condition(value);
  const counts = isCountedLabel(project, sql`${labels}`);
  const compared = filter.overlap && isIndependentLabel(project, sql`${labels}`);
  const by = (name: string, more?: SQL): SQL =>
    hasLabels(
      reader,
      project,
      and(isBy(reader, project, labels.labeller, name), compared ?? isLatestLabel(project, sql`${labels}`), more),
    );
  // With `overlap`, it takes two labels of that kind to make a comparison.
  const labelled = (kind?: SQL): SQL => hasLabels(reader, project, and(compared, kind), compared ? 2 : 1);
  return and(
    publishedPairs(reader, project),
    when(filter.set, (set) => inSet(reader, set)),
    filter.batch === undefined ? undefined : eq(pairs.batchId, (await requireBatch(reader, project, filter.batch)).id),
    when(filter.unbatched, () => isNull(pairs.batchId)),
    filter.study === undefined ? undefined : await drawnBy(reader, project, filter.study),
    when(filter.task, (task) => eq(prompts.task, task)),
    when(filter.category, (category) => eq(prompts.category, category)),
    when(filter.from, (from) => gte(pairs.labelledAt, from)),
    when(filter.to, (to) => lt(pairs.labelledAt, to)),
    when(filter.model, (model) => hasResponse(reader, project, eq(responses.model, model))),
    when(filter.against, (model) => hasResponse(reader, project, eq(responses.model, model))),
    when(filter.overlap, () => labelled()),
    when(filter.annotator, (name) => by(name, filter.disputed && isDisputed(reader, project))),
    when(filter.with, by),
    when(filter.reported_by, (name) => reportedBy(reader, project, name)),
    when(filter.rubric_id, (id) => labelled(eq(labels.rubricId, id))),
    when(filter.criterion, (key) => labelled(contains(labels.criteria, `${JSON.stringify(key)}:{`))),
    when(filter.question, (key) => labelled(and(counts, answered(labels.answers, key, filter.answer)))),
    when(filter.both_bad, () => hasLabels(reader, project, and(counts, eq(labels.bothBad, true)))),
    when(filter.search, (text) => searched(reader, project, text, filter.search_in)),
    filter.missed_by === undefined ? undefined : await missedBy(reader, project, filter.missed_by),
  );
}
