import { expect, test } from "vitest";
import { PASSWORD } from "../support/client.ts";
import { CONSENT, makeLink, WorkerBrowser } from "../support/crowd-links.ts";
import { goodSide, pairRows, preferGood, range } from "../support/data.ts";
import { routedRows, routeOf } from "../support/routing.ts";
import type { Site } from "../support/site.ts";
import { asking, candidateRows } from "../support/slates.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const withPairs = (count, settings?) => site.project({ "p.jsonl": pairRows(count) }, { settings });
const browserOf = (workerId) => new WorkerBrowser(site, workerId);
const workersOf = async (project, { id }) =>
  (await site.admin.get(`/api/projects/${project}/crowd-links/${id}/workers`)).workers;
const linksOf = async (project) => (await site.admin.get(`/api/projects/${project}/crowd-links`)).links;

test("a worker consents, holds no more than the cap allows, and gets the code only after it", async () => {
  const project = await site.project({ "p.jsonl": routedRows("all", 12, ["code", "image"]) });
  const address = `${site.url}/complete?cc=C0DE`;
  const link = await makeLink(site, project, { tasks: ["image"], endings: { completed: address, no_consent: "NO" } });
  const worker = browserOf("w1");
  expect((await worker.open(link)).body).toMatchObject({ step: "consent", consent: CONSENT, cap: 2 });
  expect(await worker.post("/api/crowd/decline", link)).toEqual({ outcome: "no_consent", code: "NO", redirect: null });
  expect(await workersOf(project, link)).toEqual([]);

  const twice = await Promise.all([worker.join(link), worker.join(link)]);
  expect(twice.map(({ body }) => body)).toEqual(range(2).map(() => ({ step: "label", project })));
  const first = await worker.next(project, "?ahead=2");
  expect([first.assignment, ...first.upcoming].map((each) => routeOf(each).task)).toEqual(["image", "image"]);
  for (const _ of range(2)) await worker.label(first.assignment, 1, { submission_id: "retried" });
  await worker.label(first.assignment, 2);
  expect(await worker.next(project, "?ahead=2")).toMatchObject({ upcoming: [], quota: { cap: 2, left: 1 } });
  expect((await worker.finish(project)).status).toBe(409);
  expect(worker.received.join()).not.toContain("C0DE");

  expect(await worker.label(first.upcoming[0], 1)).toMatchObject({ assignment: null, state: "finished" });
  const farewell = { outcome: "completed", code: "C0DE", redirect: address };
  expect((await worker.finish(project)).body).toEqual(farewell);
  expect((await worker.open(link)).body).toEqual({ step: "ended", ...farewell });
  expect(await linksOf(project)).toMatchObject([{ uses_left: 4 }]);
  expect(await workersOf(project, link)).toMatchObject([
    { worker_id: "w1", study_id: "study1", session_id: "session-w1", answers: 2, outcome: "completed" },
  ]);
  expect((await site.admin.report(project, "work")).annotators).toMatchObject([{ name: "w1", answers: 2 }]);

  await worker.enter(await makeLink(site, project, { name: "wave-2", cap: 1, tasks: ["code"] }));
  expect(routeOf((await worker.next(project)).assignment).task).toBe("code");
  expect(await worker.labelAll(project, preferGood)).toMatchObject({ labelled: 3 });
  expect((await worker.finish(project)).body.code).toBe("DONE");
});

test("rankings count toward the cap too", async () => {
  const project = await asking(site, { "c.jsonl": candidateRows(4, 3) }, { kind: "ranking" });
  const worker = await browserOf("w1").enter(await makeLink(site, project));
  const { slates } = await worker.next(project, "?ahead=2&slates=true");
  expect([slates.length, (await worker.finish(project)).status]).toEqual([2, 409]);
  for (const { id } of slates) await worker.post(`/api/assignments/${id}/answer`, { ranking: [1, 2, 3] });
  expect((await worker.finish(project)).body.outcome).toBe("completed");
});

test("of many who arrive at once only N join, and the rest are told that it is full", async () => {
  const project = await withPairs(2);
  const link = await makeLink(site, project, { uses: 3, endings: { completed: "DONE", full: "FULL" } });
  const workers = range(7).map((index) => browserOf(`w${index}`));
  await Promise.all(workers.map((worker) => worker.open(link)));
  const replies = await Promise.all(workers.map((worker) => worker.join(link)));
  expect(
    replies
      .map(({ body }) => body.code ?? body.step)
      .sort()
      .join(),
  ).toBe("FULL,FULL,FULL,FULL,label,label,label");

  const change = (body) => site.admin.send("PATCH", `/api/projects/${project}/crowd-links/${link.id}`, body);
  expect((await change({ uses: 2 })).status).toBe(400);
  expect((await change({ uses: 9, was: { uses: 4 } })).status).toBe(409);
  await change({ uses: 4 });
  expect((await browserOf("late").open(link)).body.step).toBe("consent");
  await change({ open: false });
  expect((await browserOf("late").open(link)).body.outcome).toBe("full");
  expect((await workers[replies.findIndex(({ body }) => body.step === "label")].open(link)).body.step).toBe("label");
});

test("a second browser cannot become a worker by their id, until a lead moves them to it", async () => {
  const project = await withPairs(4);
  const link = await makeLink(site, project);
  const own = await browserOf("abc").enter(link);
  await own.label((await own.next(project)).assignment, 1);
  const other = browserOf("ABC");
  expect((await other.join(link)).status).toBe(400);
  await other.open(link, "?participantId=someone-else");
  expect([(await other.open(link)).status, (await other.join(link)).status]).toEqual([409, 409]);
  expect((await other.finish(project)).status).toBe(401);
  expect((await own.open(link, "?PROLIFIC_PID=second")).body.error.message).toMatch(/under another worker id/);
  await site.cli("token", project, "earlier");
  expect((await browserOf("earlier").open(link)).body.error.message).toMatch(/already has someone under your/);
  expect((await browserOf("{{%PROLIFIC_PID%}}").open(link)).body.error.message).toMatch(/placeholder/);

  await own.ok("DELETE", "/api/session");
  expect((await own.open(link)).body.step).toBe("label");
  expect((await own.next(project)).quota.left).toBe(1);

  const readmission = await site.cli("crowd", project, "wave-1", "--readmit", "abc");
  await other.enter(readmission);
  expect((await other.next(project)).quota.left).toBe(1);
  expect([(await own.finish(project)).status, (await own.open(link)).status]).toEqual([404, 409]);
  expect((await own.open(readmission)).status).toBe(404);
});

test("a worker has no account, and a lead only previews the link, which closes with their role", async () => {
  const project = await withPairs(1);
  const lead = await site.member(project, "lead");
  const link = await makeLink(site, project, {}, lead);
  expect(await lead.post("/api/crowd/open", link)).toMatchObject({ step: "preview", consent: CONSENT });
  const worker = await browserOf("w1").enter(link);
  const { token } = await site.admin.post(`/api/projects/${project}/invites`, {});
  expect((await worker.send("POST", "/api/invites/accept", { token })).status).toBe(400);
  expect((await worker.send("PUT", "/api/account/password", { current: "", password: PASSWORD })).status).toBe(403);
  expect((await site.cli("people")).people.map(({ name }) => name).join()).not.toMatch(/worker|w1/);

  const { members } = await site.admin.get(`/api/projects/${project}/team`);
  const change = ({ id }, role) => site.admin.send("PATCH", `/api/projects/${project}/members/${id}`, { role });
  expect((await change(members[2], "lead")).body.error.message).toMatch(/w1 is a crowd worker/);
  await change(members[1], null);
  expect(await linksOf(project)).toMatchObject([{ open: false }]);
});

test("the test is outside the cap, and failing it or being paused has its own ending", async () => {
  const project = await withPairs(6, { qualify: true });
  for (const { id, number } of (await site.admin.get(`/api/projects/${project}/pairs`)).pairs.slice(0, 2)) {
    const known = { use: "test", winner: goodSide(id) };
    await site.admin.ok("PUT", `/api/projects/${project}/pairs/${number}/known-answer`, { known });
  }
  const endings = { completed: "DONE", failed_test: "FAILED", paused: "PAUSED" };
  const link = await makeLink(site, project, { cap: 1, endings });
  const [good, poor, paused] = await Promise.all(["good", "poor", "paused"].map((id) => browserOf(id).enter(link)));

  const { assignment, upcoming } = await good.next(project, "?ahead=2");
  await good.label(assignment, preferGood(assignment));
  const last = { rating: preferGood(upcoming[0]), rationale: "Because." };
  const passed = await good.post(`/api/assignments/${upcoming[0].id}/label?ahead=2`, last);
  expect(passed).toMatchObject({ qualified: true, upcoming: [], quota: { left: 1 } });
  await good.label(passed.assignment, 1);
  await poor.labelAll(project, (pair) => -preferGood(pair));
  await site.cli("annotator", project, "paused", "pause");
  const codes = await Promise.all([good, poor, paused].map(async (worker) => (await worker.finish(project)).body.code));
  expect(codes).toEqual(["DONE", "FAILED", "PAUSED"]);
});

test("work that runs out ends a place for good, but skipping it all does not", async () => {
  const project = await withPairs(1, { labels_per_pair: 1 });
  const link = await makeLink(site, project);
  const [worker, idle] = await Promise.all(["w1", "w2"].map((id) => browserOf(id).enter(link)));
  const { assignment } = await worker.next(project);
  await worker.post(`/api/assignments/${assignment.id}/skip`);
  expect((await worker.finish(project)).status).toBe(409);
  await worker.label(assignment, 1);
  expect((await worker.finish(project)).body).toMatchObject({ outcome: "no_work", code: "DONE" });
  expect((await idle.finish(project)).body).toEqual({ outcome: "no_work", code: null, redirect: null });
  await site.admin.import(project, { "more.jsonl": routedRows("more", 2, ["code"]) });
  expect(await worker.next(project)).toMatchObject({ assignment: null, state: "finished" });
});

test("the command makes, changes and shows a link, and refuses what cannot work", async () => {
  const project = await withPairs(1);
  const terms = ["--uses", "2", "--cap", "3", "--consent", site.write("consent.md", CONSENT)];
  const failure = async (...flags) => (await site.run("crowd", project, "pilot", ...flags)).stderr;
  expect(await failure(...terms)).toMatch(/give --completed/);
  expect(await failure(...terms, "--completed", "javascript:go()")).toMatch(/Enter a code/);
  const link = await site.cli("crowd", project, "pilot", ...terms, "--completed", "DONE");
  expect(link.url).toContain(`/crowd/${link.token}?PROLIFIC_PID={{%PROLIFIC_PID%}}`);
  await browserOf("w1").enter(link);
  expect(await failure("--cap", "9")).toMatch(/--cap cannot change/);
  expect(await site.cli("crowd", project, "Pilot", "--close", "--full", "FULL")).toMatchObject({
    link: { open: false, uses_left: 1, endings: { completed: "DONE", full: "FULL" } },
    workers: [{ worker_id: "w1", outcome: "working" }],
  });
});

test("an invitation admits its number of people, with the tasks that it has when they join", async () => {
  const project = await site.project({ "p.jsonl": routedRows("all", 2, ["code", "image"]) });
  const { id, url } = await site.admin.post(`/api/projects/${project}/invites`, { uses: 2, tasks: ["code"] });
  await site.join(url, "first");
  const change = (was) =>
    site.admin.send("PATCH", `/api/projects/${project}/invites/${id}`, { tasks: ["Image"], was: { tasks: was } });
  expect([(await change(null)).status, (await change(["code"])).status]).toEqual([409, 200]);
  await site.join(url, "second");
  await expect(site.join(url, "third")).rejects.toThrow(/has been used/);
  expect((await site.admin.get(`/api/projects/${project}/team`)).members).toMatchObject([
    { name: "admin", tasks: null },
    { name: "first", tasks: ["code"] },
    { name: "second", tasks: ["image"] },
  ]);
});

test("a consent file in another encoding is refused, since a link's text can never be corrected", async () => {
  const project = await site.project();
  const file = site.write("latin.txt", Buffer.from("Vous êtes libre d'arrêter.", "latin1"));
  const terms = ["--uses", "1", "--cap", "1", "--completed", "DONE", "--consent", file];
  await expect(site.cli("crowd", project, "wave", ...terms)).rejects.toThrow("is not UTF-8 text");
  expect(await site.cli("crowd", project)).toEqual({ links: [] });
});
