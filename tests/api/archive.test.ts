import { hash } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Client, jsonl, parseJsonl } from "../support/client.ts";
import { zip } from "../support/containers.ts";
import { image, pairRows, png, range } from "../support/data.ts";
import { built } from "../support/generation-suite.ts";
import { Generators } from "../support/generators.ts";
import { withJudging } from "../support/judging.ts";
import { KEY } from "../support/providers.ts";
import { Site } from "../support/site.ts";
import { busyProject, unzip, withoutAccess } from "../support/whole-project.ts";

const suite = withJudging();
/** Always on SQLite, so that the PostgreSQL suite goes from each engine to the other. */
const other = Object.assign(new Site(), { database: false });
let site: Site;
let project: string;
let people: Client[];
let archive: Buffer;
let files: Record<string, Buffer>;

const download = async (client, name) => (await client.send("GET", `/api/projects/${name}/archive`)).bytes;
const upload = (client, bytes, query = "") => client.send("POST", `/api/archives?${query}`, bytes);
const rowsOf = (table, from = files) => parseJsonl(String(from[`tables/${table}.jsonl`]));
const projectsOf = async ({ admin }) => (await admin.get("/api/projects")).projects.map(({ name }) => name);
const storedMedia = ({ dataDir }) =>
  readdirSync(join(dataDir, "media"), { recursive: true }).filter((name) => name.includes("."));

beforeAll(async () => {
  site = suite.site;
  await other.serve("--sample");
  other.admin = await other.join(other.adminUrl, "admin");
  await busyProject(other);
  ({ project, people } = await busyProject(site));

  await suite.run(
    project,
    [suite.judge("chat"), suite.judge("grader", "openai-compatible", { mode: "grade" })],
    () => "[[A]] [[7]]",
  );
  const standIn = await Generators.start();
  standIn.answer(() => ["An answer."]);
  const generation = `/api/projects/${project}/generation`;
  const models = [standIn.model("writer"), standIn.model("keyless", "openai-compatible", { api_key_env: undefined })];
  await site.admin.ok("PUT", `${generation}/config`, { yaml: JSON.stringify({ models }) });
  await site.admin.post(`${generation}/runs`, { set: "few", models: ["writer"] });
  while ((await site.admin.get(generation)).runs[0].state === "running") await sleep(25);
  await standIn.close();
  archive = await download(site.admin, project);
  files = await unzip(archive);
});
afterAll(async () => {
  await other.close();
  expect(other.log).toBe("");
});

/** The archive with one table's rows changed, and its checksum made to fit. */
function edited(table, change, more = {}) {
  const rows = rowsOf(table);
  const text = jsonl(change(rows) ?? rows);
  const listed = { rows: text.split("\n").length - 1, sha256: hash("sha256", text) };
  const contents = JSON.stringify({ ...JSON.parse(files["contents.json"]), [table]: listed });
  return zip({ ...files, [`tables/${table}.jsonl`]: text, "contents.json": contents, ...more });
}
const withFirst = (table, values, more?) => edited(table, (rows) => void Object.assign(rows[0], values), more);

describe("nothing is lost", () => {
  test("the project under test has rows in every table, and each medium", () => {
    expect(Object.entries(JSON.parse(files["contents.json"])).filter(([, { rows }]) => rows === 0)).toEqual([]);
    expect(Object.keys(files).filter((name) => name.startsWith("media/"))).toHaveLength(2);
  });

  test("every report and export is equal elsewhere, and again after coming back", async () => {
    const before = await withoutAccess(site.admin, project);
    const { body } = await upload(other.admin, archive, "trust_endpoints=true");
    expect(body).toMatchObject({ project, releases: 2, media: 2, endpoints_left_out: [] });
    expect(await withoutAccess(other.admin, project)).toEqual(before);
    expect((await other.admin.get(`/api/projects/${project}/crowd-links`)).links).toMatchObject([{ open: false }]);

    const out = join(other.folder, "back.zip");
    await other.cli("archive", project, "--out", out);
    await site.cli("unarchive", out, "--name", "back", "--trust-endpoints");
    expect(await withoutAccess(site.admin, "back")).toEqual(before);
    const { isProjectArchive } = await built("formats/project-archive.js");
    const plain = site.write("plain.zip", await zip({ "p.jsonl": pairRows(1) }));
    expect(await Promise.all([out, plain, site.folder, "none"].map(isProjectArchive))).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  test("an event names the copy's own rows", async () => {
    const excludedIn = async (name) => {
      const { events } = await site.admin.get(`/api/projects/${name}/log`);
      return events.find(({ type }) => type === "annotator_exclusion_changed").payload;
    };
    const { annotators } = await site.admin.report("back", "annotators");
    const { id } = annotators.find(({ name }) => name === "rater-0");
    expect(await excludedIn("back")).toEqual({ member_id: id, name: "rater-0", excluded: true });
    expect((await excludedIn(project)).member_id).not.toBe(id);
  });

  test("the sample project too", async () => {
    await upload(site.admin, await download(other.admin, "sample"));
    expect(await withoutAccess(site.admin, "sample")).toEqual(await withoutAccess(other.admin, "sample"));
  });

  test("a later release has the hash, and so the pseudonyms, that it would have had", async () => {
    const release = ({ admin }) => admin.post(`/api/projects/${project}/releases`, { name: "v3" });
    expect((await release(other)).hash).toBe((await release(site)).hash);
  });

  test("people have no access until they join, and then go on where they were", async () => {
    const team = await other.admin.get(`/api/projects/${project}/team`);
    expect(team).toMatchObject({ members: [], invites: [], without_access: expect.arrayContaining([people[2].name]) });
    const shown = ({ prompt, left, right }) => JSON.stringify([prompt, left, right]).replace(/"url":"[^"]*"/g, "");
    const workOf = async (person) => {
      const history = (await person.get(`/api/projects/${project}/history`)).labels.map(({ id, ...label }) => label);
      const { slates, labelled } = await person.next(project, "?slates=true&ahead=2");
      const queue = [];
      await person.labelAll(project, (assignment) => Number(queue.push(shown(assignment)) > 0));
      return {
        history,
        labelled,
        slates: slates.map(({ kind }) => kind),
        queue: queue.map((text) => text.match(/answer \d+/)?.[0]),
      };
    };
    for (const person of [people[0], people[2]]) {
      await expect(other.member(project, "annotator", person.name)).rejects.toThrow("409");
      const work = await workOf(await other.imported(project, person.name));
      expect(work).toEqual(await workOf(person));
      expect(work.history.length).toBeGreaterThan(3);
    }
  });

  test("an archive of the first version is still read", async () => {
    const result = await site.cli("unarchive", resolve("tests/fixtures/archive-v1.zip"), "--name", "first");
    expect(result).toMatchObject({ releases: 2, media: 2 });
    expect(await site.admin.export("first", "label-history")).toHaveLength(result.labels);
    const { events } = await site.cli("log", "first");
    expect(events[0]).toMatchObject({ type: "archive_imported", payload: { pairs: result.pairs } });
    expect(events.at(-1)).toMatchObject({ type: null, payload: null, summary: "Created the project" });
  });

  test("text that shrinks a thousandfold is read back", async () => {
    const rows = pairRows(6, (index) => ({ response_a: String(index).repeat(12e6) }));
    await other.cli("import", "flat", other.write("flat.jsonl", rows));
    await other.cli("archive", "flat", "--out", "flat.zip");
    expect(await other.cli("unarchive", "flat.zip", "--name", "flat-2")).toMatchObject({ pairs: 6 });
  });

  test("an archive made during an import is whole", async () => {
    const name = await site.project({ "p.jsonl": pairRows(60) });
    const busy = site.admin.import(name, { "more.jsonl": pairRows(4000) });
    await expect
      .poll(async () => (await site.admin.get(`/api/projects/${name}/imports`)).running, { interval: 5 })
      .not.toBeNull();
    const { body } = await upload(other.admin, await download(site.admin, name));
    await busy;
    expect([60, 4000]).toContain(body.pairs);
    expect(await other.admin.get(`/api/projects/${name}/summary`)).toMatchObject({ pairs: body.pairs });
  });
});

describe("what stays behind", () => {
  test("no password, session, token, link or key is in it", async () => {
    await site.cli("token", project, "holder");
    await site.admin.post(`/api/projects/${project}/invites`, {});
    const text = Object.values(await unzip(await download(site.admin, project))).join("");
    const secrets = await suite.query(
      `select hash from credentials union select hash from invites union select token from assignments
       union select token from slate_assignments union select password_hash from users where password_hash is not null`,
    );
    expect(text).toContain("holder");
    expect([KEY, ...secrets.map((row) => row.hash)].filter((secret) => text.includes(secret))).toEqual([]);
  });

  test("a lead neither gets endpoints nor sets them, and leads the copy", async () => {
    const lead = await site.member(project, "lead");
    expect(Object.values(await unzip(await download(lead, project))).join("")).not.toContain(suite.provider.url);
    expect((await upload(lead, archive, "name=led&trust_endpoints=true")).status).toBe(403);
    expect((await upload(lead, archive, "name=led")).body.endpoints_left_out).toHaveLength(4);
    expect((await lead.get("/api/projects/led/judging")).judges).toEqual([]);
    expect((await site.admin.get("/api/projects/led/generation")).models).toEqual([]);
    expect((await upload(people[0], archive, "name=mine")).status).toBe(403);
  });

  test("unless it is trusted, an admin's archive sends no key to an address of its own", async () => {
    const { body } = await upload(site.admin, archive, "name=wary");
    expect(body.endpoints_left_out.map(({ name }) => name)).toEqual(["chat", "grader", "writer"]);
    expect((await site.admin.get("/api/projects/wary/generation")).models).toMatchObject([{ name: "keyless" }]);
  });
});

describe("a bad archive leaves nothing", () => {
  const picture = () => Object.keys(files).find((name) => name.endsWith(".png"));
  const without = (name) => zip(Object.fromEntries(Object.entries(files).filter(([key]) => key !== name)));
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"/>';
  const svgName = `${hash("sha256", svg)}.png`;
  const nested = (depth) => range(depth).reduce((inner) => [inner], 0);

  test.each([
    ["cut short", () => archive.subarray(0, -40), "damaged or cut short"],
    ["empty", () => Buffer.alloc(0), "damaged or cut short"],
    ["of pairs", () => zip({ "p.jsonl": pairRows(1) }), "not a project archive"],
    ["newer", () => zip({ ...files, "goldpair-archive.json": '{"version":2,"written_by":"Goldpair 9"}' }), "Upgrade"],
    ["with a newer column", () => withFirst("labels", { mood: 1 }), "upgrade"],
    ["with a newer table", () => zip({ ...files, "contents.json": '{"users":{"rows":0,"sha256":""}}' }), "Upgrade"],
    ["without a table", () => without("tables/labels.jsonl"), "It is missing"],
    ["without a medium", () => without(picture()), "It is missing"],
    ["with a row less", () => zip({ ...files, "tables/events.jsonl": rowsOf("events").slice(1) }), "has changed"],
    ["with another picture", async () => zip({ ...files, [picture()]: await png("blue") }), "has changed"],
    ["with an SVG", () => withFirst("media", { file: svgName }, { [`media/${svgName}`]: svg }), "cannot show it"],
    ["naming a path", () => withFirst("responses", { content: [{ ...image("a"), file: "../1/a.png" }] }), "content"],
    [
      "naming a path in a release",
      () =>
        withFirst("releaseRows", {
          gold: { ...rowsOf("releaseRows")[0].gold, prompt: [{ ...image("a"), file: "../../goldpair.sqlite" }] },
        }),
      "gold.prompt",
    ],
    ["naming another's pair", () => withFirst("labels", { pairId: 99_999 }), "not among the archive's pairs"],
    ["naming another's response", () => withFirst("rankings", { places: [[99_999]] }), "archive's responses"],
    ["naming another's member", () => withFirst("labels", { labeller: 9999 }), "archive's members"],
    ["giving access", () => withFirst("members", { userId: 1, role: "lead" }), "userId"],
    ["off the scale", () => withFirst("labels", { rating: 3 }), "not on scale 3"],
    ["with a row twice", () => edited("labels", (rows) => [...rows, { ...rows[0], id: 99_999 }]), "a row twice"],
    [
      "with no default rubric",
      () => edited("taskRubrics", (rows) => rows.filter(({ task }) => task)),
      "default rubric",
    ],
    ["with a changed release", () => withFirst("releaseRows", { labels: [] }), "does not match its hash"],
    ["nested too deeply", () => withFirst("pairs", { metadata: nested(200) }), "levels of nesting"],
    ["that is a bomb", () => zip({ ...files, "tables/labels.jsonl": Buffer.alloc(7e7) }), "times its size"],
  ])("%s", async (_name, make, cause) => {
    const [media, rows] = [storedMedia(site), await suite.query("select count(*) from labels")];
    const { status, body } = await upload(site.admin, await make(), "name=bad");
    expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining(cause)]);
    expect(await suite.query("select id from projects where name = 'bad'")).toEqual([]);
    expect([storedMedia(site), await suite.query("select count(*) from labels")]).toEqual([media, rows]);
  });

  test("a taken name is refused, and an archive that was packed again in a folder is read", async () => {
    expect((await upload(site.admin, archive)).status).toBe(409);
    const packed = await zip(
      Object.fromEntries(
        Object.entries(files)
          .reverse()
          .map(([name, bytes]) => [`x/${name}`, bytes]),
      ),
    );
    expect((await upload(site.admin, packed, "name=packed")).status).toBe(200);
  });

  test.each([0, 10, 20, 30])("any one odd value is refused or harmless: ten from draw %i", async (from) => {
    const tables = Object.keys(JSON.parse(files["contents.json"]));
    const odd = fc.constantFrom(null, -1, 0, 0.5, 2 ** 53, "", "\0", true, [], [[]], {}, [{}]);
    const draws = fc.sample(fc.tuple(fc.constantFrom(...tables), fc.nat(), odd), { seed: 7, numRuns: 40 });
    for (const [table, place, value] of draws.slice(from, from + 10)) {
      const columns = Object.keys(rowsOf(table)[0]);
      const change = { [columns[place % columns.length]]: value };
      const { status } = await upload(site.admin, await withFirst(table, change), "name=odd");
      expect([200, 400], `${table} ${JSON.stringify(change)}`).toContain(status);
      if (status === 400) continue;
      await site.admin.report("odd", "annotators");
      await site.admin.ok("DELETE", "/api/projects/odd");
    }
  });

  test("one that is killed is not seen, and can be run again", async () => {
    const event = rowsOf("events")[0];
    const path = site.write(
      "long.zip",
      await edited("events", () => range(40_000).map((id) => ({ ...event, id: id + 1 }))),
    );
    const child = site.spawn("unarchive", path, "--name", "killed");
    const written = () =>
      suite.query(
        "select project_id from events join projects on projects.id = project_id where name = 'killed' limit 1",
      );
    await expect.poll(written, { interval: 10 }).toHaveLength(1);
    // After the kill, the server may clear the project away at any moment.
    const [{ project_id: id }] = await written();
    child.kill("SIGKILL");
    await once(child, "exit");

    expect(await projectsOf(site)).not.toContain("killed");

    expect(await site.cli("unarchive", path, "--name", "killed")).toMatchObject({ releases: 2 });
    expect(await suite.query(`select id from pairs where project_id = ${id}`)).toEqual([]);
    expect(storedMedia(site).filter((name) => name.startsWith(`${id}/`))).toEqual([]);
  });
});
