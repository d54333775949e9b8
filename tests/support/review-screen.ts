import { Screen } from "./browser.ts";

/** The review page, as a reviewer at the keyboard uses it. */
export class ReviewScreen extends Screen {
  note = () => this.page.getByRole("textbox", { name: "Note" });
  id = () => this.page.locator("[data-review]").getAttribute("data-review");
  ready = () => this.page.locator("[data-review]:not(:has(fieldset button:disabled))").waitFor();
  /** Of a pair from `pairRows`. */
  number = async () => Number((await this.page.getByText(/^Question \d+$/).innerText()).split(" ")[1]);

  /** Waits out the moment in which a key is taken to be meant for the item before. */
  async settled() {
    await this.ready();
    await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 500)));
  }

  async decide(key, note = "") {
    await this.ready();
    const id = await this.id();
    await this.press(key);
    await this.page.keyboard.type(note);
    await this.press("Control+Enter");
    await this.page.locator(`[data-review="${id}"]`).waitFor({ state: "detached" });
  }

  async decideGood(note?) {
    await this.decide((await this.pane("Left").innerText()).includes("Good") ? "1" : "2", note);
  }
}
