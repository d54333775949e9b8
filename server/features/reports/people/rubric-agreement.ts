// Agreement on what a rubric asks beside the rating: its criteria, its questions and "both are bad".
import { levelsOf } from "../../../../shared/answer.ts";
import type { AgreementReport } from "../../../../shared/api/reports.ts";
import { entryOf, groupBy } from "../../../../shared/group.ts";
import { MAX_LEVELS, MAX_OPTIONS } from "../../../../shared/limits.ts";
import type { Rubric } from "../../../../shared/rubric.ts";
import { rawAgreement, withRatings } from "../../../../shared/stats/agreement.ts";
import type { PromptInTurn } from "../../../../shared/stats/by-prompt.ts";
import { KrippendorffAlpha } from "../../../../shared/stats/krippendorff-alpha.ts";
import { RatingPatterns } from "../../../../shared/stats/rating-patterns.ts";
import type { Row } from "../../../db/schema/index.ts";

export const RUBRIC_FACTS = ["criteria", "answers", "bothBad"] as const;
type Label = Pick<Row<"labels">, "rubricId" | (typeof RUBRIC_FACTS)[number]>;

/** A criterion or a question, with the answers that it allows. */
interface Item {
  name: string;
  type: "criterion" | AgreementReport["by_question"][number]["type"];
  question: string;
  values: (number | string | boolean)[];
}

const YES_NO = [false, true];
const BOTH_BAD: Item = { name: "both_bad", type: "both_bad", question: "Both are bad", values: YES_NO };

function itemsOf({ criteria, questions = [] }: Rubric): Item[] {
  return [
    ...criteria.map((each): Item => ({ name: each.key, type: "criterion", question: "", values: levelsOf(each) })),
    ...questions.flatMap((each): Item[] => {
      if (each.type === "text") return [];
      const values = each.type === "choice" ? each.options.toSorted() : YES_NO;
      return [{ name: each.key, type: each.type, question: each.question, values }];
    }),
  ];
}

const keyOf = (isCriterion: boolean, name: string): string => `${isCriterion} ${name}`;

/**
 * Rubrics and versions are pooled where they give a key the same levels or options. Otherwise they are kept apart,
 * because 3 out of 3 is not 3 out of 7.
 */
export class RubricAgreement {
  private readonly byRubric = new Map<number | null, Map<string, Item>>();
  /** For imported labels, which name no rubric: each key as the oldest rubric has it. */
  private readonly oldest = new Map<string, Item>();
  private readonly patterns = new Map<Item, RatingPatterns>();

  /** `rubrics` are oldest first. */
  constructor(rubrics: { id: number; definition: Rubric }[]) {
    const pooled = new Map<string, Item>();
    for (const { id, definition } of rubrics) {
      for (const own of itemsOf(definition)) {
        const item = entryOf(pooled, JSON.stringify([own.name, own.type, own.values]), () => own);
        item.question = own.question;
        const key = keyOf(item.type === "criterion", item.name);
        entryOf(this.byRubric, id, () => new Map()).set(key, item);
        entryOf(this.oldest, key, () => item);
      }
    }
  }

  add(prompt: PromptInTurn, labels: Label[]): void {
    const [onA, onB, onPair]: [[Item, number][], [Item, number][], [Item, number][]] = [[], [], []];
    for (const { rubricId, criteria, answers, bothBad } of labels) {
      const items = this.byRubric.get(rubricId) ?? this.oldest;
      for (const [name, { a, b }] of Object.entries(criteria)) {
        // A file can score a criterion that no rubric has.
        const unknown = (): Item => ({ name, type: "criterion", question: "", values: [] });
        const item = items.get(keyOf(true, name)) ?? entryOf(this.oldest, keyOf(true, name), unknown);
        if (typeof a === "number") onA.push([item, a]);
        if (typeof b === "number") onB.push([item, b]);
      }
      for (const [name, answer] of Object.entries(answers ?? {})) {
        const item = items.get(keyOf(false, name));
        if (item?.values.includes(answer)) onPair.push([item, item.values.indexOf(answer)]);
      }
      if (bothBad !== null) onPair.push([BOTH_BAD, Number(bothBad)]);
    }
    for (const given of [onA, onB, onPair]) {
      if (given.length < 2) continue;
      for (const [item, own] of groupBy(given, ([each]) => each)) {
        const categories = own.map(([, category]) => category);
        if (own.length > 1) entryOf(this.patterns, item, () => new RatingPatterns()).add(prompt, categories);
      }
    }
  }

  figures(): Pick<AgreementReport, "by_criterion" | "by_question"> {
    const figures: ReturnType<RubricAgreement["figures"]> = { by_criterion: [], by_question: [] };
    const order = ({ name, values }: Item): string => `${name} ${values}`;
    const found = [...this.patterns].sort(([one], [other]) => order(one).localeCompare(order(other), "en"));
    for (const [{ name, type, question, values }, patterns] of found) {
      const kinds = patterns.kinds();
      const agreement_exact = rawAgreement(kinds);
      // Categories that nobody used do not change alpha, so one size serves for any number of levels or options.
      if (type === "criterion") {
        const alpha_ordinal = withRatings(new KrippendorffAlpha(MAX_LEVELS + 1, "ordinal"), kinds).estimate();
        const levels = values.length > 0 ? `${values[0]} to ${values.at(-1)}` : null;
        figures.by_criterion.push({ name, levels, alpha_ordinal, agreement_exact });
      } else {
        const alpha_nominal = withRatings(new KrippendorffAlpha(MAX_OPTIONS, "nominal"), kinds).estimate();
        const options = type === "choice" ? values.map(String) : null;
        figures.by_question.push({ name, type, question, options, alpha_nominal, agreement_exact });
      }
    }
    return figures;
  }
}
