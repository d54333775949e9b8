// Takes the time and peak memory of a command or a page. Memory is read from Linux's /proc.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Browser } from "playwright-core";
import { sum } from "simple-statistics";
import { acknowledgeGuidance, profile } from "../../../tests/support/browser.ts";
import type { Client } from "../../../tests/support/client.ts";
import type { Site } from "../../../tests/support/site.ts";

export interface Cost {
  seconds: number;
  megabytes: number;
  /** Of a page: the seconds of a second visit, and what the first one transferred. */
  again?: number;
  kilobytes?: number;
}

export const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const peakIn = (status: string): number => Number(status.match(/VmHWM:\s*(\d+)/)?.[1] ?? 0) / 1024;

/** Runs Node with `args` in the site's folder. */
export async function costOfNode({ folder, env }: Pick<Site, "folder" | "env">, args: string[]): Promise<Cost> {
  const all = ["--require", beside("../peak-memory.cjs"), ...args];
  const started = performance.now();
  const { stderr } = await promisify(execFile)(process.execPath, all, { cwd: folder, env, maxBuffer: 2 ** 30 });
  return { seconds: (performance.now() - started) / 1000, megabytes: peakIn(stderr) };
}

/** Empty once the process has ended. */
function aboutProcess(id: number, file: string): string {
  try {
    return readFileSync(`/proc/${id}/${file}`, "utf8");
  } catch {
    return "";
  }
}

const jobsOf = ({ server: { pid } }: Site): number[] =>
  aboutProcess(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);

/** The first list of pairs waits for a job process to start, which would otherwise be charged to some page. */
export async function ensureServing(site: Site): Promise<void> {
  if (!site.server) await site.serve().then(() => site.admin.send("GET", "/api/projects/p/pairs"));
}

/** Opens a page twice in a new browser profile. The memory is the sum of the peaks of the server and its jobs. */
export async function costOfPage(browser: Browser, site: Site, path: string, person?: Client, until?: string) {
  await ensureServing(site);
  let isSpent = false;
  const peaks = new Map<number, number>();
  const notePeaks = (): number => {
    for (const id of [site.server.pid, ...jobsOf(site)])
      peaks.set(id, Math.max(peaks.get(id) ?? 0, peakIn(aboutProcess(id, "status"))));
    return sum([...peaks.values()]);
  };
  const atFirst = notePeaks();
  const watch = setInterval(notePeaks, 100);
  const context = await profile(browser, site, person);
  try {
    context.on("response", (reply) => reply.status() >= 400 && context.faults.push(`${reply.status()} ${reply.url()}`));
    context.on("request", (request) => (isSpent ||= request.url().includes("/reports/")));
    await context.addInitScript({ path: beside("painted.js") });
    const labelled = path.match(/^\/projects\/(.+)\/label$/)?.[1];
    if (labelled) await acknowledgeGuidance(context, labelled);
    const page = await context.newPage();
    const visit = async (): Promise<number> => {
      await page.goto(path, { waitUntil: "commit" });
      const painted = await page.waitForFunction((main) => window.painted(main), until, { timeout: 300_000 });
      return (await painted.jsonValue()) / 1000;
    };
    const first = await visit();
    const sizes: number[] = await page.evaluate(() => performance.getEntries().map((each) => each.transferSize ?? 0));
    const again = await visit();
    if (context.faults.length > 0) throw new Error(context.faults.join("\n"));
    return { seconds: first, again, kilobytes: sum(sizes) / 1000, megabytes: notePeaks() } satisfies Cost;
  } finally {
    clearInterval(watch);
    await context.close();
    // The server would remember a report, and a high peak would hide those of lighter pages.
    if (isSpent || notePeaks() > 1.2 * atFirst) await site.stopServing("SIGKILL");
  }
}
