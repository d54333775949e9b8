// The expected values were computed with independent code, or published by the data's authors.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { mean } from "simple-statistics";
import { expect, test } from "vitest";
import { Ballot } from "../../server/features/reports/models/ballot.ts";
import { Matches } from "../../server/features/reports/models/matches.ts";
import { selectionOf } from "../../server/features/reports/models/weights.ts";
import { shuffled } from "../../server/platform/hash.ts";
import { auditSize, easySide } from "../../shared/ensemble.ts";
import { groupBy } from "../../shared/group.ts";
import { turnWinner } from "../../shared/orientation.ts";
import { rankModels } from "../../shared/stats/model-ranking.ts";
import { parseJsonl } from "../support/client.ts";
import { range } from "../support/data.ts";
import { referenceData } from "../support/environment.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const file = (path) => join(referenceData, path);
const rowsOf = (path) => {
  const text = readFileSync(file(path), "utf8");
  return path.endsWith(".csv") ? parse(text, { columns: true }) : parseJsonl(text);
};
const elosOf = (models) => Object.fromEntries(models.map(({ name, elo }) => [name, elo.value]));
const near = (values, digits) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expect.closeTo(value, digits)]));
const ALL_VOTES = { gpt4: 1135.4, claude: 1117.8, "vicuna-13b": 957.4, gpt35: 904.9, bard: 884.5 };

test("llmfao: all 59 published strengths, and the correlation with GPT-4's ranking", async () => {
  await site.cli("import", "llmfao", file("llmfao/pairs.jsonl"), file("llmfao/crowd-comparisons.csv"));
  await site.cli("import", "llmfao", file("llmfao/gpt4-crowd-comparisons.csv"), "--judge", "gpt4");
  const { models, correlations } = await site.cli("report", "llmfao", "models");
  const published = rowsOf("llmfao/llmfao-golden.csv").filter(({ algorithm }) => algorithm === "bradley_terry");
  const centre = mean(published.map(({ score }) => Math.log10(score)));
  const elos = published.map(({ item, score }) => [item, 1000 + 400 * (Math.log10(score) - centre)]);
  expect(elos).toHaveLength(59);
  expect(elosOf(models)).toEqual(near(Object.fromEntries(elos), 2));
  expect(models[0].elo).toMatchObject({ value: expect.closeTo(1172.13, 2), low: expect.any(Number), prompts: 13 });
  expect(correlations).toMatchObject([{ judge: "gpt4", spearman: { value: expect.closeTo(0.730918, 6), n: 59 } }]);
});

test("vicuna80: Elo from all votes, which filtering after the labels does not move", async () => {
  await site.cli(
    "import",
    "vicuna",
    ...["pairs.jsonl", "labels.csv", "verdicts.jsonl"].map((name) => file(`vicuna80/${name}`)),
  );
  const { models } = await site.admin.report("vicuna", "models");
  expect(elosOf(models)).toEqual(near(ALL_VOTES, 1));
  await site.cli("filter", "vicuna");
  expect(await site.admin.report("vicuna", "models")).toMatchObject({ models, bias: null, audit_weighted: false });
});

test("vicuna80: gpt4 beats claude head to head, and rates itself higher than people do", async () => {
  const { comparisons, contradictions } = await site.admin.report("vicuna", "models");
  expect(comparisons.slice(0, 4).map(({ better }) => better)).toEqual([null, "gpt4", "gpt4", "gpt4"]);
  // Half the interval of gpt4's lead over the last three, from refitting without each prompt in NumPy.
  expect(comparisons.slice(1, 4).map(({ difference: { value, low } }) => value - low)).toEqual(
    [39.76, 44.67, 38.77].map((half) => expect.closeTo(half, 0)),
  );
  expect(contradictions).toMatchObject([{ winner: "gpt4", loser: "claude", wins: 60, ties: 10, losses: 10 }]);
  const reward = (...ends) =>
    Object.fromEntries(["value", "low", "high"].map((end, at) => [end, expect.closeTo(ends[at], 0)]));
  const { models, opinion } = await site.admin.report("vicuna", "versus?by=gpt4&reference=gpt35");
  expect([opinion.own_models, models[0]]).toMatchObject([
    ["gpt4"],
    { name: "gpt4", reward: reward(39, 34, 44), people: { reward: reward(25, 19, 30) } },
  ]);
});

/** vicuna80's pairs, with the side that makes each easy, and the ratings when only `audit` gets the easy pairs' votes. */
function withheld() {
  const labels = groupBy(rowsOf("vicuna80/labels.csv"), ({ pair_id }) => pair_id);
  const verdicts = groupBy(rowsOf("vicuna80/verdicts.jsonl"), ({ pair_id }) => pair_id);
  const winnerOf = ({ choice, order }) =>
    choice === "invalid" ? null : turnWinner({ first: "a", second: "b", tie: "tie" }[choice], order);
  const pairs = rowsOf("vicuna80/pairs.jsonl").map((pair) => {
    const votes = verdicts.get(pair.id).map((row) => ({ judgeId: row.judge, order: row.order, winner: winnerOf(row) }));
    return { ...pair, easySide: easySide(votes, 0.9), labels: labels.get(pair.id) };
  });
  const easy = pairs.filter((pair) => pair.easySide);
  const elosWith = (audit) => {
    const [matches, ballot] = [new Matches(), new Ballot(null, "3")];
    for (const pair of pairs) {
      const drawn = pair.easySide && audit.includes(pair);
      const stored = {
        ...pair,
        drawn,
        selectionProbability: audit.length / easy.length,
        decision: null,
        knownUse: null,
        batchId: null,
      };
      const labels = drawn === false ? [] : pair.labels;
      const [a, b] = [pair.model_a, pair.model_b].map((model) => ({ model, style: [] }));
      ballot.addLabels(
        {},
        matches.add({ unit: pair.prompt }, a, b, selectionOf(stored), 1),
        stored,
        labels.map(({ winner }) => ({
          rating: { a: -1, tie: 0, b: 1 }[winner],
          rankingSize: null,
        })),
      );
    }
    return elosOf(rankModels(ballot.close(matches, []).games).standings);
  };
  return { pairs, easy, elosWith };
}

test("vicuna80: with the easy pairs' votes withheld but for an audit, the weights remove the filter's bias", async () => {
  const { pairs, easy, elosWith } = withheld();
  const labelsOn = (some) => ({ "labels.jsonl": some.flatMap(({ labels }) => labels) });
  await site.cli("import", "audited", file("vicuna80/pairs.jsonl"), file("vicuna80/verdicts.jsonl"), "--scale", "3");
  expect(await site.cli("filter", "audited", "--audit", "0")).toMatchObject({ easy: easy.length, audit: 0 });
  await site.admin.import("audited", labelsOn(pairs.filter((pair) => !pair.easySide)));
  const hardOnly = await site.admin.report("audited", "models");
  expect([elosOf(hardOnly.models).claude, hardOnly.bias]).toEqual([
    expect.closeTo(1079.8, 1),
    expect.stringContaining("no audit"),
  ]);

  await site.cli("filter", "audited");
  const ids = (await site.admin.get("/api/projects/audited/pairs?set=audit")).pairs.map(({ id }) => id);
  const audit = easy.filter(({ id }) => ids.includes(id));
  await site.admin.import("audited", labelsOn(audit));
  const weighted = await site.admin.report("audited", "models");
  expect([audit.length, weighted.bias, weighted.audit_weighted]).toEqual([auditSize(easy.length), null, true]);
  expect(elosOf(weighted.models)).toEqual(near(elosWith(audit), 6));

  const draws = range(200).map((seed) => elosWith(shuffled(easy, ({ id }) => [seed, id]).slice(0, audit.length)));
  for (const [name, elo] of Object.entries(ALL_VOTES))
    expect(Math.abs(mean(draws.map((elos) => elos[name])) - elo), name).toBeLessThan(8);
});

test("MM-AlignBench's published rows follow from their counts, as a judge's verdicts or as labels", async () => {
  const PUBLISHED = [
    ["Claude3.5V-Sonnet", [70, 144, 13, 25, 0], 84.92, 51.39],
    ["LLaVANext-OA-32B-DPO", [49, 138, 20, 40, 5], 74.21, 36.9],
    ["Qwen2VL-72B", [43, 112, 15, 75, 7], 61.51, 21.63],
    ["Qwen2VL-7B", [28, 84, 5, 101, 34], 44.44, -5.75],
  ];
  const rows = PUBLISHED.flatMap(([model, counts]) =>
    counts
      .flatMap((count, place) => Array(count).fill(2 - place))
      .map((rating, item) => ({ id: `${model} ${item}`, prompt: `Item ${item}`, model_b: model, rating })),
  );
  const project = await site.project(
    {
      "pairs.jsonl": rows.map(({ rating: _, ...pair }) => ({
        ...pair,
        model_a: "baseline",
        response_a: "A",
        response_b: "B",
      })),
      "labels.jsonl": rows.map(({ id, rating }) => ({ pair_id: id, annotator: "simulated", rating })),
      "verdicts.jsonl": rows.map(({ id, rating }) => ({ pair_id: id, judge: "judge", rating })),
    },
    { scale: "5" },
  );
  for (const source of [[], ["--by", "judge"]]) {
    expect((await site.cli("report", project, "versus", "--reference", "baseline", ...source)).models).toMatchObject(
      PUBLISHED.map(([name, [much_better, better, tie, worse, much_worse], winRate, reward]) => ({
        name,
        counts: { much_better, better, tie, worse, much_worse },
        win_rate: { value: expect.closeTo(winRate / 100, 4), n: 252 },
        reward: { value: expect.closeTo(reward, 2), n: 252 },
      })),
    );
  }
});
