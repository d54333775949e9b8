import { Argument, type Command, Option } from "commander";
import { STANDING_ACTIONS } from "../../shared/api/annotators.ts";
import {
  adjudication,
  type Exclusion,
  exclusion,
  KNOWN_USES,
  knownAnswer,
  type Preview,
} from "../../shared/api/quality.ts";
import { formatCount, plural } from "../../shared/wording/numbers.ts";
import { describeReported } from "../../shared/wording/slates.ts";
import type { Actor } from "../core/project/events.ts";
import { Refusal } from "../errors.ts";
import type { Services } from "../platform/services.ts";
import { asNumber, cell, checked, runIn, table } from "./run.ts";

export function describePreview({ before, after, gold_gained, gold_lost, gold_flipped, requeued }: Preview): string {
  const rows = table([
    ["", "before", "after"],
    ["gold", formatCount(before.gold), formatCount(after.gold)],
    ["labels left", formatCount(before.labels_left), formatCount(after.labels_left)],
    ["alpha, ordinal", cell(before.alpha_ordinal, "coefficient"), cell(after.alpha_ordinal, "coefficient")],
  ]);
  return `${rows}\n\nGold: ${gold_gained} gained, ${gold_lost} lost, ${gold_flipped} flipped. Back in the queue: ${plural(requeued, "pair")}.`;
}

/** Makes a change and prints the log's own words for it. */
async function logged(
  command: Command,
  name: string,
  change: (services: Services, actor: Actor) => Promise<unknown>,
): Promise<void> {
  const { eventLog } = await import("../core/project/events.ts");
  const work = async (services: Services, actor: Actor): Promise<{ done: string }> => {
    await change(services, actor);
    const { events } = await eventLog(services.db.read, actor.projectId);
    return { done: events.find((event) => event.actor === actor.name)?.summary ?? "" };
  };
  return runIn(command, name, work, ({ done }) => done);
}

async function pairNumber({ db }: Services, name: string, id: string): Promise<number> {
  const { requirePair } = await import("../core/content/scan.ts");
  const { requireProject } = await import("../features/projects/projects.ts");
  return (await requirePair(db.read, await requireProject(db.read, name), id)).id;
}

async function exclusionFrom(
  { db }: Services,
  projectId: number,
  flags: { annotator?: string; rubric?: string; undo?: true },
): Promise<Exclusion> {
  const { rubricVersions } = await import("../core/project/rubrics.ts");
  const versions = [...(await rubricVersions(db.read, projectId)).values()];
  const spelled = ({ name, version }: (typeof versions)[number]): string => `${name}@${version}`;
  const rubric = versions.find((each) => spelled(each) === flags.rubric);
  if (flags.rubric && !rubric)
    throw new Refusal("not_found", `This project's rubric versions are ${versions.map(spelled).join(", ")}.`);
  return checked(exclusion, { annotator: flags.annotator, rubric_id: rubric?.id, excluded: !flags.undo });
}

export function addQualityCommands(program: Command): void {
  program
    .command("exclude <project>")
    .option("--annotator <name>", "whose labels")
    .option("--rubric <name@version>", "the labels given under this version")
    .option("--undo", "count them again")
    .option("--dry-run", "show what would change, but change nothing")
    .action(async (name: string, flags, command: Command) => {
      const { exclusionJob } = await import("../features/quality/exclusions.ts");
      const { previewJob } = await import("../features/quality/preview.ts");
      const work = async (services: Services, actor: Actor): Promise<Preview> => {
        const wanted = await exclusionFrom(services, actor.projectId, flags);
        const effect = await previewJob.run(services, {
          projectId: actor.projectId,
          proposal: { settings: {}, exclusion: wanted },
        });
        if (!flags.dryRun) await exclusionJob.run(services, { actor, exclusion: wanted });
        return effect;
      };
      return runIn(
        command,
        name,
        work,
        (effect) => describePreview(effect) + (flags.dryRun ? " Nothing was changed." : ""),
      );
    });

  program
    .command("adjudicate <project> <pair-id>")
    .addArgument(new Argument("<action>", "the winner, or what else to do").choices(adjudication.shape.action.options))
    .option("--labels <n>", "for the action more: how many labels to add (default: 2)", asNumber)
    .option("--note <text>", "the reason for the action")
    .action(async (name: string, id: string, action: string, flags, command: Command) => {
      const { adjudicate } = await import("../features/quality/pair-decisions.ts");
      return logged(command, name, async (services, actor) => {
        const number = await pairNumber(services, name, id);
        await adjudicate(services.db, actor, number, checked(adjudication, { ...flags, action }));
      });
    });

  program
    .command("requeue <project>")
    .option("--annotator <name>", "only this person's reports")
    .option("--dry-run", "count them, but change nothing")
    .action(async (name: string, { annotator, dryRun }, command: Command) => {
      const { reportedJob, requeueJob } = await import("../features/quality/requeue.ts");
      return runIn(
        command,
        name,
        (services, actor) =>
          dryRun
            ? reportedJob.run(services, { projectId: actor.projectId, annotator })
            : requeueJob.run(services, { actor, annotator }),
        (counts) => `${dryRun ? "Would dismiss" : "Dismissed"} the reports on ${describeReported(counts)}.`,
      );
    });

  program
    .command("known <project> <pair-id>")
    .addArgument(
      new Argument("<use>", "what the pair is for; none makes it an ordinary pair again").choices([
        ...KNOWN_USES,
        "none",
      ]),
    )
    .addOption(new Option("--winner <side>", "the right answer").choices(["a", "b", "tie"]))
    .option("--explanation <text>", "shown after a practice answer; A is on the left")
    .action(async (name: string, id: string, use: string, flags, command: Command) => {
      const { setKnownAnswer } = await import("../features/quality/known-answers.ts");
      return logged(command, name, async (services, actor) => {
        const number = await pairNumber(services, name, id);
        const known = use === "none" ? null : checked(knownAnswer, { ...flags, use });
        await setKnownAnswer(services.db, actor, number, known);
      });
    });

  program
    .command("annotator <project> <name>")
    .addArgument(new Argument("<action>", "what to do").choices(Object.keys(STANDING_ACTIONS)))
    .option("--task <name>", "with admit: overrule only the failed test of this task")
    .action(async (name: string, person: string, action: keyof typeof STANDING_ACTIONS, { task }, command: Command) => {
      const { memberNamed } = await import("../core/project/members.ts");
      const { changeStanding } = await import("../features/quality/member-standing.ts");
      return logged(command, name, async ({ db }, actor) => {
        const member = await memberNamed(db.read, actor.projectId, person);
        await changeStanding(db, actor, member?.id ?? 0, { action, task });
      });
    });

  program
    .command("log <project>")
    .option("--before <id>", "go on from the last page's `next`", asNumber)
    .action(async (name: string, { before }, command: Command) => {
      const { eventLog } = await import("../core/project/events.ts");
      return runIn(
        command,
        name,
        ({ db }, { projectId }) => eventLog(db.read, projectId, before || undefined),
        ({ events }) =>
          table(events.map(({ at, actor, summary }) => [new Date(at).toISOString().slice(0, 19), actor, summary])),
      );
    });
}
