// The expected values were computed with independent code.
import { join } from "node:path";
import { expect, test } from "vitest";
import { referenceData } from "../support/environment.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const EXPECTED = [
  ["gpt4", 1, 498, 466, 0.148069, 0.19453, 0.777072],
  ["claude,gpt4", 0.7, 557, 518, 0.15251, 0.197745, 0.774828],
  ["claude,gpt35,gpt4", 1, 257, 245, 0.061224, 0.101878, 0.869201],
  ["bard,claude,gpt35,gpt4,vicuna-13b", 0.9, 218, 209, 0.086124, 0.139989, 0.822755],
] as const;

test("vicuna80: each filter's error, which filtering after the labels does not move", async () => {
  const files = ["pairs.jsonl", "labels.csv", "verdicts.jsonl"].map((name) => join(referenceData, "vicuna80", name));
  await site.cli("import", "vicuna", ...files);
  expect(await site.cli("report", "vicuna", "filter")).toMatchObject({ compared: 32, suggested: null });
  const applied = await site.cli("filter", "vicuna", "--precision", "0.85");
  expect(applied).toMatchObject({ judges: ["claude", "gpt35", "gpt4"], threshold: 1, easy: 257 });
  const { candidates } = await site.cli("report", "vicuna", "filter");
  for (const [judges, threshold, easy, n, value, high, atLeast] of EXPECTED) {
    expect(candidates.find((row) => row.judges.join() === judges && row.threshold === threshold)).toMatchObject({
      easy,
      overturned: { n, value: expect.closeTo(value, 5), high: expect.closeTo(high, 5) },
      precision_at_least: expect.closeTo(atLeast, 5),
    });
  }
});
