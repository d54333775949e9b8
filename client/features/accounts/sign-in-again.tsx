import { LogIn } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useUser } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { SignInForm } from "./sign-in-form.tsx";

/** For the labelling page, which loads it only when its session has ended. */
export function SignInAgain({ onSignedIn }: { onSignedIn(): void }): ReactNode {
  const { name, worker } = useUser();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button variant="primary" size="small" onClick={() => setOpen(true)}>
        <LogIn size={14} aria-hidden />
        Sign in
      </Button>
      {isOpen && (
        <Dialog title="Sign in to send your answers" onClose={() => setOpen(false)}>
          {worker ? (
            <p>Open the study from the platform again, in this browser. Your answers are kept, and are sent then.</p>
          ) : (
            <SignInForm name={name} onSignedIn={onSignedIn} />
          )}
        </Dialog>
      )}
    </>
  );
}
