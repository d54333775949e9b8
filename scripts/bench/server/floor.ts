// A crowd of simulated annotators, and its rate beside that of a bare server.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { range } from "../../../tests/support/data.ts";
import type { Site } from "../../../tests/support/site.ts";
import { medians } from "../measure.ts";
import { annotator, drive, floorClient, type Step } from "./load.ts";

export const PROJECT = "bench";
export const ANNOTATORS = 16;
export const ROUNDS = 5;
export const LABELS_A_ROUND = 2000;
/** Both servers are still being compiled during their first few thousand requests. */
const WARM_UP = 5000;
const LONGEST_MS = 15_000;

export const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
export const deadline = (times = 1): Promise<void> => sleep(times * LONGEST_MS, undefined, { ref: false });

export async function crowd(site: Site, query?: string, tasks?: string[]): Promise<Step[]> {
  const { url } = await site.admin.post(`/api/projects/${PROJECT}/invites`, { tasks, uses: ANNOTATORS });
  const steps: Step[] = [];
  for (const _ of range(ANNOTATORS)) {
    const { headers } = await site.join(url, `simulated-${crypto.randomUUID()}`);
    steps.push(await annotator(site.url, PROJECT, headers, query));
  }
  return steps;
}

export const rateOf = (steps: Step[], labels: number) => async (): Promise<number> =>
  (await drive(steps, deadline(), labels)).rate;

/** `prepare` runs before each of our rounds, and is not timed. */
export async function besideFloor(
  place: string,
  steps: Step[],
  prepare?: () => Promise<void>,
): Promise<[ours: number, floor: number]> {
  const server = fork(beside("floor-server.mjs"), [place], { execArgv: [] });
  try {
    const [url] = await once(server, "message");
    const floor = range(ANNOTATORS).map(() => floorClient(url));
    for (const each of [steps, floor]) await drive(each, deadline(), WARM_UP);
    const ours = async (): Promise<number> => {
      await prepare?.();
      return rateOf(steps, LABELS_A_ROUND)();
    };
    return await medians(2 * ROUNDS - 1, ours, rateOf(floor, LABELS_A_ROUND));
  } finally {
    server.disconnect();
    await once(server, "exit");
  }
}
