import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { Selection } from "../../../shared/api/batches.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { api } from "../../lib/api.ts";
import { useChange, useProjectParams } from "../../lib/queries.ts";
import { BatchField } from "../../ui/batch-field.tsx";
import { Button, buttonStyle } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Failed, onSubmitted } from "../../ui/form.tsx";

function MoveDialog({ selection, onClose }: { selection: Selection; onClose(): void }): ReactNode {
  const here = useProjectParams();
  const move = useChange((name: string) =>
    api("POST /api/projects/:project/batches", { ...here, body: { name, selection } }),
  );
  const pairs = plural(selection.count, "pair");
  return (
    <Dialog title="Put in a batch" onClose={onClose}>
      {move.data ? (
        <div className="flex flex-col gap-4">
          <p role="status" className="wrap-anywhere">
            {move.data.added > 0
              ? `${plural(move.data.added, "pair")} joined ${move.data.name}${move.data.held ? ", which is held" : ""}.`
              : `They were all in ${move.data.name} already.`}
          </p>
          <div className="flex gap-2">
            <Button variant="primary" autoFocus onClick={onClose}>
              Done
            </Button>
            <Link
              to="/projects/$project/batches"
              {...here}
              search={{ edit: { name: move.data.name } }}
              className={buttonStyle()}
            >
              Edit the batch
            </Link>
          </div>
        </div>
      ) : (
        <form className="flex flex-col gap-4" onSubmit={onSubmitted((field) => move.mutate(field("name")))}>
          <p>
            Every pair that matches the filters moves, on all pages. It keeps its labels, and leaves any other batch.
          </p>
          <BatchField name="name" required pattern=".*\S.*" data-autofocus hint="Choose one, or name a new one." />
          <Failed error={move.error} />
          <Button
            type="submit"
            variant="primary"
            className="self-start"
            busy={move.isPending}
            disabled={!selection.count}
          >
            {`Move ${pairs}`}
          </Button>
        </form>
      )}
    </Dialog>
  );
}

/** `isStale` while the count on screen is still that of an earlier filter. */
export function PutInBatch({ selection, isStale }: { selection: Selection; isStale: boolean }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button disabled={isStale || selection.count === 0} onClick={() => setIsOpen(true)}>
        Put in a batch
      </Button>
      {isOpen && <MoveDialog selection={selection} onClose={() => setIsOpen(false)} />}
    </>
  );
}
