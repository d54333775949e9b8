import { CloudOff, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "../../../shared/wording/numbers.ts";
import { useStore } from "../../lib/store.ts";
import { Button } from "../../ui/button.tsx";
import { SignInAgain } from "../accounts/sign-in-again.tsx";
import type { Desk, Unsent } from "./desk.ts";

const ROW = "flex min-h-8 items-center gap-2 border-b px-3 py-1";

const wordsOf = (unsent: Unsent): string =>
  unsent.kind === "decision" ? unsent.body.note : unsent.kind === "answer" ? unsent.body.answer : "";

function Refused({ children, onDismiss }: { children: ReactNode; onDismiss(): void }): ReactNode {
  return (
    <div className={`${ROW} bg-danger/10`}>
      <TriangleAlert size={14} aria-hidden className="shrink-0 text-danger" />
      <p className="wrap-anywhere max-h-20 min-w-0 flex-1 overflow-y-auto">{children}</p>
      <Button size="small" onClick={onDismiss}>
        Dismiss
      </Button>
    </div>
  );
}

/** What the server refused, with the words that would otherwise be lost, and what could not be sent yet. */
export function ReviewNotices({ desk }: { desk: Desk }): ReactNode {
  const { unsent, undoRefusal, connection } = useStore(desk);
  const waiting = unsent.filter(({ refusal, kind }) => !refusal && kind !== "skip").length;
  return (
    <div aria-live="polite" className="shrink-0">
      {unsent
        .filter(({ refusal }) => refusal)
        .map((each) => (
          <Refused key={each.id} onDismiss={() => desk.dismiss(each.id)}>
            <b className="font-semibold">Your earlier {each.kind} was not saved.</b> {each.refusal}{" "}
            {wordsOf(each) && (
              <>
                You wrote: <q dir="auto">{wordsOf(each)}</q>
              </>
            )}
          </Refused>
        ))}
      {undoRefusal && <Refused onDismiss={() => desk.set({ undoRefusal: null })}>{undoRefusal}</Refused>}
      {connection !== "online" && (
        <div className={`${ROW} bg-gold-fill/15`}>
          <CloudOff size={14} aria-hidden className="shrink-0" />
          <p>
            <b className="font-semibold">
              {connection === "offline" ? "The server cannot be reached." : "You have been signed out."}
            </b>{" "}
            {waiting > 0 && `This browser keeps ${plural(waiting, "review")} to send as soon as it can.`}
          </p>
          {connection === "signed_out" && <SignInAgain onSignedIn={() => void desk.sync()} />}
        </div>
      )}
    </div>
  );
}
