// Label and next in a project of 50 batches and 4 tasks, beside a floor. `--quick` gives it 100,000 pairs, not a million.
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { range } from "../../../tests/support/data.ts";
import { Site } from "../../../tests/support/site.ts";
import { compare, results, seconds } from "../measure.ts";
import { pairsFile } from "../workload.ts";
import { besideFloor, crowd, deadline, PROJECT } from "./floor.ts";
import { drive } from "./load.ts";

const BATCHES = 50;
const isQuick = process.argv.includes("--quick");
const PAIRS = isQuick ? 100_000 : 1_000_000;
/** The rare task needs 10,000 pairs to last through the measurement. */
const ONE_IN = PAIRS / 10_000;
/** Takes one person through ten batches, whose pairs then wait for the others. */
const HEAD_START = 2000;

const taskOf = (id: number): string => (id % ONE_IN === 0 ? "rare" : `common-${id % 3}`);

/** The floor's database is all in the system's cache, while a virtual machine can drop ours from it within seconds. */
const readIntoCache = ({ dataDir }: Site): Promise<void> =>
  finished(createReadStream(join(dataDir, "goldpair.sqlite"), { highWaterMark: 2 ** 22 }).resume());

const site = await Site.start();
try {
  const size = PAIRS / BATCHES;
  await site.admin.post("/api/projects", { name: PROJECT });
  for (const place of range(BATCHES)) {
    const file = await pairsFile(join(site.folder, "pairs.jsonl"), size, place * size, taskOf);
    await site.cli("batch", PROJECT, `batch-${place}`, "--create", "--priority", String(place));
    await site.cli("import", PROJECT, file, "--batch", `batch-${place}`);
  }
  await site.stopServing();
  await site.serve();

  const experts = await crowd(site, "", ["rare"]);
  await drive(experts.slice(0, 1), deadline(), HEAD_START);
  const rare = await besideFloor(join(site.folder, "floor-1.sqlite"), experts, () => readIntoCache(site));
  compare(
    `label and next, a task that is ${100 / ONE_IN}% of ${PAIRS.toLocaleString("en")} pairs`,
    "/s",
    ...rare,
    ">= 0.6",
  );
  const all = await besideFloor(join(site.folder, "floor-2.sqlite"), await crowd(site), () => readIntoCache(site));
  compare(`label and next, all tasks, ${BATCHES} batches`, "/s", ...all, ">= 0.6");

  const held = await seconds(() => site.cli("batch", PROJECT, "batch-0", "--hold"));
  const file = await pairsFile(join(site.folder, "pairs.jsonl"), size, PAIRS, taskOf);
  const imported = await seconds(() => site.cli("import", PROJECT, file, "--batch", "another"));
  compare(`holding a batch of ${size.toLocaleString("en")} pairs, against importing one`, "s", held, imported);
  console.table(results);
} finally {
  await site.close();
}
