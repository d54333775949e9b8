import { expect, test } from "vitest";
import { addDays, DAY_MS, dayAt } from "../../shared/dates.ts";
import { groupBy } from "../../shared/group.ts";
import { labelRows, preferGood, range, verdictRows } from "../support/data.ts";
import { changeTasks, importBatch, routedRows, routeOf, setBatch, withTasks } from "../support/routing.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const rows = (batch, count) => routedRows(batch, count, ["text"]);
const listOf = (project) => site.admin.get(`/api/projects/${project}/batches`);
const batchOf = async (project, name) => (await listOf(project)).batches.find((batch) => batch.name === name);
const send = (method, project, path, body?) => site.admin.send(method, `/api/projects/${project}/${path}`, body);
const exported = (project, format, query) => site.admin.export(project, `${format}?${query}`);
const team = (project, count) => Promise.all(range(count).map((n) => withTasks(site, project, `${project}-${n}`)));

/** Labels until the queue is empty, and returns the pairs' ids. */
async function work(project, person) {
  const given = [];
  await person.labelAll(project, (assignment) => given.push(routeOf(assignment).id) && preferGood(assignment));
  return given;
}

const pairsWhere = async (project, condition) =>
  (
    await site.query(`select external_id from pairs join projects on projects.id = project_id
      where projects.name = '${project}' and ${condition} order by pairs.id`)
  ).map(({ external_id }) => external_id);

test("pairs arrive held, a pilot opens exactly its number, and --open gives the rest", async () => {
  const project = await site.project();
  expect(await site.cli("batch", project, "Week 2", "--create", "--hold")).toMatchObject({ state: "held", pairs: 0 });
  const { stdout } = await site.run("import", project, site.write("w2.jsonl", rows("w2", 12)), "--batch", "week 2");
  expect(stdout).toContain("12 pairs joined the batch Week 2, which is held.");
  const [first, second] = await team(project, 2);
  expect(await work(project, first)).toEqual([]);

  const pilot = await site.cli("batch", project, "week 2", "--limit", "4");
  expect(pilot).toMatchObject({ state: "pilot", held: false, labels_left: 36, labels_open: 12 });
  const piloted = await work(project, first);
  expect(piloted).toHaveLength(4);
  expect((await work(project, second)).sort()).toEqual(piloted.toSorted());

  const open = await site.cli("batch", project, "week 2", "--open");
  expect(open).toMatchObject({ state: "open", limit: null, labels: 8, labels_left: 28, labels_open: 28 });
  expect(await work(project, first)).toHaveLength(8);
  expect((await site.run("batches", project)).stdout).toMatch(/Week 2 +0 +open +12 +16 +20 /);
});

test("a coverage gives exactly its share several labels, and ending it asks for the rest", async () => {
  const project = await site.project();
  await importBatch(site, project, "wide", rows("wide", 20));
  const set = await site.cli("batch", project, "wide", "--coverage", "35%", "--labels-per-pair", "2");
  expect(set).toMatchObject({ coverage: 0.35, labels_left: 27 });
  for (const person of await team(project, 3)) await work(project, person);
  const counts = [...groupBy(await site.admin.export(project, "labels"), ({ pair_id }) => pair_id).values()];
  expect(counts.map(({ length }) => length).sort()).toEqual([...Array(13).fill(1), ...Array(7).fill(2)]);
  expect(await batchOf(project, "wide")).toMatchObject({ state: "finished", labels: 27, gold: 7 });

  const undone = await site.cli("batch", project, "wide", "--coverage", "none", "--labels-per-pair", "none");
  expect(undone).toMatchObject({ coverage: 1, labels_per_pair: null, labels_left: 33, gold: 0 });
});

test("a calibration round waits for every active annotator within their tasks, also one who joins later", async () => {
  const project = await site.project({}, { settings: { labels_per_pair: 2 } });
  await importBatch(site, project, "round", routedRows("round", 6, ["text", "text", "code"]), { everyone: true });
  const [first, second, coder, paused] = await team(project, 4);
  await changeTasks(site, project, coder, ["code"]);
  await site.cli("annotator", project, paused.name, "pause");
  await site.member(project, "lead");
  expect((await batchOf(project, "round")).labels_left).toBe(14);

  for (const person of [first, second]) expect(await work(project, person)).toHaveLength(6);
  expect(await batchOf(project, "round")).toMatchObject({
    state: "open",
    labels_left: 2,
    annotators: [
      { name: first.name, pairs: 6, labelled: 6 },
      { name: second.name, pairs: 6, labelled: 6 },
      { name: coder.name, pairs: 2, labelled: 0 },
    ],
  });
  expect(await site.admin.report(project, "progress?batch=round")).toMatchObject({ labels_left: 2, pairs_left: 2 });
  expect(await work(project, coder)).toHaveLength(2);
  expect(await batchOf(project, "round")).toMatchObject({ state: "finished", labels: 14, labels_left: 0 });

  const late = await withTasks(site, project, "late");
  expect(await batchOf(project, "round")).toMatchObject({ state: "open", labels_left: 6 });
  expect(await site.cli("batch", project, "round", "--no-everyone")).toMatchObject({
    labels_left: 0,
    annotators: null,
  });
  expect(await work(project, late)).toEqual([]);
});

test("the command refuses what is unclear, and changes nothing", async () => {
  const project = await site.project();
  await importBatch(site, project, "one", rows("one", 2));
  await importBatch(site, project, "two", rows("two", 2), { coverage: 0.5 });
  const before = await listOf(project);
  for (const [args, words] of [
    [["three", "--hold"], 'no batch named "three". It has one, two. To make it, add --create.'],
    [["one", "--hold", "--open"], "cannot be used with"],
    [["one", "--hold", "--limit", "3"], "Give one of them"],
    [["one", "--coverage", "20"], "as 20% or as 0.2"],
    [["one", "--due", "3/4/2027"], "3 April 2027 or 4 March 2027"],
    [["one", "--everyone", "--coverage", "0.5"], "cannot have a coverage"],
    [["two", "--labels-per-pair", "1"], "A coverage needs at least 2 labels"],
    [["one", "--rename", "TWO"], "already has a batch"],
    [["one", "--dissolve", "--priority", "2"], "no other option"],
  ]) {
    const { code, stderr } = await site.run("batch", project, ...args);
    expect([code, stderr]).toEqual([1, expect.stringContaining(words)]);
  }
  expect(await listOf(project)).toEqual(before);
});

test("a batch is renamed, dated and dissolved, and a stale change is refused", async () => {
  const project = await site.project();
  await importBatch(site, project, "one", rows("one", 3), { held: true, labels_per_pair: 5 });
  const changed = await site.cli(
    "batch",
    project,
    "one",
    "--rename",
    "a/b?",
    "--due",
    "31 Jan 2099",
    "--priority",
    "-2",
  );
  expect(changed).toMatchObject({ name: "a/b?", due: "2099-01-31", priority: -2, held: true });
  const path = `batches/${encodeURIComponent("a/b?")}`;
  expect((await send("PATCH", project, path, { priority: 4, was: { priority: 0 } })).status).toBe(409);
  expect((await send("PATCH", project, path, { due: null, was: { due: "2099-01-31" } })).body.due).toBeNull();
  expect((await send("PATCH", project, path, { hold: false })).status).toBe(400);
  expect((await send("POST", project, "batches", { name: "A/B?", priority: 9 })).status).toBe(409);
  expect(await site.cli("batch", project, "a/b?")).toMatchObject({ priority: -2, due: null });

  await site.cli("batch", project, "a/b?", "--dissolve");
  expect(await listOf(project)).toMatchObject({ batches: [], unbatched: { pairs: 3, labels_left: 9 } });
  expect(await work(project, await withTasks(site, project, "simulated"))).toHaveLength(3);
});

test("the forecast counts the work that goes first, a share of the same priority, and who can label it", async () => {
  const project = await site.project({}, { settings: { labels_per_pair: 1 } });
  await importBatch(site, project, "done", rows("done", 20), { due: "2020-01-01" });
  const person = await withTasks(site, project, "simulated-pace");
  await work(project, person);
  const inDays = (days) => addDays(dayAt(Date.now()), days);
  await importBatch(site, project, "urgent", rows("urgent", 10), { priority: 2, due: inDays(2) });
  await importBatch(site, project, "small", rows("small", 4), { due: inDays(1) });
  await importBatch(site, project, "large", rows("large", 20));
  await importBatch(site, project, "held", rows("held", 50), { priority: 9, held: true, due: inDays(-3) });
  expect(await batchOf(project, "urgent")).toMatchObject({ expected_finish: null, days_late: null });

  await site.query(`update assignments set labelled_at = ${Date.now() - 2 * DAY_MS}
    where member_id in (select id from members where name = '${person.name}')`);
  const { batches, labels_per_day } = await listOf(project);
  expect(labels_per_day).toBeCloseTo(10, 1);
  const days = ({ expected_finish }) => expected_finish && Number(((expected_finish - Date.now()) / DAY_MS).toFixed(1));
  // "small" waits for 10 urgent labels, its own 4, and four fifths of the 20 that are shuffled with it.
  expect(batches.map((batch) => [batch.name, days(batch), batch.days_late])).toEqual([
    ["held", null, 3],
    ["urgent", 1, 0],
    ["done", null, null],
    ["small", 3, 2],
    ["large", 3.4, null],
  ]);
  expect(days(await site.admin.report(project, "progress?batch=small"))).toBe(3);
  const { stdout } = await site.run("batches", project);
  for (const words of ["overdue by 3 days: held", "on time: done by about", "late by about 2 days"])
    expect(stdout).toContain(words);

  await importBatch(site, project, "code", routedRows("code", 2, ["code"]), { due: inDays(99) });
  await setBatch(site, project, "done", { labels_per_pair: 2 });
  await changeTasks(site, project, person, ["text"]);
  const list = await listOf(project);
  expect(list.short_tasks).toEqual(["code", "text"]);
  expect(list.batches.filter(({ stalled }) => stalled)).toMatchObject([
    { name: "done", expected_finish: null },
    { name: "code", expected_finish: null, days_late: null },
  ]);
});

test("only an import's new pairs join, and a file without pairs cannot name a batch", async () => {
  const project = await site.project({ "p.jsonl": rows("all", 3) });
  const files = { "p.jsonl": rows("all", 5) };
  const dry = await site.admin.import(project, files, { batch: "new", dry_run: true });
  expect([dry.body.batch.pairs, (await listOf(project)).batches]).toEqual([2, []]);
  const { body } = await site.admin.import(project, files, { batch: "new" });
  expect(body.batch).toEqual({ name: "new", pairs: 2, created: true, held: false, others_stayed: true });
  const again = await site.admin.import(project, files, { batch: "other" });
  expect(again.body.batch).toMatchObject({ pairs: 0, created: false, others_stayed: true });
  const labels = await site.admin.import(project, { "l.jsonl": labelRows("all-0", [1]) }, { batch: "new" });
  expect(labels.body.error.message).toContain("--batch has no effect");
  expect(await listOf(project)).toMatchObject({ batches: [{ name: "new", pairs: 2 }], unbatched: { pairs: 3 } });
});

test("undoing an import removes the batch that it made, and gives an earlier batch its draws back", async () => {
  const project = await site.project();
  await importBatch(site, project, "kept", rows("kept", 20), { coverage: 0.25, limit: 8 });
  const draws = async () => [await pairsWhere(project, "not single"), await pairsWhere(project, "not on_hold")];
  const [list, drawn] = [await listOf(project), await draws()];
  expect(drawn.map(({ length }) => length)).toEqual([5, 8]);

  await importBatch(site, project, "kept", rows("more", 60));
  expect((await draws()).map(({ length }) => length)).toEqual([20, 8]);
  await site.cli("undo-import", project);
  expect([await listOf(project), await draws()]).toEqual([list, drawn]);

  await importBatch(site, project, "made", rows("made", 4));
  await site.cli("undo-import", project);
  expect(await listOf(project)).toEqual(list);
});

test("a pairing's pairs join a batch on its terms, and undoing it takes them out", async () => {
  const responses = range(2).flatMap((n) =>
    ["x", "y", "z"].map((model) => ({ prompt: `Question ${n}`, model, response: `${model} ${n}` })),
  );
  const project = await site.project({ "r.jsonl": responses });
  await site.cli("pair", project, "--models", "x,y");
  await send("POST", project, "batches", { name: "rest", labels_per_pair: 5, coverage: 0.5 });
  const made = await site.cli("pair", project, "--batch", "rest");
  expect(made).toMatchObject({ pairs: 4, labels: 12, batch: { name: "rest", pairs: 4, others_stayed: true } });
  expect(await listOf(project)).toMatchObject({ batches: [{ pairs: 4, labels_left: 12 }], unbatched: { pairs: 2 } });
  await site.cli("undo-pair", project);
  expect(await listOf(project)).toMatchObject({ batches: [{ pairs: 0, state: "empty" }], unbatched: { pairs: 2 } });
});

test("a selection becomes a batch only at the count that was seen, and the pilot that it leaves fills up", async () => {
  const project = await site.project();
  await importBatch(site, project, "old", routedRows("old", 20, ["text", "code"]), { limit: 8 });
  const move = (filter, count) => send("POST", project, "batches", { name: "code", selection: { filter, count } });
  const stale = await move({ task: "code" }, 9);
  expect([stale.status, stale.body.error.message]).toEqual([409, expect.stringContaining("9 pairs to 10 pairs")]);
  expect((await move({ tasks: "code" }, 20)).status).toBe(400);
  expect((await listOf(project)).batches).toHaveLength(1);

  expect((await move({ task: "code" }, 10)).body.added).toBe(10);
  expect((await move({ task: "code" }, 10)).body.added).toBe(0);
  expect((await listOf(project)).batches).toMatchObject([
    { name: "old", pairs: 10, labels_open: 24 },
    { name: "code", pairs: 10, labels_open: 30 },
  ]);
  const { pairs, total } = (await send("GET", project, "pairs?batch=CODE")).body;
  expect([total, new Set(pairs.map(({ task }) => task))]).toEqual([10, new Set(["code"])]);
  expect((await send("GET", project, `pairs/${pairs[0].number}`)).body.batch).toEqual({ name: "code", held: false });
  const left = (await send("GET", project, "pairs?batch=old")).body.pairs;
  expect(left.filter(({ batch }) => batch.name === "old" && batch.held)).toHaveLength(2);
  expect((await send("GET", project, "pairs?unbatched=yes")).body.total).toBe(0);
  expect((await send("GET", project, "pairs?batch=nothing")).status).toBe(404);
});

test("an export goes by batch in the formats where that has a meaning", async () => {
  const project = await site.project();
  for (const batch of ["in", "out"]) {
    const own = routedRows(batch, 2, ["text", "code"]);
    const files = {
      "p.jsonl": own,
      "l.jsonl": own.flatMap(({ id }) => labelRows(id, [2, 2, 2])),
      "v.jsonl": own.flatMap(({ id }) => verdictRows(id, { judge: "a" })),
    };
    await site.admin.import(project, files, { batch });
  }
  for (const [format, count] of Object.entries({ gold: 2, pairs: 2, labels: 6, "label-history": 6, verdicts: 4 })) {
    const ids = (await exported(project, format, "batch=in")).map((row) => (row.pair_id ?? row.id).split("-")[0]);
    expect(ids).toEqual(Array(count).fill("in"));
  }
  expect(await exported(project, "gold", "batch=in&task=code")).toMatchObject([{ id: "in-1" }]);
  expect((await site.cli("export", project, "--format", "kto", "--batch", "out", "--out", "k.csv")).rows).toBe(4);
  for (const [query, words] of Object.entries({
    "prompts?batch=in": "--batch is for the formats gold",
    "gold?batch=other": "It has in, out.",
    "gold?batch=in&release=v1": "does not record batches",
  }))
    expect((await send("GET", project, `exports/${query}`)).body.error.message).toContain(words);
});

test("an archive keeps every batch with its settings and its draws", async () => {
  const project = await site.project({ "p.jsonl": rows("loose", 2) });
  await importBatch(site, project, "pilot", rows("pilot", 10), {
    priority: 3,
    limit: 4,
    coverage: 0.5,
    due: "2099-01-01",
  });
  await importBatch(site, project, "round", rows("round", 3), { everyone: true, held: true, labels_per_pair: 2 });
  await site.cli("archive", project, "--out", "batches.zip");
  await site.cli("unarchive", "batches.zip", "--name", "copy");
  expect(await listOf("copy")).toEqual(await listOf(project));

  const given = await work("copy", await withTasks(site, "copy", "simulated-copy"));
  expect(given.slice(0, 4).sort()).toEqual(await pairsWhere(project, "priority = 3 and not on_hold"));
  expect(given.slice(4).sort()).toEqual(["loose-0", "loose-1"]);
  await setBatch(site, "copy", "round", { held: false });
  expect((await batchOf(project, "round")).held).toBe(true);
});
