import { Link } from "@tanstack/react-router";
import { Keyboard, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useLatest } from "../../lib/queries.ts";
import { Button, IconButton, Key } from "../../ui/button.tsx";
import { Badge, Brand, Title } from "../../ui/page.tsx";
import { AccountMenu } from "../accounts/account-menu.tsx";

interface BarButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  shortcut: string;
}

export function BarButton({ icon: Icon, label, shortcut, ...rest }: BarButtonProps): ReactNode {
  return (
    <Button variant="quiet" size="small" {...rest}>
      <Icon size={14} aria-hidden />
      <span className="max-lg:sr-only">{label}</span>
      <span className="flex max-lg:hidden" aria-hidden>
        <Key>{shortcut}</Key>
      </span>
    </Button>
  );
}

interface WorkBarProps {
  /** Begins the tab's title. */
  verb: "Label" | "Review";
  project: string;
  /** What is not known yet is left out. */
  progress: (string | false | null | undefined)[];
  onKeys(): void;
  children: ReactNode;
}

/** The top of the labelling screen and of the review screen. */
export function WorkBar({ verb, project: name, progress, onKeys, children }: WorkBarProps): ReactNode {
  const project = useLatest("GET /api/projects", {}).data?.projects.find((each) => each.name === name);
  const title = project?.title ?? name;
  return (
    <header className="flex min-h-10 shrink-0 flex-wrap items-center justify-end gap-x-2 gap-y-1 border-b bg-surface px-2 py-1 lg:flex-nowrap">
      <Title>{`${verb} ${title}`}</Title>
      <div className="flex min-w-0 flex-1 items-center gap-2 max-lg:basis-72 max-md:basis-full">
        <Link
          to={project?.role === "lead" ? "/projects/$project" : "/"}
          params={{ project: name }}
          title={project?.role === "lead" ? "Overview" : "All projects"}
          className="shrink-0"
        >
          <Brand compact />
        </Link>
        <h1 className="min-w-8 truncate font-semibold">{title}</h1>
        {project?.simulated && <Badge tone="gold">Simulated</Badge>}
        <span className="truncate text-muted text-xs tabular-nums">{progress.filter(Boolean).join(" · ")}</span>
      </div>
      {children}
      <IconButton icon={Keyboard} label="Keys (?)" onClick={onKeys} />
      <div className="shrink-0 border-l pl-3">
        <AccountMenu />
      </div>
    </header>
  );
}
