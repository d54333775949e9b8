import type { StudySummary } from "../../../shared/api/studies.ts";
import type { Winner } from "../../../shared/scales.ts";
import type { Estimate } from "../../../shared/stats/estimate.ts";
import type { Answer, StudyKind } from "../../../shared/stats/study/design.ts";
import { type Columns, foreignKey } from "../columns.ts";
import type { ProjectTables } from "./projects.ts";

/** A pair of a study's draw. Its row may be gone, if its import was undone. */
export interface Drawn {
  pairId: number;
  /** The chance that it had of being drawn. */
  probability: number;
  /** It is asked for two labels. */
  twice?: true;
  /** What the two judges had answered, in each order. A later run of a judge does not change the question. */
  judges?: [(Winner | null)[], (Winner | null)[]];
}

/** A label as it was when it helped to decide a study. The names outlive the rows. */
export interface DecidingLabel {
  pairId: number;
  externalId: string;
  /** Null for an answer that was imported as gold. */
  labelId: number | null;
  annotator: string | null;
  winner: Winner;
  at: number | null;
}

export interface StudyDecision {
  at: number;
  state: Answer;
  winner: string | null;
  estimate: Estimate;
  labels: DecidingLabel[];
}

export function studyTables(c: Columns, { projects }: ProjectTables) {
  /** A row is written whole when its staged change is published, so it needs no `changeId`. */
  const studies = c.table(
    "studies",
    {
      id: c.id(),
      projectId: foreignKey(c, projects, "cascade"),
      name: c.text().notNull(),
      nameKey: c.text().notNull(),
      /** No foreign key: the batch of a study that has ended can be dissolved. */
      batchId: c.integer("work_batch_id"),
      kind: c.text().$type<StudyKind>().notNull(),
      margin: c.real().notNull(),
      maxLabels: c.integer(),
      /** For judges, the share of pairs on which they differ. Otherwise 1. */
      differing: c.real().notNull(),
      state: c.text().$type<StudySummary["state"]>().notNull(),
      createdAt: c.integer().notNull(),
      endedAt: c.integer(),
      compared: c.json<string[]>().notNull(),
      /** In the study's order. */
      draw: c.json<Drawn[]>().notNull(),
      /** The latest. It is kept when it is undone, so that it can stand again. */
      decision: c.json<StudyDecision>(),
    },
    (t) => [c.uniqueIndex("studies_name").on(t.projectId, t.nameKey)],
  );

  return { studies };
}
