import { expect, test } from "vitest";
import { unevenGroups } from "../../shared/stats/uneven-sample.ts";
import { range } from "../support/data.ts";
import { seeded } from "../support/random.ts";

test.each([
  [[30, 300], 0.02],
  [[30, 300], 0.5],
  [[5, 15], 0.3],
  [range(50).map(() => 20), 0.1],
])("a fair draw is called uneven in under 1 of 100 runs (%#)", (sizes, share) => {
  const random = seeded(1);
  const draw = () => sizes.map((size) => ({ size, sampled: range(size).filter(() => random.next() < share).length }));
  expect(range(1000).filter(() => unevenGroups(draw()).length > 0).length).toBeLessThan(10);
});

test("a group that went first is found, unless it is too small a part of the sample to matter", () => {
  const urgent = { size: 30, sampled: 30 };
  expect(unevenGroups([urgent, { size: 150, sampled: 45 }, { size: 150, sampled: 45 }])).toEqual([
    { group: urgent, rest: { size: 300, sampled: 90 } },
  ]);
  expect(unevenGroups([urgent, { size: 100_000, sampled: 10_000 }])).toEqual([]);
});
