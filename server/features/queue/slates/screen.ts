import { asc, eq, inArray } from "drizzle-orm";
import type { Slate } from "../../../../shared/api/labelling.ts";
import type { StoredContent } from "../../../../shared/content.ts";
import type { Rubric } from "../../../../shared/rubric.ts";
import type { SlateKind } from "../../../../shared/slates.ts";
import { showBlind } from "../../../core/content/shown.ts";
import { readRubric } from "../../../core/project/rubrics.ts";
import { only, type Reader } from "../../../db/database.ts";
import type { Row } from "../../../db/schema/index.ts";
import type { SlateLease } from "../work.ts";

interface SlateContent {
  kind: SlateKind;
  prompt: Row<"prompts">;
  /** In their order on screen. */
  responses: Row<"responses">[];
}

export async function contentOf(reader: Reader, { slateId, shown }: SlateLease): Promise<SlateContent> {
  const { slates, prompts, responses } = reader.tables;
  const asked = await reader
    .select({ kind: slates.kind, prompt: prompts })
    .from(slates)
    .innerJoin(prompts, eq(prompts.id, slates.promptId))
    .where(eq(slates.id, slateId));
  const rows = await reader.select().from(responses).where(inArray(responses.id, shown)).orderBy(asc(responses.id));
  return {
    ...only(asked),
    responses: rows.sort((first, second) => shown.indexOf(first.id) - shown.indexOf(second.id)),
  };
}

/** Everything that an assignment may show, by its place on screen. Responses are numbered from 1. */
export async function slateScreenOf(
  reader: Reader,
  row: SlateLease,
): Promise<{ kind: SlateKind; rubric: Rubric; places: Record<string, StoredContent | null> }> {
  const { kind, prompt, responses } = await contentOf(reader, row);
  const rubric = await readRubric(reader, row.projectId, row.rubricId);
  const reference = kind === "grade" || rubric.show_reference ? prompt.reference : null;
  const numbered = Object.fromEntries(responses.map(({ content }, index) => [index + 1, content]));
  return { kind, rubric, places: { ...numbered, prompt: prompt.content, reference } };
}

export async function showSlate(reader: Reader, row: SlateLease, leases?: string): Promise<Slate> {
  const { kind, rubric, places } = await slateScreenOf(reader, row);
  const show = (place: string | number) => showBlind(places[place] ?? [], rubric, row.token, place, leases);
  return {
    id: row.token,
    kind,
    prompt: show("prompt"),
    responses: row.shown.map((_, index) => show(index + 1)),
    reference: places.reference ? show("reference") : undefined,
    rubric_id: row.rubricId,
  };
}
