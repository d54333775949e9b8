import { z } from "zod";
import { FLAG_NAMES } from "../wording/people.ts";
import { done, type EndpointTable, estimate, inProject, rowId } from "./endpoint.ts";

const flag = z.object({
  kind: z.enum(Object.keys(FLAG_NAMES) as (keyof typeof FLAG_NAMES)[]),
  message: z.string(),
  p: z.number(),
});
export type Flag = z.infer<typeof flag>;

/** `new` has not passed the qualification, which matters only while the project asks for one. */
export const STANDINGS = ["new", "qualified", "failed_test", "paused", "many_reports"] as const;
export type MemberStanding = (typeof STANDINGS)[number];
/** What a lead can do to a member, with the standing that results. */
export const STANDING_ACTIONS = { pause: "paused", admit: "qualified", retest: "new" } as const;

const annotator = z.object({
  id: z.int(),
  name: z.string(),
  labels: z.int(),
  /** Pairs, rankings and grades that they have reported as broken, but for those that a lead then took out. */
  reports: z.int(),
  flags: z.array(flag),
  excluded: z.boolean(),
  /** Null for a name without access. */
  standing: z.enum(STANDINGS).nullable(),
  /** Null for all tasks. */
  tasks: z.array(z.string()).nullable(),
  /** Whether they passed the test of each task that they took. "" is the test of pairs without a task. */
  task_results: z.record(z.string(), z.boolean()),
  with_consensus: estimate,
  reliability: estimate,
  lean_left: estimate,
  lean_longer: estimate,
  lean_images: estimate,
  /** Their time over that of the others on the same pairs. */
  time_ratio: estimate,
  median_seconds: z.number().nullable(),
  repeated_rationales: estimate,
  repeat_consistency: estimate,
  checks_right: estimate,
  /** Skipped or reported instead of answered. */
  checks_avoided: z.int(),
  test_right: estimate,
  /** Counts for each rating as on screen, where the order shown is known. */
  scale_use: z.array(z.object({ rating: z.number(), own: z.int(), others: z.int() })),
});
export type Annotator = z.infer<typeof annotator>;

export const annotatorReport = z.object({ annotators: z.array(annotator) });
export type AnnotatorReport = z.infer<typeof annotatorReport>;

export const annotatorEndpoints = {
  "POST /api/projects/:project/members/:id/standing": {
    access: "lead",
    summary: "Pause someone, let them label, or have them take the qualification again",
    params: inProject.extend({ id: rowId }),
    body: z.object({
      action: z.enum(["pause", "admit", "retest"]),
      task: z.string().optional().describe("With `admit`: overrule only the failed test of this task"),
      was: z
        .enum(STANDINGS)
        .optional()
        .describe("The standing that was read. If it has moved, the change is refused with 409"),
    }),
    response: done,
  },
} satisfies EndpointTable;
