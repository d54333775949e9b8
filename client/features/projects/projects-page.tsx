import { Link } from "@tanstack/react-router";
import { ChevronRight, FolderOpen, Plus, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ROLE_NAMES, removedFrom } from "../../../shared/wording/access.ts";
import { HOMES } from "../../lib/homes.ts";
import { useApi, useUser } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { Badge, Empty } from "../../ui/page.tsx";
import { SitePage } from "../accounts/site-page.tsx";
import { ImportArchive } from "./import-archive.tsx";
import { NewProject } from "./new-project.tsx";

export function ProjectsPage(): ReactNode {
  const { projects, removed_from } = useApi("GET /api/projects");
  const { can_create_projects } = useUser();
  const [creating, setCreating] = useState(false);
  const [importing, setImporting] = useState(false);
  const create = can_create_projects && (
    <>
      <Button onClick={() => setImporting(true)}>
        <Upload size={14} aria-hidden />
        Import an archive
      </Button>
      <Button variant="primary" onClick={() => setCreating(true)}>
        <Plus size={15} aria-hidden />
        New project
      </Button>
    </>
  );

  return (
    <SitePage name="Projects" headline="Projects" actions={create}>
      {projects.length === 0 ? (
        <Empty icon={FolderOpen} title={removed_from.length > 0 ? "No projects" : "No projects yet"}>
          {removed_from.map((name) => `${removedFrom(name)} `)}
          {create ? "Create one, then import pairs into it." : "Ask a project's lead for an invitation link."}
        </Empty>
      ) : (
        <ul className="card divide-y overflow-hidden">
          {projects.map(({ name, title, simulated, role }) => (
            <li key={name}>
              <Link
                to={HOMES[role]}
                params={{ project: name }}
                className="-outline-offset-2 flex items-center gap-3 px-4 py-3 hover:bg-page"
              >
                <span className="min-w-0 flex-1">
                  <span className="block truncate font-medium text-base">{title}</span>
                  <span className="text-muted">
                    {simulated
                      ? "Its judges, annotators and images are made by a program. Delete it in Settings."
                      : name !== title && name}
                  </span>
                </span>
                {simulated && <Badge tone="gold">Simulated</Badge>}
                <Badge>{ROLE_NAMES[role]}</Badge>
                <ChevronRight size={15} className="text-muted" aria-hidden />
              </Link>
            </li>
          ))}
        </ul>
      )}
      {importing && <ImportArchive onClose={() => setImporting(false)} />}
      {creating && <NewProject onClose={() => setCreating(false)} />}
    </SitePage>
  );
}
