import { useMutation } from "@tanstack/react-query";
import type { MouseEvent, ReactNode } from "react";
import type { Arrival, SsoStart } from "../../../shared/api/accounts.ts";
import { api } from "../../lib/api.ts";
import { HOMES } from "../../lib/homes.ts";
import { Button } from "../../ui/button.tsx";
import { Failed } from "../../ui/form.tsx";
import { useSession } from "./session.ts";

const TRIP = "goldpair:sso";

/** Where this tab left from, and where it was going. */
export const readTrip = (): { from: string; next: string } =>
  JSON.parse(sessionStorage.getItem(TRIP) ?? "null") ?? { from: "/sign-in", next: "/" };

export async function leaveForProvider(body: SsoStart, next = location.href): Promise<void> {
  const { url } = await api("POST /api/sso/start", { body });
  sessionStorage.setItem(TRIP, JSON.stringify({ from: location.href, next }));
  location.assign(url);
}

export const landingOf = ({ project, role }: Arrival): string | null =>
  project && HOMES[role ?? "lead"].replace("$project", project);

interface SsoButtonProps {
  action: string;
  request: SsoStart;
  next?: string;
  /** A field of its form that must be filled in first. */
  needs?: string;
}

/** Nothing without a provider. It stands above a form's password fields, or in their place. */
export function SsoButton({ action, request, next, needs = "" }: SsoButtonProps): ReactNode {
  const { sso, passwords } = useSession();
  const leave = useMutation({ mutationFn: () => leaveForProvider(request, request.invite ? "/" : next) });
  const onClick = (event: MouseEvent<HTMLButtonElement>): void => {
    event.preventDefault();
    const field = event.currentTarget.form?.elements.namedItem(needs) as HTMLInputElement | null;
    if (field?.reportValidity() ?? true) leave.mutate();
  };
  if (!sso) return null;
  return (
    <>
      <Button
        type={passwords ? "button" : "submit"}
        variant="primary"
        busy={leave.isPending}
        onClick={onClick}
        data-autofocus={passwords ? undefined : true}
      >
        {action} with {sso}
      </Button>
      <Failed error={leave.error} />
      {passwords && (
        <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-line before:border-t after:flex-1 after:border-line after:border-t">
          or with a password
        </p>
      )}
    </>
  );
}
