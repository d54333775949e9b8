import { type Access, outranks } from "../../shared/api/endpoint.ts";
import { storable } from "../../shared/text.ts";
import { aRole, removedFrom } from "../../shared/wording/access.ts";
import { type Caller, isAdmin } from "../core/project/caller.ts";
import { type Project, readProject } from "../core/project/lock.ts";
import { findMember } from "../core/project/members.ts";
import type { Reader } from "../db/database.ts";
import { Refusal } from "../errors.ts";
import { effectiveRole, noSuchProject, requireProject } from "../features/projects/projects.ts";
import { noSuchAssignment, pairLeases, slateLeases } from "../features/queue/lease-queries.ts";
import type { Grants } from "../http/route.ts";

const onlyAdmins = (): Refusal => new Refusal("forbidden", "Only an admin can do this.");
const removed = ({ name }: Project): Refusal => new Refusal("forbidden", removedFrom(name));

/** Outsiders get "not found", so they cannot learn which projects and assignments exist. Former members know. */
export async function authorize(
  reader: Reader,
  access: Access,
  caller: Caller | null,
  params: Record<string, string | undefined>,
): Promise<Grants[Access]> {
  if (access === "public") return { caller };
  if (!caller) throw new Refusal("unauthenticated", "Sign in first.");
  if (access === "user") return { caller };
  if (access === "admin" && params.project === undefined) {
    if (!isAdmin(caller)) throw onlyAdmins();
    return { caller };
  }

  if (access === "assignee") {
    const token = storable(params.assignment ?? "");
    const held = (await pairLeases.find(reader, token)) ?? (await slateLeases.find(reader, token));
    if (held?.holder !== caller.id || held.projectState !== "active") throw noSuchAssignment();
    // A lead's token for a reviewer's work must not reach the pairs that the lead is labelling.
    if (caller.scope?.role === "reviewer") throw noSuchAssignment();
    if (effectiveRole(caller, held.projectId, held.role) === null)
      throw caller.scope ? noSuchAssignment() : removed(await readProject(reader, held.projectId));
    return { caller, assignment: held };
  }

  const name = storable(params.project ?? "");
  const project = await requireProject(reader, name);
  const member = await findMember(reader, project.id, caller.id);
  const role = effectiveRole(caller, project.id, member?.role);
  if (role === null) throw member && !caller.scope ? removed(project) : noSuchProject(name);
  if ((access === "lead" || access === "reviewer") && outranks(access, role)) {
    const allowed = access === "lead" ? "leads" : "reviewers and leads";
    throw new Refusal("forbidden", `Only the project's ${allowed} can do this, and you are ${aRole(role)} in it.`);
  }
  if (access === "admin" && !isAdmin(caller)) throw onlyAdmins();
  return { caller, project, member, actor: { projectId: project.id, name: caller.name } };
}
