import { useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { aRole } from "../../../shared/wording/access.ts";
import { api } from "../../lib/api.ts";
import { queryFor, useApi } from "../../lib/queries.ts";
import { Button, buttonStyle } from "../../ui/button.tsx";
import { Failed, onSubmitted, TextField } from "../../ui/form.tsx";
import { Loading } from "../../ui/page.tsx";
import { AuthLayout } from "./auth-layout.tsx";
import { NewPasswordField } from "./password-fields.tsx";
import { SignInForm } from "./sign-in-form.tsx";
import { landingOf, SsoButton } from "./sso.tsx";

export function JoinPage(): ReactNode {
  const token = useLocation().hash;
  const { user, passwords, sso } = useApi("GET /api/session");
  const { data: offer, error } = useQuery(queryFor("POST /api/invites/inspect", { body: { token: token || "none" } }));
  const [way, setWay] = useState<"as-user" | "new" | "sign-in">(user && !user.worker ? "as-user" : "new");
  const [name, setName] = useState("");
  const accept = useMutation({
    mutationFn: (account: { name?: string; password?: string }) =>
      api("POST /api/invites/accept", { body: { token, ...account } }),
    onSuccess: (arrival) => location.replace(landingOf(arrival) ?? "/"),
  });

  if (error && !accept.isSuccess) {
    return (
      <AuthLayout title="This link does not work" detail={error.message}>
        <a href="/" className={buttonStyle()}>
          {user ? "Go to your projects" : "Sign in"}
        </a>
      </AuthLayout>
    );
  }
  if (!offer) return <Loading />;

  const busy = accept.isPending || accept.isSuccess;
  const joining = offer.kind === "join";
  const wording = {
    admin: { title: "Create the admin account", detail: "The admin leads every project.", action: "Create account" },
    join: {
      title: `Join ${offer.project}`,
      detail: `You are invited as ${aRole(offer.role ?? "annotator")}${offer.tasks ? `, for ${offer.tasks.join(", ")}` : ""}.${offer.name ? ` This link is for ${offer.name}, whose labels become yours.` : ""}`,
      action: "Create account and join",
    },
    password: {
      title: sso ? "Choose how you sign in" : "Choose a new password",
      detail: `For ${offer.name}.${sso ? " It replaces the ways you signed in before." : ""}`,
      action: "Save password",
    },
  }[offer.kind];

  return (
    <AuthLayout title={wording.title} detail={wording.detail}>
      {joining && way === "as-user" ? (
        <Button variant="primary" busy={busy} onClick={() => accept.mutate({})}>
          Join as {user?.name}
        </Button>
      ) : joining && way === "sign-in" ? (
        <SignInForm invite={token} onSignedIn={() => accept.mutate({})} />
      ) : (
        <form
          className="flex flex-col gap-3"
          onSubmit={onSubmitted((field) =>
            accept.mutate({ name: field("name") || undefined, password: field("password") }),
          )}
        >
          {offer.kind !== "password" && (
            <TextField
              label="Name"
              name="name"
              autoComplete="username"
              required
              maxLength={80}
              autoFocus
              defaultValue={offer.name ?? undefined}
              onChange={(event) => setName(event.target.value)}
            />
          )}
          <SsoButton action="Continue" needs="name" request={{ invite: token, name: name || undefined }} />
          {passwords && (
            <>
              <NewPasswordField label="Password" />
              <Button type="submit" variant={sso ? "plain" : "primary"} busy={busy}>
                {wording.action}
              </Button>
            </>
          )}
        </form>
      )}
      <Failed error={accept.error} />
      {joining && (
        <Button variant="quiet" onClick={() => setWay(way === "new" ? "sign-in" : "new")}>
          {way === "new" ? "I already have an account" : "Use a new account"}
        </Button>
      )}
    </AuthLayout>
  );
}
