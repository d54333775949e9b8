// A batch's settings are copied to each of its pairs as the pair's terms, so that the queue needs only the pair's row.
import { and, eq, type SQL } from "drizzle-orm";
import type { BatchChanges, BatchJoined } from "../../../shared/api/batches.ts";
import { entryOf, groupBy } from "../../../shared/group.ts";
import { nameKey } from "../../../shared/text.ts";
import { among, only, type Reader } from "../../db/database.ts";
import type { BatchTerms } from "../../db/schema/pairs.ts";
import { Refusal } from "../../errors.ts";
import { shuffleKey } from "../../platform/hash.ts";
import type { Services } from "../../platform/services.ts";
import { idsOf } from "../content/scan.ts";
import { type Batch, batchesOf, batchNamed, requireBatch, settingsOf } from "../project/batches.ts";
import type { Actor } from "../project/events.ts";
import { type Project, readProject } from "../project/lock.ts";
import { hasNoStage } from "../state/in-stage.ts";
import { isForPeople } from "../state/pair-state.ts";
import { inStagedChange, type StagedChange } from "./staged-change.ts";

const PAGE_SIZE = 2000;
const NO_BATCH: BatchTerms = {
  batchId: null,
  priority: 0,
  batchLabels: null,
  forEveryone: false,
  single: false,
  onHold: false,
  studyPlace: null,
  spare: false,
  formerBatchId: null,
};
export const TERMS = Object.keys(NO_BATCH) as (keyof BatchTerms)[];
/** What a lead may change on a study's batch. Anything else would change which pairs count, or how. */
const STUDY_SETTINGS = ["priority", "held", "due"];

interface Entry {
  id: number;
  externalId: string;
  /** It can take a place in a pilot. One that was labelled keeps its place after it is adjudicated. */
  isForPeople: boolean;
  isStarted: boolean;
  terms: BatchTerms;
}

async function entriesOf(reader: Reader, ids: number[]): Promise<Entry[]> {
  const { pairs } = reader.tables;
  const { id, externalId, labelCount, batchId, priority, batchLabels, forEveryone, single, onHold } = pairs;
  const { studyPlace, spare, formerBatchId } = pairs;
  const held = { batchId, priority, batchLabels, forEveryone, single, onHold, studyPlace, spare, formerBatchId };
  const { importedAsGold, missingMedia, ranked, decision, knownUse, easySide, drawn, labelTarget } = pairs;
  const facts = { importedAsGold, missingMedia, ranked, decision, knownUse, easySide, drawn, labelTarget };
  const entries: Entry[] = [];
  // A million pairs have only a few different terms, so they share those objects.
  const known = new Map<string, BatchTerms>();
  for (let start = 0; start < ids.length; start += PAGE_SIZE) {
    const page = await reader
      .select({ id, externalId, labelCount, ...facts, ...held })
      .from(pairs)
      .where(among(id, ids.slice(start, start + PAGE_SIZE)));
    for (const pair of page) {
      const key = TERMS.map((term) => pair[term]).join();
      const terms = entryOf(
        known,
        key,
        () => Object.fromEntries(TERMS.map((term) => [term, pair[term]])) as BatchTerms,
      );
      const isStarted = pair.labelCount > 0;
      if (isStarted) pair.decision = null;
      pair.studyPlace = null;
      entries.push({ id: pair.id, externalId: pair.externalId, isForPeople: isForPeople(pair), isStarted, terms });
    }
  }
  return entries;
}

const pairIds = async (reader: Reader, where: SQL | undefined): Promise<number[]> =>
  idsOf(await reader.select({ id: reader.tables.pairs.id }).from(reader.tables.pairs).where(where));

/** The first `count` in a seeded shuffle. Those that `keeps` picks go first, so that drawing again changes little. */
function draw(entries: Entry[], count: number, seed: string[], keeps: (entry: Entry) => boolean): Set<Entry> {
  const lots = entries.map((entry) => ({ entry, kept: keeps(entry), lot: shuffleKey(...seed, entry.externalId) }));
  lots.sort((first, second) => Number(second.kept) - Number(first.kept) || first.lot - second.lot);
  return new Set(lots.slice(0, count).map(({ entry }) => entry));
}

const hasDraws = ({ coverage, openLimit }: Batch): boolean => coverage < 1 || openLimit !== null;

/** Gives each pair its terms. `entries` must be all of the batch's pairs if it has a coverage or a limit. */
function termsIn({ seed }: Project, batch: Batch, entries: Entry[]): (entry: Entry) => BatchTerms {
  const { id: batchId, priority, labelsPerPair: batchLabels, everyone: forEveryone, coverage, openLimit } = batch;
  if (batch.study !== null) return ({ terms }) => ({ ...terms, priority, onHold: batch.held });
  const wasIn = ({ terms }: Entry): boolean => terms.batchId === batchId;
  const share = Math.round(coverage * entries.length);
  const covered = coverage < 1 && draw(entries, share, [seed, "coverage"], (each) => wasIn(each) && !each.terms.single);
  // A pilot is the start of the queue's own shuffle, so it is a fair sample and opening the rest continues it.
  const queued = entries.filter((each) => each.isForPeople);
  const open = openLimit !== null && draw(queued, openLimit, [seed, "queue"], (each) => each.isStarted);
  return (entry) => ({
    ...NO_BATCH,
    batchId,
    priority,
    batchLabels,
    forEveryone,
    single: covered !== false && !covered.has(entry),
    onHold: batch.held || (open !== false && !open.has(entry)),
  });
}

/** Returns how many pairs get other terms. */
async function patchPairs(staged: StagedChange, entries: Entry[], termsOf: (entry: Entry) => BatchTerms) {
  const differs = (entry: Entry, terms: BatchTerms): boolean => TERMS.some((term) => terms[term] !== entry.terms[term]);
  // A pair that kept its ticket could be behind people's cursors for its new priority.
  const changeOf = (entry: Entry) => ({ pairId: entry.id, patch: { ...termsOf(entry), queuePosition: null } });
  const changed = entries.filter((entry) => differs(entry, termsOf(entry)));
  await staged.each(changed, (tx, chunk) => staged.change(tx, chunk.map(changeOf)));
  return changed.length;
}

/** The batch is hidden, and is discarded with the staged change, until that is published. */
export function createBatch(staged: StagedChange, name: string): Promise<Batch> {
  const row = { ...staged.stamp, name, nameKey: nameKey(name), createdAt: Date.now() };
  return staged.write(async (tx) => only(await tx.insert(tx.tables.batches).values(row).returning()));
}

type Joining = Omit<BatchJoined, "others_stayed">;

/** What it would mean for so many pairs to join the batch of this name, which is `existing` if there is one. */
export function joiningOf(existing: Batch | undefined, name: string, pairs: number): Joining {
  if (existing?.study) throw drawsItsOwn(existing);
  return { name: existing?.name ?? name, pairs, created: !existing && pairs > 0, held: existing?.held ?? false };
}

const drawsItsOwn = ({ name }: Batch): Refusal =>
  new Refusal("conflict", `The batch ${name} belongs to a study, which draws its own pairs. Name another batch.`);

/**
 * Puts the staged change's new pairs in the batch, which is made if need be. Call it after the last pair is written and
 * before publishing, so that no pair of a held batch is ever queued.
 */
export async function joinBatch(staged: StagedChange, name: string): Promise<Joining> {
  const { project, reader } = staged;
  const { pairs } = reader.tables;
  const isNew = and(eq(pairs.projectId, project.id), hasNoStage(reader), eq(pairs.changeId, staged.stamp.changeId));
  const added = await entriesOf(reader, await pairIds(reader, isNew));
  const existing = batchNamed(await batchesOf(reader, project), name);
  const joining = joiningOf(existing, name, added.length);
  if (added.length === 0) return joining;
  const batch = existing ?? (await createBatch(staged, name));
  const earlier = hasDraws(batch) ? await entriesOf(reader, await pairIds(reader, eq(pairs.batchId, batch.id))) : [];
  const termsOf = termsIn(project, batch, earlier.concat(added));
  await patchPairs(staged, earlier, termsOf);
  await staged.each(added, async (tx, chunk) => {
    for (const [terms, alike] of groupBy(chunk, (entry) => JSON.stringify(termsOf(entry))))
      await tx
        .update(pairs)
        .set(JSON.parse(terms))
        .where(among(pairs.id, idsOf(alike)));
  });
  return joining;
}

/** Stages the return of a study's pairs to the batches that it took them from. One that is gone leaves them in none. */
export async function givePairsBack(staged: StagedChange, ids: number[]): Promise<void> {
  const { project, reader } = staged;
  const all = await batchesOf(reader, project);
  for (const [formerId, back] of groupBy(await entriesOf(reader, ids), ({ terms }) => terms.formerBatchId)) {
    const batch = all.find(({ id }) => id === formerId);
    if (!batch) await patchPairs(staged, back, () => NO_BATCH);
    else if (batch.study !== null) {
      const there = { batchId: batch.id, priority: batch.priority, onHold: batch.held, spare: true };
      await patchPairs(staged, back, ({ terms }) => ({ ...terms, ...there }));
    } else {
      const own = hasDraws(batch) ? await pairIds(reader, eq(reader.tables.pairs.batchId, batch.id)) : [];
      const entries = (await entriesOf(reader, own)).concat(back);
      await patchPairs(staged, entries, termsIn(project, batch, entries));
    }
  }
}

function refuseToBreakStudy(batch: Batch, changed: string[], added: number, dissolve = false): void {
  if (batch.study === null) return;
  if (added > 0) throw drawsItsOwn(batch);
  if (changed.some((setting) => !STUDY_SETTINGS.includes(setting)))
    throw new Refusal(
      "conflict",
      `The batch ${batch.name} belongs to a study, so only its priority, its due date and its hold can change.`,
    );
  if (dissolve && batch.study === "open")
    throw new Refusal("conflict", `The batch ${batch.name} belongs to a study. End the study first.`);
}

export interface BatchChange {
  changes?: BatchChanges;
  /** The values that were read. If one has moved since, the change is refused. */
  was?: BatchChanges;
  /** Makes the batch if there is none of that name. */
  create?: boolean;
  /** Gives the ids of pairs that join the batch. They leave any other. */
  add?(reader: Reader, project: Project): Promise<number[]>;
  /** Ends the batch. Its pairs stay, and follow the project's settings again. */
  dissolve?: boolean;
  /** Draws its coverage and its pilot again, keeping as much of them as it can. */
  redraw?: boolean;
}

function withChanges(project: Project, batch: Batch, { changes = {}, was = {} }: BatchChange): Batch {
  const now = settingsOf(batch);
  const keys = Object.keys(was) as (keyof BatchChanges)[];
  if (keys.some((key) => now[key] !== was[key] && now[key] !== changes[key]))
    throw new Refusal("conflict", `Nothing was saved, because someone has changed ${batch.name} since you looked.`);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const {
    labels_per_pair: labelsPerPair,
    limit: openLimit,
    ...rest
  } = { ...now, ...Object.fromEntries(given) } as typeof now;
  if (rest.coverage < 1 && rest.everyone)
    throw new Refusal("invalid", "A calibration round gives every pair to everyone, so it cannot have a coverage.");
  const changesOverlap = rest.coverage !== now.coverage || labelsPerPair !== now.labels_per_pair;
  if (rest.coverage < 1 && (labelsPerPair ?? project.settings.labels_per_pair) === 1 && changesOverlap)
    throw new Refusal("invalid", "A coverage needs at least 2 labels for each pair, and this batch asks for 1.");
  return { ...batch, ...rest, nameKey: nameKey(rest.name), labelsPerPair, openLimit };
}

/** Changes a batch and its pairs together, or not at all. Returns the batch as it then is, and how many pairs joined. */
export function changeBatch(
  services: Services,
  actor: Actor,
  name: string,
  change: BatchChange,
): Promise<{ batch: Batch; added: number }> {
  return inStagedChange(services, "settings", actor.projectId, async (staged) => {
    const { project, reader } = staged;
    const { pairs, batches } = reader.tables;
    const all = await batchesOf(reader, project);
    const created = change.create === true && !batchNamed(all, name);
    const before = created ? await createBatch(staged, name) : await requireBatch(reader, project, name);
    const batch = withChanges(project, before, change);
    if ((batchNamed(all, batch.name) ?? batch).id !== batch.id)
      throw new Refusal("conflict", `This project already has a batch named "${batch.name}".`);

    const [from, to] = [settingsOf(before), settingsOf(batch)];
    const changed = (Object.keys(to) as (keyof typeof to)[]).filter((setting) => from[setting] !== to[setting]);
    const own = new Set(await pairIds(reader, eq(pairs.batchId, batch.id)));
    const added = ((await change.add?.(reader, project)) ?? []).filter((id) => !own.has(id));
    refuseToBreakStudy(before, changed, added.length, change.dissolve);
    // A pilot's limit that is given again is drawn again, since the filter may have set some of its pairs aside.
    const isRedrawn = change.redraw || typeof change.changes?.limit === "number";
    const movesPairs = isRedrawn || changed.some((setting) => setting !== "name" && setting !== "due");
    if (!created && !change.dissolve && !movesPairs && changed.length + added.length === 0) return { batch, added: 0 };

    const isWhole = movesPairs || change.dissolve || (added.length > 0 && hasDraws(batch));
    const entries = await entriesOf(reader, isWhole ? [...own, ...added] : added);
    const sources = new Set(entries.map(({ terms }) => terms.batchId));
    const study = all.find((each) => each.study === "open" && each.id !== batch.id && sources.has(each.id));
    if (study)
      throw new Refusal(
        "conflict",
        `Nothing was moved, because the study ${study.name} has drawn some of these pairs. Select others, or end it first.`,
      );
    const termsOf = change.dissolve ? () => NO_BATCH : termsIn(project, batch, entries);
    if ((await patchPairs(staged, entries, termsOf)) === 0 && change.redraw) return { batch, added: 0 };

    const changes = changed.map((setting) => ({ setting, from: from[setting], to: to[setting] }));
    const event = change.dissolve
      ? ({ type: "batch_dissolved", name: before.name } as const)
      : ({ type: "batch_changed", name: before.name, created, added: added.length, changes } as const);
    await staged.publish(null, actor.name, event, async (tx, { priorities, lastTicket }) => {
      const { id, ...row } = batch;
      if (change.dissolve) await tx.delete(batches).where(eq(batches.id, id));
      // Without its `changeId`, the batch outlives an undoing of the import that made it.
      else
        await tx
          .update(batches)
          .set({ ...row, changeId: 0 })
          .where(eq(batches.id, id));
      // The batch's earlier priority stays listed, because its pairs keep it until they have been settled.
      const inUse = [...all, batch].map(({ priority }) => priority).filter((priority) => priority !== 0);
      return { priorities: Object.fromEntries(inUse.map((each) => [each, priorities[each] ?? lastTicket])) };
    });
    return { batch, added: added.length };
  });
}

/** Call it when pairs have left batches, since a coverage and a pilot were drawn among the pairs that a batch then had. */
export async function redrawBatches(
  services: Services,
  actor: Actor,
  which = (_: Batch): boolean => true,
): Promise<void> {
  const { read } = services.db;
  for (const batch of await batchesOf(read, await readProject(read, actor.projectId)))
    if (hasDraws(batch) && which(batch)) await changeBatch(services, actor, batch.name, { redraw: true });
}
