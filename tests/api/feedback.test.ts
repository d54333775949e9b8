import { expect, test } from "vitest";
import { image, pairRows, png, preferGood } from "../support/data.ts";
import * as feedback from "../support/feedback.ts";
import { withTasks } from "../support/routing.ts";
import type { Site } from "../support/site.ts";
import { asking, candidateRows } from "../support/slates.ts";
import { withSite } from "../support/suite.ts";

const { ask, inboxOf, indexOf, labelEach, openAll, openQuestions, pairPath, rubricText, setRubric } = feedback;

let site: Site;
withSite((started) => {
  site = started;
});

let people = 0;
const annotator = (project, tasks?) => withTasks(site, project, `person-${++people}`, tasks);
const withPairs = (count, settings?) => site.project({ "p.jsonl": pairRows(count) }, { settings });
const answer = (project, { id }, text, lead = site.admin) =>
  lead.send("POST", `/api/projects/${project}/questions/${id}/answer`, { text });
const answerAll = async (project, text) => {
  for (const question of await openQuestions(site, project)) await answer(project, question, text);
};
const labelsOn = async (project, index) => (await site.admin.get(await pairPath(site, project, index))).labels;
const note = (project, { id }, text) => site.admin.send("POST", `/api/projects/${project}/labels/${id}/note`, { text });

test("a lead sees who has read each rubric of their tasks, and a script labels without reading", async () => {
  const project = await site.project(
    { "p.jsonl": pairRows(4, (index) => ({ task: index < 2 ? "code" : "text" })) },
    { rubric: { yaml: rubricText(1, "Be fair.") } },
  );
  await setRubric(site, project, rubricText(1, "Run it.", "", "code"), "code");
  const [reader, script] = [await annotator(project, ["text"]), await annotator(project)];
  const guidance = () => reader.get(`/api/projects/${project}/guidance`);
  const { unread } = await guidance();
  expect(unread).toMatchObject([{ name: "house", version: 1 }]);
  for (const _ of [1, 2]) await reader.post(`/api/projects/${project}/rubrics/${unread[0].id}/acknowledge`);
  expect(await guidance()).toMatchObject({ acknowledged: unread, unread: [] });
  expect((await reader.send("POST", `/api/projects/${project}/rubrics/999999/acknowledge`)).status).toBe(404);
  expect((await script.labelAll(project, preferGood)).labelled).toBe(4);

  await setRubric(site, project, rubricText(2, "Be very fair."));
  const { rubrics } = await site.admin.get(`/api/projects/${project}/guidance/readers`);
  expect(rubrics).toMatchObject([
    { name: "code", read: [], unread: [{ name: script.name }] },
    {
      version: 2,
      read: [],
      unread: [
        { name: reader.name, last_version: 1 },
        { name: script.name, last_version: null },
      ],
    },
  ]);

  const acknowledge = ({ id }) => reader.post(`/api/projects/${project}/rubrics/${id}/acknowledge`);
  await acknowledge(rubrics[1]);
  await setRubric(site, project, rubricText(1, "Be fair."));
  expect(await guidance()).toMatchObject({ acknowledged: [{ version: 2 }], unread });
  await acknowledge(unread[0]);
  expect(await guidance()).toMatchObject({ acknowledged: [{ version: 2 }, { version: 1 }], unread: [] });
});

test("a question leaves the pair in the queue, and its answer reaches only the asker, in their sides", async () => {
  const files = {
    "p.jsonl": pairRows(1, () => ({ prompt: ["Question 0", image("a.png")] })),
    "a.png": await png("red"),
  };
  const project = await site.project(files);
  const [first, second] = [await annotator(project), await annotator(project)];
  const [{ assignment: one }, { assignment: other }] = [await first.next(project), await second.next(project)];
  for (const _ of [1, 2]) await ask(first, one, "Is the left one complete?");
  expect((await first.next(project)).assignment.id).toBe(one.id);
  expect(await inboxOf(first, project)).toMatchObject({ unread: 0, messages: [{ state: "waiting" }] });

  const [question, ...others] = await openQuestions(site, project);
  expect(others).toEqual([]);
  const detail = await site.admin.get(`/api/projects/${project}/questions/${question.id}`);
  const isALeft = preferGood(one) < 0;
  expect(detail).toMatchObject({ assignment: { left: one.left }, pair: { left: isALeft ? "a" : "b" } });
  expect((await site.admin.send("GET", detail.assignment.prompt[1].url)).status).toBe(200);

  await site.cli("answer", project, String(question.id), "Response A is complete, and response B is not.");
  const [mine, theirs] = isALeft ? ["left", "right"] : ["right", "left"];
  const { messages, unread } = await inboxOf(first, project);
  expect(unread).toBe(1);
  expect((await inboxOf(second, project)).messages).toEqual([]);
  const [{ id }] = messages;
  for (const lease of [one, other])
    expect((await second.send("POST", `/api/assignments/${lease.id}/messages/${id}/open`)).status).toBe(404);
  expect(await openAll(first, project)).toMatchObject([
    { text: `The ${mine} response is complete, and the ${theirs} response is not.`, assignment: one },
  ]);
  expect((await first.get(`/api/projects/${project}/guidance`)).unread_messages).toBe(0);
  expect(await site.cli("questions", project, "--answered")).toMatchObject({ open: 0, total: 1 });
  expect(first.received.join()).not.toContain("secret");
});

test("of two answers at once, one stands and the other's author is told of it", async () => {
  const project = await withPairs(1);
  const [person, lead] = [await annotator(project), await site.member(project, "lead")];
  await ask(person, (await person.next(project)).assignment, "Does length count?");
  const [question] = await openQuestions(site, project);
  const replies = await Promise.all([answer(project, question, "Yes."), answer(project, question, "No.", lead)]);
  const [stored, refused] = replies.toSorted((one, other) => one.status - other.status);
  expect([stored.status, refused.status]).toEqual([200, 409]);
  expect(refused.body.error.message).toContain(stored.body.answer);
  expect(await openAll(person, project)).toMatchObject([{ text: stored.body.answer }]);
});

test("a label counts for agreement unless it was given after reading an answer or a note", async () => {
  const project = await withPairs(1, { labels_per_pair: 4 });
  const team = [await annotator(project), await annotator(project), await annotator(project)];
  const [reads, ignores, revises] = team;
  const leases = [];
  for (const person of team) leases.push((await person.next(project)).assignment);
  await ask(reads, leases[0], "Which?");
  await ask(ignores, leases[1], "Which?");
  await answerAll(project, "Look at the first word.");
  await openAll(reads, project);
  for (const [place, person] of team.entries()) await person.label(leases[place], 1);
  await openAll(ignores, project);
  const purposes = async () =>
    (await labelsOn(project, 0)).filter(({ current }) => current).map((each) => each.purpose);
  expect(await purposes()).toEqual(["follow_up", "planned", "planned"]);

  for (const _ of [1, 2]) await note(project, (await labelsOn(project, 0))[2], "Please say why.");
  expect(await openAll(revises, project)).toMatchObject([{ kind: "note", rating: 1, revisable: true }]);
  expect((await inboxOf(reads, project)).total).toBe(1);
  await revises.label(leases[2], -1);
  expect(await purposes()).toEqual(["follow_up", "planned", "follow_up"]);
});

test("someone who comes round after a note changes the consensus, and does not raise agreement", async () => {
  const project = await withPairs(1, { labels_per_pair: 2 });
  const [first, second] = [await annotator(project), await annotator(project)];
  await first.labelAll(project, preferGood);
  const [lease] = await labelEach(second, project, (assignment) => -preferGood(assignment));
  const figures = async () => [
    (await site.admin.report(project, "agreement")).agreement_with_ties,
    (await site.admin.report(project, "progress")).alpha_ordinal,
    (await site.admin.report(project, "annotators")).annotators.map(({ reliability }) => reliability),
    (await site.admin.get(`/api/projects/${project}/pairs?overlap=yes`)).total,
    (await site.admin.report(project, "models")).votes,
  ];
  const before = await figures();
  expect([before[0], before[3], before[4]]).toMatchObject([{ value: 0, n: 1 }, 1, 2]);

  await note(project, (await labelsOn(project, 0))[1], "Look again.");
  await openAll(second, project);
  await second.label(lease, preferGood(lease));
  expect((await site.admin.report(project, "gold")).gold).toBe(1);
  expect(await figures()).toEqual(before);
});

test("advice carries over to a relabelling under a new rubric", async () => {
  const project = await withPairs(1);
  const person = await annotator(project);
  const [first] = await labelEach(person, project, preferGood);
  await note(project, (await labelsOn(project, 0))[0], "Read it again.");
  await openAll(person, project);
  await note(project, (await labelsOn(project, 0))[0], "And once more.");
  await setRubric(site, project, rubricText(2, "New."));
  await site.admin.post(`/api/projects/${project}/exclusions`, { rubric_id: first.rubric_id });
  const { assignment } = await person.next(project);
  expect((await inboxOf(person, project)).messages).toEqual([]);
  await person.label(assignment, 1);
  expect((await inboxOf(person, project)).unread).toBe(1);
  expect((await labelsOn(project, 0)).at(-1).purpose).toBe("follow_up");
});

test("on a hidden check all of it looks the same, and an answer given after advice is not scored", async () => {
  const project = await withPairs(3, { check_share: 0.5 });
  await feedback.makeCheck(site, project, 0);
  await site.query(
    `update projects set settings = replace(settings, '"check_share":0.5', '"check_share":1') where name = '${project}'`,
  );
  const person = await annotator(project);
  const seen = await labelEach(person, project, (assignment) => -preferGood(assignment));
  expect(seen.map(indexOf).sort()).toEqual([0, 1, 2]);
  for (const assignment of seen) await ask(person, assignment, "Was that right?");
  await answerAll(project, "Think again.");
  const looks = (await openAll(person, project)).map(({ kind, text, author, state, revisable, ...rest }) =>
    JSON.stringify([kind, text, author, state, revisable, Object.keys(rest), Object.keys(rest.assignment)]),
  );
  expect([looks.length, new Set(looks).size]).toEqual([3, 1]);

  for (const assignment of seen) {
    await person.label(assignment, preferGood(assignment));
    const own = await person.get(`/api/assignments/${assignment.id}`);
    expect([own.answer.rating, own.assignment]).toEqual([preferGood(assignment), assignment]);
  }
  const [{ checks_right: checks }] = (await site.admin.report(project, "annotators")).annotators;
  expect(checks).toMatchObject({ value: 0, n: 1 });
  expect((await site.admin.report(project, "work")).total).toMatchObject({ answers: 3, checks: 1, practice: 0 });
});

test("the test's pairs take no questions and no notes", async () => {
  const project = await withPairs(2, { qualify: true });
  await feedback.makeCheck(site, project, 0, "test");
  const person = await annotator(project);
  const { assignment } = await person.next(project);
  await expect(ask(person, assignment, "Which?")).rejects.toThrow("409");
  await person.label(assignment, 1);
  expect((await note(project, (await labelsOn(project, 0))[0], "It is the other.")).status).toBe(409);
});

test("a note that would unblind is not sent", async () => {
  const project = await site.project({
    "p.jsonl": pairRows(1, () => ({ model_b: "meta/Llama-3-70b" })),
    "v.jsonl": [{ pair_id: "secret-id-0", judge: "judge-7b", order: "ab", winner: "a" }],
  });
  const [person, other] = [await annotator(project), await annotator(project)];
  for (const each of [person, other]) await each.labelAll(project, preferGood);
  const [label] = await labelsOn(project, 0);
  const telling = ["Secret-Model-One is better.", "Typical of llama.", "See secret-id-0.", "judge-7b disagrees."];
  for (const text of [...telling, `${other.name} chose the other.`, "A misses it.", "I prefer A.", "B's is wrong."])
    expect([text, (await note(project, label, text)).status]).toEqual([text, 400]);
  const harmless = ["A good catch. A less careful reader would miss it.", 'Option B is right, and so is "A".'];
  for (const text of harmless) expect([text, (await note(project, label, text)).status]).toEqual([text, 200]);
  expect((await inboxOf(person, project)).total).toBe(harmless.length);
});

test("a ranking takes a question too, and its labels after the answer stay out of agreement", async () => {
  const project = await asking(site, { "c.jsonl": candidateRows(1, 3) }, { kind: "ranking" });
  const person = await annotator(project);
  const [slate] = (await person.next(project, "?slates=true")).slates;
  await ask(person, slate, "May 1 and 2 tie?");
  const [{ id }] = await openQuestions(site, project);
  expect(await site.admin.get(`/api/projects/${project}/questions/${id}`)).toMatchObject({
    pair: null,
    assignment: { responses: slate.responses },
  });
  await answerAll(project, "They may.");
  expect(await openAll(person, project)).toMatchObject([{ text: "They may.", assignment: slate }]);
  await person.post(`/api/assignments/${slate.id}/answer`, { ranking: [1, 1, 3] });
  expect((await site.admin.export(project, "labels")).map(({ purpose }) => purpose)).toEqual(
    Array(3).fill("follow_up"),
  );
});

test("messages and acknowledgements go into an archive, and away with an import or the project", async () => {
  const project = await withPairs(1);
  const person = await annotator(project);
  const { assignment } = await person.next(project);
  await person.post(`/api/projects/${project}/rubrics/${assignment.rubric_id}/acknowledge`);
  await ask(person, assignment, "Kept?");
  await site.cli("archive", project, "--out", "kept.zip");
  await site.cli("unarchive", "kept.zip", "--name", "copy");
  expect(await openQuestions(site, "copy")).toMatchObject([{ annotator: person.name, question: "Kept?" }]);
  const ofCopy = "acknowledgements where project_id = (select id from projects where name = 'copy')";
  expect(await site.count(ofCopy)).toBe(1);

  await site.cli("undo-import", project);
  expect((await inboxOf(person, project)).total).toBe(0);
  await site.admin.ok("DELETE", "/api/projects/copy");
  expect(await site.count("messages where question = 'Kept?'")).toBe(0);
});
