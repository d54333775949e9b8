import {
  BookOpen,
  History as HistoryIcon,
  Inbox,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
} from "lucide-react";
import type { ReactNode } from "react";
import type { History } from "../../../shared/api/labelling.ts";
import { formatCount } from "../../../shared/wording/numbers.ts";
import { useStore } from "../../lib/store.ts";
import { duration } from "../../ui/amounts.tsx";
import { IconButton } from "../../ui/button.tsx";
import type { Queue } from "./queue.ts";
import type { Panel } from "./side-panel.tsx";
import { BarButton, WorkBar } from "./work-bar.tsx";

const PANEL_BUTTONS: [Panel, string, string, LucideIcon][] = [
  ["scores", "Scores", "C", ListChecks],
  ["guide", "Guidance", "G", BookOpen],
  ["history", "History", "H", HistoryIcon],
];

interface TopBarProps {
  queue: Queue;
  history: History | undefined;
  panel: Panel | null;
  /** The panels that have something to show. */
  panels: Panel[];
  onPanel(panel: Panel): void;
  onKeys(): void;
  /** Absent while no work is on screen. */
  onAsk: (() => void) | undefined;
  onInbox(): void;
  /** The state of things, shown before the buttons. */
  children: ReactNode;
}

export function TopBar(props: TopBarProps): ReactNode {
  const { queue, history, panel, panels, onPanel, onKeys, onAsk, onInbox, children } = props;
  const { reply } = useStore(queue);
  const { items } = useStore(queue.outbox);
  const unsent = items.filter(
    ({ project, action, refusal }) => project === queue.project && "body" in action && !refusal,
  );
  const isRevision = (id: string): boolean =>
    queue.recent.wasDelivered(id) || (history?.labels.some((label) => label.id === id) ?? false);
  const pending = new Set(unsent.map(({ assignment }) => assignment).filter((id) => !isRevision(id))).size;
  const labelled = (reply?.labelled ?? 0) + pending;
  // A crowd worker's cap does not count the practice and the test.
  const toCap = reply?.quota && reply.quota.left - (reply.qualified === false ? 0 : pending);
  const progress = [
    reply && `${formatCount(labelled)} labelled`,
    toCap !== undefined
      ? toCap > 0 && `up to ${formatCount(toCap)} left`
      : history &&
        (history.left_is_rough && history.left > 0
          ? `up to ${formatCount(history.left)} left`
          : `${formatCount(Math.max(0, history.left + history.labelled - labelled))} left`),
    history?.median_seconds != null && `${duration(history.median_seconds)} each`,
  ];

  return (
    <WorkBar verb="Label" project={queue.project} progress={progress} onKeys={onKeys}>
      {children}
      {PANEL_BUTTONS.filter(([name]) => panels.includes(name)).map(([name, label, key, icon]) => (
        <BarButton
          key={name}
          icon={icon}
          label={label}
          shortcut={key}
          aria-pressed={panel === name}
          onClick={() => onPanel(name)}
        />
      ))}
      {onAsk && <BarButton icon={MessageCircleQuestion} label="Ask" shortcut="V" onClick={onAsk} />}
      <IconButton icon={Inbox} label="Messages (Shift+V)" onClick={onInbox} />
    </WorkBar>
  );
}
