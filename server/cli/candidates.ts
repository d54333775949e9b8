import { resolve } from "node:path";
import { type Command, Option } from "commander";
import {
  type CandidateSummary,
  PAIRING_STRATEGIES,
  pairingOptions,
  STRATA,
  sampleOptions,
} from "../../shared/api/candidates.ts";
import { describePairing, describeSample } from "../../shared/wording/candidates.ts";
import { formatCount, plural } from "../../shared/wording/numbers.ts";
import { Refusal } from "../errors.ts";
import { blocks } from "./report-text.ts";
import { asFields, asNumber, checked, runIn, runJobIn, table } from "./run.ts";

const asList = (text: string): string[] => text.split(",").map((item) => item.trim());

function describeCandidates({ prompts, responses, unpaired, models, sets }: CandidateSummary): string {
  return blocks(
    `${plural(prompts, "prompt")} and ${plural(responses, "response")}, ${formatCount(unpaired)} of them in no pair.`,
    models.length > 0 &&
      table([["model", "responses"], ...models.map(({ name, responses }) => [name ?? "(unnamed)", responses])]),
    sets.length > 0 &&
      table([["set", "method", "prompts"], ...sets.map(({ name, method, prompts }) => [name, method, prompts])]),
  );
}

export function addCandidateCommands(program: Command): void {
  program
    .command("candidates <project>")
    .option("--set <name>", "only this set's prompts")
    .action(async (name: string, { set }, command: Command) => {
      const { summaryJob } = await import("../features/candidates/browse.ts");
      return runJobIn(command, name, summaryJob, { set }, describeCandidates);
    });

  program
    .command("sample <project> <set>")
    .option("--size <n>", "how many prompts", asNumber)
    .option("--by <a,b>", `the strata: ${STRATA.join(", ")} (default: category, else source)`, asList)
    .option("--equal", "the same number from each stratum, instead of its share")
    .addOption(new Option("--hard", "the hardest of each stratum").conflicts("like"))
    .option("--judge <name>", "take difficulty from this judge's scores")
    .option("--like <file>", "real queries to resemble")
    .option("--embeddings-url <url>", "with --like: an OpenAI-compatible embeddings endpoint (default: compare words)")
    .option("--embeddings-model <name>", "the endpoint's embedding model")
    .option("--embeddings-key-env <variable>", "the environment variable that holds the endpoint's key")
    .option("--from <set>", "draw from this set")
    .option("--seed <n>", "the draw's seed (default: 0)", asNumber)
    .option("--dry-run", "describe the draw, but keep nothing")
    .option("--delete", "forget the set; its prompts stay")
    .action(async (project: string, name: string, flags, command: Command) => {
      const { deleteSet, sampleJob } = await import("../features/candidates/sample.ts");
      if (flags.delete) {
        return runIn(
          command,
          project,
          ({ db }, actor) => deleteSet(db, actor, name).then(() => ({ ok: true })),
          () => `Deleted the set ${name}.`,
        );
      }
      const { like, hard, dryRun } = flags;
      const { embeddingsUrl: base_url, embeddingsModel: model, embeddingsKeyEnv: api_key_env } = flags;
      if (flags.size === undefined) throw new Refusal("invalid", "Say how many prompts with --size.");
      if ((base_url || model || api_key_env) && !(base_url && model && like))
        throw new Refusal("invalid", "Embeddings need --embeddings-url, --embeddings-model and --like.");
      const method = like ? "matched" : hard ? "hard" : "stratified";
      const embeddings = base_url && { base_url, model, api_key_env };
      const options = checked(sampleOptions, { ...asFields(flags), name, method, embeddings });
      const queries = like && { name: like, path: resolve(like) };
      return runJobIn(
        command,
        project,
        sampleJob,
        { options, queries },
        (sample) =>
          `${table([[sample.by.join(", "), "pool", "drawn"], ...sample.strata.map(({ name, pool, drawn }) => [name, pool, drawn])])}\n${describeSample(sample)}${dryRun ? "" : ` Give --set ${name} to the next steps.`}`,
      );
    });

  program
    .command("pair <project>")
    .addOption(
      new Option("--strategy <name>", "which pairs (default: all, or reference with --reference)").choices(
        PAIRING_STRATEGIES,
      ),
    )
    .option("--reference <model>", "the model that every other meets")
    .option("--count <n>", "new pairs, for balanced and uncertain (default: as many as prompts)", asNumber)
    .option("--models <a,b>", "only these models' responses", asList)
    .option("--set <name>", "only this set's prompts")
    .option("--batch <name>", "put the new pairs in this batch, which is made if need be")
    .option("--no-balance", "for reasoning: do not balance responses with and without images")
    .option("--seed <n>", "the draw's seed (default: 0)", asNumber)
    .option("--dry-run", "count the pairs, but make none")
    .action(async (name: string, flags, command: Command) => {
      const { pairingJob } = await import("../features/candidates/pairing.ts");
      const options = checked(pairingOptions, { strategy: flags.reference && "reference", ...asFields(flags) });
      return runJobIn(command, name, pairingJob, { options }, describePairing);
    });

  program.command("undo-pair <project>").action(async (project: string, _flags, command: Command) => {
    const { undoPairingJob } = await import("../features/import/undo.ts");
    return runJobIn(
      command,
      project,
      undoPairingJob,
      {},
      ({ pairs }) => `Undid the making of ${plural(pairs, "pair")}.`,
    );
  });
}
