import { z } from "zod";
import { criterionScore, questionAnswers } from "../../../shared/api/endpoint.ts";
import { evidenceList } from "../../../shared/evidence.ts";
import { ORDERS, type Order, turnWinner } from "../../../shared/orientation.ts";
import {
  isOnScale,
  RATINGS_FIX,
  ratingRange,
  SCALE_NAMES,
  type ScaleName,
  type Winner,
  winnerOf,
} from "../../../shared/scales.ts";
import { cleanText } from "../../../shared/text.ts";
import { isObject, jsonIn } from "../containers/json-values.ts";
import { type FieldName, folded, type Name, own } from "../field-names.ts";
import type { Fields } from "../fields.ts";
import type { Judgement, JudgementsRecord, LabelFacts, MatchRecord, VerdictFacts } from "../records.ts";
import { scalarText } from "./content.ts";
import type { Layout, RowContext } from "./layout.ts";
import { isFailure, isSkipped, PICKS, type Pick, readPick, spellings } from "./picks.ts";

const ORDER_WORDS = new Map<string, Order>([
  ...spellings<Order>(["ab", "forward"], "ab"),
  ...spellings<Order>(["ba", "reverse"], "ba"),
]);
export const RATING_OF = { a: -1, tie: 0, b: 1 };

const sided = <Value extends z.ZodType>(value: Value) => z.strictObject({ a: value, b: value });
const criteria = z.record(cleanText, sided(criterionScore.default(null)));
const notes = sided(cleanText.default(""));
const evidence = sided(evidenceList.default([]));
/** A table gives a flag as text or as a number. */
const flag = z.preprocess((value) => String(value).trim(), z.stringbool());
/** A library that reads the answers as a struct gives null for those that a label lacks. */
const answers = z.preprocess(
  (value) => (isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null)) : value),
  z.record(cleanText, questionAnswers.valueType),
);

function shaped<Schema extends z.ZodType>(fields: Fields, field: FieldName, schema: Schema, example: string) {
  const parsed = schema.safeParse(fields.structured(field) ?? {});
  return parsed.success ? parsed.data : fields.refuse(field, `Expected the form ${example}.`);
}

/**
 * Other people's files use these names for other things. So outside our own exports, a value of another form is left
 * unread, and its column is named in the result.
 */
function ifShaped<Value>(fields: Fields, column: string, schema: z.ZodType<Value>, form: string): Value | null {
  const name: Name = `column:${column}`;
  if (fields.isBlank(name)) return null;
  const parsed = schema.safeParse(jsonIn(fields.peek(name)) ?? fields.peek(name));
  if (!parsed.success) return fields.shape.isOwnExport ? fields.refuse(name, `Expected ${form}.`) : null;
  fields.raw(name);
  return parsed.data;
}

function agreeing(fields: Fields, rating: number | null, winner: Winner | null): void {
  if (rating === null || winner === null || winnerOf(rating) === winner) return;
  fields.refuse("rating", `${rating} contradicts the winner "${winner}". Negative favours A and positive favours B.`);
}

export const bareVerdict = (judge: string, order: Order, winner: Winner | null): VerdictFacts => ({
  kind: "verdict",
  judge,
  order,
  sample: 0,
  winner,
  rating: null,
  rationale: "",
});

/** A list of one game, or two of which the second had the sides swapped. Each decision is of the sides as shown. */
export function verdictsOfGames(
  fields: Fields,
  field: Name,
  judge: string,
  read: (game: Record<string, unknown>) => { decision: unknown; rationale: string },
): VerdictFacts[] {
  const games = fields.structured(field);
  if (!Array.isArray(games) || games.length === 0 || games.length > ORDERS.length)
    return fields.refuse(field, "Expected a list of one or two games.");
  return games.map((game, place) => {
    const order = ORDERS[place] as Order;
    const { decision, rationale } = read(isObject(game) ? game : {});
    // Anything else is a reply that the benchmark's own script could not read, which is the judge's failure.
    const shown = typeof decision === "string" ? PICKS.get(folded(decision))?.winner : undefined;
    return { ...bareVerdict(judge, order, shown ? turnWinner(shown, order) : null), rationale };
  });
}

/** An unnamed label with nothing but its rating. */
export function bareLabel(rating: number, scale: ScaleName): LabelFacts {
  const unsaid = { rationale: "", criteria: {}, notes: { a: "", b: "" }, evidence: { a: [], b: [] } };
  return {
    kind: "label",
    annotator: null,
    rating,
    scale,
    shown: null,
    seconds: null,
    purpose: "planned",
    createdAt: null,
    answers: null,
    bothBad: null,
    ...unsaid,
  };
}

const SCALE = own("scale");

/** Signed, with the scale that `--ratings` implies, or that our labels export names. */
function readRating(fields: Fields, { ratings }: RowContext): { rating: number | null; scale: ScaleName | null } {
  const [given, range] = [fields.number("rating"), ratings ? ratingRange(ratings) : null];
  if (given === null || !range) {
    const scale = SCALE_NAMES.find((name) => name === scalarText(fields.peek(SCALE))) ?? null;
    if (scale) fields.raw(SCALE);
    return { rating: given, scale };
  }
  const rating = range.signed(given);
  return isOnScale(range.scale, rating)
    ? { rating, scale: range.scale }
    : fields.refuse("rating", `${given} is not one of ${ratings}.`);
}

/** `isStored` is for a row whose pair is elsewhere, and whose winner may be one of that pair's models. */
export function readLabel(fields: Fields, context: RowContext, isStored = false): LabelFacts {
  if (fields.has("replaced") && fields.has("purpose")) {
    fields.refuse(
      "replaced",
      "This is a label history, which holds labels that do not count. Import the labels export.",
    );
  }
  const shown = fields.word("shown", ORDER_WORDS, "ab or ba");
  const sideField = fields.has("winner") ? "winner" : "choice";
  const pick = readPick(fields, sideField, { isStored });
  const winner = pick && turnWinner(pick.winner, pick.placed ? (shown ?? "ab") : "ab");
  const { rating, scale } = readRating(fields, context);
  if (!pick?.model) agreeing(fields, rating, winner);
  const seconds = fields.number("seconds");
  if (seconds !== null && seconds < 0) fields.refuse("seconds", "It is negative.");

  // A column of plain remarks is often called "notes"; ours are for each response.
  const remark = typeof fields.structured("notes") === "string" ? fields.text("notes") : null;
  return {
    kind: "label",
    annotator: fields.name("annotator"),
    rating: (rating ?? RATING_OF[winner ?? fields.missing(fields.has("rating") ? "rating" : sideField)]) + 0,
    scale: rating === null ? "3" : scale,
    shown,
    rationale: [fields.text("rationale"), remark].filter(Boolean).join("\n\n"),
    criteria: shaped(fields, "criteria", criteria, '{"clarity": {"a": 2, "b": 3}} with scores from 0 to 7'),
    notes: remark === null ? shaped(fields, "notes", notes, '{"a": "...", "b": "..."}') : { a: "", b: "" },
    evidence: shaped(fields, "evidence", evidence, '{"a": [], "b": []} as the labels export writes it'),
    answers: ifShaped(fields, "answers", answers, 'the form {"answerable": true, "domain": "Law"}'),
    bothBad: ifShaped(fields, "both_bad", flag, "true or false"),
    seconds,
    purpose: fields.raw("purpose") === "follow_up" ? "follow_up" : "planned",
    createdAt: fields.moment("created_at"),
    ...(pick?.model && { winningModel: pick.model }),
  };
}

export function judgeOf(fields: Fields, context: RowContext): string {
  return fields.name("judge") ?? context.judge ?? fields.refuse("judge", "It is missing. Name the judge with --judge.");
}

export function readVerdict(fields: Fields, context: RowContext, isStored = false): VerdictFacts {
  const order = fields.word("order", ORDER_WORDS, "ab or ba") ?? "ab";
  const pickIn = (field: "choice" | "winner"): Pick | "failed" | null =>
    isFailure(fields, field)
      ? "failed"
      : readPick(fields, field, { isStored: isStored && field === "winner" && !fields.has("choice") });
  const [choice, named] = [pickIn("choice"), pickIn("winner")];
  const winningModel = named === "failed" ? undefined : named?.model;
  const { rating } = readRating(fields, context);
  if (rating !== null && Math.abs(rating) > 3) {
    fields.refuse("rating", `${rating} is not from -3 to 3, with negative favouring A. ${RATINGS_FIX}`);
  }
  if (choice !== null && choice !== "failed" && !choice.placed && choice.winner !== "tie" && order === "ba") {
    fields.refuse(
      "choice",
      'In order "ba", a letter could mean either response. Write first or second, or use "winner".',
    );
  }
  const [winner = rating === null ? null : winnerOf(rating), other = winner] = [choice, named]
    .filter((pick) => pick !== null)
    .map((pick) => (pick === "failed" ? null : turnWinner(pick.winner, pick.placed ? order : "ab")));
  if (other !== winner) fields.refuse("winner", "It contradicts the choice in this order.");
  if (!winningModel) agreeing(fields, rating, winner);

  const sample = fields.count("sample") ?? 0;
  return {
    kind: "verdict",
    judge: judgeOf(fields, context),
    order,
    sample,
    winner,
    rating,
    rationale: fields.text("rationale"),
    ...(winningModel && { winningModel }),
  };
}

export const hasAnswer = (fields: Fields): boolean => fields.has("rating", "winner", "choice");
export const isAnswered = (fields: Fields): boolean =>
  !(fields.lacksValue("rating") && fields.isBlank("winner") && fields.isBlank("choice")) && !isSkipped(fields);

export function isByJudge(fields: Fields, context: RowContext): boolean {
  if (fields.has("annotator")) return fields.isBlank("annotator") && !fields.isBlank("judge");
  return fields.has("judge", "order") || context.judge !== undefined;
}

export function aboutPair(fields: Fields, context: RowContext): Omit<JudgementsRecord, "judgements"> {
  const modelIn = (field: FieldName): string | null => {
    const value = fields.raw(field);
    return typeof value === "string" ? value.trim() : null;
  };
  const [a, b] = [modelIn("model_a") ?? modelIn("left"), modelIn("model_b") ?? modelIn("right")];
  // With an order of its own, a row's "left" and "right" are already turned by that order.
  const usable = a && b && (fields.has("model_a") || !fields.has("order", "shown"));
  return {
    kind: "judgements",
    pairId: fields.name("pair_id") ?? context.key ?? fields.missing("pair_id"),
    models: usable ? { a, b, certain: fields.has("model_a") } : null,
  };
}

/** A row without a pair's id may name its pair by the prompt and the two models. */
function about(fields: Fields, context: RowContext, judgements: Judgement[]): JudgementsRecord | MatchRecord {
  if (fields.has("pair_id") || context.key !== undefined || !fields.has("prompt_id"))
    return { judgements, ...aboutPair(fields, context) };
  return { judgements, ...aboutMatch(fields) };
}

export function aboutMatch(fields: Fields): Omit<MatchRecord, "judgements"> {
  const models = { a: fields.required("model_a"), b: fields.required("model_b") };
  return { kind: "match", promptId: fields.required("prompt_id"), models, turn: fields.count("turn") ?? 0 };
}

/** A row with a prompt and no id is more likely a pair whose responses have names that we do not know. */
const isAboutAnother = (fields: Fields, { key }: RowContext): boolean =>
  hasAnswer(fields) && (!fields.has("prompt") || fields.has("pair_id", "prompt_id") || key !== undefined);

const namesNoModels = (fields: Fields): boolean => !fields.has("model_a", "left");

export const verdictLayout: Layout = {
  holds: "verdicts",
  pass: "judgements",
  matches: (fields, context) => isAboutAnother(fields, context) && isByJudge(fields, context),
  read: (fields, context) =>
    isSkipped(fields) ? [] : about(fields, context, [readVerdict(fields, context, namesNoModels(fields))]),
};

export const labelLayout: Layout = {
  holds: "labels",
  pass: "judgements",
  matches: isAboutAnother,
  read(fields, context) {
    if (!fields.has("annotator")) {
      const fix =
        "For people's labels add an annotator column (blank if unknown); for a judge's verdicts use --judge NAME.";
      fields.refuse("annotator", `The file does not say who answered. ${fix}`);
    }
    return isSkipped(fields) ? [] : about(fields, context, [readLabel(fields, context, namesNoModels(fields))]);
  },
};
