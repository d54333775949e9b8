import type { ReactNode } from "react";
import { LABEL_CLOSED } from "../../../shared/answer.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import type { OutboxItem } from "./outbox.ts";
import type { Queue } from "./queue.ts";

interface RefusedProps {
  queue: Queue;
  items: OutboxItem[];
  onReopen(item: OutboxItem): void;
  onClose(): void;
}

export function Refused({ items, queue: { outbox, project }, onReopen, onClose }: RefusedProps): ReactNode {
  const retry = ({ refusal: _, ...item }: OutboxItem): void => {
    outbox.save(item);
    void outbox.send();
  };
  return (
    <Dialog title="The server did not accept these" onClose={onClose}>
      <ul className="flex flex-col gap-3">
        {items.map((item) => (
          <li key={item.key} className="flex flex-col gap-2 border-t pt-3">
            <p className="font-medium text-danger">{item.refusal}</p>
            <p className="wrap-anywhere whitespace-pre-wrap text-muted">
              In {item.project}:{" "}
              {"body" in item.action ? item.action.body.rationale : item.action.kind === "report" && item.action.reason}
            </p>
            <div className="flex gap-2">
              {item.project === project && "body" in item.action && item.refusal !== LABEL_CLOSED && (
                <Button onClick={() => onReopen(item)}>Open and correct</Button>
              )}
              {item.refusal !== LABEL_CLOSED && <Button onClick={() => retry(item)}>Try again</Button>}
              <Button variant="danger" onClick={() => outbox.remove(item)}>
                Discard
              </Button>
            </div>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
