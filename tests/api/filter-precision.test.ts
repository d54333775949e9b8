import { expect, test } from "vitest";
import { goodSide, labelRows, pairRows, preferGood, verdictRows } from "../support/data.ts";
import { withJudging } from "../support/judging.ts";
import { pickGood } from "../support/providers.ts";

const suite = withJudging();
const path = (project) => `/api/projects/${project}/filter`;
const reportOn = (project, query = "") => suite.site.admin.report(project, `filter${query}`);
const rowOf = ({ candidates }, judges) => candidates.find((row) => row.judges.join() === judges);

const poorSide = (id) => (goodSide(id) === "a" ? "b" : "a");
/** 1 is a label for the good response, -1 one for the poor response and 0 a tie. */
const said = (id, ...answers) =>
  labelRows(
    id,
    answers.map((answer) => answer * (goodSide(id) === "a" ? -2 : 2)),
  );
const agreed = (rows) => rows.flatMap(({ id }) => verdictRows(id, { x: goodSide(id), y: goodSide(id) }));

test("people overturn a pair by more labels for the other side, even by one, and ties are counted apart", async () => {
  const rows = pairRows(8);
  const answers = [[1], [-1], [0], [1, -1], [1, 1, -1], [0, 0, -1], [1, 0], [1, 1]];
  const project = await suite.site.project({ "p.jsonl": rows });
  expect(await reportOn(project)).toMatchObject({ state: "nothing_easy", suggested: null, candidates: [] });
  await suite.site.admin.import(project, { "v.jsonl": agreed(rows) });
  expect(rowOf(await reportOn(project), "x,y")).toMatchObject({
    easy: 8,
    overturned: { value: null, reason: expect.stringContaining("has a label yet") },
    precision_at_least: null,
  });
  await suite.site.admin.import(project, { "l.jsonl": rows.flatMap(({ id }, place) => said(id, ...answers[place])) });
  const report = await reportOn(project);
  expect(rowOf(report, "x,y")).toMatchObject({ overturned: { value: 2 / 6, n: 6 }, tied: { value: 2 / 8, n: 8 } });
  expect(await suite.site.cli("report", project, "filter")).toEqual(report);
  expect((await suite.site.run("filter", project, "--precision", "95")).stderr).toContain("such as 0.95");
  expect((await suite.site.admin.send("GET", `/api/projects/${project}/reports/filter?precision=1`)).status).toBe(400);
});

test("one judge filters alone once the labels show the precision, and the record says what they showed", async () => {
  const { site } = suite;
  const rows = pairRows(300);
  // "x" is right on every pair but the last twenty, where it sees a tie. "y" is wrong on every third.
  const verdicts = rows.flatMap(({ id }, place) =>
    verdictRows(id, { x: place < 280 ? goodSide(id) : "tie", y: place % 3 ? goodSide(id) : poorSide(id) }),
  );
  const labels = (from, to) => ({ "l.jsonl": rows.slice(from, to).flatMap(({ id }) => said(id, 1)) });
  const project = await site.project({ "p.jsonl": rows, "v.jsonl": verdicts, ...labels(0, 20) });

  const early = await reportOn(project);
  expect(early).toMatchObject({ state: "more_labels", suggested: null, compared: 3, labelled: 20 });
  const refused = await site.admin.send("POST", path(project), { judges: ["x"], precision: 0.9 });
  expect(refused.status).toBe(409);
  expect(refused.body.error.message).toMatch(/not yet show a precision of 90% for x alone.*About \d+ more labels/);
  expect((await site.admin.get(path(project))).applied).toBeNull();

  await site.admin.import(project, labels(20, 20 + early.labels_to_go));
  const { suggested } = await reportOn(project);
  expect(suggested).toMatchObject({ judges: ["x"], easy: 280, meets: true });
  expect((await site.run("filter", project, "--judges", "y", "--precision", "0.9")).stderr).toContain("too many pairs");
  expect((await site.run("filter", project, "--judges", "x", "--dry-run")).stdout).toMatch(
    /^0 easy.*Ask for a precision/s,
  );
  const advised = (await site.run("filter", project, "--precision", "99.9%")).stderr.match(/Ask for (\d+%) or less/)[1];
  expect(await site.cli("filter", project, "--precision", advised, "--dry-run")).toMatchObject({ dry_run: true });

  const measured = { wanted: 0.9, overturned: suggested.overturned, precision_at_least: suggested.precision_at_least };
  expect(await site.cli("filter", project, "--precision", "0.9")).toMatchObject({ judges: ["x"], easy: 280, measured });
  expect((await site.admin.get(path(project))).applied).toMatchObject({ measured });
  expect((await site.admin.report(project, "gold")).easy).toBe(280);
  expect((await reportOn(project)).suggested).toMatchObject({ judges: ["x"], in_force: true });
  const { events } = await site.admin.get(`/api/projects/${project}/log`);
  expect(events[0]).toMatchObject({ type: "filtered", payload: { measured } });
  expect(events[0].summary).toMatch(/by x: 280 easy.*precision is at least 9\d\.\d%. It had to meet 90%/);
});

test("an audit stands for its draw, and labels on other easy pairs for those alone", async () => {
  const { site } = suite;
  const rows = pairRows(200);
  const upheld = (some) => ({ "l.jsonl": some.flatMap(({ id }) => said(id, 1)) });
  const project = await site.project({ "p.jsonl": rows, "v.jsonl": agreed(rows), ...upheld(rows.slice(0, 100)) });
  expect(await site.admin.post(path(project), { audit: 0.2 })).toMatchObject({ audit: 20, measured: { wanted: null } });
  expect(rowOf(await reportOn(project), "x,y")).toMatchObject({ in_force: true, meets: true });

  const audit = (await site.admin.get(`/api/projects/${project}/pairs?set=audit`)).pairs.map(({ id }) => id);
  await site.admin.import(project, { "l.jsonl": audit.flatMap((id, place) => said(id, place < 8 ? -1 : 1)) });
  // 8 of 20 stand for 40 of the 100 in the draw. Unweighted, they would be 8 of 120.
  const overturned = async () => rowOf(await reportOn(project), "x,y").overturned;
  expect(await overturned()).toMatchObject({ value: expect.closeTo(40 / 200, 9), n: 120 });
  expect((await site.run("report", project, "filter")).stdout).toContain(
    "in force is clearly below a precision of 90%",
  );
  const outside = rows.slice(100).filter(({ id }) => !audit.includes(id));
  await site.admin.import(project, upheld(outside.slice(0, 50)));
  expect(await overturned()).toMatchObject({ value: expect.closeTo(20 / 200, 9), n: 170 });
});

test("labels that the queue asked for before the filter join the audit's", async () => {
  const { site } = suite;
  const rows = pairRows(60);
  const files = { "p.jsonl": rows, "v.jsonl": agreed(rows) };
  const project = await site.project(files, { settings: { labels_per_pair: 1 } });
  const person = await site.member(project);
  let { assignment } = await person.post(`/api/projects/${project}/next`);
  for (let given = 0; given < 10; given++) ({ assignment } = await person.label(assignment, preferGood(assignment)));
  await site.admin.post(path(project), { audit: 0.2 });
  const audit = (await site.admin.get(`/api/projects/${project}/pairs?set=audit`)).pairs.map(({ id }) => id);
  await site.admin.import(project, { "l.jsonl": audit.flatMap((id, place) => said(id, place < 2 ? -1 : 1)) });
  expect(rowOf(await reportOn(project), "x,y").overturned).toMatchObject({ value: expect.closeTo(0.1, 9), n: 20 });
});

test("without an audit, the labels of hard pairs do not speak for the easy ones", async () => {
  const { site } = suite;
  const rows = pairRows(160);
  const disputed = rows.slice(0, 80);
  const verdicts = [
    ...disputed.flatMap(({ id }) => verdictRows(id, { x: goodSide(id), y: "tie" })),
    ...agreed(rows.slice(80)),
  ];
  const project = await site.project({ "p.jsonl": rows, "v.jsonl": verdicts });
  await site.admin.post(path(project), { audit: 0 });
  await site.admin.import(project, { "l.jsonl": disputed.flatMap(({ id }) => said(id, 1)) });
  const report = await reportOn(project);
  expect(report.suggested).toBeNull();
  expect(rowOf(report, "x").overturned).toMatchObject({ value: null, reason: expect.stringContaining("50.0% of its") });
});

test.each([{ models: ["new", "old"] }, { judges: ["x", "z"] }])(
  "the labels of a study of %j stand for its pairs alone",
  async (question) => {
    const { site } = suite;
    const rows = pairRows(200, (place) => ({ model_a: "new", model_b: place < 100 ? "old" : "other" }));
    // Only "z" tells the first hundred from the rest, and "w" makes none of them unanimous.
    const verdicts = rows.flatMap(({ id }, place) =>
      verdictRows(id, { w: "tie", x: goodSide(id), z: place < 100 ? poorSide(id) : goodSide(id) }),
    );
    const project = await site.project({ "p.jsonl": rows, "v.jsonl": verdicts });
    await site.admin.post(`/api/projects/${project}/studies`, { name: "s", ...question });
    await site.admin.import(project, { "l.jsonl": rows.slice(0, 100).flatMap(({ id }) => said(id, 1)) });
    expect(rowOf(await reportOn(project), "x").overturned).toMatchObject({ value: null, n: 100 });
    const others = rows.slice(100, 110).flatMap(({ id }, place) => said(id, place < 5 ? -1 : 1));
    await site.admin.import(project, { "l.jsonl": others });
    expect(rowOf(await reportOn(project), "x").overturned).toMatchObject({ value: 50 / 200, n: 110 });
  },
);

test("a run for the filter may have one judge", async () => {
  const project = await suite.site.project({ "p.jsonl": pairRows(4) });
  expect(await suite.run(project, [suite.judge("one")], pickGood, { scope: "filter" })).toMatchObject({
    state: "done",
  });
  expect((await reportOn(project)).candidates).toMatchObject([{ judges: ["one"], easy: 4, meets: false }]);
});
