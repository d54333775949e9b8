import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseJsonl } from "../support/client.ts";
import { pairRows, preferGood } from "../support/data.ts";
import { ASKING, asYaml } from "../support/rubrics.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const SCORES = { safe: { left: 0, right: 1 }, style: { left: 7, right: "na" } };
const ANSWERS = { clear: false, field: "Law", constructor: '=A "source",\nand a date' };
const pairs = (count) => ({ "p.jsonl": pairRows(count) });
const asking = (count, settings?) => site.project(pairs(count), { rubric: asYaml(ASKING), settings });
const detailOf = (project) => site.admin.get(`/api/projects/${project}`);

test.each([
  [{ scores: { 0: "a" } }, "2 to 7 levels"],
  [{ scores: { 0: "a", 2: "c" } }, "without a gap"],
  [{ scores: { 2: "a", 3: "b" } }, "from 0 or from 1"],
  [{ scores: { ...ASKING.criteria[1].scores, 0: "z" } }, "2 to 7 levels"],
  [{ options: ["Left", "Right", "Neither"] }, "ask about each response with a criterion"],
  [{ options: ["The left one", "The right one"] }, "ask about each response with a criterion"],
  [{ options: ["Law", "Law"] }, "two options are the same"],
  [{ type: "text" }, "options"],
  [{ options: ["Left-leaning", "Right-leaning"] }, null],
  [{ options: ["Right", "Wrong"] }, null],
])("a rubric's file with %j", async (change, cause) => {
  const [list, item] = "scores" in change ? ["criteria", ASKING.criteria[0]] : ["questions", ASKING.questions[1]];
  const file = asYaml({ ...ASKING, [list]: [{ ...item, ...change }] });
  const { status, body } = await site.admin.send("POST", "/api/rubrics/read", file);
  if (cause === null) expect([status, body.questions[0].options]).toEqual([200, change.options]);
  else expect(body.error.problems).toMatchObject([{ cause: expect.stringContaining(cause), line: expect.any(Number) }]);
});

test("the command refuses a file that is not UTF-8, and names the line of an unknown field", async () => {
  const project = await site.project();
  const refusal = async (bytes) => (await site.run("project", project, "--rubric", site.write("r.yaml", bytes))).stderr;
  const yaml = "name: poems\nversion: 1\ntitle: Poèmes\nguidance: Decide.\n";
  expect(await refusal(Buffer.from(yaml, "latin1"))).toMatch("is not UTF-8 text");
  expect(await refusal(`${yaml}bothbad: true\n`)).toMatch(/\b5\b.*unknown field "bothbad"/);
});

test("an answer must fit its rubric", async () => {
  const project = await asking(1);
  const person = await site.member(project);
  const { assignment } = await person.next(project);
  const refusal = (more, to = assignment) =>
    person.label(to, 1, { criteria: SCORES, answers: ANSWERS, ...more }).catch(({ message }) => message);
  expect(await refusal({ criteria: { ...SCORES, safe: { left: 2, right: 1 } } })).toMatch("scored from 0 to 1");
  expect(await refusal({ criteria: { ...SCORES, style: { left: 1, right: 0 } } })).toMatch("scored from 1 to 7");
  expect(await refusal({ answers: undefined })).toMatch("Is the prompt clear?");
  expect(await refusal({ answers: { clear: "yes" } })).toMatch("must be true or false");
  expect(await refusal({ answers: { clear: true, field: "Art" } })).toMatch(/must be .*Law.* or .*Medicine/);
  expect(await refusal({ answers: { clear: true, constructor: true } })).toMatch("must be text");
  expect(await refusal({ answers: { clear: true, other: true } })).toMatch("has no question");
  expect(await site.admin.export(project, "labels")).toEqual([]);
});

test("a rubric that asks nothing more stores and exports what it always did", async () => {
  const project = await site.project(pairs(1));
  const person = await site.member(project);
  const { assignment } = await person.next(project);
  await expect(person.label(assignment, 1, { both_bad: true })).rejects.toThrow("does not ask whether both are bad");
  await expect(person.label(assignment, 1, { criteria: { correctness: { left: 4 } } })).rejects.toThrow("from 0 to 3");
  await person.label(assignment, 1, { answers: {}, both_bad: false });

  const [row] = await site.query(
    `select assignment_id, submission, answers, both_bad from labels order by id desc limit 1`,
  );
  // The digest that stood in for a submission id before there were questions.
  const said = [Number(row.assignment_id), false, 1, "Because.", {}, { left: "", right: "" }, { left: [], right: [] }];
  const submission = hash("sha256", JSON.stringify(said)).slice(0, 32);
  expect(row).toMatchObject({ submission, answers: null, both_bad: null });
  for (const format of ["labels", "pairs"])
    expect(Object.keys((await site.admin.export(project, format))[0]).join()).not.toMatch(/answers|both_bad/);
});

test("answers do not turn with the sides, and a change to them alone is a revision", async () => {
  const project = await asking(1);
  for (const person of await site.members(project, 2)) {
    const { assignment } = await person.next(project);
    const send = (more) => person.label(assignment, 1, { criteria: SCORES, ...more });
    await send({ answers: { clear: true, constructor: " " } });
    await send({ answers: { constructor: "", clear: true }, both_bad: false });
    await send({ answers: ANSWERS });
    await send({ answers: ANSWERS, both_bad: true });
    const { answer } = await person.get(`/api/assignments/${assignment.id}`);
    expect(answer).toMatchObject({ criteria: SCORES, answers: ANSWERS, both_bad: true });
  }
  const history = await site.admin.export(project, "label-history");
  const revisions = [
    [{ clear: true }, false],
    [ANSWERS, false],
    [ANSWERS, true],
  ];
  expect(history.map(({ answers, both_bad }) => JSON.stringify([answers, both_bad]))).toEqual(
    [...revisions, ...revisions].map((each) => JSON.stringify(each)),
  );
  expect(new Set(history.map(({ shown }) => shown)).size).toBe(2);
});

describe("in a labelled project", () => {
  let made: Promise<string> | undefined;
  /** Two people label two pairs. One of them finds both bad in the first pair, and is the only one to name a field. */
  async function labelled() {
    const project = await asking(2, { labels_per_pair: 2 });
    for (const [place, person] of (await site.members(project, 2)).entries()) {
      for (let { assignment } = await person.next(project); assignment; ) {
        const isMarked = place === 0 && assignment.prompt[0].text === "Question 0";
        const more = { criteria: SCORES, answers: isMarked ? ANSWERS : { clear: true }, both_bad: isMarked };
        ({ assignment } = await person.label(assignment, preferGood(assignment), more));
      }
    }
    return project;
  }
  const project = () => (made ??= labelled());
  const saidIn = (labels) =>
    labels.map(({ pair_id, criteria, answers, both_bad }) => JSON.stringify([pair_id, criteria, answers, both_bad]));

  test('"both are bad" leaves gold as it is, and is exported beside it', async () => {
    expect(await site.admin.export(await project(), "gold")).toMatchObject([
      { winner: "a", both_bad_share: 0.5 },
      { winner: "b", both_bad_share: 0 },
    ]);
    for (const format of ["dpo", "reward", "soft-labels"]) {
      const rows = await site.admin.export(await project(), format);
      expect(
        rows.map(({ both_bad_share }) => both_bad_share),
        format,
      ).toEqual([0.5, 0]);
    }
  });

  test("the pair browser finds pairs by their answers", async () => {
    const path = `/api/projects/${await project()}/pairs`;
    const found = async (query) => (await site.admin.get(`${path}?${query}`)).pairs.map(({ id }) => id.at(-1));
    expect(await found("both_bad=yes")).toEqual(["0"]);
    expect(await found("question=clear")).toEqual(["0", "1"]);
    expect(await found("question=clear&answer=No")).toEqual(["0"]);
    expect(await found("question=field&answer=Law")).toEqual(["0"]);
    expect(await found("question=field&answer=La")).toEqual([]);
    expect(await found("question=source")).toEqual([]);
    expect((await site.admin.send("GET", `${path}?answer=Law`)).status).toBe(400);
  });

  test.each(["jsonl", "csv", "parquet"])("the labels come back whole from %s", async (type) => {
    const file = join(site.folder, `labels.${type}`);
    await site.cli("export", await project(), "--format", "labels", "--out", file);
    const files = { [`labels.${type}`]: readFileSync(file) };
    const copy = await site.project({ ...pairs(2), ...files });
    expect(saidIn(await site.admin.export(copy, "labels"))).toEqual(
      saidIn(await site.admin.export(await project(), "labels")),
    );
    expect((await site.admin.import(await project(), files)).body).toMatchObject({ labels: 0, already_present: 4 });
  });

  test("a release and an archive keep them", async () => {
    const name = await project();
    await site.admin.post(`/api/projects/${name}/releases`, { name: "v1" });
    await site.cli("archive", name, "--out", "asking.zip");
    await site.cli("unarchive", "asking.zip", "--name", "back");
    const released = (of, format) => site.admin.get(`/api/projects/${of}/exports/${format}?release=v1`);
    const said = saidIn(await site.admin.export(name, "labels"));
    expect(saidIn(await site.admin.export("back", "labels"))).toEqual(said);
    expect(saidIn(parseJsonl(await released("back", "labels")))).toEqual(said);
    expect(await released("back", "gold")).toBe(await released(name, "gold"));
    expect(await released(name, "card")).toMatch("`both_bad_share`");
  });
});

test("another file's column of answers is left unread, and named", async () => {
  const project = await site.project(pairs(1));
  const row = { pair_id: "secret-id-0", annotator: "ann", rating: 1, answers: ["Paris"], both_bad: "maybe" };
  const { body } = await site.admin.import(project, { "l.jsonl": [row] }, { scale: "7" });
  expect(body).toMatchObject({ labels: 1, files: [{ unread: ["answers", "both_bad"] }] });
});

test("saving makes the next version, unless someone else has saved since", async () => {
  const project = await site.project(pairs(1));
  const [{ id: was }] = (await detailOf(project)).rubrics;
  const { version: _, ...text } = ASKING;
  const save = (name, more) =>
    site.admin.send("POST", `/api/projects/${project}/rubrics`, { rubric: { ...text, name }, ...more });
  const replies = await Promise.all([save("general", { was }), save("general", { was })]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  // A shipped rubric keeps its own version free.
  await save("reasoning", { task: "maths", was: null });
  await save("asking", { task: "law", was: null });
  const { rubrics, rubric_versions } = await detailOf(project);
  expect(rubric_versions.map(({ name, version }) => `${name} ${version}`).sort()).toEqual([
    "asking 1",
    "general 1",
    "general 2",
    "reasoning 2",
  ]);
  expect(rubrics.find(({ task }) => task === null)).toMatchObject({ name: "general", version: 2 });
});

test("every version downloads as a file that the command takes for the same text", async () => {
  const project = await site.project();
  const { version: _, ...text } = ASKING;
  const awkward = { ...text, title: "No", guidance: "# A: b\n\n  - indented \t\n'1'\r\n😀" };
  await site.admin.post(`/api/projects/${project}/rubrics`, { rubric: awkward });
  const before = (await detailOf(project)).rubric_versions;
  for (const { id, name, version } of before) {
    const { body, headers } = await site.admin.send("GET", `/api/projects/${project}/rubrics/${id}/yaml`);
    expect(headers.get("content-disposition")).toContain(`${name}-${version}.yaml`);
    // Other text under the same version would be refused.
    expect((await site.cli("project", project, "--rubric", site.write("r.yaml", body))).rubrics).toMatchObject([
      { id },
    ]);
  }
  expect([before.length, (await detailOf(project)).rubric_versions]).toEqual([2, before]);
});
