import { expect, test } from "vitest";
import { pairRows, preferGood, range } from "../support/data.ts";
import type { Site } from "../support/site.ts";
import { withSite } from "../support/suite.ts";

let site: Site;
withSite((started) => {
  site = started;
});

const rubricWith = (version, levels) => ({
  yaml: JSON.stringify({
    ...{ name: "own", version, title: "Own", guidance: "Pick the better one.", both_bad: true },
    criteria: [
      {
        key: "depth",
        title: "Depth",
        question: "How deep?",
        scores: Object.fromEntries(range(levels).map((level) => [level + 1, `Level ${level + 1}`])),
      },
    ],
    questions: [
      {
        key: "topic",
        type: "choice",
        question: "Which topic?",
        options: range(5).map((place) => `Topic ${place + 1}`),
      },
      { key: "clear", type: "yes_no", question: "Is the prompt clear?" },
      { key: "remark", type: "text", question: "Anything else?" },
    ],
  }),
});

/** `answerOf` is given the pair's number. */
async function answerAll(person, project, answerOf) {
  let { assignment } = await person.next(project);
  while (assignment) {
    const { depth = null, ...more } = answerOf(Number(assignment.prompt[0].text.match(/\d+/)));
    const rating = preferGood(assignment);
    const criteria = { depth: { left: rating < 0 ? depth : null, right: rating > 0 ? depth : null } };
    ({ assignment } = await person.label(assignment, rating, { criteria, ...more }));
  }
}

// The data of Krippendorff's "Computing Krippendorff's Alpha-Reliability" (2011): four observers with missing values,
// and two observers with yes or no.
const FOUR = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."];
const TWO = ["0100000010", "1110010000"];

test("criteria of seven levels, choices, yes or no and 'both are bad' match Krippendorff's worked examples", async () => {
  const project = await site.project(
    { "p.jsonl": pairRows(12) },
    { rubric: rubricWith(1, 7), settings: { labels_per_pair: 4 } },
  );
  for (const [who, person] of (await site.members(project, 4)).entries())
    await answerAll(person, project, (pair) => {
      const [value, bit] = [Number(FOUR[who][pair]) || undefined, TWO[who]?.[pair]];
      return {
        depth: value && value + 2,
        answers: { topic: value && `Topic ${value}`, clear: bit && bit === "1", remark: "The same words" },
        both_bad: pair < 6,
      };
    });

  const { by_criterion, by_question } = await site.admin.report(project, "agreement");
  const alpha = (value, n) => ({
    value: expect.closeTo(value, 3),
    n,
    low: expect.any(Number),
    high: expect.any(Number),
  });
  expect(by_criterion).toMatchObject([{ name: "depth", levels: "1 to 7", alpha_ordinal: alpha(0.815, 11) }]);
  expect(by_question).toMatchObject([
    { type: "both_bad", alpha_nominal: { value: 1, n: 12 } },
    { name: "clear", type: "yes_no", alpha_nominal: alpha(0.095, 10), agreement_exact: { value: 0.6 } },
    { name: "topic", type: "choice", question: "Which topic?", alpha_nominal: alpha(0.743, 11) },
  ]);
  expect(await site.admin.report(project, "agreement/csv?table=by_question")).toContain("topic,choice,0.743");
  expect((await site.run("report", project, "agreement")).stdout).toMatch(/question topic, alpha +0\.74 /);
});

test("scores on different numbers of levels are not compared", async () => {
  const project = await site.project(
    { "p.jsonl": pairRows(2) },
    { rubric: rubricWith(1, 3), settings: { labels_per_pair: 4 } },
  );
  for (const person of await site.members(project, 2)) await answerAll(person, project, () => ({ depth: 3 }));
  await site.admin.ok("PUT", `/api/projects/${project}/rubric`, { rubric: rubricWith(2, 7) });
  for (const person of await site.members(project, 2)) await answerAll(person, project, () => ({ depth: 7 }));
  expect((await site.admin.report(project, "agreement")).by_criterion).toMatchObject([
    { levels: "1 to 3", agreement_exact: { value: 1, n: 2 } },
    { levels: "1 to 7", agreement_exact: { value: 1, n: 2 } },
  ]);
});
