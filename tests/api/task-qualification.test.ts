import { expect, test } from "vitest";
import { goodSide, preferGood } from "../support/data.ts";
import { changeTasks, routedRows, routeOf, withTasks } from "../support/routing.ts";
import type { Site } from "../support/site.ts";
import { candidateRows, reasoningRows } from "../support/slates.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

/** Each of the three tasks has a practice pair, two test pairs, a hidden check and two pairs of real work. */
async function withTests(settings = {}) {
  const rows = routedRows("all", 18, ["image", "code", "text"]);
  const project = await site.project(
    { "pairs.jsonl": rows },
    { settings: { qualify: true, check_share: 0, ...settings } },
  );
  const { pairs } = await site.admin.get(`/api/projects/${project}/pairs`);
  for (const [place, { id, number }] of pairs.slice(0, 12).entries()) {
    const use = ["practice", "test", "test", "check"][Math.floor(place / 3)];
    const known = { use, winner: goodSide(id), explanation: "One is good." };
    await site.admin.ok("PUT", `/api/projects/${project}/pairs/${number}/known-answer`, { known });
  }
  return project;
}

/** Answers wrongly in the tasks `failing`. Returns what was given, sorted, and the last reply. */
async function work(project, person, failing = []) {
  const given = [];
  const reply = await person.labelAll(project, (assignment) => {
    const { task } = routeOf(assignment);
    given.push(`${task} ${assignment.round?.kind ?? "work"}`);
    return (failing.includes(task) ? -1 : 1) * preferGood(assignment);
  });
  return { given: given.sort(), reply };
}

const whole = (task) => ["practice", "test", "test", "work", "work"].map((kind) => `${task} ${kind}`);
const act = (project, id, action, task?) =>
  site.admin.post(`/api/projects/${project}/members/${id}/standing`, { action, task });

test("an expert meets practice, the test, checks and work of their own task only", async () => {
  const project = await withTests({ check_share: 0.5 });
  for (const name of ["one", "two", "three"]) {
    const { given, reply } = await work(project, await withTasks(site, project, `expert-${name}`, ["image"]));
    expect([...new Set(given)]).toEqual(["image practice", "image test", "image work"]);
    expect(reply).toMatchObject({ state: "finished", qualified: true, others_have_work: true });
  }
});

test("failing one task's test keeps someone from that task alone, until a lead admits them", async () => {
  const project = await withTests();
  const person = await withTasks(site, project, "generalist");
  const { given } = await work(project, person, ["code"]);
  expect(given).toEqual([...whole("code").slice(0, 3), ...whole("image"), ...whole("text")]);
  const { events } = await site.admin.get(`/api/projects/${project}/log`);
  expect(events.map(({ summary }) => summary)).toEqual(
    expect.arrayContaining([
      "generalist failed the test for code with 0 of 2 right",
      "generalist passed the test for image with 2 of 2 right",
    ]),
  );

  const id = await changeTasks(site, project, person, null);
  for (const action of ["pause", "admit"]) await act(project, id, action);
  expect((await work(project, person)).given).toEqual([]);
  await act(project, id, "admit");
  expect((await work(project, person)).given).toEqual(["code work", "code work"]);
});

test("failing every test gives no work, and ending the qualification gives all of it", async () => {
  const project = await withTests();
  const person = await withTasks(site, project, "careless", ["code", "text"]);
  expect((await work(project, person, ["code", "text"])).reply).toMatchObject({ state: "paused", paused_for: "test" });
  const partly = await withTasks(site, project, "partly", ["code", "text"]);
  await work(project, partly, ["code"]);

  await site.admin.ok("PATCH", `/api/projects/${project}`, { qualify: false });
  expect((await work(project, person)).given).toEqual(["code work", "code work", "text work", "text work"]);
  expect((await work(project, partly)).given).toEqual(["code work", "code work"]);
});

test("admitting someone for one failed task leaves the other closed, and does not end a pause", async () => {
  const project = await withTests();
  const person = await withTasks(site, project, "doubtful", ["code", "text"]);
  await work(project, person, ["code", "text"]);
  const { done } = await site.cli("annotator", project, person.name, "admit", "--task", "Code");
  expect(done).toBe("Admitted doubtful for the task Code");
  expect((await work(project, person)).given).toEqual(["code work", "code work"]);

  const id = await changeTasks(site, project, person, ["code", "text"]);
  await expect(act(project, id, "admit", "code")).rejects.toThrow(/409 .*no failed test/);
  await expect(act(project, id, "pause", "text")).rejects.toThrow(/400 .*only with admit/);
  await act(project, id, "pause");
  await act(project, id, "admit", "text");
  expect(await work(project, person)).toMatchObject({ given: [], reply: { state: "paused" } });
});

test("someone who gains a task takes its test, and not again the one that they passed", async () => {
  const project = await withTests();
  const person = await withTasks(site, project, "growing", ["image"]);
  expect((await work(project, person)).given).toEqual(whole("image"));
  await changeTasks(site, project, person, ["image", "text"]);
  expect((await work(project, person)).given).toEqual(whole("text"));
  await changeTasks(site, project, person, null);
  expect((await work(project, person, ["code"])).given).toEqual(whole("code").slice(0, 3));
  await changeTasks(site, project, person, ["code"]);
  expect((await work(project, person)).reply).toMatchObject({ state: "paused", paused_for: "test" });
});

test("a pair that is on screen goes back when its task is taken away", async () => {
  const project = await site.project({ "pairs.jsonl": routedRows("all", 4, ["image", "code"]) });
  const person = await withTasks(site, project, "moved", ["code"]);
  expect(routeOf((await person.next(project, "?ahead=1")).assignment).task).toBe("code");
  await changeTasks(site, project, person, ["image"]);
  expect((await work(project, person)).given).toEqual(["image work", "image work"]);
  expect(await person.get(`/api/projects/${project}/history`)).toMatchObject({ left: 0 });
});

test.each([
  ["ranking", candidateRows(4, 3)],
  ["grade", reasoningRows(4)],
])("a %s goes only to people with its task", async (kind, rows) => {
  const tasked = rows.map((row, place) => ({ ...row, task: place === 2 ? "rare" : "common" }));
  const project = await site.project({ "candidates.jsonl": tasked });
  await site.admin.post(`/api/projects/${project}/slates`, { kind });
  const person = await withTasks(site, project, `${kind}-expert`, ["rare"]);
  const { slates } = await person.next(project, "?ahead=3&slates=true");
  expect([...new Set(slates.map(({ prompt }) => prompt[0].text))]).toEqual([rows[2].prompt]);

  await person.post(`/api/assignments/${slates[0].id}/skip`);
  await changeTasks(site, project, person, ["common"]);
  const after = await person.post(`/api/assignments/${slates[0].id}/unskip?ahead=3&slates=true`);
  expect(after.slates.length).toBeGreaterThan(0);
  expect(after.slates.map(({ prompt }) => prompt[0].text)).not.toContain(rows[2].prompt);
});
