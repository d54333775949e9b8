import { expect, test } from "vitest";
import { accessibilityFaults, Screen } from "../support/browser.ts";
import { withBrowser } from "../support/browser-suite.ts";
import { CONSENT, makeLink } from "../support/crowd-links.ts";
import { pairRows } from "../support/data.ts";
import { changeTasks, importBatch, routedRows, setBatch, withTasks } from "../support/routing.ts";

const suite = withBrowser();

const button = (page, name) => page.getByRole("button", { name, exact: true });

async function visit(address, client?) {
  const context = await suite.profile(client, { stopsAtGuidance: true });
  const screen = new Screen(await context.newPage());
  await screen.page.goto(address);
  return { context, screen, page: screen.page };
}

/** As Prolific opens it. */
const asWorker = (url, id) => url.replace("{{%PROLIFIC_PID%}}", id).replace(/\{\{%\w+%\}\}/g, "s1");

async function start({ page, screen }) {
  await button(page, "I consent, start").dblclick();
  await screen.see("Read the guidance before you start");
  await page.getByRole("region", { name: "Guidance to read" }).press("End");
  await page.getByRole("button", { name: "I have read this" }).click();
  await screen.ready();
}

test("a lead makes a crowd link, and a worker goes from it to their completion code", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": routedRows("all", 8, ["code", "image"]) });
  const { page: lead } = await visit(`/projects/${project}/team`, site.admin);
  await button(lead, "New crowd link").click();
  const dialog = lead.getByRole("dialog");
  const terms = { Name: "wave-1", Places: "1", "Answers from each": "2", "Consent text": CONSENT, Completed: "a b" };
  for (const [label, text] of Object.entries(terms)) await dialog.getByLabel(label, { exact: true }).fill(text);
  await dialog.getByLabel("image").check();
  await dialog.getByLabel("Full or closed").fill("FULL");
  await button(dialog, "Make the link").click();
  await dialog.getByText("Enter a code of letters").waitFor();
  expect(await accessibilityFaults(lead)).toEqual([]);
  await dialog.getByLabel("Completed").fill("C0DE42");
  await button(dialog, "Make the link").click();
  const url = await lead.getByLabel("Study address").inputValue();

  // This id reads as a number.
  const worker = await visit(asWorker(url, "5e10"));
  await worker.screen.see(CONSENT);
  await button(worker.page, "I do not consent").click();
  await worker.screen.see("Please return the study");
  await worker.page.reload();
  await worker.screen.see(CONSENT);
  expect(await accessibilityFaults(worker.page)).toEqual([]);
  await start(worker);
  await worker.screen.see(/^all image \d$/);
  await worker.screen.labelGood();
  await worker.screen.see("up to 1 left");

  const other = await visit(asWorker(url, "5e10"));
  await other.screen.see("This worker id is in use in another browser");
  await other.page.goto(asWorker(url, "late"));
  expect(await other.page.getByLabel("Completion code").inputValue()).toBe("FULL");

  await worker.page.goto(asWorker(url, "5e10"));
  await worker.screen.labelGood();
  expect(await worker.page.getByLabel("Completion code").inputValue()).toBe("C0DE42");
  await worker.page.goto(asWorker(url, "5e10"));
  expect(await worker.page.getByLabel("Completion code").inputValue()).toBe("C0DE42");

  await lead.reload();
  await button(lead, "1 worker").click();
  await dialog.getByRole("row", { name: /^5e10 .* 2 Completed/ }).waitFor();
  await button(dialog, "Readmit").click();
  await other.page.goto(await dialog.getByLabel("Link for 5e10").inputValue());
  await button(other.page, "Go on in this browser").click();
  expect(await other.page.getByLabel("Completion code").inputValue()).toBe("C0DE42");
});

test("a worker is sent back to the platform only once every answer has been delivered", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": pairRows(4) });
  const platform = `${site.url}/platform?cc=C0DE42`;
  const { url } = await makeLink(site, project, { endings: { completed: platform } });
  const worker = await visit(asWorker(url, "w1"));
  const { context, screen, page } = worker;
  let storedOnArrival: number | undefined;
  await context.route(platform, async (route) => {
    storedOnArrival = (await site.admin.export(project, "labels")).length;
    await route.fulfill({ body: "Submission received" });
  });
  await start(worker);
  await context.route("**/label?*", (route) => route.abort());
  await screen.labelGood();
  await screen.labelGood();
  await screen.see("2 answers kept here");
  // The server now ends their work, while it has neither answer.
  await site.cli("annotator", project, "w1", "pause");
  await page.reload();
  await screen.see("2 answers kept here");
  expect(await page.getByText("Your labelling has been stopped").count()).toBe(0);
  await site.cli("annotator", project, "w1", "admit");
  await context.unroute("**/label?*");
  await screen.see("Submission received");
  expect(storedOnArrival).toBe(2);
});

test("holding a batch makes a worker wait, and does not end their place", async () => {
  const { site } = suite;
  const project = await site.project();
  await importBatch(site, project, "wave", pairRows(4));
  const worker = await visit(asWorker((await makeLink(site, project)).url, "w1"));
  const { screen, page } = worker;
  await start(worker);
  await setBatch(site, project, "wave", { held: true });
  await page.reload();
  await button(page, "Finish now").waitFor();
  await setBatch(site, project, "wave", { held: false });
  for (const _ of [1, 2]) {
    await screen.ready();
    await screen.labelGood();
  }
  expect(await page.getByLabel("Completion code").inputValue()).toBe("DONE");
});

test("a lead sets the tasks of an invitation and of a person, and is told of a change that they had not seen", async () => {
  const { site } = suite;
  const project = await site.project({ "p.jsonl": routedRows("all", 3, ["audio", "code", "image"]) });
  const ada = await withTasks(site, project, "ada");
  const { page, screen } = await visit(`/projects/${project}/team`, site.admin);
  const dialog = page.getByRole("dialog");
  await page.getByLabel("People").fill("20");
  await page.getByLabel("code").check();
  await button(page, "Create link").click();
  await screen.see("20 of 20 places left");
  await button(page, "Tasks of the invitation for anyone: code").click();
  await dialog.getByLabel("image").check();
  await button(dialog, "Save").click();
  await button(page, "Tasks of the invitation for anyone: code, image").waitFor();

  await button(page, "Tasks of ada: All tasks").click();
  await dialog.getByLabel("image").check();
  await changeTasks(site, project, ada, ["audio"]);
  await button(dialog, "Save").click();
  await screen.see("have changed since you looked");
  await dialog.getByRole("checkbox", { name: "audio", checked: true }).waitFor();
  await dialog.getByLabel("code").check();
  await button(dialog, "Save").click();
  await button(page, "Tasks of ada: audio, code").waitFor();
  const { members, invites } = await site.admin.get(`/api/projects/${project}/team`);
  expect([members.at(-1).tasks, invites]).toMatchObject([["audio", "code"], [{ uses: 20, tasks: ["code", "image"] }]]);
});
