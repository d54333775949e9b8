import { expect, test } from "vitest";
import { Client, PASSWORD } from "../support/client.ts";
import { pairRows, range } from "../support/data.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const TASKS = ["code", "image", "text"];
const newProject = () => site.project({ "p.jsonl": pairRows(6, (place) => ({ task: TASKS[place % 3] })) });
const team = (project) => site.admin.get(`/api/projects/${project}/team`);
const memberOf = async (project, name) => (await team(project)).members.find((each) => each.name === name);
const invite = (project, body) => site.admin.post(`/api/projects/${project}/invites`, body);
const accept = async (client, { token }, account = {}) =>
  (await client.send("POST", "/api/invites/accept", { token, ...account })).status;
const patch = async (project, name, body) =>
  site.admin.send("PATCH", `/api/projects/${project}/members/${(await memberOf(project, name)).id}`, body);

test("tokens and the member command set someone's tasks, and a token without any leaves them", async () => {
  const project = await newProject();
  await site.cli("token", project, "ada", "--tasks", "Image, code");
  await site.cli("token", project, "ada");
  expect(await site.cli("member", project, "ADA")).toEqual({
    name: "ada",
    role: "annotator",
    tasks: ["code", "image"],
  });

  expect((await site.run("token", project, "bo", "--tasks", "imag")).stderr).toContain(
    "Its tasks are code, image, text",
  );
  expect(await memberOf(project, "bo")).toBeUndefined();

  expect((await patch(project, "ada", { tasks: ["text"], was: { tasks: null } })).status).toBe(409);
  expect((await patch(project, "ada", {})).status).toBe(400);
  expect((await patch(project, "ada", { tasks: ["text"], was: { tasks: ["image", "code"] } })).status).toBe(200);
  expect(await memberOf(project, "ada")).toMatchObject({ role: "annotator", tasks: ["text"] });
  const changed = await site.cli("member", project, "ada", "--all-tasks", "--role", "reviewer");
  expect(changed).toMatchObject({ role: "reviewer", tasks: null });
});

test("a link for three admits exactly three of six who arrive at once, with its tasks", async () => {
  const project = await newProject();
  const link = await site.cli("invite", project, "--uses", "3", "--tasks", "image");
  const first = await site.join(link.url, "first");
  expect(await accept(first, link)).toBe(200);
  expect((await team(project)).invites).toMatchObject([{ uses: 3, uses_left: 2, tasks: ["image"] }]);

  const others = await site.members(await site.project(), 5);
  const statuses = await Promise.all(others.map((each) => accept(each, link)));
  expect(statuses.sort()).toEqual([200, 200, 404, 404, 404]);
  const { members, invites } = await team(project);
  expect([members.filter(({ role }) => role === "annotator").map(({ tasks }) => tasks), invites]).toEqual([
    range(3).map(() => ["image"]),
    [],
  ]);
});

test("a link for many is not a lead's, and claims no imported labels", async () => {
  const project = await newProject();
  await expect(invite(project, { uses: 2, role: "lead" })).rejects.toThrow("admits one person only");
  await expect(invite(project, { uses: 2, name: "someone" })).rejects.toThrow("admits one person only");
  expect((await site.run("invite", project, "--uses", "0")).stderr).toContain("--uses");
});

test("a link neither widens a member's tasks nor gets them past a pause or a removal", async () => {
  const project = await newProject();
  const person = await site.join((await invite(project, { tasks: ["code"] })).url, "narrow");
  const [wide, reviewing] = [await invite(project, { uses: 5 }), await invite(project, { uses: 5, role: "reviewer" })];
  expect(await accept(person, wide)).toBe(200);
  await site.cli("annotator", project, "narrow", "pause");
  expect([await accept(person, wide), await accept(person, reviewing)]).toEqual([200, 403]);
  expect(await accept(person, wide, { name: "disguised", password: PASSWORD })).toBe(403);
  expect(await memberOf(project, "narrow")).toMatchObject({ role: "annotator", tasks: ["code"] });
  expect((await person.next(project)).state).toBe("paused");

  await patch(project, "narrow", { role: null });
  expect(await accept(person, wide)).toBe(403);
  expect((await team(project)).invites.map(({ uses_left }) => uses_left)).toEqual([5, 5]);
  expect(await accept(person, await invite(project, { tasks: ["text"] }))).toBe(200);
  expect((await person.next(project)).state).toBe("paused");
  expect(await accept(new Client(site.url), wide)).toBe(400);
});
