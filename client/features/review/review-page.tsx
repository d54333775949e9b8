import { BookOpen, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { formatCount } from "../../../shared/wording/numbers.ts";
import { useProjectParams, useUser } from "../../lib/queries.ts";
import { useStore } from "../../lib/store.ts";
import { ErrorPage } from "../../ui/error-page.tsx";
import { Loading } from "../../ui/page.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { unlessTypingWord } from "../queue/early-words.ts";
import { KeysDialog } from "../queue/keys-dialog.tsx";
import { useFetchedAhead } from "../queue/use-fetched-ahead.ts";
import { BarButton, WorkBar } from "../queue/work-bar.tsx";
import { Desk } from "./desk.ts";
import { EmptyReview } from "./empty-review.tsx";
import { ReviewNotices } from "./review-notices.tsx";
import { ReviewScreen } from "./review-screen.tsx";
import { CHOICES, describeLeft, REVIEW_KEYS } from "./wording.ts";

export function ReviewPage(): ReactNode {
  const project = useProjectParams().params.project.toLowerCase();
  const user = useUser();
  const [desk] = useState(() => new Desk(user.id, project));
  useEffect(() => desk.start(), [desk]);
  const { items, reply, undoable, error } = useStore(desk);
  const [item] = error ? [] : items;
  const rubric = useFetchedAhead(project, items);
  const [showsGuide, setShowsGuide] = useState(false);
  const [showsKeys, setShowsKeys] = useState(false);
  // The guidance hides the labels, so each item starts without it.
  const [guided, setGuided] = useState(item?.id);
  if (guided !== item?.id) {
    setGuided(item?.id);
    setShowsGuide(false);
  }

  const undo = (): void => desk.undo();
  // On an item, U waits to see whether it begins a word. `ReviewScreen` does that watching.
  useShortcuts({ "?": () => setShowsKeys(true), u: undoable !== null && (item ? unlessTypingWord(undo) : undo) });

  const left = reply && describeLeft(reply.left);
  const progress = [reply && `${formatCount(reply.reviewed)} reviewed`, left && `${left} left`];
  return (
    <div className="flex h-dvh min-h-120 flex-col">
      <WorkBar verb="Review" project={project} progress={progress} onKeys={() => setShowsKeys(true)}>
        <span role="status" className="truncate text-muted text-xs max-lg:sr-only">
          {undoable && (CHOICES.find(({ action }) => action === undoable.action)?.done ?? "You skipped the last item.")}
        </span>
        {undoable && <BarButton icon={Undo2} label="Undo" shortcut="U" onClick={undo} />}
        {item && (
          <BarButton
            icon={BookOpen}
            label="Guidance"
            shortcut="G"
            aria-pressed={showsGuide}
            onClick={() => setShowsGuide(!showsGuide)}
          />
        )}
      </WorkBar>
      <ReviewNotices desk={desk} />
      <main className="flex min-h-0 flex-1 flex-col">
        {error ? (
          <ErrorPage error={error} />
        ) : !item ? (
          <EmptyReview desk={desk} />
        ) : rubric ? (
          <ReviewScreen key={`${item.id} ${item.version}`} {...{ desk, item, rubric, showsGuide, setShowsGuide }} />
        ) : (
          <Loading />
        )}
      </main>
      {showsKeys && <KeysDialog groups={REVIEW_KEYS} onClose={() => setShowsKeys(false)} />}
    </div>
  );
}
