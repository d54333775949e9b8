import { aliasedTable, and, eq } from "drizzle-orm";
import type { Assignment } from "../../../../shared/api/labelling.ts";
import type { StoredContent } from "../../../../shared/content.ts";
import { toPanes } from "../../../../shared/orientation.ts";
import type { Rubric } from "../../../../shared/rubric.ts";
import { showBlind } from "../../../core/content/shown.ts";
import type { Project } from "../../../core/project/lock.ts";
import { readRubric } from "../../../core/project/rubrics.ts";
import { only, param, prepared, type Reader } from "../../../db/database.ts";
import type { PairLease } from "../work.ts";

const contentOfPair = prepared((reader: Reader) => {
  const { pairs, prompts, responses } = reader.tables;
  const [a, b] = [aliasedTable(responses, "a"), aliasedTable(responses, "b")];
  return reader
    .select({ prompt: prompts.content, reference: prompts.reference, a: a.content, b: b.content })
    .from(pairs)
    .innerJoin(prompts, eq(prompts.id, pairs.promptId))
    .innerJoin(a, eq(a.id, pairs.responseAId))
    .innerJoin(b, eq(b.id, pairs.responseBId))
    .where(eq(pairs.id, param("pair")))
    .prepare("content_of_pair");
});

type Screen = Record<"prompt" | "left" | "right", StoredContent> & { reference: StoredContent | null };

/** What decides how a pair appears on someone's screen. */
export type Viewpoint = Pick<PairLease, "projectId" | "pairId" | "shown" | "rubricId">;

/** Everything that an assignment may show, by its place on screen. */
export async function screenOf(
  reader: Reader,
  { projectId, pairId, shown, rubricId }: Viewpoint,
): Promise<{ places: Screen; rubric: Rubric }> {
  const { prompt, reference, a, b } = only(await contentOfPair(reader).execute({ pair: pairId }));
  const rubric = await readRubric(reader, projectId, rubricId);
  return {
    rubric,
    places: { prompt, ...toPanes({ a, b }, shown), reference: rubric.show_reference ? reference : null },
  };
}

/** `leases` is the path under which its media are served, if not the usual one. */
export async function showAssignment(
  reader: Reader,
  project: Project,
  row: PairLease,
  leases?: string,
): Promise<Assignment> {
  const { places, rubric } = await screenOf(reader, row);
  const show = (place: keyof Screen) => showBlind(places[place] ?? [], rubric, row.token, place, leases);
  return {
    id: row.token,
    prompt: show("prompt"),
    left: show("left"),
    right: show("right"),
    reference: places.reference ? show("reference") : undefined,
    scale: project.scale,
    rubric_id: row.rubricId,
    round: await roundOf(reader, row),
  };
}

async function roundOf(reader: Reader, { purpose, pairId }: PairLease): Promise<Assignment["round"]> {
  if (purpose !== "practice") return purpose === "test" ? { kind: purpose } : undefined;
  const { pairs } = reader.tables;
  const [known] = await reader
    .select({ winner: pairs.knownWinner, explanation: pairs.knownExplanation })
    .from(pairs)
    .where(and(eq(pairs.id, pairId), eq(pairs.knownUse, purpose)));
  if (!known?.winner) return { kind: purpose };
  return {
    kind: purpose,
    answer: ({ a: "left", b: "right", tie: "tie" } as const)[known.winner],
    explanation: known.explanation ?? "",
  };
}
