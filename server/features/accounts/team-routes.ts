import { teamOf } from "../../core/project/members.ts";
import { Refusal } from "../../errors.ts";
import { originOf } from "../../http/cookies.ts";
import type { Routes } from "../../http/route.ts";
import { log } from "../../log.ts";
import { inPerson } from "./credentials.ts";
import { changeInvite, inviteMember, inviteUrl, withdrawInvite } from "./invites.ts";
import { changeMember } from "./roles.ts";
import { issueToken, listTokens, revokeToken } from "./tokens.ts";

export const teamRoutes: Routes = (route, { db, config }) => {
  route("GET /api/projects/:project/team", async ({ project }) => ({
    ...(await teamOf(db.read, project)),
    tokens: await listTokens(db.read, project.id),
  }));

  route("POST /api/projects/:project/invites", async ({ actor, body, request, caller }) => {
    // Or a leaked token could make itself an account that outlives it.
    if (body.role === "lead") inPerson(caller);
    const { id, token } = await inviteMember(db, actor, body, caller);
    return { id, token, url: inviteUrl(originOf(request, config), token) };
  });

  route("PATCH /api/projects/:project/invites/:id", ({ actor, params, body }) =>
    changeInvite(db, actor, params.id, body),
  );

  route("DELETE /api/projects/:project/invites/:id", ({ actor, params }) => withdrawInvite(db, actor, params.id));

  route("PATCH /api/projects/:project/members/:id", async ({ actor, params, body, member, caller }) => {
    if (body.role !== undefined && member?.id === params.id && !caller.admin)
      throw new Refusal("conflict", "Ask another lead to change your role.");
    await changeMember(db, actor, params.id, body);
  });

  route("POST /api/projects/:project/tokens", ({ actor, body, caller }) =>
    issueToken(db, actor, body, inPerson(caller)),
  );

  route("DELETE /api/projects/:project/tokens/:id", async ({ actor, caller, params }) => {
    await revokeToken(db, actor, params.id);
    log("info", "token_revoked", { token: params.id, by: caller.id });
  });
};
