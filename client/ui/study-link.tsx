import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useProjectParams } from "../lib/queries.ts";

export function StudyLink({ name, children = name }: { name: string; children?: ReactNode }): ReactNode {
  return (
    <Link to="/projects/$project/study" {...useProjectParams()} search={{ name }} className="link">
      {children}
    </Link>
  );
}
