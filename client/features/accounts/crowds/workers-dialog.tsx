import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { CrowdLink } from "../../../../shared/api/crowds.ts";
import { OUTCOME_NAMES } from "../../../../shared/wording/crowds.ts";
import { formatCount } from "../../../../shared/wording/numbers.ts";
import { api } from "../../../lib/api.ts";
import { LIVE, queryFor, useChange, useProjectParams } from "../../../lib/queries.ts";
import { dateTime } from "../../../ui/amounts.tsx";
import { Button } from "../../../ui/button.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { Failed, TextField } from "../../../ui/form.tsx";
import { Loading } from "../../../ui/page.tsx";
import { Table } from "../../../ui/table.tsx";
import { CopyField } from "../copy-field.tsx";

export function WorkersDialog({ link, onClose }: { link: CrowdLink; onClose(): void }): ReactNode {
  const { params } = useProjectParams();
  const { data, error } = useQuery({
    ...queryFor("GET /api/projects/:project/crowd-links/:id/workers", { params: { ...params, id: link.id } }),
    ...LIVE,
  });
  const [search, setSearch] = useState("");
  const [addresses, setAddresses] = useState<Record<number, string>>({});
  const readmit = useChange(async (id: number) => {
    const { url } = await api("POST /api/projects/:project/members/:id/readmission", { params: { ...params, id } });
    setAddresses((earlier) => ({ ...earlier, [id]: url }));
  });
  const rows = data?.workers.filter(({ worker_id }) => worker_id.toLowerCase().includes(search.trim().toLowerCase()));

  return (
    <Dialog wide title={`Workers of ${link.name}`} onClose={onClose}>
      <div className="mb-3 flex flex-col gap-3">
        <TextField
          label="Find a worker id"
          hint="A worker is tied to one browser. If they lose it, readmit them, and send that one-time link through the platform's messages."
          type="search"
          data-autofocus
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Failed error={error ?? readmit.error} />
      </div>
      {!rows ? (
        !error && <Loading />
      ) : rows.length === 0 ? (
        <p className="text-muted">No worker matches.</p>
      ) : (
        <Table
          rows={rows}
          first={100}
          rowKey={({ member_id }) => member_id}
          columns={[
            { header: "Worker", kind: "name", cell: ({ worker_id }) => worker_id },
            { header: "Consented", className: "whitespace-nowrap", cell: ({ consented_at }) => dateTime(consented_at) },
            { header: "Answers", kind: "number", cell: ({ answers }) => formatCount(answers) },
            { header: "Outcome", cell: ({ outcome }) => OUTCOME_NAMES[outcome] },
            {
              layout: "w-72 min-w-56 text-right",
              cell: ({ member_id, worker_id }) =>
                addresses[member_id] ? (
                  <CopyField label={`Link for ${worker_id}`} value={addresses[member_id]} />
                ) : (
                  <Button variant="quiet" disabled={readmit.isPending} onClick={() => readmit.mutate(member_id)}>
                    Readmit
                  </Button>
                ),
            },
          ]}
        />
      )}
    </Dialog>
  );
}
