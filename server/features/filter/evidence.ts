// What judges and people said of each pair, in a few bytes, so that one pass serves every candidate filter.
import { and, eq, min } from "drizzle-orm";
import { votesOf } from "../../../shared/consensus.ts";
import { sideOf, type Vote } from "../../../shared/ensemble.ts";
import { winnerOf } from "../../../shared/scales.ts";
import { NumberList } from "../../../shared/stats/number-list.ts";
import type { Judge } from "../../core/answers/judges.ts";
import { independent, type Label, revisionColumnsOf } from "../../core/answers/labels.ts";
import { firstVerdicts } from "../../core/answers/verdicts.ts";
import { idsOf, type PairInTurn, scanByPrompt } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import { canBeQueued } from "../../core/state/pair-state.ts";
import type { Reader } from "../../db/database.ts";
import { Strata } from "./strata.ts";
import { studyReach } from "./study-reach.ts";

const FIELDS = [
  "easySide",
  "drawn",
  "drawProbability",
  "batchId",
  "stage",
  "importedAsGold",
  "missingMedia",
  "ranked",
  "decision",
  "knownUse",
] as const;

/** A side as a number. People's `none` is a pair on which they are evenly split or see a tie. */
export const LEAN = { a: -1, none: 0, b: 1, unlabelled: 2 } as const;

/** A judge's verdicts on a pair take one byte: two bits each for A, B and all that count, and one for both orders. */
const [ONE_A, ONE_B, ONE_COUNTED, BOTH_ORDERS] = [1, 4, 16, 64];
/** A judge that has read this share of the judged pairs was not run on the labelled ones alone. */
const READ_NEARLY_ALL = 0.95;

export type Panellist = Pick<Judge, "id" | "name" | "fingerprint">;

interface JudgeRecord extends Panellist {
  answers: NumberList<Uint8Array>;
  /** Numbers of pairs. It is `steady` on those where it names the same side in both orders. */
  read: number;
  bothOrders: number;
  steady: number;
}

export class Evidence {
  readonly judges: JudgeRecord[];
  readonly strata = new Strata();
  readonly prompts = new NumberList(Int32Array);
  readonly leans = new NumberList(Int8Array);
  readonly isGold = new NumberList(Uint8Array);
  readonly totals = { judged: 0, labelled: 0, labels: 0 };

  /** `firstFilterAt` is when the project was first filtered. */
  constructor(
    judges: readonly Panellist[],
    private readonly firstFilterAt = Number.POSITIVE_INFINITY,
  ) {
    const fresh = () => ({ answers: new NumberList(Uint8Array), read: 0, bothOrders: 0, steady: 0 });
    this.judges = judges.map(({ id, name, fingerprint }) => ({ id, name, fingerprint, ...fresh() }));
  }

  get promptCount(): number {
    return (this.prompts.values().at(-1) ?? -1) + 1;
  }

  /** Takes the pairs one prompt after another, each with its independent labels and its `studyReach`. */
  add(
    pair: Omit<PairInTurn<(typeof FIELDS)[number]>, "id">,
    votes: readonly Vote[],
    labels: readonly Pick<Label, "rating" | "rubricId" | "createdAt">[],
    reach = "",
  ): void {
    for (const judge of this.judges) {
      let [code, given, answered] = [0, 0, 0];
      for (const { judgeId, winner } of votes) {
        if (judgeId !== judge.id) continue;
        given += 1;
        answered += Number(winner !== null);
        code += winner === "a" ? ONE_A : winner === "b" ? ONE_B : 0;
      }
      judge.read += Number(given > 0);
      judge.bothOrders += Number(answered === 2);
      judge.steady += Number(code === 2 * ONE_A || code === 2 * ONE_B);
      // A judge that Goldpair runs owes both orders, and a missing one counts against the pair.
      const counted = judge.fingerprint === null ? given : 2;
      judge.answers.push(code + counted * ONE_COUNTED + (answered === 2 ? BOTH_ORDERS : 0));
    }
    const { a, b } = votesOf(labels.map(({ rating }) => winnerOf(rating)));
    const [first] = labels;
    this.leans.push(first ? Math.sign(b - a) : LEAN.unlabelled);
    this.prompts.push(pair.prompt.place);
    this.isGold.push(Number(pair.stage === "gold" && pair.decision === null));
    this.strata.add(pair, reach, {
      isLabelled: first !== undefined,
      isForPeople: canBeQueued(pair),
      wasShuffled:
        first !== undefined &&
        first.rubricId !== null &&
        pair.batchId === null &&
        (first.createdAt ?? 0) < this.firstFilterAt,
    });
    this.totals.judged += Number(votes.length > 0);
    this.totals.labelled += Number(votes.length > 0 && first !== undefined);
    this.totals.labels += labels.length;
  }

  /** The side for which a filter would set each pair aside, or `LEAN.none`. A panel of one filters alone. */
  sidesBy(panel: readonly number[], threshold: number): Int8Array {
    const columns = this.judges.filter(({ id }) => panel.includes(id)).map(({ answers }) => answers.values());
    const sides = new Int8Array(this.leans.length);
    for (let row = 0; row < sides.length; row++) {
      const tally = { a: 0, b: 0, total: 0, bothOrders: 0 };
      for (const column of columns) {
        const code = column[row] as number;
        tally.a += code & 3;
        tally.b += (code >> 2) & 3;
        tally.total += (code >> 4) & 3;
        tally.bothOrders += code >> 6;
      }
      const side = sideOf(tally, threshold, columns.length === 1);
      if (side !== null) sides[row] = LEAN[side];
    }
    return sides;
  }

  /** Nonzero for each pair on which all verdicts agree. Judges that read only some pairs would mark those instead. */
  unanimous(): Int8Array {
    return this.sidesBy(idsOf(this.judges.filter(({ read }) => read >= READ_NEARLY_ALL * this.totals.judged)), 1);
  }
}

export async function readEvidence(reader: Reader, project: Project, judges: Judge[]): Promise<Evidence> {
  const { pairs, events } = reader.tables;
  const [filtered] = await reader
    .select({ at: min(events.at) })
    .from(events)
    .where(and(eq(events.projectId, project.id), eq(events.type, "filtered")));
  const evidence = new Evidence(judges, filtered?.at ?? undefined);
  if (judges.length === 0) return evidence;
  const reachIn = await studyReach(reader, project);
  const fields = [...FIELDS, "labelCount", "responseAId", "responseBId"] as const;
  const pages = scanByPrompt(reader, project, fields, eq(pairs.importedAsGold, false), 2 * judges.length);
  for await (const page of pages) {
    const verdicts = await firstVerdicts(reader, project, idsOf(page), { judgeIds: idsOf(judges) });
    const labelled = idsOf(page.filter(({ labelCount }) => labelCount > 0));
    const rows = await revisionColumnsOf(reader, project, labelled, ["rating", "createdAt"]);
    const reachOf = await reachIn(page);
    for (const pair of page)
      evidence.add(pair, verdicts.get(pair.id) ?? [], independent(project, rows.get(pair.id) ?? []), reachOf(pair));
  }
  return evidence;
}
