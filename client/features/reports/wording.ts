import type { AgreementReport } from "../../../shared/api/reports.ts";
import type { Estimate } from "../../../shared/stats/estimate.ts";
import { figure } from "../../../shared/wording/numbers.ts";

const FEWEST_PAIRS = 20;

const levelOf = (alpha: number): string => (alpha < 0.4 ? "low" : alpha < 2 / 3 ? "moderate" : "high");

/** Names a level only as far as the interval supports it. */
export function agreementLevel({ value, low, high }: Estimate): string | null {
  if (value === null || low === null || high === null) return null;
  const [least, most] = [levelOf(low), levelOf(high)];
  if (least === most) return least;
  return least === "low" && most === "high" ? null : `${least} to ${most}`;
}

export function agreementHeadline(report: AgreementReport): string {
  const overall = report.alpha_ordinal;
  const level = agreementLevel(overall);
  if (level === null) return "It is too early to tell how well people agree";
  const [weakest] = [report.by_task, report.by_category]
    .flatMap((groups) => (groups.length > 1 ? groups : []))
    .filter(({ alpha_ordinal }) => alpha_ordinal.high !== null && alpha_ordinal.n >= FEWEST_PAIRS)
    .sort((first, second) => (first.alpha_ordinal.high ?? 0) - (second.alpha_ordinal.high ?? 0));
  const { value = null, high = null } = weakest?.alpha_ordinal ?? {};
  if (!weakest || value === null || high === null || high >= (overall.value ?? 0)) return `Agreement is ${level}`;
  return `Agreement is ${level}, and weakest on ${weakest.name} (${figure(value, "coefficient")})`;
}
