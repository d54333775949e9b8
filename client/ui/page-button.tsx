import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useProjectParams } from "../lib/queries.ts";
import { buttonStyle } from "./button.tsx";

interface PageButtonProps {
  page: "import" | "candidates" | "pairs" | "run" | "filter" | "team" | "judges" | "releases" | "label";
  label: string;
  primary?: boolean;
}

/** A link to another page of this project, drawn as a button. */
export function PageButton({ page, label, primary }: PageButtonProps): ReactNode {
  const style = buttonStyle(primary ? "primary" : "plain");
  return (
    <Link to={`/projects/$project/${page}`} {...useProjectParams()} className={style}>
      {label}
    </Link>
  );
}
