import type { ProjectSettings } from "../../../shared/api/projects.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import type { ScaleName } from "../../../shared/scales.ts";
import { type Columns, foreignKey, jsonRecord } from "../columns.ts";

export function projectTables(c: Columns) {
  const projects = c.table("projects", {
    id: c.id(),
    name: c.text().notNull().unique(),
    title: c.text().notNull(),
    /** Only `active` projects are visible. An import's new project is `creating` until the import succeeds. */
    state: c.text().$type<"creating" | "active" | "deleting">().notNull(),
    scale: c.text().$type<ScaleName>().notNull(),
    settings: c.json<ProjectSettings>().notNull(),
    /** Whose labels, and which rubric versions', do not count. */
    exclusions: c.json<{ members: number[]; rubrics: number[] }>().notNull(),
    paused: c.boolean().notNull().default(false),
    simulated: c.boolean().notNull().default(false),
    /** Its reports are as the first version stored them, until `mendReports` has run. */
    hasOldReports: c.boolean().notNull().default(false),
    seed: c.text().notNull(),
    publishedChangeId: c.integer("published_batch_id").notNull().default(0),
    /** Each priority other than 0 that a batch has, with the latest ticket of its pairs. */
    priorities: jsonRecord<number, number>(c),
    lastTicket: c.integer().notNull().default(0),
    /** Grows with every write that a reader could see. A report is current for as long as it has not grown. */
    writeCount: c.integer().notNull().default(0),
    /** What `writeCount` was after the latest logged event. */
    writeCountAtEvent: c.integer().notNull().default(0),
    createdAt: c.integer().notNull(),
  });
  const projectId = () => foreignKey(c, projects, "cascade");

  const rubrics = c.table(
    "rubrics",
    {
      id: c.id(),
      projectId: projectId(),
      name: c.text().notNull(),
      version: c.integer().notNull(),
      definition: c.json<Rubric>().notNull(),
    },
    (t) => [c.uniqueIndex("rubrics_version").on(t.projectId, t.name, t.version)],
  );

  const taskRubrics = c.table(
    "task_rubrics",
    {
      projectId: projectId(),
      /** Empty for the project's default. */
      task: c.text().notNull(),
      rubricId: foreignKey(c, rubrics, "cascade"),
    },
    (t) => [c.uniqueIndex("task_rubrics_task").on(t.projectId, t.task)],
  );

  // The database and archives keep the name that these had in the first version.
  const stagedChanges = c.table(
    "batches",
    {
      id: c.id(),
      projectId: projectId(),
      kind: c
        .text()
        .$type<"import" | "sample" | "pair" | "ask" | "filter" | "settings" | "study" | "release" | "delete">()
        .notNull(),
      state: c.text().$type<"writing" | "discarding" | "published">().notNull(),
      host: c.text().notNull(),
      pid: c.integer().notNull(),
      heartbeatAt: c.integer().notNull(),
      rowsRead: c.integer().notNull().default(0),
      result: c.json<unknown>(),
    },
    (t) => [c.index("batches_project").on(t.projectId, t.id)],
  );

  const events = c.table(
    "events",
    {
      id: c.id(),
      projectId: projectId(),
      at: c.integer().notNull(),
      actor: c.text().notNull(),
      /** The sentence, as it was worded when the event happened. */
      summary: c.text().notNull(),
      /** Both are null for an event that was stored before events had types. */
      type: c.text(),
      payload: c.json<Record<string, unknown>>(),
      pairId: c.integer(),
    },
    (t) => [c.index("events_project").on(t.projectId, t.id)],
  );

  /** Things that happen once in an installation's life. */
  const milestones = c.table("milestones", { name: c.text().$type<"sample-added">().primaryKey() });

  /** One row: where the media are. `address` is for people and holds no secret; `mark` is an object in that store. */
  const mediaStore = c.table("media_store", {
    slot: c.integer().primaryKey(),
    kind: c.text().$type<"disk" | "s3">().notNull(),
    address: c.text().notNull(),
    mark: c.text().notNull(),
  });

  return { projects, rubrics, taskRubrics, stagedChanges, events, milestones, mediaStore };
}

export type ProjectTables = ReturnType<typeof projectTables>;
