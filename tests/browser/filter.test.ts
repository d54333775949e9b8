import { expect, test } from "vitest";
import { accessibilityFaults } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { goodSide, labelRows, pairRows, verdictRows } from "../support/data.ts";

const suite = withBrowser();

async function filtered() {
  const rows = pairRows(5);
  const verdicts = rows
    .slice(0, 2)
    .flatMap(({ id }, place) => verdictRows(id, { x: "a", y: place ? "b" : "a", z: "a" }));
  const project = await suite.site.project({ "p.jsonl": rows, "v.jsonl": verdicts });
  await suite.site.cli("filter", project);
  return { project, page: await (await suite.profile(suite.site.admin)).newPage() };
}

test("pairs without verdicts are not judged yet, and the page leads to them and to the judges", async () => {
  const { project, page } = await filtered();
  await page.goto(`/projects/${project}/filter`);
  await page.getByText("People get 3 pairs that could still be easy").waitFor();
  expect(await page.getByRole("link", { name: /^Hard/ }).innerText()).toMatch(/Hard\s+1\s/);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole("link", { name: /^Not judged yet/ }).click();
  await page.getByText("Question 4").waitFor();
  expect(await page.getByText(/^Question \d/).count()).toBe(3);
  await page.goBack();
  await page.getByRole("main").getByRole("link", { name: "Run judges" }).click();
  await page.waitForURL(/\/run$/);
});

test.each([[["x", "y"]], [[]]])("the page works when only %j of the applied panel have verdicts", async (judges) => {
  const { project, page } = await filtered();
  await page.route(`**/api/projects/${project}/filter`, async (route) => {
    if (route.request().method() !== "GET") return route.continue();
    return route.fulfill({ json: { ...(await (await route.fetch()).json()), judges } });
  });
  await page.goto(`/projects/${project}/filter`);
  await page.getByText("z, whose current settings have no verdicts").waitFor();
  expect(await page.getByRole("link", { name: /^Easy/ }).innerText()).toMatch(/Easy\s+1\s/);
  if (judges.length === 0) return;
  await page.getByRole("button", { name: "Apply filter" }).click();
  await page.getByText("Applied.", { exact: true }).waitFor();
  expect((await suite.site.admin.get(`/api/projects/${project}/filter`)).applied.judges).toEqual(judges);
});

test("the lead sees the trade-off, asks for another precision, and applies a row in one step", async () => {
  const rows = pairRows(200);
  // "x" is wrong on every tenth pair, where "y" sees a tie, as it does on every third.
  const verdicts = rows.flatMap(({ id }, place) =>
    verdictRows(id, {
      x: place % 10 ? goodSide(id) : "b",
      y: place % 10 && place % 3 ? goodSide(id) : "tie",
    }),
  );
  const labels = rows.slice(0, 150).flatMap(({ id }) => labelRows(id, [goodSide(id) === "a" ? -2 : 2]));
  const project = await suite.site.project({ "p.jsonl": rows, "v.jsonl": verdicts, "l.jsonl": labels });
  const page = await (await suite.profile(suite.site.admin)).newPage();
  await page.goto(`/projects/${project}/filter`);
  await page
    .getByRole("heading", { name: "A filter can set aside 120 of 200 pairs with a precision of 90%" })
    .waitFor();
  expect(await page.getByRole("row", { name: /^x alone/ }).innerText()).toContain("Not sure enough alone");
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByLabel("Wanted precision").fill("80");
  await page.waitForURL(/precision=/);
  await page.getByRole("row", { name: /^x Suggested/ }).waitFor();
  await page.getByRole("button", { name: "Apply x alone" }).dblclick();
  await page.getByRole("heading", { name: /^The filter set aside 200 easy pairs/ }).waitFor();
  await page.getByRole("row", { name: /^x Suggested In force/ }).waitFor();
  // No pair has a consensus, and the figure on top is the table's.
  expect(await page.getByText("People overturn", { exact: true }).locator("..").innerText()).toContain("10.0%");
  const { events } = await suite.site.admin.get(`/api/projects/${project}/log`);
  expect(events.filter(({ type }) => type === "filtered")).toMatchObject([{ payload: { measured: { wanted: 0.8 } } }]);
});
