import { expect, test } from "vitest";
import { Client, PASSWORD } from "../support/client.ts";
import { goodSide, image, labelRows, pairRows, png, preferGood, range, verdictRows } from "../support/data.ts";
import { ask, labelEach, makeCheck, openAll } from "../support/feedback.ts";
import { deskOf, goodPane, numberOf, splitPairs } from "../support/review.ts";
import { importBatch, withTasks } from "../support/routing.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const reviewer = async (project, role = "reviewer") => deskOf(await site.member(project, role), project);
const pairsOf = async (project) => (await site.admin.get(`/api/projects/${project}/pairs`)).pairs;
const pathOf = async (project, index) => `/api/projects/${project}/pairs/${(await pairsOf(project))[index].number}`;
const detailOf = async (project, item) => site.admin.get(await pathOf(project, numberOf(item)));
const memberId = async (project, { name }) =>
  (await site.admin.get(`/api/projects/${project}/team`)).members.find((each) => each.name === name).id;
const setMember = async (project, client, change) =>
  site.admin.ok("PATCH", `/api/projects/${project}/members/${await memberId(project, client)}`, change);
const sorted = (numbers) => numbers.toSorted((first, second) => first - second);

test("reviewers at work together get different pairs, and each decision is stored in A and B under their name", async () => {
  const project = await site.project(splitPairs(20));
  const desks = [await reviewer(project), await reviewer(project), await reviewer(project, "lead")];
  const seen = [];
  await Promise.all(
    desks.map(async (desk) => {
      for (let [item] = (await desk.next(1)).items; item; [item] = (await desk.next(1)).items) {
        seen.push({ item, by: desk.client.name });
        const reply = await desk.decide(item, goodPane(item), { note: "Left is clear.", seconds: 2.5 });
        expect(reply.body).toEqual({ ok: true });
      }
    }),
  );
  expect(sorted(seen.map(({ item }) => numberOf(item)))).toEqual(range(20));
  const sides = new Set();
  for (const { item, by } of seen) {
    const { id, stage, winner, decision, response_a } = await detailOf(project, item);
    const order = response_a[0].text === item.left[0].text ? "A, right was B" : "B, right was A";
    sides.add(order);
    expect({ stage, winner }).toEqual({ stage: "gold", winner: goodSide(id) });
    expect(decision).toEqual({ action: winner, by, note: `Left is clear. (Left was ${order}.)` });
  }
  expect(sides.size).toBe(2);
  const { events } = await site.admin.get(`/api/projects/${project}/log`);
  const actors = events.filter(({ type }) => type === "pair_decided").map(({ actor }) => actor);
  expect(actors.sort()).toEqual(seen.map(({ by }) => by).sort());
  expect(await site.count("reviews where state = 'done' and seconds = 2.5 and reviewed_at > 0")).toBe(20);
  expect(await desks[0].next()).toMatchObject({ items: [], left: { pairs: 0, questions: 0 } });
});

test("only unsettled and reported pairs come, and never one with a known answer or one that the reviewer labelled", async () => {
  const ratings = [[-2, 0, 2], [0, 0, 1], [-3, 3, 3], [1, 1, -1], [2, 2, 2], [2], [-2, 0, 2], [-2, 0, 2], [-2, 0, 2]];
  const project = await site.project({
    "pairs.jsonl": pairRows(9),
    "labels.jsonl": ratings.flatMap((some, index) => labelRows(`secret-id-${index}`, some)),
    "verdicts.jsonl": verdictRows("secret-id-6", { one: "a", two: "a" }),
  });
  await site.cli("filter", project, "--audit", "0");
  await site.admin.ok("PUT", `${await pathOf(project, 7)}/known-answer`, { known: { use: "check", winner: "a" } });
  await site.admin.post(`${await pathOf(project, 8)}/adjudication`, { action: "discard" });
  const benchmark = { "pairs.jsonl": pairRows(10, () => ({ winner: "a" })).slice(9) };
  await site.admin.import(
    project,
    { ...benchmark, "l.jsonl": labelRows("secret-id-9", [-2, 0, 2]) },
    { as_gold: true },
  );
  expect((await pairsOf(project))[9].stage).toBe("gold");
  expect((await pairsOf(project))[6].stage).toBe("easy");
  await site.admin.ok("PATCH", `/api/projects/${project}`, { check_share: 0 });
  const reporter = await site.member(project);
  const { assignment } = await reporter.next(project);
  await reporter.post(`/api/assignments/${assignment.id}/report`, { reason: "The left is cut off." });

  const desk = await reviewer(project);
  expect((await desk.next()).left).toEqual({ pairs: 5, questions: 0, at_least: false });
  const items = await desk.skipAll();
  expect(Object.fromEntries(items.map((item) => [numberOf(item), item.reason]))).toEqual({
    0: "split",
    1: "tie",
    2: "spread",
    3: "weak",
    5: "reported",
  });
  const [reported, other] = items;
  const swapped = reported.left[0].text !== assignment.left[0].text;
  expect(reported.reports).toEqual([{ reason: "The left is cut off.", swapped }]);
  expect(await desk.next()).toMatchObject({ items: [], skipped: 5, left: { pairs: 0 } });
  expect((await desk.decide(other, "requeue")).status).toBe(400);

  const author = await site.imported(project, "rater-1");
  await setMember(project, author, { role: "reviewer" });
  expect((await deskOf(author, project).skipAll()).map(numberOf)).toEqual([5]);
  await setMember(project, reporter, { role: "reviewer" });
  expect(sorted((await deskOf(reporter, project).skipAll()).map(numberOf))).toEqual([0, 1, 2, 3]);

  await desk.client.post(`/api/projects/${project}/reviews/revisit-skipped`);
  expect((await desk.first()).id).toBe(reported.id);
  await desk.decide(reported, "requeue");
  expect(numberOf((await (await site.member(project)).next(project)).assignment)).toBe(5);
});

test("labels come without names, turned to the reviewer's sides, and say which way round they were given", async () => {
  const project = await site.project({ "pairs.jsonl": pairRows(1) }, { settings: { labels_per_pair: 2 } });
  const [criterion] = (await site.admin.get("/api/rubrics")).rubrics.find(({ name }) => name === "general").criteria;
  const people = await site.members(project, 2);
  // Each prefers their own left. The server balances the sides, so they disagree.
  for (const person of people) {
    const { assignment } = await person.next(project);
    const { text } = assignment.left[0];
    await person.label(assignment, -2, {
      rationale: text,
      criteria: { [criterion.key]: { left: 3, right: 0 } },
      notes: { left: text },
      evidence: { left: [{ criterion: null, spot: { kind: "text", part: 0, quote: text, occurrence: 0 } }] },
    });
  }
  const desk = await reviewer(project);
  const item = await desk.first();
  const [left, right] = [item.left[0].text, item.right[0].text];
  expect(item.labels).toMatchObject([
    { rating: -2, swapped: false, rationale: left, notes: { left, right: "" } },
    { rating: 2, swapped: true, rationale: right, notes: { left: "", right } },
  ]);
  expect(item.labels.map(({ criteria }) => criteria[criterion.key])).toEqual([
    { left: 3, right: 0 },
    { left: 0, right: 3 },
  ]);
  expect(item.labels.map(({ evidence }) => evidence)).toMatchObject([
    { left: [{ spot: { quote: left } }], right: [] },
    { left: [], right: [{ spot: { quote: right } }] },
  ]);
  for (const { name } of people) expect(desk.client.received.join()).not.toContain(name);

  // A revision that settles the pair comes between the look and the decision.
  const [{ id }] = (await people[0].get(`/api/projects/${project}/history`)).labels;
  await people[0].label({ id }, 2);
  expect((await desk.decide(item, "discard")).status).toBe(409);
  expect((await pairsOf(project))[0]).toMatchObject({ stage: "gold", adjudicated: false });
});

test("the queue follows tasks, priorities and holds", async () => {
  const project = await site.project();
  const { "pairs.jsonl": pairs, "labels.jsonl": labels } = splitPairs(12, (index) => ({ task: `t${index % 3}` }));
  for (const [place, batch] of ["plain", "urgent", "held"].entries())
    await site.admin.import(project, { "pairs.jsonl": pairs.slice(4 * place, 4 * place + 4) }, { batch });
  await site.admin.import(project, { "labels.jsonl": labels });
  await site.cli("batch", project, "urgent", "--priority", "5");
  await site.cli("batch", project, "held", "--hold");

  const all = (await (await reviewer(project)).skipAll()).map(numberOf);
  expect([sorted(all.slice(0, 4)), sorted(all.slice(4))]).toEqual([
    [4, 5, 6, 7],
    [0, 1, 2, 3],
  ]);
  const { token } = await site.cli("token", project, "expert", "--role", "reviewer", "--tasks", "t0,t2");
  const expert = deskOf(new Client(site.url, { authorization: `Bearer ${token}` }), project);
  expect((await expert.next()).left.pairs).toBe(5);
  expect((await expert.skipAll()).map(numberOf)).toEqual(all.filter((number) => number % 3 !== 1));
});

test("a pair that a reviewer decides stays in its calibration round", async () => {
  const project = await site.project({}, { settings: { labels_per_pair: 2 } });
  await importBatch(site, project, "round", pairRows(1), { everyone: true });
  const [first, second, late] = await Promise.all(range(3).map((n) => withTasks(site, project, `in-round-${n}`)));
  await first.labelAll(project, preferGood);
  await second.labelAll(project, (assignment) => -preferGood(assignment));
  const desk = await reviewer(project);
  const item = await desk.first();
  expect((await desk.decide(item, goodPane(item))).status).toBe(200);

  const round = async () => (await site.admin.get(`/api/projects/${project}/batches`)).batches[0];
  expect(await round()).toMatchObject({ state: "open", gold: 1, labels_left: 1 });
  expect(await labelEach(late, project, preferGood)).toHaveLength(1);
  expect(await round()).toMatchObject({ state: "finished", gold: 1, labels: 3 });
});

test("a lease that runs out goes to someone else, and only the first decision stands", async () => {
  const project = await site.project(splitPairs(1));
  const [slow, quick] = [await reviewer(project), await reviewer(project)];
  const item = await slow.first();
  expect(await quick.next()).toMatchObject({ items: [], left: { pairs: 1 } });
  expect((await quick.decide(item, "left")).status).toBe(404);
  await site.query(`update reviews set expires_at = 1 where token = '${item.id}'`);
  const taken = await quick.first();
  expect((await slow.next()).items).toEqual([]);

  expect((await slow.decide(item, "discard")).status).toBe(200);
  expect((await slow.decide(item, "discard")).status).toBe(200);
  expect((await slow.decide(item, "left")).status).toBe(409);
  const { status, body } = await quick.decide(taken, "left");
  expect([status, body.error.message]).toEqual([
    409,
    "Nothing was done, because the pair has changed since you looked.",
  ]);
  const { events } = await site.admin.get(`/api/projects/${project}/log`);
  expect(events.filter(({ pair }) => pair).map(({ type }) => type)).toEqual(["pair_discarded"]);
});

test("a reviewer can undo their last decision, but no earlier one and none that a lead has built on", async () => {
  const project = await site.project(splitPairs(3));
  const desk = await reviewer(project);
  const first = await desk.first();
  await desk.decide(first, "discard");
  const second = await desk.first();
  await desk.decide(second, "more", { labels: 1, note: "Close.", seconds: 3 });
  expect(await detailOf(project, second)).toMatchObject({ stage: "pending", label_target: 4 });
  expect((await desk.next()).last).toEqual({ id: second.id, action: "more" });

  expect((await desk.act(first, "undo")).status).toBe(409);
  for (const _ of range(2)) expect((await desk.act(second, "undo")).status).toBe(200);
  expect(await desk.next()).toMatchObject({ items: [{ id: second.id, note: "Close." }], last: null, reviewed: 1 });
  expect(await detailOf(project, second)).toMatchObject({ stage: "split", asked_for_more: false });
  expect((await desk.act(first, "undo")).status).toBe(409);

  await desk.decide(await desk.first(), "right", { seconds: 4 });
  expect((await desk.next()).last).toEqual({ id: second.id, action: "right" });
  expect(await site.count(`reviews where token = '${second.id}' and seconds = 7`)).toBe(1);
  await site.admin.post(`${await pathOf(project, numberOf(second))}/adjudication`, { action: "discard" });
  expect((await desk.act(second, "undo")).status).toBe(409);
  expect((await detailOf(project, second)).stage).toBe("discarded");
});

test("a question comes first, on its author's sides and without labels, and its answer reaches them", async () => {
  const project = await site.project({ ...splitPairs(2), "more.jsonl": pairRows(3).slice(2) });
  const [one, asker] = await site.members(project, 2);
  await one.label((await one.next(project)).assignment, 2);
  const { assignment } = await asker.next(project);
  await ask(asker, assignment, "Does the left one's tone count?");

  const [desk, other] = [await reviewer(project), await reviewer(project)];
  const item = await desk.first();
  const { left, right } = assignment;
  expect(item).toMatchObject({ question: "Does the left one's tone count?", left, right, labels: [], actions: [] });
  expect((await other.first()).reason).toBe("split");
  expect((await desk.decide(item, "left")).status).toBe(400);
  const paidFor = async () => (await site.admin.report(project, "work")).total.reviews;
  expect(await paidFor()).toBe(0);
  for (const _ of range(2)) expect((await desk.act(item, "answer", { answer: "It does." })).status).toBe(200);
  expect(await paidFor()).toBe(1);
  expect((await desk.act(item, "undo")).status).toBe(409);

  expect(await openAll(asker, project)).toMatchObject([{ text: "It does.", author: desk.client.name }]);
  expect(await desk.next()).toMatchObject({ reviewed: 1, last: null, left: { pairs: 2, questions: 0 } });
});

test("questions on a hidden check, an audited easy pair and a hard pair look the same", async () => {
  const project = await site.project({
    "pairs.jsonl": pairRows(3),
    "verdicts.jsonl": [
      ...verdictRows("secret-id-1", { one: "b", two: "b" }),
      ...verdictRows("secret-id-2", { one: "a", two: "b" }),
    ],
  });
  await site.cli("filter", project, "--audit", "1");
  await makeCheck(site, project, 0);
  await site.query(
    `update projects set settings = replace(settings, '"check_share":0.05', '"check_share":1') where name = '${project}'`,
  );
  const asker = await site.member(project);
  for (const assignment of await labelEach(asker, project, () => 1)) await ask(asker, assignment, "Why?");

  const desk = await reviewer(project);
  const items = await desk.skipAll();
  expect(sorted(items.map(numberOf))).toEqual([0, 1, 2]);
  expect(new Set(items.map(({ id, prompt, left, right, ...rest }) => JSON.stringify(rest))).size).toBe(1);
  expect(desk.client.received.join()).not.toMatch(new RegExp(`secret|${asker.name}`));
});

test("a pilot limits the queue, a new report outdates a decision, and a paused project is still reviewed", async () => {
  const project = await site.project();
  await site.admin.import(project, splitPairs(5), { batch: "trial" });
  const limit = (change) => site.admin.ok("PATCH", `/api/projects/${project}/batches/trial`, change);
  await limit({ limit: 2 });
  const [desk, other] = [await reviewer(project), await reviewer(project)];
  expect(await desk.client.get(`/api/projects/${project}/reviews`)).toMatchObject({ pairs: 2 });
  const [item, ahead] = (await desk.next(3)).items;
  expect((await other.next()).items).toEqual([]);
  await desk.client.post(`/api/projects/${project}/reviews/release`);
  expect((await other.skipAll()).map(numberOf)).toEqual([numberOf(ahead)]);

  await desk.decide(item, "more");
  const [first, second] = await site.members(project, 2);
  const leases = [(await first.next(project)).assignment, (await second.next(project)).assignment];
  await first.post(`/api/assignments/${leases[0].id}/report`, { reason: "Cut off." });
  const reported = await other.first();
  await second.post(`/api/assignments/${leases[1].id}/report`, { reason: "Garbled." });
  expect((await other.decide(reported, "requeue")).status).toBe(409);
  const fresh = await other.first();
  expect(fresh.reports.map(({ reason }) => reason)).toEqual(["Cut off.", "Garbled."]);

  await site.admin.ok("PATCH", `/api/projects/${project}`, { paused: true });
  expect((await other.decide(fresh, "left")).status).toBe(200);
  expect((await other.act(fresh, "skip")).status).toBe(409);
  await site.admin.post(`${await pathOf(project, numberOf(item))}/adjudication`, { action: "undo" });
  expect((await detailOf(project, item)).winner).toBeNull();

  await limit({ held: true, limit: null });
  expect(await desk.next()).toMatchObject({ items: [], left: { pairs: 0 } });
  await site.admin.post(`/api/projects/${project}/exclusions`, { annotator: desk.client.name });
  expect((await desk.next()).paused).toBe(true);
});

test("a link never lowers a role, a token has the lower of two, and a paused reviewer decides nothing", async () => {
  const project = await site.project(splitPairs(2));
  const roleOf = async (client) =>
    (await client.get("/api/projects")).projects.find(({ name }) => name === project).role;
  const desk = await reviewer(project);
  const { url } = await site.admin.post(`/api/projects/${project}/invites`, { role: "annotator" });
  await desk.client.post("/api/invites/accept", { token: new URL(url).hash.slice(1) });
  expect(await roleOf(desk.client)).toBe("reviewer");

  const { token } = await site.admin.post(`/api/projects/${project}/tokens`, { name: "admin", role: "reviewer" });
  const script = new Client(site.url, { authorization: `Bearer ${token}` });
  expect(await roleOf(script)).toBe("reviewer");
  expect((await script.send("POST", `/api/projects/${project}/next`)).status).toBe(403);

  const item = await desk.first();
  const standing = `/api/projects/${project}/members/${await memberId(project, desk.client)}/standing`;
  await site.admin.post(standing, { action: "pause" });
  expect(await desk.next()).toMatchObject({ paused: true, items: [] });
  expect((await desk.decide(item, "left")).status).toBe(409);
  await setMember(project, desk.client, { role: "annotator" });
  expect((await desk.decide(item, "left")).body.error.message).toMatch(/reviewers and leads.*you are an annotator/);
});

test.each(["token", "session"])(
  "through every route, a reviewer's %s changes nothing else and unblinds no pair",
  async (way) => {
    const project = await site.project({
      ...splitPairs(4, (index) => ({
        prompt: [{ type: "text", text: `Question ${index}` }, image("secret-file.png")],
      })),
      "secret-file.png": await png("red"),
      "verdicts.jsonl": range(4).flatMap((index) =>
        verdictRows(`secret-id-${index}`, { "secret-judge": "a", "secret-rival": "b" }),
      ),
    });
    await site.cli("filter", project);
    const { token } = await site.cli("token", project, "blind", "--role", "reviewer");
    const script = new Client(site.url, { authorization: `Bearer ${token}` });
    const desk = way === "token" ? deskOf(script, project) : await reviewer(project);
    const { client } = desk;
    const [item, stale] = (await desk.next(1)).items;
    await site.admin.post(`${await pathOf(project, numberOf(stale))}/adjudication`, { action: "a" });
    const lead = await detailOf(project, item);
    const file = lead.prompt[1].url.split("/").at(-1);
    await site.admin.post(`${await pathOf(project, numberOf(stale))}/adjudication`, { action: "more" });
    const { assignment } = await (await site.member(project)).next(project);
    const snapshot = async () => [await site.admin.get(`/api/projects/${project}/log`), await pairsOf(project)];
    const before = await snapshot();

    const values = { project, review: item.id, assignment: assignment.id, id: item.rubric_id, number: lead.number };
    Object.assign(values, { pane: "prompt", index: 0, file, format: "gold" });
    const { paths } = await site.admin.get("/api/openapi.json");
    // These refuse a token only once their body is valid.
    const bodies = {
      "/api/account/password": { current: PASSWORD, password: PASSWORD },
      "/api/account/unlink": { password: PASSWORD },
    };
    expect((await client.send("POST", "/api/projects", { name: "mine" })).status).toBe(403);
    const admitted = [];
    for (const [route, methods] of Object.entries(paths)) {
      for (const method of Object.keys(methods).map((name) => name.toUpperCase())) {
        const inProject = route.startsWith("/api/projects/{project}");
        // A person may sign out and change their own account.
        if (way === "session" && /^\/api\/(account|session)/.test(route)) continue;
        const path = route.replace(/\{(.+?)\}/g, (_, name) => values[name] ?? "x");
        const { status } = await client.send(method, path, bodies[route]);
        const isPublic = methods[method.toLowerCase()].security.length === 0;
        // Within the project, "not found" could mean that only the made-up id was refused.
        if (!isPublic && status !== 403 && (inProject || status !== 404))
          admitted.push(`${method} ${route.replace("/api/projects/{project}", "")}`);
      }
    }
    const harmless = ["GET /api/projects", "GET /api/rubrics", "POST /api/projects", "POST /api/rubrics/read"];
    harmless.push("GET /guidance", "GET /inbox", "GET /rubrics/{id}");
    // Someone who was an annotator keeps their own history, and their queue stays empty.
    if (way === "session") {
      harmless.push("GET /history", "POST /next", "POST /release", "POST /revisit-skipped");
      harmless.push("POST /rubrics/{id}/acknowledge");
      expect((await client.next(project, "?ahead=1")).assignment).toBeNull();
    }
    expect(admitted.filter((route) => !route.includes(" /reviews")).sort()).toEqual(harmless.sort());
    expect(await snapshot()).toEqual(before);

    expect((await client.send("GET", item.prompt[1].url)).headers.get("content-type")).toMatch(/^image\//);
    expect((await desk.decide(stale, "left")).status).toBe(409);
    expect((await desk.decide(await desk.first(), "left", { note: "Yes." })).status).toBe(200);
    expect((await desk.act(item, "undo")).status).toBe(200);
    await desk.skipAll();
    const received = client.received.join("\n");
    expect(received).not.toMatch(/secret|rater-|verdict|"(easy|hard|audit|check|known\w*|a|b|ab|ba)"|Left was/);
    expect(received).not.toContain(file.split(".")[0]);
  },
);
