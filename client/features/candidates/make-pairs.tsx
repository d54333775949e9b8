import type { ReactNode } from "react";
import type { CandidateSummary, PairingOptions } from "../../../shared/api/candidates.ts";
import { nameKey } from "../../../shared/text.ts";
import { describeJoined } from "../../../shared/wording/batches.ts";
import { describePairing } from "../../../shared/wording/candidates.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import {
  keyOf,
  listOf,
  numeral,
  oneOf,
  text,
  useAddress,
  useAddressCheckbox,
  useAddressField,
} from "../../lib/address.ts";
import { api } from "../../lib/api.ts";
import { useApi, useChange, useLatest, useProjectParams } from "../../lib/queries.ts";
import { dateTime, Meter } from "../../ui/amounts.tsx";
import { BatchField } from "../../ui/batch-field.tsx";
import { Button } from "../../ui/button.tsx";
import { DropdownField } from "../../ui/dropdown.tsx";
import { Checkbox, Failed, TextField } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { Table } from "../../ui/table.tsx";

type Strategy = PairingOptions["strategy"];

const STRATEGIES: Record<Strategy, [name: string, meaning: string]> = {
  balanced: ["A balanced sample", "Every prompt, and every two models, about equally often."],
  all: ["All pairs", "Every two responses to a prompt."],
  reference: ["Against a reference model", "Each model meets the reference on every prompt."],
  within: ["Within one model", "A model's responses to the same prompt, against each other."],
  uncertain: [
    "Where the ranking is least certain",
    "Favours models that are close or have seldom met. Rankings correct for the draw.",
  ],
  reasoning: ["Sound against flawed reasoning", "Gold pairs from exact answers and three people's grades."],
};

export function MakePairs({ set, summary }: { set: string | undefined; summary: CandidateSummary }): ReactNode {
  const { prompts, undoable } = summary;
  const models = summary.models.flatMap(({ name }) => name ?? []);
  const { params } = useProjectParams();
  const strategyField = useAddressField("strategy", "balanced", keyOf(STRATEGIES));
  const strategy = strategyField.value;
  const reference = useAddressField("reference", models[0] ?? "", oneOf(models));
  const count = useAddressField("count", "", numeral);
  const [leftOut, setLeftOut] = useAddress("without", [], listOf(oneOf(models)));
  const balance = useAddressCheckbox("balance", true);
  const batch = useAddressField("batch", "", text);
  // Only an existing batch bears on the plan, so a new name is not planned again for each letter.
  const { batches } = useApi("GET /api/projects/:project", { params });
  const knownBatch = batches.find((name) => nameKey(name) === nameKey(batch.value.trim()));
  const takesCount = strategy === "balanced" || strategy === "uncertain";
  const options = {
    strategy,
    set,
    balance: balance.checked,
    reference: (strategy === "reference" && reference.value) || undefined,
    count: takesCount && count.value !== "" ? Number(count.value) : undefined,
    models: leftOut.length > 0 ? models.filter((name) => !leftOut.includes(name)) : undefined,
  };
  const mistake =
    (options.models?.length === 0 && "Choose at least one model.") ||
    (options.count !== undefined &&
      !(Number.isInteger(options.count) && options.count > 0) &&
      "The number of pairs is a whole number from 1 up.");
  const preview = useLatest(
    "POST /api/projects/:project/pairings",
    { params, body: { ...options, batch: knownBatch, dry_run: true } },
    !mistake,
  );
  const body = { ...options, batch: batch.value.trim() || undefined };
  const make = useChange(() => api("POST /api/projects/:project/pairings", { params, body }));
  const undo = useChange((id: number) =>
    api("DELETE /api/projects/:project/pairings/:id", { params: { ...params, id } }),
  );
  const plan = mistake ? undefined : preview.data;

  return (
    <Card
      title="Make pairs"
      note={`From ${set ? `the ${plural(prompts, "prompt")} of the set ${set}` : `all ${plural(prompts, "prompt")}`}. No pair is made twice. Pairing can be undone until its pairs are labelled or used.`}
    >
      <div className="flex flex-col gap-4 px-4 pt-1 pb-4">
        <div className="grid gap-4 sm:grid-cols-2">
          <DropdownField
            label="Which pairs"
            hint={STRATEGIES[strategy][1]}
            options={Object.entries(STRATEGIES).map(([value, [name]]) => [value, name])}
            {...strategyField}
          />
          {takesCount && (
            <TextField label="New pairs" type="number" min={1} placeholder="As many as prompts" {...count} />
          )}
          {strategy === "reference" && <DropdownField label="Reference model" options={models} {...reference} />}
          {strategy === "reasoning" && (
            <div className="sm:pt-7">
              <Checkbox label="As many responses with images as without" {...balance} />
            </div>
          )}
          <BatchField placeholder="None" hint="The new pairs join it. A new name makes a batch." {...batch} />
        </div>
        {models.length > 1 && (
          <fieldset className="min-w-0">
            <legend className="mb-1 font-medium">Models</legend>
            <div className="flex max-h-32 flex-wrap gap-x-5 overflow-y-auto">
              {models.map((name) => (
                <Checkbox
                  key={name}
                  label={name}
                  checked={!leftOut.includes(name)}
                  onChange={({ target }) =>
                    setLeftOut(target.checked ? leftOut.filter((each) => each !== name) : [...leftOut, name])
                  }
                />
              ))}
            </div>
          </fieldset>
        )}
        <Failed error={mistake ? new Error(mistake) : (preview.error ?? make.error ?? undo.error)} />
        {plan && (
          <p aria-live="polite" aria-busy={preview.isPlaceholderData}>
            {describePairing(plan)}
          </p>
        )}
        <div className="flex flex-wrap items-center gap-3">
          <Button
            variant="primary"
            disabled={!plan?.pairs || preview.isFetching}
            busy={make.isPending}
            onClick={() => {
              undo.reset();
              make.mutate();
            }}
          >
            {plan?.pairs ? `Make ${plural(plan.pairs, make.data ? "more pair" : "pair")}` : "Make pairs"}
          </Button>
          <span role="status" className="text-good">
            {make.data && `Made ${plural(make.data.pairs, "pair")}.`}
            {make.data?.batch && ` ${describeJoined(make.data.batch, false)}`}
            {undo.data && `Removed ${plural(undo.data.pairs, "pair")}.`}
          </span>
          {make.data && (
            <PairsLink batch={make.data.batch?.pairs ? make.data.batch.name : undefined}>See the pairs</PairsLink>
          )}
          {undoable && (
            <div className="flex items-center gap-3">
              {undoable.id !== make.data?.id && (
                <span className="text-muted">{`Latest: ${plural(undoable.pairs, "pair")}, made ${dateTime(undoable.at)}`}</span>
              )}
              <Button
                busy={undo.isPending}
                onClick={() => {
                  make.reset();
                  undo.mutate(undoable.id);
                }}
              >
                Undo
              </Button>
            </div>
          )}
        </div>
      </div>
      {plan && plan.matches.length > 0 && (
        <Table
          className="border-t"
          rows={plan.matches}
          columns={[
            {
              header: "Models",
              className: "wrap-anywhere min-w-40",
              cell: ({ models: [one, other] }) => (
                <>
                  {one ?? "unnamed"} <span className="text-muted">against</span> {other ?? "unnamed"}
                </>
              ),
            },
            { header: "New pairs", kind: "number", cell: ({ pairs }) => formatCount(pairs) },
            { layout: "w-1/3", cell: ({ pairs }) => <Meter share={pairs / (plan.matches[0]?.pairs ?? 1)} /> },
          ]}
        />
      )}
    </Card>
  );
}
