import type { Role } from "../api/endpoint.ts";

export const removedFrom = (project: string): string => `You have been removed from the project "${project}".`;

export const ROLE_NAMES: Record<Role, string> = { annotator: "Annotator", reviewer: "Reviewer", lead: "Lead" };

/** For a sentence, such as "You are an annotator". */
export const aRole = (role: Role): string => `${role === "annotator" ? "an" : "a"} ${role}`;
