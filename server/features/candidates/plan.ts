import { MOST_NEW_PAIRS, type PairingOptions, type PairingResult } from "../../../shared/api/candidates.ts";
import { mediaOf } from "../../../shared/content.ts";
import { entryOf, groupBy } from "../../../shared/group.ts";
import { firstRound } from "../../../shared/overlap.ts";
import { soundness } from "../../../shared/reasoning-grades.ts";
import { nameKey } from "../../../shared/text.ts";
import { formatCount } from "../../../shared/wording/numbers.ts";
import { gradesOnPrompts } from "../../core/answers/grades.ts";
import { isPlanned, labelsOfPairs } from "../../core/answers/labels.ts";
import { hasAllMedia, matchKey } from "../../core/content/pairs-of-responses.ts";
import { idsOf, scanPairs } from "../../core/content/scan.ts";
import { type Batch, batchesOf, batchNamed } from "../../core/project/batches.ts";
import type { Project } from "../../core/project/lock.ts";
import { joiningOf } from "../../core/staging/batch-terms.ts";
import { type Pair, ruleFor } from "../../core/state/pair-state.ts";
import type { Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { SHUFFLE_RANGE, shuffled, shuffleKey } from "../../platform/hash.ts";
import { type AnswerCheck, checkAnswer, scanCandidates } from "./pool.ts";
import {
  againstReference,
  balanced,
  type CandidatesByPrompt,
  everyPair,
  type GradedResponse,
  type HeadToHead,
  leastCertain,
  modelsKey,
  type Planned,
  reasoningPairs,
  withinModels,
} from "./strategies.ts";

const MATCHES_LISTED = 50;
/** A random draw lists every possible pair in memory, so their number is limited. */
const MOST_TO_DRAW_FROM = 10_000_000;

type Requeued = Pick<Pair, "id" | "externalId">;

interface Survey {
  prompts: CandidatesByPrompt<GradedResponse>;
  models: Map<number, string | null>;
  leftOut: Map<string, number>;
}

/** Why a response cannot be in a reasoning pair, or whether it is the sound one. */
function roleInReasoning(check: AnswerCheck | null, grades: string[]): string | boolean {
  if (!check) return "their prompt has no exact reference";
  if (check.answer === "unstated") return "they state no final answer";
  if (!check.hasReasoning) return "they show no reasoning";
  if (check.answer === "wrong") return false;
  const verdict = soundness(grades);
  if (verdict === null) return "they wait for three people's grades";
  return verdict === "disputed" ? "their grades are neither all sound nor all flawed" : verdict === "sound";
}

async function survey(
  reader: Reader,
  project: Project,
  { strategy, set, models: named, reference, seed }: PairingOptions,
): Promise<Survey> {
  const wanted = named && [...named, reference ?? []].flat().map(nameKey);
  const [models, leftOut] = [new Map<number, string | null>(), new Map<string, number>()];
  const prompts: (CandidatesByPrompt<GradedResponse>[number] & { key: string })[] = [];
  for await (const page of scanCandidates(reader, project, set)) {
    const graded = strategy === "reasoning" ? page.map(({ prompt }) => prompt.id) : [];
    const gradesOf = await gradesOnPrompts(reader, project, graded);
    for (const { prompt, responses } of page) {
      const promptHasAllMedia = hasAllMedia(prompt) && hasAllMedia({ content: prompt.reference ?? [] });
      const candidates = shuffled(responses, ({ key }) => [seed, prompt.key, key]).flatMap(
        (response): GradedResponse[] => {
          const { id, model, content } = response;
          models.set(id, model);
          if (wanted && !wanted.includes(nameKey(model ?? ""))) return [];
          const role = !(promptHasAllMedia && hasAllMedia(response))
            ? "media are missing"
            : strategy !== "reasoning" || roleInReasoning(checkAnswer(prompt, response), gradesOf(id));
          if (typeof role === "boolean")
            return [{ id, model, sound: role, hasImages: mediaOf(content).some(({ type }) => type === "image") }];
          leftOut.set(role, (leftOut.get(role) ?? 0) + 1);
          return [];
        },
      );
      prompts.push({ promptId: prompt.id, key: prompt.key, candidates });
    }
  }
  return { prompts: shuffled(prompts, ({ key }) => [seed, "pairing", key]), models, leftOut };
}

/** What has been paired among these responses, and how their models have done. */
async function history(reader: Reader, project: Project, { models }: Survey, withLabels: boolean) {
  const [paired, onlyRanked, inGold] = [new Set<string>(), new Map<string, Requeued>(), new Set<number>()];
  const records = new Map<string, HeadToHead>();
  for await (const all of scanPairs(reader, project)) {
    const page = all.filter(({ responseAId }) => models.has(responseAId));
    const labels = await labelsOfPairs(reader, project, withLabels ? idsOf(page) : []);
    for (const { id, externalId, responseAId, responseBId, ranked, importedAsGold } of page) {
      paired.add(matchKey(responseAId, responseBId));
      if (ranked) onlyRanked.set(matchKey(responseAId, responseBId), { id, externalId });
      if (importedAsGold) inGold.add(responseAId).add(responseBId);
      const [a = null, b = null] = [models.get(responseAId), models.get(responseBId)];
      const record = entryOf(records, modelsKey(a, b), () => ({ pairs: 0, labels: 0, wins: 0 }));
      record.pairs += 1;
      for (const { rating } of labels.get(id)?.filter(isPlanned) ?? []) {
        record.labels += 1;
        record.wins += (1 + Math.sign(rating) * (String(a) < String(b) ? -1 : 1)) / 2;
      }
    }
  }
  return { paired, onlyRanked, inGold, records };
}

function modelNamed({ models }: Survey, name: string): string {
  const known = [...new Set(models.values())].filter((model) => model !== null).sort();
  const model = known.find((each) => each === name) ?? known.find((each) => nameKey(each) === nameKey(name));
  if (model === undefined)
    throw new Refusal(
      "invalid",
      `No response is by "${name}". These models have some: ${known.slice(0, 50).join(", ") || "none"}.`,
    );
  return model;
}

function requireFitting({ strategy, reference, count }: PairingOptions): void {
  if ((strategy === "reference") !== (reference !== undefined))
    throw new Refusal("invalid", "The strategy reference needs a reference model, and no other takes one.");
  if (count !== undefined && strategy !== "balanced" && strategy !== "uncertain")
    throw new Refusal("invalid", "Only the strategies balanced and uncertain take a count.");
}

/** The labels that so many new pairs are asked for at first. */
function labelsFor(project: Project, pairs: number, batch?: Batch): number {
  const rule = ruleFor(project, { batchLabels: batch?.labelsPerPair ?? null, forEveryone: batch?.everyone ?? false });
  return pairs + Math.round(pairs * (batch?.coverage ?? 1)) * (firstRound(rule) - 1);
}

export interface Plan {
  planned: Planned[];
  /** Pairs that only rankings had made, and that are now wanted in the queue. */
  requeued: Requeued[];
  result: PairingResult;
}

export async function planPairs(reader: Reader, project: Project, options: PairingOptions): Promise<Plan> {
  requireFitting(options);
  const { strategy, reference = "", seed, dry_run } = options;
  const found = await survey(reader, project, options);
  for (const name of options.models ?? []) modelNamed(found, name);
  const { prompts, leftOut } = found;
  const { paired, onlyRanked, inGold, records } = await history(reader, project, found, strategy === "uncertain");
  const count = options.count ?? prompts.filter(({ candidates }) => candidates.length > 1).length;
  const possible = prompts.reduce((sum, { candidates: { length } }) => sum + (length * (length - 1)) / 2, 0);
  if (strategy === "uncertain" && possible > MOST_TO_DRAW_FROM)
    throw new Refusal(
      "too_large",
      `There are over ${formatCount(MOST_TO_DRAW_FROM)} pairs to draw from. Use a prompt set.`,
    );

  let draws = paired.size;
  const unused = prompts.map((prompt) => ({
    ...prompt,
    candidates: prompt.candidates.filter(({ id }) => !inGold.has(id)),
  }));
  const strategies: Record<typeof strategy, () => Iterable<Planned>> = {
    *all() {
      for (const prompt of prompts) yield* everyPair(prompt);
    },
    balanced: () => balanced(prompts, count, paired, records),
    reference: () => againstReference(prompts, modelNamed(found, reference)),
    within: () => withinModels(prompts),
    uncertain: () =>
      leastCertain(prompts, count, paired, records, () => shuffleKey(seed, "draw", draws++) / SHUFFLE_RANGE),
    reasoning: () => reasoningPairs(unused, options.balance, paired),
  };
  const [planned, requeued]: [Planned[], Requeued[]] = [[], []];
  let alreadyPaired = 0;
  for (const each of strategies[strategy]()) {
    const key = matchKey(each.first.id, each.second.id);
    const ranked = onlyRanked.get(key);
    if (ranked !== undefined) requeued.push(ranked);
    else if (paired.has(key)) alreadyPaired += 1;
    else if (planned.push(each) > MOST_NEW_PAIRS)
      throw new Refusal(
        "too_large",
        `That is over ${formatCount(MOST_NEW_PAIRS)} pairs. Use a prompt set, or the strategy balanced.`,
      );
  }
  if (strategy === "reasoning") {
    const free = unused.reduce((sum, { candidates }) => sum + candidates.length, 0);
    leftOut.set(
      options.balance && prompts.some(({ candidates }) => candidates.some(({ hasImages }) => hasImages))
        ? "they have no partner that keeps the balance"
        : "they have no partner",
      free - 2 * planned.length,
    );
  }

  const batch = options.batch === undefined ? undefined : batchNamed(await batchesOf(reader, project), options.batch);
  const result: PairingResult = {
    strategy,
    dry_run,
    pairs: planned.length + requeued.length,
    labels:
      strategy === "reasoning" ? 0 : labelsFor(project, planned.length, batch) + labelsFor(project, requeued.length),
    batch:
      options.batch === undefined
        ? undefined
        : { ...joiningOf(batch, options.batch, planned.length), others_stayed: alreadyPaired + requeued.length > 0 },
    already_paired: alreadyPaired,
    prompts: new Set(planned.map(({ promptId }) => promptId)).size,
    matches: [...groupBy(planned, ({ first, second }) => modelsKey(first.model, second.model))]
      .map(([key, pairs]) => ({ models: JSON.parse(key), pairs: pairs.length }))
      .sort((a, b) => b.pairs - a.pairs || String(a.models).localeCompare(String(b.models), "en"))
      .slice(0, MATCHES_LISTED),
    left_out: [...leftOut]
      .filter(([, responses]) => responses > 0)
      .map(([reason, responses]) => ({ reason, responses })),
  };
  return { planned, requeued, result };
}
