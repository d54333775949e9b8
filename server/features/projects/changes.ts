import { eq } from "drizzle-orm";
import type { ProjectChanges, ProjectDetail } from "../../../shared/api/projects.ts";
import { RANKING_SCALE } from "../../../shared/slates.ts";
import type { ProjectEvent } from "../../../shared/wording/events.ts";
import { describeSetting } from "../../../shared/wording/settings.ts";
import { hasLabels } from "../../core/answers/labels.ts";
import { scanPairs } from "../../core/content/scan.ts";
import { type Actor, record } from "../../core/project/events.ts";
import { lockProject, type Project, readProject } from "../../core/project/lock.ts";
import { inStagedChange } from "../../core/staging/staged-change.ts";
import { resetCursors } from "../../core/state/cursors.ts";
import { asksForRankings, settleAllSlates } from "../../core/state/slate-state.ts";
import type { Reader, Transaction } from "../../db/database.ts";
import type { NewRow } from "../../db/schema/index.ts";
import { Refusal } from "../../errors.ts";
import type { Job } from "../../platform/jobs.ts";
import type { Services } from "../../platform/services.ts";
import { describeProject } from "./projects.ts";

const RULE_SETTINGS = ["labels_per_pair", "max_spread", "weak_mean", "adaptive", "max_labels"] as const;

export const describeJob: Job<number, ProjectDetail> = {
  name: "describe",
  lane: "quick",
  run: async ({ db }, projectId) => describeProject(db.read, await readProject(db.read, projectId)),
};

type Finish = (tx: Transaction, project: Project) => Promise<Partial<NewRow<"projects">>>;

/** Changes the project's row in a way that can affect every pair and slate, and recomputes their states. */
export function changeAndResettle(
  services: Services,
  actor: Actor,
  event: ProjectEvent,
  finish: Finish,
): Promise<void> {
  return inStagedChange(services, "settings", actor.projectId, async (staged) => {
    for await (const page of scanPairs(services.db.read, staged.project)) {
      await staged.each(page, (tx, pairs) =>
        staged.change(
          tx,
          pairs.map(({ id }) => ({ pairId: id })),
        ),
      );
    }
    await staged.publish(null, actor.name, event, finish);
    await settleAllSlates(services.db, actor.projectId);
  });
}

export async function requireScaleFree(reader: Reader, project: Project): Promise<void> {
  if (await hasLabels(reader, project))
    throw new Refusal("conflict", "The scale cannot change once the project has labels.");
  if (project.scale === RANKING_SCALE && (await asksForRankings(reader, project)))
    throw new Refusal("conflict", `Rankings need scale ${RANKING_SCALE}. Withdraw them before you change it.`);
}

const keysOf = (changes: ProjectChanges) => Object.keys(changes) as (keyof ProjectChanges)[];

/** Refuses if a setting has changed since the user saw it, unless it already has the value that they want. */
function requireAsSeen(project: Project, was: ProjectChanges, changes: ProjectChanges): void {
  const now = { ...project, ...project.settings };
  const moved = keysOf(was).filter((key) => now[key] !== was[key] && now[key] !== changes[key]);
  if (moved.length === 0) return;
  const news = moved.map((key) => describeSetting(key, now[key])).join(" and ");
  throw new Refusal("conflict", `Nothing was saved, because someone has since set ${news}.`);
}

/** Only a change of the rule touches every pair. Any other, such as a pause, must not wait behind long work. */
export const changeJobFor = (changes: ProjectChanges): typeof changeJob =>
  RULE_SETTINGS.some((key) => key in changes) ? changeJob : { ...changeJob, lane: "quick" };

export const changeJob: Job<{ actor: Actor; changes: ProjectChanges; was?: ProjectChanges }, void> = {
  name: "change",
  lane: "write",
  async run(services, { actor, changes, was = {} }) {
    const { db } = services;
    const { projectId } = actor;
    const project = await readProject(db.read, projectId);
    requireAsSeen(project, was, changes);
    const before = { ...project, ...project.settings };
    const changed = keysOf(changes).filter((key) => changes[key] !== before[key]);
    // Write only the changed settings. Otherwise this could revert a concurrent change of rule without recomputing the
    // pairs.
    const { title, scale, paused, ...settings }: ProjectChanges = Object.fromEntries(
      changed.map((key) => [key, changes[key]]),
    );
    const finish: Finish = async (tx, locked) => {
      requireAsSeen(locked, was, changes);
      if (scale && scale !== locked.scale) await requireScaleFree(tx, locked);
      // Without a qualification, people are given the tasks that they failed, whose pairs their cursors have passed.
      if (changed.includes("qualify")) await resetCursors(tx, projectId);
      return { title, scale, paused, settings: { ...locked.settings, ...settings } };
    };

    if (changed.length === 0) return;
    const event: ProjectEvent = {
      type: "settings_changed",
      changes: changed.map((setting) => ({ setting, from: before[setting], to: changes[setting] })),
    };
    if (RULE_SETTINGS.some((key) => changed.includes(key))) return changeAndResettle(services, actor, event, finish);
    await db.write(async (tx) => {
      const { projects } = tx.tables;
      await tx
        .update(projects)
        .set(await finish(tx, await lockProject(tx, projectId)))
        .where(eq(projects.id, projectId));
      await record(tx, actor, event);
    });
  },
};
