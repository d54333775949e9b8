import { type ReactNode, useEffect } from "react";
import type { Farewell } from "../../../../shared/api/crowds.ts";
import { buttonStyle } from "../../../ui/button.tsx";
import { CopyField } from "../copy-field.tsx";

/** Long enough to read the outcome, and to see that there is a code. */
const REDIRECT_MS = 3000;

const OUTCOMES: Record<Farewell["outcome"], [title: string, detail: string]> = {
  completed: ["Thank you, you are done", "All your answers are saved."],
  no_work: ["There is no more work for you", "Any answers that you gave are saved."],
  no_consent: ["You did not consent", "Nothing about you has been stored."],
  failed_test: ["You did not reach the pass mark", "Thank you for taking the test."],
  paused: ["Your labelling has been stopped", "Your answers so far are saved."],
  full: ["This study has no places left", "Nothing about this visit has been stored."],
  moved_on: ["You left this study for another", "The answers that you gave here are saved."],
};

export function wordsFor({ outcome, code, redirect }: Farewell): { title: string; detail: string } {
  const [title, detail] = OUTCOMES[outcome];
  const without = ["full", "no_consent"].includes(outcome)
    ? "Please return the study on the platform."
    : "There is no code for this. Please message the researcher on the platform.";
  return { title, detail: `${detail} ${redirect ? "" : code ? "Enter this code on the platform." : without}`.trim() };
}

/** Otherwise Back from the platform would send them there again. */
const cameBack = (): boolean =>
  (performance.getEntriesByType("navigation") as PerformanceNavigationTiming[])[0]?.type === "back_forward";

/** The code and the way back to the platform. With `leaves`, the page takes that way by itself. */
export function Ending({ code, redirect, leaves }: Farewell & { leaves: boolean }): ReactNode {
  const address = leaves && !cameBack() ? redirect : null;
  useEffect(() => {
    if (!address) return;
    const timer = setTimeout(() => location.assign(address), REDIRECT_MS);
    return () => clearTimeout(timer);
  }, [address]);
  if (!code && !redirect) return null;
  return (
    <div className="flex w-full flex-col gap-3">
      {code && (
        <div className="flex flex-col gap-1 text-left">
          <span className="font-medium">Your completion code</span>
          <CopyField label="Completion code" value={code} />
        </div>
      )}
      {redirect && (
        <a href={redirect} className={buttonStyle("primary")}>
          Return to the platform
        </a>
      )}
      {address && <p className="text-muted text-xs">This page takes you there in a moment.</p>}
    </div>
  );
}
