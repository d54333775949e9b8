import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { accessibilityFaults } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { labelRows, range, verdictRows } from "../support/data.ts";
import { pair } from "../support/model-rows.ts";
import { seeded } from "../support/random.ts";
import { arena, JUDGES } from "../support/simulated-arena.ts";

const suite = withBrowser("--sample");

async function open(path, options?) {
  const page = await (await suite.profile(suite.site.admin, options)).newPage();
  await page.goto(`/projects/${path}`);
  return page;
}
const headline = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();
const card = (page, name) => page.getByRole("region", { name });

test("a lead changes whose votes rank the models, controls for style, picks a reference and reaches the pairs", async () => {
  const page = await open("sample/models");
  const { models } = await suite.site.admin.report("sample", "models?by=sim-judge-wordy&style=true");
  await page.getByLabel("Votes of").selectOption("sim-judge-wordy");
  await page.getByLabel("Control for length and style").click();
  await card(page, "What style is worth").getByText("Longer text").waitFor();
  expect(await card(page, "Leaderboard").getByRole("row").nth(1).innerText()).toMatch(
    new RegExp(`${models[0].name}\\s+${Math.round(models[0].elo.value)}\\s`),
  );

  await page.getByRole("link", { name: "Against a reference" }).click();
  await page.getByLabel("Reference").selectOption("sim-model-e");
  await card(page, "Against sim-model-e").waitFor();
  await page.reload();
  await headline(page, "In sim-judge-wordy's opinion");
  for (const name of ["People's reward", "Win rate", "Outright wins"])
    await card(page, "Against sim-model-e").getByRole("columnheader", { name }).waitFor();
  await card(page, "Against sim-model-e").getByRole("link", { name: "sim-model-a" }).click();
  await headline(page, "matching pairs");
  await page.goBack();
  await page.getByRole("link", { name: "Grades" }).click();
  await headline(page, "has the highest mean grade");
  await card(page, "Grades, model against model").waitFor();
  await card(page, "Exact answers right").locator("circle").first().waitFor();
});

test("judges' help is chosen by name, is said in words, and stays in the address until a judge's votes are chosen", async () => {
  const rows = arena(seeded(1), { prompts: 120, share: 0.4, judges: [JUDGES.inverted, JUDGES.useless] }).map(
    (each, place) => ({ ...each, id: `p${place}` }),
  );
  const project = await suite.site.project({
    "pairs.jsonl": rows.map(({ id, a, b }) => pair(id, a, b)),
    "labels.jsonl": rows.flatMap(({ id, ratings }) => labelRows(id, ratings)),
    "verdicts.jsonl": rows.flatMap(({ id, answers }) =>
      verdictRows(id, { contrary: answers[0][0], coin: answers[1][0] }),
    ),
  });
  const page = await open(`${project}/models`);
  await page.getByLabel("Helped by").selectOption("coin");
  await page.getByText("worth no labels").waitFor();
  await page.getByLabel("Helped by").selectOption("All judges");
  await page.getByText(/Help from coin and contrary was worth about \d+ more labels/).waitFor();
  const [best] = (await suite.site.admin.report(project, "models?assist=all")).models;
  expect(await card(page, "Leaderboard").getByRole("row").nth(1).innerText()).toContain(
    `${Math.round(best.elo.low)} to ${Math.round(best.elo.high)}`,
  );

  await page.getByRole("link", { name: "Against a reference" }).click();
  await page.getByText("narrow the overall rewards").waitFor();
  expect(await page.getByRole("link", { name: "JSON" }).getAttribute("href")).toContain("assist=all");
  await page.getByLabel("Votes of").selectOption("coin");
  await headline(page, "In coin's opinion");
  expect([page.url().includes("assist"), await page.getByLabel("Helped by").count()]).toEqual([false, 0]);
  await page.goBack();
  await page.getByText("narrow the overall rewards").waitFor();
});

test("the links under a page download its tables, for the votes that are chosen", async () => {
  const page = await open("sample/models?by=sim-judge-wordy");
  for (const [name, table] of [
    ["CSV", "leaderboard"],
    ["win matrix", "win_matrix"],
  ]) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name, exact: true }).click(),
    ]);
    expect(download.suggestedFilename()).toBe(`sample-models-${table}.csv`);
    const expected = await suite.site.admin.report("sample", `models/csv?by=sim-judge-wordy&table=${table}`);
    expect((await text(await download.createReadStream())).trim()).toBe(expected.trim());
  }
});

test("the ranking's tabs load one part each, many categories come in pages, and Back undoes both", async () => {
  const rows = range(12 * 30).map((place) => ({
    ...{ prompt: `Say ${place}`, category: `kind-${Math.floor(place / 36)}`, response_a: "a", response_b: "b" },
    ...{ model_a: `model-${place % 12}`, model_b: `model-${(place + 1) % 12}`, annotator: "ann" },
    winner: place % 5 < 3 ? "a" : "b",
  }));
  const page = await open(`${await suite.site.project({ "pairs.jsonl": rows }, { scale: "3" })}/models`);
  await card(page, "Leaderboard").waitFor();
  const tabs = page.getByRole("navigation", { name: "Parts of the ranking" }).getByRole("link");
  expect(await tabs.allInnerTexts()).toEqual(["Leaderboard", "Win matrix", "By category"]);
  await Promise.all([page.waitForRequest(/part=by_category/), tabs.last().dblclick()]);
  const column = (name) => card(page, "Elo by category").getByRole("columnheader", { name });
  await page.getByLabel("Columns").selectOption("7 to 10 (kind-6 … kind-9)");
  await column("kind-9").waitFor();
  await page.reload();
  await column("kind-9").waitFor();
  await page.goBack();
  await column("kind-0").waitFor();
  await page.goBack();
  await card(page, "Leaderboard").waitFor();
});

test("a table scrolls within its card by keyboard on a narrow screen, and is no tab stop on a wide one", async () => {
  const page = await open("sample/models");
  const tabStop = card(page, "Leaderboard").locator("[tabindex]");
  await card(page, "Leaderboard").waitFor();
  expect(await tabStop.count()).toBe(0);
  await page.setViewportSize({ width: 375, height: 700 });
  await tabStop.press("ArrowRight");
  await expect.poll(() => tabStop.evaluate((box) => box.scrollLeft)).toBeGreaterThan(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("rankings of one prompt give a leaderboard that says what it lacks", async () => {
  const responses = [..."abcde"].map((name) => ({ model: `model-${name}`, content: name }));
  const rows = [
    [1, 2, 3, 4, 5],
    [1, 3, 2, 5, 4],
    [1, 4, 3, 2, 5],
  ].map((ranking, place) => ({ prompt: "Say it", responses, ranking, annotator: `rater-${place}` }));
  const page = await open(`${await suite.site.project({ "r.jsonl": rows }, { scale: "3" })}/models`);
  await headline(page, "model-a ranks first, on one prompt");
  expect(await card(page, "Leaderboard").innerText()).toMatch(/no intervals.*No Elo for model-a\. It won every vote/s);
});

test("empty pages say what to do next", async () => {
  const project = await suite.site.project();
  for (const [path, action] of [
    ["models", "Make pairs"],
    ["models?view=grades", "Run judges"],
    ["rewards", "Run judges"],
  ]) {
    const page = await open(`${project}/${path}`);
    await page.getByRole("heading", { level: 2, name: "yet" }).waitFor();
    expect(await page.getByRole("main").getByRole("link", { name: action }).count()).toBe(1);
  }
});

test.each(["light", "dark"])(
  "the sample fills every view, and axe finds no fault in the %s theme",
  async (colorScheme) => {
    for (const [path, title] of [
      ["models?style=true", "Leaderboard"],
      ["models?part=matrix", "Win matrix"],
      ["models?part=correlations", "Do judges rank the models as people do?"],
      ["models?part=by_category", "Elo by category"],
      ["models?view=versus", "Reward by category"],
      ["models?view=grades", "Mean grade"],
      ["rewards", "The gain as N grows, on exact answers"],
    ]) {
      const page = await open(`sample/${path}`, { colorScheme });
      await card(page, title).locator("svg, table").first().waitFor();
      expect(await accessibilityFaults(page), path).toEqual([]);
    }
  },
);
