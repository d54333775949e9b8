import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Client, PASSWORD } from "../support/client.ts";
import { image, pairRows, png, range } from "../support/data.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
let project: string;
withSite(async (started) => {
  site = started;
  project = await site.project({
    "pairs.jsonl": pairRows(9, () => ({ prompt: [image("a.png")] })),
    "a.png": await png("red"),
  });
});

const statusOf = async (client, method, path, body?, headers?) =>
  (await client.send(method, path, body, headers)).status;
const bearer = async (user, role, name = project) =>
  new Client(site.url, { authorization: `Bearer ${(await site.cli("token", name, user, "--role", role)).token}` });

// Statuses for nobody, an annotator of the project, and the lead of another one. "ok" is anything but a denial.
const PUBLIC = ["ok", "ok", "ok"];
const ANY_USER = [401, "ok", "ok"];
const MEMBERS = [401, "ok", 404];
const LEADS = [401, 403, 404];
// review.test.ts has what a reviewer gets from every route.
const REVIEWERS = LEADS;
const CROWD_WORKERS = LEADS;
const ADMINS = [401, 403, 403];
const ASSIGNEE = [401, 404, 404];
const ROUTES = {
  "GET /api/session": PUBLIC,
  "POST /api/session": PUBLIC,
  "POST /api/invites/inspect": PUBLIC,
  "POST /api/invites/accept": PUBLIC,
  "POST /api/sso/start": PUBLIC,
  "POST /api/sso/finish": PUBLIC,
  "GET /api/account": ANY_USER,
  "PUT /api/account/password": ANY_USER,
  "POST /api/account/unlink": ANY_USER,
  "GET /api/people": ADMINS,
  "PATCH /api/people/{id}": ADMINS,
  "POST /api/people/{id}/reset": ADMINS,
  "DELETE /api/people/{id}/sessions": ADMINS,
  "DELETE /api/tokens/{id}": ADMINS,
  "POST /api/projects/{project}/tokens": LEADS,
  "DELETE /api/projects/{project}/tokens/{id}": LEADS,
  "GET /api/projects": ANY_USER,
  "POST /api/projects": ANY_USER,
  "POST /api/archives": [401, 403, "ok"],
  "GET /api/projects/{project}/archive": LEADS,
  "GET /api/rubrics": ANY_USER,
  "POST /api/rubrics/read": ANY_USER,
  "GET /api/projects/{project}/rubrics/{id}": MEMBERS,
  "POST /api/projects/{project}/next": MEMBERS,
  "POST /api/projects/{project}/revisit-skipped": MEMBERS,
  "POST /api/projects/{project}/release": MEMBERS,
  "GET /api/projects/{project}/history": MEMBERS,
  "GET /api/assignments/{assignment}": ASSIGNEE,
  "POST /api/assignments/{assignment}/label": ASSIGNEE,
  "POST /api/assignments/{assignment}/skip": ASSIGNEE,
  "POST /api/assignments/{assignment}/unskip": ASSIGNEE,
  "POST /api/assignments/{assignment}/report": ASSIGNEE,
  "GET /api/assignments/{assignment}/media/{pane}/{index}": ASSIGNEE,
  "GET /api/projects/{project}/guidance": MEMBERS,
  "POST /api/projects/{project}/rubrics/{id}/acknowledge": MEMBERS,
  "GET /api/projects/{project}/inbox": MEMBERS,
  "POST /api/assignments/{assignment}/question": ASSIGNEE,
  "POST /api/assignments/{assignment}/messages/{id}/open": ASSIGNEE,
  "GET /api/projects/{project}/guidance/readers": LEADS,
  "GET /api/projects/{project}/questions": LEADS,
  "GET /api/projects/{project}/questions/{id}": LEADS,
  "GET /api/projects/{project}/questions/{id}/media/{pane}/{index}": LEADS,
  "POST /api/projects/{project}/questions/{id}/answer": LEADS,
  "POST /api/projects/{project}/labels/{id}/note": LEADS,
  "GET /api/projects/{project}/pairs/{number}/feedback": LEADS,
  "POST /api/projects/{project}/pairs/{number}/reveal": LEADS,
  "POST /api/projects/{project}/reveal": LEADS,
  "GET /api/projects/{project}": LEADS,
  "PATCH /api/projects/{project}": LEADS,
  "DELETE /api/projects/{project}": LEADS,
  "PUT /api/projects/{project}/rubric": LEADS,
  "POST /api/projects/{project}/rubrics": LEADS,
  "GET /api/projects/{project}/rubrics/{id}/yaml": LEADS,
  "GET /api/projects/{project}/team": LEADS,
  "POST /api/projects/{project}/invites": LEADS,
  "PATCH /api/projects/{project}/invites/{id}": LEADS,
  "DELETE /api/projects/{project}/invites/{id}": LEADS,
  "POST /api/crowd/open": PUBLIC,
  "POST /api/crowd/join": PUBLIC,
  "POST /api/crowd/decline": PUBLIC,
  "POST /api/projects/{project}/finish": CROWD_WORKERS,
  "GET /api/projects/{project}/crowd-links": LEADS,
  "POST /api/projects/{project}/crowd-links": LEADS,
  "PATCH /api/projects/{project}/crowd-links/{id}": LEADS,
  "GET /api/projects/{project}/crowd-links/{id}/workers": LEADS,
  "POST /api/projects/{project}/members/{id}/readmission": LEADS,
  "PATCH /api/projects/{project}/members/{id}": LEADS,
  "PUT /api/projects/{project}/uploads/{upload}/{*}": LEADS,
  "POST /api/projects/{project}/imports": LEADS,
  "GET /api/projects/{project}/imports": LEADS,
  "GET /api/projects/{project}/reports/{kind}/{as}": LEADS,
  "POST /api/projects/{project}/imports/preview": LEADS,
  "DELETE /api/projects/{project}/imports/{id}": LEADS,
  "GET /api/projects/{project}/reports/models": LEADS,
  "GET /api/projects/{project}/reports/versus": LEADS,
  "GET /api/projects/{project}/reports/work": LEADS,
  "GET /api/projects/{project}/reports/grades": LEADS,
  "GET /api/projects/{project}/reports/rewards": LEADS,
  "POST /api/assignments/{assignment}/answer": ASSIGNEE,
  "GET /api/projects/{project}/exports": LEADS,
  "GET /api/projects/{project}/slates": LEADS,
  "POST /api/projects/{project}/slates": LEADS,
  "POST /api/projects/{project}/slates/withdraw": LEADS,
  "POST /api/projects/{project}/slates/{number}/resolution": LEADS,
  "GET /api/projects/{project}/summary": LEADS,
  "GET /api/projects/{project}/generation": LEADS,
  "PUT /api/projects/{project}/generation/config": LEADS,
  "POST /api/projects/{project}/generation/estimate": LEADS,
  "POST /api/projects/{project}/generation/runs": LEADS,
  "POST /api/projects/{project}/generation/cancel": LEADS,
  "GET /api/projects/{project}/generation/calls": LEADS,
  "GET /api/projects/{project}/candidates": LEADS,
  "GET /api/projects/{project}/prompts": LEADS,
  "GET /api/projects/{project}/prompts/{number}": LEADS,
  "POST /api/projects/{project}/prompt-sets": LEADS,
  "DELETE /api/projects/{project}/prompt-sets/{name}": LEADS,
  "POST /api/projects/{project}/pairings": LEADS,
  "DELETE /api/projects/{project}/pairings/{id}": LEADS,
  "GET /api/projects/{project}/batches": LEADS,
  "POST /api/projects/{project}/batches": LEADS,
  "PATCH /api/projects/{project}/batches/{name}": LEADS,
  "DELETE /api/projects/{project}/batches/{name}": LEADS,
  "GET /api/projects/{project}/studies": LEADS,
  "POST /api/projects/{project}/studies": LEADS,
  "POST /api/projects/{project}/studies/{name}/end": LEADS,
  "GET /api/projects/{project}/reports/study": LEADS,
  "GET /api/projects/{project}/reports/filter": LEADS,
  "GET /api/projects/{project}/filter": LEADS,
  "POST /api/projects/{project}/filter": LEADS,
  "GET /api/projects/{project}/pairs": LEADS,
  "GET /api/projects/{project}/pairs/{number}": LEADS,
  "POST /api/projects/{project}/pairs/{number}/requeue": LEADS,
  "GET /api/projects/{project}/reported": LEADS,
  "POST /api/projects/{project}/requeue": LEADS,
  "GET /api/projects/{project}/media/{file}": LEADS,
  "GET /api/projects/{project}/reports/progress": LEADS,
  "GET /api/projects/{project}/reports/agreement": LEADS,
  "GET /api/projects/{project}/reports/gold": LEADS,
  "GET /api/projects/{project}/reports/judges": LEADS,
  "GET /api/projects/{project}/reports/mistakes": LEADS,
  "GET /api/projects/{project}/judging": LEADS,
  "PUT /api/projects/{project}/judging/config": LEADS,
  "POST /api/projects/{project}/judging/estimate": LEADS,
  "POST /api/projects/{project}/judging/runs": LEADS,
  "POST /api/projects/{project}/judging/cancel": LEADS,
  "GET /api/projects/{project}/exports/{format}": LEADS,
  "GET /api/projects/{project}/exports/{format}/preview": LEADS,
  "GET /api/projects/{project}/reports/annotators": LEADS,
  "GET /api/projects/{project}/reports/adaptive": LEADS,
  "POST /api/projects/{project}/members/{id}/standing": LEADS,
  "POST /api/projects/{project}/preview": LEADS,
  "POST /api/projects/{project}/exclusions": LEADS,
  "POST /api/projects/{project}/pairs/{number}/adjudication": LEADS,
  "PUT /api/projects/{project}/pairs/{number}/known-answer": LEADS,
  "GET /api/projects/{project}/reviews": REVIEWERS,
  "POST /api/projects/{project}/reviews/next": REVIEWERS,
  "POST /api/projects/{project}/reviews/revisit-skipped": REVIEWERS,
  "POST /api/projects/{project}/reviews/release": REVIEWERS,
  "POST /api/projects/{project}/reviews/{review}/decision": REVIEWERS,
  "POST /api/projects/{project}/reviews/{review}/answer": REVIEWERS,
  "POST /api/projects/{project}/reviews/{review}/skip": REVIEWERS,
  "POST /api/projects/{project}/reviews/{review}/undo": REVIEWERS,
  "GET /api/projects/{project}/reviews/{review}/media/{pane}/{index}": REVIEWERS,
  "GET /api/projects/{project}/known-answers": LEADS,
  "GET /api/projects/{project}/log": LEADS,
  "GET /api/projects/{project}/releases": LEADS,
  "POST /api/projects/{project}/releases": LEADS,
  "GET /api/projects/{project}/releases/{from}/compare/{to}": LEADS,
  "POST /api/projects/{project}/split-preview": LEADS,
  "DELETE /api/session": PUBLIC,
};

test("every route in the OpenAPI document is listed here, and admits only whom it should", async () => {
  const nobody = new Client(site.url);
  const { paths } = await nobody.get("/api/openapi.json");
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(documented.sort()).toEqual(Object.keys(ROUTES).sort());

  const [owner, annotator] = await site.members(project, 2);
  const outsider = await site.member(await site.project(), "lead");
  const { assignment } = await owner.next(project);
  const [{ number }] = (await site.admin.get(`/api/projects/${project}/pairs`)).pairs;
  const file = (await site.admin.get(`/api/projects/${project}/pairs/${number}`)).prompt[0].url.split("/").at(-1);
  const values = {
    project,
    assignment: assignment.id,
    id: assignment.rubric_id,
    pane: "prompt",
    index: 0,
    number,
    file,
    format: "gold",
  };
  for (const [route, expected] of Object.entries(ROUTES)) {
    const [method, path] = route.replace(/\{(.+?)\}/g, (_, name) => values[name] ?? "x").split(" ");
    const statuses = await Promise.all([nobody, annotator, outsider].map((client) => statusOf(client, method, path)));
    expect(
      statuses.map((status) => (status === 200 || status === 400 ? "ok" : status)),
      route,
    ).toEqual(expected);
  }
  expect(await statusOf(owner, "GET", assignment.prompt[0].url)).toBe(200);
});

test("a lead cannot reach another project's rows through their own", async () => {
  const own = await site.project();
  const lead = await site.member(own, "lead");
  await site.member(project);
  const [{ number }] = (await site.admin.get(`/api/projects/${project}/pairs`)).pairs;
  const { url } = (await site.admin.get(`/api/projects/${project}/pairs/${number}`)).prompt[0];
  const [{ id }] = (await site.admin.get(`/api/projects/${project}/team`)).members;
  expect(await statusOf(lead, "GET", `/api/projects/${own}/pairs/${number}`)).toBe(404);
  expect(await statusOf(lead, "GET", url.replace(project, own))).toBe(404);
  expect(await statusOf(lead, "PATCH", `/api/projects/${own}/members/${id}`, { role: null })).toBe(404);
  expect((await lead.get("/api/projects")).projects.map(({ name }) => name)).toEqual([own]);
});

test("a token is good for its role and project only, even the admin's", async () => {
  const token = await bearer("admin", "annotator");
  expect(await statusOf(token, "POST", `/api/projects/${project}/next`)).toBe(200);
  expect(await statusOf(token, "GET", `/api/projects/${project}/pairs`)).toBe(403);
  expect(await statusOf(token, "POST", `/api/projects/${await site.project()}/next`)).toBe(404);
  expect(await statusOf(token, "POST", "/api/projects", { name: "new" })).toBe(403);
  expect(await statusOf(await site.member(project), "POST", "/api/projects", { name: "new" })).toBe(403);
});

test("a removed member loses access and keeps their labels", async () => {
  const person = await bearer("leaver", "annotator");
  const { assignment } = await person.label((await person.next(project)).assignment, 1);
  const { id } = (await site.admin.get(`/api/projects/${project}/team`)).members.find(({ name }) => name === "leaver");
  await site.admin.ok("PATCH", `/api/projects/${project}/members/${id}`, { role: null });
  expect(await statusOf(person, "GET", assignment.prompt[0].url)).toBe(401);
  expect(await site.admin.export(project, "labels")).toMatchObject([{ annotator: "leaver" }]);
});

test("links work once, even when two people use one together", async () => {
  await expect(site.join(site.adminUrl, "second admin")).rejects.toThrow("has been used");
  const { url } = await site.admin.post(`/api/projects/${project}/invites`, {});
  await expect(site.join(url, "ADMIN")).rejects.toThrow("is taken");
  const attempts = await Promise.allSettled([site.join(url, "racer-1"), site.join(url, "racer-2")]);
  expect(attempts.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);

  const withdrawn = await site.admin.post(`/api/projects/${project}/invites`, {});
  await site.admin.ok("DELETE", `/api/projects/${project}/invites/${withdrawn.id}`);
  await expect(site.join(withdrawn.url, "late")).rejects.toThrow("404");
});

test("signing in sets a safe cookie, signing out ends it, and a reset ends every session", async () => {
  const earlier = await site.member(project, "annotator", "Signer");
  const client = new Client(site.url);
  const { headers } = await client.send("POST", "/api/session", { name: "signer", password: PASSWORD });
  expect(headers.get("set-cookie")).toMatch(/HttpOnly.*SameSite=Strict/);
  const { cookie } = client.headers;
  await client.ok("DELETE", "/api/session");
  expect(await statusOf(new Client(site.url, { cookie }), "GET", "/api/projects")).toBe(401);

  await client.post("/api/invites/accept", {
    token: (await site.cli("reset-password", "signer")).token,
    password: "another long password",
  });
  expect([await statusOf(earlier, "GET", "/api/projects"), await statusOf(client, "GET", "/api/projects")]).toEqual([
    401, 200,
  ]);
});

test("guessing a password is cut off after ten tries", async () => {
  await site.member(project, "annotator", "guessed");
  const attempt = (password) => statusOf(new Client(site.url), "POST", "/api/session", { name: "guessed", password });
  const statuses = await Promise.all(range(14).map((index) => attempt(`wrong ${index}`)));
  expect(statuses.filter((status) => status === 401)).toHaveLength(10);
  expect(await attempt(PASSWORD)).toBe(429);
});

test("correct sign-ins never count as failures, however many come at once", async () => {
  const { name } = await site.member(project);
  const attempt = (password) => statusOf(new Client(site.url), "POST", "/api/session", { name, password });
  for (const index of range(9)) expect(await attempt(`wrong ${index}`)).toBe(401);
  expect(await Promise.all(range(15).map(() => attempt(PASSWORD)))).toEqual(Array(15).fill(200));
  expect([await attempt("wrong again"), await attempt(PASSWORD)]).toEqual([401, 429]);
});

test("a cookie is refused on a request from another site, or from another user's page", async () => {
  const next = (headers) => statusOf(site.admin, "POST", `/api/projects/${project}/next`, undefined, headers);
  expect(await next({ origin: "http://127.0.0.1:1" })).toBe(403);
  expect(await next({ "sec-fetch-site": "same-site" })).toBe(403);
  expect(await next({ "goldpair-user": "999" })).toBe(401);
  expect(await next({ origin: site.url })).toBe(200);
});

test("no password, session or token is stored as it is", async () => {
  const { token } = await site.cli("token", project, "holder");
  const invite = await site.admin.post(`/api/projects/${project}/invites`, {});
  const stored = site.database
    ? JSON.stringify(
        await site.query(
          "select to_json(t) from users t union all select to_json(t) from credentials t union all select to_json(t) from invites t",
        ),
      )
    : readdirSync(site.dataDir)
        .filter((name) => name.includes("sqlite"))
        .map((name) => readFileSync(join(site.dataDir, name), "latin1"))
        .join("");
  expect(stored).toContain("holder");
  for (const secret of [PASSWORD, token.slice(3), invite.token, site.admin.headers.cookie.split("=")[1]])
    expect(stored.includes(secret)).toBe(false);
});

test("a lead's token invites annotators, but no lead", async () => {
  const script = await bearer("inviter", "lead");
  const invite = (role) => statusOf(script, "POST", `/api/projects/${project}/invites`, { role });
  expect([await invite("annotator"), await invite("lead")]).toEqual([200, 403]);
});
