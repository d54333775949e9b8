import type { Revealed } from "../api/feedback.ts";
import { plural } from "./numbers.ts";

export function describeReveal({ pairs, labels, differences, checks }: Revealed, isDone: boolean): string {
  if (labels + differences + checks === 0) return "No settled pair has anything new to show.";
  const [closed, sent, went] = isDone ? ["Closed", "sent", "went"] : ["This closes", "sends", "go"];
  return [
    `${closed} ${plural(labels, "label")} on ${plural(pairs, "settled pair")}, and ${sent} ${plural(differences, "message")} about a difference.`,
    checks > 0 && `The answers on hidden checks that ${went} with them, so that none stands out: ${checks}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
