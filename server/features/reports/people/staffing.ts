// Whether each task has enough people to finish. Every answer on a pair or a slate must come from another person.
import { and, eq, gt } from "drizzle-orm";
import type { ShortTask } from "../../../../shared/api/reports.ts";
import { entryOf } from "../../../../shared/group.ts";
import { idsOf } from "../../../core/content/scan.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Member } from "../../../core/project/members.ts";
import { activeMembers } from "../../../core/project/pace.ts";
import { mayDo } from "../../../core/project/task-filter.ts";
import { publishedIn } from "../../../core/staging/published.ts";
import type { Reader } from "../../../db/database.ts";

/** Annotators who may label, and leads or imported names who have labelled lately. */
export async function availableTeam(reader: Reader, project: Project, since: number): Promise<Member[]> {
  const { labels } = reader.tables;
  const lately = await reader
    .selectDistinct({ id: labels.labeller })
    .from(labels)
    .where(and(publishedIn(labels, project), gt(labels.createdAt, since)));
  const hasLabelled = new Set(idsOf(lately));
  return (await activeMembers(reader, project)).filter(
    ({ id, role }) => role === "annotator" || (role !== "reviewer" && hasLabelled.has(id)),
  );
}

export class Staffing {
  private readonly people = new Map<string | null, Set<number>>();
  private readonly short = new Map<string | null, ShortTask>();

  constructor(
    private readonly project: Project,
    private readonly team: Member[],
  ) {}

  /** One item that wants more answers, and cannot go to the people in `spent`. */
  add(kind: "pairs" | "rankings" | "grades", task: string | null, wanted: number, spent: number[]): void {
    const mayTake = (): Set<number> => new Set(idsOf(this.team.filter((each) => mayDo(this.project, each, task))));
    const people = entryOf(this.people, task, mayTake);
    const lacking = wanted - (people.size - spent.filter((id) => people.has(id)).length);
    if (lacking <= 0) return;
    const none = (): ShortTask => ({ task, people: people.size, more_needed: 0, pairs: 0, rankings: 0, grades: 0 });
    const short = entryOf(this.short, task, none);
    short.more_needed = Math.max(short.more_needed, lacking);
    short[kind] += 1;
  }

  async addSlates(reader: Reader): Promise<void> {
    const { slates, prompts } = reader.tables;
    const open = await reader
      .select({ kind: slates.kind, task: prompts.task, spare: slates.spare, closedTo: slates.closedTo })
      .from(slates)
      .innerJoin(prompts, eq(prompts.id, slates.promptId))
      .where(and(publishedIn(slates, this.project), gt(slates.spare, 0)));
    for (const { kind, task, spare, closedTo } of open)
      this.add(`${kind}s`, task, spare, closedTo.split(",").map(Number));
  }

  list(): ShortTask[] {
    return [...this.short.values()].sort((one, other) => (one.task ?? "").localeCompare(other.task ?? "", "en"));
  }
}
