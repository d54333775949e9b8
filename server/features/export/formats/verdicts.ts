import { eq } from "drizzle-orm";
import { verdictsOn } from "../../../core/answers/verdicts.ts";
import { idsOf, lookUp, scanPairColumns } from "../../../core/content/scan.ts";
import { slicesBy } from "../../../db/slices.ts";
import { type Format, type LeaveOut, requestedPairs, type Source } from "../format.ts";

/** Returns a filter that keeps the answers of the requested judges' current versions, and adds each judge's name. */
export async function judgeFilter({ reader, project, judge }: Source, leaveOut: LeaveOut) {
  const { judges } = reader.tables;
  const versionOf = lookUp(await reader.select().from(judges).where(eq(judges.projectId, project.id)));
  return <Answer extends { judgeId: number }>(answers: Answer[]): (Answer & { judge: string })[] =>
    answers.flatMap((answer) => {
      const { name, nameKey, retired } = versionOf(answer.judgeId);
      if (judge && nameKey !== judge.nameKey) return [];
      if (retired) leaveOut("earlier_version");
      return retired ? [] : [Object.assign(answer, { judge: name })];
    });
}

export const verdicts: Format = (source) => ({
  columns: {
    pair_id: "text",
    judge: "text",
    order: "text",
    sample: "integer",
    winner: "text",
    rating: "number",
    rationale: "text",
  },
  async *pages(leaveOut) {
    const { reader, project } = source;
    const wanted = await judgeFilter(source, leaveOut);
    for await (const page of scanPairColumns(reader, project, ["externalId"], requestedPairs(source))) {
      const pairOf = lookUp(page);
      for (const slice of await slicesBy(reader, reader.tables.verdicts.pairId, page)) {
        const stored = await verdictsOn(reader, project, idsOf(slice), "rationale");
        stored.sort((first, second) => first.pairId - second.pairId || first.id - second.id);
        yield wanted(stored).map(({ pairId, judge, order, sample, winner, rating, rationale }) => [
          { pair_id: pairOf(pairId).externalId, judge, order, sample, winner: winner ?? "invalid", rating, rationale },
        ]);
      }
    }
  },
});
