import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { labelRows, range, verdictRows } from "../support/data.ts";
import { candidates, pair, scoreRows } from "../support/model-rows.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const textOf = async (...args) => (await site.run("report", ...args)).stdout;
const headlineOf = async (...args) => (await textOf(...args)).split("\n")[0];
const csvOf = async (project, path) => parse(await site.admin.report(project, path), { columns: true, bom: true });

/** A prompt and a label for each vote, from `[a, b, wins, ties, losses]`. */
function votes(...records) {
  const all = records.flatMap(([a, b, ...counts]) =>
    counts.flatMap((count, place) => range(count).map((each) => ({ id: `${a}${b}-${place}-${each}`, a, b, place }))),
  );
  return {
    "p.jsonl": all.map(({ id, a, b }) => pair(id, a, b)),
    "l.jsonl": all.flatMap(({ id, place }) => labelRows(id, [place - 1])),
  };
}

test("a clear head-to-head win that the ranking hides is named", async () => {
  const project = await site.project(votes(["x", "y", 30, 0, 10], ["x", "z", 50, 0, 50], ["y", "z", 80, 0, 20]));
  const { models, contradictions } = await site.admin.report(project, "models");
  expect([models[0].name, contradictions]).toMatchObject([
    "y",
    [{ winner: "x", loser: "y", wins: 30, losses: 10, win_rate: { value: 0.75 } }],
  ]);
  expect(await textOf(project, "models")).toMatch(
    /^y ranks first, but loses to x head to head\..*x beats y head to head, 30 to 10 .* is rated below it/s,
  );
  expect(await csvOf(project, "models/csv?table=contradictions")).toMatchObject([{ model: "x", opponent: "y" }]);
});

test("the caveat on first place stays when some models are unlinked", async () => {
  const project = await site.project(votes(["x", "y", 6, 0, 5], ["y", "z", 5, 0, 4], ["p", "q", 2, 0, 1]));
  expect(await headlineOf(project, "models")).toBe(
    "x ranks first of the 3 models that the votes link, but is not clearly above y or z.",
  );
});

test("a ranking without a clear gap says whether its prompts are too few for one", async () => {
  const textOn = async (prompts) => {
    const rows = range(prompts).flatMap((prompt) =>
      ["xy", "yz", "xz"].map(([a, b]) => pair(`${a}${b}${prompt}`, a, b, { prompt: `Question ${prompt}` })),
    );
    const labels = rows.flatMap(({ id }) => labelRows(id, [...range(19).map(() => -2), 2]));
    return textOf(await site.project({ "p.jsonl": rows, "l.jsonl": labels }), "models");
  };
  // Three tests with a p of 2^-5 each miss 0.05, and three of 2^-6 do not.
  expect(await textOn(6)).toMatch(/No gap can be clear on 6 prompts.* 3 comparisons .* at least 7 prompts/);
  expect(await textOn(7)).toMatch(/^x ranks first\.\n\nrank/);
  const close = await site.project(votes(["x", "y", 6, 0, 5], ["y", "z", 5, 0, 4]));
  expect(await textOf(close, "models")).toContain("No gap is clear yet");
});

test("against a reference, a tie is half in the win rate, and the tests are corrected for their number", async () => {
  const level = [..."abc"].map((name) => [name, "base", 3, 0, 3]);
  const project = await site.project(votes(["x", "base", 29, 29, 22], ["y", "base", 21, 0, 9], ...level));
  const { models, comparisons } = await site.admin.report(project, "versus");
  expect(models[1]).toMatchObject({
    name: "x",
    win_rate: { value: 29 / 80 },
    win_rate_ties_half: { value: 43.5 / 80 },
  });
  // SciPy's sign test gives y a p-value of 0.042774, and there are five models.
  expect([models[0].reward.low > 0, comparisons[0]]).toMatchObject([
    true,
    { first: "y", p: expect.closeTo(5 * 0.042774, 4), better: null },
  ]);
  expect(await textOf(project, "versus")).toMatch(
    /^No model does clearly better than base\..*win rate.*\nx +base [^\n]* 54\.4% \(.*outright wins.*\nx +36\.3% \(/s,
  );
});

test("a judge's figures are headed as its opinion, beside people's, in text, JSON and CSV", async () => {
  const files = votes(["x", "y", 5, 0, 15]);
  const project = await site.project({
    ...files,
    "v.jsonl": files["p.jsonl"].flatMap(({ id }, place) => verdictRows(id, { X: place === 0 ? "b" : "a" })),
    "c.jsonl": range(8).map((id) => candidates(`c${id}`, { x: "1", y: "2" })),
    "s.jsonl": range(8).flatMap((id) => scoreRows(`c${id}`, "grader", { x: 2 + id, y: 1 + id })),
  });
  const people = { votes: 20, prompts: 20, bias: null };
  expect(await site.admin.report(project, "models")).toMatchObject({ opinion: null });
  expect(await site.admin.report(project, "models?by=X&part=leaderboard")).toMatchObject({
    opinion: { own_models: ["x"], people },
    models: [{ name: "x", people: { rank: 2, elo: { value: expect.closeTo(1000 - 200 * Math.log10(3)) } } }, {}],
  });
  expect(await textOf(project, "models", "--by", "X")).toMatch(
    /^In X's opinion, x ranks first\. People rank y first\..*a model of its own name \(x\).*people elo/s,
  );
  expect(await textOf(project, "versus", "--by", "X", "--reference", "y")).toMatch(
    /^In X's opinion, x does clearly better than y\..*people reward.*\+45\.0 .* -25\.0 /s,
  );
  expect(await csvOf(project, "versus/csv?by=X&reference=y")).toMatchObject([
    { model: "x", opinion_of: "X", rates_own_model: "true", people_reward: "-25" },
  ]);

  // The two means have intervals that nearly coincide, but x is a point ahead on every prompt.
  expect(await site.admin.report(project, "grades")).toMatchObject({
    opinion: { own_models: [], people },
    comparisons: [{ first: "x", difference: { value: 1 }, p: 2 ** -7, better: "x" }],
  });
  expect(await headlineOf(project, "grades")).toBe(
    "In grader's opinion, x has the highest mean grade, 5.50. People rank y first.",
  );
  expect(await csvOf(project, "grades/csv")).toMatchObject([
    { model: "x", opinion_of: "grader", worst_rank: "1", people_rank: "2" },
    { model: "y", best_rank: "2", people_rank: "1" },
  ]);
});

test("the best reward model's lead is tested as the judges' leaderboard tests it", async () => {
  const ids = range(10).map(String);
  const verdicts = (id, place) => verdictRows(id, { best: "a", near: place < 2 ? "b" : "a", poor: "b" });
  const project = await site.project(
    { "p.jsonl": ids.map((id) => pair(id, "x", "y", { chosen: "a" })), "v.jsonl": ids.flatMap(verdicts) },
    { as_gold: true },
  );
  const { comparisons } = await site.admin.report(project, "rewards");
  expect(comparisons).toEqual((await site.admin.report(project, "judges")).comparisons);
  expect(await headlineOf(project, "rewards")).toBe(
    "best prefers the gold winner 100.0% of the time, but not clearly more often than near.",
  );
});

test("a category is called weakest only if it is clearly below the rest", async () => {
  const weakestOf = async (disagreesOn) => {
    const ids = range(120);
    const ratings = (id) => [id % 8 < 4 ? 2 : -2, id % 8 < 4 === disagreesOn(id) ? -2 : 2];
    const project = await site.project({
      "p.jsonl": ids.map((id) => pair(`p${id}`, "x", "y", { category: `kind-${id % 3}` })),
      "l.jsonl": ids.flatMap((id) => labelRows(`p${id}`, ratings(id))),
    });
    return (await site.admin.report(project, "agreement")).weakest;
  };
  expect(await weakestOf((id) => id % 7 === 0)).toBeNull();
  expect(await weakestOf((id) => id % 7 === 0 || id % 6 === 1)).toMatchObject({ name: "kind-1" });
});
