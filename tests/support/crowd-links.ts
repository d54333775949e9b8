import { Client } from "./client.ts";

export const CONSENT = "You will compare answers. You may stop at any time.";

export const makeLink = (site, project, terms = {}, lead = site.admin) =>
  lead.post(`/api/projects/${project}/crowd-links`, {
    name: "wave-1",
    uses: 5,
    cap: 2,
    consent: CONSENT,
    endings: { completed: "DONE" },
    ...terms,
  });

/** A simulated crowd worker's browser, which unlike `Client` keeps several cookies. */
export class WorkerBrowser extends Client {
  cookies = new Map();

  constructor(site, workerId) {
    super(site.url);
    this.query = `?PROLIFIC_PID=${workerId}&STUDY_ID=study1&SESSION_ID=session-${workerId}`;
  }

  async send(method, path, body?) {
    const reply = await super.send(method, path, body, { cookie: [...this.cookies.values()].join("; ") });
    for (const cookie of reply.headers.getSetCookie()) this.cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    return reply;
  }

  open = ({ token }, query = this.query) => this.send("POST", "/api/crowd/open", { token, query });
  join = ({ token }, query = this.query) => this.send("POST", "/api/crowd/join", { token, query });
  finish = (project) => this.send("POST", `/api/projects/${project}/finish`);

  async enter(link) {
    await this.open(link);
    await this.post("/api/crowd/join", { token: link.token, query: this.query });
    return this;
  }
}
