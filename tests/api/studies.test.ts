import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { groupBy } from "../../shared/group.ts";
import { pairRows, preferGood, range, verdictRows } from "../support/data.ts";
import { importBatch, setBatch, withTasks } from "../support/routing.ts";
import { asYaml } from "../support/rubrics.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const MODELS = ["new", "old"];
const send = (project, path, body?, method = "POST") =>
  site.admin.send(method, `/api/projects/${project}/${path}`, body);
const start = (project, request = {}) =>
  site.admin.post(`/api/projects/${project}/studies`, { name: "s", models: MODELS, ...request });
const reportOf = (project, name = "s") => site.admin.report(project, `study?name=${name}`);
const summaryOf = (project) => site.admin.get(`/api/projects/${project}/summary`);
const batchOf = async (project, name = "s") =>
  (await site.admin.get(`/api/projects/${project}/batches`)).batches.find((batch) => batch.name === name);
const team = (project, count) => Promise.all(range(count).map((n) => withTasks(site, project, `${project}-${n}`)));
const logged = async (project, type) =>
  (await site.admin.get(`/api/projects/${project}/log`)).events.filter((event) => event.type === type);

/** The model "new" has the good response in so many of every ten pairs, and is A in every other one. */
const duels = (count, ofTen, more = (_index) => ({})) =>
  pairRows(count, (index) => {
    const [good, poor] = Math.floor(index / 2) % 10 < ofTen ? MODELS : MODELS.toReversed();
    return { model_a: index % 2 ? poor : good, model_b: index % 2 ? good : poor, ...more(index) };
  });
const votesFor = (rows, annotator = "rater") =>
  rows.map(({ id, response_a }) => ({ pair_id: id, annotator, rating: response_a.startsWith("Good") ? -2 : 2 }));

/** Simulated annotators take turns until none has work, or they have given `most` labels. Returns what they were shown. */
async function work(project, people, most = Number.POSITIVE_INFINITY, more = (_assignment) => ({})) {
  const shown = [];
  const holding = new Map();
  for (let turn = 0, idle = 0; idle < people.length && shown.length < most; turn++) {
    const person = people[turn % people.length];
    const assignment = holding.get(person) ?? (await person.next(project)).assignment;
    idle = assignment ? 0 : idle + 1;
    if (!assignment) continue;
    shown.push(assignment.prompt[0].text);
    holding.set(person, (await person.label(assignment, preferGood(assignment), more(assignment))).assignment);
  }
  return shown;
}

test("an unwatched study stops its own queue, an exclusion reopens it, and ending it gives its pairs back", async () => {
  const project = await site.project({}, { settings: { adaptive: true } });
  const rows = duels(300, 9, (index) => ({ category: index % 3 ? "chat" : "code" }));
  await importBatch(site, project, "later", rows, { held: true });
  const plan = await site.cli("study", project, "s", "--models", "NEW,Old", "--dry-run");
  expect(plan).toMatchObject({ compared: MODELS, pairs: 300, at_most: { labels: 330 }, pace_measured: false });
  expect(plan.notes).toEqual(["It takes 300 pairs from the batch later, although that is held."]);
  expect(await batchOf(project)).toBeUndefined();

  await start(project);
  expect(await batchOf(project)).toMatchObject({ priority: 1, labels_left: 330, study: "open" });
  const people = await team(project, 3);
  const shown = await work(project, people);
  expect(shown.length).toBeGreaterThanOrEqual(30);
  expect(shown.length).toBeLessThan(70);
  expect(new Set([...groupBy(shown, String).values()].map(({ length }) => length))).toEqual(new Set([1, 2]));
  expect(people.flatMap(({ received }) => received).join()).not.toMatch(/study|"new"|"old"/i);
  expect(await logged(project, "study_stopped")).toHaveLength(1);

  const report = await reportOf(project);
  expect(report).toMatchObject({ state: "decided", winner: "new", labels: shown.length, labels_to_go: 0 });
  expect(report.estimate.low).toBeGreaterThan(0.5);
  expect(report.history.at(-1)).toEqual(report.estimate);
  expect(report.by_category.map(({ name }) => name)).toEqual(["chat", "code"]);
  expect((await summaryOf(project)).labels_left).toBe(0);
  expect((await site.admin.report(project, "agreement")).agreement_with_ties.value).toBe(1);
  const { stdout } = await site.run("report", project, "study", "--name", "S");
  expect(stdout).toMatch(/new beats old, \d+% \(\d+ to \d+\); you can stop/);
  const table = parse(await site.admin.report(project, "study/csv?name=s&table=labels"), { bom: true, columns: true });
  expect(table).toHaveLength(report.decision.labels);
  expect(table[0]).toMatchObject({ annotator: people[0].name, draw_probability: "1", lost: "" });

  const exclude = async (excluded) => {
    for (const { name } of people.slice(1)) await send(project, "exclusions", { annotator: name, excluded });
  };
  await exclude(true);
  // The server notices by itself.
  await expect.poll(async () => (await batchOf(project)).labels_left, { timeout: 20_000 }).toBeGreaterThan(250);
  const undone = await reportOf(project);
  expect(undone).toMatchObject({ state: "running", winner: null });
  expect(undone.decision.undone).toContain(`${people[1].name} was excluded`);
  await exclude(false);
  expect(await reportOf(project)).toMatchObject({ state: "decided", decision: report.decision });
  expect((await batchOf(project)).labels_left).toBe(0);

  const unlabelled = 300 - new Set(shown).size;
  expect(await site.cli("study", project, "s", "--end")).toEqual({ pairs: unlabelled });
  expect(await batchOf(project, "later")).toMatchObject({ pairs: unlabelled, labels_left: 2 * unlabelled, held: true });
  await site.cli("batch", project, "s", "--dissolve");
  expect(await reportOf(project)).toMatchObject({ state: "decided", ended: true, labels: shown.length });
});

test("it makes the pairs that it draws, keeps to its most labels, and goes on when it is allowed more", async () => {
  const candidates = range(80).map((index) => ({
    prompt: `Question ${index}`,
    responses: [...MODELS, "other"].map((model, at) => ({
      model,
      content: `${(index + at) % 2 ? "Good" : "Poor"} ${at}`,
    })),
  }));
  const criteria = [{ key: "clarity", title: "Clarity", question: "Is it clear?", scores: { 1: "No.", 2: "Yes." } }];
  const rubric = asYaml({ name: "clear", version: 1, title: "Clear", guidance: "Prefer the good one.", criteria });
  const project = await site.project({ "c.jsonl": candidates }, { rubric });
  expect(await start(project, { max_labels: 22 })).toMatchObject({ pairs: 20, new_pairs: 20, population: 80 });
  expect((await site.run("undo-import", project)).stderr).toContain("latest change");
  const people = await team(project, 2);
  const clearer = (pane) => (pane[0].text.endsWith("0") ? 2 : 1);
  const scores = ({ left, right }) => ({ criteria: { clarity: { left: clearer(left), right: clearer(right) } } });
  const first = await work(project, people, undefined, scores);
  expect(new Set(first).size).toBe(20);
  expect(first.length).toBeLessThanOrEqual(22);
  expect(await reportOf(project)).toMatchObject({ state: "exhausted", labels: first.length, labels_available: 0 });

  await start(project, { max_labels: 22 });
  await start(project);
  expect(await logged(project, "study_extended")).toEqual([]);
  for (const other of [
    { models: ["old", "new"] },
    { margin: 0.1 },
    { only_new: true },
    { models: undefined, rank: true },
  ])
    expect((await send(project, "studies", { name: "s", models: MODELS, ...other })).status).toBe(409);

  expect((await start(project, { max_labels: 50 })).pace_measured).toBe(true);
  expect((await reportOf(project)).state).toBe("running");
  const given = first.length + (await work(project, people, undefined, scores)).length;
  expect(given).toBeGreaterThan(45);
  expect(given).toBeLessThanOrEqual(50);
  expect((await reportOf(project)).by_criterion).toMatchObject([
    { name: "Clarity", estimate: { value: 1 }, moved: true },
  ]);
  // What an excluded person gave has been paid for.
  await send(project, "exclusions", { annotator: people[0].name });
  await reportOf(project);
  expect((await summaryOf(project)).labels_left).toBeLessThanOrEqual(50 - given);
});

test("labels that are a fair sample decide at once and change no gold, until their import is undone", async () => {
  const rows = duels(240, 8);
  const project = await site.project({ "p.jsonl": rows });
  const labelled = rows.filter((_, index) => index % 3 === 0);
  await site.admin.import(project, { "l.jsonl": ["x", "y", "z"].flatMap((name) => votesFor(labelled, name)) });
  const before = await summaryOf(project);
  expect(await start(project)).toMatchObject({ labels: 0, existing_labels: 240, at_most: { labels: 0 } });
  const report = await reportOf(project);
  expect(report).toMatchObject({ state: "decided", labels: 240, existing_labels: 240, estimate: { value: 0.8 } });
  expect(await summaryOf(project)).toEqual(before);
  expect((await site.admin.get(`/api/projects/${project}/pairs?study=S&set=labelled`)).total).toBe(80);

  await site.cli("undo-import", project);
  const undone = await reportOf(project);
  expect(undone).toMatchObject({ state: "running", labels: 0, labels_available: 256 });
  expect(undone.decision.undone).toBe("It lost 240 of the 240 labels that decided it, because an import was undone.");
  await site.cli("undo-import", project);
  expect(await reportOf(project)).toMatchObject({ state: "exhausted", labels: 0 });
  await site.cli("archive", project, "--out", `${project}.zip`);
});

test("labels that are no fair sample count only as the draw reaches them", async () => {
  const rows = duels(200, 5, (index) => ({ category: Math.floor(index / 2) % 10 < 3 ? "easy wins" : "rest" }));
  const labels = votesFor(rows.filter(({ category }) => category === "easy wins"));
  const project = await site.project({ "p.jsonl": rows, "l.jsonl": labels });
  const plan = await start(project, { margin: 0.2 });
  expect(plan.notes[0]).toContain("uneven by category");
  expect((await reportOf(project)).labels).toBeLessThan(10);
  const { length } = await work(project, await team(project, 1), 30);
  const report = await reportOf(project);
  expect(report.labels).toBe(length + report.existing_labels);
  expect(report.existing_labels).toBeGreaterThan(3);
  expect(report.existing_labels).toBeLessThan(30);
});

test("a ranking starts from labels against a reference, although the other models have not met", async () => {
  const rows = range(40).flatMap((index) =>
    ["x", "y"].map((model) => ({
      id: `${model}${index}`,
      prompt: `Question ${index}`,
      model_a: "reference",
      model_b: model,
      response_a: `Good answer ${index}`,
      response_b: `Poor answer by ${model}`,
    })),
  );
  const project = await site.project({ "p.jsonl": rows, "l.jsonl": votesFor(rows) });
  const plan = await start(project, { models: undefined, rank: true, dry_run: true });
  expect(plan).toMatchObject({ population: 120, new_pairs: 40, existing_labels: 80 });
});

test("two judges are compared only where they differ, easy pairs included", async () => {
  const rows = duels(160, 5);
  const verdicts = rows.flatMap(({ id }, index) => {
    const [right, wrong] = index % 2 ? ["b", "a"] : ["a", "b"];
    return verdictRows(id, { keen: right, twin: right, dull: index % 8 < 2 ? wrong : right });
  });
  const project = await site.project({ "p.jsonl": rows, "v.jsonl": verdicts });
  const judges = ["dull", "keen"];
  expect(await start(project, { models: undefined, judges })).toMatchObject({ population: 40, differing: 0.25 });
  await site.admin.post(`/api/projects/${project}/filter`, { judges: ["keen", "twin"], audit: 0 });
  const shown = await work(project, await team(project, 2));
  expect(shown.every((prompt) => Number(prompt.split(" ")[1]) % 8 < 2)).toBe(true);
  expect(await reportOf(project)).toMatchObject({ state: "decided", winner: "keen", gap: { value: -0.25 } });
  const alike = await send(project, "studies", { name: "t", judges: ["keen", "twin"] });
  expect(alike.body.error.message).toContain("on which they differ");
});

test("two studies share their labels, and their batches refuse what would break a draw", async () => {
  const project = await site.project({ "p.jsonl": duels(120, 10, (index) => ({ task: index % 2 ? "code" : "chat" })) });
  await start(project, { name: "first", models: undefined, rank: true });
  expect((await start(project)).notes).toEqual([
    "It shares 120 pairs with the study first. A label on one counts for both.",
  ]);
  const refused = [
    await send(project, "batches/s", { coverage: 1 }, "PATCH"),
    await send(project, "batches/s", { name: "t" }, "PATCH"),
    await send(project, "batches/s", undefined, "DELETE"),
    await send(project, "batches", { name: "t", selection: { filter: {}, count: 120 } }),
    await site.admin.import(project, { "p.jsonl": duels(121, 10).slice(120) }, { batch: "s" }),
  ];
  for (const { status, body } of refused)
    expect([status, body.error.message]).toEqual([409, expect.stringContaining("study")]);
  expect((await send(project, "studies", { name: "t", models: ["new", "newer"] })).body.error.message).toContain(
    "new, old",
  );

  const coder = await withTasks(site, project, `${project}-coder`, ["code"]);
  await setBatch(site, project, "s", { held: true });
  const { notes } = await reportOf(project);
  expect(notes.join()).toMatch(/batch is held.*No annotator may do the task chat/);
  expect([(await batchOf(project, "first")).pairs, (await batchOf(project)).pairs]).toEqual([120, 0]);
  await setBatch(site, project, "s", { held: false });
  await reportOf(project);
  await work(project, [coder], 35);
  expect(await reportOf(project)).toMatchObject({ state: "running", labels: expect.toSatisfy((n) => n < 12) });

  await work(project, await team(project, 2));
  const { studies } = await site.cli("studies", project);
  expect(studies).toMatchObject([
    { name: "s", state: "decided", winner: "new" },
    { name: "first", state: "decided", winner: "new" },
  ]);
  expect((await summaryOf(project)).labels_left).toBe(0);
});

test("a fair study needs no audit weights and raises no warning, and one of judges does", async () => {
  const rows = duels(300, 5);
  const verdicts = rows.flatMap(({ id }, index) => verdictRows(id, { one: "a", two: index % 10 ? "a" : "b" }));
  const project = await site.project({ "p.jsonl": rows, "v.jsonl": verdicts });
  const people = await team(project, 1);
  await site.admin.post(`/api/projects/${project}/filter`, { audit: 0.1 });
  await start(project, { max_labels: 22 });
  await work(project, people, 19);
  const models = await site.admin.report(project, "models");
  expect(models).toMatchObject({ votes: 19, audit_weighted: false, bias: null });
  expect(models.unfair_sample).toBeUndefined();
  await start(project, { name: "j", models: undefined, judges: ["one", "two"] });
  await work(project, people, 25);
  expect((await site.admin.report(project, "models")).unfair_sample).toMatch(/^Studies have made .* "j"/);
});

test("several processes record one decision, and an archive keeps it with its labels", async () => {
  const rows = duels(100, 9);
  const project = await site.project({ "p.jsonl": rows });
  await start(project);
  await site.admin.import(project, { "l.jsonl": votesFor(rows) });
  const ask = () => site.cli("report", project, "study", "--name", "s");
  const reports = await Promise.all([ask(), ask(), reportOf(project)]);
  for (const report of reports) expect(report).toEqual({ ...reports[0], state: "decided" });
  expect(await logged(project, "study_stopped")).toHaveLength(1);

  await site.cli("archive", project, "--out", "study.zip");
  await site.cli("unarchive", "study.zip", "--name", "copy");
  expect(await reportOf("copy")).toEqual(reports[0]);
  await site.cli("report", "copy", "study", "--name", "s", "--out", "study.json");
  expect(JSON.parse(readFileSync(`${site.folder}/study.json`, "utf8")).deciding_labels).toHaveLength(100);
  await site.cli("delete", "copy", "--yes");
  expect(await site.count("studies where project_id not in (select id from projects)")).toBe(0);
});

test("a revision and a withdrawal undo an answer, and a revision to the same winner does not", async () => {
  const project = await site.project({ "p.jsonl": duels(60, 10) });
  await start(project);
  const [person] = await team(project, 1);
  const given = [];
  for (const _ of range(30)) {
    const { assignment } = await person.next(project);
    await person.label(assignment, preferGood(assignment));
    given.push(assignment);
  }
  expect(await reportOf(project)).toMatchObject({ state: "decided", decision: { labels: 30 } });
  const revise = (each, by) => person.label(each, by * preferGood(each), { submission_id: `times ${by}` });
  await revise(given[0], 0.5);
  expect((await reportOf(project)).decision).toMatchObject({ labels_lost: 0, undone: null });

  const changed = given.slice(0, 12);
  for (const each of changed) await revise(each, -1);
  expect(await reportOf(project)).toMatchObject({
    state: "running",
    decision: { undone: "It lost 12 of the 30 labels that decided it, because the answer was changed." },
  });
  for (const each of changed) await revise(each, 1);
  const { state, decision } = await reportOf(project);
  expect([state, decision.undone]).toEqual(["decided", null]);

  await person.post(`/api/assignments/${given[1].id}/report`, { reason: "It is cut off." });
  expect(await reportOf(project)).toMatchObject({
    state: "running",
    labels: 29,
    decision: { undone: expect.stringContaining("a report withdrew the label") },
  });
  expect((await batchOf(project)).labels_left).toBeGreaterThan(30);
});

test("a server that starts with a look pending stops the study by itself", async () => {
  const rows = duels(100, 10);
  const project = await site.project({ "p.jsonl": rows });
  await start(project, { name: "pending" });
  await site.stopServing("SIGKILL");
  await site.cli("import", project, site.write("late.jsonl", votesFor(rows)));
  expect(await site.count("studies where state = 'running' and name = 'pending'")).toBe(1);
  await site.serve();
  await expect.poll(async () => (await summaryOf(project)).labels_left, { timeout: 20_000 }).toBe(0);
  expect(await logged(project, "study_stopped")).toMatchObject([{ payload: { winner: "new" } }]);
});

/** On the even pairs, which the judges one and two call easy, "new" is A and wins. It loses all the others. */
async function filtered(count, audit) {
  const rows = pairRows(count, () => ({ model_a: "new", model_b: "old" }));
  const verdicts = rows.flatMap(({ id }, index) => verdictRows(id, { one: "a", two: index % 2 ? "b" : "a" }));
  const project = await site.project({ "p.jsonl": rows, "v.jsonl": verdicts });
  await site.admin.post(`/api/projects/${project}/filter`, { audit });
  return project;
}

test("a study after the filter is unbiased, and its second labels give agreement and flags", async () => {
  const project = await filtered(600, 0.1);
  await start(project, { margin: 0.005 });
  const people = await team(project, 3);
  await work(project, people.slice(1), 100);
  const { estimate } = await reportOf(project);
  expect(Math.abs(estimate.value - 0.5)).toBeLessThan(0.2);
  const { models } = await site.admin.report(project, "models");
  expect(models.find(({ name }) => name === "new").win_rate.value).toBeCloseTo(estimate.value, 9);
  expect((await site.admin.report(project, "agreement")).agreement_with_ties.value).toBe(1);

  const [contrary] = people;
  const { label } = contrary;
  contrary.label = (assignment, rating) => label(assignment, -rating);
  await work(project, people, 330);
  const { annotators } = await site.admin.report(project, "annotators");
  expect(annotators.flatMap(({ name, flags }) => flags.map(({ kind }) => [name, kind]))).toEqual([
    [contrary.name, "inverted"],
  ]);
  const { n, value } = (await site.admin.report(project, "agreement")).agreement_with_ties;
  expect(n).toBeGreaterThan(35);
  expect(value).toBeLessThan(0.7);
}, 120_000);

test("labels from a study of two judges do not stand for the easy pairs", async () => {
  const project = await filtered(40, 0);
  await start(project, { models: undefined, judges: ["one", "two"] });
  await work(project, await team(project, 1));
  expect(await site.admin.report(project, "models")).toMatchObject({
    votes: 20,
    bias: expect.stringContaining("20 easy pairs"),
  });
});

test("a study on a few prompts says that it needs more of them, and goes on once they are there", async () => {
  const onPrompts = (count, promptOf) =>
    range(count).map((index) => ({
      id: `${promptOf(index)}-${index}`,
      prompt: `Question ${promptOf(index)}`,
      model_a: "new",
      model_b: "old",
      response_a: `${promptOf(index) % 2 ? "Good" : "Poor"} answer ${index}`,
      response_b: `${promptOf(index) % 2 ? "Poor" : "Good"} answer ${index}`,
    }));
  const rows = onPrompts(240, (index) => index % 12);
  const project = await site.project({ "p.jsonl": rows });
  const question = { margin: 0.3 };
  await start(project, question);
  await site.admin.import(project, { "l.jsonl": votesFor(rows) });
  expect(await reportOf(project)).toMatchObject({ state: "exhausted", needs_prompts: true });
  expect((await site.run("study", project, "s")).stdout).toContain("more prompts");
  expect(await start(project, question)).toMatchObject({ added_pairs: 0, needs_prompts: true });

  await site.admin.import(project, { "more.jsonl": onPrompts(300, (index) => 12 + index) });
  expect((await start(project, question)).added_pairs).toBeGreaterThan(0);
  expect(await start(project, question)).toMatchObject({ added_pairs: 0 });
  expect(await reportOf(project)).toMatchObject({ state: "running", needs_prompts: false });
  await work(project, await team(project, 1));
  expect((await reportOf(project)).state).toBe("equivalent");
});
