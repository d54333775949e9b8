import type { FastifyReply, FastifyRequest } from "fastify";
import type { Welcome } from "../../../../shared/api/crowds.ts";
import { Refusal } from "../../../errors.ts";
import { originOf, setSessionCookie } from "../../../http/cookies.ts";
import type { Routes } from "../../../http/route.ts";
import { hashSecret, newSecret } from "../secrets.ts";
import { crowdUrl } from "./addresses.ts";
import { type Arrived, decline, join, open } from "./arrive.ts";
import { makeReadmission } from "./browsers.ts";
import { changeLink, listLinks, makeLink } from "./links.ts";
import { workersOf } from "./outcomes.ts";

/** It outlasts the session, so that a worker who has been signed out can come back through the link. */
const COOKIE = "goldpair_worker";
const COOKIE_SECONDS = 365 * 24 * 60 * 60;

const secretIn = ({ cookies }: FastifyRequest): string | undefined => cookies[COOKIE]?.match(/^[\da-f]{64}$/)?.[0];

export const crowdRoutes: Routes = (route, { db, config }) => {
  /** Without `maxAge`, it ends when the browser closes. */
  function setCookie(reply: FastifyReply, secret: string, maxAge?: number): void {
    const secure = originOf(reply.request, config).startsWith("https:");
    reply.setCookie(COOKIE, secret, { path: "/api/crowd", httpOnly: true, sameSite: "strict", secure, maxAge });
  }
  function greet(reply: FastifyReply, secret: string, { welcome, session }: Arrived): Welcome {
    if (session) setSessionCookie(reply, config, session.secret);
    if (welcome.step === "label") setCookie(reply, secret, COOKIE_SECONDS);
    return welcome;
  }

  route("POST /api/crowd/open", async ({ body, caller, request, reply }) => {
    const known = secretIn(request);
    const secret = known ?? newSecret();
    const arrived = await open(db, { ...body, caller, browser: hashSecret(secret) });
    // It is set before they join, so that a double click or a lost reply cannot lock them out of their own place.
    if (!known && arrived.welcome.step !== "preview") setCookie(reply, secret);
    return greet(reply, secret, arrived);
  });

  route("POST /api/crowd/join", async ({ body, caller, request, reply }) => {
    const secret = secretIn(request);
    if (!secret) throw new Refusal("invalid", "This study needs cookies. Allow them, and open the link again.");
    return greet(reply, secret, await join(db, { ...body, caller, browser: hashSecret(secret) }));
  });

  route("POST /api/crowd/decline", ({ body }) => decline(db.read, body.token));

  route("GET /api/projects/:project/crowd-links", async ({ project }) => ({
    links: await listLinks(db.read, project.id),
  }));

  route("POST /api/projects/:project/crowd-links", async ({ actor, body, caller, request }) => {
    const { id, token } = await makeLink(db, actor, body, caller);
    return { id, token, url: crowdUrl(originOf(request, config), token, body.platform) };
  });

  route("PATCH /api/projects/:project/crowd-links/:id", ({ actor, params, body, caller }) =>
    changeLink(db, actor, params.id, body, caller),
  );

  route("GET /api/projects/:project/crowd-links/:id/workers", async ({ project, params }) => ({
    workers: await workersOf(db.read, project, params.id),
  }));

  route("POST /api/projects/:project/members/:id/readmission", async ({ actor, params, caller, request }) => {
    const token = await makeReadmission(db, actor, params.id, caller);
    return { token, url: crowdUrl(originOf(request, config), token) };
  });
};
