import type { ReactNode } from "react";
import type { SlateKind } from "../../../shared/slates.ts";
import { KeysDialog, PAIR_KEYS } from "./keys-dialog.tsx";
import { SLATE_KEYS } from "./slates/keys.ts";

/** The keys of the work on screen. Without a kind, those of a pair. */
export function WorkKeys({ kind, onClose }: { kind: SlateKind | undefined; onClose(): void }): ReactNode {
  return <KeysDialog groups={kind ? SLATE_KEYS[kind] : PAIR_KEYS} onClose={onClose} />;
}
