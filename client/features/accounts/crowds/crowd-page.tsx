import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { plural } from "../../../../shared/wording/numbers.ts";
import { Markdown } from "../../../content/markdown.tsx";
import { ApiError, api } from "../../../lib/api.ts";
import { Button } from "../../../ui/button.tsx";
import { Failed } from "../../../ui/form.tsx";
import { Loading, Notice } from "../../../ui/page.tsx";
import { AuthLayout } from "../auth-layout.tsx";
import { Ending, wordsFor } from "./ending.tsx";

export function CrowdPage(): ReactNode {
  const body = { token: location.pathname.split("/")[2] || "none", query: location.search };
  const opened = useQuery({
    queryKey: ["crowd link"],
    queryFn: () => api("POST /api/crowd/open", { body }),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const join = useMutation({ mutationFn: () => api("POST /api/crowd/join", { body }) });
  const decline = useMutation({ mutationFn: () => api("POST /api/crowd/decline", { body }) });
  const welcome = join.data ?? opened.data;
  const project = welcome?.step === "label" && welcome.project;
  useEffect(() => {
    if (project) location.replace(`/projects/${project}/label`);
  }, [project]);

  const { error } = opened;
  if (error) {
    return (
      <AuthLayout title="You cannot start here" detail={error.message}>
        {error instanceof ApiError && error.isTransient && <Button onClick={() => opened.refetch()}>Try again</Button>}
      </AuthLayout>
    );
  }
  if (!welcome || welcome.step === "label") return <Loading />;

  const farewell = welcome.step === "ended" ? welcome : decline.data;
  if (farewell) {
    return (
      <AuthLayout {...wordsFor(farewell)}>
        <Ending {...farewell} leaves={decline.isSuccess || farewell.outcome === "full"} />
        {decline.isSuccess && (
          <Button variant="quiet" onClick={decline.reset}>
            Read the terms again
          </Button>
        )}
      </AuthLayout>
    );
  }
  if (welcome.step === "ended") return null;
  if (welcome.step === "return") {
    return (
      <AuthLayout
        title={welcome.title}
        detail="This link works once. It moves your place in the study to this browser."
      >
        <Button variant="primary" busy={join.isPending} onClick={() => join.mutate()}>
          Go on in this browser
        </Button>
        <Failed error={join.error} />
      </AuthLayout>
    );
  }

  const disabled = welcome.step === "preview" || join.isPending || decline.isPending;
  return (
    <AuthLayout
      wide
      title={welcome.title}
      detail={`You will be asked for up to ${plural(welcome.cap, "answer")}, after any practice and test. Use this browser until you are done.`}
    >
      {welcome.step === "preview" && (
        <Notice>
          This is a preview, because you are signed in as {welcome.user}. To take part, use a private window.
        </Notice>
      )}
      <section aria-label="Consent" className="border-y py-4">
        <Markdown text={welcome.consent} />
      </section>
      <Failed error={join.error ?? decline.error} />
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" disabled={disabled} busy={join.isPending} onClick={() => join.mutate()}>
          I consent, start
        </Button>
        <Button disabled={disabled} onClick={() => decline.mutate()}>
          I do not consent
        </Button>
      </div>
    </AuthLayout>
  );
}
