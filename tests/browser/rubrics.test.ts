import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { accessibilityFaults } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { pairRows } from "../support/data.ts";
import { ASKING, asYaml } from "../support/rubrics.ts";

const suite = withBrowser();
const pairs = (count, more?) => ({ "p.jsonl": pairRows(count, more) });
const button = (within, name) => within.getByRole("button", { name, exact: true });
const field = (within, name) => within.getByRole("textbox", { name, exact: true });
const group = (page, name) => page.getByRole("group", { name, exact: true });

async function editor(project, query = "") {
  const page = await (await suite.profile(suite.site.admin)).newPage();
  await page.goto(`/projects/${project}/rubric${query}`);
  const preview = page.getByRole("region", { name: "Preview" });
  await group(preview, "Rating").waitFor();
  return { page, preview };
}

async function rubricOf(project, task = null) {
  const { id } = (await suite.site.admin.get(`/api/projects/${project}`)).rubrics.find((each) => each.task === task);
  return suite.site.admin.get(`/api/projects/${project}/rubrics/${id}`);
}

test('levels, questions and "both are bad" go by keyboard, survive a reload, and can be revised', async () => {
  const { screen, page, labels, project } = await suite.annotate(pairs(2), { rubric: asYaml(ASKING) });
  // 2 is no level of the first criterion, nor 0 of the second, and there is no fourth option.
  await screen.press("c", "2", "1", "1", "0", "7", "5", "n", "x", "3");
  await page.keyboard.type("Less wrong");
  await screen.press("Escape", "y", "4", "2");
  await page.keyboard.type("A source");
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(720);
  await page.reload();
  await screen.ready();
  await screen.press("r", "End", ".", "Control+Enter");
  await expect.poll(labels).toHaveLength(1);
  const [label] = await labels();
  const [left, right] = label.shown;
  expect(label).toMatchObject({
    rating: left === "a" ? -1 : 1,
    rationale: "Less wrong.",
    criteria: { safe: { a: 1, b: 1 }, style: { [left]: 7, [right]: 5 } },
    answers: { clear: false, field: "Medicine", constructor: "A source" },
    both_bad: true,
  });
  const bothBad = page.getByRole("checkbox", { name: "Both are bad" });
  expect([await bothBad.isChecked(), await page.getByRole("radio", { checked: true }).count()]).toEqual([false, 0]);

  await screen.press("u");
  await screen.see("Revising an earlier label");
  expect([await bothBad.isChecked(), await page.getByText("not saved").count()]).toEqual([true, 0]);
  await screen.press("x", "y", "Backspace", "Control+Enter");
  await screen.see('Answer "Is the prompt clear?"');
  await screen.press("y", "Control+Enter");
  await expect.poll(labels).toMatchObject([{ answers: { clear: true, field: "Medicine" }, both_bad: false }]);

  const lead = await (await suite.profile(suite.site.admin)).newPage();
  const path = `/projects/${project}/pairs`;
  const [{ number }] = (await suite.site.admin.get(`/api${path}?question=clear`)).pairs;
  await lead.goto(`${path}/${number}`);
  for (const text of ["Style (1–7)", "Is the prompt clear? Yes", "What is missing? A source"])
    await lead.getByText(text).first().waitFor();
});

test("a word with an x in it does not mark both as bad", async () => {
  const { screen, page } = await suite.annotate(pairs(1), { rubric: asYaml(ASKING) });
  await page.keyboard.type("extra words");
  expect(await screen.rationale().inputValue()).toBe("extra words");
  expect(await page.getByRole("checkbox", { name: "Both are bad" }).isChecked()).toBe(false);
});

test("a lead writes a task's rubric from blank, tries it, and saves it", async () => {
  const project = await suite.site.project(pairs(2, (index) => ({ task: index ? "Short poems" : "code" })));
  const { page, preview } = await editor(project, "?task=Short poems");
  await preview.getByText("Question 1").waitFor();
  await page.getByLabel("Start from").selectOption("A blank rubric");
  await button(page, "Add a criterion").click();
  // Each of these is a shortcut of the preview.
  await page.keyboard.type("Rhyme 2 c");
  await button(page, "Add a question").click();
  await page.keyboard.type("Which form?");
  await page.getByLabel("Kind of answer").selectOption("A choice");
  await field(page, "Option 1").fill("Left");
  await field(page, "Option 2").fill("Right");
  await page.getByLabel("Offer “Both are bad”").check();
  await page.keyboard.press("2");
  expect(await preview.locator("[aria-pressed=true][aria-keyshortcuts], [aria-checked=true]").count()).toBe(0);

  await button(page, "Save as version 1").click();
  await page.getByText("Correct 7 fields").waitFor();
  await page.getByText("Left and right differ from person to person").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.type("Poems");
  await field(page, "Guidance").fill("Read them aloud.");
  await preview.getByText("Read them aloud.").waitFor();
  await field(page, "What to ask of each response").fill("Does it rhyme?");
  for (const [place, text] of ["Always", "Never", "Spare"].entries())
    await field(page, `Level ${place + 1}`).fill(text);
  await button(page, "Remove this level").last().click();
  await button(page, "Move this level down").first().click();
  await field(page, "Option 1").fill("Sonnet");
  await field(page, "Option 2").fill("Haiku");
  await button(page, "Remove this question").click();
  await button(page, "Undo").click();

  await page.reload();
  await preview.getByRole("radio", { name: "Haiku" }).click();
  await page.keyboard.press("2");
  await page.keyboard.type("Fine");
  await page.keyboard.press("Control+Enter");
  await page.getByText("That answer is complete.").waitFor();
  expect(
    await suite.site.count(`assignments join projects on projects.id = project_id where name = '${project}'`),
  ).toBe(0);
  expect(await page.evaluate(() => Object.keys(localStorage).filter((key) => /:(draft|outbox):/.test(key)))).toEqual(
    [],
  );

  await button(page, "Save as version 1").dblclick();
  await page.getByRole("link", { name: "Edit the rubric: Short poems" }).click();
  expect(await rubricOf(project, "Short poems")).toMatchObject({
    name: "short-poems",
    version: 1,
    title: "Poems",
    criteria: [{ key: "rhyme_2_c", scores: { 1: "Never", 2: "Always" } }],
    questions: [{ key: "which_form", type: "choice", options: ["Sonnet", "Haiku"] }],
    both_bad: true,
  });

  expect(await button(page, "Save as version 2").isDisabled()).toBe(true);
  await field(group(page, "Criterion 1"), "Title").fill("Sound");
  await button(page, "Save as version 2").click();
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "short-poems v2" }).click();
  const file = parse(readFileSync(await (await downloading).path(), "utf8"));
  expect(file).toMatchObject({ version: 2, criteria: [{ key: "rhyme_2_c", title: "Sound" }] });
});

test("a save is refused if someone else saved meanwhile, and the draft is kept", async () => {
  const project = await suite.site.project();
  const { page } = await editor(project);
  await field(page, "Guidance").fill("Mine.");
  const theirs = { name: "general", title: "General", guidance: "Theirs." };
  await suite.site.admin.post(`/api/projects/${project}/rubrics`, { rubric: theirs });
  await button(page, "Save as version 2").click();
  await page.getByText("the rubric has changed to “General”, version 2").waitFor();
  await page.reload();
  await button(page, "Read it").click();
  await page.getByRole("dialog").getByText("Theirs.").waitFor();
  await page.keyboard.press("Escape");
  expect((await rubricOf(project)).guidance).toBe("Theirs.");
  await button(page, "Go on with my draft").click();
  await button(page, "Save as version 3").click();
  await expect.poll(() => rubricOf(project)).toMatchObject({ version: 3, guidance: "Mine." });
});

test("a file is loaded into the editor, and one with mistakes leaves the draft alone", async () => {
  const project = await suite.site.project(pairs(1));
  const { page, preview } = await editor(project);
  const load = (rubric, encoding?) =>
    page
      .getByLabel("Load a YAML file")
      .setInputFiles({ name: "r.yaml", mimeType: "text/yaml", buffer: Buffer.from(asYaml(rubric).yaml, encoding) });
  await load(ASKING);
  await preview.getByText("Is the prompt clear?").waitFor();
  await load({ ...ASKING, name: "Not a name" });
  await page.getByRole("alert").getByText("lower-case letters").waitFor();
  await load({ ...ASKING, title: "Poèmes" }, "latin1");
  await page.getByRole("alert").getByText("is not UTF-8 text").waitFor();
  await button(page, "Save as version 1").click();
  await expect.poll(() => rubricOf(project)).toMatchObject(ASKING);
});
