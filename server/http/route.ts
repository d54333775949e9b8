// What a feature needs to declare its routes.

import type { FastifyReply, FastifyRequest } from "fastify";
import type { z } from "zod";
import type { adminEndpoints } from "../../shared/api/admin.ts";
import type { EndpointKey, Endpoints } from "../../shared/api/index.ts";
import type { Caller } from "../core/project/caller.ts";
import type { Actor } from "../core/project/events.ts";
import type { Project } from "../core/project/lock.ts";
import type { Member } from "../core/project/members.ts";
import type { Row } from "../db/schema/index.ts";
import type { Job, JobRunner } from "../platform/jobs.ts";
import type { Services } from "../platform/services.ts";

type Parsed<Key extends EndpointKey, Part extends string, Otherwise = undefined> = Endpoints[Key] extends {
  [P in Part]: infer Schema;
}
  ? z.output<Schema>
  : Otherwise;

/** An admin's route need not be in a project. */
type Granted<Key extends EndpointKey> = Key extends keyof typeof adminEndpoints ? "user" : Endpoints[Key]["access"];

type Call<Key extends EndpointKey> = Grants[Granted<Key>] & {
  params: Parsed<Key, "params">;
  query: Parsed<Key, "query">;
  body: Parsed<Key, "body">;
  request: FastifyRequest;
  reply: FastifyReply;
  /** Runs a job in this project's share of its lane. If it only reads, it is stopped when the client leaves. */
  runJob<Input, Output>(job: Job<Input, Output>, input: Input): Promise<Output>;
};

/** Where the contract's response is `done`, the router sends it once the handler has finished. */
type Result<Response> = { ok: true } extends Response ? unknown : Response;

export type Route = <Key extends EndpointKey>(
  key: Key,
  handler: (call: Call<Key>) => Promise<Result<Parsed<Key, "response", unknown>>>,
) => void;

export type Routes = (route: Route, services: Services, jobs: JobRunner) => void;

interface InProject {
  caller: Caller;
  project: Project;
  /** Absent for an admin who has not joined the project. */
  member: Member | undefined;
}

/** What a handler may rely on, for each kind of access. */
export interface Grants {
  public: { caller: Caller | null };
  user: { caller: Caller };
  member: InProject;
  reviewer: Grants["lead"];
  lead: InProject & { actor: Actor };
  admin: Grants["lead"];
  assignee: { caller: Caller; assignment: Row<"assignments"> | Row<"slateAssignments"> };
}
