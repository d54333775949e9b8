import type { Role } from "../../shared/api/endpoint.ts";

/** The page of a project on which each role works. */
export const HOMES = {
  annotator: "/projects/$project/label",
  reviewer: "/projects/$project/review",
  lead: "/projects/$project",
} as const satisfies Record<Role, string>;
