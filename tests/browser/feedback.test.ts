import { expect, test } from "vitest";
import { accessibilityFaults, openPage, Screen } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { pairRows, preferGood } from "../support/data.ts";
import { inboxOf, pairPath, rubricText, setRubric } from "../support/feedback.ts";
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
])("a %s waits for the guidance too, and takes a question", async (kind, rows) => {
  const project = await asking(suite.site, { "c.jsonl": rows() }, { kind });
  const { page } = await Screen.open(await readerOf(await suite.site.member(project)), project);
  await page.getByText("It is written for pairs.").waitFor();
  expect(await shownWork(page)).toBe(0);
  await page.getByRole("region", { name: "Guidance to read" }).press("End");
  await readButton(page).click();
  const screen = new SlateScreen(page);
  await screen.ready();
  await page.getByRole("button", { name: "Ask" }).click();
  await page.getByRole("textbox", { name: "Your question" }).fill("How strict?");
  await screen.press("Control+Enter");
  await screen.see("Question sent");
  await screen.press("Shift+V");
  await screen.see("Nobody has answered yet.");
  await screen.pane("Response 1").waitFor();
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

test("a question is asked without losing the pair or its draft, and the lead's answer comes in the asker's sides", async () => {
  const { project, screen, page } = await suite.annotate({ "p.jsonl": pairRows(1) });
  const id = await screen.id();
  const good = (await screen.pane("Left").innerText()).includes("Good") ? "left" : "right";
  await screen.press("2");
  await page.keyboard.type("Half written");
  await screen.press("Escape", "v");
  await page.getByRole("textbox", { name: "Your question" }).fill("Does <b>tone</b> count?");
  await screen.press("Control+Enter");
  await screen.see("Question sent");

  const lead = await (await suite.profile(suite.site.admin)).newPage();
  await lead.goto(`/projects/${project}`);
  await openPage(lead, "Team (1 open question)");
  await lead.getByRole("link", { name: "Questions (1 open question)" }).click();
  await lead.getByRole("region", { name: "Question" }).getByText("Does <b>tone</b> count?").waitFor();
  expect(await accessibilityFaults(lead)).toEqual([]);
  const answer = lead.getByRole("textbox", { name: "Your answer" });
  await answer.fill("No, though secret-model-one is rude.");
  await answer.press("Control+Enter");
  await lead.getByText("Nothing was sent.").waitFor();
  await answer.fill("No. Response A is right.");
  await lead.getByRole("button", { name: /^Answer Ctrl/ }).dblclick();
  await lead.getByText("No question waits for an answer").waitFor();

  await page.reload();
  await screen.see("You have 1 new message.");
  await screen.press("Shift+V");
  await screen.see(`No. The ${good} response is right.`);
  expect(await accessibilityFaults(page)).toEqual([]);
  await screen.press("Escape");
  expect([await screen.id(), await screen.rationale().inputValue()]).toEqual([id, "Half written"]);
  await page.getByText("new message").waitFor({ state: "detached" });
});

test("a note leads to a revision, and once the decision is shown a stale tab cannot change the label", async () => {
  const { site } = suite;
  const settings = { labels_per_pair: 2, adaptive: false };
  const { project, person, screen, page, labels } = await suite.annotate({ "p.jsonl": pairRows(1) }, { settings });
  const [good, poor] = (await screen.pane("Left").innerText()).includes("Good") ? ["left", "6"] : ["right", "2"];
  await screen.label(poor, "First.");
  const other = await site.member(project);
  await other.labelAll(project, preferGood);
  await expect.poll(labels).toHaveLength(2);

  const lead = await (await suite.profile(site.admin)).newPage();
  await lead.goto((await pairPath(site, project, 0)).replace("/api", ""));
  await lead.getByRole("listitem").filter({ hasText: "First." }).getByRole("button", { name: "Send a note" }).click();
  await lead.getByRole("textbox", { name: "Your note" }).fill("Read both to the end.");
  await lead.keyboard.press("Control+Enter");
  await lead.getByText("(not read yet)").waitFor();

  await screen.press("Shift+V");
  await screen.see("Read both to the end.");
  await screen.press("u");
  await screen.see("Revising an earlier label");

  await lead.getByRole("button", { name: "A wins" }).click();
  await lead.getByRole("button", { name: "Show labellers where they differed" }).click();
  await lead.getByRole("button", { name: "Show and close" }).dblclick();
  await expect.poll(() => lead.getByText("Closed", { exact: true }).count()).toBe(2);
  expect([(await inboxOf(person, project)).unread, (await inboxOf(other, project)).total]).toEqual([1, 0]);

  await screen.label("4", " Second.");
  await screen.see("A lead has closed your label on this pair");
  await page.getByRole("button", { name: "Discard" }).click();
  await screen.press("Shift+V");
  await screen.see(`The decision was for the ${good} response.`);
  expect(await page.getByRole("button", { name: "Revise" }).count()).toBe(0);
  expect((await labels()).map(({ rationale }) => rationale)).toContain("First.");
});

test("the Guidance tab lists who has not read, and counts before it closes a whole project's labels", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": pairRows(2) }, { settings: { labels_per_pair: 2, adaptive: false } });
  for (const person of await site.members(project, 2)) await person.labelAll(project, preferGood);
  const lead = await (await suite.profile(site.admin)).newPage();
  await lead.goto(`/projects/${project}/guidance`);
  await lead.getByText("2 annotators yet to read the current guidance").waitFor();
  await lead.getByRole("button", { name: "Count and confirm" }).click();
  await lead.getByText("This closes 4 labels on 2 settled pairs").waitFor();
  const toClose = async () => (await site.admin.post(`/api/projects/${project}/reveal`, { dry_run: true })).labels;
  expect(await toClose()).toBe(4);
  await lead.getByRole("button", { name: "Show and close" }).dblclick();
  await lead.getByText("Closed 4 labels on 2 settled pairs").waitFor();
  expect(await toClose()).toBe(0);
});
