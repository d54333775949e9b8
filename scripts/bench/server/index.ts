// The real server beside a floor, in one run. `--quick` leaves out the project of a million pairs.
import { execFile } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import { postgresUrl } from "../../../tests/support/environment.ts";
import { Site } from "../../../tests/support/site.ts";
import { compare, medians, results, seconds } from "../measure.ts";
import { labelsFile, pairsFile } from "../workload.ts";
import { ANNOTATORS, beside, besideFloor, crowd, deadline, LABELS_A_ROUND, PROJECT, ROUNDS, rateOf } from "./floor.ts";
import { drive } from "./load.ts";

/** The others need two labels for each of these to catch up, which is more than is measured. */
const HEAD_START = 14_000;
/** Ten thousand half-finished pairs have only 5,000 to be ahead on. */
const SMALL = { headStart: 4000, labelsARound: 1200 };
/** What the labelling page adds to each request. */
const AS_THE_PAGE = "?ahead=2&slates=true";

/** In megabytes. */
async function peakMemory(site: Site, ...args: string[]): Promise<number> {
  Object.assign(site.env, { NODE_OPTIONS: `--require=${JSON.stringify(beside("../peak-memory.cjs"))}` });
  const { code, stderr } = await site.run(...args);
  Object.assign(site.env, { NODE_OPTIONS: "" });
  if (code !== 0) throw new Error(stderr);
  return Number(stderr.match(/VmHWM:\s*(\d+)/)?.[1]) / 1024;
}

const sites: Site[] = [];

/** Half of its pairs are finished, and one of its annotators is far ahead of the others. */
async function halfFinished(pairs: number, headStart: number) {
  const site = await Site.start();
  sites.push(site);
  const file = await pairsFile(join(site.folder, "pairs.jsonl"), pairs);
  const imported = await peakMemory(site, "import", PROJECT, file);
  const labels = await peakMemory(
    site,
    "import",
    PROJECT,
    await labelsFile(join(site.folder, "labels.jsonl"), pairs, 0),
  );
  const out = join(site.folder, "out.jsonl");
  const exported = await peakMemory(site, "export", PROJECT, "--format", "pairs", "--out", out);
  rmSync(out);

  await site.stopServing();
  const start = await seconds(() => site.serve());
  const [firstPage] = await medians(ROUNDS, () =>
    seconds(() =>
      Promise.all(["", `/${PROJECT}`, `/${PROJECT}/summary`].map((path) => site.admin.get(`/api/projects${path}`))),
    ),
  );
  const steps = await crowd(site);
  await drive(steps.slice(0, 1), deadline(20), headStart);
  return {
    site,
    file,
    steps,
    start,
    firstPage,
    exported,
    imported: Math.max(imported, labels),
  };
}

type Project = Awaited<ReturnType<typeof halfFinished>>;

async function labelling({ site, steps }: Project): Promise<void> {
  const plain = await besideFloor(join(site.folder, "floor-1.sqlite"), steps);
  compare("label and next, 100,000 pairs", "/s", ...plain, ">= 0.6");
  const ahead = await besideFloor(join(site.folder, "floor-2.sqlite"), await crowd(site, AS_THE_PAGE));
  compare("the same with two pairs fetched ahead", "/s", ...ahead);
}

async function importing({ site, file }: Project): Promise<void> {
  const scratch = join(site.folder, "scratch");
  const afresh = (work: () => unknown) => (): Promise<number> => {
    mkdirSync(scratch);
    return seconds(work).finally(() => rmSync(scratch, { recursive: true }));
  };
  const [floor, ours] = await medians(
    3,
    afresh(() =>
      promisify(execFile)(process.execPath, [beside("floor-import.mjs"), file, join(scratch, "rows.sqlite")]),
    ),
    afresh(() => site.cli("import", PROJECT, file, "--data", scratch)),
  );
  compare("import 100,000 pairs", "s", ours, floor, "<= 6");
}

async function underLoad({ site, steps, file }: Project): Promise<void> {
  const [calm] = await medians(ROUNDS, async () => (await drive(steps, deadline(), LABELS_A_ROUND)).p99);
  const heavyWork = {
    import: () => site.cli("import", "other", file),
    report: () => Promise.all(["agreement", "annotators"].map((kind) => site.admin.report(PROJECT, kind))),
    export: () => site.cli("export", PROJECT, "--format", "pairs", "--out", "out.jsonl"),
  };
  for (const [name, start] of Object.entries(heavyWork)) {
    const working = start();
    const { p99 } = await drive(steps, Promise.race([working, deadline()]), 10 * LABELS_A_ROUND);
    await working;
    compare(`labelling p99 during a large ${name}`, "ms", p99, calm, "<= 3");
  }
}

async function agreement({ site }: Project): Promise<void> {
  const labels = await Promise.all(
    ([0, 1] as const).map((first) => labelsFile(join(site.folder, `labels-${first}.jsonl`), 100_000, first)),
  );
  const alone = await Site.start();
  sites.push(alone);
  await alone.cli("import", PROJECT, join(site.folder, "pairs.jsonl"), ...labels);
  const db = new Sqlite(join(alone.dataDir, "goldpair.sqlite"), { readonly: true });
  const [floor, ours] = await medians(
    3,
    () => seconds(() => db.prepare("select * from labels").all()),
    async () => {
      // Without a change, the server would send the result that it has kept.
      await alone.admin.ok("PATCH", `/api/projects/${PROJECT}`, { title: crypto.randomUUID() });
      return seconds(() => alone.admin.report(PROJECT, "agreement"));
    },
  );
  db.close();
  compare("agreement with intervals, 300,000 labels", "s", ours, floor, "<= 5");
}

async function atAMillion(middle: Project): Promise<void> {
  const { headStart, labelsARound } = SMALL;
  // The small one last: a server that has stood idle for minutes starts slowly, and would flatter the other.
  const [large, small] = [await halfFinished(1_000_000, headStart), await halfFinished(10_000, headStart)];
  const [ofSmall, ofLarge] = await medians(
    ROUNDS,
    rateOf(small.steps, labelsARound),
    rateOf(large.steps, labelsARound),
  );
  compare("label and next, 1,000,000 against 10,000 pairs", "/s", ofLarge, ofSmall, ">= 0.7");
  for (const [name, key] of [
    ["import", "imported"],
    ["export", "exported"],
  ] as const) {
    compare(`${name} memory, 1,000,000 against 100,000`, "MB", large[key], middle[key], "<= 1.5");
    compare(`${name} memory, 1,000,000 against 500 MB`, "MB", large[key], 500, "<= 1");
  }
  compare("start-up, 1,000,000 against 10,000", "s", large.start, small.start);
  compare("the lead's first page, 1,000,000 against 10,000", "s", large.firstPage, small.firstPage);
}

async function onPostgres(): Promise<void> {
  process.env.GOLDPAIR_TEST_ENGINE = "postgres";
  const { site, steps } = await halfFinished(100_000, SMALL.headStart);
  const rates = await besideFloor(Reflect.get(site.env, "GOLDPAIR_DATABASE_URL"), steps);
  compare("label and next on PostgreSQL, 100,000 pairs", "/s", ...rates);
}

try {
  console.log(`${cpus().length} cores, Node ${process.version}, ${ANNOTATORS} annotators`);
  const middle = await halfFinished(100_000, HEAD_START);
  await labelling(middle);
  await importing(middle);
  await underLoad(middle);
  await agreement(middle);
  if (!process.argv.includes("--quick")) await atAMillion(middle);
  if (postgresUrl) await onPostgres();
  console.table(results);
} finally {
  for (const site of sites) await site.close();
}
