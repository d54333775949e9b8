import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openPage, Screen } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { parseJsonl } from "../support/client.ts";
import { goodSide, pairRows } from "../support/data.ts";
import { rubricText } from "../support/feedback.ts";
import { ReviewScreen } from "../support/review-screen.ts";

const suite = withBrowser();

const click = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function acknowledge(screen) {
  await screen.page.getByRole("button", { name: "I have read this", disabled: false }).waitFor();
  expect(await screen.page.locator("[data-assignment]").count()).toBe(0);
  await screen.press("Enter");
  await screen.ready();
}

async function finish(screen) {
  await screen.see("You are finished");
  await expect.poll(screen.saveState).toBe("Saved");
}

test("a team goes from a pilot through a changed guideline and a review to a release", async () => {
  const { site } = suite;
  const rubric = { yaml: rubricText(1, "Prefer the shorter answer.") };
  const project = await site.project({}, { rubric, settings: { labels_per_pair: 2 } });
  const rows = pairRows(4);
  const lead = await (await suite.profile(site.admin)).newPage();
  async function openBatch(how, pairs?) {
    await openPage(lead, "Pairs", "Batches");
    await click(lead, "Edit week-1");
    await lead.getByLabel("Open for labelling").selectOption({ label: how });
    if (pairs) await lead.getByLabel("Pairs in the pilot").fill(pairs);
    await click(lead, "Save");
    await lead.getByRole("dialog").waitFor({ state: "detached" });
  }

  await lead.goto(`/projects/${project}/import`);
  await lead.getByLabel("Choose files").setInputFiles(site.write("week-1.jsonl", rows));
  await lead.getByLabel("Batch", { exact: true }).fill("week-1");
  await click(lead, "Import");
  await lead.getByRole("status").getByText("Added 4 pairs").waitFor();
  await openBatch("A pilot", "2");

  // The two annotators disagree on both pairs of the pilot.
  const screens = [];
  for (const name of ["ana", "ben"]) {
    const person = await site.member(project, "annotator", name);
    const screen = await Screen.open(await suite.profile(person, { stopsAtGuidance: true }), project);
    await screen.see("Prefer the shorter answer.");
    await acknowledge(screen);
    screens.push(screen);
    if (name === "ben") {
      await screen.press("v");
      await screen.page.getByLabel("Your question").fill("Even if it is wrong?");
      await screen.press("Control+Enter");
      await screen.page.getByRole("dialog").waitFor({ state: "detached" });
    }
    for (const _ of [1, 2]) {
      const prefersLeft = (await screen.pane("Left").innerText()).includes(name === "ana" ? "Good" : "Poor");
      await screen.label(prefersLeft ? "2" : "6");
    }
    await finish(screen);
  }
  const pilot = new Set((await site.admin.export(project, "labels")).map(({ pair_id }) => pair_id));
  expect(pilot.size).toBe(2);

  await openPage(lead, "Settings");
  await lead.getByRole("link", { name: /^Edit the rubric/ }).click();
  await lead.getByRole("textbox", { name: "Guidance" }).fill("Prefer the truer answer.");
  await click(lead, "Save as version 2");
  await lead.waitForURL("**/settings");
  await openBatch("All of it");

  // Their tabs have stayed open, and find the new work by themselves.
  for (const screen of screens) {
    await screen.see("The guidance has changed");
    expect(await screen.page.locator("del").allInnerTexts()).toEqual(["shorter"]);
    expect(await screen.page.locator("ins").allInnerTexts()).toEqual(["truer"]);
    await acknowledge(screen);
    for (const _ of [1, 2]) await screen.labelGood();
    await finish(screen);
  }
  const labels = await site.admin.export(project, "labels");
  expect(labels).toHaveLength(8);
  for (const { pair_id, rubric_version } of labels) expect(rubric_version).toBe(pilot.has(pair_id) ? 1 : 2);

  const review = new ReviewScreen(
    await (await suite.profile(await site.member(project, "reviewer", "rhea"))).newPage(),
  );
  await review.page.goto(`/projects/${project}`);
  await review.see("2 pairs and 1 question left");
  await review.see("Even if it is wrong?");
  await review.page.keyboard.type("No, truth comes first.");
  await review.press("Control+Enter");
  for (const _ of [1, 2]) {
    await review.see("1 left · 1 right");
    expect(await review.page.content()).not.toContain("secret");
    await review.decideGood("It is the true one.");
  }
  await review.see("Nothing waits for your review");
  await screens[1].page.getByRole("button", { name: /^Messages/ }).click();
  await screens[1].see("rhea: No, truth comes first.");

  await openPage(lead, "Export", "Releases");
  await lead.getByText("Gold has 4 pairs now").waitFor();
  await click(lead, "Release");
  const download = lead.waitForEvent("download");
  await lead.getByRole("link", { name: "Gold of v1" }).click();
  expect(parseJsonl(readFileSync(await (await download).path(), "utf8"))).toMatchObject(
    rows.map(({ id }) => ({ id, winner: goodSide(id), decided_by: pilot.has(id) ? "adjudication" : "consensus" })),
  );
}, 180_000);
