import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import Sqlite from "better-sqlite3";
import pg from "pg";
import { Client, jsonl, PASSWORD, parseJsonl } from "./client.ts";
import { postgresUrl } from "./environment.ts";

// The newest-node suite sets both.
const { GOLDPAIR_TEST_NODE: NODE = process.execPath, GOLDPAIR_TEST_PACKAGE = "." } = process.env;
const MAIN = resolve(GOLDPAIR_TEST_PACKAGE, "dist/server/cli/main.js");

// A project's name seeds its queue and its audit, so a random name would give each run other draws.
let namesGiven = 0;
const nextNumber = () => String(++namesGiven).padStart(8, "0");

const urlOf = (database) => Object.assign(new URL(postgresUrl), { pathname: database }).href;

async function onPostgres(statement, url = postgresUrl) {
  const connection = new pg.Client(url);
  await connection.connect();
  return (await connection.query(statement).finally(() => connection.end())).rows;
}

/** A whole installation in a temporary folder, driven through the built command as a user would. */
export class Site {
  folder = mkdtempSync(join(tmpdir(), "goldpair-"));
  dataDir = join(this.folder, "data");
  env = {
    PATH: process.env.PATH,
    GOLDPAIR_DATA: this.dataDir,
    GOLDPAIR_LOG_LEVEL: "warn",
    // So that no test finds the AWS credentials of the user or the machine that runs it.
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: join(this.folder, "aws-config"),
    AWS_SHARED_CREDENTIALS_FILE: join(this.folder, "aws-credentials"),
  };
  database = process.env.GOLDPAIR_TEST_ENGINE === "postgres" && `test_${randomUUID().replaceAll("-", "")}`;
  main = MAIN;
  url = "";
  adminUrl = "";
  log = "";
  server;
  admin: Client;
  twins: Site[] = [];

  static async create() {
    const site = new Site();
    if (site.database) {
      await onPostgres(`create database ${site.database}`);
      site.env.GOLDPAIR_DATABASE_URL = urlOf(site.database);
    }
    return site;
  }

  /** Serving, with an admin signed in. */
  static async start(...flags) {
    return (await Site.create()).open({}, ...flags);
  }

  /** The same, with more in its environment. */
  async open(env, ...flags) {
    Object.assign(this.env, env);
    await this.serve(...flags);
    this.admin = await this.join(this.adminUrl, "admin");
    return this;
  }

  /** On the same port as before, if it has served before. */
  async serve(...flags) {
    this.server = this.spawn("serve", "--json", "--port", this.url ? new URL(this.url).port : "0", ...flags);
    this.server.stderr.on("data", (text) => {
      this.log += text;
    });
    const { value: line } = await createInterface(this.server.stdout)[Symbol.asyncIterator]().next();
    const { url, admin_url } = JSON.parse(line ?? "{}");
    if (!url) throw new Error(`The server did not start: ${line} ${this.log}`);
    Object.assign(this, { url: this.url || url, adminUrl: admin_url });
  }

  /** Another server process for the same installation, not yet serving. */
  twin(env = {}) {
    const twin = Object.assign(new Site(), { env: { ...this.env, ...env }, database: false });
    this.twins.push(twin);
    return twin;
  }

  /** The lines of the log so far. It is emptied, for a test that expects what is in it. */
  takeLog() {
    const end = this.log.lastIndexOf("\n") + 1;
    const lines = parseJsonl(this.log.slice(0, end));
    this.log = this.log.slice(end);
    return lines;
  }

  /** Returns the exit status. */
  async stopServing(signal = "SIGTERM") {
    const { server } = this;
    this.server = undefined;
    if (server?.kill(signal)) return (await once(server, "exit"))[0];
  }

  async close() {
    for (const twin of this.twins.splice(0)) {
      await twin.close();
      this.log += twin.log;
    }
    await this.stopServing("SIGKILL");
    if (this.database) await onPostgres(`drop database ${this.database} with (force)`);
    // A job's process outlives its server for a moment, and may still make files. Unlike rmSync, a retry here lists them.
    await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Straight to the database, on either engine. */
  async query(statement) {
    if (this.database) return onPostgres(statement, urlOf(this.database));
    const database = new Sqlite(join(this.dataDir, "goldpair.sqlite"));
    try {
      const prepared = database.prepare(statement);
      return prepared.reader ? prepared.all() : prepared.run();
    } finally {
      database.close();
    }
  }

  /** `from` is what follows FROM. */
  async count(from) {
    return Number((await this.query(`select count(*) as n from ${from}`))[0].n);
  }

  spawn(...args) {
    return spawn(NODE, [this.main, ...args], { env: this.env, cwd: this.folder });
  }

  run(...args): Promise<{ code: number; stdout: string; stderr: string }> {
    return new Promise((done) =>
      execFile(NODE, [this.main, ...args], { env: this.env, cwd: this.folder }, (error, stdout, stderr) =>
        done({ code: Number(error?.code ?? 0), stdout, stderr }),
      ),
    );
  }

  /** The JSON of a command that must succeed. */
  async cli(...args) {
    const { code, stdout, stderr } = await this.run(...args, "--json");
    if (code !== 0) throw new Error(`goldpair ${args.join(" ")}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** A list is written as JSONL. */
  write(name, content) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, Array.isArray(content) ? jsonl(content) : content);
    return path;
  }

  async join(link, name) {
    const client = new Client(this.url);
    await client.post("/api/invites/accept", { token: new URL(link).hash.slice(1), name, password: PASSWORD });
    return Object.assign(client, { name });
  }

  async member(project, role = "annotator", name = `${role}-${nextNumber()}`) {
    return this.join((await this.admin.post(`/api/projects/${project}/invites`, { role })).url, name);
  }

  /** The author of the labels that were imported under `name`. */
  async imported(project, name) {
    return this.join((await this.admin.post(`/api/projects/${project}/invites`, { name })).url, name);
  }

  members(project, count) {
    return Promise.all(Array.from({ length: count }, () => this.member(project)));
  }

  /** A new project with `files` imported. Returns its name. */
  async project(files = {}, { settings, rubric, ...options } = {}) {
    const name = `p${nextNumber()}`;
    await this.admin.post("/api/projects", { name, rubric });
    if (settings) await this.admin.ok("PATCH", `/api/projects/${name}`, settings);
    if (Object.keys(files).length > 0) {
      const { status, body } = await this.admin.import(name, files, options);
      if (status !== 200) throw new Error(JSON.stringify(body));
    }
    return name;
  }
}
