import { Flag, Inbox, Redo2, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { LABEL_CLOSED } from "../../../shared/answer.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { useStore } from "../../lib/store.ts";
import { Button, Key } from "../../ui/button.tsx";
import type { Queue } from "./queue.ts";
import { nounOf } from "./work.ts";

const ROW = "flex min-h-8 items-center gap-2 border-b px-3 py-1";

interface NoticesProps {
  queue: Queue;
  /** The answer that U would open. */
  latestId: string | undefined;
  unreadMessages: number;
  onReopen(assignment: string): void;
  onInbox(): void;
}

/** Notices about work that was skipped, reported or refused, and about new messages, each with a way to open it. */
export function Notices({ queue, latestId, unreadMessages, onReopen, onInbox }: NoticesProps): ReactNode {
  const { reported, skipped: allSkipped } = useStore(queue);
  const skipped = allSkipped.at(-1);
  const { items } = useStore(queue.outbox);
  const refused = items.findLast(({ project, refusal }) => project === queue.project && refusal !== undefined);
  return (
    <div aria-live="polite" className="shrink-0">
      {refused && (
        <div className={`${ROW} bg-danger/10`}>
          <TriangleAlert size={14} aria-hidden className="shrink-0 text-danger" />
          <p>
            <b className="font-semibold">Your {"body" in refused.action ? "answer" : "report"} was not saved.</b>{" "}
            {refused.refusal}
          </p>
          {refused.refusal === LABEL_CLOSED ? (
            <Button size="small" onClick={() => queue.outbox.remove(refused)}>
              Discard
            </Button>
          ) : (
            "body" in refused.action && (
              <Button size="small" onClick={() => onReopen(refused.assignment)}>
                Reopen {!skipped && latestId === refused.assignment && <Key>U</Key>}
              </Button>
            )
          )}
        </div>
      )}
      {reported && refused?.assignment !== reported.id && (
        <div className={`${ROW} bg-gold-fill/15`}>
          <Flag size={14} aria-hidden className="shrink-0" />
          <p>
            <b className="font-semibold">You reported the last {nounOf(reported)}.</b> If that was a slip, the lead can
            return it to the queue.
          </p>
        </div>
      )}
      {unreadMessages > 0 && (
        <div className={`${ROW} bg-gold-fill/15`}>
          <Inbox size={14} aria-hidden className="shrink-0" />
          <p className="font-semibold">You have {plural(unreadMessages, "new message")}.</p>
          <Button size="small" onClick={onInbox}>
            Read <Key>Shift+V</Key>
          </Button>
        </div>
      )}
      {skipped && (
        <div className={`${ROW} bg-gold-fill/15`}>
          <Redo2 size={14} aria-hidden className="shrink-0" />
          <p className="font-semibold">You skipped the last {nounOf(skipped)}.</p>
          <Button size="small" onClick={() => queue.undoSkip()}>
            Undo <Key>U</Key>
          </Button>
        </div>
      )}
    </div>
  );
}
