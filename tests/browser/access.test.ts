import { expect, test } from "vitest";
import { accessibilityFaults } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { PASSWORD } from "../support/client.ts";
import { labelRows, pairRows } from "../support/data.ts";
import { candidateRows } from "../support/slates.ts";

const suite = withBrowser();

async function open(path, client?) {
  const page = await (await suite.profile(client)).newPage();
  await page.goto(path);
  return page.on("dialog", (dialog) => dialog.accept());
}
const button = (within, name) => within.getByRole("button", { name, exact: true });
const see = (page, text) => page.getByText(text).first().waitFor();
const comeBack = (page) =>
  page.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));

test("a role changes only on Apply, and a former lead's open page says what happened", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": pairRows(2) });
  const lead = await site.member(project, "lead", "Lee");
  const [theirs, page] = [
    await open(`/projects/${project}/log`, lead),
    await open(`/projects/${project}/team`, site.admin),
  ];
  await see(theirs, "Created the project");
  const row = page.getByRole("row", { name: /^Lee/ });
  await row.getByLabel("Role of Lee").press("Home");
  await button(row, "Apply").waitFor();
  expect((await lead.get("/api/projects")).projects).toMatchObject([{ role: "lead" }]);
  const shows = (text) =>
    expect
      .poll(() => comeBack(theirs).then(() => theirs.locator("body").innerText()), { timeout: 20_000 })
      .toContain(text);

  await button(row, "Apply").click();
  await shows("You are now an annotator");
  await button(row, "Remove").click();
  await shows(`You have been removed from the project "${project}".`);
  await theirs.getByRole("link", { name: "All projects" }).click();
  await see(theirs, "Ask a project's lead for an invitation link.");
});

test("a disabled lead's open page stops showing the project", async () => {
  const { site } = suite;
  const project = await site.project();
  const page = await open(`/projects/${project}/log`, await site.member(project, "lead", "Dee"));
  await see(page, "Created the project");
  await site.cli("person", "Dee", "disable");
  await comeBack(page);
  await see(page, "You have been signed out.");
  expect(await page.getByText("Created the project").count()).toBe(0);
});

test("a lead invites an imported annotator, who finds their labels", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": pairRows(1), "l.jsonl": labelRows("secret-id-0", [1]) });
  const page = await open(`/projects/${project}/team`, site.admin);
  await page.getByLabel("Joins as").selectOption("rater-0");
  await button(page, "Create link").click();
  const link = await page.getByLabel("Invitation link").first().inputValue();
  expect(await accessibilityFaults(page)).toEqual([]);

  const guest = await open(link);
  await see(guest, "This link is for rater-0");
  await guest.getByLabel("Password").fill(PASSWORD);
  await button(guest, "Create account and join").click();
  await guest.waitForURL(/label$/);
  expect(await site.admin.get(`/api/projects/${project}/team`)).toMatchObject({
    members: [{ name: "admin" }, { name: "rater-0" }],
    imported: [],
  });
});

test("an arrow key leaves an uploaded rubric in place, and a replaced one stays in the list", async () => {
  const { site } = suite;
  const yaml = "name: ours\nversion: 1\ntitle: Ours\nguidance: Decide.\n";
  const project = await site.project({}, { rubric: { yaml } });
  const current = async () => (await site.admin.get(`/api/projects/${project}`)).rubrics[0].name;
  const page = await open(`/projects/${project}/settings`, site.admin);
  const [select, apply] = [page.getByLabel("Rubric: Default", { exact: true }), button(page, "Apply")];
  await select.press("ArrowDown");
  await apply.waitFor();
  expect(await current()).toBe("ours");
  for (const name of ["general", "ours"]) {
    if (name === "ours") await select.selectOption({ label: "Ours, version 1" });
    await apply.click();
    await apply.waitFor({ state: "hidden" });
    expect(await current()).toBe(name);
  }
});

test("pairing uses the sample just saved, a double click pairs once, and Undo takes it back", async () => {
  const { site } = suite;
  const project = await site.project({ "c.jsonl": candidateRows(20, 3) });
  const pairs = async () => (await site.admin.export(project, "pairs")).length;
  const page = await open(`/projects/${project}/candidates?step=sample`, site.admin);
  await button(page, "Save the set").click();
  await button(page, "Stop using").waitFor();
  await button(page, "Pair").click();
  await page.reload();
  await see(page, "From the 10 prompts of the set set-1");

  // The second click comes only when the button is ready for it.
  await button(page, "Make 10 pairs").click();
  const make = button(page, "Make 10 more pairs");
  await see(page, "Made 10 pairs.");
  await make.hover();
  await expect.poll(() => make.isEnabled()).toBe(true);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect(await pairs()).toBe(10);
  await button(page, "Undo").click();
  await see(page, "Removed 10 pairs.");
  expect(await pairs()).toBe(0);
});

test("signing out without a network says that it failed, and can be tried again", async () => {
  const { site } = suite;
  const page = await open("/", await site.member(await site.project()));
  await button(page, "Sign out").waitFor();
  await page.context().setOffline(true);
  await button(page, "Sign out").click();
  await page.getByRole("dialog", { name: "You are still signed in" }).waitFor();
  await page.context().setOffline(false);
  await button(page, "Try again").click();
  await page.waitForURL(/sign-in$/);
  expect(await page.context().cookies()).toEqual([]);
});
