import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { REPORT_KINDS } from "../../shared/api/report-kinds.ts";
import { REPORT_TABLES } from "../../shared/report-tables/index.ts";
import { labelRows, pairRows, verdictRows } from "../support/data.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
}, "--sample");

const rowsOf = (text) => parse(text, { bom: true, columns: true });

const tableOf = async (kind, query = "", project = "sample") =>
  rowsOf(await site.admin.report(project, `${kind}/csv?${query}`));

const cell = (value) => String(value ?? "");
const columnsOf = (name, { value, low, high, n }) => ({
  [name]: cell(value),
  [`${name}_low`]: cell(low),
  [`${name}_high`]: cell(high),
  [`${name}_n`]: cell(n),
});

// Nobody has worked in the sample, and it has no study. The files of those reports are in their own tests.
test.each(REPORT_KINDS.filter((kind) => !["mistakes", "work", "study"].includes(kind)))(
  "the %s report downloads as the same JSON, and each of its tables as CSV",
  async (kind) => {
    // The pace depends on the moment of the request.
    const pace = kind === "progress" && { labels_per_day: expect.any(Number), expected_finish: expect.any(Number) };
    expect(await site.admin.report("sample", `${kind}/json`)).toEqual({
      ...(await site.admin.report("sample", kind)),
      ...pace,
    });
    expect((await tableOf(kind)).length).toBeGreaterThan(0);
    for (const table of Object.keys(REPORT_TABLES[kind])) {
      const text = await site.admin.report("sample", `${kind}/csv?table=${table}`);
      expect(text).toMatch(/^\uFEFF?[a-z\d_,]+\r\n/);
      expect(text).not.toMatch(/NaN|undefined|\{/);
    }
  },
);

test("the models' CSV is the leaderboard: a row for each model, with nothing rounded", async () => {
  const { models } = await site.admin.report("sample", "models");
  expect(await tableOf("models")).toEqual(
    models.map(({ rank, name, elo, rank_range, win_rate, wins, ties, losses }) => ({
      rank: cell(rank),
      model: name,
      ...columnsOf("elo", elo),
      best_rank: cell(rank_range.best),
      worst_rank: cell(rank_range.worst),
      ...columnsOf("win_rate", win_rate),
      wins: cell(wins),
      ties: cell(ties),
      losses: cell(losses),
    })),
  );
});

test("the judges' CSV has a row for each judge, and an empty cell for what cannot be computed", async () => {
  const pairs = pairRows(1, () => ({ chosen: "a" }));
  const project = await site.project(
    { "p.jsonl": pairs, "v.jsonl": verdictRows(pairs[0]?.id, { right: "a", wrong: "b" }) },
    { as_gold: true },
  );
  expect(await tableOf("judges", "", project)).toMatchObject([
    { judge: "right", accuracy: "1", accuracy_low: "", accuracy_high: "", accuracy_n: "2", cost: "" },
    { judge: "wrong", accuracy: "0" },
  ]);
});

test("the command writes the table that is asked for, in which a name is no formula and a negative number stays a number", async () => {
  const labels = [0, 1].flatMap((n) => labelRows(`secret-id-${n}`, [-1, 1]));
  const project = await site.project({ "p.jsonl": pairRows(2, () => ({ category: "=1+1" })), "l.jsonl": labels });
  const out = site.write("agreement.csv", "");
  const {
    by_category: [{ alpha_ordinal }],
  } = await site.cli("report", project, "agreement", "--out", out, "--table", "by_category");
  expect(alpha_ordinal.value).toBeLessThan(0);
  expect(rowsOf(readFileSync(out, "utf8"))).toMatchObject([
    { name: "'=1+1", ...columnsOf("alpha_ordinal", alpha_ordinal) },
  ]);
});

test.each([
  [["--out", "m.csv", "--table", "elo"], "has these tables: leaderboard, style"],
  [["--out", "m.json", "--table", "style"], "only for CSV"],
  [["--table", "style"], "needs --out"],
])("a table that cannot be written is refused: %j", async (flags, message) => {
  expect(await site.run("report", "sample", "models", ...flags)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});

test("a file of mistakes holds all of them, not one page", async () => {
  const pairs = pairRows(25, () => ({ chosen: "a" }));
  const files = { "p.jsonl": pairs, "v.jsonl": pairs.flatMap(({ id }) => verdictRows(id, { j: "b" })) };
  const project = await site.project(files, { as_gold: true });
  const { mistakes, next } = await site.admin.report(project, "mistakes/json?by=j");
  expect([mistakes.length, next]).toEqual([25, null]);
  const rows = await tableOf("mistakes", "by=j", project);
  expect(rows.map(({ pair_id }) => pair_id)).toEqual(mistakes.map(({ id }) => id));
  expect(rows[0]).toMatchObject({ gold: "a", judge: expect.stringContaining("order ba: b.") });
});
