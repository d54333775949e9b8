import { expect, test } from "vitest";
import { groupBy } from "../../shared/group.ts";
import { makeLink, WorkerBrowser } from "../support/crowd-links.ts";
import { preferGood, range } from "../support/data.ts";
import { seeded } from "../support/random.ts";
import { changeTasks, importBatch, routedRows, routeOf, setBatch, withTasks } from "../support/routing.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const TASKS = ["text", "code", "image", "maths"];

/** Labels until the queue is empty, and returns where each pair was from. */
async function work(project, person, most = Number.POSITIVE_INFINITY) {
  const given = [];
  let { assignment } = await person.next(project);
  while (assignment && given.length < most) {
    given.push(routeOf(assignment));
    ({ assignment } = await person.label(assignment, preferGood(assignment)));
  }
  return given;
}

test("200 simulated people at once get only their tasks and the urgent batch first, and every pair ends with its count", async () => {
  const project = await site.project();
  await importBatch(site, project, "backlog", routedRows("backlog", 200, TASKS), { priority: -1, coverage: 0.25 });
  await importBatch(site, project, "usual", routedRows("usual", 160, TASKS));
  await importBatch(site, project, "urgent", routedRows("urgent", 120, TASKS), { priority: 5, labels_per_pair: 5 });
  const tasksOf = (place) =>
    place % 10 === 0 ? undefined : [...new Set([TASKS[place % 4], TASKS[Math.floor(place / 50)]])];
  const people = [];
  for (const place of range(200)) people.push(await withTasks(site, project, `simulated-${place}`, tasksOf(place)));

  // Everyone arrives before anyone answers. Otherwise the first could finish the urgent batch before the last came.
  await Promise.all(people.map((person) => person.next(project)));
  const given = await Promise.all(people.map((person) => work(project, person)));

  const order = ["urgent", "usual", "backlog"];
  for (const [place, own] of given.entries()) {
    expect(own.filter(({ task }) => !(people[place].tasks ?? TASKS).includes(task))).toEqual([]);
    const ranks = own.map(({ batch }) => order.indexOf(batch));
    expect(ranks).toEqual(ranks.toSorted());
  }
  expect(given.filter((own) => own[0]?.batch === "urgent")).toHaveLength(200);

  const labels = groupBy(await site.admin.export(project, "labels"), ({ pair_id }) => pair_id);
  const counts = {};
  for (const [id, own] of labels) {
    expect(new Set(own.map(({ annotator }) => annotator)).size).toBe(own.length);
    const key = `${id.split("-")[0]} with ${own.length}`;
    counts[key] = (counts[key] ?? 0) + 1;
  }
  expect(counts).toEqual({ "urgent with 5": 120, "usual with 3": 160, "backlog with 3": 50, "backlog with 1": 150 });
  expect(await site.admin.report(project, "gold")).toMatchObject({ gold: 330, single: 150, pending: 0 });
  expect((await site.cli("batches", project)).batches).toMatchObject([
    { name: "urgent", pairs: 120, labels: 600, labels_left: 0 },
    { name: "usual", pairs: 160, labels: 480, labels_left: 0 },
    { name: "backlog", pairs: 200, labels: 300, labels_left: 0 },
  ]);
}, 240_000);

test("a batch that is made urgent comes before pairs that others have started", async () => {
  const project = await site.project();
  await importBatch(site, project, "usual", routedRows("usual", 40, ["text"]));
  const [first, second] = await site.members(project, 2);
  await work(project, first, 20);
  await importBatch(site, project, "urgent", routedRows("urgent", 6, ["text"]), { priority: 1 });
  const batches = (await work(project, second, 8)).map(({ batch }) => batch);
  expect(batches).toEqual([...Array(6).fill("urgent"), "usual", "usual"]);
});

test("batches of one priority are one shuffle, which is the same for people with some tasks", async () => {
  const project = await site.project({}, { settings: { labels_per_pair: 2 } });
  for (const batch of ["early", "late"]) await importBatch(site, project, batch, routedRows(batch, 30, TASKS));
  const some = await work(project, await withTasks(site, project, "some", ["text", "code"]));
  const sources = new Set(some.slice(0, 12).map(({ batch }) => batch));
  expect([sources.size, new Set(some.slice(0, 12).map(({ task }) => task)).size]).toEqual([2, 2]);
  expect(some).toHaveLength(32);
});

test.each([1, 2])(
  "after any changes, the next pair has the highest priority that is left for that person (seed %i)",
  async (seed) => {
    const random = seeded(seed);
    const anyOf = (items) => items[Math.floor(random.next() * items.length)];
    const batches = ["a", "b", "c", "d"];
    const project = await site.project();
    for (const [priority, batch] of batches.entries())
      await importBatch(site, project, batch, routedRows(batch, 12, TASKS), { priority: priority - 1 });
    const people = [];
    for (const [place, tasks] of [undefined, ["text"], ["code", "image"], undefined].entries())
      people.push(await withTasks(site, project, `simulated-${seed}-${place}`, tasks));

    const waitingFor = async ({ name, tasks }) =>
      (
        await site.query(`select pairs.external_id as id, prompts.task, work_batches.priority
        from pairs join projects on projects.id = pairs.project_id join prompts on prompts.id = pairs.prompt_id
        join work_batches on work_batches.id = pairs.work_batch_id
        where projects.name = '${project}' and not work_batches.held
        and (select count(*) from assignments where pair_id = pairs.id and state in ('held', 'done')) < 3
        and not exists (select 1 from assignments join members on members.id = member_id
          where pair_id = pairs.id and members.name = '${name}' and state <> 'released')`)
      ).filter(({ task }) => tasks?.includes(task) ?? true);

    const holding = new Map();
    let given = 0;
    for (const _ of range(130)) {
      const [person, lot] = [anyOf(people), random.next()];
      if (lot < 0.1) await setBatch(site, project, anyOf(batches), { priority: anyOf([-1, 0, 0, 2, 7]) });
      else if (lot < 0.14) await setBatch(site, project, anyOf(batches), { held: random.next() < 0.5 });
      else if (lot < 0.18) await changeTasks(site, project, person, anyOf([null, ["maths"], ["text", "image"]]));
      else if (lot < 0.22) await person.post(`/api/projects/${project}/revisit-skipped`);
      else {
        const held = holding.get(person);
        const [lease] = held ? await site.query(`select state from assignments where token = '${held.id}'`) : [];
        const waiting = (await waitingFor(person)).filter(
          ({ id }) => lease?.state !== "held" || id !== routeOf(held).id,
        );
        const { assignment } = await (lease?.state !== "held"
          ? person.next(project)
          : lot < 0.35
            ? person.post(`/api/assignments/${held.id}/skip`)
            : person.label(held, 1));
        holding.set(person, assignment);
        const top = Math.max(...waiting.map(({ priority }) => Number(priority)));
        const allowed = waiting.filter(({ priority }) => Number(priority) === top).map(({ id }) => id);
        if (allowed.length === 0) expect(assignment).toBeNull();
        else expect(allowed).toContain(assignment && routeOf(assignment).id);
        given += Number(allowed.length > 0);
      }
    }
    expect(given).toBeGreaterThan(40);
  },
);

test("tasks that are typed before the import take its letter case, for members, invitations and crowd links", async () => {
  const project = await site.project();
  const early = await withTasks(site, project, "early", ["CODE", "later"]);
  await site.cli("invite", project, "--tasks", "Code", "--tasks", "Maths");
  const link = await makeLink(site, project, { tasks: ["Maths"] });
  expect(await work(project, early)).toEqual([]);
  await importBatch(site, project, "first", routedRows("first", 4, TASKS));

  expect(await work(project, early)).toMatchObject([{ task: "code" }]);
  expect(await work(project, await new WorkerBrowser(site, "w1").enter(link))).toMatchObject([{ task: "maths" }]);
  const { members, invites } = await site.admin.get(`/api/projects/${project}/team`);
  expect(members.find(({ name }) => name === "early").tasks).toEqual(["code", "later"]);
  expect(invites).toMatchObject([{ tasks: ["code", "maths"] }]);
  await expect(site.cli("invite", project, "--tasks", " ")).rejects.toThrow("Name at least one task");
});

test("the command gives a rubric to a task that is typed in another letter case", async () => {
  const project = await site.project({ "p.jsonl": routedRows("all", 1, ["code"]) });
  await site.cli("project", project, "--rubric", "reasoning", "--task", "Code");
  const person = await withTasks(site, project, "reasoner");
  const { rubric_id } = (await person.next(project)).assignment;
  expect(await person.get(`/api/projects/${project}/rubrics/${rubric_id}`)).toMatchObject({ name: "reasoning" });
});

test("a corrected task moves a started pair to that task's people", async () => {
  const rows = routedRows("all", 2, ["text", "code"]);
  const project = await site.project({ "pairs.jsonl": rows });
  const [writer, coder] = [
    await withTasks(site, project, "writer", ["text"]),
    await withTasks(site, project, "coder", ["code"]),
  ];
  await work(project, await site.member(project));
  expect((await work(project, coder)).map(({ id }) => id)).toEqual(["all-1"]);

  const { status } = await site.admin.import(
    project,
    { "pairs.jsonl": [{ ...rows[0], task: "code" }] },
    { update: true },
  );
  expect(status).toBe(200);
  expect((await work(project, coder)).map(({ id }) => id)).toEqual(["all-0"]);
  expect(await work(project, writer)).toEqual([]);
});
