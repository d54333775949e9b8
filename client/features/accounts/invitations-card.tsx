import { type ReactNode, useState } from "react";
import type { InviteRequest, Team } from "../../../shared/api/accounts.ts";
import type { Role } from "../../../shared/api/endpoint.ts";
import { formatCount } from "../../../shared/wording/numbers.ts";
import { api } from "../../lib/api.ts";
import { useChange, useProjectParams } from "../../lib/queries.ts";
import { dateTime } from "../../ui/amounts.tsx";
import { Button } from "../../ui/button.tsx";
import { DropdownField, OptionList } from "../../ui/dropdown.tsx";
import { Failed, onSubmitted, SelectField, TextField } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";
import { Table } from "../../ui/table.tsx";
import { CopyField } from "./copy-field.tsx";
import { type Tasks, TasksButton, TasksField } from "./tasks.tsx";
import { ROLE_OPTIONS } from "./tokens-card.tsx";

export function InvitationsCard({ invites, imported }: Pick<Team, "invites" | "imported">): ReactNode {
  const { params } = useProjectParams();
  const [links, setLinks] = useState<Record<number, string>>({});
  const [tasks, setTasks] = useState<Tasks>(null);
  const invite = useChange(async (body: InviteRequest) => {
    const { id, url } = await api("POST /api/projects/:project/invites", { params, body });
    setLinks((earlier) => ({ ...earlier, [id]: url }));
  });
  const withdraw = useChange((id: number) =>
    api("DELETE /api/projects/:project/invites/:id", { params: { ...params, id } }),
  );
  const made = Object.keys(links).length;

  return (
    <>
      <Card title="Invitations" note="A link works for seven days. It is shown only now, so copy it before you leave.">
        <form
          className="flex flex-col gap-3 px-4 pt-1 pb-4"
          onSubmit={onSubmitted((field) =>
            invite.mutate({
              role: field("role") as Role,
              note: field("note"),
              name: field("name") || undefined,
              uses: Number(field("uses")),
              tasks,
            }),
          )}
        >
          <TasksField value={tasks} onChange={setTasks} />
          <div
            className={`grid items-end gap-3 ${imported.length > 0 ? "sm:grid-cols-[1fr_1fr_8rem_5rem_auto]" : "sm:grid-cols-[1fr_10rem_6rem_auto]"}`}
          >
            <TextField key={made} label="For whom (optional)" name="note" maxLength={200} />
            {imported.length > 0 && (
              <SelectField key={`name ${made}`} label="Joins as" name="name">
                <option value="">A new person</option>
                <optgroup label="The author of imported labels">
                  <OptionList options={imported} />
                </optgroup>
              </SelectField>
            )}
            <DropdownField label="Role" name="role" options={ROLE_OPTIONS} />
            <TextField
              key={`uses ${made}`}
              label="People"
              name="uses"
              type="number"
              required
              min={1}
              max={100_000}
              defaultValue={1}
            />
            <Button type="submit" variant="primary" busy={invite.isPending}>
              Create link
            </Button>
          </div>
        </form>
        {invites.length > 0 && (
          <Table
            rows={invites}
            rowKey={({ id }) => id}
            columns={[
              {
                kind: "name",
                layout: "w-56",
                cell: ({ role, note, name, uses, uses_left }) => (
                  <>
                    {note || name || "Anyone"} <span className="font-normal text-muted">as {role}</span>
                    <span className="block font-normal text-muted">
                      {name && (note ? `Gets the labels of ${name}` : "Gets their imported labels")}
                      {uses > 1 && `${formatCount(uses_left)} of ${formatCount(uses)} places left`}
                    </span>
                  </>
                ),
              },
              {
                layout: "min-w-56",
                cell: ({ id, expires_at }) =>
                  links[id] ? (
                    <CopyField label="Invitation link" value={links[id]} />
                  ) : (
                    <span className="text-muted">Expires {dateTime(expires_at)}</span>
                  ),
              },
              {
                kind: "action",
                cell: ({ id, note, name, tasks }) => (
                  <TasksButton
                    of={`the invitation for ${note || name || "anyone"}`}
                    tasks={tasks}
                    note="People who have joined already keep the tasks that they have."
                    save={(body) =>
                      api("PATCH /api/projects/:project/invites/:id", { params: { ...params, id }, body })
                    }
                  />
                ),
              },
              {
                kind: "action",
                cell: ({ id }) => (
                  <Button variant="quiet" onClick={() => withdraw.mutate(id)}>
                    Withdraw
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Card>
      <Failed error={invite.error ?? withdraw.error} />
    </>
  );
}
