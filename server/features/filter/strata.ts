// Which labelled pairs may stand for which unlabelled ones. An earlier filter has its easy pairs labelled far less often
// than its hard ones, and a study may ask about two models alone, so each kind of pair is measured by its own labels.
import { entryOf } from "../../../shared/group.ts";
import { NumberList } from "../../../shared/stats/number-list.ts";
import type { Pair } from "../../core/state/pair-state.ts";

/** An audit speaks for its draw once this many of its pairs have labels. Until then any labelled easy pair does. */
const AUDIT_SPEAKS = { share: 0.5, pairs: 10 };

/** The stratum of a pair that has no label and that people would never be given. */
export const OUTSIDE = -1;
const [HARD, TURNED_HARD, EASY, SHUFFLED, FIRST_DRAW] = [0, 1, 2, 3, 4];

interface Labelling {
  isLabelled: boolean;
  isForPeople: boolean;
  /** The queue's shuffle gave it to people before any filter ran, so it is as random a pick as the audit's. */
  wasShuffled: boolean;
}

export class Strata {
  private readonly kinds = new NumberList(Int32Array);
  private readonly reaches = new NumberList(Int32Array);
  private readonly placeOfReach = new Map<string, number>();
  /** By the chance of being drawn. */
  private readonly draws = new Map<number, { kind: number; drawn: number; labelled: number }>();

  add(pair: Pick<Pair, "easySide" | "drawn" | "drawProbability">, reach: string, labelling: Labelling): void {
    this.reaches.push(entryOf(this.placeOfReach, reach, () => this.placeOfReach.size));
    this.kinds.push(this.kindOf(pair, labelling));
  }

  private kindOf(
    { easySide, drawn, drawProbability }: Pick<Pair, "easySide" | "drawn" | "drawProbability">,
    { isLabelled, isForPeople, wasShuffled }: Labelling,
  ): number {
    if (!isLabelled && !isForPeople) return OUTSIDE;
    if (easySide === null) return drawn === null ? HARD : TURNED_HARD;
    if (drawProbability === null) return wasShuffled ? SHUFFLED : EASY;
    // A label outside the audit is a study's or a file's, and may be on pairs of a special kind.
    if (isLabelled && !drawn) return EASY;
    const { draws } = this;
    const draw = entryOf(draws, drawProbability, () => ({ kind: FIRST_DRAW + draws.size, drawn: 0, labelled: 0 }));
    draw.drawn += Number(drawn);
    draw.labelled += Number(isLabelled);
    return draw.kind;
  }

  /** Each pair's stratum, as a number below `count`. `unanimous` is nonzero for the pairs on which all judges agree. */
  finish(unanimous: Int8Array): { of: Int32Array; count: number } {
    const audits = [...this.draws.values()].map(({ kind, drawn, labelled }) =>
      labelled >= Math.max(AUDIT_SPEAKS.pairs, AUDIT_SPEAKS.share * drawn) ? kind : EASY,
    );
    // With several draws, it is not known which one's pairs the shuffle was picking from.
    const merged = [HARD, TURNED_HARD, EASY, (audits.length === 1 && audits[0]) || EASY, ...audits];
    const of = this.kinds.values().map((kind, row) => {
      if (kind === OUTSIDE) return OUTSIDE;
      return 2 * (this.reaches.at(row) * merged.length + (merged[kind] as number)) + Number(unanimous[row] !== 0);
    });
    return { of, count: 2 * merged.length * this.placeOfReach.size };
  }
}
