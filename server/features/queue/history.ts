import { and, eq, isNotNull } from "drizzle-orm";
import { median } from "simple-statistics";
import type { History } from "../../../shared/api/labelling.ts";
import { readProject } from "../../core/project/lock.ts";
import { memberById } from "../../core/project/members.ts";
import { only } from "../../db/database.ts";
import type { Job } from "../../platform/jobs.ts";
import { ALL_WORK } from "./kinds.ts";
import { countOpen } from "./outlook.ts";
import type { MemberRef } from "./session.ts";
import type { PastAnswer } from "./work.ts";

const LISTED = 50;
const ROUGH_STEP = 25;

export const historyJob: Job<MemberRef, History> = {
  name: "history",
  lane: "quick",
  run: ({ db }, { projectId, memberId }) =>
    db.snapshot(async (reader) => {
      const { pairs } = reader.tables;
      const project = await readProject(reader, projectId);
      const member = only(await memberById(reader).execute({ id: memberId }));
      const answers: PastAnswer[] = [];
      let left = 0;
      for (const work of ALL_WORK) {
        answers.push(...(await work.latestAnswers(reader, memberId, LISTED)));
        left += await countOpen(reader, work.conditions(reader, project, member));
        left += (await work.leases.heldBy(reader, memberId)).length;
      }
      const labels = answers.sort((first, second) => second.at - first.at).slice(0, LISTED);
      const times = labels.flatMap(({ seconds }) => seconds ?? []);
      const checks = and(eq(pairs.projectId, projectId), isNotNull(pairs.knownUse), eq(pairs.knownUse, "check"));
      const hasChecks = (await reader.select({ id: pairs.id }).from(pairs).where(checks).limit(1)).length > 0;

      return {
        labelled: member.labelled,
        left: hasChecks ? Math.ceil(left / ROUGH_STEP) * ROUGH_STEP : left,
        left_is_rough: hasChecks,
        median_seconds: times.length > 0 ? median(times) : null,
        scale: project.scale,
        labels,
      };
    }),
};
