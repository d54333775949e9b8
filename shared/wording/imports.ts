import type { ImportResult } from "../api/imports.ts";
import { describeJoined } from "./batches.ts";
import { formatCount, plural } from "./numbers.ts";
import { sentences } from "./sentences.ts";

export function describeImport(result: ImportResult): string {
  const { pairs, labels, verdicts, scores, candidates, dry_run } = result;
  const unread = [...new Set(result.files.flatMap((file) => file.unread))];
  const passedOver = result.files.reduce((sum, file) => sum + file.passed_over, 0);
  const updated = dry_run ? "Would update" : "Updated";
  const added = Object.entries({
    pair: pairs,
    label: labels,
    verdict: verdicts,
    score: scores,
    "candidate response": candidates,
    prompt: result.prompts,
    reference: result.references,
    ranking: result.rankings,
  })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => plural(count, noun));
  return sentences(
    `${dry_run ? "Would add" : "Added"} ${added.length > 0 ? new Intl.ListFormat("en-GB").format(added) : "nothing"}.`,
    result.batch && describeJoined(result.batch, dry_run),
    result.revisions > 0 && `${dry_run ? "Would revise" : "Revised"} ${plural(result.revisions, "label")}.`,
    result.updated_pairs > 0 && `${updated} ${plural(result.updated_pairs, "pair")}.`,
    result.updated_prompts > 0 && `${updated} ${plural(result.updated_prompts, "prompt")}.`,
    result.differing > 0 && `Differing from what is stored, and not applied: ${formatCount(result.differing)}.`,
    passedOver > 0 && `Passed over: ${plural(passedOver, "row")}.`,
    result.already_present > 0 && `Already there: ${formatCount(result.already_present)}.`,
    result.pairs_missing_media > 0 &&
      `Not queued, because media are missing: ${plural(result.pairs_missing_media, "pair")}.`,
    unread.length > 0 && `Columns not read: ${unread.join(", ")}.`,
    candidates > 0 && pairs === 0 && "To queue the candidates, pair them or ask for rankings.",
  );
}
