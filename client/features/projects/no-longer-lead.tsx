import { Link } from "@tanstack/react-router";
import { UserRoundX } from "lucide-react";
import type { ReactNode } from "react";
import type { Role } from "../../../shared/api/endpoint.ts";
import { aRole, removedFrom } from "../../../shared/wording/access.ts";
import { HOMES } from "../../lib/homes.ts";
import { buttonStyle } from "../../ui/button.tsx";
import { HomeLink } from "../../ui/error-page.tsx";
import { Empty } from "../../ui/page.tsx";

/** In place of a lead's page, for someone who has been removed or given another role. */
export function NoLongerLead({ project, role }: { project: string; role: Role | undefined }): ReactNode {
  return (
    <Empty
      icon={UserRoundX}
      title={role ? `You are now ${aRole(role)} in the project "${project}".` : removedFrom(project)}
      actions={
        <>
          {role && (
            <Link to={HOMES[role]} params={{ project }} className={buttonStyle("primary")}>
              {role === "reviewer" ? "Review" : "Label"} pairs
            </Link>
          )}
          <HomeLink />
        </>
      }
    >
      Your labels are kept. {role ? "Only leads see this page." : "A lead can invite you again."}
    </Empty>
  );
}
