// The pairs that bear on a question, including those that could be made from responses that have none.
import { and, asc, eq } from "drizzle-orm";
import { entryOf, groupBy } from "../../../shared/group.ts";
import { judgesDiffer } from "../../../shared/stats/study/two-sides.ts";
import { formatCount } from "../../../shared/wording/numbers.ts";
import { judgeAnswers } from "../../core/answers/judge-answers.ts";
import { revisionColumnsOf } from "../../core/answers/labels.ts";
import { idsOf, type ScannedPair, scanPairColumns } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import { publishedIn } from "../../core/staging/published.ts";
import { among, type Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { SHUFFLE_RANGE, shuffled, shuffleKey } from "../../platform/hash.ts";
import { modelsKey, type Planned } from "../candidates/strategies.ts";
import { judgesIn } from "./question.ts";
import type { Question } from "./studies.ts";
import { type Contest, canBeAsked, LABEL_FACTS, VOTE_FACTS, votesOn } from "./votes.ts";

/** They are all held in memory to be drawn from. */
const MOST_POSSIBLE = 3_000_000;
const FIELDS = [
  ...VOTE_FACTS,
  "externalId",
  "changeId",
  "promptId",
  "responseAId",
  "responseBId",
  "unit",
  "task",
  "category",
  "pairingWeight",
  "easySide",
  "drawn",
  "batchId",
  "studyPlace",
  "formerBatchId",
] as const;
type Stored = Pick<ScannedPair, (typeof FIELDS)[number] | "id">;

export interface Eligible extends Contest, Pick<ScannedPair, "promptId" | "task" | "category"> {
  /** A seeded random number from 0 up to 1. */
  lot: number;
  /** Its two models, in either order. */
  models: string;
  /** It has one of these two. */
  pair?: Stored;
  toMake?: Planned;
}

export interface Population {
  pairs: Eligible[];
  /** The share of the pairs that both judges answered on which they differ. 1 for models. */
  differing: number;
  /** Counts by reason. */
  leftOut: Map<string, number>;
}

export const lotOf = ({ seed }: Project, ...key: unknown[]): number => shuffleKey(seed, ...key) / SHUFFLE_RANGE;

function responsesBy(reader: Reader, project: Project, models?: string[]) {
  const { responses } = reader.tables;
  const { id, promptId, key, model } = responses;
  return reader
    .select({ id, promptId, key, model })
    .from(responses)
    .where(and(publishedIn(responses, project), models && among(model, models)))
    .orderBy(asc(id));
}
type Response = Awaited<ReturnType<typeof responsesBy>>[number];

function whyLeftOut(pair: Stored, isUsable: boolean): string | null {
  if (pair.pairingWeight === 0) return "made because of their outcome";
  if (pair.decision === "discard") return "discarded";
  if (isUsable) return null;
  return pair.missingMedia ? "missing their media" : "without a vote, and no longer open to one";
}

/** One pair for each two models that answered a prompt and have no pair on it. `met` has those that do. */
async function possiblePairs(
  reader: Reader,
  project: Project,
  { compared }: Question,
  responses: Response[],
  met: Set<string>,
): Promise<Eligible[]> {
  const { prompts } = reader.tables;
  const { id, unit, task, category } = prompts;
  const whole = await reader
    .select({ id, unit, task, category })
    .from(prompts)
    .where(and(publishedIn(prompts, project), eq(prompts.turn, 0)))
    .orderBy(asc(id));
  const byPrompt = groupBy(responses, ({ promptId }) => promptId);
  const possible: Eligible[] = [];
  for (const { id: promptId, unit, task, category } of whole) {
    const own = [...groupBy(byPrompt.get(promptId) ?? [], ({ model }) => model).values()].map(
      (samples) => (samples.length > 1 ? shuffled(samples, ({ key }) => [project.seed, key]) : samples)[0] as Response,
    );
    for (const [at, first] of own.entries())
      for (const second of own.slice(at + 1)) {
        const models = modelsKey(first.model, second.model);
        if (met.has(unit + models)) continue;
        possible.push({
          prompt: unit,
          promptId,
          task,
          category,
          models,
          a: compared.indexOf(first.model as string),
          b: compared.indexOf(second.model as string),
          votes: [],
          lot: lotOf(project, "study", unit, models),
          toMake: { promptId, first, second },
        });
      }
    if (possible.length > MOST_POSSIBLE)
      throw new Refusal(
        "too_large",
        `There are over ${formatCount(MOST_POSSIBLE)} pairs to draw from. Study two models at a time.`,
      );
  }
  return possible;
}

export async function populationOf(reader: Reader, project: Project, question: Question): Promise<Population> {
  const { kind, compared } = question;
  const responses = await responsesBy(reader, project, kind === "judges" ? undefined : compared);
  const modelOf = new Map(responses.map(({ id, model }) => [id, model]));
  const known = kind === "judges" ? await judgesIn(reader, project) : [];
  const judgeIds = idsOf(compared.flatMap((name) => known.filter((judge) => judge.name === name)));
  const modelsOf = ({ responseAId, responseBId }: Stored) =>
    [modelOf.get(responseAId) ?? null, modelOf.get(responseBId) ?? null] as const;
  const isOfQuestion = (pair: Stored): boolean => {
    const [a, b] = modelsOf(pair);
    return kind === "judges" || (a !== null && b !== null && a !== b);
  };

  const [pairs, leftOut, met] = [[] as Eligible[], new Map<string, number>(), new Set<string>()];
  let alike = 0;
  for await (const all of scanPairColumns(reader, project, FIELDS)) {
    const page = all.filter(isOfQuestion);
    const labels = await revisionColumnsOf(reader, project, idsOf(page), LABEL_FACTS);
    const answersOn = kind === "judges" ? await judgeAnswers(reader, project, page, judgeIds) : () => [];
    for (const pair of page) {
      const { unit, promptId, task, category } = pair;
      const [modelA, modelB] = modelsOf(pair);
      const models = modelsKey(modelA, modelB);
      met.add(unit + models);
      const answers = answersOn(pair);
      const [first, second] = judgeIds.map((id) => answers.find(({ judgeId }) => judgeId === id)?.winners);
      if (kind === "judges" && !(first && second)) continue;
      const rows = labels.get(pair.id) ?? [];
      const votes = votesOn(project, pair, rows).map(({ winner }) => ({ winner }));
      const reason = whyLeftOut(pair, votes.length > 0 || canBeAsked(project, pair, rows));
      if (reason) leftOut.set(reason, entryOf(leftOut, reason, () => 0) + 1);
      else if (first && second && !judgesDiffer(first, second)) alike += 1;
      else
        pairs.push({
          prompt: unit,
          promptId,
          task,
          category,
          models,
          ...(first && second
            ? { a: 0, b: 1, judges: [first, second] }
            : { a: compared.indexOf(modelA as string), b: compared.indexOf(modelB as string) }),
          votes,
          // The queue's own lot, so that labels which it has asked for tend to be at the start of the study's order.
          lot: lotOf(project, "queue", pair.externalId),
          pair,
        });
    }
  }
  if (kind === "judges") return { pairs, leftOut, differing: pairs.length / Math.max(1, pairs.length + alike) };
  return { pairs: pairs.concat(await possiblePairs(reader, project, question, responses, met)), leftOut, differing: 1 };
}
