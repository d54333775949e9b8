import { useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { StudyList } from "../../../shared/api/studies.ts";
import type { StudyKind } from "../../../shared/stats/study/design.ts";
import { studyHeadline } from "../../../shared/wording/studies.ts";
import { numeral, oneOf, text, useAddress, useAddressField } from "../../lib/address.ts";
import { api } from "../../lib/api.ts";
import { useApi, useChange, useProjectParams } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { DropdownField } from "../../ui/dropdown.tsx";
import { Failed, onSubmitted, TextField } from "../../ui/form.tsx";
import { Notice } from "../../ui/page.tsx";
import { StudyLink } from "../../ui/study-link.tsx";
import { CapField, capOf, Plan, START, usePlan } from "./plan.tsx";
import { asking, defaultName, isSameQuestion, isTaken, MARGINS, marginInWords, namesFor } from "./questions.ts";

/** Two different names. Choosing on one side what the other has swaps them. */
function useTwo(names: string[]): [two: string[], choose: (side: number, name: string) => void] {
  const [chosenFirst, setFirst] = useAddress("first", "", oneOf(names));
  const [chosenSecond, setSecond] = useAddress("second", "", oneOf(names));
  const anyBut = (other: string): string => names.find((name) => name !== other) ?? "";
  const first = chosenFirst || anyBut(chosenSecond);
  const two = [first, chosenSecond && chosenSecond !== first ? chosenSecond : anyBut(first)];
  const choose = (side: number, name: string): void => {
    const [nextFirst = "", nextSecond = ""] = two.includes(name) ? two.toReversed() : two.with(side, name);
    setFirst(nextFirst);
    setSecond(nextSecond);
  };
  return [two, choose];
}

export function StudyForm({ kind, list }: { kind: StudyKind; list: StudyList }): ReactNode {
  const here = useProjectParams();
  const navigate = useNavigate();
  const names = namesFor(kind, list);
  const [two, choose] = useTwo(names);
  const [margin, setMargin] = useAddress("margin", kind === "rank" ? 0.1 : 0.05, oneOf(MARGINS));
  const cap = useAddressField("cap", "", numeral);
  const typedName = useAddressField("name", "", text);

  const question = { kind, compared: kind === "rank" ? names : two };
  const taken = [...useApi("GET /api/projects/:project", here).batches, ...list.studies.map(({ name }) => name)];
  const suggested = defaultName(question, taken);
  const name = typedName.value.trim() || suggested;
  const asked = { ...asking(question), margin, max_labels: capOf(cap.value) };
  // Under the suggested name, so that typing another does not plan again for each letter.
  const planned = usePlan({ ...asked, name: suggested });
  const start = useChange(async () => {
    const { pathname } = location;
    const study = await api(START, { ...here, body: { ...asked, name, only_new: true } });
    // A large draw takes some seconds, and the lead may have moved on.
    if (location.pathname !== pathname) return;
    // The draft's place in the history is given up, so that Back does not offer to start the study again.
    await navigate({ to: "/projects/$project/study", ...here, search: { name: study.name }, replace: true });
  });
  // The list may come to show the very study that is being started.
  const earlier = !start.isPending && list.studies.find((study) => !study.ended && isSameQuestion(study, question));
  const clash =
    !start.isPending && isTaken(name, taken)
      ? new Error(`A batch or study is called ${name}. Give another name.`)
      : null;
  const canStart = planned.isCurrent && !clash && !start.isPending;

  return (
    <form
      aria-label="New study"
      className="card grid gap-x-8 gap-y-4 p-4 md:grid-cols-2 md:grid-rows-[auto_1fr]"
      onSubmit={onSubmitted(() => canStart && start.mutate())}
    >
      <div className="grid min-w-0 content-start gap-4 sm:grid-cols-2">
        {kind !== "rank" &&
          [kind === "models" ? "Model" : "Judge", "Compared with"].map((label, side) => (
            <DropdownField
              key={label}
              label={label}
              options={names}
              value={two[side]}
              onChange={({ target }) => choose(side, target.value)}
            />
          ))}
        <div className="sm:col-span-2">
          <DropdownField
            label="Smallest difference that matters"
            hint="This is the study's margin. A smaller one takes many more labels."
            options={MARGINS.map((each) => [each, marginInWords(kind, each)])}
            value={margin}
            onChange={({ target }) => setMargin(Number(target.value))}
          />
        </div>
        <CapField {...cap} />
        <TextField label="Name" placeholder={suggested} maxLength={80} autoComplete="off" {...typedName} />
      </div>
      <div className="flex min-w-0 flex-col gap-3 md:row-span-2 md:border-l md:pl-8">
        {earlier && (
          <Notice>
            The study <StudyLink name={earlier.name} /> asks this already. {studyHeadline(earlier)}.
          </Notice>
        )}
        <Plan {...planned} />
      </div>
      <div className="flex min-w-0 flex-col items-start gap-3">
        <Failed error={clash ?? start.error} />
        <Button type="submit" variant="primary" disabled={!canStart} busy={start.isPending}>
          Start the study
        </Button>
      </div>
    </form>
  );
}
