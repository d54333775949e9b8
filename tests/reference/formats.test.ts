import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { parseJsonl } from "../support/client.ts";
import { referenceData } from "../support/environment.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const sample = (name) => join(referenceData, "formats", name);
const textOf = (name) =>
  String(name.endsWith(".gz") ? gunzipSync(readFileSync(sample(name))) : readFileSync(sample(name)));
const rowsOf = (name) =>
  name.endsWith(".json") ? JSON.parse(textOf(name)) : parseJsonl(textOf(name.replace("parquet", "jsonl")));
const lastOf = (content) => (typeof content === "string" ? content : content.at(-1).content).replaceAll("\r\n", "\n");
const projectOf = (name) => name.replace(/[._]/g, "-");

test.each([
  ["chosen_rejected_strings.json", 60, ({ chosen }) => chosen],
  ["chosen_rejected_chat.jsonl", 40, ({ chosen }) => lastOf(chosen)],
  ["chosen_rejected_chat.parquet", 40, ({ chosen }) => lastOf(chosen)],
  ["sharegpt_dpo.json", 30, ({ chosen }) => chosen.value],
  ["hh_rlhf.jsonl.gz", 7, ({ chosen }) => chosen.split("\n\nAssistant:").at(-1).trim()],
])("%s gives %i pairs with the right side chosen", async (name, count, chosenIn) => {
  expect((await site.cli("import", projectOf(name), sample(name), "--as-gold")).pairs).toBe(count);
  const gold = await site.admin.export(projectOf(name), "gold");
  expect(gold.map((pair) => pair[`response_${pair.winner}`])).toEqual(rowsOf(name).map((row) => lastOf(chosenIn(row))));
});

test.each(["arena_mtbench_human.jsonl", "arena_mtbench_human.parquet"])("%s gives each person's vote", async (name) => {
  expect(await site.cli("import", projectOf(name), sample(name))).toMatchObject({
    pairs: 120,
    labels: 246,
    verdicts: 0,
  });
  const pairs = new Map((await site.admin.export(projectOf(name), "pairs")).map((pair) => [pair.id, pair]));
  const votes = (await site.admin.export(projectOf(name), "labels")).map(({ pair_id, annotator, rating }) => {
    const pair = pairs.get(pair_id);
    return `${annotator} ${pair.prompt_id} ${rating === 0 ? "tie" : lastOf(rating < 0 ? pair.response_a : pair.response_b)}`;
  });
  const given = rowsOf(name).map(
    (row) =>
      `${row.judge} ${row.question_id} ${row.winner === "tie" ? "tie" : lastOf(row[`conversation_${row.winner.at(-1)}`].slice(0, 2 * row.turn))}`,
  );
  expect(votes.sort()).toEqual(given.sort());
});

test("HelpSteer2, UltraFeedback and Label Studio give their answers", async () => {
  await site.cli("import", "steer", sample("helpsteer2_preference.jsonl"));
  const [row] = rowsOf("helpsteer2_preference.jsonl");
  expect(await site.admin.export("steer", "gold")).toMatchObject([
    { response_b: row.response_2, winner: "b", ratings: [1, 1, 1] },
  ]);
  expect(await site.cli("import", "ultra", sample("ultrafeedback.jsonl"))).toMatchObject({ candidates: 4, scores: 4 });
  await site.cli("import", "studio", sample("label_studio_pairwise_task.json"));
  const { data } = rowsOf("label_studio_pairwise_task.json");
  expect(await site.admin.export("studio", "pairs")).toMatchObject([
    { prompt: "", response_b: data.text2, ratings: [1] },
  ]);
});

test("ImageReward's rankings imply 6,399 strict and 831 tied pairs", async () => {
  const added = await site.cli(
    "import",
    "ranked",
    join(referenceData, "rankings/imagereward.json"),
    "--allow-missing-media",
  );
  expect(added).toMatchObject({ rankings: 466, pairs: 7230 });
  expect((await site.admin.export("ranked", "labels")).filter(({ rating }) => rating === 0)).toHaveLength(831);
});

test("FastChat's files give MT-Bench's published means", async () => {
  const folder = join(referenceData, "mt-bench");
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  await site.cli("import", "mt", ...files.map((name) => join(folder, name)));
  const { models, comparisons } = await site.cli("report", "mt", "grades");
  expect(Object.fromEntries(models.map(({ name, mean }) => [name, Number(mean.value.toFixed(6))]))).toEqual({
    mamba_0_5_dpo_ep3: 7.3125,
    mamba_0_5_dpo_ep1: 7.121875,
    mamba_0_75_dpo_ep1: 7.034375,
    mamba_0_75_dpo_ep3: 6.58125,
    mamba_0_875_dpo_ep1: 6.3875,
    mamba_0_875_dpo_ep3: 6.36875,
  });
  // SciPy's paired t-tests of the best model against each other, after Holm's correction for all 15.
  expect(comparisons.slice(0, 5).map(({ p }) => p)).toEqual(
    [1, 1, 0.0243121, 0.0012414, 0.0007772].map((p) => expect.closeTo(p, 6)),
  );
  expect(comparisons.filter(({ better }) => better !== null)).toHaveLength(7);
});
