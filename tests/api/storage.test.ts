import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { beforeAll, describe, expect, test } from "vitest";
import { Client, PASSWORD } from "../support/client.ts";
import { image, pairRows, png, preferGood } from "../support/data.ts";
import { hasS3, s3Folder } from "../support/s3.ts";
import type { Site } from "../support/site.ts";
import { filesIn, visiting, withSites } from "../support/sites.ts";
import { busyProject, everythingIn } from "../support/whole-project.ts";

const newSite = withSites();
const onPostgres = process.env.GOLDPAIR_TEST_ENGINE === "postgres";
const failure = (words) => ({ code: 1, stderr: expect.stringContaining(words) });
const s3Env = async () => (hasS3 ? (await s3Folder()).env : {});
const pictured = async (colour) => ({
  "p.jsonl": pairRows(1, () => ({ prompt: [image("a.png")] })),
  "a.png": await png(colour),
});

describe("backup and restore", () => {
  let site: Site;
  let project: string;
  let backup: string;
  beforeAll(async () => {
    site = await newSite({ serve: true });
    ({ project } = await busyProject(site));
    backup = join(site.folder, "backup");
    await site.cli("backup", "--out", backup);
  });

  test("restoring gives the same reports, media and sessions, on to another store and back to another engine", async () => {
    const before = await everythingIn(site.admin, project);
    const second = await newSite({ env: await s3Env() });
    expect(await second.cli("restore", backup)).toMatchObject({ files: 3, missing_files: [] });
    await second.serve();
    expect(await everythingIn(visiting(second, site.admin), project)).toEqual(before);

    await second.cli("backup", "--out", "again");
    const third = await newSite({ sqlite: true });
    // A server that has only been started has no data yet.
    await third.serve();
    await third.cli("restore", join(second.folder, "again"));
    expect(await everythingIn(visiting(third, site.admin), project)).toEqual(before);
    await expect(third.join(third.adminUrl, "latecomer")).rejects.toThrow("has been used");
    expect(statSync(backup).mode & 0o077).toBe(0);
  });

  test("a backup made while people label has every label from before it, and counts that agree", async () => {
    const name = await site.project({ "p.jsonl": pairRows(3000) });
    let [acknowledged, isBackedUp] = [0, false];
    const labelling = (await site.members(name, 3)).map(async (person) => {
      for (let reply = await person.next(name); !isBackedUp; acknowledged++)
        reply = await person.label(reply.assignment, preferGood(reply.assignment));
    });
    await expect.poll(() => acknowledged).toBeGreaterThan(20);
    const before = acknowledged;
    await site.cli("backup", "--out", "busy").finally(() => {
      isBackedUp = true;
    });
    await Promise.all(labelling);

    const restored = await newSite();
    await restored.cli("restore", join(site.folder, "busy"));
    await restored.serve();
    const admin = visiting(restored, site.admin);
    const { length } = await admin.export(name, "labels");
    expect([length > before, length < acknowledged]).toEqual([true, true]);
    expect(await admin.get(`/api/projects/${name}/summary`)).toMatchObject({ labels: length });
  });

  test("a run that was under way does not go on by itself after a restore", async () => {
    const [running, restored] = [await newSite(), await newSite()];
    await running.cli("restore", backup);
    await running.query(`insert into runs
      (project_id, kind, state, options, progress, resumable, host, pid, heartbeat_at, started_at)
      select id, 'judge', 'running', '{}', '{}', true, 'elsewhere', 1, ${Date.now()}, 1 from projects`);
    await running.cli("backup", "--out", "running");
    await restored.cli("restore", join(running.folder, "running"));
    expect(await restored.count("runs where host = 'elsewhere' and not resumable")).toBe(1);
  });

  test("nothing is overwritten, and an empty installation is not mistaken for a backup's source", async () => {
    expect(await site.run("restore", backup)).toMatchObject(failure("already has users or projects"));
    expect(await site.run("backup", "--out", backup)).toMatchObject(failure("exists already"));
    const empty = await newSite();
    expect(await empty.run("backup", "--out", "none")).toMatchObject(failure("no users or projects"));
    expect(await empty.run("restore", site.dataDir)).toMatchObject(failure("not a folder that goldpair backup wrote"));
    empty.write("data/media/1/other.png", "");
    expect(await empty.run("restore", backup)).toMatchObject(failure("already has other media"));
  });

  test("a damaged backup restores nothing, and a good one can follow it", async () => {
    const target = await newSite();
    const view = Object.keys(filesIn(backup)).find((name) => name.endsWith(".view"));
    for (const [file, damage] of [
      ["database.sqlite", (path) => appendFileSync(path, "x")],
      [view, (path) => appendFileSync(path, "x")],
      [view, rmSync],
    ]) {
      const copy = join(target.folder, "copy");
      cpSync(backup, copy, { recursive: true });
      damage(join(copy, file));
      expect(await target.run("restore", copy)).toMatchObject(failure("The backup is damaged"));
    }
    expect((await target.cli("restore", backup)).rows).toMatchObject({ projects: 1 });
  });

  test("a medium that was lost fails the command, but the rest is backed up", async () => {
    const lossy = await newSite();
    await lossy.cli("restore", backup);
    const lost = Object.keys(filesIn(join(lossy.dataDir, "media"))).find((name) => name.endsWith(".png"));
    rmSync(join(lossy.dataDir, "media", lost));
    expect(await lossy.run("archive", project, "--out", "p.zip")).toMatchObject(failure("cannot be archived"));
    expect(readdirSync(lossy.folder)).toEqual(["data"]);
    expect(await lossy.run("backup", "--out", "partly")).toMatchObject(failure(lost));
    expect(Object.keys(filesIn(join(lossy.folder, "partly")))).toHaveLength(4);
  });
});

if (onPostgres)
  describe("moving to PostgreSQL", () => {
    const moving = (source, target) => target.run("move", "--data", source.dataDir, "--json");

    test("everything arrives, the source is untouched, and work goes on", async () => {
      const source = await newSite({ sqlite: true, serve: true });
      const { project, people } = await busyProject(source);
      const { token } = await source.cli("token", project, "script", "--role", "lead");
      const invite = await source.admin.post(`/api/projects/${project}/invites`, {});
      const { assignment } = await people[2].next(project);
      await source.admin.ok("DELETE", `/api/projects/${await source.project(await pictured("blue"))}`);
      const before = await everythingIn(source.admin, project);
      const { releases } = await source.admin.get(`/api/projects/${project}/releases`);
      const target = await newSite({ env: await s3Env() });

      expect(await moving(source, target)).toMatchObject(failure("is in use"));
      await source.stopServing();
      // The last write is only in the log, as after a crash.
      const crash = `new (require("better-sqlite3"))(process.argv[1]).exec("update users set created_at = 7"); process.kill(process.pid, 9)`;
      spawnSync(process.execPath, ["-e", crash, join(source.dataDir, "goldpair.sqlite")]);
      const files = filesIn(source.dataDir);
      expect(Object.keys(files)).toContain("goldpair.sqlite-wal");
      const moved = JSON.parse((await moving(source, target)).stdout);
      expect(moved).toMatchObject({ rows: { projects: 1, users: 6, invites: 1 }, files: hasS3 ? 3 : 0 });
      expect(moved.releases.map(({ hash }) => hash)).toEqual(releases.map(({ hash }) => hash).reverse());
      expect(filesIn(source.dataDir)).toEqual({ ...files, "MOVED.txt": expect.any(String) });
      expect(await moving(source, target)).toMatchObject(failure("already has users or projects"));

      expect(await target.query("select distinct created_at::int from users")).toEqual([{ created_at: 7 }]);
      await target.serve(...(hasS3 ? [] : ["--data", source.dataDir]));
      expect(
        await everythingIn(new Client(target.url, { authorization: `Bearer ${token}` }), project, {
          without: ["/judging", "/generation"],
        }),
      ).toEqual({ ...before, "/judging": undefined, "/generation": undefined });
      await visiting(target, people[2]).label(assignment, 1);
      await target.join(invite.url, "newcomer");
      target.admin = new Client(target.url);
      await target.admin.post("/api/session", { name: "admin", password: PASSWORD });
      await target.project(await pictured("green"));
      expect(await target.query("select id::int from projects order by id")).toEqual([{ id: 1 }, { id: 3 }]);
    });

    test("a release that does not match its hash stops it, with nothing moved", async () => {
      const source = await newSite({ sqlite: true });
      await source.cli(
        "import",
        "p",
        source.write(
          "p.jsonl",
          pairRows(2, () => ({ chosen: "a" })),
        ),
        "--as-gold",
      );
      await source.cli("release", "p", "v1");
      expect(await source.run("move")).toMatchObject(failure("Set GOLDPAIR_DATABASE_URL"));
      new Sqlite(join(source.dataDir, "goldpair.sqlite"))
        .exec("update release_rows set gold = replace(gold, 'Good', 'Fine')")
        .close();
      const [target, files] = [await newSite(), filesIn(source.dataDir)];
      expect(await moving(source, target)).toMatchObject(failure("does not match its hash"));
      expect(filesIn(source.dataDir)).toEqual(files);
      expect(await target.query("select id from projects")).toEqual([]);
    });
  });
