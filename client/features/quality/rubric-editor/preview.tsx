// The annotator's own screen, on a pair that is only read: nothing is leased, and no answer leaves this file.
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { ShownContent, ShownMedia } from "../../../../shared/api/endpoint.ts";
import type { Assignment } from "../../../../shared/api/labelling.ts";
import type { PairDetail } from "../../../../shared/api/pairs.ts";
import type { ProjectDetail } from "../../../../shared/api/projects.ts";
import { blinded } from "../../../../shared/blind.ts";
import type { Rubric } from "../../../../shared/rubric.ts";
import { api } from "../../../lib/api.ts";
import { Button, Key } from "../../../ui/button.tsx";
import { Loading } from "../../../ui/page.tsx";
import { useShortcuts } from "../../../ui/shortcuts.ts";
import { loadInOrder } from "../../queue/media-loader.ts";
import { type PairQueue, WorkingPair } from "../../queue/pair-screen.tsx";
import type { Panel } from "../../queue/side-panel.tsx";

type Shown = Pick<PairDetail, "number" | "prompt" | "reference" | "response_a" | "response_b">;

const said = (text: string): ShownContent => [{ type: "text", text }];
const STAND_IN: Shown = {
  number: 0,
  prompt: said("The prompt appears here. Once you have imported pairs, the preview shows one of them."),
  reference: said("The reference answer appears here."),
  response_a: said("One response appears here."),
  response_b: said("The other response appears here."),
};

const nothing = (): undefined => undefined;
const NO_QUEUE: PairQueue = {
  drafts: { read: nothing, save: nothing, watch: () => nothing },
  answerInPlace: nothing,
  dismiss: nothing,
};

/** For the default, a pair of a task that has no rubric of its own, if there is such a task. */
async function firstPair({ name: project, tasks, rubrics }: ProjectDetail, task: string | null): Promise<Shown> {
  const query = { task: task ?? tasks.find((each) => !rubrics.some((rubric) => rubric.task === each)) };
  const { pairs } = await api("GET /api/projects/:project/pairs", { params: { project }, query });
  const number = pairs.find(({ missing_media, reported }) => !missing_media && !reported)?.number;
  return number === undefined
    ? STAND_IN
    : api("GET /api/projects/:project/pairs/:number", { params: { project, number } });
}

interface PreviewProps {
  project: ProjectDetail;
  task: string | null;
  rubric: Rubric;
  panel: Panel | null;
  setPanel(panel: Panel | null): void;
}

export function Preview({ project, task, rubric, panel, setPanel }: PreviewProps): ReactNode {
  const found = useQuery({
    queryKey: ["rubric preview", project.name, task],
    queryFn: () => firstPair(project, task),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const pair = found.isError ? STAND_IN : found.data;
  const [{ show_reasoning, show_reference }, { scale }] = [rubric, project];
  const assignment = useMemo((): Assignment | undefined => {
    if (!pair) return;
    const shown = (content: ShownContent) => blinded<ShownMedia>(content, { show_reasoning }) as ShownContent;
    return {
      id: `preview-${pair.number}-${show_reasoning}-${show_reference}`,
      prompt: shown(pair.prompt),
      left: shown(pair.response_a),
      right: shown(pair.response_b),
      reference: show_reference && pair.reference ? shown(pair.reference) : undefined,
      scale,
      rubric_id: 0,
    };
  }, [pair, show_reasoning, show_reference, scale]);
  useEffect(() => assignment && loadInOrder([assignment]), [assignment]);

  // The keys act only from a click or the focus in the preview until one elsewhere. The trial answer is then dropped,
  // since the rubric may change under it.
  const root = useRef<HTMLElement>(null);
  const [isTried, setTried] = useState(false);
  const [round, setRound] = useState(0);
  const [note, setNote] = useState("");
  useEffect(() => {
    const follow = ({ target }: Event): void => {
      const isInside = root.current?.contains(target as Node) ?? false;
      if (isInside === isTried) return;
      setTried(isInside);
      setNote("");
      if (!isInside) setRound((count) => count + 1);
    };
    const listening = new AbortController();
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, follow, { signal: listening.signal });
    return () => listening.abort();
  }, [isTried]);
  const toggle = (name: Panel): void => setPanel(panel === name ? null : name);
  useShortcuts(isTried ? { g: () => toggle("guide"), p: () => setPanel(panel ? null : "scores") } : {});

  return (
    <section
      ref={root}
      aria-label="Preview"
      className="flex min-h-0 min-w-0 flex-col max-lg:h-dvh max-lg:min-h-160 max-lg:border-t"
    >
      <div className="flex min-h-10 shrink-0 flex-wrap items-center gap-x-2 px-3 pt-1">
        <h2 className="font-semibold max-sm:grow">Preview</h2>
        <p role="status" className="text-muted max-sm:order-last max-sm:w-full sm:flex-1">
          {note ||
            (isTried
              ? "The annotator's keys work now. Nothing is stored."
              : "What annotators will see. Click in it to try it.")}
        </p>
        <Button variant="quiet" size="small" aria-pressed={panel === "scores"} onClick={() => toggle("scores")}>
          Scores <Key>C</Key>
        </Button>
        <Button variant="quiet" size="small" aria-pressed={panel === "guide"} onClick={() => toggle("guide")}>
          Guidance <Key>G</Key>
        </Button>
      </div>
      {/* Containment keeps what the screen fixes to the window inside the preview. */}
      <div className="flex min-h-0 flex-1 flex-col contain-layout">
        {assignment ? (
          <WorkingPair
            key={`${assignment.id} ${round}`}
            {...{ assignment, rubric, panel, setPanel }}
            queue={NO_QUEUE}
            history={null}
            ignoresKeys={!isTried}
            onAction={({ kind }) => {
              setNote(kind === "label" ? "That answer is complete. It was not stored." : "Nothing was stored.");
              setRound(round + 1);
            }}
          />
        ) : (
          <Loading />
        )}
      </div>
    </section>
  );
}
