import type { ReactNode } from "react";
import { Key } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { nameOf } from "../../ui/key-names.ts";
import { MOD } from "../../ui/shortcuts.ts";

export type KeyGroups = Record<string, [keys: string, meaning: string][]>;

export const FOLD_KEYS: KeyGroups[string] = [
  ["O", "Unfold or fold all reasoning, results and tools"],
  ["Shift+O", "Go to the next fold in view; Enter opens it"],
];

export const MESSAGE_KEYS: KeyGroups[string] = [
  ["V", "Ask a question about it"],
  ["Shift+V", "Your messages"],
];

export const PAIR_KEYS: KeyGroups = {
  Answer: [
    ["1 … 7", "Rate, from left to right, and go to the rationale"],
    [`${MOD}+Enter`, "Submit"],
    ["Esc", "Leave a field, so that keys act again"],
    ["R", "Rationale"],
    ["C", "Score the criteria with digits; X does not apply"],
    ["Y", "Answer the rubric's questions with Y, N or a digit"],
    ["X", "Both are bad, if the rubric asks; rate as well"],
    ["N", "Notes; Tab goes to the right one"],
    ["E", "Cite the selected text, drawn or zoomed region, or moment"],
    ["Shift+S", "Skip"],
    ["B", "Report a broken pair"],
    ["U", "Revise your last label, or undo a skip"],
    ...MESSAGE_KEYS,
  ],
  Look: [
    ["G", "Guidance and examples"],
    ["H", "Your history"],
    ["P", "Hide or show the side panel"],
    ["J K", "Scroll both responses; with Shift, the prompt"],
    ["Q", "More room for the prompt"],
    ...FOLD_KEYS,
    ["M", "Raw text"],
    ["D", "Mark differing words"],
    ["Z", "Full screen"],
    ["?", "These keys"],
  ],
  Images: [
    ["+ - 0", "Zoom both in, out, or to fit"],
    ["← ↑ ↓ →", "Pan, or move the wipe"],
    ["F", "Flip between left and right in place"],
    ["W", "Wipe against the input image"],
    ["I", "Enlarge the input image"],
    [", .", "Previous and next image"],
  ],
  "Video and audio": [
    ["Space", "Play or pause both"],
    ["← →", "Back or forward a second"],
    [", .", "Previous and next frame"],
    ["[ ]", "Slower, faster"],
    ["A", "Hear the other side"],
    ["L", "Loop"],
    ["T", "Next recording, if there are several"],
  ],
};

export function KeysDialog({ groups, onClose }: { groups: KeyGroups; onClose(): void }): ReactNode {
  return (
    <Dialog
      title="Keys"
      wide
      onClose={onClose}
      onKeyDown={(event) => nameOf(event) === "?" && !event.repeat && onClose()}
    >
      <div className="grid gap-x-8 gap-y-4 sm:grid-cols-2">
        {Object.entries(groups).map(([group, rows]) => (
          <section key={group}>
            <h3 className="mb-1 font-semibold">{group}</h3>
            <dl className="grid grid-cols-[7rem_1fr] items-center gap-y-1">
              {rows.map(([keys, meaning]) => (
                <div key={keys} className="contents">
                  <dt className="flex items-center gap-1">
                    {keys.split(" ").map((key) => (key === "…" ? key : <Key key={key}>{key}</Key>))}
                  </dt>
                  <dd className="text-muted">{meaning}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
