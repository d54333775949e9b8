// How the queue tells whoever looks after studies that one of their pairs has a new answer.
import type { Database } from "../../db/database.ts";

type Listener = (projectId: number, mayWait: boolean) => Promise<void>;

const listeners = new WeakMap<Database, Listener>();

export function onStudyAnswer(db: Database, listener: Listener): void {
  listeners.set(db, listener);
}

/** Call it after the commit. It never fails. With `mayWait`, it waits if answers come faster than they are looked at. */
export async function announceStudyAnswer(db: Database, projectId: number, mayWait: boolean): Promise<void> {
  await listeners.get(db)?.(projectId, mayWait);
}
