import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { KnownList } from "../../../shared/api/quality.ts";
import { groupBy } from "../../../shared/group.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { useApi, useProjectParams } from "../../lib/queries.ts";
import { buttonStyle } from "../../ui/button.tsx";
import { Checkbox, onSubmitted, SaveRow, TextField } from "../../ui/form.tsx";
import { Badge, Card, Empty, Page } from "../../ui/page.tsx";
import { PairLink, PairsLink } from "../../ui/pairs-link.tsx";
import { Table } from "../../ui/table.tsx";
import { SIDE_TONES, USE_NAMES } from "../pairs/stages.tsx";
import { useSettings } from "../projects/use-settings.ts";

/** People meet only the known pairs of their own tasks, so a task without any is not tested or checked at all. */
function ByTask({ tasks, pairs }: { tasks: string[]; pairs: KnownList["pairs"] }): ReactNode {
  const byTask = groupBy(pairs, ({ task }) => task);
  const rows = [...tasks, ...(byTask.has(null) ? [null] : [])].map((task) => ({ task, known: byTask.get(task) ?? [] }));
  return (
    <Card title="By task" note="People qualify for each of their tasks, and meet the checks of those tasks only.">
      <Table
        rows={rows}
        columns={[
          {
            header: "Task",
            kind: "name",
            cell: ({ task, known }) => (
              <span className="flex flex-wrap items-center gap-2">
                {task === null ? "No task" : <PairsLink task={task}>{task}</PairsLink>}
                {!known.some(({ use }) => use === "test") && <Badge>No test</Badge>}
              </span>
            ),
          },
          ...Object.entries(USE_NAMES).map(([name, header]) => ({
            header,
            kind: "number" as const,
            layout: "w-32",
            cell: ({ known }: (typeof rows)[number]) => known.filter(({ use }) => use === name).length,
          })),
        ]}
      />
    </Card>
  );
}

export function ChecksPage(): ReactNode {
  const { params } = useProjectParams();
  const { project, save, number, checkbox } = useSettings(
    "pass_mark",
    "check_share",
    "repeat_share",
    "qualify",
    "pause_on_checks",
  );
  const { pairs } = useApi("GET /api/projects/:project/known-answers", { params }, "live");
  const [practice = 0, test = 0, check = 0] = Object.keys(USE_NAMES).map(
    (name) => pairs.filter(({ use }) => use === name).length,
  );
  const percent = (name: "pass_mark" | "check_share" | "repeat_share", max: number) => ({
    ...number(name),
    min: 0,
    max,
    step: "any",
  });
  const findPairs = (
    <PairsLink
      set={project.has_labels ? "gold" : undefined}
      className={buttonStyle(pairs.length === 0 ? "primary" : "plain")}
    >
      Choose pairs
    </PairsLink>
  );

  return (
    <Page
      name="Checks"
      headline={
        pairs.length === 0
          ? "No pair has a known answer yet"
          : `${plural(practice, "practice pair")}, ${plural(test, "test pair")} and ${plural(check, "hidden check")}`
      }
      detail='Open a pair whose answer is plain, and choose "Use as a known answer". Answers to these pairs measure annotators, and stay out of consensus and agreement.'
      actions={pairs.length > 0 && findPairs}
    >
      <Card title="Qualification and hidden checks">
        <form className="flex flex-col gap-4 px-4 pt-1 pb-4" onSubmit={onSubmitted(() => save.mutate())}>
          <div className="grid gap-4 sm:grid-cols-3">
            <TextField
              label="Pass mark, %"
              hint="The share of sides that must be right."
              {...percent("pass_mark", 100)}
            />
            <TextField
              label="Hidden checks, %"
              hint="Of pairs given out. Each person sees a check once."
              {...percent("check_share", 50)}
            />
            <TextField
              label="Swapped repeats, %"
              hint="One's own earlier pair, with the sides swapped."
              {...percent("repeat_share", 50)}
            />
            <Checkbox
              {...checkbox("qualify")}
              label="Require the qualification"
              hint={`Annotators practise, then take the test.${test === 0 ? " Without test pairs, everyone passes." : ""}`}
            />
            <Checkbox
              {...checkbox("pause_on_checks")}
              label="Pause those who fail the checks"
              hint="After three or more wrong, once chance is ruled out."
            />
          </div>
          <SaveRow change={save} />
        </form>
      </Card>
      {pairs.length > 0 && project.tasks.length > 1 && <ByTask tasks={project.tasks} pairs={pairs} />}
      {pairs.length === 0 ? (
        <Empty icon={ShieldCheck} title="Start from pairs that everyone agreed on" actions={findPairs} />
      ) : (
        <Card
          title="Pairs with a known answer"
          note="First answers only. If many people get one wrong, its answer may be at fault."
        >
          <Table
            className="min-w-3xl table-fixed"
            rows={pairs}
            columns={[
              {
                header: "Prompt",
                className: "truncate",
                cell: ({ number, id, excerpt }) => <PairLink number={number}>{excerpt || id}</PairLink>,
              },
              {
                header: "Use",
                layout: "w-60",
                cell: ({ use, reported }) => (
                  <>
                    {USE_NAMES[use]}{" "}
                    {reported && <Badge tone="danger">{use === "check" ? "Reported, on hold" : "Reported"}</Badge>}
                  </>
                ),
              },
              {
                header: "Answer",
                layout: "w-52",
                cell: ({ winner, against_gold }) => (
                  <>
                    <Badge tone={SIDE_TONES[winner]}>{winner === "tie" ? "Tie" : winner.toUpperCase()}</Badge>{" "}
                    {against_gold && <Badge tone="danger">Against its consensus</Badge>}
                  </>
                ),
              },
              {
                header: "Right",
                kind: "number",
                layout: "w-28",
                cell: ({ right, answers }) => (answers === 0 ? "–" : `${right} of ${answers}`),
              },
            ]}
          />
        </Card>
      )}
    </Page>
  );
}
