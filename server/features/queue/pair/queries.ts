import { and, asc, eq, gt, lt, not, type SQL, sql } from "drizzle-orm";
import { type QueueLabel, WORK_IN_SQL } from "../../../core/answers/labels.ts";
import { issueTicket } from "../../../core/state/cursors.ts";
import {
  pairColumns,
  pairStateOf,
  QUEUE_FIELDS,
  type QueuePair,
  savePairStates,
} from "../../../core/state/pair-state.ts";
import { amongJson, only, param, picked, prepared, type Reader } from "../../../db/database.ts";
import type { QueueSession } from "../session.ts";
import { isNewTo } from "./assignments.ts";

const queueColumns = ({ tables }: Reader) =>
  picked(pairColumns(tables), QUEUE_FIELDS) as Pick<Reader["tables"]["pairs"], keyof QueuePair>;

/** The first pair of one priority, between two positions, that is new to a person. */
const firstInQueue = (name: string, ofTasks: (task: Reader["tables"]["pairs"]["task"]) => SQL | undefined) =>
  prepared((reader: Reader) => {
    const { pairs } = reader.tables;
    const waiting = and(
      eq(pairs.projectId, param("project")),
      eq(pairs.priority, param("priority")),
      gt(pairs.queuePosition, param("after")),
      lt(pairs.queuePosition, param("before")),
    );
    return reader
      .select(queueColumns(reader))
      .from(pairs)
      .where(and(waiting, ofTasks(pairs.task), isNewTo(reader, param("member"), param("excluded"))))
      .orderBy(asc(pairs.queuePosition))
      .limit(1)
      .prepare(name);
  });

export const firstOfAnyTask = firstInQueue("first_in_queue", () => undefined);
export const firstOfTask = firstInQueue("first_of_task", (task) => eq(task, param("task")));
export const firstOfOtherTasks = firstInQueue("first_of_other_tasks", (task) => not(amongJson(task, param("barred"))));

/** `leases` counts the people who hold it as work, and not as a test or a check. */
export type LeasedPair = QueuePair & { leases: number };

const pairById = prepared((reader: Reader) => {
  const { pairs, assignments } = reader.tables;
  const leases = sql`select count(*) from ${assignments} where ${assignments.pairId} = ${pairs.id}
    and ${assignments.state} = 'held' and ${assignments.purpose} in (${WORK_IN_SQL})`;
  return reader
    .select({ ...queueColumns(reader), leases: sql`(${leases})`.mapWith(Number) })
    .from(pairs)
    .where(eq(pairs.id, param("id")))
    .prepare("pair_by_id");
});

export const readPair = async (reader: Reader, id: number): Promise<LeasedPair> =>
  only(await pairById(reader).execute({ id }));

/** Stores what follows from a pair's labels and leases. With `newTicket` it goes to the end of the started pairs. */
export async function updatePairState(
  { tx, project }: QueueSession,
  pair: QueuePair,
  labels: QueueLabel[],
  leases: number,
  newTicket: boolean,
): Promise<void> {
  const ticket = newTicket ? project.lastTicket + 1 : undefined;
  const state = pairStateOf(project, pair, labels, leases, ticket);
  if (state.queuePosition === ticket) issueTicket(project, pair.priority);
  await savePairStates(tx, project.id, [pair], [state]);
}
