import type { ReactNode } from "react";
import type { PeoplesRank } from "../../../../shared/api/models.ts";
import { asElo } from "../../../../shared/wording/models.ts";
import { EstimateText } from "../../../ui/figures.tsx";

/** A table's cell for where people put a model, beside a judge's figure. */
export function peoplesRankCell({ people }: { people: PeoplesRank | null }): ReactNode {
  const rank = people?.rank ? `rank ${people.rank}` : undefined;
  if (!people || people.elo.value === null) return <span className="text-muted">{rank ?? "–"}</span>;
  return <EstimateText estimate={people.elo} unit={asElo} note={rank} />;
}
