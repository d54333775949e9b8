// Finds the first pair in the queue for one person, by priority and then by position, and moves their cursors.

import type { Member } from "../../../core/project/members.ts";
import { failedTasks } from "../../../core/project/task-filter.ts";
import { latestTicket, moveTicketCursor, prioritiesIn, ticketCursor } from "../../../core/state/cursors.ts";
import { lacksTicket, type QueuePair, TICKET_LIMIT } from "../../../core/state/pair-state.ts";
import type { QueueSession } from "../session.ts";
import { excludedRubrics } from "./assignments.ts";
import { firstOfAnyTask, firstOfOtherTasks, firstOfTask } from "./queries.ts";

const QUEUE_END = Number.MAX_SAFE_INTEGER;

const positionOf = (pair: QueuePair): number => pair.queuePosition ?? QUEUE_END;

/** Each of a person's tasks is searched in an index of its own, so a rare task costs no more than a common one. */
async function firstBetween(
  { tx, project, member }: QueueSession,
  priority: number,
  after: number,
  before: number,
): Promise<QueuePair | undefined> {
  const range = { project: project.id, member: member.id, excluded: excludedRubrics(project), priority, after, before };
  const failed = failedTasks(project, member);
  if (member.tasks === null && failed.length === 0) return (await firstOfAnyTask(tx).execute(range))[0];
  if (member.tasks === null)
    return (await firstOfOtherTasks(tx).execute({ ...range, barred: JSON.stringify(failed) }))[0];
  const tasks = member.tasks.filter((task) => !failed.includes(task));
  const firsts = await Promise.all(tasks.map((task) => firstOfTask(tx).execute({ ...range, task })));
  return firsts.flat().sort((first, second) => positionOf(first) - positionOf(second))[0];
}

/** Where the person's search among the pairs of this priority that have no ticket goes on. */
function laterStart({ laterCursor, laterPriority }: Member, priority: number): number {
  if (laterCursor === 0 || priority < laterPriority) return TICKET_LIMIT - 1;
  return priority === laterPriority ? laterCursor : QUEUE_END;
}

/** A priority that has had nothing new since the person finished it costs no query, however many batches there are. */
export async function findNext(session: QueueSession): Promise<QueuePair | undefined> {
  const { project, member } = session;
  for (const priority of prioritiesIn(project)) {
    const [cursor, latest] = [ticketCursor(member, priority), latestTicket(project, priority)];
    if (cursor < latest) {
      const started = await firstBetween(session, priority, cursor, TICKET_LIMIT);
      if (started) return started;
      moveTicketCursor(member, priority, latest);
    }
    const start = laterStart(member, priority);
    if (start < QUEUE_END) {
      const later = await firstBetween(session, priority, start, QUEUE_END);
      if (later) return later;
      Object.assign(member, { laterPriority: priority, laterCursor: QUEUE_END });
    }
  }
  return undefined;
}

/** Call it once the person is to be given the pair that `findNext` found. */
export function passPair(member: Member, pair: QueuePair): void {
  if (lacksTicket(pair)) Object.assign(member, { laterPriority: pair.priority, laterCursor: positionOf(pair) });
  else moveTicketCursor(member, pair.priority, positionOf(pair));
}
