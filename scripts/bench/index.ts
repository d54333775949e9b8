// Runs the benchmarks named, or all. One that misses a target does not stop the others.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const SCRIPTS: Record<string, string> = {
  server: "server/index.ts",
  routing: "server/routing.ts",
  leads: "leads.ts",
  judge: "judge.ts",
  annotator: "annotator.ts",
  breadth: "breadth/index.ts",
};

// Names come first. What follows them is for the benchmarks to read.
const given = process.argv.slice(2);
const firstFlag = given.findIndex((word) => word.startsWith("-"));
const flags = firstFlag < 0 ? [] : given.splice(firstFlag);
const names = given.length > 0 ? given : Object.keys(SCRIPTS);
const unknown = names.find((name) => !SCRIPTS[name]);
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${Object.keys(SCRIPTS).join(", ")}.`);

const failed = names.filter((name) => {
  const script = fileURLToPath(new URL(SCRIPTS[name] as string, import.meta.url));
  return spawnSync(process.execPath, [...process.execArgv, script, ...flags], { stdio: "inherit" }).status !== 0;
});
if (failed.length > 0) {
  console.error(`Failed: ${failed.join(", ")}`);
  process.exitCode = 1;
}
