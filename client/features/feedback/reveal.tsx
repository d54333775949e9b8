import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { PairFeedback } from "../../../shared/api/feedback.ts";
import { MAX_MESSAGE_LENGTH } from "../../../shared/limits.ts";
import { hasSides } from "../../../shared/review-note.ts";
import { describeReveal } from "../../../shared/wording/feedback.ts";
import { text, useAddressField } from "../../lib/address.ts";
import { api } from "../../lib/api.ts";
import { useChange, useLatest, useProjectParams } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Failed, onSubmitted, SelectField, TextArea } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";

const TITLE = "Show labellers where they differed";

interface ConfirmProps {
  effect: string;
  change: { error: Error | null; isPending: boolean };
  onConfirm(note: string): void;
  onClose(): void;
  children?: ReactNode;
}

function Confirm({ effect, change, onConfirm, onClose, children }: ConfirmProps): ReactNode {
  return (
    <Dialog title={TITLE} onClose={onClose}>
      <form className="flex flex-col gap-3" onSubmit={onSubmitted((field) => onConfirm(field("note").trim()))}>
        <p className="font-medium">{effect}</p>
        <p className="text-muted">
          It cannot be undone. A closed label cannot be revised, and its author never gets that pair again, even if you
          take the decision back or change the rubric.
        </p>
        {children}
        <Failed error={change.error} />
        <Button type="submit" variant="primary" busy={change.isPending}>
          Show and close
        </Button>
      </form>
    </Dialog>
  );
}

interface RevealPairProps {
  number: number;
  feedback: PairFeedback;
  decisionNote: string;
}

export function RevealPair({ number, feedback: { decision, to_reveal }, decisionNote }: RevealPairProps): ReactNode {
  const params = { ...useProjectParams().params, number };
  const [isOpen, setOpen] = useState(false);
  const change = useChange((note: string) =>
    api("POST /api/projects/:project/pairs/:number/reveal", {
      params,
      body: { decision: decision ?? undefined, note: note || undefined },
    }).then(() => setOpen(false)),
  );
  const verdict = decision === "tie" ? "a tie" : `for ${decision?.toUpperCase()}`;
  return (
    <>
      {to_reveal.pairs > 0 && (
        <Button size="small" className="ml-auto" onClick={() => setOpen(true)}>
          {TITLE}
        </Button>
      )}
      {isOpen && (
        <Confirm
          effect={`${decision ? `The decision is ${verdict}. ` : ""}${describeReveal(to_reveal, false)}`}
          change={change}
          onConfirm={change.mutate}
          onClose={() => setOpen(false)}
        >
          {to_reveal.differences > 0 && (
            <TextArea
              label="Note to those who differed"
              name="note"
              rows={3}
              maxLength={MAX_MESSAGE_LENGTH}
              defaultValue={hasSides(decisionNote) ? "" : decisionNote}
              data-autofocus
              hint="Optional. “Response A” and “Response B” become each reader's left and right. Name no model, judge or other person's label."
            />
          )}
        </Confirm>
      )}
    </>
  );
}

export function RevealSettled(): ReactNode {
  const { params } = useProjectParams();
  const batches = useLatest("GET /api/projects/:project/batches", { params }).data?.batches ?? [];
  const batch = useAddressField("batch", "", text);
  const run = (dry_run: boolean) =>
    api("POST /api/projects/:project/reveal", { params, body: { batch: batch.value || undefined, dry_run } });
  const counting = useMutation({ mutationFn: () => run(true) });
  const change = useChange(() => run(false).finally(counting.reset));
  const planned = counting.data;
  const hasEffect = planned !== undefined && planned.pairs + planned.checks > 0;
  return (
    <Card
      title={TITLE}
      note="On each settled pair, those who chose otherwise get the decision in their own left and right, without its note. All labels on those pairs are closed."
    >
      <div className="flex flex-wrap items-end gap-3 px-4 pb-4">
        {batches.length > 0 && (
          <SelectField label="Settled pairs of" {...batch}>
            <option value="">The whole project</option>
            {batches.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </SelectField>
        )}
        <Button busy={counting.isPending} onClick={() => counting.mutate()}>
          Count and confirm…
        </Button>
        <p role="status" className="py-1.5">
          {planned ? !hasEffect && describeReveal(planned, false) : change.data && describeReveal(change.data, true)}
        </p>
        <Failed error={counting.error ?? change.error} />
      </div>
      {hasEffect && (
        <Confirm
          effect={describeReveal(planned, false)}
          change={change}
          onConfirm={() => change.mutate()}
          onClose={counting.reset}
        />
      )}
    </Card>
  );
}
