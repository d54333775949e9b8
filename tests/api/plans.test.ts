import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { parseJsonl } from "../support/client.ts";
import { labelRows, pairRows, range } from "../support/data.ts";
import { importBatch, routedRows, withTasks } from "../support/routing.ts";
import { Site } from "../support/site.ts";

/** A step that reads all of a large table, or all of one project's rows in it. */
const GROWING =
  /^(SCAN (pairs|prompts|responses|labels|assignments)\b|SEARCH (pairs|prompts|responses|labels) .*\(project_id=\?\)$)/;

const LISTING = { NODE_OPTIONS: `--require=${JSON.stringify(resolve("tests/support/list-statements.cjs"))}` };

/** The plans of the statements that were prepared under `LISTING`. */
function plannedSteps(site, containing = "") {
  const database = new Sqlite(join(site.dataDir, "goldpair.sqlite"), { readonly: true });
  onTestFinished(() => database.close());
  return parseJsonl(readFileSync(join(site.folder, "statements.jsonl"), "utf8"))
    .filter((sql) => /^(select|update|insert|delete) /.test(sql) && sql.includes(containing))
    .flatMap((sql) => {
      const values = [...sql.matchAll(/\?/g)].map(() => 1);
      return database
        .prepare(`explain query plan ${sql}`)
        .all(values)
        .map(({ detail }) => ({ detail, sql }));
    });
}

test("on SQLite, no query at start-up, for the lead's first page or for a label reads more as the project grows", async () => {
  const site = await Object.assign(new Site(), { database: false }).open({});
  onTestFinished(() => site.close());
  const project = await site.project({}, { settings: { check_share: 0.5 } });
  await importBatch(site, project, "urgent", routedRows("urgent", 60, ["text", "code"]), { priority: 1 });
  const people = [...(await site.members(project, 3)), await withTasks(site, project, "expert", ["code"])];
  await site.stopServing();
  Object.assign(site.env, LISTING);
  await site.serve();

  for (const path of ["", `/${project}`, `/${project}/summary`]) await site.admin.get(`/api/projects${path}`);
  for (const person of people) {
    let { assignment } = await person.next(project, "?ahead=2&slates=true");
    for (const _ of range(10)) ({ assignment } = await person.label(assignment, 1));
  }

  const steps = plannedSteps(site);
  const searches = steps.flatMap(({ detail }) => detail.match(/pairs_\w*queue .*/) ?? []);
  expect([...new Set(searches)].sort()).toEqual([
    "pairs_queue (project_id=? AND priority=? AND queue_position>? AND queue_position<?)",
    "pairs_task_queue (project_id=? AND task=? AND priority=? AND queue_position>? AND queue_position<?)",
  ]);
  expect(steps.filter(({ detail }) => GROWING.test(detail))).toEqual([]);
});

test("on SQLite, an import finds its new pairs, and an export the gold ones, by the index of stages", async () => {
  const site = Object.assign(new Site(), { database: false });
  onTestFinished(() => site.close());
  Object.assign(site.env, LISTING);
  await site.cli(
    "import",
    "p",
    site.write("p.jsonl", pairRows(3)),
    site.write("l.jsonl", labelRows("secret-id-0", [3, 3, 3])),
    "--scale",
    "7",
  );
  await site.cli("export", "p", "--format", "dpo", "--out", "gold.jsonl");

  for (const condition of ['"stage" is null', '"stage" in (?)']) {
    const details = plannedSteps(site, condition).map(({ detail }) => detail);
    const onPairs = details.filter((detail) => /^(SCAN|SEARCH) pairs\b|TEMP B-TREE/.test(detail));
    expect(onPairs).not.toEqual([]);
    expect(onPairs.filter((detail) => !detail.includes("pairs_stage (project_id=? AND stage=?"))).toEqual([]);
  }
});
