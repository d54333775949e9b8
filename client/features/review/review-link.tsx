import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Scale } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../../../shared/wording/numbers.ts";
import { LIVE, queryFor, useProjectParams } from "../../lib/queries.ts";
import { buttonStyle } from "../../ui/button.tsx";
import { Badge } from "../../ui/page.tsx";

/** A lead's way to the review screen, with how much waits there. */
export function ReviewLink(): ReactNode {
  const inProject = useProjectParams();
  const { data } = useQuery({ ...queryFor("GET /api/projects/:project/reviews", inProject), ...LIVE });
  const waiting = data ? data.pairs + data.questions : 0;
  return (
    <Link to="/projects/$project/review" {...inProject} className={buttonStyle()}>
      <Scale size={15} aria-hidden />
      Review
      {waiting > 0 && <Badge tone="gold">{`${formatCount(waiting)}${data?.at_least ? "+" : ""}`}</Badge>}
    </Link>
  );
}
