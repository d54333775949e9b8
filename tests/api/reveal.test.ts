import { expect, test } from "vitest";
import { LABEL_CLOSED } from "../../shared/answer.ts";
import { pairRows, preferGood, range } from "../support/data.ts";
import * as feedback from "../support/feedback.ts";
import { importBatch, setBatch, withTasks } from "../support/routing.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

const { inboxOf, indexOf, labelEach, openAll, pairPath } = feedback;

let site: Site;
withSite((started) => {
  site = started;
});

let people = 0;
const annotator = (project) => withTasks(site, project, `person-${++people}`);
const preferPoor = (assignment) => -preferGood(assignment);
const goodPane = (assignment) => (preferGood(assignment) < 0 ? "left" : "right");
const reveal = (project, body = {}) => site.admin.post(`/api/projects/${project}/reveal`, body);
const decide = async (project, index, action, more = {}) =>
  site.admin.post(`${await pairPath(site, project, index)}/adjudication`, { action, ...more });
const isClosed = async (person, { id }) => (await person.get(`/api/assignments/${id}`)).final === true;

/** Settings go no higher than a half, which would leave these tests to chance. */
const always = (project, setting) =>
  site.query(
    `update projects set settings = replace(settings, '"${setting}":0.5', '"${setting}":1') where name = '${project}'`,
  );

/** Pair 0 is decided for A, against `wrong`. Pair 1 is not settled. */
async function withDecision() {
  const project = await site.project({ "p.jsonl": pairRows(2) });
  const [right, wrong] = [await annotator(project), await annotator(project)];
  const byIndex = (seen) => seen.toSorted((one, other) => indexOf(one) - indexOf(other));
  const ofRight = byIndex(await labelEach(right, project, preferGood));
  const ofWrong = byIndex(await labelEach(wrong, project, preferPoor));
  await decide(project, 0, "a", { note: "secret-model-one wins" });
  return { project, right, wrong, ofRight, ofWrong, path: await pairPath(site, project, 0) };
}

test("those who differed see the decision in their own sides, and labels on the pair are closed", async () => {
  const { project, right, wrong, ofRight, ofWrong } = await withDecision();
  const counts = { pairs: 1, labels: 2, differences: 1, checks: 0 };
  expect(await site.cli("reveal", project, "--dry-run")).toEqual(counts);
  expect(await isClosed(wrong, ofWrong[0])).toBe(false);
  expect(await site.cli("reveal", project)).toEqual(counts);
  expect(await reveal(project)).toEqual({ pairs: 0, labels: 0, differences: 0, checks: 0 });

  expect((await inboxOf(right, project)).messages).toEqual([]);
  expect(await openAll(wrong, project)).toMatchObject([
    { decision: goodPane(ofWrong[0]), assignment: ofWrong[0], text: null, author: null, revisable: false },
  ]);
  for (const [person, [closed, open]] of [
    [right, ofRight],
    [wrong, ofWrong],
  ]) {
    await expect(person.label(closed, 3)).rejects.toThrow(LABEL_CLOSED);
    await expect(person.post(`/api/assignments/${closed.id}/report`, { reason: "Oops" })).rejects.toThrow(LABEL_CLOSED);
    await person.label(open, 3);
  }
  // A retry of what is stored.
  await wrong.label(ofWrong[0], preferPoor(ofWrong[0]));
  expect(wrong.received.join()).not.toMatch(new RegExp(`secret|${right.name}`));
  expect((await site.admin.get(`/api/projects/${project}/log`)).events[0].type).toBe("decisions_revealed");
});

test("one pair is revealed as the lead saw it, with a note only if that cannot unblind", async () => {
  const { project, wrong, ofWrong, path } = await withDecision();
  const status = async (body, at = path) => (await site.admin.send("POST", `${at}/reveal`, body)).status;
  expect(await status({}, await pairPath(site, project, 1))).toBe(409);
  expect(await status({ decision: "b" })).toBe(409);
  for (const note of ["secret-model-one wins", "A is right.", "The left response is right."])
    expect(await status({ note })).toBe(400);
  expect(await isClosed(wrong, ofWrong[0])).toBe(false);
  expect(await status({ decision: "a", note: "Response A is right." })).toBe(200);
  expect(await openAll(wrong, project)).toMatchObject([{ text: `The ${goodPane(ofWrong[0])} response is right.` }]);
  expect(await site.admin.get(`${path}/feedback`)).toMatchObject({
    labels: [
      { closed: true, messages: [] },
      { closed: true, messages: [{ kind: "decision", read: true }] },
    ],
  });
});

test("if the decision is taken back, labels stay closed, and further ones come from people who were not told", async () => {
  const { project, right, wrong, ofRight, ofWrong } = await withDecision();
  await reveal(project);
  await decide(project, 0, "more");
  expect(await openAll(wrong, project)).toMatchObject([{ taken_back: true, revisable: false }]);
  await feedback.setRubric(site, project, feedback.rubricText(2, "New."));
  await site.admin.post(`/api/projects/${project}/exclusions`, { rubric_id: ofWrong[0].rubric_id });
  expect((await labelEach(wrong, project, preferGood)).map(indexOf)).toEqual([1]);

  const fresh = await annotator(project);
  const label = (await labelEach(fresh, project, preferPoor)).find((each) => indexOf(each) === 0);
  expect((await inboxOf(fresh, project)).messages).toEqual([]);
  await fresh.label(label, Math.sign(preferPoor(label)));
  await decide(project, 0, "b");
  expect(await reveal(project)).toMatchObject({ labels: 1, differences: 1 });
  const poorPane = goodPane(ofRight[0]) === "left" ? "right" : "left";
  expect(await openAll(right, project)).toMatchObject([{ decision: poorPane, taken_back: false }]);
});

test("in a calibration round, it reaches nobody who has yet to label, nor any other batch", async () => {
  const project = await site.project({}, { settings: { labels_per_pair: 2 } });
  const [first, second] = pairRows(2);
  await importBatch(site, project, "round", [first]);
  await importBatch(site, project, "rest", [second]);
  await setBatch(site, project, "round", { everyone: true, priority: 1 });
  const [one, two, late] = [await annotator(project), await annotator(project), await annotator(project)];
  const { assignment } = await late.next(project);
  const [inRound, inRest] = await labelEach(one, project, preferGood);
  await two.labelAll(project, preferGood);
  expect(await reveal(project, { batch: "round" })).toMatchObject({ pairs: 1, labels: 2 });
  expect([await isClosed(one, inRound), await isClosed(one, inRest)]).toEqual([true, false]);

  await late.label(assignment, preferPoor(assignment));
  expect([(await inboxOf(late, project)).total, await isClosed(late, assignment)]).toEqual([0, false]);
  expect((await site.admin.get(await pairPath(site, project, 0))).labels.at(-1).purpose).toBe("planned");
});

test("a revealed pair never comes as a repeat, and a repeat that is on screen is answered first", async () => {
  const project = await site.project({ "p.jsonl": pairRows(16) }, { settings: { repeat_share: 0.5 } });
  await always(project, "repeat_share");
  const person = await annotator(project);
  let { assignment } = await person.next(project);
  const seen = [];
  while (!seen.some((each) => indexOf(each) === indexOf(assignment))) {
    seen.push(assignment);
    ({ assignment } = await person.label(assignment, preferPoor(assignment)));
  }
  for (const each of seen) await decide(project, indexOf(each), indexOf(each) % 2 === 0 ? "a" : "b");
  await reveal(project);
  expect((await inboxOf(person, project)).total).toBe(seen.length - 1);
  await person.label(assignment, preferPoor(assignment));
  expect((await inboxOf(person, project)).total).toBe(seen.length);
  expect(await isClosed(person, assignment)).toBe(true);

  const later = (await labelEach(person, project, preferGood)).map(indexOf);
  expect(later.length).toBe(16 - seen.length);
  // The repeat differs too, and gets its message like any other answer.
  expect(await reveal(project)).toMatchObject({ differences: 1 });
});

test("hidden checks are closed and shown as the work around them is", async () => {
  const project = await site.project({ "p.jsonl": pairRows(12) }, { settings: { check_share: 0.5 } });
  for (const index of range(4)) await feedback.makeCheck(site, project, index);
  await always(project, "check_share");
  const person = await annotator(project);
  const seen = await labelEach(person, project, preferPoor);
  expect(seen.length).toBe(12);
  expect(await reveal(project)).toMatchObject({ labels: 0, checks: 0 });

  for (const index of range(12).slice(4)) await decide(project, index, index % 2 === 0 ? "a" : "b");
  expect(await reveal(project, { dry_run: true })).toMatchObject({ labels: 8, checks: 4 });
  expect(await reveal(project)).toMatchObject({ labels: 8, checks: 4 });
  const opened = await openAll(person, project);
  expect(opened.map(({ assignment_id }) => assignment_id).sort()).toEqual(seen.map(({ id }) => id).sort());
  const looks = opened.map(({ assignment, assignment_id: _, excerpt: __, rating: ___, decision, ...rest }) =>
    JSON.stringify([decision === goodPane(assignment), rest]),
  );
  expect(new Set(looks).size).toBe(1);
  expect(person.received.join()).not.toContain("secret");
});

test("while a quarter of the work is settled, about a quarter of the checks go with it", async () => {
  const project = await site.project({ "p.jsonl": pairRows(48) }, { settings: { check_share: 0.5 } });
  for (const index of range(40)) await feedback.makeCheck(site, project, index);
  await always(project, "check_share");
  await (await annotator(project)).labelAll(project, preferGood);
  for (const index of [40, 42]) await decide(project, index, "a");
  const { checks } = await reveal(project);
  // Of Binomial(40, 1/4), 1 to 24 has all but 1 in 50,000.
  expect(checks).toBeGreaterThan(0);
  expect(checks).toBeLessThan(25);
  expect((await reveal(project)).checks).toBe(0);
});
