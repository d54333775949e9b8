// How the queue tells whoever looks after studies that one of their pairs has a new answer.
import type { Database } from "../../db/database.ts";

type Listener = (projectId: number) => Promise<void>;

const listeners = new WeakMap<Database, Listener>();

export function onStudyAnswer(db: Database, listener: Listener): void {
  listeners.set(db, listener);
}

/** Call it after the commit. It never fails, and waits only if answers come faster than they are looked at. */
export async function announceStudyAnswer(db: Database, projectId: number): Promise<void> {
  await listeners.get(db)?.(projectId);
}
