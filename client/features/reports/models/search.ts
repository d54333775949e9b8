import { RANKING_PARTS, type RankingPart } from "../../../../shared/ranking-parts.ts";

export interface ModelsSearch {
  /** The ranking, if absent. */
  view?: "versus" | "grades";
  /** Of the ranking. The leaderboard, if absent. */
  part?: RankingPart;
  by?: string;
  /** "all", or the names of the judges that help people's estimate. */
  assist?: string;
  reference?: string;
  style?: true;
}

const text = (value: unknown): string | undefined => String(value ?? "") || undefined;

export const modelsSearch = ({ view, part, by, assist, reference, style }: Record<string, unknown>): ModelsSearch => ({
  view: view === "versus" || view === "grades" ? view : undefined,
  part: RANKING_PARTS.find((each) => each === part && each !== "leaderboard"),
  by: text(by),
  // Only people's votes can be helped.
  assist: text(by) || view === "grades" ? undefined : text(assist),
  reference: text(reference),
  style: style === true || undefined,
});
