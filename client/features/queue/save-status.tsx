import { useQuery } from "@tanstack/react-query";
import { Check, CloudOff, LoaderCircle, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { LABEL_CLOSED } from "../../../shared/wording/feedback.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { useStore } from "../../lib/store.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import type { OutboxItem } from "./outbox.ts";
import type { Queue } from "./queue.ts";

const TROUBLES: Record<number, string> = { 401: "Signed out", 503: "Server unavailable", 507: "Server disk full" };

interface SaveStatusProps {
  queue: Queue;
  onReopen(item: OutboxItem): void;
}

function Refused({
  items,
  queue: { outbox, project },
  onReopen,
  onClose,
}: SaveStatusProps & { items: OutboxItem[]; onClose(): void }): ReactNode {
  const retry = ({ refusal: _, ...item }: OutboxItem): void => {
    outbox.save(item);
    void outbox.send();
  };
  return (
    <Dialog title="The server did not accept these" onClose={onClose}>
      <ul className="flex flex-col gap-3">
        {items.map((item) => (
          <li key={item.key} className="flex flex-col gap-2 border-t pt-3">
            <p className="font-medium text-danger">{item.refusal}</p>
            <p className="wrap-anywhere whitespace-pre-wrap text-muted">
              In {item.project}:{" "}
              {"body" in item.action ? item.action.body.rationale : item.action.kind === "report" && item.action.reason}
            </p>
            <div className="flex gap-2">
              {item.project === project && "body" in item.action && item.refusal !== LABEL_CLOSED && (
                <Button onClick={() => onReopen(item)}>Open and correct</Button>
              )}
              {item.refusal !== LABEL_CLOSED && <Button onClick={() => retry(item)}>Try again</Button>}
              <Button variant="danger" onClick={() => outbox.remove(item)}>
                Discard
              </Button>
            </div>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

export function SaveStatus({ queue, onReopen }: SaveStatusProps): ReactNode {
  const { items, connection, failure } = useStore(queue.outbox);
  const { error } = useStore(queue);
  const isSignedOut = connection === "signed-out";
  const signIn = useQuery({
    queryKey: ["sign in again"],
    queryFn: () => import("../accounts/sign-in-again.tsx"),
    enabled: isSignedOut,
    retry: true,
  }).data;
  const [showsRefused, setShowsRefused] = useState(false);
  const refused = items.filter(({ refusal }) => refusal !== undefined);
  const waiting = items.length - refused.length;
  const kept = waiting > 0 ? `: ${plural(waiting, "answer")} kept here` : "";
  const close = (): void => setShowsRefused(false);

  const [Icon, words, tone] = error
    ? [TriangleAlert, "Not saving", "font-medium text-danger"]
    : connection !== "online"
      ? [CloudOff, `${TROUBLES[failure?.status ?? 0] ?? "Offline"}${kept}`, "font-medium text-danger"]
      : waiting > 0
        ? [LoaderCircle, "Sending", "text-muted"]
        : [Check, refused.length > 0 ? "The rest is saved" : "Saved", "text-muted"];
  return (
    <>
      {refused.length > 0 && (
        <Button variant="danger" size="small" onClick={() => setShowsRefused(true)}>
          <TriangleAlert size={14} aria-hidden />
          {refused.length} not accepted
        </Button>
      )}
      <span
        role="status"
        aria-label="Save state"
        className={`flex min-w-18 items-center gap-1.5 whitespace-nowrap text-xs max-md:mr-auto ${tone}`}
      >
        <Icon size={14} aria-hidden className={Icon === LoaderCircle ? "animate-spin" : undefined} />
        {words}
      </span>
      {isSignedOut && signIn && <signIn.SignInAgain onSignedIn={() => queue.refresh()} />}
      {showsRefused && refused.length > 0 && (
        <Refused
          items={refused}
          queue={queue}
          onClose={close}
          onReopen={(item) => {
            close();
            onReopen(item);
          }}
        />
      )}
    </>
  );
}
