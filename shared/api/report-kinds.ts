// The registry of reports. Their routes, downloads and jobs, and the kinds and options of `goldpair report`, come from
// it. For a new entry the compiler asks for a builder in server/features/reports/reports.ts, tables in
// shared/report-tables/index.ts and a text in server/cli/report.ts.
import { z } from "zod";
import { DEFAULT_PRECISION } from "../ensemble.ts";
import { RANKING_PARTS } from "../ranking-parts.ts";
import { DEFAULT_MAX_MINUTES } from "../wording/work.ts";
import { annotatorReport } from "./annotators.ts";
import { type EndpointTable, inProject, rowId, shortText } from "./endpoint.ts";
import { filterReport, wantedPrecision } from "./filter.ts";
import { judgeReport, mistakes } from "./judges.ts";
import { gradesReport, modelsReport, rewardsReport, versusReport } from "./models.ts";
import { adaptiveReport, agreementReport, goldReport, progressReport } from "./reports.ts";
import { studyReport } from "./studies.ts";
import { workReport } from "./work.ts";

const report = <Response extends z.ZodType, Query extends z.ZodRawShape>(
  summary: string,
  response: Response,
  query: Query,
) => ({ access: "lead", summary, query: z.object(query), response }) as const;

/** Every option that any report takes. */
export const reportOptions = z.object({
  release: shortText.optional(),
  name: shortText.optional().describe("Of the study"),
  by: shortText.optional(),
  assist: z
    .string()
    .min(1)
    .max(2000)
    .optional()
    .describe(`Narrow people's estimate with judges' answers: "all", or judges' names with commas between`),
  reference: shortText.optional().describe("Default: the model with the most votes"),
  style: z.stringbool().optional().describe("Control for length and style"),
  part: z.enum(RANKING_PARTS).optional().describe("Compute only the leaderboard and this part. Default: all parts"),
  after: rowId.optional(),
  max_labels: z.coerce.number<number>().int().min(1).max(15).optional(),
  precision: z.coerce
    .number<number>()
    .pipe(wantedPrecision)
    .optional()
    .describe(`The share of easy pairs that people must uphold. Default: ${DEFAULT_PRECISION}`),
  batch: shortText.optional().describe("Only this batch's pairs"),
  from: shortText.optional().describe("The first day, such as 2027-01-31"),
  to: shortText.optional().describe("The last day, which is included"),
  time_zone: shortText.optional().describe("Of the days, such as America/New_York. Default: UTC"),
  max_minutes: z.coerce
    .number<number>()
    .int()
    .min(1)
    .max(1440)
    .optional()
    .describe(`The most time that counts for one answer. Default: ${DEFAULT_MAX_MINUTES}`),
});
export type ReportOptions = z.output<typeof reportOptions>;

const { release, assist, reference, style, part, after, max_labels, batch, from, to, time_zone, max_minutes } =
  reportOptions.shape;
const by = reportOptions.shape.by.describe("A judge. Default: people's labels");

export const REPORTS = {
  progress: report("Labels given and still needed", progressReport, { batch }),
  agreement: report("Agreement between annotators", agreementReport, { batch }),
  gold: report("The funnel from imported to gold", goldReport, { batch }),
  annotators: report("Each annotator's habits and flags", annotatorReport, {}),
  work: report("Each person's answers and hours, to pay from", workReport, { from, to, time_zone, max_minutes }),
  adaptive: report("What adaptive overlap would have saved and changed on the labels so far", adaptiveReport, {
    max_labels,
  }),
  filter: report("How much each filter would set aside, and how often people would overturn it", filterReport, {
    precision: reportOptions.shape.precision,
  }),
  judges: report("Judges scored against gold, or against a release", judgeReport, { release }),
  mistakes: report("The gold pairs that a judge got wrong, with its reasoning and the people's", mistakes, {
    by: shortText,
    after,
  }),
  models: report("Models ranked on the Elo scale, by people or by a judge", modelsReport, { by, assist, style, part }),
  versus: report("Each model's win rate and reward against a reference model", versusReport, { by, assist, reference }),
  grades: report("Each model's mean grade, and its accuracy where prompts have an exact answer", gradesReport, {
    by: by.describe("Default: the judge with the most grades from 1 to 10"),
  }),
  rewards: report("Reward models and judges scored on gold pairs and at choosing the best of N", rewardsReport, {}),
  study: report("A study's answer, or how many more labels it needs", studyReport, { name: shortText }),
};

export type ReportKind = keyof typeof REPORTS;
export type ReportOf<Kind extends ReportKind> = z.output<(typeof REPORTS)[Kind]["response"]>;
export const REPORT_KINDS = Object.keys(REPORTS) as ReportKind[];

export const reportRoute = <Kind extends ReportKind>(kind: Kind) =>
  `GET /api/projects/:project/reports/${kind}` as const;
type ReportEndpoints = { [Kind in ReportKind as ReturnType<typeof reportRoute<Kind>>]: (typeof REPORTS)[Kind] };

export const reportEndpoints = {
  ...(Object.fromEntries(REPORT_KINDS.map((kind) => [reportRoute(kind), REPORTS[kind]])) as ReportEndpoints),
  "GET /api/projects/:project/reports/:kind/:as": {
    access: "lead",
    summary: "Download a report as JSON, or one of its tables as CSV; the query is that report's own",
    params: inProject.extend({ kind: z.enum(REPORT_KINDS), as: z.enum(["csv", "json"]) }),
    query: reportOptions.extend({ table: shortText.optional().describe("For CSV. Default: the report's main table") }),
  },
} satisfies EndpointTable;
