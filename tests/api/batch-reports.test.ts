import { expect, test } from "vitest";
import { labelRows, pairRows, preferGood, range, verdictRows } from "../support/data.ts";
import type { Site } from "../support/site.ts";
import { asking, candidateRows } from "../support/slates.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const report = (project, kind) => site.admin.report(project, kind);
const change = (project, name, changes) => site.admin.ok("PATCH", `/api/projects/${project}/batches/${name}`, changes);
const preferA = (assignment) =>
  (Number(assignment.prompt[0].text.match(/\d+/)) % 2 === 0 ? 1 : -1) * preferGood(assignment);

/** Each batch is its number of pairs and its settings. Pairs are numbered on from batch to batch. */
async function withBatches(batches, settings = {}) {
  const project = await site.project({}, { settings });
  const rows = pairRows(200);
  for (const [name, [count, changes]] of Object.entries(batches)) {
    await site.admin.post(`/api/projects/${project}/batches`, { name, ...changes });
    expect((await site.admin.import(project, { "p.jsonl": rows.splice(0, count) }, { batch: name })).status).toBe(200);
  }
  return project;
}

async function labelSome(person, project, count) {
  let reply = await person.next(project);
  for (const _ of range(count)) reply = await person.label(reply.assignment, preferGood(reply.assignment));
}

async function withTasks(project, tasks, role = "annotator") {
  const { url } = await site.admin.post(`/api/projects/${project}/invites`, { role, tasks });
  return site.join(url, `${role}-of-${tasks.join("-")}-${project}`);
}

test("by batch, agreement comes from the covered pairs, and every finished pair weighs the same for the models", async () => {
  const project = await withBatches({ wide: [8, { coverage: 0.25 }], deep: [2, { labels_per_pair: 4 }] });
  // A wins all of `wide`, and B all of `deep`.
  const isDeep = (assignment) => Number(assignment.prompt[0].text.match(/\d+/)) >= 8;
  for (const person of await site.members(project, 4))
    await person.labelAll(project, (assignment) => (isDeep(assignment) ? -1 : 1) * preferA(assignment));

  expect(await site.cli("report", project, "progress", "--batch", "WIDE")).toMatchObject({
    pairs: 8,
    labels: 12,
    labels_left: 0,
    labels_per_gold: 3,
  });
  expect(await site.admin.get(`/api/projects/${project}/summary?batch=deep`)).toMatchObject({ pairs: 2, labels: 8 });
  expect(await report(project, "gold?batch=wide")).toMatchObject({
    ...{ pairs: 8, gold: 2, single: 6, to_review: 0, gold_yield: { value: 1, n: 2 } },
    dropped: { split: 0, tie: 0, spread: 0, weak: 0 },
  });
  expect(await report(project, "gold/csv?batch=wide")).toContain("single,6");
  expect((await report(project, "agreement?batch=wide")).agreement_with_ties).toMatchObject({ n: 6, prompts: 2 });
  expect((await report(project, "agreement")).by_batch).toMatchObject([
    { name: "deep", agreement_with_ties: { n: 12 } },
    { name: "wide", agreement_with_ties: { n: 6 } },
  ]);
  expect(await report(project, "adaptive")).toMatchObject({
    pairs: 4,
    labels_fixed: 2 * 3 + 2 * 4,
    labels_adaptive: 2 * 2 + 2 * 3,
  });

  // A won 8 pairs of 10, and 12 labels of 20.
  const { models, votes } = await report(project, "models");
  expect([votes, models[0].name, models[0].win_rate.value]).toEqual([20, "secret-model-one", expect.closeTo(0.8, 9)]);
  expect((await report(project, "versus?reference=secret-model-two")).models[0].win_rate.value).toBeCloseTo(0.8, 9);

  await expect(report(project, "agreement?batch=none")).rejects.toThrow(/404 .*It has wide, deep/);
  expect((await site.run("report", project, "models", "--batch", "wide")).stderr).toContain("only for these reports");
});

test("a calibration round that has ended does not outweigh other pairs, and a release says how its pairs were labelled", async () => {
  const project = await withBatches({ rest: [3], round: [1, { everyone: true }] }, { labels_per_pair: 1 });
  const isRound = (assignment) => Number(assignment.prompt[0].text.match(/\d+/)) === 3;
  for (const person of await site.members(project, 4))
    await person.labelAll(project, (assignment) => (isRound(assignment) ? -1 : 1) * preferA(assignment));
  await change(project, "round", { everyone: false });
  // The first model won 3 pairs of 4, and 3 labels of 7.
  const { models } = await report(project, "models");
  expect(models.find(({ name }) => name === "secret-model-one").win_rate.value).toBeCloseTo(0.75, 9);

  await change(project, "round", { labels_per_pair: 4 });
  const { manifest } = await site.admin.post(`/api/projects/${project}/releases`, { name: "v1" });
  expect(manifest.other_overlaps).toEqual([{ labels_per_pair: 4, pairs: 1 }]);
  expect(await site.admin.get(`/api/projects/${project}/exports/card?release=v1`)).toContain(
    "Each pair was to get 1 label, except 1 pair with 4 labels.",
  );
});

test("reports warn of a sample that a priority has skewed, even after it is set back, until all is labelled", async () => {
  const project = await withBatches({ rest: [30], urgent: [10, { priority: 5 }] }, { labels_per_pair: 1 });
  const verdicts = range(40).flatMap((place) => verdictRows(`secret-id-${place}`, { judge: "a" }));
  await site.admin.import(project, { "v.jsonl": verdicts });
  const person = await site.member(project);
  await labelSome(person, project, 12);
  await change(project, "urgent", { priority: 0 });

  const warning = expect.stringMatching(
    /^Priorities have made the labelled pairs an unfair sample of the project: .*100\.0%.*6\.7%/,
  );
  for (const kind of ["agreement", "models", "versus", "judges"])
    expect((await report(project, kind)).unfair_sample, kind).toEqual(warning);
  expect((await site.run("report", project, "models")).stdout).toEqual(warning);
  for (const kind of ["models?by=judge", "agreement?batch=rest"])
    expect(await report(project, kind)).not.toHaveProperty("unfair_sample");

  await person.labelAll(project, preferGood);
  expect(await report(project, "models")).not.toHaveProperty("unfair_sample");
});

test("equal priorities give no warning, and a hold does", async () => {
  const project = await withBatches({ one: [30, { priority: 2 }], two: [30, { priority: 2, coverage: 0.2 }] });
  const person = await site.member(project);
  await labelSome(person, project, 12);
  expect(await report(project, "models")).not.toHaveProperty("unfair_sample");
  await change(project, "two", { held: true });
  await person.labelAll(project, preferGood);
  expect((await report(project, "models")).unfair_sample).toMatch(/^Priorities and holds have made/);
});

test("a task with too few people is named, and so is the sample that it skews", async () => {
  const rows = pairRows(24, (place) => ({ task: place < 12 ? "code" : "text" }));
  const project = await site.project(
    { "p.jsonl": rows, "l.jsonl": labelRows("secret-id-0", [1]) },
    { settings: { labels_per_pair: 2 } },
  );
  const [writer, both] = [await withTasks(project, ["text"]), await withTasks(project, ["code", "text"])];
  await withTasks(project, ["code"], "reviewer");
  expect(await report(project, "progress")).toMatchObject({
    pairs_stalled: 11,
    short_tasks: [{ task: "code", people: 1, more_needed: 1, pairs: 11 }],
  });

  await writer.labelAll(project, preferGood);
  expect((await report(project, "models")).unfair_sample).toMatch(
    /^Limits on who may do each task have made .* in the task "(code|text)"/,
  );
  await site.admin.post(`/api/projects/${project}/exclusions`, { annotator: both.name });
  const { stdout } = await site.run("report", project, "progress");
  expect(stdout).toContain(
    'The task "code" has too few people to finish 12 pairs: nobody may do it, and 2 more are needed.',
  );
  expect(stdout).toContain(
    'The task "text" has too few people to finish 12 pairs: 1 person may do it, and 1 more is needed.',
  );
  expect((await report(project, "annotators")).annotators).toContainEqual(
    expect.objectContaining({ name: writer.name, tasks: ["text"], task_results: {} }),
  );
});

test("rankings that lack people are counted too", async () => {
  const rows = candidateRows(2, 3).map((row) => ({ ...row, task: "art" }));
  const project = await asking(site, { "c.jsonl": rows }, { kind: "ranking", people: 2 });
  expect((await (await site.member(project)).next(project, "?slates=true")).slates).toHaveLength(1);
  expect((await report(project, "progress")).short_tasks).toEqual([
    { task: "art", people: 1, more_needed: 1, pairs: 0, rankings: 2, grades: 0 },
  ]);
  await site.member(project);
  expect((await report(project, "progress")).short_tasks).toEqual([]);
});
