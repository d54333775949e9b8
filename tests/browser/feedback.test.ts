import { expect, test } from "vitest";
import { accessibilityFaults, Screen } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { pairRows } from "../support/data.ts";
import { rubricText, setRubric } from "../support/feedback.ts";
import { SlateScreen } from "../support/slate-screen.ts";
import { asking, candidateRows, reasoningRows } from "../support/slates.ts";

const suite = withBrowser();

const readerOf = (person) => suite.profile(person, { stopsAtGuidance: true });
const readButton = (page) => page.getByRole("button", { name: "I have read this", disabled: false });
const shownWork = (page) => page.locator("[data-assignment]").count();

test("guidance is read before the first pair, and its changes before a label under the new version", async () => {
  const { site } = suite;
  const long = Array.from({ length: 60 }, (_, index) => `Rule ${index}.`).join("\\n\\n");
  const version = (number, word) => rubricText(number, `"Prefer the ${word} answer.\\n\\n${long}"`);
  const project = await site.project({ "p.jsonl": pairRows(8) }, { rubric: { yaml: version(1, "shorter") } });
  const person = await site.member(project);
  const screen = await Screen.open(await readerOf(person), project);
  const { page } = screen;
  await screen.see("Prefer the shorter answer.");
  expect(await shownWork(page)).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);

  // Enter turns the pages.
  while (await page.getByRole("button", { name: "Read on" }).isVisible()) await screen.press("Enter");
  await readButton(page).waitFor();
  expect((await person.get(`/api/projects/${project}/guidance`)).acknowledged).toEqual([]);
  await screen.press("Enter");
  await screen.labelGood();

  await setRubric(site, project, version(2, "truer"));
  const changed = page.getByText("The guidance has changed");
  while (await changed.or(page.locator("[data-assignment]")).getAttribute("data-assignment")) await screen.labelGood();
  expect(await page.locator("del").allInnerTexts()).toEqual(["shorter"]);
  expect(await page.locator("ins").allInnerTexts()).toEqual(["truer"]);
  await screen.see(/truer answer\.\s+\[…\]$/);
  const stamps = () =>
    site.query(`select version from labels join rubrics on rubrics.id = labels.rubric_id
    where labels.project_id = (select id from projects where name = '${project}') and version = 2`);
  await page.reload();
  await readButton(page).waitFor();
  expect(await stamps()).toEqual([]);
  await readButton(page).dblclick();
  await screen.labelGood();
  await expect.poll(stamps).toHaveLength(1);
  // Another browser does not ask again.
  await (await Screen.open(await readerOf(person), project)).ready();
});

test.each([
  ["ranking", () => candidateRows(1, 3)],
  ["grade", () => reasoningRows(1)],
])("a %s waits for the guidance too", async (kind, rows) => {
  const project = await asking(suite.site, { "c.jsonl": rows() }, { kind });
  const { page } = await Screen.open(await readerOf(await suite.site.member(project)), project);
  await page.getByText("It is written for pairs.").waitFor();
  expect(await shownWork(page)).toBe(0);
  await page.getByRole("region", { name: "Guidance to read" }).press("End");
  await readButton(page).click();
  await new SlateScreen(page).ready();
});

test("an answer that waited in a browser is delivered though its author has acknowledged nothing", async () => {
  const project = await suite.site.project({ "p.jsonl": pairRows(2) });
  const person = await suite.site.member(project);
  const [{ assignment }, { user }] = [await person.next(project), await person.get("/api/session")];
  const key = `outbox:${user.id}:1:old`;
  const action = { kind: "label", body: { rating: 2, rationale: "Kept.", submission_id: "old" } };
  const context = await readerOf(person);
  const earlier = await context.newPage();
  await earlier.goto("/api/session");
  await earlier.evaluate((item) => localStorage.setItem(`goldpair:${item.key}`, JSON.stringify(item)), {
    key,
    project,
    assignment: assignment.id,
    action,
    excerpt: "",
    at: 1,
  });
  await (await Screen.open(context, project)).see("Read the guidance before you start");
  await expect.poll(() => suite.site.admin.export(project, "labels")).toMatchObject([{ rationale: "Kept." }]);
});
