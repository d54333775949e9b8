// A lead sees models, ids, verdicts and everyone's labels while writing to someone who must see none of them.
// This catches the slips that can be told from the words alone.
import { and, eq } from "drizzle-orm";
import { type Order, sideIn } from "../../../shared/orientation.ts";
import { among, type Reader } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import type { Lease } from "../queue/work.ts";

const FAMILIES = /gpt|claude|gemini|gemma|llama|qwen|mi[sx]tral|vicuna|grok|deepseek/gi;
const ORDINARY = /^(model|base|baseline|chat|human|assistant|reference|chosen|rejected|good|bad|new|old|left|right)$/i;
const NAMED_RESPONSE = /\b([Rr])esponse ([AB])\b/g;
const LONE_LETTER = /(?<![\p{L}\d"'`(“‘-]|(?:[Oo]ption|[Cc]hoice|[Aa]nswer) )[AB](?![\p{L}\d"`)”-]|['’](?!s))/gu;
/** After a capital A that begins a sentence, this makes it a name and not the article. */
const AS_NAME = /^(?:[^ ]| (?:is|was|has|does|did|can|will|and|or|also|only|never|\p{L}+[^\Wsu]s)\b|$)/u;
const NAMED_PANE = /\b(?:the (?:left|right) (?:response|side)|on the (?:left|right)|(?:left|right) (?:is|was|has))\b/i;

const unsent = (why: string): Refusal => new Refusal("invalid", `Nothing was sent. ${why}`);

function mentions(text: string, name: string, flags: string): boolean {
  const escaped = name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\d])${escaped}(?![\\p{L}\\d])`, `u${flags}`).test(text);
}

async function namesBehind(reader: Reader, lease: Lease): Promise<{ hidden: string[]; people: string[] }> {
  const { pairs, responses, judges, labels, members } = reader.tables;
  const { externalId, responseAId, responseBId } = pairs;
  const [pair] =
    "pairId" in lease
      ? await reader.select({ externalId, responseAId, responseBId }).from(pairs).where(eq(pairs.id, lease.pairId))
      : [];
  const ids = "slateId" in lease ? lease.shown : pair && [pair.responseAId, pair.responseBId];
  const written = await reader
    .select({ model: responses.model })
    .from(responses)
    .where(among(responses.id, ids ?? []));
  const models = written.flatMap(({ model }) => (model ? [model, model.split("/").at(-1) ?? model] : []));
  const panel = await reader.select({ name: judges.name }).from(judges).where(eq(judges.projectId, lease.projectId));
  const others =
    "pairId" in lease
      ? await reader
          .select({ id: members.id, name: members.name })
          .from(labels)
          .innerJoin(members, and(eq(members.id, labels.labeller), eq(labels.pairId, lease.pairId)))
      : [];
  // A judge or a pair may be called "length" or "12", which a note has other uses for.
  const coined = [...panel.map(({ name }) => name), pair?.externalId ?? ""].filter(
    (name) => !/^(\p{L}*|\d{1,3})$/u.test(name),
  );
  return {
    hidden: [...models, ...models.flatMap((model) => model.match(FAMILIES) ?? []), ...coined].filter(
      (name) => name.length > 2 && !ORDINARY.test(name),
    ),
    people: others.filter(({ id, name }) => id !== lease.memberId && name.length > 2).map(({ name }) => name),
  };
}

function refuseLetters(text: string): void {
  const rest = text.replace(NAMED_RESPONSE, "it");
  for (const { 0: letter, index } of rest.matchAll(LONE_LETTER)) {
    const isArticle =
      letter === "A" && /(^|[.!?:\n])\s*$/.test(rest.slice(0, index)) && !AS_NAME.test(rest.slice(index + 1));
    if (!isArticle)
      throw unsent(
        `Annotators never see A and B. Write "Response ${letter}", which becomes their left or right, or put the letter in quotes if it means something else.`,
      );
  }
}

/** Refuses a lead's text that names what the lease's holder must not know. */
export async function requireBlind(reader: Reader, lease: Lease, text: string): Promise<void> {
  const { hidden, people } = await namesBehind(reader, lease);
  const name = hidden.find((each) => mentions(text, each, "i"));
  if (name) throw unsent(`It names "${name}", and annotators must not learn of models, judges or a pair's id.`);
  const person = people.find((each) => mentions(text, each, ""));
  if (person) throw unsent(`It names ${person}, and annotators must not learn of each other's labels.`);
  if ("pairId" in lease) refuseLetters(text);
}

/** For a text that goes to several people, who saw the responses on different sides. */
export function requireNoPanes(text: string): void {
  if (NAMED_PANE.test(text))
    throw unsent(
      'Left and right differ from person to person. Write "Response A" or "Response B", which become theirs.',
    );
}

export const inTheirSides = (text: string, shown: Order): string =>
  text.replace(NAMED_RESPONSE, (_, r: string, letter: string, index: number) => {
    const begins = r === "R" && /(^|[.!?\n])\s*$/.test(text.slice(0, index));
    return `${begins ? "The" : "the"} ${sideIn("left", shown) === letter.toLowerCase() ? "left" : "right"} response`;
  });

/** A lead's text as the lease's holder may read it. */
export async function forReader(reader: Reader, lease: Lease, text: string): Promise<string> {
  await requireBlind(reader, lease, text);
  return "pairId" in lease ? inTheirSides(text, lease.shown) : text;
}
