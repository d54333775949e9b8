import { type ReactNode, useEffect, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import type { Work } from "../../../shared/api/labelling.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import { useProjectParams, useUser } from "../../lib/queries.ts";
import { useStore } from "../../lib/store.ts";
import { usePreference } from "../../lib/stored.ts";
import { Badge, Loading } from "../../ui/page.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { unlessTypingWord } from "./early-words.ts";
import { EmptyQueue } from "./empty-queue.tsx";
import { focusField } from "./fields.ts";
import { useGuidance } from "./guidance/use-guidance.ts";
import { entriesOf, HistoryList, useHistory } from "./history.tsx";
import { Notices } from "./notices.tsx";
import { type Action, outboxOf } from "./outbox.ts";
import { Qualified, useNewlyQualified } from "./qualified.tsx";
import { Queue } from "./queue.ts";
import { SaveStatus } from "./save-status.tsx";
import { type Panel, SidePanel } from "./side-panel.tsx";
import { TopBar } from "./top-bar.tsx";
import { useFetchedAhead, useScript } from "./use-fetched-ahead.ts";
import { useRevision } from "./use-revision.ts";
import { isSlate } from "./work.ts";

/** A grade has its own instructions, and only pairs have scores. */
function panelsFor(work: Work | undefined): Panel[] {
  if (work && !isSlate(work)) return ["scores", "guide", "history"];
  return work?.kind === "ranking" ? ["guide", "history"] : ["history"];
}

/** Whether the scores panel is open is a stored preference. Guidance and history replace it until they are closed. */
function usePanel(project: string, rubric: Rubric | undefined): [Panel | null, (panel: Panel | null) => void] {
  const [wantsScores, setWantsScores] = usePreference<boolean | null>(`scores-panel:${project}`, null);
  const [temporaryPanel, setTemporaryPanel] = useState<Panel | null>(null);
  const needsScores =
    rubric !== undefined &&
    (rubric.notes === "required" ||
      Boolean(rubric.questions?.length) ||
      rubric.criteria.some(({ required }) => required));
  const setPanel = (panel: Panel | null): void => {
    if (panel === "scores" || (panel === null && temporaryPanel === null)) setWantsScores(panel !== null);
    setTemporaryPanel(panel === "scores" ? null : panel);
  };
  return [temporaryPanel ?? (rubric && (wantsScores ?? needsScores) ? "scores" : null), setPanel];
}

export function LabelPage(): ReactNode {
  const project = useProjectParams().params.project.toLowerCase();
  const user = useUser();
  const [queue] = useState(() => new Queue(outboxOf(user.id), project));
  useEffect(() => queue.start(), [queue]);
  const { queued, skipped, error } = useStore(queue);
  const revising = useRevision(queue);
  const revision = error ? null : revising.revision;
  const start = useNewlyQualified(queue);

  const assignments = useMemo(
    () => (error ? [] : revision ? [revision.assignment, ...queued] : queued),
    [error, revision, queued],
  );
  const [assignment] = assignments;
  const rubric = useFetchedAhead(project, assignments);
  const pairModule = useScript("pair", () => import("./pair-screen.tsx"), !assignments.every(isSlate));
  const slateModule = useScript("slate", () => import("./slates/slate-screen.tsx"), assignments.some(isSlate));
  const guidance = useGuidance(queue, queued);
  const gateModule = useScript("gate", () => import("./guidance/gate.tsx"), guidance.due !== undefined);
  const [showsInbox, setShowsInbox] = useState(false);
  const inboxModule = useScript("inbox", () => import("./inbox/inbox.tsx"), showsInbox);
  const [askingOn, setAskingOn] = useState<Work | null>(null);
  const askModule = useScript("ask", () => import("./inbox/ask-dialog.tsx"), askingOn !== null);
  const [askedOn, setAskedOn] = useState<Work | null>(null);
  const isGated = assignment !== undefined && !revision && !guidance.isClear;
  const slate = assignment && isSlate(assignment) ? assignment : undefined;
  const round = assignment && !isSlate(assignment) ? assignment.round : undefined;
  const panels = error || isGated || showsInbox ? [] : panelsFor(assignment);
  const [wantedPanel, setPanel] = usePanel(project, rubric);
  const panel = panels.find((name) => name === wantedPanel) ?? null;
  const history = useHistory(queue, panel === "history");
  const [showsKeys, setShowsKeys] = useState(false);
  const keysModule = useScript("keys", () => import("./work-keys.tsx"), showsKeys);

  const latestId = entriesOf(queue, history)[0]?.id;

  const togglePanel = (name: Panel): void => {
    flushSync(() => setPanel(panel === name ? null : name));
    if (name !== "scores") focusField(name);
  };
  const passed = !round && !revision && !error ? start : undefined;
  const mayAsk = !isGated && !showsInbox && !passed && round?.kind !== "test";
  const ask = assignment && mayAsk ? () => setAskingOn(assignment) : undefined;
  const toggleInbox = (): void => setShowsInbox(!showsInbox);
  const reopen = (id: string): void => {
    setShowsInbox(false);
    void revising.open(id);
  };
  useShortcuts({
    "?": () => setShowsKeys(true),
    g: panels.includes("guide") && (() => togglePanel("guide")),
    h: !isGated && !showsInbox && (() => togglePanel("history")),
    p: !isGated && !showsInbox && (panel !== null || !slate) && (() => setPanel(panel ? null : "scores")),
    v: ask && unlessTypingWord(ask),
    "Shift+v": unlessTypingWord(toggleInbox),
    u:
      !revision &&
      !showsInbox &&
      unlessTypingWord(() => (skipped.length > 0 ? queue.undoSkip() : revising.open(latestId))),
  });

  const act = (shown: Work, action: Action): void => {
    queue.answer(shown, action);
    revising.close();
  };
  const historyList = (
    <HistoryList queue={queue} history={history} openId={revision?.assignment.id} onOpen={(id) => revising.open(id)} />
  );
  const screenKey = `${assignment?.id} ${revision !== null} ${revision?.saved?.id}`;
  const screenProps = assignment &&
    rubric && {
      ...{ queue, rubric, panel, setPanel },
      revision: revision ? { ...revision, cancel: revising.close } : undefined,
      history: historyList,
      onAction: (action: Action) => act(assignment, action),
    };

  return (
    <div className="flex h-dvh min-h-120 flex-col">
      <TopBar
        queue={queue}
        history={history}
        panel={panel}
        panels={panels}
        onPanel={togglePanel}
        onKeys={() => setShowsKeys(true)}
        onAsk={ask}
        onInbox={toggleInbox}
      >
        <span role="status" className="flex gap-2 empty:hidden">
          {askedOn && askedOn.id === assignment?.id && <Badge tone="good">Question sent</Badge>}
          {revising.error ? (
            <Badge tone="danger">{revising.error}</Badge>
          ) : (
            revision && <Badge tone="gold">Revising an earlier {slate?.kind ?? "label"}</Badge>
          )}
        </span>
        {round && (
          <Badge tone="gold">
            {round.kind === "practice" ? "Practice: the answer follows each pair" : "Test: the result comes at the end"}
          </Badge>
        )}
        <SaveStatus queue={queue} onReopen={(item) => reopen(item.assignment)} />
      </TopBar>
      {!error && !revision && !showsInbox && (
        <Notices
          queue={queue}
          latestId={latestId}
          unreadMessages={guidance.unreadMessages}
          onReopen={reopen}
          onInbox={toggleInbox}
        />
      )}
      <main className="flex min-h-0 flex-1 flex-col">
        {showsInbox ? (
          inboxModule ? (
            <inboxModule.Inbox queue={queue} onRead={guidance.refresh} onRevise={reopen} onClose={toggleInbox} />
          ) : (
            <Loading />
          )
        ) : passed ? (
          <Qualified onStart={passed} />
        ) : isGated ? (
          gateModule && guidance.due !== undefined ? (
            <gateModule.Gate queue={queue} state={guidance} due={guidance.due} />
          ) : (
            <Loading />
          )
        ) : screenProps && assignment && !isSlate(assignment) && pairModule ? (
          <pairModule.PairScreen key={`${screenKey} ${assignment.scale}`} {...screenProps} assignment={assignment} />
        ) : screenProps && slate && slateModule ? (
          <slateModule.SlateScreen key={screenKey} {...screenProps} assignment={slate} />
        ) : (
          <div className="flex min-h-0 flex-1 gap-2 p-2 max-lg:flex-col">
            {assignment ? <Loading /> : <EmptyQueue queue={queue} />}
            {panel === "history" && (
              <SidePanel panel={panel} onClose={() => setPanel(null)}>
                {historyList}
              </SidePanel>
            )}
          </div>
        )}
      </main>
      {askingOn && askingOn.id === assignment?.id && askModule && (
        <askModule.AskDialog
          work={askingOn}
          userId={user.id}
          onSent={() => setAskedOn(askingOn)}
          onClose={() => setAskingOn(null)}
        />
      )}
      {showsKeys && keysModule && <keysModule.WorkKeys kind={slate?.kind} onClose={() => setShowsKeys(false)} />}
    </div>
  );
}
