import { type ReactNode, useState } from "react";
import type { InviteRequest } from "../../../shared/api/accounts.ts";
import type { Role } from "../../../shared/api/endpoint.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { api } from "../../lib/api.ts";
import { useApi, useChange, useProjectParams } from "../../lib/queries.ts";
import { dateTime } from "../../ui/amounts.tsx";
import { AppliedSelect } from "../../ui/applied-select.tsx";
import { Button } from "../../ui/button.tsx";
import { DropdownField, OptionList } from "../../ui/dropdown.tsx";
import { Failed, onSubmitted, SelectField, TextField } from "../../ui/form.tsx";
import { Badge, Card, Page } from "../../ui/page.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { useFirst } from "../../ui/show-more.tsx";
import { Table } from "../../ui/table.tsx";
import { CopyField } from "./copy-field.tsx";
import { ROLE_OPTIONS, TokensCard } from "./tokens-card.tsx";

const byName = new Intl.Collator("en", { numeric: true }).compare;

export function TeamPage(): ReactNode {
  const { params } = useProjectParams();
  const { members, invites, tokens, without_access, imported } = useApi(
    "GET /api/projects/:project/team",
    { params },
    "live",
  );
  const { labels_per_pair } = useApi("GET /api/projects/:project", { params });
  const [links, setLinks] = useState<Record<number, string>>({});
  const invite = useChange(async (body: Partial<InviteRequest>) => {
    const { id, url } = await api("POST /api/projects/:project/invites", { params, body });
    setLinks((earlier) => ({ ...earlier, [id]: url }));
  });
  const withdraw = useChange((id: number) =>
    api("DELETE /api/projects/:project/invites/:id", { params: { ...params, id } }),
  );
  const changeRole = useChange(({ id, role }: { id: number; role: Role | null }) =>
    api("PATCH /api/projects/:project/members/:id", { params: { ...params, id }, body: { role } }),
  );
  const [names, moreNames] = useFirst(without_access.toSorted(byName), 60, "border-t px-4 py-2");
  const annotators = members.filter(({ role }) => role === "annotator").length;

  return (
    <Page
      name="Team"
      headline={annotators === 0 ? "No annotators have joined yet" : `${plural(annotators, "annotator")} on the team`}
      detail={`Each pair needs labels from ${labels_per_pair} different ${labels_per_pair === 1 ? "person" : "people"}. Annotators see only their own work. Leads see everything, including which model wrote what.`}
    >
      <Card
        title="Invitations"
        note="A link admits one person within seven days. It is shown only now, so copy it before you leave."
      >
        <form
          className={`grid items-end gap-3 px-4 pt-1 pb-4 ${imported.length > 0 ? "sm:grid-cols-[1fr_1fr_10rem_auto]" : "sm:grid-cols-[1fr_10rem_auto]"}`}
          onSubmit={onSubmitted((field) =>
            invite.mutate({ role: field("role") as Role, note: field("note"), name: field("name") || undefined }),
          )}
        >
          <TextField key={Object.keys(links).length} label="For whom (optional)" name="note" maxLength={200} />
          {imported.length > 0 && (
            <SelectField key={`name ${Object.keys(links).length}`} label="Joins as" name="name">
              <option value="">A new person</option>
              <optgroup label="The author of imported labels">
                <OptionList options={imported.toSorted(byName)} />
              </optgroup>
            </SelectField>
          )}
          <DropdownField label="Role" name="role" options={ROLE_OPTIONS} />
          <Button type="submit" variant="primary" busy={invite.isPending}>
            Create link
          </Button>
        </form>
        {invites.length > 0 && (
          <Table
            rows={invites}
            rowKey={({ id }) => id}
            columns={[
              {
                kind: "name",
                layout: "w-56",
                cell: ({ role, note, name }) => (
                  <>
                    {note || name || "Anyone"} <span className="font-normal text-muted">as {role}</span>
                    {name && (
                      <span className="block font-normal text-muted">
                        {note ? `Gets the labels of ${name}` : "Gets their imported labels"}
                      </span>
                    )}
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
      <Failed error={invite.error ?? withdraw.error ?? changeRole.error} />
      {members.length > 0 && (
        <Card
          title="Members"
          note="Removing someone frees their pairs and keeps their labels. A lead's invitations and API tokens end with the role."
        >
          <Table
            rows={members}
            first={100}
            rowKey={({ id }) => id}
            columns={[
              {
                kind: "name",
                cell: ({ name, disabled }) => (
                  <>
                    {name} {disabled && <Badge tone="danger">Disabled</Badge>}
                  </>
                ),
              },
              {
                layout: "w-64 min-w-44",
                cell: ({ id, name, role }) => (
                  <AppliedSelect
                    label={`Role of ${name}`}
                    value={role}
                    busy={changeRole.isPending}
                    onApply={(value) => changeRole.mutate({ id, role: value as Role })}
                  >
                    <OptionList options={ROLE_OPTIONS} />
                  </AppliedSelect>
                ),
              },
              {
                kind: "action",
                cell: ({ id, name }) => (
                  <Button
                    variant="quiet"
                    onClick={() => confirm(`Remove ${name} from the project?`) && changeRole.mutate({ id, role: null })}
                  >
                    Remove
                  </Button>
                ),
              },
            ]}
          />
        </Card>
      )}
      <TokensCard tokens={tokens} />
      {without_access.length > 0 && (
        <Card
          title="Labels without an account"
          note="These names came with imported labels, or were removed. To give someone the labels imported under their name, choose it under “Joins as” when you invite them."
        >
          <ul className="wrap-anywhere grid grid-cols-[repeat(auto-fill,minmax(9rem,1fr))] gap-x-4 gap-y-1 px-4 pb-3">
            {names.map((name) => (
              <li key={name}>
                <PairsLink annotator={name}>{name}</PairsLink>
              </li>
            ))}
          </ul>
          {moreNames}
        </Card>
      )}
    </Page>
  );
}
