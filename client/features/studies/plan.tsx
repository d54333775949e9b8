import type { ComponentProps, ReactNode } from "react";
import type { StudyPlan } from "../../../shared/api/studies.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { aboutCount, aboutHours, describePlan } from "../../../shared/wording/studies.ts";
import type { Request } from "../../lib/api.ts";
import { useLatest, useProjectParams } from "../../lib/queries.ts";
import { Failed, TextField } from "../../ui/form.tsx";
import { Notes } from "./notes.tsx";

export const START = "POST /api/projects/:project/studies";
export type Asked = NonNullable<Request<typeof START>["body"]>;

export const MOST_LABELS = 1_000_000;

export function CapField(field: Omit<ComponentProps<typeof TextField>, "label">): ReactNode {
  return (
    <TextField
      label="Most labels"
      hint="The study stops there, even without an answer."
      placeholder="No limit"
      type="number"
      min={1}
      max={MOST_LABELS}
      {...field}
    />
  );
}

export const capOf = (text: string): number | undefined => (text === "" ? undefined : Number(text));

export interface Planned {
  /** The last plan stays while the next one is worked out. */
  plan: StudyPlan | undefined;
  /** The plan is of what the form now asks, so that starting does what the lead has read. */
  isCurrent: boolean;
  error: Error | null;
}

export function usePlan(asked: Asked): Planned {
  const cap = asked.max_labels ?? 1;
  const isValid = Number.isInteger(cap) && cap >= 1 && cap <= MOST_LABELS;
  const { data, error, isPlaceholderData } = useLatest(
    START,
    { ...useProjectParams(), body: { ...asked, dry_run: true } },
    isValid,
  );
  const mistake = isValid ? error : new Error("“Most labels” is a whole number from 1 to 1,000,000.");
  const plan = mistake ? undefined : data;
  return { plan, isCurrent: plan !== undefined && !isPlaceholderData, error: mistake };
}

function costOf({ labels, hours, enough_pairs, at_most }: StudyPlan): string {
  if (labels === 0) return "Your labels already answer this";
  if (at_most.labels === 0) return "Your labels do not answer this";
  return enough_pairs
    ? `About ${plural(aboutCount(labels), "label")}, ${aboutHours(hours)} of work`
    : `At most ${plural(at_most.labels, "label")}, ${aboutHours(at_most.hours)} of work`;
}

export function Plan({ plan, isCurrent, error }: Planned): ReactNode {
  return (
    <section aria-label="Plan" aria-live="polite" aria-busy={!isCurrent && !error} className="group min-w-0">
      <Failed error={error} />
      {!plan && !error && <p className="text-muted">Working out the plan…</p>}
      {plan && (
        <div className="flex flex-col gap-2 transition-opacity delay-100 group-aria-busy:opacity-60">
          <p className="font-semibold text-base">{costOf(plan)}</p>
          <ul className="wrap-anywhere flex list-disc flex-col gap-1 pl-4 text-muted">
            {describePlan(plan).map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
          <Notes notes={plan.notes} />
        </div>
      )}
    </section>
  );
}
