import { ListOrdered } from "lucide-react";
import type { ReactNode } from "react";
import { describeBatches } from "../../../shared/wording/batches.ts";
import { type Parser, text, useAddress } from "../../lib/address.ts";
import { useApi, useProjectParams } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Empty, Notice, Page } from "../../ui/page.tsx";
import { PageButton } from "../../ui/page-button.tsx";
import { BatchDialog } from "./batch-dialog.tsx";
import { BatchTable } from "./batch-table.tsx";
import { CalibrationCard } from "./calibration-card.tsx";
import { type Draft, draftParser } from "./draft.ts";

/** The open dialog. The name is "" for a new batch. */
type Editing = { name: string; draft?: Draft } | null;

const editingParser: Parser<Editing> = (raw) => {
  const name = text(Object(raw).name);
  return name === undefined ? undefined : { name, draft: draftParser(Object(raw).draft) };
};

export function BatchesPage(): ReactNode {
  const list = useApi("GET /api/projects/:project/batches", useProjectParams(), "live");
  const { batches, unbatched } = list;
  const [editing, setEditing] = useAddress<Editing>("edit", null, editingParser);
  const edited = batches.find(({ name }) => name === editing?.name);
  const isGone = editing !== null && editing.name !== "" && !edited;
  const [headline = "", ...more] = describeBatches(list);
  const make = (
    <Button variant={batches.length === 0 ? "primary" : "plain"} onClick={() => setEditing({ name: "" })}>
      New batch
    </Button>
  );
  const choose = unbatched.pairs > 0 && <PageButton page="pairs" label="Choose pairs" />;

  return (
    <Page
      name="Batches"
      headline={batches.length === 0 ? "Batches" : headline.replace(/\.$/, "")}
      detail={batches.length > 0 && more.join(" ")}
      actions={batches.length > 0 && make}
    >
      {isGone && (
        <Notice action={<Button onClick={() => setEditing(null)}>Dismiss</Button>}>
          There is no batch named {editing.name} any more. Someone has renamed or dissolved it.
        </Notice>
      )}
      {batches.length === 0 ? (
        <Empty
          icon={ListOrdered}
          title="No batches yet"
          actions={
            <>
              {make}
              {choose}
            </>
          }
        >
          A batch is a group of pairs with its own priority, overlap and due date. Name one when you import or make
          pairs, or filter the Pairs page and put the result in one.
        </Empty>
      ) : (
        <BatchTable list={list} onEdit={(name) => setEditing({ name })} />
      )}
      {batches.map((batch) => batch.everyone && batch.pairs > 0 && <CalibrationCard key={batch.name} batch={batch} />)}
      {editing && !isGone && (
        <BatchDialog
          key={editing.name}
          batch={edited}
          usualLabels={list.labels_per_pair}
          draft={editing.draft ?? {}}
          onDraft={(draft) => setEditing({ name: editing.name, draft })}
          onClose={() => setEditing(null)}
        />
      )}
    </Page>
  );
}
