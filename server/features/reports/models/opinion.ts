// A judge's answers alone are its opinion. This is what a report sets beside them.
import type { Opinion, PeoplesRank } from "../../../../shared/api/models.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Reader } from "../../../db/database.ts";
import { unfairSample } from "../unfair-sample.ts";
import type { Poll } from "./ballot.ts";
import { modelKey, ownModelKeys, type Source } from "./sources.ts";

/** `people` are the votes behind people's figures. Null is for a report that rests on people itself. */
export async function opinionOf(
  reader: Reader,
  project: Project,
  judge: Source | null,
  models: string[],
  people: Pick<Poll["basis"], "votes" | "prompts" | "bias"> | null,
): Promise<Opinion | null> {
  if (!judge) return null;
  const keys = ownModelKeys(judge);
  const own_models = models.filter((name) => keys.includes(modelKey(name)));
  if (!people) return { own_models, people: null };
  const { votes, prompts, bias } = people;
  return { own_models, people: { votes, prompts, bias: bias ?? (await unfairSample(reader, project)) ?? null } };
}

/** Looks up a model's place in people's ranking. */
export function peoplesRanks(standings: (PeoplesRank & { name: string })[]): (name: string) => PeoplesRank | null {
  const ranks = new Map(standings.map(({ name, elo, rank }) => [name, { elo, rank }]));
  return (name) => ranks.get(name) ?? null;
}
