import { randomUUID } from "node:crypto";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { goodSide, labelRows, pairRows, preferGood } from "../support/data.ts";
import type { Site } from "../support/site.ts";
import { asking, candidateRows, reasoningRows } from "../support/slates.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const work = (project, query = "") => site.admin.report(project, `work?${query}`);
const rowOf = async (project, query?) => (await work(project, query)).annotators[0];
const timed = (seconds) => ({ seconds, submission_id: randomUUID() });
const idOf = async (project, { name }) =>
  (await site.admin.report(project, "annotators")).annotators.find((each) => each.name === name).id;

/** Moves what was saved today to a moment in the past. */
async function backdate(project, moment) {
  const today = (column) =>
    `project_id = (select id from projects where name = '${project}') and ${column} > ${Date.now() - 3_600_000}`;
  for (const [table, column] of [
    ["labels", "created_at"],
    ["rankings", "created_at"],
    ["grades", "created_at"],
    ["slate_assignments", "answered_at"],
  ])
    await site.query(`update ${table} set ${column} = ${Date.parse(moment)} where ${today(column)}`);
}

async function labelNext(person, project, seconds) {
  const { assignment } = await person.next(project);
  await person.label(assignment, preferGood(assignment), timed(seconds));
  return assignment;
}

test("a retry, a revision and an imported label are no answers, and work counts whatever became of it", async () => {
  const imported = labelRows("secret-id-0", [1]).map((row) => ({ ...row, seconds: 50 }));
  const project = await site.project({ "p.jsonl": pairRows(6), "l.jsonl": imported });
  expect(await work(project)).toMatchObject({ annotators: [], total: { answers: 0, seconds: 0 } });
  const person = await site.member(project, "annotator", "-1+ann");
  const { assignment } = await person.next(project);
  const first = timed(20.1);
  for (const body of [first, first, timed(30.3)]) await person.label(assignment, 1, body);
  const withdrawn = await labelNext(person, project, 10);
  await person.post(`/api/assignments/${withdrawn.id}/report`, { reason: "Cut off" });
  await person.post(`/api/assignments/${(await person.next(project)).assignment.id}/skip`);

  const done = { answers: 2, pairs: 2, seconds: 40.3, withdrawn: 1, skips: 1, reports: 1, untimed: 0 };
  expect((await work(project)).annotators).toMatchObject([{ ...done, excluded: false, removed: false }]);
  const id = await idOf(project, person);
  await site.admin.post(`/api/projects/${project}/exclusions`, { annotator: person.name });
  await site.admin.ok("PATCH", `/api/projects/${project}/members/${id}`, { role: null });
  const report = await site.cli("report", project, "work");
  expect(report).toMatchObject({ total: done, annotators: [{ ...done, excluded: true, removed: true }] });
  expect(await site.admin.report(project, "work/json")).toEqual(report);

  const file = await site.admin.send("GET", `/api/projects/${project}/reports/work/csv?from=1 Jan 2020`);
  expect(file.headers.get("content-disposition")).toContain(`${project}-work-from-2020-01-01.csv`);
  expect(parse(file.body, { bom: true, columns: true })).toMatchObject([
    { name: "'-1+ann", answers: "2", hours: "0.0112", seconds: "40.3", from: "2020-01-01", to: "", time_zone: "UTC" },
  ]);
});

test("ranges are whole days that add up, and a later revision leaves an earlier range as it was", async () => {
  const project = await site.project({ "p.jsonl": pairRows(3) });
  const person = await site.member(project);
  const early = await labelNext(person, project, 60);
  await backdate(project, "2024-01-31T23:59:59.999Z");
  await labelNext(person, project, 7);
  await backdate(project, "2024-02-01T00:00:00Z");
  const january = await work(project, "from=2024-01-01&to=2024-01-31");
  expect(january.total).toMatchObject({ answers: 1, seconds: 60 });

  await person.label(early, 0, timed(85));
  expect(await work(project, "from=2024-01-01&to=2024-01-31")).toEqual(january);
  expect(await rowOf(project, "from=2024-02-01&to=2024-02-01")).toMatchObject({ answers: 1, seconds: 7 });
  expect(await rowOf(project, "from=2024-02-02")).toMatchObject({ answers: 0, seconds: 25 });
  expect(await rowOf(project)).toMatchObject({ answers: 2, seconds: 92 });
  expect(
    await site.cli("report", project, "work", "--to", "31 Jan 2024", "--time-zone", "America/New_York"),
  ).toMatchObject({
    to: "2024-01-31",
    time_zone: "America/New_York",
    total: { answers: 2, seconds: 67 },
  });
});

test("a tab left open counts up to the limit, revisions included, and answers without a time are counted", async () => {
  const project = await site.project({ "p.jsonl": pairRows(3) });
  const person = await site.member(project);
  await labelNext(person, project, 1);
  await site.query(
    `update labels set seconds = null where project_id = (select id from projects where name = '${project}')`,
  );
  const overnight = await labelNext(person, project, 36_000);
  await person.label(overnight, 0, timed(36_900));
  expect(await rowOf(project)).toMatchObject({ seconds: 900, over_limit: 1, seconds_over_limit: 36_000, untimed: 1 });
  const { stdout } = await site.run("report", project, "work", "--max-minutes", "30");
  expect(stdout).toContain("1 person gave 2 answers in 0.50 hours so far.");
  expect(stdout).toContain("The 9.75 hours past that limit are left out. No time is known for 1 answer.");
});

test("a ranking is one answer and a grade another, each with the time of every revision", async () => {
  for (const [kind, rows, answer] of [
    ["ranking", candidateRows(1, 4), { ranking: [1, 2, 3, 4] }],
    ["grade", reasoningRows(1), { grade: "B" }],
  ]) {
    const project = await asking(site, { "c.jsonl": rows }, { kind });
    const person = await site.member(project);
    const [assignment] = (await person.next(project, "?slates=true")).slates;
    const give = (seconds) =>
      person.post(`/api/assignments/${assignment.id}/answer`, { ...answer, rationale: "So.", ...timed(seconds) });
    await give(50);
    await backdate(project, "2024-01-15T12:00Z");
    // As a grade from before grades had their own time.
    await site.query("update grades set seconds = null");
    const first = { answers: 1, [`${kind}s`]: 1, pairs: 0, seconds: 50, untimed: 0 };
    expect(await rowOf(project, "to=2024-01-31")).toMatchObject(first);
    await give(70);
    expect(await rowOf(project, "to=2024-01-31")).toMatchObject(first);
    expect(await rowOf(project, "from=2024-02-01")).toMatchObject({ answers: 0, seconds: 20 });
  }
});

test("practice and the test are answers, and so is a test that a lead has someone take again", async () => {
  const project = await site.project({ "p.jsonl": pairRows(5) }, { settings: { qualify: true } });
  const { pairs } = await site.admin.get(`/api/projects/${project}/pairs`);
  for (const [place, use] of ["practice", "test"].entries()) {
    const known = { use, winner: goodSide(pairs[place].id), explanation: "It is better." };
    await site.admin.ok("PUT", `/api/projects/${project}/pairs/${pairs[place].number}/known-answer`, { known });
  }
  const person = await site.member(project);
  await person.labelAll(project, (assignment) => -preferGood(assignment));
  expect(await rowOf(project)).toMatchObject({ answers: 2, practice: 1, test: 1, pairs: 0 });
  await site.admin.post(`/api/projects/${project}/members/${await idOf(project, person)}/standing`, {
    action: "retest",
  });
  await person.labelAll(project, preferGood);
  expect(await rowOf(project)).toMatchObject({ answers: 7, practice: 2, test: 2, pairs: 3 });
});

test("a range that could be misread is refused", async () => {
  const project = await site.project();
  for (const [query, words] of [
    ["from=3/4/2027", "could be 3 April 2027 or 4 March 2027"],
    ["from=2027-02-01&to=2027-01-31", "before it starts"],
    ["time_zone=Mars", "not a time zone"],
  ])
    await expect(work(project, query)).rejects.toThrow(new RegExp(`400 .*${words}`));
  expect((await site.run("report", project, "gold", "--from", "today")).stderr).toContain(
    "--from is only for these reports: work.",
  );
});
