// Every command and page, on several shapes and sizes of data and on both engines, beside a floor.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { stringify } from "yaml";
import { REPORT_KINDS } from "../../../shared/api/report-kinds.ts";
import { entryOf } from "../../../shared/group.ts";
import { launch } from "../../../tests/support/browser.ts";
import { range } from "../../../tests/support/data.ts";
import { postgresUrl } from "../../../tests/support/environment.ts";
import { ask } from "../../../tests/support/feedback.ts";
import { addressesOf } from "../../../tests/support/lead-pages.ts";
import { KEY_ENV, Provider } from "../../../tests/support/providers.ts";
import { Site } from "../../../tests/support/site.ts";
import { compare, results, rounded } from "../measure.ts";
import { beside, type Cost, costOfNode, costOfPage, ensureServing } from "./meters.ts";
import { SHAPES, type ShapeName } from "./shapes.ts";
import { type Line, MEASURED_ELSEWHERE, TARGETS, WORK } from "./work.ts";

const { values: flags } = parseArgs({
  options: {
    only: { type: "string" },
    shape: { type: "string", multiple: true },
    engine: { type: "string", multiple: true },
    quick: { type: "boolean" },
    huge: { type: "boolean" },
  },
});
const wanted = new RegExp(flags.only ?? (flags.huge ? "^report" : ""));
const sizes = flags.huge ? [100] : flags.quick ? [1] : [1, 10];

function among<Name extends string>(names: Name[], chosen: string[] = names): Name[] {
  const unknown = chosen.find((name) => !names.includes(name as Name));
  if (unknown) throw new Error(`"${unknown}" is not available. Choose from ${names.join(", ")}.`);
  return chosen as Name[];
}
const shapes = among(Object.keys(SHAPES) as ShapeName[], flags.shape ?? (flags.huge ? ["arena"] : undefined));
const engines = among(postgresUrl ? ["sqlite", "postgres"] : ["sqlite"], flags.engine);

const IDS = {
  pair: "select min(id) as id from pairs",
  member: "select min(labeller) as id from labels",
  question: "select max(id) as id from messages",
  token: "select max(id) as id from credentials where project_id is not null",
};
const EMPTY_PAGE = "/account";

type Row = Cost & { work: string; shape: ShapeName; times: number; engine: string; floor: Cost };
const rows: Row[] = [];

function siteOn(engine: string): Promise<Site> {
  process.env.GOLDPAIR_TEST_ENGINE = engine;
  return Site.create();
}

async function requireEveryLine(site: Site): Promise<void> {
  const listed = (await site.run("--help")).stdout.split("Commands:")[1]?.match(/(?<=^ {2})[a-z-]+/gm) ?? [];
  const reports = REPORT_KINDS.map((kind) => `report p ${kind}`);
  const lines = [...WORK.map(({ work }) => work), ...MEASURED_ELSEWHERE];
  const missing = [...listed, ...reports, ...addressesOf("p", "{pair}", "{member}", "judge-0")].filter(
    (name) => !lines.some((work) => `${work} `.startsWith(`${name} `)),
  );
  if (missing.length > 0) throw new Error(`scripts/bench/breadth/work.ts has no line for: ${missing.join(", ")}`);
}

function linesFor(shape: ShapeName, engine: string, times: number): Line[] {
  // To shorten a whole run. The reports stay, since the target for growth compares their two sizes.
  const reportsOnly = engine === "postgres" && times === 1 && Object.keys(flags).length === 0;
  const isWanted = (work: string): boolean => (reportsOnly ? work.startsWith("report") : wanted.test(work));
  const possible = WORK.filter(
    ({ on = ["arena"], empty }) => on.includes(shape) && (empty !== "postgres" || (postgresUrl && engine === "sqlite")),
  );
  if (!possible.some(({ work }) => isWanted(work))) return [];
  const needed = ["import p "];
  const isChosen = ({ work, needs = [] }: Line): boolean =>
    (isWanted(work) || needed.some((start) => work.startsWith(start))) && needed.push(...needs) > 0;
  return possible.reverse().filter(isChosen).reverse();
}

/** The middle one of five runs, for work so short that one run says little. */
async function steady(measure: () => Promise<Cost>): Promise<Cost> {
  const costs: Cost[] = [];
  for (const _ of range(5)) costs.push(await measure());
  return costs.sort((first, second) => first.seconds - second.seconds)[2] as Cost;
}

async function costOfCommand(site: Site, engine: string, work: string, empty: Line["empty"]): Promise<Cost> {
  const other = empty && (await siteOn(empty === "postgres" ? empty : engine));
  const env = { ...site.env, ...other?.env, ...(empty === "postgres" && { GOLDPAIR_DATA: site.dataDir }) };
  const once = () => costOfNode({ folder: site.folder, env }, [site.main, ...work.split(" ")]);
  return (work === "--help" ? steady(once) : once()).finally(() => other?.close());
}

async function askQuestion(site: Site): Promise<void> {
  await ensureServing(site);
  const person = await site.member("p");
  await ask(person, (await person.next("p")).assignment, "Does length count?");
}

async function measure(site: Site, lines: Line[], place: Pick<Row, "shape" | "times" | "engine">): Promise<void> {
  await site.open(KEY_ENV);
  await SHAPES[place.shape](site.folder, place.times);
  for (const kind of ["judges", "models"]) site.write(`${kind}.yaml`, stringify({ [kind]: [provider.judge("new")] }));

  const floors = new Map<string, Promise<Cost>>();
  const bare = (task: string) =>
    entryOf(floors, task, () => costOfNode(site, [beside("floor.mjs"), ...task.split(" ")]));
  async function floorOf({ work, reads }: Line): Promise<Cost> {
    if (work.startsWith("import")) return bare(`insert ${work.split(" ")[2]}`);
    const read = reads ? await bare(`read ${reads}`) : undefined;
    if (!work.startsWith("/")) return read ?? entryOf(floors, "", () => steady(() => costOfNode(site, ["-e", ""])));
    const page = await entryOf(floors, EMPTY_PAGE, () => costOfPage(browser, site, EMPTY_PAGE, site.admin));
    return { ...page, seconds: page.seconds + (read?.seconds ?? 0) };
  }

  async function costOf({ work, as, until, empty }: Line): Promise<Cost> {
    if (work.includes("{question}")) await askQuestion(site);
    for (const [name, query] of Object.entries(IDS))
      if (work.includes(`{${name}}`)) work = work.replace(`{${name}}`, (await site.query(query))[0].id);
    if (!work.startsWith("/")) return site.stopServing().then(() => costOfCommand(site, place.engine, work, empty));
    await ensureServing(site);
    const person = as ? await site.member("p", as) : work === "/sign-in" ? undefined : site.admin;
    return costOfPage(browser, site, work, person, until);
  }

  for (const line of lines) {
    const name = `${place.shape} x${place.times} ${place.engine}: ${line.work}`;
    try {
      const floor = wanted.test(line.work) ? await floorOf(line) : undefined;
      const cost = await costOf(line);
      if (floor) rows.push({ ...place, work: line.work, ...cost, floor });
      console.error(`${name}: ${rounded(cost.seconds)} s, ${Math.round(cost.megabytes)} MB`);
    } catch (error) {
      console.error(`${name} failed: ${error}`);
      process.exitCode = 1;
    }
  }
}

function checkTargets({ work, shape, times, engine, seconds, megabytes, floor }: Row): void {
  const name = `${work} (${shape}, ${engine})`;
  const other = (work: string, times: number): Cost | undefined =>
    rows.find((row) => row.work === work && row.times === times && row.shape === shape && row.engine === engine);
  const isReport = work.startsWith("report");
  const usual = isReport && times === 10 && other(work, 1);
  if (usual) compare(`${name} against a tenth of the data`, "s", seconds, usual.seconds, "<= 11");
  if (isReport && times === 100) compare(`${name} against 500 MB`, "MB", megabytes, 500, "<= 1");
  if (shape !== "arena" || times !== 10) return;
  if (work === "report p judges") compare(`${name} against 300 MB`, "MB", megabytes, 300, "<= 1");
  for (const [, most, as] of TARGETS.filter(([own]) => own === work)) {
    const base = as === "its floor" ? floor : other(as, times);
    if (base) compare(`${name} against ${as}`, "s", seconds, base.seconds, `<= ${most}`);
  }
}

const gapOf = ({ seconds, floor }: Row): number => seconds - floor.seconds;
const shown = (row: Row): object => ({
  work: row.work,
  data: `${row.shape} x${row.times}`,
  engine: row.engine,
  s: rounded(row.seconds),
  "floor s": rounded(row.floor.seconds),
  ratio: rounded(row.seconds / row.floor.seconds),
  MB: Math.round(row.megabytes),
  "floor MB": Math.round(row.floor.megabytes),
  ...(row.again && { "again s": rounded(row.again), kB: Math.round(row.kilobytes ?? 0) }),
});

const [browser, provider] = [await launch(), await Provider.start(() => "An answer.")];
try {
  console.log(`${cpus().length} cores, Node ${process.version}, Chromium ${browser.version()}`);
  const first = await siteOn("sqlite");
  await requireEveryLine(first).finally(() => first.close());
  for (const engine of engines)
    for (const shape of shapes)
      for (const times of sizes) {
        const lines = linesFor(shape, engine, times);
        if (lines.length === 0) continue;
        const site = await siteOn(engine);
        await measure(site, lines, { shape, times, engine }).finally(() => site.close());
      }
  rows.forEach(checkTargets);
  console.table(rows.sort((first, second) => gapOf(second) - gapOf(first)).map(shown));
  if (Object.keys(results).length > 0) console.table(results);
} finally {
  await browser.close();
  await provider.close();
}
