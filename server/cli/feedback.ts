import type { Command } from "commander";
import { messageText, type QuestionList, questionsQuery } from "../../shared/api/feedback.ts";
import { describeReveal } from "../../shared/wording/feedback.ts";
import { plural } from "../../shared/wording/numbers.ts";
import { Refusal } from "../errors.ts";
import { asNumber, checked, runIn } from "./run.ts";

function describeQuestions({ total, questions }: QuestionList, state: string): string {
  const entries = questions.map(({ id, annotator, excerpt, question, answer, answered_by }) =>
    [`${id}  ${annotator}, on "${excerpt}"`, `    ${question}`, answer && `    ${answered_by}: ${answer}`]
      .filter(Boolean)
      .join("\n"),
  );
  const more = total > questions.length ? ` This page has ${questions.length}; --page gives the others.` : "";
  return [...entries, `${plural(total, `${state} question`)}.${more}`].join("\n\n");
}

export function addFeedbackCommands(program: Command): void {
  program
    .command("questions <project>")
    .option("--answered", "list the answered ones, latest first")
    .option("--page <n>", "which 50 to list (default: 1)", asNumber)
    .action(async (name: string, { answered, page }, command: Command) => {
      const { listQuestions } = await import("../features/feedback/questions.ts");
      const query = checked(questionsQuery, { state: answered ? "answered" : "open", page });
      return runIn(
        command,
        name,
        ({ db }, { projectId }) => listQuestions(db.read, projectId, query),
        (list) => describeQuestions(list, query.state),
      );
    });

  program
    .command("answer <project> <question> <text>")
    .action(async (name: string, id: string, text: string, _, command: Command) => {
      const { answerAsLead } = await import("../features/feedback/leads.ts");
      if (!/^[1-9]\d{0,14}$/.test(id))
        throw new Refusal("invalid", "Give the question's number, as `questions` lists it.");
      return runIn(
        command,
        name,
        ({ db }, actor) => answerAsLead(db, actor, Number(id), checked(messageText, text)),
        ({ annotator, answer }) => `Sent to ${annotator}: ${answer}`,
      );
    });

  program
    .command("reveal <project> [pair-id]")
    .option("--batch <name>", "only this batch's settled pairs")
    .option("--note <text>", 'for one pair: a note to those who differed, in terms of "Response A" and "Response B"')
    .option("--dry-run", "count, but change nothing")
    .action(async (name: string, id: string | undefined, { batch, note, dryRun }, command: Command) => {
      const { revealJob } = await import("../features/feedback/reveal.ts");
      const { requirePair } = await import("../core/content/scan.ts");
      const { readProject } = await import("../core/project/lock.ts");
      if (id !== undefined && batch !== undefined) throw new Refusal("invalid", "Give a pair or --batch, not both.");
      if (id === undefined && note !== undefined) throw new Refusal("invalid", "--note is for one pair. Give its id.");
      return runIn(
        command,
        name,
        async (services, actor) => {
          const { read } = services.db;
          const found =
            id === undefined ? undefined : await requirePair(read, await readProject(read, actor.projectId), id);
          const pair = found && { number: found.id, note: checked(messageText.optional(), note) };
          return revealJob.run(services, { actor, pair, batch, dryRun });
        },
        (counts) => describeReveal(counts, !dryRun) + (dryRun ? " Nothing was changed." : ""),
      );
    });
}
