// The shapes of what the JSON columns hold.
import { z } from "zod";
import { criterionScore, questionAnswers, side, toolResult, winner } from "../../../shared/api/endpoint.ts";
import { filterEndpoints } from "../../../shared/api/filter.ts";
import { generationOptions, modelsFile } from "../../../shared/api/generation.ts";
import { importEndpoints } from "../../../shared/api/imports.ts";
import { judgesFile, runOptions } from "../../../shared/api/judging.ts";
import { projectChanges, scaleName } from "../../../shared/api/projects.ts";
import { releaseEndpoints } from "../../../shared/api/releases.ts";
import { runRecord } from "../../../shared/api/runs.ts";
import { STAGES } from "../../../shared/consensus.ts";
import { MEDIA_TYPES, type StoredContent } from "../../../shared/content.ts";
import { evidenceList } from "../../../shared/evidence.ts";
import { ORDERS } from "../../../shared/orientation.ts";
import { REASONING_GRADES, type ReasoningGrade } from "../../../shared/reasoning-grades.ts";
import { formatOf } from "../../platform/media/types.ts";
import type { LabelRow, PairFacts } from "../export/pair-view.ts";
import type { Links } from "./links.ts";

/** Checks a value and keeps it as it was written, since hashes and exports depend on the order of its keys. */
export function asWritten<Value>(schema: z.ZodType<Value>): z.ZodType<Value> {
  const compiled = z.compile(schema);
  return z.custom<Value>().superRefine((value, context) => {
    for (const { path, message } of compiled.safeParse(value).error?.issues ?? [])
      context.addIssue({ code: "custom", path, message });
  });
}

export function contentShapes(links: Links) {
  const size = z.int().min(0).optional();
  const signature = z.string().optional();
  const medium = z
    .object({
      type: z.enum(MEDIA_TYPES),
      file: links.file.nullable(),
      path: z.string(),
      width: size,
      height: size,
      fps: z.number().optional(),
      signature,
    })
    .refine(
      ({ type, file }) => file === null || (type === "image") === (formatOf(file)?.type === "image"),
      "is not of its file's type",
    );
  const [text, name, id] = [z.string(), z.string(), z.string().optional()];
  const parts = z.array(
    z.discriminatedUnion("type", [
      z.object({ type: z.literal(["text", "reasoning"]), text, signature }),
      z.object({ type: z.literal("tool_call"), name, arguments: text, id, signature }),
      toolResult,
      z.object({ type: z.literal("tool_definition"), name, text }),
      medium,
    ]),
  );
  const chat = z.array(z.object({ role: z.string(), content: parts }));
  const noChat = parts.refine(([first = {}]) => !("role" in first));
  return { parts: asWritten(parts), content: asWritten(z.union([noChat, chat])) };
}

const sided = <Value>(schema: z.ZodType<Value>) => z.strictObject({ a: schema, b: schema });
export const criteria = asWritten(z.record(z.string(), sided(criterionScore)));
export const answers = asWritten(questionAnswers);
export const notes = asWritten(sided(z.string()));
export const evidence = asWritten(sided(evidenceList));

export const purpose = z.enum(["planned", "follow_up", "practice", "test", "check", "repeat"]);

const name = z.string().nullable();

export const frozenPair = (content: z.ZodType<StoredContent>): z.ZodType<PairFacts> =>
  asWritten(
    z.object({
      id: z.string(),
      prompt_id: name,
      task: name,
      category: name,
      source: name,
      prompt: content,
      reference: content.nullable(),
      model_a: name,
      response_a: content,
      model_b: name,
      response_b: content,
      metadata: z.unknown(),
      scale: scaleName,
      stage: z.enum(STAGES),
      chosen: winner.nullable(),
      winner: side,
      decided_by: z.enum(["consensus", "adjudication", "import", "grades", "judges"]),
      selection_probability: z.number(),
      missing_media: z.boolean(),
      grades: sided(z.array(z.string())),
    }),
  );

export const frozenLabels: z.ZodType<LabelRow[]> = asWritten(
  z.array(
    z.object({
      pair_id: z.string(),
      annotator: name,
      rating: z.number(),
      shown: z.enum(ORDERS).nullable(),
      rationale: z.string(),
      criteria,
      notes,
      evidence,
      answers: answers.nullable().optional(),
      both_bad: z.boolean().nullable().optional(),
      seconds: z.number().nullable(),
      purpose,
      scale: scaleName,
      rubric: name,
      rubric_version: z.int().nullable(),
      selection_probability: z.number(),
      created_at: z.null(),
    }),
  ),
);

export const grade = z.enum(Object.keys(REASONING_GRADES) as ReasoningGrade[]);
export const slateAnswer = z.strictObject({
  ranking: z.array(z.int().nullable()),
  grade: grade.nullable(),
  rationale: z.string(),
});

export const settings = projectChanges.omit({ title: true, scale: true, paused: true }).required();
export const manifest = asWritten(releaseEndpoints["POST /api/projects/:project/releases"].response.shape.manifest);
export const runProgress = runRecord.omit({ id: true, state: true, message: true, at: true });

/** Schemas for the kinds of staged change whose results are shown on pages. */
export const CHANGE_RESULTS: Record<string, z.ZodType> = {
  import: importEndpoints["POST /api/projects/:project/imports"].response,
  filter: filterEndpoints["POST /api/projects/:project/filter"].response,
};
export const RUN_CONFIGS = { judge: judgesFile.shape.judges, model: modelsFile.shape.models };
export const RUN_OPTIONS = { judge: runOptions, model: generationOptions };
