import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { accessibilityFaults, openPage, Screen } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { jsonl, PASSWORD } from "../support/client.ts";
import { pairRows, range, verdictRows } from "../support/data.ts";

const suite = withBrowser("--sample");

async function open(path, client = suite.site.admin) {
  const page = await (await suite.profile(client)).newPage();
  await page.goto(path);
  return page;
}
const headline = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();
const choose = (page, files) =>
  page
    .getByLabel("Choose files")
    .setInputFiles(
      Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
    );

test("a visitor signs in and lands where they were going; an annotator lands on the labelling page", async () => {
  const page = await open("/projects/sample/judges", null);
  await page.getByLabel("Name").fill("admin");
  await page.getByLabel("Password").fill("not the password");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").innerText()).toContain("wrong");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await headline(page, "agrees with gold most");

  await (await open("/projects/sample/pairs", await suite.site.member("sample"))).waitForURL(
    "**/projects/sample/label",
  );
});

test("the sidebar fits the window, and marks the entry and the tab of a page opened by its address", async () => {
  const page = await open("/projects/sample/checks");
  const current = page.getByRole("navigation").locator("[aria-current]");
  await expect.poll(() => current.allInnerTexts()).toEqual(["Quality", "Checks"]);
  expect(await page.getByRole("navigation", { name: "Project" }).getByRole("link").count()).toBeLessThanOrEqual(12);
  expect(await page.getByRole("banner").evaluate((bar) => bar.scrollHeight)).toBeLessThanOrEqual(720);
  await openPage(page, "Judges");
  await page.getByRole("table").getByRole("link").first().click();
  await page.waitForURL("**/judge?*");
  expect(await current.allInnerTexts()).toEqual(["Judges", "Judges"]);
});

test("a new project's overview ticks off its steps, and shows figures from the first label on", async () => {
  const { site } = suite;
  const project = await site.project();
  const page = await open(`/projects/${project}`);
  const steps = page.getByRole("region", { name: "Next steps" });
  const expectDone = async (count, next) => {
    await page.reload();
    await steps.getByRole("link", { name: new RegExp(`^To do: ${next}.*Start$`) }).waitFor();
    expect(await steps.getByRole("link", { name: /^Done/ }).count()).toBe(count);
  };
  await expectDone(1, "Import pairs");
  expect(await accessibilityFaults(page)).toEqual([]);
  await site.admin.import(project, { "prompts.jsonl": [{ prompt: "Without responses" }] });
  await expectDone(1, "Make pairs");
  await site.admin.import(project, { "p.jsonl": pairRows(2) });
  await expectDone(2, "Invite annotators");
  await site.member(project);
  await expectDone(3, "Label the first pair");

  await steps.getByRole("link", { name: "Label the first pair" }).click();
  const screen = new Screen(page);
  await screen.labelGood();
  await expect.poll(screen.saveState).toBe("Saved");
  await page.goto(`/projects/${project}`);
  await headline(page, "0 gold pairs so far");
  expect(await steps.count()).toBe(0);
});

test("a number in the funnel leads to its pairs, and a pair to its labels and its reason", async () => {
  const { dropped } = await suite.site.admin.report("sample", "gold");
  const page = await open("/projects/sample");
  await page.getByRole("row", { name: "Dropped: spread" }).getByRole("link").click();
  await headline(page, `${dropped.spread} matching pairs`);
  await page.getByRole("table").getByRole("link").first().click();
  await headline(page, "ratings are more than 4 points apart");
  expect((await page.getByRole("region", { name: "Labels" }).innerText()).match(/Left was [AB]/g)).toHaveLength(3);
});

test("an import names its bad rows, and offers the scale that fits", async () => {
  const project = await suite.site.project();
  const page = await open(`/projects/${project}/import`);
  await choose(page, { "bad.csv": "prompt,response_a,response_b,chosen\nq,a,b,maybe\n" });
  await page.getByRole("button", { name: "Check every row" }).click();
  expect(await page.getByRole("alert").innerText()).toContain('bad.csv, line 2, field "chosen"');

  await choose(page, { "pairs.jsonl": jsonl(pairRows(2)), "votes.csv": "id,worker,winner\nsecret-id-0,w,left\n" });
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByRole("button", { name: "Use scale 3 and import" }).click();
  await page.getByRole("status").getByText("Added 2 pairs and 1 label.").waitFor();
});

test("a file that is too large is refused before anything is sent", async () => {
  const page = await open(`/projects/${await suite.site.project()}/import`);
  const uploads = [];
  page.on("request", (request) => request.method() === "PUT" && uploads.push(request.url()));
  const sparse = suite.site.write("huge.jsonl", "");
  truncateSync(sparse, 2 * 1024 ** 3 + 1);
  await page.getByLabel("Choose files").setInputFiles([suite.site.write("small.jsonl", pairRows(1)), sparse]);
  expect(await page.getByRole("alert").innerText()).toContain("huge.jsonl is too large. A file can be at most 2 GB.");
  expect(uploads).toEqual([]);
});

test("the filter shows what it saves before it is applied", async () => {
  const verdicts = range(8).flatMap((index) => verdictRows(`secret-id-${index}`, { one: "a", two: "a" }));
  const project = await suite.site.project({ "p.jsonl": pairRows(10), "v.jsonl": verdicts });
  const page = await open(`/projects/${project}/filter`);
  await page.getByText("on 6 pairs").waitFor();
  await page.getByLabel("Audit, %").fill("50");
  await page.getByText("on 4 pairs").waitFor();
  expect((await suite.site.admin.report(project, "gold")).easy).toBe(0);
  await page.getByRole("button", { name: "Apply filter" }).click();
  await headline(page, "set aside 8 easy pairs and saved 12 labels");
});

test("settings change the lease and the rubric, and delete the project", async () => {
  const project = await suite.site.project({ "p.jsonl": pairRows(1, () => ({ task: "drawing" })) });
  const page = await open(`/projects/${project}/settings`);
  await page.getByLabel("Lease, in seconds").fill("60");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Saved.").waitFor();
  await page.getByLabel("Rubric: drawing", { exact: true }).selectOption("text-to-image");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect
    .poll(() => suite.site.admin.get(`/api/projects/${project}`))
    .toMatchObject({ lease_seconds: 60, rubrics: [{ name: "general" }, { task: "drawing", name: "text-to-image" }] });

  await page.getByRole("button", { name: "Delete project" }).click();
  await page.keyboard.type(`${project}\n`);
  await headline(page, "Projects");
  expect((await suite.site.admin.send("GET", `/api/projects/${project}`)).status).toBe(404);
});

test("a lead sees the first pairs, corrects the mapping, imports, and undoes it", async () => {
  const project = await suite.site.project();
  const page = await open(`/projects/${project}/import`);
  await choose(page, { "sheet.csv": "Ask;Mine;Theirs\nWhy?;**Because**;No idea\n" });
  await page.getByText("not recognised").waitFor();
  for (const [column, field] of Object.entries({ Ask: "prompt", Mine: "response_a", Theirs: "response_b" }))
    await page.getByLabel(`Read ${column} as`).selectOption(field);
  await page.getByRole("region", { name: "Right", exact: true }).getByText("No idea").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  expect(await suite.site.admin.export(project, "pairs")).toMatchObject([{ response_a: "**Because**" }]);
  await page.getByRole("button", { name: "Undo the import" }).click();
  await page.getByText("Latest imports").waitFor({ state: "detached" });
  expect(await suite.site.admin.export(project, "pairs")).toEqual([]);
});
