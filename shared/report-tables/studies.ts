import type { StudyReport } from "../api/studies.ts";
import { COUNT, estimateAs, numberAs, SHARE, TEXT, tableOf } from "./table.ts";

const inPoints = (elo: number): string => elo.toFixed(0);
const SLICE = { name: TEXT, estimate: SHARE, moved: TEXT };

export const studyTables = {
  answer: (report: StudyReport) =>
    tableOf([report], {
      name: TEXT,
      state: TEXT,
      winner: TEXT,
      estimate: SHARE,
      labels: COUNT,
      labels_to_go: COUNT,
    }),
  labels: ({ deciding_labels = [] }: StudyReport) =>
    tableOf(
      deciding_labels.map((label) => ({ ...label, at: label.at === null ? null : new Date(label.at).toISOString() })),
      { pair_id: TEXT, label_id: TEXT, annotator: TEXT, winner: TEXT, at: TEXT, draw_probability: TEXT, lost: TEXT },
    ),
  history: ({ history }: StudyReport) =>
    tableOf(
      history.map((estimate) => ({ labels: estimate.n, estimate })),
      { labels: COUNT, estimate: SHARE },
    ),
  ranking: ({ ranking }: StudyReport) =>
    tableOf(ranking, { name: TEXT, elo: numberAs(inPoints), labels: COUNT, lead: estimateAs(inPoints), gap: TEXT }),
  by_criterion: ({ by_criterion }: StudyReport) => tableOf(by_criterion, SLICE),
  by_category: ({ by_category }: StudyReport) => tableOf(by_category, SLICE),
};
