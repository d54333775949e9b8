// Evidence cites a part by its index. Blinding can remove parts, so the index on screen and the stored one may differ.

import { storedPlaces } from "../../../../shared/blind.ts";
import { partsOf } from "../../../../shared/content.ts";
import type { Evidence, Spot } from "../../../../shared/evidence.ts";
import { PANES, type Pane } from "../../../../shared/orientation.ts";
import type { Reader } from "../../../db/database.ts";
import { Refusal } from "../../../errors.ts";
import { screenOf, type Viewpoint } from "./screen.ts";

type ByPane = Record<Pane, Evidence[]>;

const PART_TYPES: Record<Spot["kind"], string[]> = {
  text: ["text", "reasoning", "tool_call", "tool_result"],
  region: ["image"],
  moment: ["video", "audio"],
};

/** `shown` has the stored place and the type of each part that the annotator was sent in that pane. */
type Renumber = (spot: Spot, shown: { place: number; type: string | undefined }[], pane: Pane) => number;

async function renumbered(reader: Reader, row: Viewpoint, evidence: ByPane, renumber: Renumber): Promise<ByPane> {
  if (PANES.every((pane) => evidence[pane].length === 0)) return evidence;
  const { places, rubric } = await screenOf(reader, row);
  const inPane = (pane: Pane): Evidence[] => {
    const parts = partsOf(places[pane]);
    const shown = storedPlaces(places[pane], rubric).map((place) => ({ place, type: parts[place]?.type }));
    return evidence[pane].map((item) => ({ ...item, spot: { ...item.spot, part: renumber(item.spot, shown, pane) } }));
  };
  return { left: inPane("left"), right: inPane("right") };
}

/** Refuses a spot that the annotator cannot have seen. */
export const evidenceToStore = (reader: Reader, row: Viewpoint, evidence: ByPane): Promise<ByPane> =>
  renumbered(reader, row, evidence, ({ kind, part }, shown, pane) => {
    const cited = shown[part];
    if (cited && PART_TYPES[kind].includes(cited.type ?? "")) return cited.place;
    throw new Refusal("invalid", `Part ${part} of the ${pane} response has no ${kind} to cite.`);
  });

export const evidenceToShow = (reader: Reader, row: Viewpoint, evidence: ByPane): Promise<ByPane> =>
  renumbered(reader, row, evidence, ({ part }, shown) => shown.filter(({ place }) => place < part).length);
