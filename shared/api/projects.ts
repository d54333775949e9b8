import { z } from "zod";
import { rubricSchema } from "../rubric.ts";
import { SCALE_NAMES } from "../scales.ts";
import { done, type EndpointTable, inProject, role, rowId, shortText } from "./endpoint.ts";

export const projectName = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, "A project's name is up to 64 letters, digits, dots, dashes and underscores.");

export const scaleName = z.enum(SCALE_NAMES);

const settings = z.object({
  labels_per_pair: z.int().min(1).max(15),
  max_spread: z.number().min(0).max(6),
  weak_mean: z.number().min(0).max(3),
  adaptive: z.boolean(),
  max_labels: z.int().min(1).max(15),
  lease_seconds: z.int().min(1).max(86_400),
  qualify: z.boolean(),
  pass_mark: z.number().min(0).max(1),
  check_share: z.number().min(0).max(0.5),
  pause_on_checks: z.boolean(),
  repeat_share: z.number().min(0).max(0.5),
});
export type ProjectSettings = z.infer<typeof settings>;

export const projectChanges = z
  .strictObject({ title: shortText, scale: scaleName, paused: z.boolean(), ...settings.shape })
  .partial();
export type ProjectChanges = z.infer<typeof projectChanges>;

const projectSummary = z.object({ name: z.string(), title: z.string(), simulated: z.boolean(), role });
export type ProjectSummary = z.infer<typeof projectSummary>;

const projectDetail = z.object({
  name: z.string(),
  title: z.string(),
  simulated: z.boolean(),
  paused: z.boolean(),
  scale: scaleName,
  has_labels: z.boolean(),
  ...settings.shape,
  tasks: z.array(z.string()),
  categories: z.array(z.string()),
  /** Their names, in the order in which they are served. */
  batches: z.array(z.string()),
  excluded_annotators: z.array(z.string()),
  /** Every version that the project has had. */
  rubric_versions: z.array(
    z.object({ id: z.int(), name: z.string(), version: z.int(), title: z.string(), excluded: z.boolean() }),
  ),
  /** `task` is null for the project's default. */
  rubrics: z.array(
    z.object({ task: z.string().nullable(), id: z.int(), name: z.string(), version: z.int(), title: z.string() }),
  ),
});
export type ProjectDetail = z.infer<typeof projectDetail>;

const rubricFile = z.strictObject({ yaml: z.string().max(200_000) });

/** A shipped rubric by name, or the text of the lead's own. */
const rubricSource = z.union([z.strictObject({ name: shortText }), rubricFile]);
export type RubricSource = z.infer<typeof rubricSource>;

/** In a project, also a version that it has had. */
const rubricChoice = z.union([...rubricSource.options, z.strictObject({ name: shortText, version: z.int().min(0) })]);
export type RubricChoice = z.infer<typeof rubricChoice>;

const rubricChange = z.object({
  task: shortText.nullable().default(null),
  was: z
    .int()
    .nullable()
    .optional()
    .describe("The id of the rubric that was read. If it has moved since, the change is refused with 409"),
});

export const projectEndpoints = {
  "GET /api/projects": {
    access: "user",
    summary: "The caller's projects, and the names of those that they were removed from",
    response: z.object({ projects: z.array(projectSummary), removed_from: z.array(z.string()) }),
  },
  "POST /api/projects": {
    access: "user",
    summary: "Create a project (admins and leads)",
    body: z.object({
      name: projectName,
      title: shortText.optional(),
      scale: scaleName.optional(),
      rubric: rubricSource.optional(),
    }),
    response: projectDetail,
  },
  "GET /api/projects/:project": { access: "lead", summary: "Settings", response: projectDetail },
  "PATCH /api/projects/:project": {
    access: "lead",
    summary: "Change settings, pause or resume",
    body: projectChanges.extend({
      was: projectChanges
        .optional()
        .describe("The values that were read. If one has moved since, the change is refused with 409"),
    }),
    response: projectDetail,
  },
  "DELETE /api/projects/:project": {
    access: "lead",
    summary: "Delete a project with its labels and media",
    response: done,
  },
  "GET /api/rubrics": {
    access: "user",
    summary: "The shipped rubrics",
    response: z.object({ rubrics: z.array(rubricSchema) }),
  },
  "POST /api/rubrics/read": {
    access: "user",
    summary: "Check a rubric's YAML, and return it as JSON. Nothing is stored",
    body: rubricFile,
    response: rubricSchema,
  },
  "GET /api/projects/:project/rubrics/:id": {
    access: "member",
    summary: "One version of a rubric",
    params: inProject.extend({ id: rowId }),
    response: rubricSchema,
  },
  "GET /api/projects/:project/rubrics/:id/yaml": {
    access: "lead",
    summary: "One version of a rubric, as a YAML file",
    params: inProject.extend({ id: rowId }),
  },
  "PUT /api/projects/:project/rubric": {
    access: "lead",
    summary: "Set the default rubric or a task's; null returns a task to the default",
    body: rubricChange.extend({ rubric: rubricChoice.nullable() }),
    response: projectDetail,
  },
  "POST /api/projects/:project/rubrics": {
    access: "lead",
    summary: "Save a rubric's text as the next version of its name, and make it the default or a task's",
    body: rubricChange.extend({ rubric: rubricSchema.omit({ version: true }) }),
    response: projectDetail,
  },
} satisfies EndpointTable;
