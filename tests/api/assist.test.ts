import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { reportsOn } from "../support/assisted.ts";
import { labelRows } from "../support/data.ts";
import { pair } from "../support/model-rows.ts";
import { seeded } from "../support/random.ts";
import { arena, JUDGES, ratingOf } from "../support/simulated-arena.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const simulated = arena(seeded(4), { prompts: 150, share: 0.35, judges: [JUDGES.biased, JUDGES.fair, JUDGES.scorer] });
const pairs = simulated.map((each, place) => ({ ...each, id: `p${place}` }));
const JUDGE_NAMES = ["biased", "fair, mostly"];
const files = {
  "pairs.jsonl": pairs.map(({ id, prompt, a, b }) =>
    pair(id, a, b, { prompt: `Question ${prompt}`, response_a: `A of ${id}`, response_b: `B of ${id}` }),
  ),
  "verdicts.jsonl": pairs.flatMap(({ id, answers }) =>
    JUDGE_NAMES.flatMap((judge, place) =>
      ["ab", "ba"].map((order, at) => ({ pair_id: id, judge, order, winner: answers[place][at] })),
    ),
  ),
  "scores.jsonl": pairs.flatMap(({ id, answers }) =>
    ["a", "b"].map((side) => ({ pair_id: id, judge: "rm", side, score: side === "a" ? answers[2] : 0 })),
  ),
};
const labelsOn = (some) => ({ "labels.jsonl": some.flatMap(({ id, ratings }) => labelRows(id, ratings)) });
const widthOf = ({ low, high }) => high - low;
const near = ({ value, low, high }) => ({
  value: expect.closeTo(value, 5),
  low: expect.closeTo(low, 5),
  high: expect.closeTo(high, 5),
});

test("verdicts and scores narrow people's ratings and rewards, by the command, the API and a download", async () => {
  const project = await site.project({ ...files, ...labelsOn(pairs) }, { scale: "5" });
  const expected = reportsOn(simulated, "5");
  const [alone, helped] = [
    await site.admin.report(project, "models"),
    await site.cli("report", project, "models", "--assist", "all"),
  ];
  expect(helped).toMatchObject({
    assist: { ...expected.ranking(true).assist, judges: [...JUDGE_NAMES, "rm"], reason: null },
    models: expected.ranking(true).models.map(({ name, elo }) => ({ name, elo: near(elo) })),
    // A judge is compared with people alone, not with a ranking that it has helped to make.
    correlations: alone.correlations,
  });
  expect(alone).not.toHaveProperty("assist");
  expect(widthOf(helped.comparisons[0].difference)).toBeLessThan(0.95 * widthOf(alone.comparisons[0].difference));
  const [best] = parse(await site.admin.report(project, "models/csv?assist=all"), {
    columns: true,
    cast: true,
    bom: true,
  });
  expect(best).toMatchObject({
    elo: expect.closeTo(helped.models[0].elo.value, 2),
    helped_by: "biased, fair, mostly, rm",
    labels_worth: helped.assist.labels_worth,
  });
  expect(await site.admin.report(project, "models/json?assist=all")).toMatchObject({ assist: helped.assist });

  const versus = await site.admin.report(project, "versus?reference=m2&assist=all");
  expect(versus.assist.unlabelled_pairs).toBe(
    pairs.filter(({ a, b, ratings }) => [a, b].includes("m2") && ratings.length === 0).length,
  );
  expect(versus.models).toMatchObject(
    expected
      .versus("m2", true)
      .models.map(({ name, reward, win_rate }) => ({ name, reward: near(reward), win_rate: near(win_rate) })),
  );
  for (const [assist, judges] of [
    ["RM, biased", ["biased", "rm"]],
    ["fair, mostly", ["fair, mostly"]],
  ])
    expect((await site.cli("report", project, "versus", "--assist", assist)).assist.judges).toEqual(judges);
  expect((await site.run("report", project, "models", "--assist", "rm", "--style")).stdout).toMatch(
    /Help from rm was worth about \d+ more labels/,
  );

  for (const [args, message] of [
    [["models", "--assist", "rm,nobody"], 'No judge "nobody"'],
    [["versus", "--assist", "all", "--by", "rm"], "only help with people's votes"],
    [["grades", "--assist", "all"], "only for these reports: models, versus"],
  ])
    expect(await site.run("report", project, ...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    });
});

test("judges give no figure by themselves, and do not stand in for a missing audit", async () => {
  const project = await site.project({ "pairs.jsonl": files["pairs.jsonl"] }, { scale: "5" });
  expect((await site.run("report", project, "models", "--assist", "all")).stderr).toContain("so none can help");
  await site.admin.import(project, { "verdicts.jsonl": files["verdicts.jsonl"] });
  const report = (query) => site.admin.report(project, `models?${query}`);
  expect(await report("assist=all")).toMatchObject({ models: [], assist: { labels_worth: 0 } });

  await site.admin.post(`/api/projects/${project}/filter`, { audit: 0 });
  await site.admin.import(
    project,
    labelsOn(pairs.filter(({ answers }) => new Set(answers.slice(0, 2).flat()).size > 1)),
  );
  expect(await report("assist=all")).toMatchObject({
    models: (await report("")).models,
    bias: expect.stringContaining("no audit"),
    assist: { labels_worth: 0, reason: expect.stringContaining("not a fair sample") },
  });
});

test("after a study of two of the models, judges help with those two", async () => {
  const project = await site.project(files, { scale: "3" });
  await site.cli("study", project, "duel", "--models", "m0,m2", "--max-labels", "60");
  const { pairs: drawn } = await site.admin.get(`/api/projects/${project}/pairs?batch=duel`);
  const ids = drawn.map(({ id }) => id);
  const random = seeded(5);
  const labelled = pairs.filter(({ id }) => ids.includes(id));
  await site.admin.import(
    project,
    labelsOn(labelled.map((each) => ({ ...each, ratings: [Math.sign(ratingOf(each, random, 0.3))] }))),
  );
  expect(await site.admin.report(project, "versus?reference=m2&assist=all")).toMatchObject({
    models: [{ name: "m0" }],
    assist: { reason: null, unlabelled_pairs: 150 - labelled.length },
  });
});
