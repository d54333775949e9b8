import { type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { shortText } from "../../shared/api/endpoint.ts";
import { type ProjectDetail, projectChanges, projectName } from "../../shared/api/projects.ts";
import type { Rubric } from "../../shared/rubric.ts";
import { SCALE_NAMES } from "../../shared/scales.ts";
import { Refusal } from "../errors.ts";
import { describePreview } from "./quality.ts";
import { actorIn, asFields, asNumber, COMMAND_LINE, checked, run, runJobIn, table } from "./run.ts";

export async function rubricFrom(nameOrFile: string): Promise<Rubric> {
  const { parseRubric, resolveRubric } = await import("../core/project/rubric-files.ts");
  if (!/\.ya?ml$/i.test(nameOrFile)) return resolveRubric({ name: nameOrFile });
  const { readTextFile } = await import("../formats/text-file.ts");
  return parseRubric(readTextFile(nameOrFile), nameOrFile);
}

function asSwitch(text: string): boolean {
  if (text !== "on" && text !== "off") throw new InvalidArgumentError("Write on or off.");
  return text === "on";
}

function describeSettings(project: ProjectDetail): string {
  const { rubrics, tasks, categories, rubric_versions, ...settings } = project;
  return table([
    ...Object.entries(settings).map(([name, value]) => [name, String(value)]),
    ["tasks", tasks.join(", ")],
    ...rubrics.map(({ task, name, version }) => [
      task ? `rubric for ${task}` : "rubric",
      `${name}, version ${version}`,
    ]),
  ]);
}

export function addProjectCommands(program: Command): void {
  program.command("projects").action(async (_flags, command: Command) => {
    const { projectsOf } = await import("../features/projects/projects.ts");
    return run(
      command,
      async ({ db }) => ({
        projects: (await projectsOf(db.read, { id: 0, name: "", admin: true, worker: false, scope: null })).projects,
      }),
      ({ projects }) => table(projects.map(({ name, title }) => [name, title])) || "There are no projects.",
    );
  });

  program
    .command("project <project>")
    .option("--create", "create the project if needed")
    .option("--title <title>", "the name that pages show")
    .addOption(new Option("--scale <scale>", "can change until there are labels").choices(SCALE_NAMES))
    .option("--rubric <name-or-file>", "the default rubric, or that of --task; NAME@VERSION is one that it had before")
    .option("--task <task>", "the task that --rubric is for")
    .option("--labels-per-pair <n>", "how many people label each pair", asNumber)
    .option("--max-spread <n>", "drop a pair whose ratings are further apart", asNumber)
    .option("--weak-mean <n>", "drop a pair whose mean leans no further", asNumber)
    .option("--adaptive <on|off>", "give clear pairs fewer labels and close ones more", asSwitch)
    .option("--max-labels <n>", "the most labels that adaptive overlap gives a pair", asNumber)
    .option("--lease-seconds <n>", "how long an idle annotator keeps a pair", asNumber)
    .option("--qualify <on|off>", "have new annotators take the practice round and the test", asSwitch)
    .option("--pass-mark <share>", "for the test and the hidden checks", asNumber)
    .option("--check-share <share>", "how often a pair is a hidden check", asNumber)
    .option("--pause-on-checks <on|off>", "pause someone who fails the hidden checks", asSwitch)
    .option("--repeat-share <share>", "how often a pair is one's own again, with the sides swapped", asNumber)
    .option("--dry-run", "show what the new rule would do to gold, but change nothing")
    .option("--pause", "stop giving out pairs")
    .addOption(new Option("--resume", "give out pairs again").conflicts("pause"))
    .action(async (name: string, flags, command: Command) => {
      const { rubricIn } = await import("../core/project/rubrics.ts");
      const { readProject } = await import("../core/project/lock.ts");
      const { spellingsOf, tasksIn } = await import("../core/project/tasks.ts");
      const { changeJob, describeJob } = await import("../features/projects/changes.ts");
      const { createProject, findProject } = await import("../features/projects/projects.ts");
      const { previewJob } = await import("../features/quality/preview.ts");
      const { setRubric } = await import("../features/quality/rubric-change.ts");
      const pausing = flags.pause || flags.resume ? { paused: !flags.resume } : {};
      // Unlike `projectChanges`, this schema passes over the flags that are not settings.
      const changes = checked(z.object(projectChanges.shape), { ...asFields(flags), ...pausing });
      if (flags.dryRun)
        return runJobIn(command, name, previewJob, { proposal: { settings: changes } }, describePreview);
      const [, earlier, version] = flags.rubric?.match(/^(.+)@(\d{1,9})$/) ?? [];
      const given = flags.rubric === undefined || earlier ? undefined : await rubricFrom(flags.rubric);
      const task = checked(shortText.nullable(), flags.task ?? null);
      if (task !== null && !flags.rubric) throw new Refusal("invalid", "--task says which task a --rubric is for.");
      return run(
        command,
        async (services) => {
          const { db } = services;
          if (flags.create && !(await findProject(db.read, name))) {
            await db.write((tx) => createProject(tx, COMMAND_LINE, { name: checked(projectName, name) }));
          }
          const actor = await actorIn(services, name);
          const rubric = earlier
            ? await rubricIn(db.read, actor.projectId, { name: earlier, version: Number(version) })
            : given;
          await changeJob.run(services, { actor, changes });
          if (rubric) {
            // Under another letter case than the prompts', the rubric would reach nobody.
            const known = await tasksIn(db.read, await readProject(db.read, actor.projectId));
            await setRubric(db, actor, task && (spellingsOf(task, known)[0] ?? task), rubric);
          }
          return describeJob.run(services, actor.projectId);
        },
        describeSettings,
      );
    });

  program
    .command("delete <project>")
    .requiredOption("--yes", "confirm; this cannot be undone")
    .action(async (name: string, _flags, command: Command) => {
      const { deleteJob, finishErasure } = await import("../features/projects/delete.ts");
      const { findProject, noSuchProject } = await import("../features/projects/projects.ts");
      return run(
        command,
        async (services) => {
          const project = await findProject(services.db.read, name);
          if (!project || project.state === "creating") throw noSuchProject(name);
          return { deleted: name, remains: (await deleteJob.run(services, project.id)).unerased };
        },
        ({ deleted, remains }) =>
          [`Deleted ${deleted}. Backups, archives and exports that you made earlier still hold it.`, ...remains].join(
            "\n",
          ),
        ({ deleted, remains }, config) => ({ deleted, remains: finishErasure(config, remains) }),
      );
    });
}
