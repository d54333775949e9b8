import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { Person } from "../../../shared/api/admin.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { text, useAddress } from "../../lib/address.ts";
import { useApi } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Badge } from "../../ui/page.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { PersonDialog } from "./person-dialog.tsx";
import { SitePage } from "./site-page.tsx";

const LISTED = 200;
const WAYS = { password: "Password", sso: "Single sign-on" };

function Memberships({ person: { admin, projects } }: { person: Person }): ReactNode {
  return (
    <div className="flex flex-wrap gap-x-2">
      {(admin || projects.length === 0) && (
        <span className="py-0.5 text-muted">
          {admin ? (projects.length > 0 ? "All, and a member of" : "All") : "None"}
        </span>
      )}
      {projects.map(({ name: project, role }) => (
        <Link key={project} to="/projects/$project/team" params={{ project }} className="link py-0.5">
          {role === "annotator" ? project : `${project} (${role})`}
        </Link>
      ))}
    </div>
  );
}

export function PeoplePage(): ReactNode {
  const { people } = useApi("GET /api/people", {}, "live");
  const [search, setSearch] = useAddress("search", "", text);
  const [openId, setOpenId] = useState<number>();
  const open = people.find(({ id }) => id === openId);
  const found = people.filter((person) =>
    [person, ...person.projects].some(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase())),
  );
  const enabled = people.filter(({ disabled }) => !disabled);
  const disabled = people.length - enabled.length;
  const columns: Column<Person>[] = [
    {
      header: "Name",
      kind: "name",
      cell: ({ name, admin, disabled }) => (
        <>
          {name} {admin && <Badge tone="gold">Admin</Badge>} {disabled && <Badge tone="danger">Disabled</Badge>}
        </>
      ),
    },
    { header: "Projects", cell: (person) => <Memberships person={person} /> },
    {
      header: "Signs in with",
      className: "text-muted",
      cell: ({ signs_in_with }) => signs_in_with.map((way) => WAYS[way]).join(", ") || "Cannot sign in",
    },
    { header: "Sessions", kind: "number", cell: ({ sessions }) => sessions.length },
    { header: "Tokens", kind: "number", cell: ({ tokens }) => tokens.length },
    {
      kind: "action",
      cell: ({ id, name }) => (
        <Button size="small" aria-label={`Manage ${name}`} onClick={() => setOpenId(id)}>
          Manage
        </Button>
      ),
    },
  ];

  return (
    <SitePage
      wide
      name="People"
      headline={`${plural(people.length, "account")}, with ${plural(enabled.filter(({ admin }) => admin).length, "admin")}${disabled > 0 ? ` and ${formatCount(disabled)} disabled` : ""}`}
      detail="People join through a link from a project's Team page."
      actions={
        <input
          type="search"
          aria-label="Find a person or project"
          placeholder="Find a person or project"
          className="control w-56"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      }
    >
      <div className="card">
        <Table rows={found.slice(0, LISTED)} rowKey={({ id }) => id} columns={columns} />
        {(found.length === 0 || found.length > LISTED) && (
          <p className="border-t px-4 py-3 text-muted">
            {found.length === 0 ? "Nobody matches." : `Search to find the other ${formatCount(found.length - LISTED)}.`}
          </p>
        )}
      </div>
      {open && <PersonDialog person={open} onClose={() => setOpenId(undefined)} />}
    </SitePage>
  );
}
