import { hash } from "node:crypto";
import { and, desc, eq, inArray } from "drizzle-orm";
import type { Manifest, Release, ReleaseOptions } from "../../../shared/api/releases.ts";
import type { Side } from "../../../shared/scales.ts";
import type { CoreFigures } from "../../../shared/stats/agreement.ts";
import type { Actor } from "../../core/project/events.ts";
import type { Project } from "../../core/project/lock.ts";
import { EXPORT_VERSION, type ReleaseRow } from "../../core/project/releases.ts";
import { publishedIn } from "../../core/staging/published.ts";
import { readSettled } from "../../core/staging/settle.ts";
import { inStagedChange, type StagedChange } from "../../core/staging/staged-change.ts";
import { ruleFor } from "../../core/state/pair-state.ts";
import { hasRows, type Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { digest } from "../../platform/hash.ts";
import type { Job } from "../../platform/jobs.ts";
import { gold } from "../export/formats/gold.ts";
import { labels } from "../export/formats/labels.ts";
import { livePairs, namingIn } from "../export/live-pairs.ts";
import { agreementReport } from "../reports/people/agreement.ts";
import { goldReport } from "../reports/people/gold.ts";
import { type Deciders, datasetCard, pairsIn } from "./card.ts";
import { hashOfExport } from "./hashes.ts";
import { countWithheld, toRelease } from "./selection.ts";
import { countSplits, splitter } from "./splits.ts";

const described = ({ name, hash, createdAt, manifest }: Omit<ReleaseRow, "id">): Release => ({
  name,
  hash,
  gold: pairsIn(manifest),
  at: createdAt,
  manifest,
});

export async function listReleases(reader: Reader, project: Project): Promise<Release[]> {
  const { releases } = reader.tables;
  const rows = await reader.select().from(releases).where(publishedIn(releases, project)).orderBy(desc(releases.id));
  return rows.map(described);
}

/**
 * The same in each of a project's releases, and not derived from the name. It uses the member's position in the
 * project, which survives an archive, as ids do not.
 */
const pseudonym = (project: Project, place: number): string =>
  `annotator-${digest(project.createdAt, place).slice(0, 8)}`;

function core(figures: CoreFigures): CoreFigures {
  const { alpha_ordinal, alpha_side, agreement_with_ties, agreement_without_ties } = figures;
  return { alpha_ordinal, alpha_side, agreement_with_ties, agreement_without_ties };
}

/** Copies gold and its labels into the staged change. Every export of the release is made from that copy. */
async function freezeRows(reader: Reader, project: Project, staged: StagedChange, options: ReleaseOptions) {
  const splitOf = await splitter(reader, project, options);
  const naming = await namingIn(reader, project);
  const people = [...naming.annotators.keys()].sort((first, second) => first - second);
  if (!options.real_names)
    for (const [place, id] of people.entries()) naming.annotators.set(id, pseudonym(project, place));
  const { projectId, changeId } = staged.stamp;
  const seen = {
    labels: 0,
    deciders: {} as Deciders,
    annotators: new Set<number>(),
    rubricIds: new Set<number>(),
    filterRunIds: new Set<number>(),
    overlaps: new Map<number | null, number>(),
  };

  for await (const page of livePairs(reader, project, naming, toRelease(reader, options))) {
    const rows = page.map(({ pair, labels: counted, view: { number, labels: given, ...facts } }) => {
      seen.labels += counted.length;
      if (facts.decided_by) seen.deciders[facts.decided_by] = (seen.deciders[facts.decided_by] ?? 0) + 1;
      seen.filterRunIds.add(pair.filterRunId ?? 0);
      const overlap = pair.forEveryone ? null : ruleFor(project, pair).labels_per_pair;
      if (!pair.importedAsGold) seen.overlaps.set(overlap, (seen.overlaps.get(overlap) ?? 0) + 1);
      for (const { labeller, rubricId } of counted) {
        if (labeller > 0) seen.annotators.add(labeller);
        seen.rubricIds.add(rubricId ?? 0);
      }
      return {
        projectId,
        changeId,
        pairId: number,
        externalId: pair.externalId,
        winner: pair.winner as Side,
        split: splitOf(pair.unit),
        gold: facts,
        // Dates are removed, because working hours could identify an annotator.
        labels: given.map((label) => ({ ...label, created_at: null })),
      };
    });
    await staged.each(rows, async (tx, chunk) => void (await tx.insertAll(tx.tables.releaseRows, chunk)));
  }
  return { ...seen, splits: await countSplits(reader, project, options, splitOf) };
}

async function freeze(
  reader: Reader,
  project: Project,
  staged: StagedChange,
  options: ReleaseOptions,
): Promise<Omit<Manifest, "sha256"> & { deciders: Deciders }> {
  const { releases, rubrics, filterRuns } = reader.tables;
  const named = and(publishedIn(releases, project), eq(releases.name, options.name));
  if (await hasRows(reader.select({ id: releases.id }).from(releases).where(named)))
    throw new Refusal(
      "conflict",
      `There is a release "${options.name}" already, and a release never changes. Choose another name.`,
    );
  const funnel = await goldReport(reader, project);
  if (funnel.gold === 0) throw new Refusal("conflict", "There is no gold to release yet.");
  const withheld = await countWithheld(reader, project, options);
  if (withheld === funnel.gold)
    throw new Refusal(
      "conflict",
      "Every gold pair is in use as the qualification test or a hidden check. To release them anyway, use --with-checks.",
    );

  const frozen = await freezeRows(reader, project, staged, options);
  const agreement = await agreementReport(reader, project);
  const used = await reader
    .select()
    .from(rubrics)
    .where(inArray(rubrics.id, [...frozen.rubricIds]))
    .orderBy(rubrics.id);
  const runs = await reader
    .select()
    .from(filterRuns)
    .where(inArray(filterRuns.id, [...frozen.filterRunIds]))
    .orderBy(filterRuns.id);
  const { labels_per_pair, max_spread, weak_mean, adaptive, max_labels } = project.settings;
  const other_overlaps = [...frozen.overlaps].flatMap(([overlap, pairs]) =>
    overlap === labels_per_pair ? [] : { labels_per_pair: overlap, pairs },
  );
  return {
    scale: project.scale,
    rule: { labels_per_pair, max_spread, weak_mean, adaptive, max_labels },
    ...(other_overlaps.length > 0 && { other_overlaps }),
    filters: runs.map(({ panel, threshold }) => ({ judges: panel.map(({ name }) => name), threshold })),
    rubrics: used.map(({ definition }) => definition),
    simulated: project.simulated,
    funnel,
    ...(withheld > 0 && { withheld }),
    deciders: frozen.deciders,
    labels: frozen.labels,
    annotators: frozen.annotators.size,
    excluded: { annotators: project.exclusions.members.length, rubrics: project.exclusions.rubrics.length },
    pseudonymous: !options.real_names,
    agreement: { all_labelled: core(agreement), on_gold: core(agreement.on_gold) },
    seed: options.seed,
    splits: frozen.splits,
  };
}

export const releaseJob: Job<{ actor: Actor; options: ReleaseOptions }, Release> = {
  name: "release",
  lane: "write",
  run: (services, { actor, options }) =>
    inStagedChange(services, "release", actor.projectId, async (staged) => {
      const { deciders, ...facts } = await readSettled(services.db, actor.projectId, (reader, project) =>
        freeze(reader, project, staged, options),
      );
      const release = { ...staged.stamp, exportVersion: EXPORT_VERSION };
      // The snapshot above predates the release's rows, so they are read outside it.
      const frozen = { reader: services.db.read, project: staged.project, scale: facts.scale, release };
      const files = { gold: await hashOfExport(gold, frozen), labels: await hashOfExport(labels, frozen) };
      const manifest = { ...facts, sha256: files };
      const { name } = options;
      const sha256 = hash("sha256", JSON.stringify(manifest));
      const card = datasetCard(staged.project.title, name, sha256, manifest, deciders);
      const row = { ...release, name, hash: sha256, createdAt: Date.now(), manifest, card };
      await staged.write(async (tx) => tx.insert(tx.tables.releases).values(row));
      await staged.publish(null, actor.name, { type: "released", name, pairs: pairsIn(manifest) });
      return described(row);
    }),
};
