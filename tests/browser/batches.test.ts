import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { accessibilityFaults, openPage } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { parseJsonl } from "../support/client.ts";
import { preferGood, range } from "../support/data.ts";
import { importBatch, routedRows, setBatch } from "../support/routing.ts";

const suite = withBrowser();

async function leadAt(project, path) {
  const page = await (await suite.profile(suite.site.admin)).newPage();
  await page.goto(`/projects/${project}/${path}`);
  return {
    page,
    click: (name) => page.getByRole("button", { name, exact: true }).click(),
    field: (name) => page.getByLabel(name, { exact: true }),
    see: (text) => page.getByText(text).first().waitFor(),
    closed: () => page.getByRole("dialog").waitFor({ state: "detached" }),
  };
}
const batchesOf = async (project) => (await suite.site.admin.get(`/api/projects/${project}/batches`)).batches;

test("a lead makes a held batch, imports into it, opens a pilot and exports it", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": routedRows("loose", 2, ["text"]) });
  const { page, click, field, see, closed } = await leadAt(project, "batches");
  await see("No batches yet");
  await click("New batch");
  await field("Name").fill("2027");
  await field("Open for labelling").selectOption("held");
  await page.getByRole("button", { name: "Make the batch" }).dblclick();
  await closed();

  await openPage(page, "Import");
  await page.getByLabel("Choose files").setInputFiles(site.write("new.jsonl", routedRows("new", 10, ["text"])));
  await field("Batch").fill("2027");
  await click("Import");
  await see("10 pairs joined the batch 2027, which is held.");

  await openPage(page, "Pairs", "Batches");
  await click("Edit 2027");
  await field("Open for labelling").selectOption("pilot");
  await field("Pairs in the pilot").fill("4");
  await field("Priority").fill("3");
  await field("Coverage, in %").fill("30");
  await field("Due").fill("2099-01-31");
  await page.waitForURL(/2099-01-31/);
  await page.reload();
  expect(await field("Pairs in the pilot").inputValue()).toBe("4");
  expect(await accessibilityFaults(page)).toEqual([]);
  await click("Save");
  await page.getByRole("heading", { name: "Annotators get “2027” before the rest" }).waitFor();
  expect(await batchesOf(project)).toMatchObject([
    { name: "2027", held: false, limit: 4, priority: 3, coverage: 0.3, due: "2099-01-31", labels_left: 16 },
  ]);
  expect(await page.getByRole("rowheader").allInnerTexts()).toEqual([
    "2027\n3 labels on 30%, 1 on the rest",
    "Without a batch\n3 labels on each pair",
  ]);

  await openPage(page, "Export");
  await page.getByRole("radio", { name: "All pairs", exact: true }).check();
  await field("Batch").selectOption("2027");
  await see("--format pairs --batch 2027");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: /^Download/ }).click(),
  ]);
  expect(parseJsonl(readFileSync(await file.path(), "utf8"))).toHaveLength(10);
});

test("a batch whose name looks like an address is changed like any other", async () => {
  const project = await suite.site.project();
  const name = "04/01 100%2F?#";
  await importBatch(suite.site, project, name, routedRows("odd", 2, ["text"]));
  const { click, field, closed } = await leadAt(project, "batches");
  await click(`Edit ${name}`);
  await field("Priority").fill("7");
  await click("Save");
  await closed();
  expect(await batchesOf(project)).toMatchObject([{ name, priority: 7 }]);
});

test("a stale form overwrites nothing, and a batch is dissolved only after a question", async () => {
  const { site } = suite;
  const project = await site.project();
  await importBatch(site, project, "one", routedRows("one", 3, ["text"]));
  const { click, field, see, closed } = await leadAt(project, "batches");
  await click("Edit one");
  await field("Priority").fill("2");
  await setBatch(site, project, "one", { priority: 7, held: true });
  await click("Save");
  await see("someone has changed one since you looked");
  expect(await batchesOf(project)).toMatchObject([{ priority: 7, held: true }]);
  await expect.poll(() => field("Open for labelling").inputValue()).toBe("held");
  await click("Save");
  await closed();
  expect(await batchesOf(project)).toMatchObject([{ priority: 2, held: true }]);

  await click("Edit one");
  await click("Dissolve…");
  expect(await batchesOf(project)).toHaveLength(1);
  await click("Dissolve the batch");
  await see("No batches yet");
});

test("a filter of the pair browser becomes a calibration round, which shows who has finished", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": routedRows("all", 6, ["text", "code"]) });
  const { page, click, field, see, closed } = await leadAt(project, "pairs?task=code");
  await click("Put in a batch");
  await field("Batch").fill("round");
  await site.admin.import(project, { "p.jsonl": routedRows("late", 1, ["code"]) });
  await click("Move 3 pairs");
  await see("changed from 3 pairs to 4 pairs");
  expect(await batchesOf(project)).toEqual([]);
  await click("Move 4 pairs");
  await see("4 pairs joined round.");

  const [first] = await site.members(project, 2);
  await page.getByRole("link", { name: "Edit the batch" }).click();
  await page.getByLabel("Calibration round").check();
  await click("Save");
  await closed();
  await first.labelAll(project, preferGood);
  await page.reload();
  await see("1 of 2 annotators has finished.");
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await page.getByRole("link", { name: "See how they agree" }).getAttribute("href")).toMatch(
    /agreement\?batch=round$/,
  );

  await page.getByRole("link", { name: "4 of 4" }).click();
  await see("4 matching pairs");
  expect(await field("All batches").inputValue()).toBe("round");
  await page.getByRole("link", { name: "all code 1" }).click();
  await page.getByRole("link", { name: "round", exact: true }).waitFor();
});

test("pairs that are made on the page join the batch that is named there", async () => {
  const responses = range(2).flatMap((n) =>
    ["x", "y"].map((model) => ({ prompt: `Question ${n}`, model, response: `${model} ${n}` })),
  );
  const project = await suite.site.project({ "r.jsonl": responses });
  const { click, field, see } = await leadAt(project, "candidates?step=pair");
  await field("Batch").fill("made");
  await click("Make 2 pairs");
  await see("2 pairs joined the new batch made.");
  expect(await batchesOf(project)).toMatchObject([{ name: "made", pairs: 2 }]);
});
