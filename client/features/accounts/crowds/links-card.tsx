import { type ReactNode, useState } from "react";
import { PLATFORM_NAMES } from "../../../../shared/wording/crowds.ts";
import { formatCount, plural } from "../../../../shared/wording/numbers.ts";
import { rowId, useAddress } from "../../../lib/address.ts";
import { useApi, useProjectParams } from "../../../lib/queries.ts";
import { Button } from "../../../ui/button.tsx";
import { Badge, Card } from "../../../ui/page.tsx";
import { Table } from "../../../ui/table.tsx";
import { CopyField } from "../copy-field.tsx";
import { tasksInWords } from "../tasks.tsx";
import { EditLinkDialog, NewLinkDialog, NO_DRAFT } from "./link-form.tsx";
import { WorkersDialog } from "./workers-dialog.tsx";

export function CrowdLinksCard(): ReactNode {
  const { links } = useApi("GET /api/projects/:project/crowd-links", useProjectParams(), "live");
  const [addresses, setAddresses] = useState<Record<number, string>>({});
  const [draft, setDraft] = useState(NO_DRAFT);
  const [isMaking, setMaking] = useState(false);
  const [editedId, setEditedId] = useAddress("link", 0, rowId);
  const [listedId, setListedId] = useAddress("workers", 0, rowId);
  const [edited, listed] = [editedId, listedId].map((id) => links.find((link) => link.id === id));
  const onMade = ({ id, url }: { id: number; url: string }): void => {
    setAddresses((earlier) => ({ ...earlier, [id]: url }));
    setDraft(NO_DRAFT);
    setMaking(false);
  };

  return (
    <Card
      title="Crowd links"
      note="Workers from Prolific or Connect join by their id, without a password, and leave with a code. A link's address is shown only once, so paste it into your study before you leave."
    >
      <div className="px-4 pt-1 pb-4">
        <Button onClick={() => setMaking(true)}>New crowd link</Button>
      </div>
      {links.length > 0 && (
        <Table
          rows={links}
          rowKey={({ id }) => id}
          columns={[
            {
              kind: "name",
              layout: "w-56",
              cell: ({ name, open, uses, uses_left }) => (
                <>
                  {name} {(!open || uses_left === 0) && <Badge>{open ? "Full" : "Closed"}</Badge>}
                  <span className="block font-normal text-muted">
                    {formatCount(uses_left)} of {plural(uses, "place")} left
                  </span>
                </>
              ),
            },
            {
              layout: "min-w-56",
              cell: ({ id, platform, cap, tasks }) =>
                addresses[id] ? (
                  <CopyField label="Study address" value={addresses[id]} />
                ) : (
                  <span className="text-muted">
                    {PLATFORM_NAMES[platform]} · {plural(cap, "answer")} each · {tasksInWords(tasks)}
                  </span>
                ),
            },
            {
              kind: "action",
              cell: ({ id, uses, uses_left }) => (
                <>
                  <Button variant="quiet" disabled={uses === uses_left} onClick={() => setListedId(id)}>
                    {plural(uses - uses_left, "worker")}
                  </Button>
                  <Button variant="quiet" onClick={() => setEditedId(id)}>
                    Edit
                  </Button>
                </>
              ),
            },
          ]}
        />
      )}
      {isMaking && <NewLinkDialog draft={draft} onDraft={setDraft} onMade={onMade} onClose={() => setMaking(false)} />}
      {edited && <EditLinkDialog link={edited} onClose={() => setEditedId(0)} />}
      {listed && <WorkersDialog link={listed} onClose={() => setListedId(0)} />}
    </Card>
  );
}
