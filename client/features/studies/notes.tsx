import type { ReactNode } from "react";
import { Notice } from "../../ui/page.tsx";
import { inPageWords } from "../../ui/page-words.ts";

export function Notes({ notes }: { notes: string[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Notice>
      {notes.map((note) => (
        <span key={note} className="not-first:mt-1 block">
          {inPageWords(note)}
        </span>
      ))}
    </Notice>
  );
}
