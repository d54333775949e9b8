import { useSuspenseQuery } from "@tanstack/react-query";
import { Link, Navigate, Outlet } from "@tanstack/react-router";
import { Menu, PenLine, X } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { AccountMenu } from "../features/accounts/account-menu.tsx";
import { NoLongerLead } from "../features/projects/no-longer-lead.tsx";
import { ReviewLink } from "../features/review/review-link.tsx";
import { ApiError } from "../lib/api.ts";
import { HOMES } from "../lib/homes.ts";
import { LIVE, queryFor, useProjectParams } from "../lib/queries.ts";
import { buttonStyle, IconButton } from "../ui/button.tsx";
import { Badge, Brand, Loading } from "../ui/page.tsx";
import { FiguresAge } from "./figures-age.tsx";
import { SidebarLinks, Tabs } from "./navigation.tsx";

export function ProjectShell(): ReactNode {
  const { params } = useProjectParams();
  const { data, error } = useSuspenseQuery({ ...queryFor("GET /api/projects"), ...LIVE });
  const { projects, removed_from } = data;
  const wanted = params.project.toLowerCase();
  const project = projects.find(({ name }) => name === wanted);
  const [cameAsLead] = useState(project?.role === "lead");
  const [isMenuOpen, setMenuOpen] = useState(false);
  // A failed refresh keeps the old data, which must not stay on screen after the session has ended.
  if (error instanceof ApiError && error.status === 401) throw error;
  if (removed_from.includes(wanted) || (cameAsLead && project && project.role !== "lead"))
    return <NoLongerLead project={wanted} role={project?.role} />;
  if (!project) throw new ApiError(404, `There is no project "${params.project}".`);
  if (project.role !== "lead") return <Navigate to={HOMES[project.role]} params={params} replace />;

  return (
    <div className="min-h-dvh lg:grid lg:grid-cols-[13rem_minmax(0,1fr)]">
      <header className="flex flex-col gap-4 border-b p-3 lg:sticky lg:top-0 lg:h-dvh lg:overflow-y-auto lg:border-r lg:border-b-0">
        <div className="flex items-center gap-3 lg:flex-col lg:items-stretch">
          <Link to="/" className="shrink-0 px-1 py-1 lg:px-2" title="All projects">
            <Brand />
          </Link>
          <div className="flex min-w-0 flex-1 items-center gap-x-2 gap-y-1 lg:flex-wrap lg:px-2">
            <span className="max-w-full truncate font-medium">{project.title}</span>
            {project.simulated && <Badge tone="gold">Simulated</Badge>}
          </div>
          <IconButton
            icon={isMenuOpen ? X : Menu}
            label="Menu"
            aria-expanded={isMenuOpen}
            className="lg:hidden"
            onClick={() => setMenuOpen(!isMenuOpen)}
          />
        </div>
        <div className={`flex flex-1 flex-col justify-between gap-4 ${isMenuOpen ? "" : "max-lg:hidden"}`}>
          <nav aria-label="Project" className="flex flex-col gap-4">
            <SidebarLinks onChoose={() => setMenuOpen(false)} />
            <div className="flex flex-col gap-1.5">
              <Link to="/projects/$project/label" params={params} className={buttonStyle()}>
                <PenLine size={15} aria-hidden />
                Label pairs
              </Link>
              <ReviewLink />
            </div>
          </nav>
          <div className="pl-2">
            <AccountMenu />
          </div>
        </div>
      </header>
      <div>
        <Tabs />
        <main>
          <FiguresAge />
          <Suspense fallback={<Loading />}>
            <Outlet />
          </Suspense>
        </main>
      </div>
    </div>
  );
}
