import { setTimeout as sleep } from "node:timers/promises";
import AxeBuilder from "@axe-core/playwright";
import { chromium } from "playwright-core";
import { chromiumPath } from "./environment.ts";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

export const launch = () => chromium.launch({ executablePath: chromiumPath, args: QUIET });

/** Runs in the page, and presses the button under the guidance whenever that appears. */
function readGuidanceWhenAsked() {
  setInterval(() => document.querySelector("[data-acknowledge]:not([aria-disabled=true])")?.click(), 100);
}

/** Acknowledges the rubrics in use ahead of time, so that the page opens on the work. The page deals with any refusal. */
export async function acknowledgeGuidance({ request }, project) {
  const reply = await request.get(`/api/projects/${project}/guidance`).catch(() => undefined);
  for (const { id } of reply?.ok() ? (await reply.json()).unread : [])
    await request.post(`/api/projects/${project}/rubrics/${id}/acknowledge`);
}

/**
 * A browser profile, signed in as `client` if given. `context.faults` gathers errors and requests to other sites. Its
 * user acknowledges all guidance unasked, unless `stopsAtGuidance` is set.
 */
export async function profile(browser, site, client?, { stopsAtGuidance = false, ...options } = {}) {
  const context = await browser.newContext({ baseURL: site.url, viewport: { width: 1280, height: 720 }, ...options });
  context.setDefaultTimeout(20_000);
  context.faults = [];
  context.stopsAtGuidance = stopsAtGuidance;
  if (!stopsAtGuidance) await context.addInitScript(readGuidanceWhenAsked);
  context.on("weberror", (error) => context.faults.push(String(error.error())));
  context.on(
    "console",
    (message) => /Content Security Policy/.test(message.text()) && context.faults.push(message.text()),
  );
  context.on(
    "request",
    (request) =>
      [site.url, "data:"].some((start) => request.url().startsWith(start)) || context.faults.push(request.url()),
  );
  if (client) await signInAs(context, site, client);
  return context;
}

export function signInAs(context, site, client) {
  const [name, value] = client.headers.cookie.split("=");
  return context.addCookies([{ name, value, url: site.url }]);
}

/** Opens a lead's page by its sidebar entry, and by its tab if it is not the entry's first. */
export async function openPage(page, entry, tab?) {
  const link = (bar, name) =>
    page.getByRole("navigation", { name: bar, exact: true }).getByRole("link", { name, exact: true });
  await link("Project", entry).click();
  if (tab) await link(entry, tab).click();
}

const PAUSE_MS = 350;

/** The labelling page, as an annotator at the keyboard uses it. */
export class Screen {
  last = { key: "", at: 0 };

  constructor(page) {
    this.page = page;
  }

  static async open(context, project) {
    if (!context.stopsAtGuidance) await acknowledgeGuidance(context, project);
    const screen = new Screen(await context.newPage());
    await screen.page.goto(`/projects/${project}/label`);
    return screen;
  }

  pane = (name) => this.page.getByRole("region", { name, exact: true });
  rationale = () => this.page.getByRole("textbox", { name: "Rationale" });
  chosen = () => this.page.getByRole("group", { name: "Rating" }).locator("[aria-pressed=true]");
  saveState = () => this.page.getByRole("status", { name: "Save state" }).innerText();
  id = () => this.page.locator("[data-assignment]").getAttribute("data-assignment");
  ready = () => this.page.locator("fieldset[aria-label=Rating]:enabled").waitFor();
  see = (text) => this.page.getByText(text).first().waitFor();

  /** As shortcuts: letters come slowly enough not to be a word, and those that wait for a word have acted. */
  async press(...keys) {
    for (const key of keys) {
      const isLetter = /^((Shift\+)?[a-z]|Space)$/i.test(key);
      if (isLetter && key !== this.last.key) await sleep(Math.max(0, this.last.at + PAUSE_MS - Date.now()));
      await this.page.keyboard.press(key);
      this.last = { key, at: isLetter ? Date.now() : 0 };
      // On the page's own clock, so that its timer has fired however busy it is.
      if (/^(u|b|Shift\+S)$/.test(key))
        await this.page.evaluate((ms) => new Promise((resolve) => setTimeout(resolve, ms)), PAUSE_MS);
    }
  }

  async label(key, rationale = "Because.") {
    await this.ready();
    const id = await this.id();
    await this.press(key);
    await this.page.keyboard.type(rationale);
    await this.press("Control+Enter");
    await this.page.locator(`[data-assignment="${id}"]`).waitFor({ state: "detached" });
  }

  /** For pairs from `pairRows`. */
  async labelGood(rationale?) {
    await this.label((await this.pane("Left").innerText()).includes("Good") ? "2" : "6", rationale);
  }
}

export async function accessibilityFaults(page) {
  const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const { violations } = await new AxeBuilder({ page }).withTags(tags).analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.any[0]?.message ?? ""}`),
  );
}
