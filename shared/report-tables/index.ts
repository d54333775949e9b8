import type { ReportKind, ReportOf } from "../api/report-kinds.ts";
import { withHelp } from "./assist.ts";
import { filterTables } from "./filter.ts";
import { judgeTables, mistakeTables, rewardTables } from "./judges.ts";
import { gradeTables, modelTables, versusTables, withOpinion } from "./models.ts";
import { adaptiveTables, agreementTables, annotatorTables, goldTables, progressTables, workTables } from "./people.ts";
import { studyTables } from "./studies.ts";
import type { ReportTable } from "./table.ts";

/** The tables that each report can be downloaded as, by name. The first is its main table. */
export const REPORT_TABLES: { [Kind in ReportKind]: Record<string, (report: ReportOf<Kind>) => ReportTable> } = {
  progress: progressTables,
  agreement: agreementTables,
  gold: goldTables,
  annotators: annotatorTables,
  work: workTables,
  adaptive: adaptiveTables,
  filter: filterTables,
  judges: judgeTables,
  mistakes: mistakeTables,
  models: withHelp(withOpinion(modelTables, ["correlations"]), ["leaderboard", "comparisons", "style"]),
  versus: withHelp(withOpinion(versusTables), ["models"]),
  grades: withOpinion(gradeTables, ["accuracy_comparisons"]),
  rewards: rewardTables,
  study: studyTables,
};
