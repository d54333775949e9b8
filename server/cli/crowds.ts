import { type Command, Option } from "commander";
import {
  type CrowdLink,
  type CrowdWorker,
  crowdLinkChanges,
  crowdLinkRequest,
  PLATFORMS,
} from "../../shared/api/crowds.ts";
import { nameKey } from "../../shared/text.ts";
import { OUTCOME_NAMES } from "../../shared/wording/crowds.ts";
import type { Actor } from "../core/project/events.ts";
import { Refusal } from "../errors.ts";
import type { Services } from "../platform/services.ts";
import { originFor, tasksOption } from "./accounts.ts";
import { asNumber, checked, runIn, table } from "./run.ts";

type Flags = Record<string, unknown>;
type Result =
  { url: string; token: string; id?: number } | { links: CrowdLink[] } | { link: CrowdLink; workers: CrowdWorker[] };

/** Commander would read a flag that starts with "no-" as the opposite of another. */
const ENDING_FLAGS = {
  completed: "completed",
  declined: "no_consent",
  failedTest: "failed_test",
  paused: "paused",
  outOfWork: "no_work",
  full: "full",
};

/** An empty flag takes an ending away. */
function endingsWith(flags: Flags, earlier: object = {}): object {
  const given = Object.entries(ENDING_FLAGS).flatMap(([flag, outcome]) =>
    flag in flags ? [[outcome, flags[flag] || undefined]] : [],
  );
  return { ...earlier, ...Object.fromEntries(given) };
}

const describeLinks = (links: CrowdLink[]): string =>
  table([
    ["name", "state", "places", "left", "cap", "tasks"],
    ...links.map(({ name, open, uses, uses_left, cap, tasks }) => [
      name,
      open ? "open" : "closed",
      uses,
      uses_left,
      cap,
      tasks?.join(", ") ?? "all",
    ]),
  ]);

function describe(result: Result): string {
  if ("url" in result) return result.url;
  if ("links" in result) return describeLinks(result.links);
  const workers = result.workers.map(({ worker_id, consented_at, answers, outcome }) => [
    worker_id,
    new Date(consented_at).toISOString(),
    answers,
    OUTCOME_NAMES[outcome],
  ]);
  return `${describeLinks([result.link])}\n\n${table([["worker", "consented", "answers", "outcome"], ...workers])}`;
}

async function create({ db, config }: Services, actor: Actor, name: string, flags: Flags): Promise<Result> {
  const { makeLink } = await import("../features/accounts/crowds/links.ts");
  const { crowdUrl } = await import("../features/accounts/crowds/addresses.ts");
  const { readTextFile } = await import("../formats/text-file.ts");
  const missing = ["uses", "cap", "consent", "completed"].filter((flag) => !(flag in flags));
  if (missing.length > 0)
    throw new Refusal("invalid", `There is no crowd link named "${name}". To make it, give --${missing.join(", --")}.`);
  if (flags.open || flags.close || flags.readmit)
    throw new Refusal("invalid", "--open, --close and --readmit are for a link that exists.");
  const { uses, cap, tasks, platform } = flags;
  const consent = readTextFile(String(flags.consent));
  const request = checked(crowdLinkRequest, { name, uses, cap, tasks, platform, consent, endings: endingsWith(flags) });
  const { id, token } = await makeLink(db, actor, request);
  return { id, token, url: crowdUrl(originFor(config), token, request.platform) };
}

async function work(services: Services, actor: Actor, name: string | undefined, flags: Flags): Promise<Result> {
  const { db, config } = services;
  const { readProject } = await import("../core/project/lock.ts");
  const { changeLink, listLinks } = await import("../features/accounts/crowds/links.ts");
  const { workersOf } = await import("../features/accounts/crowds/outcomes.ts");
  const { makeReadmission } = await import("../features/accounts/crowds/browsers.ts");
  const { crowdUrl } = await import("../features/accounts/crowds/addresses.ts");
  const links = await listLinks(db.read, actor.projectId);
  if (name === undefined) {
    if (Object.keys(flags).length > 0) throw new Refusal("invalid", "Give the link's name.");
    return { links };
  }
  const link = links.find((each) => nameKey(each.name) === nameKey(name.trim()));
  if (!link) return create(services, actor, name, flags);

  const fixed = ["cap", "consent", "tasks", "platform"].filter((flag) => flag in flags);
  if (fixed.length > 0)
    throw new Refusal(
      "conflict",
      `The link ${link.name} exists, and its --${fixed.join(", --")} cannot change. Use a new name.`,
    );
  const workers = await workersOf(db.read, await readProject(db.read, actor.projectId), link.id);
  const worker = workers.find(({ worker_id }) => nameKey(worker_id) === nameKey(String(flags.readmit ?? "")));
  if ("readmit" in flags && !worker)
    throw new Refusal("not_found", `The link ${link.name} has no worker "${flags.readmit}".`);
  if (Object.keys(flags).some((flag) => flag !== "readmit")) {
    const open = flags.open ?? (flags.close ? false : undefined);
    const changes = {
      uses: flags.uses,
      open,
      endings: endingsWith(flags, link.endings),
      was: { endings: link.endings },
    };
    await changeLink(db, actor, link.id, checked(crowdLinkChanges, changes));
  }
  if (worker) {
    const token = await makeReadmission(db, actor, worker.member_id);
    return { token, url: crowdUrl(originFor(config), token) };
  }
  return { link: (await listLinks(db.read, actor.projectId)).find(({ id }) => id === link.id) ?? link, workers };
}

export function addCrowdCommand(program: Command): void {
  program
    .command("crowd <project> [name]")
    .addOption(new Option("--platform <name>", "whose address to print (default: prolific)").choices(PLATFORMS))
    .option("--uses <n>", "how many workers it admits", asNumber)
    .option("--cap <n>", "answers from each worker, not counting the practice and the test", asNumber)
    .option("--consent <file>", "a file with the text that workers agree to")
    .addOption(tasksOption())
    .option("--completed <code|url>", "for a worker who reaches the cap")
    .option("--declined <code|url>", "for one who does not consent")
    .option("--failed-test <code|url>", "for one who fails the test")
    .option("--paused <code|url>", "for one who fails the hidden checks, or is paused")
    .option("--out-of-work <code|url>", "for one whose work runs out before the cap")
    .option("--full <code|url>", "for one who finds the link full or closed")
    .option("--close", "admit nobody new")
    .addOption(new Option("--open", "admit new workers again").conflicts("close"))
    .option("--readmit <worker>", "print a one-time link with which this worker goes on in another browser")
    .action((project: string, name: string | undefined, flags: Flags, command: Command) =>
      runIn(command, project, (services, actor) => work(services, actor, name, flags), describe),
    );
}
