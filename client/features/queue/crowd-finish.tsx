import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck, CirclePause, Hourglass } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { QueueReply } from "../../../shared/api/labelling.ts";
import { api } from "../../lib/api.ts";
import { useStore } from "../../lib/store.ts";
import { Button } from "../../ui/button.tsx";
import { Failed } from "../../ui/form.tsx";
import { Empty, Loading } from "../../ui/page.tsx";
import { Ending, wordsFor } from "../accounts/crowds/ending.tsx";
import type { Queue } from "./queue.ts";

interface CrowdFinishProps {
  queue: Queue;
  reply: QueueReply;
  /** The button that brings back what they skipped, if they did. */
  skipped: ReactNode;
}

/** What a crowd worker sees in place of an empty queue. */
export function CrowdFinish({ queue: { outbox, project }, reply, skipped }: CrowdFinishProps): ReactNode {
  const { state, paused_for, quota, on_hold } = reply;
  const unsent = useStore(outbox).items.filter((item) => item.project === project);
  const [wantsToStop, setWantsToStop] = useState(false);
  const mayGetMore =
    quota?.left !== 0 &&
    (state === "held_by_others" || on_hold || paused_for === "project" || paused_for === "ungraded");
  const waits = mayGetMore && !wantsToStop;
  const finish = useQuery({
    queryKey: ["finish", project, state, paused_for],
    queryFn: () => api("POST /api/projects/:project/finish", { params: { project }, asUser: outbox.userId }),
    // A worker who has left never comes back, so whatever is still in their browser would be lost.
    enabled: unsent.length === 0 && !skipped && !waits,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  if (unsent.some(({ refusal }) => refusal !== undefined)) {
    return (
      <Empty icon={Hourglass} title="Some of your work was not accepted">
        Correct or discard it, from the bar above, to finish.
      </Empty>
    );
  }
  if (unsent.length > 0) return <Loading />;
  if (skipped) {
    return (
      <Empty icon={Hourglass} title="Only what you skipped is left" actions={skipped}>
        To finish, answer it, or report it if it is broken.
      </Empty>
    );
  }
  if (waits) {
    const stop = <Button onClick={() => setWantsToStop(true)}>Finish now</Button>;
    return (
      <Empty icon={Hourglass} title="There is no work for you at the moment" actions={stop}>
        If more comes, it appears here by itself. You need not wait, but once you finish you cannot go on.
      </Empty>
    );
  }
  const farewell = finish.data;
  if (!farewell) {
    if (!finish.error) return <Loading />;
    return (
      <div className="m-auto">
        <Failed error={finish.error}>
          <Button onClick={() => finish.refetch()}>Try again</Button>
        </Failed>
      </div>
    );
  }
  const { title, detail } = wordsFor(farewell);
  // A lead may lift a pause, so it is for the worker to say when they leave.
  const ending = <Ending {...farewell} leaves={farewell.outcome !== "paused"} />;
  return (
    <Empty icon={paused_for && quota?.left !== 0 ? CirclePause : CircleCheck} title={title} actions={ending}>
      {detail}
    </Empty>
  );
}
