import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CirclePause, CloudOff, Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "../../../shared/wording/numbers.ts";
import { useStore } from "../../lib/store.ts";
import { Button } from "../../ui/button.tsx";
import { Empty, Loading } from "../../ui/page.tsx";
import type { Desk } from "./desk.ts";
import { describeLeft } from "./wording.ts";

export function EmptyReview({ desk }: { desk: Desk }): ReactNode {
  const { reply, connection } = useStore(desk);
  const revisit = useMutation({ mutationFn: desk.revisitSkipped });
  if (connection !== "online")
    return (
      <Empty icon={CloudOff} title="Waiting for the server">
        This page goes on by itself.
      </Empty>
    );
  if (!reply || reply.items.length > 0) return <Loading />;
  if (reply.paused)
    return (
      <Empty icon={CirclePause} title="Your work is paused">
        Ask the project's lead why. This page goes on by itself when that changes.
      </Empty>
    );

  const skipped = reply.skipped > 0 && (
    <Button busy={revisit.isPending} onClick={() => revisit.mutate()}>
      Revisit {plural(reply.skipped, "skipped item")}
    </Button>
  );
  const left = describeLeft(reply.left);
  return left ? (
    <Empty icon={Hourglass} title="Others hold the rest" actions={skipped}>
      Other people are reviewing {left}. If one comes back, it appears here by itself.
    </Empty>
  ) : (
    <Empty icon={CircleCheck} title="Nothing waits for your review" actions={skipped}>
      Pairs that their labels do not settle, pairs reported as broken and annotators' questions appear here by
      themselves. You are not given a pair that you labelled.
    </Empty>
  );
}
