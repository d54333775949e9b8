import type { AgreementReport } from "../../../shared/api/reports.ts";
import type { Estimate } from "../../../shared/stats/estimate.ts";
import { figure } from "../../../shared/wording/numbers.ts";

const levelOf = (alpha: number): string => (alpha < 0.4 ? "low" : alpha < 2 / 3 ? "moderate" : "high");

/** Names a level only as far as the interval supports it. */
export function agreementLevel({ value, low, high }: Estimate): string | null {
  if (value === null || low === null || high === null) return null;
  const [least, most] = [levelOf(low), levelOf(high)];
  if (least === most) return least;
  return least === "low" && most === "high" ? null : `${least} to ${most}`;
}

export function agreementHeadline({ alpha_ordinal, weakest }: AgreementReport): string {
  const level = agreementLevel(alpha_ordinal);
  if (level === null) return "It is too early to tell how well people agree";
  if (!weakest) return `Agreement is ${level}`;
  return `Agreement is ${level}, and weakest on ${weakest.name} (${figure(weakest.alpha_ordinal.value ?? 0, "coefficient")})`;
}
