import type { SlateKind } from "../../../../shared/slates.ts";
import { MOD } from "../../../ui/shortcuts.ts";
import { FOLD_KEYS, type KeyGroups, MESSAGE_KEYS } from "../keys-dialog.tsx";

type Rows = KeyGroups[string];

const ANSWER: Rows = [
  [`${MOD}+Enter`, "Submit"],
  ["Esc", "Leave the rationale, so that keys act again"],
  ["R", "Rationale"],
  ["Shift+S", "Skip"],
  ["B", "Report it as broken"],
  ["U", "Revise your last answer, or undo a skip"],
  ...MESSAGE_KEYS,
];

const LOOK: Rows = [
  ["H", "Your history"],
  ["J K", "Scroll; with Shift, the prompt"],
  ...FOLD_KEYS,
  ["M", "Raw text"],
  ["Z", "Full screen"],
  ["?", "These keys"],
];

const IMAGES: Rows = [
  ["+ - 0", "Zoom in, out, or to fit"],
  ["← ↑ ↓ →", "Pan, or move the wipe"],
  ["W", "Wipe against the input image"],
  ["I", "Enlarge the input image"],
  [", .", "Previous and next image"],
];

const RECORDINGS: Rows = [
  ["Space", "Play or pause"],
  ["← →", "Back or forward a second"],
  [", .", "Previous and next frame"],
  ["[ ]", "Slower, faster"],
  ["L", "Loop"],
  ["T", "Next recording, if a response has several"],
];

export const SLATE_KEYS: Record<SlateKind, KeyGroups> = {
  ranking: {
    Rank: [
      ["1 … 9", "Place a response next, best first; or select a placed one"],
      ["=", "Tie the next one with the last"],
      ["Backspace", "Take the selected one out"],
      ["Shift+↑ ↓", "Move the selected one up or down"],
      ...ANSWER,
    ],
    Look: [
      ["Shift+1 … 9", "Show a response alone, or play its recording"],
      ["F", "Show one at a time; Esc shows all"],
      ["G", "Guidance and examples"],
      ["Q", "More room for the prompt"],
      ...LOOK,
    ],
    Images: IMAGES,
    "Video and audio": [["A", "Hear the next response, at the same moment"], ...RECORDINGS],
  },
  grade: {
    Grade: [["1 … 5", "Grade, and go to the rationale"], ...ANSWER],
    Look: LOOK,
    Images: IMAGES,
    "Video and audio": RECORDINGS,
  },
};
