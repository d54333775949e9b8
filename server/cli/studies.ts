import { type Command, InvalidArgumentError } from "commander";
import { type StudyList, type StudyPlan, studyRequest } from "../../shared/api/studies.ts";
import { formatCount, plural } from "../../shared/wording/numbers.ts";
import { describePlan, studyHeadline, studyQuestion } from "../../shared/wording/studies.ts";
import { Refusal } from "../errors.ts";
import { blocks } from "./report-text.ts";
import { asFields, asNumber, asShare, checked, runJobIn, table } from "./run.ts";
import { describeStudy } from "./study-report.ts";

const asNames = (text: string): string[] => text.split(",").map((name) => name.trim());

function asMargin(text: string): number {
  const share = asShare(text);
  if (!(share >= 0.005 && share <= 0.4))
    throw new InvalidArgumentError("Write a margin as 5% or as 0.05. It can be from 0.5% to 40%.");
  return share;
}

function planInWords(project: string, plan: StudyPlan): string {
  const { name, pairs, population, prompts, easy_pairs, new_pairs, dry_run } = plan;
  const parts = [easy_pairs > 0 && `${formatCount(easy_pairs)} easy`, new_pairs > 0 && `${formatCount(new_pairs)} new`];
  const kinds = parts.filter(Boolean).join(", ");
  const draw = `Its draw has ${formatCount(pairs)} of ${plural(population, "pair")}${kinds && ` (${kinds})`}, on ${plural(prompts, "prompt")}.`;
  const quoted = /^[\w.-]+$/.test(name) ? name : JSON.stringify(name);
  return blocks(
    studyQuestion(plan),
    describePlan(plan).join("\n"),
    [draw, ...plan.notes].join("\n"),
    dry_run
      ? "Nothing was changed."
      : `To see ${plan.labels === 0 ? "its answer" : "where it stands"}: goldpair report ${project} study --name ${quoted}`,
  );
}

function listInWords({ studies }: StudyList): string {
  if (studies.length === 0) return "This project has no studies. Start one with goldpair study.";
  const rows = studies.map((study) => [
    study.name,
    studyQuestion(study),
    formatCount(study.labels),
    studyHeadline(study),
  ]);
  return table([["study", "question", "labels", "answer"], ...rows]);
}

export function addStudyCommands(program: Command): void {
  program.command("studies <project>").action(async (project: string, _flags, command: Command) => {
    const { studyListJob } = await import("../features/studies/summary.ts");
    return runJobIn(command, project, studyListJob, {}, listInWords);
  });

  program
    .command("study <project> <name>")
    .option("--models <a,b>", "is the first model better than the second?", asNames)
    .option("--rank", "how do all the models rank?")
    .option("--judges <a,b>", "which of the two judges agrees more with people?", asNames)
    .option("--margin <m>", "the smallest difference that matters (default: 0.05, or 0.1 with --rank)", asMargin)
    .option("--max-labels <n>", "the most new labels to ask for; give a larger one later to go on", asNumber)
    .option("--dry-run", "say what it would take, and change nothing")
    .option("--end", "end the study, and give its unlabelled pairs back; its report stays")
    .action(async (project: string, name: string, flags, command: Command) => {
      if (Object.keys(flags).length === 0) {
        const { reportJob } = await import("../features/reports/reports.ts");
        return runJobIn(command, project, reportJob("study"), { name }, describeStudy);
      }
      if (flags.end) {
        if (Object.keys(flags).length > 1) throw new Refusal("invalid", "--end takes no other option.");
        const { endStudyJob } = await import("../features/studies/end.ts");
        const inWords = ({ pairs }: { pairs: number }): string =>
          `The study has ended, and gave back ${plural(pairs, "unlabelled pair")}.`;
        return runJobIn(command, project, endStudyJob, { name }, inWords);
      }
      if ([flags.models, flags.rank, flags.judges].filter(Boolean).length !== 1)
        throw new Refusal("invalid", "Ask one question: --models A,B, --rank or --judges A,B.");
      const request = checked(studyRequest, { name, ...asFields(flags) });
      const { startStudyJob } = await import("../features/studies/start.ts");
      return runJobIn(command, project, startStudyJob, { request }, (plan) => planInWords(project, plan));
    });
}
