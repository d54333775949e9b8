import { and, count } from "drizzle-orm";
import type { FilterOptions, FilterResult, FilterState } from "../../../shared/api/filter.ts";
import { publishedPairs } from "../../core/content/scan.ts";
import type { Actor } from "../../core/project/events.ts";
import { readProject } from "../../core/project/lock.ts";
import { readSettled } from "../../core/staging/settle.ts";
import { inStagedChange } from "../../core/staging/staged-change.ts";
import { inFilterClass } from "../../core/state/filter-class.ts";
import { only } from "../../db/database.ts";
import type { Job } from "../../platform/jobs.ts";
import { chooseFilter } from "./choice.ts";
import { judgesWithVerdicts, lastApplied } from "./panel.ts";
import { type Plan, planFilter } from "./plan.ts";

export const filterJob: Job<{ actor: Actor; options: FilterOptions }, FilterResult> = {
  name: "filter",
  lane: "write",
  run(services, { actor: { projectId, name }, options }) {
    const plan = (): Promise<Plan> =>
      readSettled(services.db, projectId, async (reader, project) =>
        planFilter(reader, project, await chooseFilter(reader, project, options), options),
      );
    if (options.dry_run) return plan().then(({ result }) => result);

    return inStagedChange(services, "filter", projectId, async (staged) => {
      const { panel, decisions, result } = await plan();
      const { threshold, judges, easy, audit, measured } = result;
      const { id: filterRunId } = await staged.write(async (tx) =>
        only(
          await tx
            .insert(tx.tables.filterRuns)
            .values({ ...staged.stamp, panel, threshold, seed: options.seed })
            .returning(),
        ),
      );
      await staged.each(decisions, (tx, chunk) =>
        staged.change(
          tx,
          chunk.map(({ pairId, patch, judged }) => ({
            pairId,
            patch: { ...patch, filterRunId: judged ? filterRunId : null },
          })),
        ),
      );
      await staged.publish(result, name, { type: "filtered", threshold, judges, easy, audit, measured });
      return result;
    });
  },
};

export const filterStateJob: Job<number, FilterState> = {
  name: "filter-state",
  lane: "read",
  async run({ db }, projectId) {
    const { pairs } = db.read.tables;
    const project = await readProject(db.read, projectId);
    const judges = await judgesWithVerdicts(db.read, project);
    const countOf = async (kind: "hard" | "not_judged"): Promise<number> => {
      const wanted = and(publishedPairs(db.read, project), inFilterClass(db.read, kind));
      return only(await db.read.select({ pairs: count() }).from(pairs).where(wanted)).pairs;
    };
    return {
      judges: judges.map(({ name }) => name),
      hard: await countOf("hard"),
      not_judged: await countOf("not_judged"),
      applied: await lastApplied(db.read, project),
    };
  },
};
