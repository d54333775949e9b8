// What the labels say of filters: the report on all candidates, and the choice of the one to apply.
import type { FilterOptions, FilterReport, FilterResult, FilterRow } from "../../../shared/api/filter.ts";
import { DEFAULT_PRECISION, DEFAULT_THRESHOLD } from "../../../shared/ensemble.ts";
import { whyNotMet } from "../../../shared/wording/filter.ts";
import type { Judge } from "../../core/answers/judges.ts";
import { hasLabels } from "../../core/answers/labels.ts";
import { idsOf } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import type { Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { atEveryThreshold, type Candidate } from "./candidates.ts";
import { readEvidence } from "./evidence.ts";
import { measureFilters } from "./measure.ts";
import { filterInForce, judgesWithVerdicts, panelOf } from "./panel.ts";

export async function filterReport(
  reader: Reader,
  project: Project,
  precision = DEFAULT_PRECISION,
  only?: Candidate[],
): Promise<FilterReport> {
  const judges = await judgesWithVerdicts(reader, project);
  const inForce = await filterInForce(reader, project, judges);
  return measureFilters(await readEvidence(reader, project, judges), precision, { inForce, only });
}

export interface Choice {
  judges: Judge[];
  threshold: number;
  /** Missing in a project without labels. */
  measured?: FilterResult["measured"];
}

const measureOf = ({ overturned, precision_at_least }: FilterRow, wanted: number | null): Choice["measured"] => ({
  overturned,
  precision_at_least,
  wanted,
});

/** With a precision, the labels choose whichever of the panel and the threshold is not given, or refuse. */
export async function chooseFilter(reader: Reader, project: Project, options: FilterOptions): Promise<Choice> {
  const { precision, threshold = DEFAULT_THRESHOLD } = options;
  const available = await judgesWithVerdicts(reader, project);
  const judges = panelOf(available, options.judges);
  const named = [{ panel: idsOf(judges), threshold }];
  if (precision === undefined) {
    // One judge sets nothing aside without a precision, so there is nothing to measure.
    if (judges.length < 2 || !(await hasLabels(reader, project))) return { judges, threshold };
    const [row] = (await filterReport(reader, project, undefined, named)).candidates;
    return { judges, threshold, measured: row && measureOf(row, null) };
  }
  const only = options.threshold !== undefined ? named : options.judges && atEveryThreshold(idsOf(judges));
  const report = await filterReport(reader, project, precision, only);
  const { suggested } = report;
  if (!suggested) throw new Refusal("conflict", whyNotMet(report, only !== undefined));
  return {
    judges: panelOf(available, suggested.judges),
    threshold: suggested.threshold,
    measured: measureOf(suggested, precision),
  };
}
