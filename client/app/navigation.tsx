import { Link, useLocation } from "@tanstack/react-router";
import {
  Download,
  Funnel,
  Gavel,
  LayoutDashboard,
  type LucideIcon,
  Rows3,
  Settings,
  ShieldCheck,
  Trophy,
  Upload,
  Users,
} from "lucide-react";
import type { ReactNode } from "react";
import { OpenQuestions } from "../features/feedback/open-questions.tsx";
import { useProjectParams } from "../lib/queries.ts";

interface Entry {
  name: string;
  icon: LucideIcon;
  /** The entry's pages, as path within the project and tab name. The entry opens the first. */
  tabs: Record<string, string>;
}

const GROUPS: { name?: string; entries: Entry[] }[] = [
  { entries: [{ name: "Overview", icon: LayoutDashboard, tabs: { "": "Overview" } }] },
  {
    name: "Prepare",
    entries: [
      { name: "Import", icon: Upload, tabs: { import: "Import", candidates: "Candidates" } },
      { name: "Pairs", icon: Rows3, tabs: { pairs: "Pairs", batches: "Batches" } },
      { name: "Judge and filter", icon: Funnel, tabs: { run: "Run judges", filter: "Filter" } },
    ],
  },
  {
    name: "Label",
    entries: [
      { name: "Team", icon: Users, tabs: { team: "Team", questions: "Questions", guidance: "Guidance", work: "Work" } },
      {
        name: "Quality",
        icon: ShieldCheck,
        tabs: { agreement: "Agreement", annotators: "Annotators", consensus: "Consensus", checks: "Checks" },
      },
    ],
  },
  {
    name: "Results",
    entries: [
      { name: "Judges", icon: Gavel, tabs: { judges: "Judges", rewards: "Reward models" } },
      { name: "Models", icon: Trophy, tabs: { models: "Models", studies: "Studies" } },
      { name: "Export", icon: Download, tabs: { export: "Export", releases: "Releases" } },
    ],
  },
  { entries: [{ name: "Settings", icon: Settings, tabs: { settings: "Settings", log: "Log" } }] },
];

/** The path of the open tab. The page of one pair, annotator, judge or study belongs to the tab that lists them. */
function useOpenTab(): string {
  const path = useLocation().pathname.split("/")[3] ?? "";
  return path === "judge" ? "judges" : path === "study" ? "studies" : path;
}

interface PageLinkProps {
  path: string;
  isCurrent: boolean;
  className: string;
  onClick?: () => void;
  children: ReactNode;
}

function PageLink({ path, isCurrent, ...rest }: PageLinkProps): ReactNode {
  const to: string = `/projects/${useProjectParams().params.project}/${path}`;
  return <Link to={to} activeOptions={{ exact: true }} aria-current={isCurrent || undefined} {...rest} />;
}

export function SidebarLinks({ onChoose }: { onChoose: () => void }): ReactNode {
  const open = useOpenTab();
  return GROUPS.map(({ name, entries }) => (
    <div key={name ?? entries[0]?.name}>
      {name && <p className="px-2 pb-1 font-medium text-muted text-xs">{name}</p>}
      <ul aria-label={name} className="grid grid-cols-2 gap-px lg:grid-cols-1">
        {entries.map(({ name, icon: Icon, tabs }) => (
          <li key={name}>
            <PageLink
              path={Object.keys(tabs)[0] ?? ""}
              isCurrent={Object.hasOwn(tabs, open)}
              onClick={onChoose}
              className="flex h-9 items-center gap-2.5 rounded-md px-2 hover:bg-sunken aria-[current]:bg-sunken aria-[current]:font-medium lg:h-7"
            >
              <Icon size={15} className="text-muted" aria-hidden />
              {name}
              {"questions" in tabs && <OpenQuestions />}
            </PageLink>
          </li>
        ))}
      </ul>
    </div>
  ));
}

/** The pages of the open sidebar entry, if it has several. */
export function Tabs(): ReactNode {
  const open = useOpenTab();
  const entry = GROUPS.flatMap(({ entries }) => entries).find(({ tabs }) => Object.hasOwn(tabs, open));
  if (!entry || Object.keys(entry.tabs).length < 2) return null;
  return (
    <nav aria-label={entry.name} className="border-b">
      <div className="mx-auto flex max-w-6xl flex-wrap gap-x-5 px-4 md:px-8">
        {Object.entries(entry.tabs).map(([path, name]) => (
          <PageLink
            key={path}
            path={path}
            isCurrent={path === open}
            className="-mb-px flex h-11 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted hover:text-ink aria-[current]:border-ink aria-[current]:text-ink"
          >
            {name}
            {path === "questions" && <OpenQuestions />}
          </PageLink>
        ))}
      </div>
    </nav>
  );
}
