import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pairRows } from "../support/data.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
}, "--sample");

const rubric = (version, title) =>
  `name: ours\nversion: ${version}\ntitle: ${title}\nguidance: Decide.\nrationale: optional\nshow_reference: true\n`;

test("the sample is marked as simulated, fills every report, leaves pairs to label, and stays deleted", async () => {
  expect((await site.admin.get("/api/projects")).projects).toMatchObject([{ name: "sample", simulated: true }]);
  const { gold, easy, audit, pending, dropped } = await site.admin.report("sample", "gold");
  for (const count of [gold, easy, audit, pending, ...Object.values(dropped)]) expect(count).toBeGreaterThan(0);
  expect((await site.admin.report("sample", "judges")).judges.map(({ name }) => name.slice(0, 4))).toEqual(
    Array(7).fill("sim-"),
  );
  expect((await site.admin.next("sample")).state).toBe("labelling");
  expect(existsSync(join(site.dataDir, "media/1"))).toBe(true);

  await site.admin.ok("DELETE", "/api/projects/sample");
  await site.stopServing();
  await site.serve("--sample");
  expect([(await site.admin.get("/api/projects")).projects, site.adminUrl]).toEqual([[], null]);
  expect(readdirSync(join(site.dataDir, "media"))).toEqual([expect.stringMatching(/^goldpair-store-/)]);
});

test("five rubrics are shipped, each with scored criteria", async () => {
  const { rubrics } = await site.admin.get("/api/rubrics");
  expect(rubrics.map(({ name }) => name)).toEqual([
    "general",
    "image-editing",
    "interleaved",
    "reasoning",
    "text-to-image",
  ]);
  for (const { criteria } of rubrics) expect(Object.keys(criteria[0].scores)).toEqual(["0", "1", "2", "3"]);
});

test("a task has its own rubric, a label keeps the version it was given under, and a version's text is fixed", async () => {
  const project = await site.project({
    "p.jsonl": pairRows(2, (index) => ({ task: `task-${index}`, reference: "The truth" })),
  });
  await site.cli("project", project, "--task", "task-1", "--rubric", site.write("ours.yaml", rubric(1, "Ours")));
  const person = await site.member(project);
  const { assignment, upcoming } = await person.next(project, "?ahead=1");
  const shown = [assignment, ...upcoming].sort((a, b) => a.prompt[0].text.localeCompare(b.prompt[0].text));
  expect(shown.map(({ reference }) => reference?.[0].text)).toEqual([undefined, "The truth"]);

  const set = (yaml) => site.admin.send("PUT", `/api/projects/${project}/rubric`, { task: "task-1", rubric: { yaml } });
  expect((await set(rubric(1, "Edited"))).body.error.message).toContain("Raise the version");
  expect((await set(rubric(2, "Edited"))).status).toBe(200);
  for (const each of shown) await person.label(each, 1);
  expect(await site.admin.export(project, "labels")).toMatchObject([
    { rubric: "general" },
    { rubric: "ours", rubric_version: 1 },
  ]);
  expect((await site.cli("project", project, "--rubric", "ours@1")).rubrics[0]).toMatchObject({ title: "Ours" });
  expect((await site.run("project", project, "--rubric", "ours@3")).stderr).toContain("has never had");
});

test("a rubric's mistakes are reported by line and field", async () => {
  const yaml = `${rubric(1, "Ours")}criteria:\n  - key: Bad Key\n    title: T\n    question: Q\n    scores: {0: a, 1: b, 3: c}\n`;
  const { body } = await site.admin.send("POST", "/api/projects", { name: "bad", rubric: { yaml } });
  expect(body.error.problems).toMatchObject([
    { line: 8, field: "criteria.0.key" },
    { line: 11, field: "criteria.0.scores", cause: expect.stringContaining("without a gap") },
  ]);
});

test("commands fail with a cause and a non-zero code", async () => {
  for (const [args, cause] of [
    [["report", "nowhere", "gold"], 'no project "nowhere"'],
    [["import", "p", "absent.jsonl"], "no such file"],
    [["import", "Bad Name", "absent.jsonl"], "A project's name"],
    [["filter", "p", "--threshold", "90"], "above 0.5"],
    [["serve", "--port", new URL(site.url).port], "in use"],
  ]) {
    expect(await site.run(...args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
  }
});

test("pages are served under a strict policy, and the server reports its health", async () => {
  const { status, headers, body } = await site.admin.send("GET", "/projects/any/label");
  expect([status, headers.get("content-type")]).toEqual([200, "text/html; charset=utf-8"]);
  expect(await site.admin.get("/healthz")).toEqual({ ok: true });

  const script = body.match(/\/assets\/[^"]+\.js/)[0];
  for (const [path, status] of [
    ["/", 200],
    [script, 200],
    ["/api/projects", 200],
    ["/api/projects/absent", 404],
    ["/api/absent", 404],
  ]) {
    const reply = await site.admin.send("GET", path);
    expect([path, reply.status, reply.headers.get("x-content-type-options")]).toEqual([path, status, "nosniff"]);
    expect(reply.headers.get("content-security-policy")).toMatch(/^default-src 'self';(?!.*unsafe)/);
  }
});
