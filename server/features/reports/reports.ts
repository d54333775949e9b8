import {
  REPORT_KINDS,
  REPORTS,
  type ReportKind,
  type ReportOf,
  type ReportOptions,
} from "../../../shared/api/report-kinds.ts";
import type { Project } from "../../core/project/lock.ts";
import { readJob } from "../../core/staging/settle.ts";
import type { Reader } from "../../db/database.ts";
import type { Job } from "../../platform/jobs.ts";
import { filterReport } from "../filter/choice.ts";
import { withStudiesKept } from "../studies/keep.ts";
import { studyReport } from "../studies/report.ts";
import { judgeReport } from "./judges/judges.ts";
import { judgeMistakes } from "./judges/mistakes.ts";
import { gradesReport } from "./models/grades.ts";
import { modelsReport } from "./models/ranking.ts";
import { rewardsReport } from "./models/rewards.ts";
import { versusReport } from "./models/versus.ts";
import { adaptiveReport } from "./people/adaptive.ts";
import { agreementReport } from "./people/agreement.ts";
import { annotatorReport } from "./people/annotators.ts";
import { funnelOf } from "./people/gold.ts";
import { inBatch } from "./people/in-batch.ts";
import { progressReport } from "./people/progress.ts";
import type { Computed } from "./results.ts";
import { unfairSample } from "./unfair-sample.ts";
import { workReport } from "./work/work.ts";

export interface ReportRequest extends ReportOptions {
  projectId: number;
  /** Every page at once, for a file. */
  whole?: boolean;
}

type Builder<Kind extends ReportKind> = (
  reader: Reader,
  project: Project,
  request: ReportRequest,
) => Promise<ReportOf<Kind>>;

/** Adds the warning to a report that rests on people's labels. A judge's votes and a release do not follow the queue. */
function warned<Kind extends "agreement" | "filter" | "judges" | "models" | "versus">(
  build: Builder<Kind>,
): Builder<Kind> {
  return async (reader, project, request) => {
    const report = await build(reader, project, request);
    if (request.by !== undefined || request.release !== undefined) return report;
    return { ...report, unfair_sample: await unfairSample(reader, project, request.batch) };
  };
}

const BUILDERS: { [Kind in ReportKind]: Builder<Kind> } = {
  progress: (reader, project, { batch }) => progressReport(reader, project, batch),
  agreement: warned<"agreement">(async (reader, project, { batch }) =>
    agreementReport(reader, project, await inBatch(reader, project, batch)),
  ),
  gold: async (reader, project, { batch }) => funnelOf(reader, project, await inBatch(reader, project, batch)),
  annotators: annotatorReport,
  work: workReport,
  adaptive: (reader, project, { max_labels }) => adaptiveReport(reader, project, max_labels),
  filter: warned<"filter">((reader, project, { precision }) => filterReport(reader, project, precision)),
  judges: warned<"judges">((reader, project, { release }) => judgeReport(reader, project, release)),
  mistakes: judgeMistakes,
  models: warned<"models">(modelsReport),
  versus: warned<"versus">(versusReport),
  grades: gradesReport,
  rewards: rewardsReport,
  study: studyReport,
};

/** A study's report first records any answer and stops the queue, so that it never says what the queue does not do. */
function jobOf<Output>(
  kind: ReportKind,
  read: (reader: Reader, project: Project, request: ReportRequest) => Promise<Output>,
): Job<ReportRequest, Output> {
  const job = readJob(`report-${kind}`, read, "report");
  if (kind !== "study") return job;
  return {
    ...job,
    run: ({ db }, request) =>
      withStudiesKept(db, request.projectId, request.name ?? false, (reader, project) =>
        read(reader, project, request),
      ),
  };
}

export function reportJob<Kind extends ReportKind>(kind: Kind): Job<ReportRequest, ReportOf<Kind>> {
  return jobOf(kind, BUILDERS[kind]);
}

/** The report as the API sends it. A large one takes too long to check and serialise on the server's event loop. */
function jsonJob(kind: ReportKind): Job<ReportRequest, Computed> {
  const compute = async (reader: Reader, project: Project, request: ReportRequest): Promise<Computed> => {
    const started = performance.now();
    const report = REPORTS[kind].response.parse(await BUILDERS[kind](reader, project, request));
    return {
      json: Buffer.from(JSON.stringify(report)),
      writeCount: project.writeCount,
      ms: performance.now() - started,
    };
  };
  return jobOf(kind, compute);
}

export const JSON_JOBS = Object.fromEntries(REPORT_KINDS.map((kind) => [kind, jsonJob(kind)])) as Record<
  ReportKind,
  Job<ReportRequest, Computed>
>;
