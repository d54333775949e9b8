import { Link, useRouter } from "@tanstack/react-router";
import { createContext, type ReactNode, use } from "react";
import type { PairFilter } from "../../shared/api/pairs.ts";
import { useProjectParams } from "../lib/queries.ts";

/** The batch that a page's figures are of, which its links to pairs keep. */
export const InBatch = createContext<string | undefined>(undefined);

/** Leads from a number to the pairs behind it. */
export function PairsLink({
  children,
  className = "link",
  ...filter
}: PairFilter & { children: ReactNode; className?: string }): ReactNode {
  return (
    <Link
      to="/projects/$project/pairs"
      {...useProjectParams()}
      search={{ batch: use(InBatch), ...filter }}
      className={className}
    >
      {children}
    </Link>
  );
}

/** The same for a chart's marks, which need an address. */
export function usePairsHref(): (filter: PairFilter) => string {
  const [router, here, batch] = [useRouter(), useProjectParams(), use(InBatch)];
  return (filter) =>
    router.buildLocation({ to: "/projects/$project/pairs", ...here, search: { batch, ...filter } }).href;
}

export function PairLink({ number, children }: { number: number; children: ReactNode }): ReactNode {
  return (
    <Link
      to="/projects/$project/pairs/$number"
      params={{ ...useProjectParams().params, number: String(number) }}
      className="link"
    >
      {children}
    </Link>
  );
}
