import type { ReactNode } from "react";
import type { MemberChanges } from "../../../shared/api/accounts.ts";
import type { Role } from "../../../shared/api/endpoint.ts";
import { plural } from "../../../shared/wording/numbers.ts";
import { api } from "../../lib/api.ts";
import { useApi, useChange, useProjectParams } from "../../lib/queries.ts";
import { AppliedSelect } from "../../ui/applied-select.tsx";
import { Button } from "../../ui/button.tsx";
import { OptionList } from "../../ui/dropdown.tsx";
import { Failed } from "../../ui/form.tsx";
import { Badge, Card, Page } from "../../ui/page.tsx";
import { PairsLink } from "../../ui/pairs-link.tsx";
import { useFirst } from "../../ui/show-more.tsx";
import { Table } from "../../ui/table.tsx";
import { CrowdLinksCard } from "./crowds/links-card.tsx";
import { InvitationsCard } from "./invitations-card.tsx";
import { TasksButton } from "./tasks.tsx";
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
  const changeMember = (id: number, body: MemberChanges) =>
    api("PATCH /api/projects/:project/members/:id", { params: { ...params, id }, body });
  const changeRole = useChange(({ id, ...body }: MemberChanges & { id: number }) => changeMember(id, body));
  const [names, moreNames] = useFirst(without_access.toSorted(byName), 60, "border-t px-4 py-2");
  const annotators = members.filter(({ role }) => role === "annotator").length;

  return (
    <Page
      name="Team"
      headline={annotators === 0 ? "No annotators have joined yet" : `${plural(annotators, "annotator")} on the team`}
      detail={`Each pair needs labels from ${labels_per_pair} different ${labels_per_pair === 1 ? "person" : "people"}. Annotators see only their own work, and reviewers decide pairs blind. Leads see everything, including which model wrote what.`}
    >
      <InvitationsCard invites={invites} imported={imported.toSorted(byName)} />
      <CrowdLinksCard />
      <Failed error={changeRole.error} />
      {members.length > 0 && (
        <Card
          title="Members"
          note="Removing someone frees their pairs and keeps their labels. A lead's invitations and API tokens end with the role."
        >
          <Table
            rows={members.toSorted((first, second) => Number(first.crowd_worker) - Number(second.crowd_worker))}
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
                cell: ({ id, name, tasks }) => (
                  <TasksButton
                    of={name}
                    tasks={tasks}
                    note="They are given work from these tasks only, and take the test of any that they gain. What they hold now goes back to the queue."
                    save={(body) => changeMember(id, body)}
                  />
                ),
              },
              {
                layout: "w-64 min-w-44",
                cell: ({ id, name, role, crowd_worker }) =>
                  crowd_worker ? (
                    <span className="text-muted">Crowd worker</span>
                  ) : (
                    <AppliedSelect
                      label={`Role of ${name}`}
                      value={role}
                      busy={changeRole.isPending}
                      onApply={(value) => changeRole.mutate({ id, role: value as Role, was: { role } })}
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
