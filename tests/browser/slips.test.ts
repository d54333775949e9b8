import { expect, test } from "vitest";
import { accessibilityFaults, Screen } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { fixture, pairRows } from "../support/data.ts";
import { SlateScreen } from "../support/slate-screen.ts";
import { asking, candidateRows, reasoningRows } from "../support/slates.ts";

const suite = withBrowser();
const pairs = (count) => ({ "p.jsonl": pairRows(count) });
const written = (screen) => screen.rationale().inputValue();
const saved = (screen) => screen.page.getByRole("status", { name: "Saved answer" }).innerText();

async function slates(kind) {
  const rows = kind === "ranking" ? candidateRows(2, 6) : reasoningRows(2);
  const project = await asking(suite.site, { "c.jsonl": rows }, { kind });
  const screen = await SlateScreen.open(await suite.profile(await suite.site.member(project)), project);
  return { screen, given: () => suite.site.admin.export(project, `${kind}s`) };
}

/** The key at `code`, on a layout where it types `key`. */
async function pressOn({ page }, code, key) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["keyDown", "keyUp"])
    await session.send("Input.dispatchKeyEvent", { type, code, key, text: type === "keyDown" ? key : "" });
}

test("words typed after the last score are the rationale, and a skip can be undone with its draft", async () => {
  const { screen, page, context, labels } = await suite.annotate(pairs(3), { rubric: { name: "text-to-image" } });
  const id = await screen.id();
  await page.keyboard.type("c3131Sharper");
  await screen.press("Escape", "2", "Escape", "c");
  await page.keyboard.type("but");
  expect([await screen.id(), await written(screen)]).toEqual([id, "Sharperbut"]);

  await context.setOffline(true);
  await screen.press("Escape", "Shift+S");
  await screen.see("You skipped the last pair");
  expect([await written(screen), await accessibilityFaults(page)]).toEqual(["", []]);
  await screen.press("u");
  await context.setOffline(false);
  await expect.poll(screen.saveState).toBe("Saved");
  expect([await screen.id(), await page.getByRole("radio", { checked: true }).count()]).toEqual([id, 4]);
  await screen.label("1", " dark");
  await expect.poll(labels).toMatchObject([{ rationale: "Sharperbut dark" }]);
});

test("a sentence typed before the rating is the rationale, and changes no other label", async () => {
  const sentences = ["The left has 6 fingers", "uses 7 steps", "the right has 2", "both are fine", "Sharper by 3"];
  const { screen, page, labels } = await suite.annotate(pairs(sentences.length + 2));
  await screen.label("2", "first");
  for (const sentence of sentences) {
    await screen.ready();
    const id = await screen.id();
    for (const key of sentence) await page.keyboard.press(/[A-Z]/.test(key) ? `Shift+${key}` : key);
    expect([await screen.id(), await written(screen), await screen.chosen().count()]).toEqual([id, sentence, 0]);
    await screen.press("Escape");
    await screen.label("4", ".");
  }
  await expect
    .poll(async () => (await labels()).map(({ rationale }) => rationale).sort())
    .toEqual(["first", ...sentences.map((sentence) => `${sentence}.`)].sort());

  await screen.press("b");
  await page.keyboard.type("Cut off");
  await page.waitForTimeout(200);
  await screen.press("Enter");
  await screen.see("You reported the last pair");
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("a double click skips one ranking, whose draft stays away after a reload and comes back with it", async () => {
  const { screen, given } = await slates("ranking");
  const { page } = screen;
  await screen.press("3");
  await pressOn(screen, "Digit6", "-");
  const id = await screen.id();
  await page.getByRole("button", { name: "Skip" }).dblclick();
  await page.getByRole("button", { name: "Undo" }).click();
  expect([await screen.id(), await screen.order(), await page.getByText("You skipped").count()]).toEqual([
    id,
    "3>6>",
    0,
  ]);
  await screen.press("1", "Shift+S");
  await expect.poll(screen.saveState).toBe("Saved");
  await page.reload();
  await screen.ready();
  await page.keyboard.type("1234562");
  await screen.press("Control+Enter");
  await screen.see("meant for the ranking?");
  await screen.press("Enter", "Control+Enter");
  await page.getByRole("button", { name: "Revisit 1 skipped" }).click();
  await expect.poll(screen.order).toBe("3>6>1>");
  expect(await given()).toMatchObject([{ rationale: "" }]);
});

test("a second digit is asked about, on any layout, and a rationale that begins with a number is not", async () => {
  const { screen, page, labels } = await suite.annotate(pairs(5));
  const correct = async (rating, rationale) => {
    await screen.press("Control+Enter");
    await screen.see("meant for the rating?");
    await screen.press("Enter");
    expect([await screen.chosen().innerText(), await written(screen)]).toEqual([
      expect.stringContaining(rating),
      rationale,
    ]);
  };
  await screen.press("3", "5");
  await correct("Right slightly better", "");
  await pressOn(screen, "Digit6", "-");
  await correct("Right better", "");
  await page.keyboard.type("5 Right");
  await correct("Right slightly better", "Right");
  await screen.rationale().fill("");
  await page.keyboard.type("7Sharper");
  await correct("Right much better", "Sharper");
  await screen.press("Control+Enter");
  await screen.label("3", "5 fingers");
  await screen.label("3", "3D look");
  await screen.press("3", "5", "Control+Enter");
  await page.getByRole("button", { name: "submit it as written" }).click();
  await expect
    .poll(async () => (await labels()).map(({ rationale }) => rationale).sort())
    .toEqual(["3D look", "5", "5 fingers", "Sharper"]);
});

test("a second digit is asked about in a grade too", async () => {
  const { screen, given } = await slates("grade");
  await screen.press("3", "5", "Control+Enter");
  await screen.see("meant for the grade?");
  await screen.press("Enter", "Control+Enter");
  await expect.poll(given).toMatchObject([{ grade: "E", rationale: "" }]);
});

test("an abandoned revision is marked, and one from another browser is opened and never undone unseen", async () => {
  const { screen, page, person, project, labels } = await suite.annotate(pairs(3));
  await screen.label("4", "first");
  await expect.poll(screen.saveState).toBe("Saved");
  const other = await Screen.open(await suite.profile(person), project);
  const reviseElsewhere = async (key, words) => {
    await other.press("h");
    await other.page.getByRole("button", { name: "Question" }).click();
    await other.see("Revising");
    await other.press("h");
    await other.label(key, words);
    await expect.poll(other.saveState).toBe("Saved");
  };
  await other.ready();
  await reviseElsewhere("1", " second");
  await screen.press("u");
  await expect.poll(() => written(screen)).toBe("first second");
  expect(await saved(screen)).not.toContain("not saved");

  await screen.press("7");
  await page.reload();
  await expect.poll(() => saved(screen)).toMatch(/Left much better.*Your changes are not saved/s);
  await reviseElsewhere("2", " third");
  await screen.label("7", "!");
  await screen.see("You have saved another answer since, in another tab or browser: Left better.");
  expect(await labels()).toMatchObject([{ rationale: "first second third" }]);

  await screen.press("u");
  await expect.poll(() => saved(screen)).toMatch(/Saved since.*first second third/s);
  await screen.label("7", "");
  await expect.poll(labels).toMatchObject([{ rationale: "first second!" }]);
  await expect.poll(screen.saveState).toBe("Saved");
});

test("after a change of scale the page has the new buttons, and keeps what was being written", async () => {
  const { screen, page, context, project } = await suite.annotate(pairs(3));
  await suite.site.admin.ok("PATCH", `/api/projects/${project}`, { scale: "3" });
  await context.setOffline(true);
  await screen.label("7");
  await page.keyboard.type("6Half ");
  await context.setOffline(false);
  await screen.see("Your answer was not saved.");
  await page.getByText("The scale has changed. Rate again.").waitFor();
  await page.keyboard.type("Said");
  const buttons = page.getByRole("group", { name: "Rating" }).getByRole("button");
  expect([await buttons.count(), await screen.chosen().count(), await written(screen)]).toEqual([3, 0, "Half Said"]);
});

test.each([
  ["cannot decode it", "mpeg4-part2.mp4"],
  ["would play only its sound", "high.ogg"],
])("a browser that %s stops, says so, and reports nothing", async (_, standIn) => {
  const clip = [{ type: "video", path: "a.webm" }];
  const project = await suite.site.project({
    "p.jsonl": pairRows(3, () => ({ response_a: clip })),
    "a.webm": fixture("short.webm"),
  });
  const context = await suite.profile(await suite.site.member(project));
  await context.route("**/media/**", (route) => route.fulfill({ body: fixture(standIn) }));
  const screen = await Screen.open(context, project);
  await screen.see("This browser cannot load video 1");
  await screen.press("Enter", "1", "Control+Enter");
  await context.unrouteAll();
  await screen.page.getByRole("button", { name: "Try again" }).click();
  await screen.ready();
  expect(await suite.site.admin.report(project, "gold")).toMatchObject({ reported: 0 });
});

test("someone who has been removed is told so, and is not told that their answer is saved", async () => {
  const { screen, page, project, person, labels } = await suite.annotate(pairs(4));
  const { members } = await suite.site.admin.get(`/api/projects/${project}/team`);
  await suite.site.admin.ok(
    "PATCH",
    `/api/projects/${project}/members/${members.find(({ name }) => name === person.name).id}`,
    { role: null },
  );
  await screen.label("2");
  await screen.see("You have been removed from the project");
  // The refusal of the answer comes first, and that of further work a moment later.
  await expect.poll(screen.saveState).toBe("Not saving");
  expect([await screen.rationale().count(), await labels()]).toEqual([0, []]);
  await page.getByRole("button", { name: "1 not accepted" }).waitFor();
});
