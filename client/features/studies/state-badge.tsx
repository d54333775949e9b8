import type { ReactNode } from "react";
import type { StudySummary } from "../../../shared/api/studies.ts";
import { Badge, type TONES } from "../../ui/page.tsx";

const STATES: Record<StudySummary["state"], [keyof typeof TONES, string]> = {
  running: ["neutral", "Running"],
  decided: ["good", "Answered"],
  equivalent: ["good", "Answered"],
  exhausted: ["gold", "Out of labels"],
};

export function StateBadge({ state, ended }: Pick<StudySummary, "state" | "ended">): ReactNode {
  const [tone, words] = ended ? (["neutral", "Ended"] as const) : STATES[state];
  return <Badge tone={tone}>{words}</Badge>;
}
