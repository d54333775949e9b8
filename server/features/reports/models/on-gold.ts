import type { RewardsReport } from "../../../../shared/api/models.ts";
import { entryOf } from "../../../../shared/group.ts";
import type { PromptInTurn } from "../../../../shared/stats/by-prompt.ts";
import { meanOfShares } from "../../../../shared/stats/mean-of-shares.ts";
import { NumberList } from "../../../../shared/stats/number-list.ts";
import { Proportion } from "../../../../shared/stats/proportion.ts";
import { byName } from "../people/agreement.ts";
import { Column } from "./column.ts";
import type { JudgedPair } from "./contests.ts";
import { bestFirst, compareJudges, NOT_RANKED, rankable, sharedItems } from "./shared-items.ts";
import { type Source, STOPPED_EARLY } from "./sources.ts";

/** One source's answers on the gold pairs. */
class Sheet {
  /** For each gold pair, how many answers it gave, and how many of them are right. */
  readonly given = new NumberList(Uint8Array);
  readonly right = new NumberList(Uint8Array);
  /** MM-RLHF's acc+, over the prompts of which it answered every gold pair. */
  readonly allPairsRight = new Proportion();
  answered = 0;
  failures = 0;
  isUnfinished = false;

  constructor(readonly source: Source) {}

  /** Takes all the gold pairs of one prompt. `place` is this source's among the pairs' winners. */
  add(prompt: PromptInTurn, pairs: JudgedPair[], place: number): void {
    let [isComplete, isAllRight] = [true, true];
    for (const { pair, gold, winners } of pairs) {
      const own = winners[place] ?? [];
      let right = 0;
      for (const winner of own) {
        if (winner === gold) right += 1;
        if (winner === null) this.failures += 1;
      }
      this.given.push(own.length);
      this.right.push(right);
      if (own.length > 0) this.answered += 1;
      if (this.source.stoppedEarly && own.length < 2 && !pair.missingMedia) this.isUnfinished = true;
      isComplete &&= own.length > 0;
      isAllRight &&= right === own.length;
    }
    if (isComplete) this.allPairsRight.add(prompt, Number(isAllRight));
  }
}

/** Every source's accuracy on gold. Which pairs the ranked ones share is known only at the end, so answers are kept. */
export class OnGold {
  /** For each gold pair, its prompt's place and its groups. */
  private readonly prompts = new NumberList(Int32Array);
  private readonly groups = { task: new Column<string | null>(), category: new Column<string | null>() };
  private readonly sheets: Sheet[];

  constructor(sources: Source[]) {
    this.sheets = sources.map((source) => new Sheet(source));
  }

  /** Takes all the pairs of one prompt and its copies. */
  add(all: JudgedPair[]): void {
    const pairs = all.filter(({ gold }) => gold !== null);
    const prompt = pairs[0]?.pair.prompt;
    if (!prompt) return;
    for (const { pair } of pairs) {
      this.prompts.push(prompt.place);
      this.groups.task.push(pair.task);
      this.groups.category.push(pair.category);
    }
    for (const [place, sheet] of this.sheets.entries()) sheet.add(prompt, pairs, place);
  }

  /** `panel` names the judges that helped to filter these pairs. */
  report(panel: string[]): Omit<RewardsReport, "best_of_n"> {
    const { prompts, groups: columns } = this;
    const entries = this.sheets.map((all) => {
      const sheet = all.isUnfinished ? new Sheet(all.source) : all;
      const [given, right] = [sheet.given.values(), sheet.right.values()];
      const answered = { size: sheet.answered, has: (row: number): boolean => Boolean(given[row]) };
      const reasonIfEmpty = all.isUnfinished ? STOPPED_EARLY : "The judge has answered no gold pair.";
      return { sheet, given, right, answered, reasonIfEmpty };
    });
    const rows = Array.from({ length: prompts.length }, (_, row) => row);
    const sharedBy = sharedItems(rows, entries);
    const field = rows.some((row) => columns.task.at(row) !== columns.task.at(0)) ? "task" : "category";

    const judges = entries.map((entry): RewardsReport["judges"][number] => {
      const { sheet, given, right, answered, reasonIfEmpty } = entry;
      const [all, shared, byGroup] = [new Proportion(), new Proportion(), new Map<string | null, Proportion>()];
      const count = (share: Proportion, row: number): void =>
        share.add({ place: prompts.at(row) }, right[row] as number, given[row]);
      for (const row of rows) {
        if (!answered.has(row)) continue;
        const group = entryOf(byGroup, columns[field].at(row), () => new Proportion());
        count(all, row);
        count(group, row);
      }
      for (const row of sharedBy(entry)) count(shared, row);
      const groups = [...byGroup].map(([name, share]) => ({ name, accuracy: share.estimate(reasonIfEmpty) }));
      const unless = (reason: string): string => (answered.size > 0 ? reason : reasonIfEmpty);
      const { name, kind } = sheet.source;
      return {
        name,
        kind,
        accuracy: all.estimate(reasonIfEmpty),
        shared_accuracy: shared.estimate(unless(NOT_RANKED)),
        macro_accuracy: meanOfShares(
          groups.map(({ accuracy }) => accuracy),
          reasonIfEmpty,
        ),
        all_pairs_accuracy: sheet.allPairsRight.estimate(
          unless("The judge has answered no prompt's gold pairs in full."),
        ),
        by_group: groups.flatMap(({ name, accuracy }) => (name === null ? [] : [{ name, accuracy }])).sort(byName),
        failures: sheet.failures,
        helped_filter: kind === "verdicts" && panel.includes(name),
      };
    });
    const inOrder = judges.toSorted(bestFirst);
    const ranked = rankable(entries);
    const marked = inOrder.flatMap((judge) => {
      const entry = ranked.find((each) => each === entries[judges.indexOf(judge)]);
      if (!entry) return [];
      const { given, right } = entry;
      return { ...judge, creditOn: (row: number) => (given[row] ? (right[row] as number) / given[row] : null) };
    });
    const comparisons = compareJudges(marked, prompts.values());
    return { gold: rows.length, shared_pairs: sharedBy().length, macro_over: field, judges: inOrder, comparisons };
  }
}
