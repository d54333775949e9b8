import { MessageSquare } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { PairFeedback } from "../../../shared/api/feedback.ts";
import type { LabelView, PairDetail } from "../../../shared/api/pairs.ts";
import { sideIn, toPanes } from "../../../shared/orientation.ts";
import { WorkView } from "../../content/work-view.tsx";
import { api } from "../../lib/api.ts";
import { useChange, useProjectParams } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { MessageForm } from "../../ui/message-form.tsx";
import { Badge } from "../../ui/page.tsx";
import { BLIND_HINT, sideTitles } from "./sides.ts";

interface OfLabel {
  pair: PairDetail;
  label: LabelView;
}

function NoteDialog({ pair, label, onClose }: OfLabel & { onClose(): void }): ReactNode {
  const params = { ...useProjectParams().params, id: label.id };
  const sending = useChange((text: string) =>
    api("POST /api/projects/:project/labels/:id/note", { params, body: { text } }),
  );
  const { prompt, response_a: a, response_b: b } = pair;
  const shown = label.shown ?? "ab";
  const work = useMemo(() => ({ prompt, ...toPanes({ a, b }, shown) }), [prompt, a, b, shown]);
  return (
    <Dialog wide title={`Note to ${label.annotator}, who saw it like this`} onClose={onClose}>
      <div className="mb-3 flex h-[48vh] flex-col">
        <WorkView work={work} titles={sideTitles(sideIn("left", shown))} />
      </div>
      {label.rationale && (
        <p className="mb-3 line-clamp-2">
          <b className="font-medium">{label.annotator} wrote:</b> <bdi>{label.rationale}</bdi>
        </p>
      )}
      <MessageForm
        subject={`label ${label.id}`}
        label="Your note"
        hint={`${BLIND_HINT} If they revise the label after reading it, agreement keeps their earlier answer.`}
        action="Send"
        send={(text) => sending.mutateAsync(text).then(onClose)}
      />
    </Dialog>
  );
}

/** What a label's author has asked and been told, and the way to send them a note. */
export function LabelMessages({ pair, label, feedback }: OfLabel & { feedback: PairFeedback | undefined }): ReactNode {
  const [isWriting, setWriting] = useState(false);
  const own = feedback?.labels.find(({ id }) => id === label.id);
  if (!own?.takes_notes) return null;
  return (
    <div className="flex flex-col gap-1.5 border-t pt-2 text-xs">
      {own.messages.map(({ kind, question, text, author, read }, place) => (
        <p key={place} className="whitespace-pre-wrap">
          {question && (
            <span className="block">
              <b className="font-medium">Asked:</b> <bdi>{question}</bdi>
            </span>
          )}
          <b className="font-medium">{kind === "decision" ? "Told of the difference. " : author && `${author}: `}</b>
          {text && <bdi className="mr-1">{text}</bdi>}
          <span className="text-muted">({read ? "read" : question && !text ? "no answer yet" : "not read yet"})</span>
        </p>
      ))}
      <div className="flex items-center justify-between gap-2">
        <Button size="small" variant="quiet" className="-ml-2" onClick={() => setWriting(true)}>
          <MessageSquare size={13} aria-hidden />
          Send a note
        </Button>
        {own.closed && <Badge>Closed</Badge>}
      </div>
      {isWriting && (
        <div className="text-sm">
          <NoteDialog pair={pair} label={label} onClose={() => setWriting(false)} />
        </div>
      )}
    </div>
  );
}
