import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { MAX_MESSAGE_LENGTH } from "../../shared/limits.ts";
import { Button, Key } from "./button.tsx";
import { Failed, onSubmitted, TextArea } from "./form.tsx";
import { nameOf } from "./key-names.ts";
import { MOD } from "./shortcuts.ts";

/** What was typed and not sent, so that closing a dialog or turning to another question loses nothing. */
const unsent = new Map<string, string>();

interface MessageFormProps {
  /** Names what the message is about. */
  subject: string;
  label: string;
  hint: ReactNode;
  action: string;
  send(text: string): Promise<unknown>;
}

export function MessageForm({ subject, label, hint, action, send }: MessageFormProps): ReactNode {
  const [text, setText] = useState(unsent.get(subject) ?? "");
  const sending = useMutation({ mutationFn: send, onSuccess: () => unsent.delete(subject) });
  const submit = (): void => {
    if (text.trim() && !sending.isPending) sending.mutate(text);
  };
  return (
    <form className="flex flex-col gap-2" onSubmit={onSubmitted(submit)}>
      <TextArea
        {...{ label, hint }}
        dir="auto"
        rows={2}
        maxLength={MAX_MESSAGE_LENGTH}
        data-autofocus
        value={text}
        onChange={({ target }) => {
          unsent.set(subject, target.value);
          setText(target.value);
        }}
        onKeyDown={(event) => {
          if (nameOf(event) !== "Mod+Enter") return;
          event.preventDefault();
          if (!event.repeat) submit();
        }}
      />
      <Failed error={sending.error} />
      <Button type="submit" variant="primary" className="self-start" busy={sending.isPending} disabled={!text.trim()}>
        {action} <Key>{MOD}+Enter</Key>
      </Button>
    </form>
  );
}
