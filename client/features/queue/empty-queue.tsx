import { useMutation } from "@tanstack/react-query";
import { Navigate } from "@tanstack/react-router";
import { CircleCheck, CirclePause, CloudOff, Hourglass, UserX } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "../../../shared/wording/numbers.ts";
import { HOMES } from "../../lib/homes.ts";
import { useLatest } from "../../lib/queries.ts";
import { useStore } from "../../lib/store.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorPage, HomeLink } from "../../ui/error-page.tsx";
import { Empty, Loading } from "../../ui/page.tsx";
import type { Queue } from "./queue.ts";
import { useScript } from "./use-fetched-ahead.ts";
import { workIn } from "./work.ts";

const PAUSES = {
  project: ["Labelling is paused", "The lead has paused this project."],
  person: ["Your labelling is paused", "Ask the project's lead why."],
  test: ["You did not reach the pass mark", "The lead can go over the guidance with you and let you try again."],
  ungraded: ["Your test waits for the lead", "Its result depends on pairs that were reported as broken."],
  reports: ["Your labelling is paused after many reports", "Ask the lead to look at your reports and let you go on."],
} as const;

export function EmptyQueue({ queue }: { queue: Queue }): ReactNode {
  const { reply, error } = useStore(queue);
  const { connection, items } = useStore(queue.outbox);
  const role = useLatest("GET /api/projects", {}).data?.projects.find(({ name }) => name === queue.project)?.role;
  const crowd = useScript("crowd", () => import("./crowd-finish.tsx"), Boolean(reply?.quota));
  const revisit = useMutation({ mutationFn: () => queue.revisitSkipped() });

  if (error && reply && [403, 404].includes(error.status)) {
    return (
      <Empty icon={UserX} title="You no longer have access to this project" actions={<HomeLink />}>
        {error.status === 403
          ? `${error.message} Nothing more can be saved. Answers that were not accepted stay in this browser, in case you are let back in.`
          : "It has been deleted, so nothing more can be saved."}
      </Empty>
    );
  }
  if (error) return <ErrorPage error={error} />;
  if (connection !== "online") {
    return (
      <Empty icon={CloudOff} title={connection === "offline" ? "Waiting for the server" : "Sign in to go on"}>
        Your answers are kept in this browser, and are sent as soon as{" "}
        {connection === "offline" ? "it is back" : "you do"}.
      </Empty>
    );
  }
  const isRefused = (id: string): boolean => items.some((each) => each.assignment === id && each.refusal !== undefined);
  if (reply?.state === "labelling" && workIn(reply).some(({ id }) => isRefused(id))) {
    return (
      <Empty icon={Hourglass} title="The rest of your work was not accepted">
        Correct or discard it, from the bar above, to go on.
      </Empty>
    );
  }
  if (!reply || reply.state === "labelling") return <Loading />;
  // Not while the bar above lists refused answers, which they may still want to correct.
  if (role === "reviewer" && items.length === 0)
    return <Navigate to={HOMES[role]} params={{ project: queue.project }} replace />;
  const [item, answer] = reply.has_slates ? ["item", "answer"] : ["pair", "label"];
  const skipped = Boolean(reply.skipped) && (
    <Button busy={revisit.isPending} onClick={() => revisit.mutate()}>
      Revisit {plural(reply.skipped ?? 0, `skipped ${item}`)}
    </Button>
  );
  if (reply.quota) return crowd ? <crowd.CrowdFinish queue={queue} reply={reply} skipped={skipped} /> : <Loading />;
  if (reply.paused_for) {
    const [title, detail] = PAUSES[reply.paused_for];
    return (
      <Empty icon={CirclePause} title={title}>
        {detail} This page goes on by itself when that changes.
      </Empty>
    );
  }

  if (reply.state === "held_by_others") {
    return (
      <Empty icon={Hourglass} title="Others hold the rest" actions={skipped}>
        Every {item} left for you is in someone else's hands. If one comes back, it appears here by itself.
      </Empty>
    );
  }
  const given = reply.labelled > 0 ? `You gave ${plural(reply.labelled, answer)}. ` : "";
  return (
    <Empty
      icon={CircleCheck}
      title={reply.labelled > 0 ? "You are finished" : "There is nothing to label"}
      actions={skipped}
    >
      {given}
      {reply.others_have_work
        ? `The remaining ${item}s need other people${skipped ? ", or a second look from you" : ""}.`
        : `If the lead adds ${item}s, they appear here by themselves.`}
    </Empty>
  );
}
