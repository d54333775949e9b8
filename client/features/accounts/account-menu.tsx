import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../lib/api.ts";
import { useUser } from "../../lib/queries.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { ThemeButton } from "../../ui/theme.tsx";

const SIGN_OUT_MS = 8000;

export function AccountMenu(): ReactNode {
  const { name, worker } = useUser();
  const signOut = useMutation({
    mutationFn: () => api("DELETE /api/session", { signal: AbortSignal.timeout(SIGN_OUT_MS) }),
    onSuccess: () => location.assign("/sign-in"),
  });
  return (
    <div className="flex items-center gap-0.5">
      {!worker && (
        <Link
          to="/account"
          title="Your account"
          className="mr-auto max-w-18 truncate py-1 pr-2 text-muted hover:text-ink sm:max-w-32"
        >
          {name}
        </Link>
      )}
      <ThemeButton />
      <IconButton icon={LogOut} label="Sign out" disabled={signOut.isPending} onClick={() => signOut.mutate()} />
      {signOut.error && (
        <Dialog title="You are still signed in" onClose={signOut.reset}>
          <p className="mb-3">
            {signOut.error.message} Anyone who uses this browser can act as you until you sign out, or clear its
            cookies.
          </p>
          <Button variant="primary" data-autofocus onClick={() => signOut.mutate()}>
            Try again
          </Button>
        </Dialog>
      )}
    </div>
  );
}
