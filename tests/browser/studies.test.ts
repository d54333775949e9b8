import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { accessibilityFaults, openPage } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { preferGood, range } from "../support/data.ts";

const suite = withBrowser();

/** The model "new" always gives the good answer. */
const rows = (count) =>
  range(count).map((index) => ({
    ...{ id: `p${index}`, prompt: `Question ${index}`, category: index % 2 === 0 ? "code" : "maths" },
    ...{ model_a: "new", response_a: `Good answer ${index}`, model_b: "old", response_b: `Poor answer ${index}` },
  }));

async function leadAt(context, project, path) {
  const page = await context.newPage();
  await page.goto(`/projects/${project}/${path}`);
  return {
    page,
    button: (name) => page.getByRole("button", { name, exact: true }),
    link: (name) => page.getByRole("link", { name, exact: true }),
    field: (name) => page.getByLabel(name, { exact: true }),
    see: (text) => page.getByText(text).first().waitFor(),
    headline: (name) => page.getByRole("heading", { level: 1, name }).waitFor(),
  };
}
const studiesOf = async (project) => (await suite.site.admin.get(`/api/projects/${project}/studies`)).studies;

test("a lead goes from a question to its answer, and is told when an exclusion undoes it", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": rows(80) });
  const context = await suite.profile(site.admin);
  await context.clock.install();
  const { page, button, link, field, see, headline } = await leadAt(context, project, "");
  const asked = [];
  page.on("request", (request) => request.url().includes("/reports/study?") && asked.push(request));
  const refreshedTo = async (answer) => {
    // A page asks less often after a slow reply, so the clock must not jump during a request from before the change.
    await asked.at(-1).response();
    const later = () => context.clock.fastForward(10_000).then(() => page.locator("h1").innerText());
    await expect.poll(later, { timeout: 40_000, interval: 250 }).toMatch(answer);
  };
  await link("start a study").click();
  await page.getByRole("radio", { name: /Which judge/ }).click();
  await see("No judges yet");
  await page.keyboard.press("ArrowUp");
  await see(/A margin of 10 points takes about/);
  await page.keyboard.press("ArrowUp");
  await see(/A margin of 5 points takes about/);
  await field("Smallest difference that matters").selectOption("0.1");
  await see(/A margin of 10 points takes about/);
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await studiesOf(project)).toEqual([]);
  await button("Start the study").click();
  await headline(/^About [\d,]+ more labels$/);
  expect(await studiesOf(project)).toMatchObject([{ name: "new vs old", compared: ["new", "old"], margin: 0.1 }]);

  const annotator = await site.member(project);
  // The study has drawn every pair, so the queue ends when it has its answer.
  for (let { assignment } = await annotator.next(project); assignment; ) {
    const rating = preferGood(assignment);
    const clarity = rating < 0 ? { left: 3, right: 1 } : { left: 1, right: 3 };
    ({ assignment } = await annotator.label(assignment, rating, { criteria: { clarity } }));
  }
  await refreshedTo(/^new beats old, 100% \(\d+ to 100\); you can stop$/);
  await page
    .getByRole("figure")
    .getByText(/^Decided at \d+$/)
    .waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  const { decision, by_criterion } = await site.admin.report(project, "study?name=new vs old");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("The labels that decided it").getByRole("link", { name: "CSV" }).click(),
  ]);
  expect(readFileSync(await file.path(), "utf8").match(new RegExp(annotator.name, "g"))).toHaveLength(decision.labels);
  await page.getByRole("row", { name: /^code/ }).waitFor();
  await page
    .getByRole("row", { name: /^Clarity Favours new/ })
    .getByRole("link")
    .click();
  await headline(`${by_criterion[0].estimate.n} matching pairs`);

  await openPage(page, "Overview");
  await page.getByRole("list", { name: "Studies" }).getByText("you can stop").waitFor();
  await link("Is new better than old?").click();
  await headline(/you can stop/);
  await site.admin.post(`/api/projects/${project}/exclusions`, { annotator: annotator.name });
  await refreshedTo(/^About [\d,]+ more labels$/);
  await see("no longer stands");
});

test("a double click, a reload, Back and a stale tab leave one study, which can draw more and be ended", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": rows(60) });
  const context = await suite.profile(site.admin);
  const { page, button, link, field, see, headline } = await leadAt(context, project, "models");
  await openPage(page, "Models", "Studies");
  await page.getByRole("radio", { name: /Is one model better/ }).click();
  await field("Model").selectOption("old");
  await field("Most labels").fill("0");
  await see("is a whole number from 1");
  expect(await button("Start the study").isDisabled()).toBe(true);
  await field("Most labels").fill("5");
  await field("Name").fill("2027");
  await page.waitForURL(/2027/);
  await page.reload();
  await see("At most 5 labels");
  expect(await field("Compared with").inputValue()).toBe("new");

  const stale = await leadAt(context, project, `studies${new URL(page.url()).search}`);
  await stale.field("Most labels").fill("9");
  await stale.see("At most 9 labels");
  // It hears nothing of what the other tab does, until it has acted.
  const list = "**/api/projects/*/studies";
  const before = await site.admin.get(`/api/projects/${project}/studies`);
  await stale.page.route(list, (route) =>
    route.request().method() === "GET" ? route.fulfill({ json: before }) : route.continue(),
  );

  await button("Start the study").dblclick();
  await see("Is old better than new?");
  await page.goBack();
  await link("2027").waitFor();
  expect(await button("Start the study").count()).toBe(0);

  await stale.field("Name").press("Enter");
  await stale.page.getByRole("alert").getByText("2027").waitFor();
  await stale.page.close();
  expect(await studiesOf(project)).toMatchObject([{ name: "2027", compared: ["old", "new"], max_labels: 5 }]);

  await openPage(page, "Pairs", "Batches");
  await button("Edit 2027").click();
  const dialog = page.getByRole("dialog");
  expect(await dialog.locator("label").allInnerTexts()).toEqual(["Priority", "Due", "Open for labelling"]);
  expect(await button("Dissolve…").count()).toBe(0);
  await field("Priority").fill("7");
  await button("Save").click();
  await dialog.waitFor({ state: "detached" });

  // A pair may be asked for two labels.
  for (const annotator of await site.members(project, 2)) {
    let reply = await annotator.next(project);
    for (const _ of range(5)) reply = await annotator.label(reply.assignment, preferGood(reply.assignment));
  }
  await link("Study").click();
  await headline(/^Out of labels/);
  await button("Draw more pairs…").click();
  await field("Most labels").fill("20");
  await button("Draw the pairs").click();
  await headline(/^About [\d,]+ more labels$/);

  // The second draw has reached pairs that were labelled outside the study's batch.
  await page.getByRole("link", { name: /^Labels/ }).click();
  await see("Drawn by the study 2027");
  const { estimate } = await site.admin.report(project, "study?name=2027");
  await headline(`${estimate.prompts} matching pairs`);
  await page.goBack();

  await button("End…").click();
  await see("has no answer yet");
  await button("End the study").dblclick();
  await headline(/^Ended without an answer/);
  expect(await studiesOf(project)).toMatchObject([{ ended: true, max_labels: 20 }]);
});
