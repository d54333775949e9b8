import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { accessibilityFaults, openPage } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { goodSide, pairRows, preferGood, range } from "../support/data.ts";

const suite = withBrowser();

async function open(path) {
  const page = await (await suite.profile(suite.site.admin)).newPage();
  await page.goto(`/projects/${path}`);
  return page;
}
const headline = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();

async function labelSome(person, project, times) {
  for (const seconds of times) {
    const { assignment } = await person.next(project);
    await person.label(assignment, preferGood(assignment), { seconds });
  }
}

test("a lead picks the days to pay for, raises the limit for an answer, and downloads that table", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": pairRows(4) });
  const person = await site.member(project);
  await labelSome(person, project, [360, 7200]);
  await site.query(`update labels set created_at = ${Date.parse("2024-01-31T23:30Z")}`);
  await labelSome(person, project, [180]);

  const page = await open(project);
  await openPage(page, "Team", "Work");
  await headline(page, "1 person gave 3 answers in 0.40 hours so far");
  await page.getByText("The 1.75 hours past that limit are left out.").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByLabel("Period").selectOption("This month");
  await headline(page, "1 answer in 0.05 hours");

  await page.getByLabel("Last day").fill("2024-01-31");
  await page.getByRole("alert").getByText("before it starts").waitFor();
  await page.getByLabel("First day").fill("2024-01-01");
  await page.getByLabel("Limit for an answer").selectOption("60");
  await page.waitForURL(/from=2024-01-01.*max_minutes=60/);
  await page.reload();
  await headline(page, "2 answers in 1.10 hours from 1 January 2024 to 31 January 2024");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "CSV" }).click(),
  ]);
  expect(await text(await download.createReadStream())).toContain(`"${person.name}",2,1.1,3960,`);
  await page.getByLabel("Time zone").selectOption("Europe/Paris");
  await page.getByText("Nobody worked on these days").waitFor();
});

test("the overview names a short task, and a chosen batch is kept on the way to agreement and the pairs", async () => {
  const { site } = suite;
  const rows = pairRows(30, (place) => ({ task: place < 25 ? "text" : "code" }));
  const project = await site.project({ "p.jsonl": rows.slice(8) }, { settings: { labels_per_pair: 2 } });
  await site.admin.post(`/api/projects/${project}/batches`, { name: "7", priority: 1 });
  await site.admin.import(project, { "p.jsonl": rows.slice(0, 8) }, { batch: "7" });
  const { url } = await site.admin.post(`/api/projects/${project}/invites`, { tasks: ["text"] });
  for (const person of [await site.join(url, "writer"), await site.member(project)])
    await labelSome(person, project, range(9));

  const page = await open(project);
  await page.getByText('The task "code" has too few people to finish 5 pairs').waitFor();
  await page.getByLabel("Batch", { exact: true }).selectOption("7");
  await headline(page, "8 gold pairs, and nothing left to label");
  await page.getByRole("link", { name: "Agreement (ordinal alpha)" }).click();
  await page.getByText("Over every pair of the batch 7").waitFor();
  await page.getByRole("link", { name: "All labelled pairs" }).click();
  await headline(page, "8 matching pairs");
  expect(page.url()).toContain("batch=");
  await page.goBack();
  await page.getByLabel("Batch", { exact: true }).selectOption("The whole project");
  for (const next of [["Models"], ["Quality", "Annotators"]]) {
    await page.getByText("Priorities have made the labelled pairs an unfair sample").waitFor();
    await openPage(page, ...next);
    await page.waitForURL(new RegExp(next.at(-1), "i"));
    await page.getByText("Over every pair").waitFor({ state: "detached" });
  }
  await page.getByRole("link", { name: "writer" }).click();
  await page.getByText("Their tasks:text").waitFor();
});

test("a lead finds someone who failed two tasks' tests, and a double click admits them for one", async () => {
  const { site } = suite;
  const rows = pairRows(6, (place) => ({ task: ["code", "math", "text"][place % 3] }));
  const project = await site.project({ "p.jsonl": rows }, { settings: { qualify: true } });
  const { pairs } = await site.admin.get(`/api/projects/${project}/pairs`);
  for (const { id, number } of pairs.slice(0, 3)) {
    const known = { use: "test", winner: goodSide(id) };
    await site.admin.ok("PUT", `/api/projects/${project}/pairs/${number}/known-answer`, { known });
  }
  const person = await site.member(project);
  await person.labelAll(project, (each) => (each.prompt[0].text.endsWith("2") ? 1 : -1) * preferGood(each));

  const page = await open(`${project}/annotators`);
  await page.getByText("Failed the test for 2 tasks").waitFor();
  await page.getByRole("link", { name: person.name }).click();
  await page.getByRole("button", { name: "Admit for code" }).dblclick();
  await page.getByText("code: passed").waitFor();
  await page.getByText("math: failed the test").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  expect((await person.next(project)).assignment.prompt[0].text).toBe("Question 3");
});
