// Writes the screenshots in docs/images from simulated projects, which are served from a temporary folder.
import { mkdirSync } from "node:fs";
import type { Page } from "playwright-core";
import sharp from "sharp";
import { launch, profile, Screen } from "../tests/support/browser.ts";
import type { Client } from "../tests/support/client.ts";
import { preferGood, range } from "../tests/support/data.ts";
import { seeded } from "../tests/support/random.ts";
import { Site } from "../tests/support/site.ts";

const FOLDER = "docs/images";

/** A palette keeps each file to some tens of kilobytes. */
async function save(page: Page, name: string): Promise<void> {
  const screenshot = await page.screenshot({ animations: "disabled" });
  const path = `${FOLDER}/${name}.png`;
  await sharp(screenshot).png({ palette: true, dither: 0 }).toFile(path);
  console.log(path);
}

async function saveLeadPage(page: Page, address: string, name: string): Promise<void> {
  await page.goto(address);
  await page.getByRole("heading", { level: 1 }).waitFor();
  await page.waitForLoadState("networkidle");
  await save(page, name);
}

/** The queue mixes text and pictures, and a pair of pictures is easier to take in at a glance. */
async function skipToPictures(annotator: Client): Promise<void> {
  let { assignment } = await annotator.post("/api/projects/sample/next");
  while (assignment) {
    if (assignment.left.length === 1 && assignment.left[0].type === "image") return;
    ({ assignment } = await annotator.post(`/api/assignments/${assignment.id}/skip`));
  }
  throw new Error("The sample project's queue has no pair of pictures.");
}

/** The sample project has too few pairs of two models to decide a study. Here a script prefers "new" in 64% of pairs. */
async function decideStudy(site: Site, project: string): Promise<void> {
  const rows = range(1000).map((index) => ({
    ...{ prompt: `Question ${index}`, category: ["code", "maths", "writing"][index % 3] },
    ...{ model_a: "new", response_a: "Good answer", model_b: "old", response_b: "Poor answer" },
  }));
  await site.admin.post("/api/projects", { name: project, title: "Simulated study" });
  await site.admin.import(project, { "pairs.jsonl": rows });
  await site.admin.post(`/api/projects/${project}/studies`, { name: "new vs old", models: ["new", "old"] });
  const random = seeded(2);
  const annotator = await site.member(project, "annotator", "simulated");
  await annotator.labelAll(project, (pair) => preferGood(pair) * (random.next() < 0.64 ? 1 : -1));
}

mkdirSync(FOLDER, { recursive: true });
const site = await Site.start("--sample");
const browser = await launch();
try {
  await site.admin.post("/api/projects", { name: "first", title: "My first project" });
  const lead = await (await profile(browser, site, site.admin)).newPage();
  await saveLeadPage(lead, "/projects/first", "checklist");
  await saveLeadPage(lead, "/projects/sample", "overview");
  await saveLeadPage(lead, "/projects/sample/judges", "judges");
  await decideStudy(site, "checkpoint");
  await saveLeadPage(lead, "/projects/checkpoint/study?name=new vs old", "study");

  const annotator = await site.member("sample", "annotator", "annotator");
  await skipToPictures(annotator);
  const screen = await Screen.open(await profile(browser, site, annotator), "sample");
  await screen.ready();
  await save(screen.page, "labelling");
} finally {
  await browser.close();
  await site.close();
}
