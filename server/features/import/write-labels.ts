import { and, eq, inArray } from "drizzle-orm";
import { entryOf, groupBy } from "../../../shared/group.ts";
import { extrasOf } from "../../../shared/questions.ts";
import { nameKey } from "../../../shared/text.ts";
import { isWork } from "../../core/answers/labels.ts";
import { among, type Transaction } from "../../db/database.ts";
import type { NewRow } from "../../db/schema/index.ts";
import type { GradeFacts, LabelFacts } from "../../formats/records.ts";
import { quoted } from "../../formats/row-error.ts";
import { digest } from "../../platform/hash.ts";
import type { Placed } from "./judgements.ts";
import { whyKept } from "./revisions.ts";
import type { Run } from "./run.ts";
import { inSlices } from "./write-content.ts";

type Answer = Pick<LabelFacts, "rating" | "shown" | "rationale" | "criteria" | "notes" | "evidence"> &
  Pick<NewRow<"labels">, "answers" | "bothBad">;

function answerKey(answer: Answer): string {
  const { rating, shown, rationale, criteria, notes, evidence } = answer;
  const extras = Object.entries(extrasOf(answer));
  return digest(rating, shown, rationale.replaceAll("\r\n", "\n"), criteria, notes, evidence, ...extras);
}

/** Numbers the unnamed labels of each pair in the order of the file. That number identifies the label. */
export class UnnamedLabelCounter {
  private readonly counted = new Map<number, number>();

  /** Continues from the counts in `before`, and updates them only on `commit`, since a transaction may be retried. */
  constructor(private readonly before?: UnnamedLabelCounter) {}

  next(pairId: number): number {
    const place = (this.counted.get(pairId) ?? this.before?.counted.get(pairId) ?? 0) + 1;
    this.counted.set(pairId, place);
    return place;
  }

  commit(): void {
    for (const [pairId, place] of this.counted) this.before?.counted.set(pairId, place);
  }
}

export async function memberIds(
  tx: Transaction,
  { staged, tally }: Run,
  names: string[],
): Promise<Map<string, number>> {
  const { members } = tx.tables;
  const wanted = new Map([...groupBy(names, nameKey)].map(([key, spellings]) => [key, spellings[0] as string]));
  if (wanted.size === 0) return new Map();
  const find = () =>
    tx
      .select({ id: members.id, key: members.nameKey, name: members.name, userId: members.userId })
      .from(members)
      .where(and(eq(members.projectId, staged.project.id), among(members.nameKey, [...wanted.keys()])));
  const known = new Set((await find()).map(({ key }) => key));
  const values = [...wanted].flatMap(([key, name]) => (known.has(key) ? [] : { ...staged.stamp, name, nameKey: key }));
  if (values.length > 0) await tx.insert(members).values(values).onConflictDoNothing();
  const rows = await find();
  for (const { name, userId } of rows) if (userId !== null) tally.members.add(name);
  return new Map(rows.map(({ key, id }) => [key, id]));
}

export async function writeLabels(
  tx: Transaction,
  run: Run,
  rows: Placed<LabelFacts>[],
  places: UnnamedLabelCounter,
): Promise<void> {
  if (rows.length === 0) return;
  const { staged, options, tally } = run;
  const { labels } = tx.tables;
  const annotators = rows.flatMap(({ annotator }) => annotator ?? []);
  const members = await memberIds(tx, run, annotators);
  const stored = await tx
    .select()
    .from(labels)
    .where(among(labels.pairId, [...new Set(rows.map(({ pair }) => pair.id))]));
  stored.sort((first, second) => first.id - second.id);
  const revisions = groupBy<NewRow<"labels">, string>(
    stored.filter(isWork),
    ({ pairId, labeller }) => `${pairId} ${labeller}`,
  );

  const { projectId, changeId } = staged.stamp;
  const added: NewRow<"labels">[] = [];
  for (const row of rows) {
    const { pair, origin, annotator, rating, shown, rationale, criteria, notes, evidence, seconds } = row;
    const labeller = annotator === null ? -places.next(pair.id) : (members.get(nameKey(annotator)) as number);
    const earlier = entryOf(revisions, `${pair.id} ${labeller}`, () => []);
    const current = earlier.at(-1);
    const answered = answerKey(row);
    const isSame = (label: NewRow<"labels">): boolean =>
      answerKey({ ...label, shown: label.shown ?? null }) === answered;
    const isOfThisImport = current?.changeId === changeId;
    const wasReplaced = earlier.some(isSame);
    const kept = current && !options.update && whyKept(current, row.createdAt, wasReplaced);

    const isRetimed =
      !isOfThisImport &&
      ((row.createdAt ?? current?.createdAt) !== current?.createdAt ||
        (seconds ?? current?.seconds) !== current?.seconds);

    if (current && !current.withdrawn && isSame(current) && !(isRetimed && options.update)) {
      if (isRetimed) tally.differs(origin, "from the stored label in its date or its seconds");
      else tally.counts.already_present += 1;
    } else if (annotator === null && current && !wasReplaced && (isOfThisImport || !options.update)) {
      const cause = `Pair ${quoted(pair.externalId)} has another unnamed label in place ${-labeller}.`;
      const fix = "Name the annotators, or put all of a pair's unnamed labels in one file.";
      tally.refuse(origin, "annotator", `${cause} ${fix}${isOfThisImport ? "" : " To correct it, use --update."}`);
    } else if (isOfThisImport) {
      tally.refuse(
        origin,
        "annotator",
        `${quoted(annotator)} has two different labels on pair ${quoted(pair.externalId)}. Keep one.`,
      );
    } else if (kept) {
      tally.differs(origin, kept);
    } else {
      const label = {
        projectId,
        changeId,
        rating,
        shown,
        rationale,
        criteria,
        notes,
        evidence,
        answers: row.answers,
        bothBad: row.bothBad,
        seconds,
        pairId: pair.id,
        labeller,
        // A row that restores a replaced answer needs a new submission key, or it would be taken for a repeat of the
        // old row.
        submission: wasReplaced ? digest(answered, changeId) : answered,
        purpose: row.purpose,
        createdAt: row.createdAt,
      };
      earlier.push(label);
      added.push(label);
      tally.counts[current ? "revisions" : "labels"] += 1;
    }
  }

  await tx.insertAll(labels, added);
  const touched = new Set(added.map(({ pairId }) => pairId));
  // The staged change's own pairs are settled anyway.
  for (const { pair } of rows) if (pair.changeId === changeId) touched.delete(pair.id);
  const changes = [...touched].map((pairId) => ({ pairId }));
  await staged.change(tx, changes);
}

export async function writeGrades(tx: Transaction, { staged, tally }: Run, rows: Placed<GradeFacts>[]): Promise<void> {
  const { grades } = tx.tables;
  const keyOf = ({ responseId, labeller }: NewRow<"grades">): string => `${responseId} ${labeller}`;
  for (const slice of inSlices(rows)) {
    const incoming = slice.map(({ pair, side, place, grade, origin }) => {
      const responseId = side === "a" ? pair.responseAId : pair.responseBId;
      return { origin, row: { ...staged.stamp, responseId, labeller: -place, grade, createdAt: Date.now() } };
    });
    const responseIds = incoming.map(({ row }) => row.responseId);
    const stored = await tx.select().from(grades).where(inArray(grades.responseId, responseIds));
    const known = new Map(stored.map((row) => [keyOf(row), row.grade]));
    const fresh = new Map(incoming.filter(({ row }) => !known.has(keyOf(row))).map(({ row }) => [keyOf(row), row]));
    for (const { origin, row } of incoming)
      if ((known.get(keyOf(row)) ?? fresh.get(keyOf(row))?.grade) !== row.grade)
        tally.differs(origin, "from the grades that one of its responses has already", false);
    if (fresh.size > 0) await tx.insert(grades).values([...fresh.values()]);
  }
}
