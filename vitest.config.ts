import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import {
  chromiumPath,
  llamaServerPath,
  newestNodePath,
  postgresBin,
  postgresUrl,
  pythonPath,
  referenceData,
} from "./tests/support/environment.ts";

// The first waits long on the store, whatever the database. The others are about SQLite's write-ahead log.
const ON_ONE_ENGINE = ["tests/api/{silent-store,checkpoints,durability}.test.ts"];

// Every way out of the process, since Node's own HTTP client is what changes most between its releases.
const ON_NEWEST_NODE = ["generation-images", "judge-providers", "outbound-proxy", "sources", "sso"];

// With the unit tests they take about a minute, and cover a pair's way from import to export.
const QUICK = [
  "access",
  "checks",
  "durability",
  "export-formats",
  "judge-report",
  "judge-runs",
  "layouts",
  "queue",
  "results",
  "undo",
  "writes",
];
const QUICK_SUITES = [
  // These three simulate thousands of projects, which takes longer than all the rest.
  { name: "unit", folder: "unit", files: "!(assist|studies|filter-precision)" },
  { name: "api-sqlite", folder: "api", files: `{${QUICK}}` },
];

const SUITES = [
  { name: "unit", folder: "unit" },
  { name: "api-sqlite", folder: "api" },
  { name: "api-postgres", folder: "api", engine: "postgres", lacks: !postgresUrl && "GOLDPAIR_TEST_POSTGRES_URL" },
  { name: "browser", folder: "browser", lacks: !chromiumPath && "Chromium on PATH, or GOLDPAIR_TEST_CHROMIUM" },
  { name: "python", folder: "python", lacks: (!pythonPath && "GOLDPAIR_TEST_PYTHON") || (!chromiumPath && "Chromium") },
  {
    name: "reference",
    folder: "reference",
    lacks: (!referenceData && "GOLDPAIR_REFERENCE_DATA") || (!chromiumPath && "Chromium"),
  },
  { name: "llama", folder: "llama", lacks: !llamaServerPath && "GOLDPAIR_TEST_LLAMA_SERVER" },
  { name: "postgres-tls", folder: "postgres-tls", lacks: !postgresBin && "GOLDPAIR_TEST_POSTGRES_BIN" },
  {
    name: "newest-node",
    folder: "api",
    files: `{${ON_NEWEST_NODE}}`,
    globalSetup: "tests/support/newest-node.ts",
    env: {
      GOLDPAIR_TEST_NODE: newestNodePath,
      GOLDPAIR_TEST_PACKAGE: join(tmpdir(), `goldpair-newest-node-${process.pid}`),
    },
    lacks: !newestNodePath && "GOLDPAIR_TEST_NEWEST_NODE",
  },
];

function suitesThatCanRun() {
  for (const { name, lacks } of SUITES.filter((suite) => suite.lacks)) {
    if (process.env.GOLDPAIR_TEST_ALL) throw new Error(`The ${name} tests cannot run without ${lacks}.`);
    console.warn(`Leaving out the ${name} tests, which need ${lacks}.`);
  }
  return SUITES.filter(({ lacks }) => !lacks);
}

export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: 2,
    reporters: ["default", "./tests/support/summary.ts"],
    projects: (mode === "quick" ? QUICK_SUITES : suitesThatCanRun()).map(
      ({ name, folder, files = "*", engine = "sqlite", env, globalSetup }) => ({
        test: {
          name,
          include: [`tests/${folder}/**/${files}.test.ts`],
          globalSetup,
          exclude: engine === "postgres" ? ON_ONE_ENGINE : [],
          env: { GOLDPAIR_TEST_ENGINE: engine, AWS_EC2_METADATA_DISABLED: "true", ...env },
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { requireAssertions: true, poll: { timeout: 20_000 } },
        },
      }),
    ),
  },
}));
