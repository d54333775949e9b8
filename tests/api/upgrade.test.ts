import { spawn } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { labelRows, pairRows, range } from "../support/data.ts";
import { withTasks } from "../support/routing.ts";
import { filesIn, withSites } from "../support/sites.ts";

const newSite = withSites();
const engine = process.env.GOLDPAIR_TEST_ENGINE;
const counting = (to) => `with recursive n(i) as (select 1 union all select i + 1 from n where i < ${to})`;
// The second outgrows SQLite's cache, so that pages which are not committed reach the disk.
const CHANGES = [
  "update labels set rating = -rating",
  `create table later as ${counting(400_000)} select i, 'Some forty characters to take up the room' as words from n`,
];
const SLOW = {
  sqlite: `${counting(1e8)} select count(*) from n`,
  postgres: "select pg_sleep(60)",
};

/** A copy of the built package with other migrations. Returns a way to start its commands. */
function otherVersion(site, change) {
  const root = join(site.folder, "other");
  if (!existsSync(root)) {
    for (const part of ["dist/server", "dist/shared", "rubrics", "package.json"])
      cpSync(part, join(root, part), { recursive: true });
    symlinkSync(resolve("node_modules"), join(root, "node_modules"));
  }
  cpSync("migrations", join(root, "migrations"), { recursive: true });
  const folder = join(root, "migrations", engine);
  const journal = JSON.parse(readFileSync(join(folder, "meta/_journal.json"), "utf8"));
  journal.entries = change(journal.entries, folder);
  writeFileSync(join(folder, "meta/_journal.json"), JSON.stringify(journal));
  return (...args) => spawn(process.execPath, [join(root, "dist/server/cli/main.js"), ...args], { env: site.env });
}

const nextVersion = (site, statements) =>
  otherVersion(site, (entries, folder) => {
    writeFileSync(join(folder, "later.sql"), statements.join("\n--> statement-breakpoint\n"));
    return [...entries, { ...entries.at(-1), tag: "later" }];
  });

async function withLabels() {
  const site = await newSite();
  await site.cli(
    "import",
    "p",
    site.write("p.jsonl", pairRows(2)),
    site.write("l.jsonl", labelRows("secret-id-0", [1, 2, 3])),
    "--scale",
    "7",
  );
  const file = join(site.dataDir, "goldpair.sqlite");
  const query = async (statement, path = file) => {
    if (site.database) return site.query(statement);
    const database = new Sqlite(path);
    const rows = database.prepare(statement).all();
    database.close();
    return rows;
  };
  return { site, file, query };
}
const SUM = "select sum(rating) as sum from labels";

const FIRST = resolve("tests/fixtures/first-version");
/** Of the release in that folder, as the version that made it exported it. */
const FIRST_HASHES = {
  gold: "f0a5d07ba7279a7b",
  labels: "df8ee8ffd398c7f2",
  dpo: "d0ce3702154fdb30",
  "dpo-standard": "4bdd50c33542d0c3",
  "dpo-conversational": "557e7cf4ade71d9f",
  "dpo-vision": "7eb59012a7d5465a",
  reward: "f94e828fd52317e3",
  kto: "53a068fac1e8829b",
  "soft-labels": "12214e7f01c58b78",
  arena: "8c1fa170e8e9a924",
  mmrb2: "c1ddab7c015e0223",
  "mmrb2-predictions": "13cf2dff8c84be1c",
};

test("an installation that the first version wrote opens with all that it held", async () => {
  const site = await newSite();
  if (site.database) await site.query(readFileSync(join(FIRST, "postgres.sql"), "utf8"));
  else site.write("data/goldpair.sqlite", gunzipSync(readFileSync(join(FIRST, "goldpair.sqlite.gz"))));
  expect(await site.count("prompt_changes where reference is not null")).toBe(1);
  await site.open({});
  const indexes = site.database ? "pg_indexes where indexdef" : "sqlite_schema where sql";
  expect(await site.count(`${indexes} like '%pairs_stage%pending%'`)).toBe(1);

  const found = {};
  for (const format of Object.keys(FIRST_HASHES)) {
    const query = `release=v1${format === "mmrb2-predictions" ? "&judge=sample" : ""}`;
    const { bytes } = await site.admin.send("GET", `/api/projects/sums/exports/${format}?${query}`);
    found[format] = hash("sha256", bytes).slice(0, 16);
  }
  expect(found).toEqual(FIRST_HASHES);

  const { imports } = await site.admin.get("/api/projects/sums/imports");
  expect(imports.map(({ result }) => [result.pairs, result.labels, result.verdicts, result.files.length])).toEqual([
    [0, 0, 0, 1],
    [6, 18, 12, 3],
  ]);
  const { events } = await site.admin.get("/api/projects/sums/log");
  expect(events.at(-1)).toMatchObject({ type: null, payload: null, summary: "Created the project" });
  const references = (await site.admin.export("sums", "pairs")).map(({ reference }) => reference);
  expect(references).toEqual(['It is "2".', null, null, null, null, null]);
  expect(await site.count("prompt_changes")).toBe(0);

  const stored = () =>
    Promise.all(["prompts", "responses", "pairs", "labels", "verdicts"].map((table) => site.count(table)));
  const before = await stored();
  const files = ["pairs", "labels", "verdicts", "references"].map((name) => join(FIRST, `${name}.jsonl`));
  expect(await site.cli("import", "sums", ...files)).toMatchObject({ pairs: 0, labels: 0, verdicts: 0 });
  expect([before, await stored()]).toEqual([[6, 12, 6, 18, 12], before]);
});

test("the first version's links and tokens get their makers from the log, and those of former leads end", async () => {
  const site = await newSite();
  if (site.database) await site.query(readFileSync(join(FIRST, "postgres.sql"), "utf8"));
  else site.write("data/goldpair.sqlite", gunzipSync(readFileSync(join(FIRST, "goldpair.sqlite.gz"))));
  const week = 7 * 24 * 60 * 60 * 1000;
  const makers = ["stays", "left", "(command line)", "not logged"];
  const rows = (row) => makers.map((maker, index) => `(${row(maker, index * 5000)})`).join();
  for (const insert of [
    "users (id, name, name_key, password_hash, created_at) values (1, 'stays', 's', 'x', 0), (2, 'left', 'l', 'x', 0), (3, 'script', 'c', null, 0)",
    "members (project_id, name, name_key, user_id, role) values (1, 'stays', 's', 1, 'lead'), (1, 'left', 'l', 2, null)",
    `invites (hash, kind, project_id, role, expires_at) values ${rows((maker, at) => `'${maker}', 'join', 1, 'lead', ${at + week}`)}`,
    `credentials (hash, user_id, project_id, role, created_at) values ${rows((maker, at) => `'${maker}', 3, 1, 'lead', ${at}`)}`,
    ...["Invited someone as lead", "Made an API token for script as lead"].map(
      (summary) =>
        `events (project_id, actor, summary, at) values ${rows((maker, at) => `1, '${maker}', '${summary}', ${at + 2}`)}`,
    ),
  ])
    await site.query(`insert into ${insert}`);
  await site.query("delete from events where actor = 'not logged'");
  await site.cli("project", "sums", "--create");
  for (const table of ["invites", "credentials"]) {
    expect(await site.query(`select hash, cast(made_by as text) as maker from ${table} order by id`)).toEqual([
      { hash: "stays", maker: "1" },
      { hash: "(command line)", maker: "0" },
      { hash: "not logged", maker: null },
    ]);
  }
});

test.each(["database", "archive"])("the pairs of the first version's %s are routed by their tasks", async (form) => {
  const site = await newSite();
  const stored = (name) => resolve("tests/fixtures/first-version-tasks", name);
  if (form === "archive") await site.cli("unarchive", stored("archive.zip"));
  else if (site.database) await site.query(String(gunzipSync(readFileSync(stored("postgres.sql.gz")))));
  else site.write("data/goldpair.sqlite", gunzipSync(readFileSync(stored("goldpair.sqlite.gz"))));
  await site.open({});
  const givenTo = async (person) => {
    const prompts = [];
    await person.labelAll("p", ({ prompt }) => prompts.push(prompt[0].text) && 1);
    return prompts.sort();
  };

  expect(await givenTo(await withTasks(site, "p", "coder", ["code"]))).toEqual(["code 0", "code 3", "code 6"]);
  const rest = ["code 3", "none 2", "none 8", "prose 1", "prose 4", "prose 7"];
  expect(await givenTo(await site.imported("p", "ann"))).toEqual(rest);
  expect(await site.admin.get("/api/projects/p/summary")).toMatchObject({ labels: 12, labels_left: 15 });
});

test("a release that is made now has the hash that the first version gave the same data", async () => {
  const site = await newSite();
  await site.cli("import", "sums", ...["pairs", "labels", "verdicts"].map((name) => join(FIRST, `${name}.jsonl`)));
  expect((await site.cli("release", "sums", "v1", "--real-names", "--splits", "0.5,0,0.5")).hash).toBe(
    "be935e8e4104a88c868902e3bc87c4ff0c6f62590dbd895b5b95bfef65f9664b",
  );
});

test("a migration that is killed 20 times leaves the old database whole, and then succeeds once", async () => {
  const { site, file, query } = await withLabels();
  const backup = `${file}.v${JSON.parse(readFileSync("migrations/sqlite/meta/_journal.json", "utf8")).entries.length}.backup`;
  const migrating =
    "from pg_locks where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())";
  const hasBegun = async () => (site.database ? (await query(`select 1 ${migrating}`)).length > 0 : existsSync(backup));
  const gold = await site.cli("report", "p", "gold");

  const slow = nextVersion(site, [...CHANGES, SLOW[engine]]);
  // So that the server notices at once that its client has died.
  if (site.database) await query(`alter database ${site.database} set client_connection_check_interval = 20`);
  for (const round of range(20)) {
    const child = slow("projects");
    await expect.poll(hasBegun, { interval: 2 }).toBe(true);
    await sleep(round * 20);
    child.kill("SIGKILL");
    expect((await once(child, "exit"))[1]).toBe("SIGKILL");
    rmSync(backup, { force: true });
    await expect.poll(hasBegun, { interval: 10 }).toBe(false);
    expect(await query(SUM)).toEqual([{ sum: 6 }]);
    await expect(query("select * from later")).rejects.toThrow("later");
    if (!site.database) expect(await query("pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
  }
  expect(await site.cli("report", "p", "gold")).toEqual(gold);

  const next = nextVersion(site, CHANGES);
  const exits = await Promise.all(range(2).map(() => once(next("projects"), "exit")));
  expect(exits.map(([code]) => code)).toEqual([0, 0]);
  expect(await query(SUM)).toEqual([{ sum: -6 }]);
  if (!site.database) expect(await query(SUM, backup)).toEqual([{ sum: 6 }]);
}, 240_000);

test("an older version's backup is restored, and a newer version's database and backup are refused untouched", async () => {
  const { site, file, query } = await withLabels();
  const [older, newer] = [join(site.folder, "older"), join(site.folder, "newer")];
  await site.cli("backup", "--out", older);
  await once(nextVersion(site, CHANGES.slice(0, 1))("projects"), "exit");
  const refused = { code: 1, stderr: expect.stringContaining("newer Goldpair") };

  for (const mode of site.database ? [null] : ["wal", "delete"]) {
    if (mode) await query(`pragma journal_mode = ${mode}`);
    const files = filesIn(site.dataDir);
    expect(await site.run("projects")).toMatchObject(refused);
    expect(filesIn(site.dataDir)).toEqual(files);
  }
  expect(await query(SUM)).toEqual([{ sum: -6 }]);

  // A backup is SQLite on either engine, and only one engine's migration was added.
  if (site.database) return;
  await once(nextVersion(site, CHANGES.slice(0, 1))("backup", "--out", newer), "exit");
  const target = await newSite();
  expect(await target.run("restore", newer)).toMatchObject(refused);
  const untouched = filesIn(older);
  await once(nextVersion(target, CHANGES.slice(0, 1))("restore", older), "exit");
  expect(await query(SUM, join(target.dataDir, "goldpair.sqlite"))).toEqual([{ sum: -6 }]);
  expect(filesIn(older)).toEqual(untouched);

  // As a newer server that was killed leaves it: the version is still in the log.
  const live = new Sqlite(file);
  live.exec("pragma journal_mode = wal; pragma user_version = 99");
  const crashed = await newSite();
  cpSync(site.dataDir, crashed.dataDir, { recursive: true });
  live.close();
  const files = filesIn(crashed.dataDir);
  expect(await crashed.run("projects")).toMatchObject(refused);
  expect(filesIn(crashed.dataDir)).toEqual(files);
});
