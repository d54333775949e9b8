import { Check, CloudOff, LoaderCircle, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { plural } from "../../../shared/wording/numbers.ts";
import { useStore } from "../../lib/store.ts";
import { Button } from "../../ui/button.tsx";
import type { OutboxItem } from "./outbox.ts";
import type { Queue } from "./queue.ts";
import { useScript } from "./use-fetched-ahead.ts";

const TROUBLES: Record<number, string> = { 401: "Signed out", 503: "Server unavailable", 507: "Server disk full" };

interface SaveStatusProps {
  queue: Queue;
  onReopen(item: OutboxItem): void;
}

export function SaveStatus({ queue, onReopen }: SaveStatusProps): ReactNode {
  const { items, connection, failure } = useStore(queue.outbox);
  const { error } = useStore(queue);
  const isSignedOut = connection === "signed-out";
  const signIn = useScript("sign in again", () => import("../accounts/sign-in-again.tsx"), isSignedOut);
  const [showsRefused, setShowsRefused] = useState(false);
  const refused = items.filter(({ refusal }) => refusal !== undefined);
  const list = useScript("refused", () => import("./refused.tsx"), refused.length > 0);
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
      {showsRefused && list && refused.length > 0 && (
        <list.Refused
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
