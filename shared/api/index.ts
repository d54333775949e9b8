import { accountEndpoints } from "./accounts.ts";
import { adminEndpoints } from "./admin.ts";
import { annotatorEndpoints } from "./annotators.ts";
import { archiveEndpoints } from "./archive.ts";
import { batchEndpoints } from "./batches.ts";
import { candidateEndpoints } from "./candidates.ts";
import { crowdEndpoints } from "./crowds.ts";
import { inProject } from "./endpoint.ts";
import { exportEndpoints } from "./exports.ts";
import { feedbackEndpoints } from "./feedback.ts";
import { filterEndpoints } from "./filter.ts";
import { generationEndpoints } from "./generation.ts";
import { importReviewEndpoints } from "./import-review.ts";
import { importEndpoints } from "./imports.ts";
import { judgingEndpoints } from "./judging.ts";
import { labellingEndpoints } from "./labelling.ts";
import { pairEndpoints } from "./pairs.ts";
import { projectEndpoints } from "./projects.ts";
import { qualityEndpoints } from "./quality.ts";
import { releaseEndpoints } from "./releases.ts";
import { reportEndpoints } from "./report-kinds.ts";
import { summaryEndpoints } from "./reports.ts";
import { reviewEndpoints } from "./review.ts";
import { slateEndpoints } from "./slates.ts";
import { studyEndpoints } from "./studies.ts";

const declared = {
  ...accountEndpoints,
  ...crowdEndpoints,
  ...projectEndpoints,
  ...importEndpoints,
  ...importReviewEndpoints,
  ...judgingEndpoints,
  ...filterEndpoints,
  ...labellingEndpoints,
  ...feedbackEndpoints,
  ...pairEndpoints,
  ...batchEndpoints,
  ...studyEndpoints,
  ...summaryEndpoints,
  ...reportEndpoints,
  ...annotatorEndpoints,
  ...qualityEndpoints,
  ...reviewEndpoints,
  ...releaseEndpoints,
  ...exportEndpoints,
  ...adminEndpoints,
  ...archiveEndpoints,
  ...generationEndpoints,
  ...candidateEndpoints,
  ...slateEndpoints,
};

type Declared = typeof declared;
export type Endpoints = {
  [Key in keyof Declared]: "params" extends keyof Declared[Key]
    ? Declared[Key]
    : Declared[Key] & (Key extends `${string}/:project${string}` ? { params: typeof inProject } : unknown);
};
export type EndpointKey = keyof Endpoints;

/** A contract lists its `params` only if its path has others than `:project`. */
export const endpoints = Object.fromEntries(
  Object.entries(declared).map(([key, endpoint]) => [
    key,
    key.includes("/:project") ? { params: inProject, ...endpoint } : endpoint,
  ]),
) as Endpoints;
