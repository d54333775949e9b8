import { type ReactNode, useMemo } from "react";
import type { ShownContent } from "../../shared/api/endpoint.ts";
import type { Pane } from "../../shared/orientation.ts";
import { useShortcuts } from "../ui/shortcuts.ts";
import type { Shown } from "./arrange.ts";
import { Comparison } from "./comparison.tsx";
import { usePaneViewer } from "./pane-viewer.ts";
import { PromptCard } from "./prompt-card.tsx";
import { Transport } from "./recording.tsx";
import { ResponsePane } from "./response-pane.tsx";
import { useViewer } from "./viewer.ts";
import { ViewerTools } from "./viewer-tools.tsx";

type Several = Pick<Shown, "prompt" | "reference"> & { responses: ShownContent[] };
type Titles = Record<Pane, string>;

const NO_SPOTS = { left: [], right: [] };
const MOST_COLUMNS = 3;

function PairView({ work, titles }: { work: Shown; titles: Titles }): ReactNode {
  const viewer = useViewer(work);
  useShortcuts(viewer.shortcuts);
  return <Comparison viewer={viewer} titles={titles} spots={NO_SPOTS} />;
}

function SeveralView({ work }: { work: Several }): ReactNode {
  const { shown, panes } = useMemo(() => {
    const numbered = Object.fromEntries(work.responses.map((content, index) => [index + 1, content]));
    return { shown: { ...numbered, prompt: work.prompt, reference: work.reference }, panes: Object.keys(numbered) };
  }, [work]);
  const viewer = usePaneViewer(shown as Shown<string>, panes);
  useShortcuts(viewer.shortcuts);
  const columns = panes.length === 4 ? 2 : Math.min(panes.length, MOST_COLUMNS);
  return (
    <div
      ref={viewer.root}
      className={`flex min-h-0 min-w-0 flex-1 flex-col gap-2 ${viewer.fullScreen ? "fixed inset-0 z-20 bg-page p-2" : ""}`}
    >
      <PromptCard viewer={viewer} tools={<ViewerTools viewer={viewer} />} />
      <div
        className="grid min-h-0 flex-1 auto-rows-[minmax(0,1fr)] gap-2"
        style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
      >
        {panes.map((pane) => (
          <ResponsePane key={pane} pane={pane} title={`Response ${pane}`} viewer={viewer} />
        ))}
      </div>
      {viewer.hasRecordings && <Transport viewer={viewer} />}
    </div>
  );
}

/** A pair, a ranking or a grade in the order in which an annotator saw it, only to look at. */
export function WorkView({ work, titles }: { work: Shown | Several; titles?: Titles }): ReactNode {
  return "responses" in work ? (
    <SeveralView work={work} />
  ) : (
    <PairView work={work} titles={titles ?? { left: "Left", right: "Right" }} />
  );
}
