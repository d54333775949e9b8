import { type ReactNode, useState } from "react";
import type { StudyReport } from "../../../shared/api/studies.ts";
import { formatCount } from "../../../shared/wording/numbers.ts";
import { aboutCount } from "../../../shared/wording/studies.ts";
import { numeral, useAddressField } from "../../lib/address.ts";
import { api } from "../../lib/api.ts";
import { useChange, useProjectParams } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Failed, onSubmitted } from "../../ui/form.tsx";
import { CapField, capOf, MOST_LABELS, Plan, START, usePlan } from "./plan.tsx";
import { asking } from "./questions.ts";

interface DialogProps {
  study: StudyReport;
  onClose(): void;
}

export function DrawMore({ study, onClose }: DialogProps): ReactNode {
  const here = useProjectParams();
  const { max_labels, labels_to_go } = study;
  // The forecast moves as the page refreshes, and the field must not change under the lead.
  const [raised] = useState(
    max_labels === null ? "" : String(Math.min(MOST_LABELS, max_labels + aboutCount(labels_to_go))),
  );
  const cap = useAddressField("cap", raised, numeral);
  const body = { name: study.name, ...asking(study), margin: study.margin, max_labels: capOf(cap.value) };
  const planned = usePlan(body);
  const draw = useChange(() => api(START, { ...here, body }).then(onClose));
  const isIdle = planned.plan?.added_pairs === 0 && planned.plan.at_most.labels <= study.labels_available;
  const canDraw = planned.isCurrent && !isIdle && !draw.isPending;
  return (
    <Dialog title="Draw more pairs" onClose={onClose}>
      <form className="flex flex-col gap-4" onSubmit={onSubmitted(() => canDraw && draw.mutate())}>
        <CapField
          {...cap}
          data-autofocus
          {...(max_labels !== null && {
            placeholder: String(max_labels),
            hint: `Since the study began. Until now it was ${formatCount(max_labels)}.`,
          })}
        />
        <Plan {...planned} />
        <Failed error={draw.error} />
        <Button type="submit" variant="primary" className="self-start" disabled={!canDraw} busy={draw.isPending}>
          Draw the pairs
        </Button>
      </form>
    </Dialog>
  );
}

export function EndStudy({ study: { name, state }, onClose }: DialogProps): ReactNode {
  const params = { ...useProjectParams().params, name };
  const end = useChange(() => api("POST /api/projects/:project/studies/:name/end", { params }).then(onClose));
  const isAnswered = state === "decided" || state === "equivalent";
  return (
    <Dialog title="End the study?" onClose={onClose}>
      <div className="flex flex-col gap-4">
        {!isAnswered && <p className="font-medium">The study has no answer yet.</p>}
        <p>
          Once ended, it asks for no more labels and cannot be started again. Its labels and this page stay. The
          unlabelled pairs that it took go back to where they came from, and so to the queue unless they are easy or
          held.
        </p>
        <Failed error={end.error} />
        <div className="flex gap-2">
          <Button variant="danger" busy={end.isPending} onClick={() => end.mutate()}>
            End the study
          </Button>
          <Button data-autofocus onClick={onClose}>
            Keep it
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
