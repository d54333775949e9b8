import { type ReactNode, useState } from "react";
import { describeRating, SCALES } from "../../../shared/scales.ts";
import { byPane } from "../../content/arrange.ts";
import { Comparison } from "../../content/comparison.tsx";
import { RubricGuide } from "../../content/rubric-guide.tsx";
import { useViewer } from "../../content/viewer.ts";
import { useStore } from "../../lib/store.ts";
import { Button, Key } from "../../ui/button.tsx";
import { type Shortcuts, useShortcuts } from "../../ui/shortcuts.ts";
import { AnswerBar } from "./answer-bar.tsx";
import { BrokenWork } from "./broken-work.tsx";
import { firstUnscored } from "./criteria.tsx";
import { BLANK } from "./drafts.ts";
import { unlessTypingWord, useEarlyWords } from "./early-words.ts";
import { leaveField } from "./fields.ts";
import { loaderOf } from "./media-loader.ts";
import type { Action } from "./outbox.ts";
import { CiteDialog, ContradictionDialog } from "./pair-dialogs.tsx";
import { PracticeFeedback } from "./practice-feedback.tsx";
import type { Queue } from "./queue.ts";
import { BothBad, RatingScale } from "./rating-scale.tsx";
import { ReportDialog } from "./report-dialog.tsx";
import { firstOpenQuestion } from "./rubric-questions.tsx";
import { SavedAnswer } from "./saved-answer.tsx";
import { ScoresPanel } from "./scores-panel.tsx";
import type { ScreenProps } from "./screen-props.ts";
import { SidePanel } from "./side-panel.tsx";
import { StrayDigitsDialog } from "./stray-keys.tsx";
import { useAnswering } from "./use-answering.ts";
import { type DraftStore, useDraft } from "./use-draft.ts";
import { canSkip } from "./work.ts";

const TITLES = { left: "Left", right: "Right" };

export function PairScreen(props: ScreenProps): ReactNode {
  const { failure } = useStore(loaderOf(props.assignment));
  return failure ? <BrokenWork {...props} failure={failure} /> : <WorkingPair {...props} />;
}

export type PairQueue = Pick<Queue, "answerInPlace" | "dismiss"> & { drafts: DraftStore };

interface WorkingPairProps extends Omit<ScreenProps, "queue"> {
  queue: PairQueue;
  /** For the rubric editor's preview, while the keyboard belongs to the editor. */
  ignoresKeys?: boolean;
}

export function WorkingPair({
  queue,
  assignment,
  rubric,
  revision,
  panel,
  setPanel,
  history,
  onAction,
  ignoresKeys,
}: WorkingPairProps): ReactNode {
  const loader = loaderOf(assignment);
  const { loaded, total, attempt } = useStore(loader);
  const mediaReady = loaded === total;
  const viewer = useViewer(assignment);
  const draft = useDraft(queue.drafts, assignment, BLANK, revision);
  const [practised, setPractised] = useState<number | null>(null);
  const act = (action: Action): void => {
    if (action.kind === "label" && assignment.round?.answer && !revision) {
      queue.answerInPlace(assignment, action);
      leaveField();
      setPractised(action.body.rating);
    } else onAction(action);
  };
  const answering = useAnswering({
    assignment,
    rubric,
    draft,
    viewer,
    mediaReady,
    onAction: act,
    showScores: () => setPanel("scores"),
  });
  const { question, hint } = answering;
  const closeQuestion = (): void => answering.ask(null);
  const report = (): void => answering.ask({ kind: "report" });
  const skip = !revision && canSkip(assignment) ? answering.skip : undefined;

  useEarlyWords(draft, practised === null && !ignoresKeys ? () => answering.goTo("rationale") : undefined);
  const shortcuts: Shortcuts =
    practised !== null
      ? viewer.shortcuts
      : {
          ...viewer.shortcuts,
          ...Object.fromEntries(
            SCALES[assignment.scale].ratings.map((rating, place) => [place + 1, () => answering.rate(rating)]),
          ),
          "Mod+Enter": answering.submit,
          r: () => answering.goTo("rationale"),
          c: () => answering.goTo(firstUnscored(rubric, draft.latest()) ?? "notes.left"),
          n: () => answering.goTo("notes.left"),
          y:
            Boolean(rubric.questions?.length) &&
            (() => answering.goTo(firstOpenQuestion(rubric, draft.latest()) ?? "")),
          x: rubric.both_bad && unlessTypingWord(answering.toggleBothBad),
          e: answering.startCiting,
          b: unlessTypingWord(report),
          "Shift+s": skip && unlessTypingWord(skip),
          u: revision && unlessTypingWord(revision.cancel),
          Escape(event) {
            const inField = (event.target as Element).closest("[data-field]");
            leaveField();
            if (!inField && viewer.shortcuts.Escape) viewer.shortcuts.Escape(event);
          },
        };
  useShortcuts(ignoresKeys ? {} : shortcuts);

  const notice = hint ?? (!mediaReady && `Loading media, ${loaded} of ${total}`);
  return (
    <div data-assignment={assignment.id} className="flex min-h-0 flex-1 flex-col gap-2 p-2">
      <div className="relative flex min-h-0 flex-1 gap-2 max-lg:flex-col">
        <Comparison
          key={attempt}
          viewer={viewer}
          titles={TITLES}
          spots={byPane((pane) => draft.answer.evidence[pane].map(({ spot }) => spot))}
          citing
          onMediaError={(url) => loader.recheck(url)}
        />
        {panel && (
          <SidePanel panel={panel} onClose={() => setPanel(null)}>
            {panel === "scores" && (
              <ScoresPanel
                rubric={rubric}
                draft={draft}
                viewer={viewer}
                onCite={answering.startCiting}
                onScored={answering.goToNextGap}
              />
            )}
            {panel === "guide" && <RubricGuide rubric={rubric} />}
            {panel === "history" && history}
          </SidePanel>
        )}
        <div aria-live="polite" className="pointer-events-none absolute inset-x-0 bottom-2 z-30 flex justify-center">
          {notice && <p className="rounded-md bg-ink px-3 py-1.5 font-medium text-surface shadow-lg">{notice}</p>}
          {!notice && viewer.region && (
            <Button variant="primary" className="pointer-events-auto shadow-lg" onClick={answering.startCiting}>
              Cite this region <Key>E</Key>
            </Button>
          )}
        </div>
      </div>
      {assignment.round && practised !== null ? (
        <PracticeFeedback round={assignment.round} rating={practised} onNext={() => queue.dismiss(assignment)} />
      ) : (
        <>
          {revision && <SavedAnswer work={assignment} saved={revision.saved} draft={draft} />}
          <div className="flex gap-x-3 gap-y-1.5 max-lg:flex-col">
            <RatingScale
              scale={assignment.scale}
              rating={draft.answer.rating}
              disabled={!mediaReady}
              onRate={answering.rate}
            />
            {rubric.both_bad && (
              <BothBad isMarked={draft.answer.both_bad === true} onToggle={answering.toggleBothBad} />
            )}
          </div>
          <AnswerBar
            question='Why? Call them "left" and "right".'
            required={rubric.rationale === "required"}
            draft={draft}
            onCancel={revision?.cancel}
            onSubmit={answering.submit}
            onSkip={skip}
            onReport={report}
          />
        </>
      )}
      {question?.kind === "cite" && (
        <CiteDialog candidates={question.candidates} rubric={rubric} onCite={answering.cite} onClose={closeQuestion} />
      )}
      {question?.kind === "report" && (
        <ReportDialog noun="pair" onReport={(reason) => onAction({ kind: "report", reason })} onClose={closeQuestion} />
      )}
      {question?.kind === "stray" && (
        <StrayDigitsDialog
          stray={question.stray}
          noun="rating"
          correction={`Yes, rate it “${describeRating(assignment.scale, question.rating, ["Left", "Right"])}”`}
          onCorrect={() => {
            draft.change({ rating: question.rating, rationale: question.stray.rest });
            closeQuestion();
          }}
          onKeep={answering.submit}
          onClose={closeQuestion}
        />
      )}
      {question?.kind === "contradiction" && (
        <ContradictionDialog favoured={question.favoured} onKeep={answering.submit} onClose={closeQuestion} />
      )}
    </div>
  );
}
