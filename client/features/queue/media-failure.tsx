import { ImageOff, MonitorX } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { FAILED_TO_LOAD } from "../../../shared/answer.ts";
import type { Work } from "../../../shared/api/labelling.ts";
import { useStore } from "../../lib/store.ts";
import { Button, Key } from "../../ui/button.tsx";
import { Empty } from "../../ui/page.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import type { MediaFailure } from "./media-loader.ts";
import { ReportDialog } from "./report-dialog.tsx";
import type { ScreenProps } from "./screen-props.ts";
import { canSkip, nounOf } from "./work.ts";

export type Props = ScreenProps<Work> & { failure: MediaFailure };

/** Reports the work automatically only if the server lacks the file, and never while an answer is being revised. */
export function FailedMedia(props: Props): ReactNode {
  return props.failure.isMissing && !props.revision ? <Reported {...props} /> : <Stopped {...props} />;
}

function Reported({ queue, assignment, failure }: Props): ReactNode {
  const report = useEffectEvent(() =>
    queue.answerInPlace(assignment, { kind: "report", reason: `${FAILED_TO_LOAD} ${failure.name}.` }),
  );
  useEffect(() => report(), []);
  const goOn = (): void => queue.dismiss(assignment);
  useShortcuts({ Enter: goOn });
  const { items } = useStore(queue.outbox);
  const isRefused = items.some((item) => item.assignment === assignment.id && item.refusal !== undefined);
  const noun = nounOf(assignment);
  const next = (
    <Button variant="primary" onClick={goOn}>
      Next {noun} <Key>Enter</Key>
    </Button>
  );
  return (
    <Empty icon={ImageOff} title={`This ${noun} cannot be ${noun === "pair" ? "rated" : "shown"}`} actions={next}>
      The server could not load {failure.name}.{" "}
      {!isRefused && `The ${noun} has been reported to the lead, so there is nothing for you to do.`}
    </Empty>
  );
}

function Stopped({ queue, assignment, revision, failure: { name, isMissing }, onAction }: Props): ReactNode {
  const [reporting, setReporting] = useState(false);
  const noun = nounOf(assignment);
  // Media also fail when the user has lost access. Refresh the queue, so that the page says so instead.
  useEffect(() => void queue.refresh(), [queue]);
  useShortcuts({ u: revision?.cancel });
  const actions = (
    <>
      <Button variant="primary" onClick={() => location.reload()}>
        Try again
      </Button>
      {revision && <Button onClick={revision.cancel}>Leave as it was</Button>}
      {!revision && canSkip(assignment) && <Button onClick={() => onAction({ kind: "skip" })}>Skip</Button>}
      <Button onClick={() => setReporting(true)}>Report</Button>
    </>
  );
  return (
    <>
      <Empty
        icon={MonitorX}
        title={`${isMissing ? "The server" : "This browser"} cannot load ${name}`}
        actions={actions}
      >
        {!isMissing &&
          `The server has the file, so your browser probably lacks its codec or blocks it. Open this page in a current Chrome, Edge, Firefox or Safari, and report the ${noun} only if it fails there too. `}
        Nothing has been reported.
      </Empty>
      {reporting && (
        <ReportDialog
          noun={noun}
          onReport={(reason) => onAction({ kind: "report", reason })}
          onClose={() => setReporting(false)}
        />
      )}
    </>
  );
}
