import type { ReactNode } from "react";
import type { Work } from "../../../../shared/api/labelling.ts";
import { api } from "../../../lib/api.ts";
import { Dialog } from "../../../ui/dialog.tsx";
import { MessageForm } from "../../../ui/message-form.tsx";
import { TIMEOUT_MS } from "../outbox.ts";
import { nounOf } from "../work.ts";

interface AskDialogProps {
  work: Work;
  userId: number;
  onSent(): void;
  onClose(): void;
}

export function AskDialog({ work, userId, onSent, onClose }: AskDialogProps): ReactNode {
  const send = async (text: string): Promise<void> => {
    await api("POST /api/assignments/:assignment/question", {
      params: { assignment: work.id },
      body: { text },
      asUser: userId,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    onSent();
    onClose();
  };
  return (
    <Dialog title={`Ask about this ${nounOf(work)}`} onClose={onClose}>
      <MessageForm
        subject={work.id}
        label="Your question"
        hint="A lead or a reviewer sees it with your screen. You need not wait: answer as best you can, or skip. The reply comes to Messages."
        action="Ask"
        send={send}
      />
    </Dialog>
  );
}
