import type { Columns } from "../columns.ts";
import { accountTables } from "./accounts.ts";
import { crowdTables } from "./crowds.ts";
import { feedbackTables } from "./feedback.ts";
import { generationTables } from "./generation.ts";
import { judgeTables } from "./judges.ts";
import { labelTables } from "./labels.ts";
import { pairTables } from "./pairs.ts";
import { projectTables } from "./projects.ts";
import { releaseTables } from "./releases.ts";
import { reviewTables } from "./reviews.ts";
import { runTables } from "./runs.ts";
import { slateTables } from "./slates.ts";
import { studyTables } from "./studies.ts";

/** Times are epoch milliseconds. A row with a `changeId` exists for readers once its staged change is published. */
export function defineTables(c: Columns) {
  const projects = projectTables(c);
  const accounts = accountTables(c, projects);
  const pairs = pairTables(c, projects);
  const earlier = { ...projects, ...accounts, ...pairs };
  const labels = labelTables(c, earlier);
  const slates = slateTables(c, earlier);
  return {
    ...earlier,
    ...labels,
    ...judgeTables(c, earlier),
    ...runTables(c, earlier),
    ...generationTables(c, earlier),
    ...slates,
    ...feedbackTables(c, { ...earlier, ...labels, ...slates }),
    ...reviewTables(c, earlier),
    ...crowdTables(c, earlier),
    ...releaseTables(c, earlier),
    ...studyTables(c, earlier),
  };
}

export type Tables = ReturnType<typeof defineTables>;
export type Row<Name extends keyof Tables> = Tables[Name]["$inferSelect"];
export type NewRow<Name extends keyof Tables> = Tables[Name]["$inferInsert"];
