import { sql } from "drizzle-orm";
import type { Decision, KnownAnswer, PairAction } from "../../../shared/api/quality.ts";
import type { Outcome, Stage } from "../../../shared/consensus.ts";
import type { Part, StoredContent, StoredMedia } from "../../../shared/content.ts";
import type { Side, Winner } from "../../../shared/scales.ts";
import { type Columns, foreignKey } from "../columns.ts";
import type { ProjectTables } from "./projects.ts";

/** What a pair takes from its batch. */
export type BatchTerms = {
  batchId: number | null;
  priority: number;
  batchLabels: number | null;
  forEveryone: boolean;
  single: boolean;
  onHold: boolean;
  studyPlace: number | null;
  spare: boolean;
  formerBatchId: number | null;
};

/** What a staged change may change on a pair that readers already see. */
export interface PairPatch extends Partial<BatchTerms> {
  queuePosition?: null;
  promptId?: number;
  responseAId?: number;
  responseBId?: number;
  fingerprint?: string;
  missingMedia?: boolean;
  chosen?: Winner;
  importedAsGold?: boolean;
  easySide?: Side | null;
  filterRunId?: number | null;
  drawn?: boolean;
  drawProbability?: number;
  selectionProbability?: number;
  ranked?: boolean;
  metadata?: unknown;
}

/** A lead's action on a pair, with what it replaced. */
export interface Step {
  action: PairAction;
  before: {
    decision: Decision | null;
    decidedBy: string | null;
    decisionNote: string | null;
    labelTarget: number | null;
  };
}

/** What a staged change may change on a prompt that readers already see. */
export interface PromptPatch {
  key?: string;
  unit?: string;
  externalId?: string | null;
  task?: string | null;
  category?: string | null;
  source?: string | null;
  reference?: StoredContent | null;
  difficulty?: number | null;
  metadata?: unknown;
}

/**
 * The pairs that a reviewer may decide. It is the condition of two indexes, and a query must repeat it to use them.
 * Easy pairs and those with an answer from a lead or a file are left to leads, who can see what a decision would override.
 */
export const AWAITS_REVIEW = sql`(stage in ('split', 'tie', 'spread', 'weak') or reported) and stage is not null and decision is null and easy_side is null and known_use is null and not imported_as_gold and not missing_media and not on_hold`;

/** The columns of every table that staged changes write to. */
export function stagedColumns(c: Columns, { projects }: ProjectTables) {
  return {
    id: c.id(),
    projectId: foreignKey(c, projects),
    /** 0 for a row that no staged change wrote. */
    changeId: c.integer("batch_id").notNull(),
  };
}

export function pairTables(c: Columns, earlier: ProjectTables) {
  const staged = () => stagedColumns(c, earlier);

  const media = c.table(
    "media",
    { ...staged(), file: c.text().notNull(), width: c.integer(), height: c.integer(), fps: c.real() },
    (t) => [c.uniqueIndex("media_file").on(t.projectId, t.file)],
  );

  const prompts = c.table(
    "prompts",
    {
      ...staged(),
      /** See `promptKey`. */
      key: c.text().notNull(),
      /** The prompt's identity, by which intervals group. Turns of a chat under one `prompt_id` share it. */
      unit: c.text().notNull(),
      externalId: c.text(),
      task: c.text(),
      category: c.text(),
      source: c.text(),
      excerpt: c.text().notNull(),
      content: c.json<StoredContent>().notNull(),
      reference: c.json<StoredContent>(),
      /** Above 0 for a chat that was cut before this turn's answer, to make a pair of that turn alone. */
      turn: c.integer().notNull().default(0),
      /** What the user says after each answer, in a prompt of several turns. */
      laterTurns: c.json<Part<StoredMedia>[][]>(),
      difficulty: c.real(),
      metadata: c.json<unknown>(),
    },
    (t) => [
      c.uniqueIndex("prompts_key").on(t.projectId, t.unit, t.key),
      c.index("prompts_project").on(t.projectId, t.id),
      c.index("prompts_batch").on(t.projectId, t.changeId),
    ],
  );

  const responses = c.table(
    "responses",
    {
      ...staged(),
      promptId: foreignKey(c, prompts),
      /** Hash of the model and the content. */
      key: c.text().notNull(),
      model: c.text(),
      content: c.json<StoredContent>().notNull(),
    },
    (t) => [
      c.uniqueIndex("responses_key").on(t.promptId, t.key),
      c.index("responses_batch").on(t.projectId, t.changeId),
    ],
  );

  // In SQL and in archives, `batches` and `batch_id` are the first version's names for staged changes.
  const batches = c.table(
    "work_batches",
    {
      ...staged(),
      name: c.text().notNull(),
      nameKey: c.text().notNull(),
      priority: c.integer().notNull().default(0),
      /** Null follows the project's setting. */
      labelsPerPair: c.integer(),
      /** The share of its pairs that get several labels. */
      coverage: c.real().notNull().default(1),
      everyone: c.boolean().notNull().default(false),
      held: c.boolean().notNull().default(false),
      /** In a pilot, how many of its pairs are open. */
      openLimit: c.integer(),
      /** As YYYY-MM-DD. */
      due: c.text(),
      /** Set for a study's batch, whose pairs and overlap only that study chooses. */
      study: c.text().$type<"open" | "ended">(),
      createdAt: c.integer().notNull(),
    },
    (t) => [c.uniqueIndex("work_batches_name").on(t.projectId, t.nameKey)],
  );

  const pairs = c.table(
    "pairs",
    {
      ...staged(),
      externalId: c.text().notNull(),
      promptId: foreignKey(c, prompts),
      // No foreign keys: each would need an index that only deleting a project would use.
      responseAId: c.integer().notNull(),
      responseBId: c.integer().notNull(),
      /** Hash of the prompt and both responses, with their media's bytes. */
      fingerprint: c.text().notNull(),
      /** Hash of the responses without their media, to know the pair again once missing media turn up. */
      outline: c.text().notNull(),
      /** The file's own answer. It is never a tie for a pair that was imported as gold. */
      chosen: c.text().$type<Winner>(),
      importedAsGold: c.boolean().notNull().default(false),
      missingMedia: c.boolean().notNull().default(false),
      /** Derived by `isReported`. */
      reported: c.boolean().notNull().default(false),
      /** Overrides the project's labels per pair. */
      labelTarget: c.integer(),
      longer: c.text().$type<Side>(),
      moreImages: c.text().$type<Side>(),
      /** The side with images, when the other has none. */
      onlyImages: c.text().$type<Side>(),
      namesModel: c.boolean().notNull().default(false),
      /** Exists only because a ranking implies it, so it is not queued. */
      ranked: c.boolean().notNull().default(false),
      /** When its two models were drawn by uncertainty: that draw's probability, and a uniform draw's over it.
       * A pair that was made because of its outcome weighs 0. */
      pairingProbability: c.real(),
      pairingWeight: c.real().notNull().default(1),

      decision: c.text().$type<Decision>(),
      decidedBy: c.text(),
      decisionNote: c.text(),
      /** What leads have done to the pair and can undo, oldest first. */
      steps: c.json<Step[]>(),
      knownUse: c.text().$type<KnownAnswer["use"]>(),
      knownWinner: c.text().$type<Winner>(),
      knownExplanation: c.text(),

      /** Null until a filter has had the verdicts to call the pair easy or hard. */
      filterRunId: c.integer(),
      /** The side the judges agreed on; null for a pair that is not easy. */
      easySide: c.text().$type<Side>(),
      /** Both null until the pair enters an audit draw. */
      drawn: c.boolean(),
      drawProbability: c.real(),
      selectionProbability: c.real().notNull().default(1),

      // The pair's terms, which core/staging/batch-terms.ts copies from its batch.
      batchId: c.integer("work_batch_id"),
      priority: c.integer().notNull().default(0),
      batchLabels: c.integer(),
      forEveryone: c.boolean().notNull().default(false),
      /** It is outside the batch's coverage, and gets one label. */
      single: c.boolean().notNull().default(false),
      /** Its batch is held, or it is outside the batch's pilot. */
      onHold: c.boolean().notNull().default(false),
      /** In a study's batch, its place in the draw. It is served in that order, even if it is easy. */
      studyPlace: c.integer(),
      /** Its study wants no more labels on it. */
      spare: c.boolean().notNull().default(false),
      /** The batch that a study took it from. For a pair that a study made, that study's own. */
      formerBatchId: c.integer(),

      /** Its prompt's task, copied here so that the queue can have an index by task. */
      task: c.text(),
      // Derived by `pairStateOf`. A pair without a stage is not published yet.
      stage: c.text().$type<Stage>(),
      outcome: c.text().$type<Outcome>().notNull().default("pending"),
      winner: c.text().$type<Side>(),
      labelCount: c.integer().notNull().default(0),
      labelledAt: c.integer(),
      /** When adaptive overlap first looked at the answers. Every label after that is a follow-up. */
      firstRoundAt: c.integer(),
      labelsWanted: c.integer().notNull().default(0),
      /** Null unless someone more could be given the pair now. */
      queuePosition: c.integer(),

      metadata: c.json<unknown>(),
    },
    (t) => [
      c.uniqueIndex("pairs_external").on(t.projectId, t.externalId),
      c.index("pairs_project").on(t.projectId, t.id),
      // Without the pending pairs: each that is finished would have to be taken out, from a page that is seldom cached.
      c.index("pairs_stage").on(t.projectId, t.stage, t.id).where(sql`stage is distinct from 'pending'`),
      c.index("pairs_prompt").on(t.promptId),
      c.index("pairs_known").on(t.projectId, t.knownUse).where(sql`known_use is not null`),
      c.index("pairs_batch").on(t.batchId, t.id).where(sql`work_batch_id is not null`),
      c.index("pairs_queue").on(t.projectId, t.priority, t.queuePosition).where(sql`queue_position is not null`),
      c
        .index("pairs_task_queue")
        .on(t.projectId, t.task, t.priority, t.queuePosition)
        .where(sql`queue_position is not null and task is not null`),
      c.index("pairs_review").on(t.projectId, t.priority, t.reported, t.fingerprint).where(AWAITS_REVIEW),
      c
        .index("pairs_task_review")
        .on(t.projectId, t.task, t.priority, t.reported, t.fingerprint)
        .where(sql`${AWAITS_REVIEW} and task is not null`),
    ],
  );

  /** Pairs to patch and settle once the staged change is published. Its own new pairs are settled without a row here. */
  const pairChanges = c.table(
    "pair_changes",
    { ...staged(), pairId: c.integer().notNull(), patch: c.json<PairPatch>() },
    (t) => [c.index("pair_changes_batch").on(t.projectId, t.changeId, t.id)],
  );

  /** Sums over a project's pairs in one batch and stage. */
  const tallies = c.table(
    "tallies",
    {
      projectId: foreignKey(c, earlier.projects, "cascade"),
      /** 0 for the pairs without a batch. */
      batchId: c.integer("work_batch_id").notNull().default(0),
      stage: c.text().$type<Stage>().notNull(),
      pairs: c.integer().notNull(),
      labels: c.integer().notNull(),
      labelsLeft: c.integer().notNull(),
      pairsLeft: c.integer().notNull(),
    },
    (t) => [c.uniqueIndex("tallies_stage").on(t.projectId, t.batchId, t.stage)],
  );

  /** Each task and category that a prompt has, or "" for none. */
  const promptGroups = c.table(
    "prompt_groups",
    { ...staged(), task: c.text().notNull(), category: c.text().notNull() },
    (t) => [c.uniqueIndex("prompt_groups_once").on(t.projectId, t.task, t.category)],
  );

  /** Prompts to patch once the staged change is published. */
  const promptChanges = c.table(
    "prompt_changes",
    { ...staged(), promptId: c.integer().notNull(), patch: c.json<PromptPatch>().notNull() },
    (t) => [
      c.index("prompt_changes_batch").on(t.projectId, t.changeId, t.id),
      c.index("prompt_changes_prompt").on(t.promptId),
    ],
  );

  /** A named sample of the project's prompts. */
  const promptSets = c.table(
    "prompt_sets",
    { ...staged(), name: c.text().notNull(), summary: c.json<unknown>().notNull() },
    (t) => [c.uniqueIndex("prompt_sets_name").on(t.projectId, t.name)],
  );
  const promptSetMembers = c.table(
    "prompt_set_members",
    { ...staged(), setId: c.integer().notNull(), promptId: c.integer().notNull() },
    (t) => [
      c.uniqueIndex("prompt_set_members_once").on(t.setId, t.promptId),
      c.index("prompt_set_members_batch").on(t.projectId, t.changeId),
    ],
  );

  return {
    media,
    prompts,
    responses,
    batches,
    pairs,
    pairChanges,
    tallies,
    promptGroups,
    promptChanges,
    promptSets,
    promptSetMembers,
  };
}

export type PairTables = ReturnType<typeof pairTables>;
