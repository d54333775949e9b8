import { expect, test } from "vitest";
import { accessibilityFaults } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { PASSWORD } from "../support/client.ts";
import { goodSide, image, pairRows, png } from "../support/data.ts";
import { splitPairs } from "../support/review.ts";
import { ReviewScreen } from "../support/review-screen.ts";

const suite = withBrowser();

const pairsOf = async (project) => (await suite.site.admin.get(`/api/projects/${project}/pairs`)).pairs;
const detailOf = async (project, index) =>
  suite.site.admin.get(`/api/projects/${project}/pairs/${(await pairsOf(project))[index].number}`);

async function review(project, contextOptions?) {
  const context = await suite.profile(await suite.site.member(project, "reviewer"), contextOptions);
  const screen = new ReviewScreen(await context.newPage());
  await screen.page.goto(`/projects/${project}`);
  await screen.ready();
  return { context, screen, page: screen.page };
}

test("an invited reviewer arrives at the screen, and decides, skips and undoes by keyboard", async () => {
  const project = await suite.site.project(splitPairs(3));
  const { url } = await suite.site.admin.post(`/api/projects/${project}/invites`, { role: "reviewer" });
  const page = await (await suite.profile()).newPage();
  const screen = new ReviewScreen(page);
  await page.goto(url);
  await screen.see("You are invited as a reviewer");
  await page.getByLabel("Name").fill("rhea");
  await page.getByLabel("Password").first().fill(PASSWORD);
  await screen.press("Enter");
  await screen.see("3 pairs left");
  await screen.see("No side has a majority");

  const first = await screen.number();
  await screen.decide("3", "A slip");
  await screen.press("u");
  await screen.see(`Question ${first}`);
  expect(await screen.note().inputValue()).toBe("A slip");
  await screen.note().fill("");
  await screen.press("Escape");
  await screen.decideGood();
  await screen.settled();
  await screen.press("Shift+S");
  await screen.see("You skipped the last item");
  await screen.decideGood();
  await page.getByRole("button", { name: "Revisit 1 skipped item" }).press("Enter");
  await screen.decideGood();
  await screen.see("Nothing waits for your review");
  await screen.see("3 reviewed");
  for (const { id, stage, winner } of await pairsOf(project)) expect([stage, winner]).toEqual(["gold", goodSide(id)]);
  expect((await detailOf(project, first)).decision.by).toBe("rhea");

  await page.goto(`/projects/${project}/label`);
  await page.waitForURL(/\/review$/);
});

test("a note survives a reload and an outage, a second digit is caught, and a repeated key decides nothing", async () => {
  const project = await suite.site.project(splitPairs(2));
  const { screen, page, context } = await review(project);
  const number = await screen.number();
  await screen.press("1", "3", "Control+Enter");
  await screen.see("Was “3” meant for the decision?");
  await screen.press("Enter");
  await page.keyboard.type("Both miss the point");
  await page.reload();
  await screen.settled();
  expect(await screen.note().inputValue()).toBe("Both miss the point");

  await context.route("**/decision", (route) => route.abort());
  await screen.press("Control+Enter", "Control+Enter");
  await screen.see(`Question ${1 - number}`);
  await screen.see("This browser keeps 1 review");
  await page.reload();
  await screen.see("This browser keeps 1 review");
  await context.unroute("**/decision");
  await screen.see("1 reviewed");
  expect((await detailOf(project, number)).decision).toMatchObject({
    action: "discard",
    note: expect.stringMatching(/^Both miss the point/),
  });
  expect((await detailOf(project, 1 - number)).decision).toBeNull();
});

test("a decision on a pair that a lead has since decided is refused, and its note stays on screen", async () => {
  const project = await suite.site.project(splitPairs(1));
  const lead = await (await suite.profile(suite.site.admin)).newPage();
  await lead.goto(`/projects/${project}/consensus`);
  await lead.getByRole("link", { name: "Review 1", exact: true }).waitFor();
  const { screen } = await review(project);
  await lead.getByRole("link", { name: "Review 1", exact: true }).click();
  await lead.getByText("Other people are reviewing 1 pair").waitFor();

  const [{ number }] = await pairsOf(project);
  await suite.site.admin.post(`/api/projects/${project}/pairs/${number}/adjudication`, { action: "discard" });
  await screen.decide("1", "A long thought");
  await screen.see(/was not saved.*has changed since you looked.*A long thought/);
  expect((await pairsOf(project))[0].stage).toBe("discarded");
});

test("a stale tab cannot take back a decision by skipping, and Back keeps a lead's note", async () => {
  const project = await suite.site.project(splitPairs(2));
  const { screen, context } = await review(project);
  const stale = new ReviewScreen(await context.newPage());
  await stale.page.goto(`/projects/${project}/review`);
  await stale.settled();
  const number = await screen.number();
  await screen.decideGood();
  await screen.see("1 reviewed");
  await stale.press("Shift+S");
  await stale.see("1 reviewed");
  expect(await stale.page.getByRole("button", { name: "Undo" }).count()).toBe(0);
  expect((await detailOf(project, number)).stage).toBe("gold");
  await stale.page.close();

  await screen.settled();
  await screen.press("Shift+S", "Shift+S");
  await screen.see("Revisit 1 skipped item");
  const lead = new ReviewScreen(await (await suite.profile(suite.site.admin)).newPage());
  await lead.page.goto(`/projects/${project}/log`);
  await lead.page.getByRole("link", { name: "Review 1", exact: true }).click();
  await lead.ready();
  await lead.press("2");
  await lead.page.keyboard.type("Half a thought");
  await lead.page.goBack();
  await lead.page.getByRole("navigation", { name: "Project" }).waitFor();
  await lead.page.goForward();
  expect(await lead.note().inputValue()).toBe("Half a thought");
});

test("no winner can be chosen before the images are seen", async () => {
  const project = await suite.site.project({
    ...splitPairs(1, () => ({ response_a: [image("a.png")], response_b: [image("b.png")] })),
    "a.png": await png("red"),
    "b.png": await png("blue"),
  });
  const context = await suite.profile(await suite.site.member(project, "reviewer"));
  let allow = (_?: unknown) => {};
  const allowed = new Promise((resolve) => {
    allow = resolve;
  });
  await context.route("**/media/right/0", (route) => allowed.then(() => route.continue()));
  const screen = new ReviewScreen(await context.newPage());
  await screen.page.goto(`/projects/${project}/review`, { waitUntil: "commit" });
  await screen.see("Loading media, 1 of 2");
  await screen.press("1");
  await screen.see("Not chosen");
  allow();
  await screen.ready();
  await screen.press("Control+Enter");
  await screen.see("Choose a decision first");
  await screen.press("Escape");
  expect((await detailOf(project, 0)).decision).toBeNull();
  await screen.decide("2");
  await screen.see("1 reviewed");
  expect((await pairsOf(project))[0].stage).toBe("gold");
});

test("a question is answered, and labels say which way round they were given, without faults of accessibility", async () => {
  const { site } = suite;
  const project = await site.project({ "pairs.jsonl": pairRows(2) }, { settings: { labels_per_pair: 2 } });
  const people = await site.members(project, 2);
  let assignment = { id: "" };
  for (const person of people) {
    const reply = await person.label((await person.next(project)).assignment, -2, {
      rationale: "The left is clearer.",
    });
    if (person === people[0]) await person.post(`/api/assignments/${reply.assignment.id}/skip`);
    assignment = reply.assignment;
  }
  await people[1].post(`/api/assignments/${assignment.id}/question`, { text: "Does tone count?" });
  const { screen, page } = await review(project, { colorScheme: "dark" });
  await screen.see("Does tone count?");
  expect(await accessibilityFaults(page)).toEqual([]);
  await screen.press("1", "Control+Enter");
  await screen.see("This is a question");
  await screen.press("Backspace");
  await page.keyboard.type("Only if it misleads.");
  await screen.press("Control+Enter");
  await screen.see("Sides swapped");
  await screen.see("1 left · 1 right");
  await screen.see("They saw the sides as you do");
  await screen.see("1 reviewed");
  expect(await site.count("messages where text = 'Only if it misleads.'")).toBe(1);
  for (const keys of [[], ["g"], ["?"]]) {
    await screen.press(...keys);
    expect(await accessibilityFaults(page), keys.join()).toEqual([]);
  }
  await screen.see("Undo your last decision or skip");
});
