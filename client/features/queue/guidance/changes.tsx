import { type ReactNode, useMemo } from "react";
import type { Rubric } from "../../../../shared/rubric.ts";
import { changesIn, type RubricChange } from "../../../../shared/rubric-changes.ts";
import type { Change, changesBetween } from "../../../content/word-changes.ts";
import { Badge } from "../../../ui/page.tsx";

type Compare = typeof changesBetween;

/** Of text that has not changed, each side of a change keeps its own line, up to this many characters. */
const CONTEXT = 160;

function shortened(text: string, isFirst: boolean, isLast: boolean): string {
  if (text.length < 3 * CONTEXT) return text;
  const start = isFirst ? "" : text.slice(0, CONTEXT).replace(/\n.*|\s\S*$/s, "");
  const end = isLast ? "" : text.slice(-CONTEXT).replace(/^.*\n|^\S*\s/s, "");
  return [start, "[…]", end].filter(Boolean).join("\n");
}

/** Changes with only a space between them are joined, so that a rewritten phrase reads as a phrase. */
function wordsOf({ before, after }: RubricChange, compare: Compare): Change[] {
  const changes = compare(before, after) ?? [
    { text: before, only: "left" },
    { text: after, only: "right" },
  ];
  const joined: Change[] = [];
  let [removed, added] = ["", ""];
  const flush = (): void => {
    if (removed.trim()) joined.push({ text: removed, only: "left" });
    if (added) joined.push({ text: added, only: added.trim() ? "right" : undefined });
    [removed, added] = ["", ""];
  };
  for (const [place, { text, only }] of changes.entries()) {
    const isBridge = !only && text === " " && changes[place - 1]?.only && changes[place + 1]?.only;
    if (only === "left" || isBridge) removed += text;
    if (only === "right" || isBridge) added += text;
    if (only || isBridge || !text) continue;
    flush();
    const last = joined.at(-1);
    if (last && !last.only) last.text += text;
    else joined.push({ text });
  }
  flush();
  return joined;
}

export interface Earlier {
  rubric: Rubric;
  compare: Compare;
}

export function RubricChanges({
  earlier: { rubric: earlier, compare },
  later,
}: {
  earlier: Earlier;
  later: Rubric;
}): ReactNode {
  const changes = useMemo(
    () => changesIn(earlier, later).map((change) => ({ ...change, words: wordsOf(change, compare) })),
    [earlier, later, compare],
  );
  if (changes.length === 0)
    return <p className="text-muted">The wording is the same as in the version that you read.</p>;
  return changes.map(({ title, before, after, words }, at) => (
    <section key={at} className="card p-3">
      <h3 className="mb-1 flex items-center gap-2 font-semibold">
        {title}
        {!before && <Badge tone="good">New</Badge>}
        {!after && <Badge tone="danger">Removed</Badge>}
      </h3>
      <p dir="auto" className="wrap-anywhere whitespace-pre-wrap leading-relaxed">
        {words.map(({ text, only }, place) =>
          only === "left" ? (
            <del key={place} className="mr-0.5 rounded-xs bg-danger/10">
              {text}
            </del>
          ) : only === "right" && before ? (
            <ins key={place} className="rounded-xs bg-good/15 decoration-good underline-offset-3">
              {text}
            </ins>
          ) : only ? (
            text
          ) : (
            shortened(text, place === 0, place === words.length - 1)
          ),
        )}
      </p>
    </section>
  ));
}
