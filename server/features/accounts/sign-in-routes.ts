import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { type Arrival, ssoStart } from "../../../shared/api/accounts.ts";
import type { Caller } from "../../core/project/caller.ts";
import { Refusal } from "../../errors.ts";
import { clearSessionCookie, originOf, sessionCookie, setSessionCookie } from "../../http/cookies.ts";
import type { Routes } from "../../http/route.ts";
import { log } from "../../log.ts";
import { IdentityProvider } from "../../platform/identity-provider.ts";
import { readSignInSettings } from "../../settings.ts";
import { endSession, inPerson, mayCreateProjects, type NewSession } from "./credentials.ts";
import { type Accepted, acceptInvite, offerOf } from "./invites.ts";
import { type Attempt, signIn, signInAs } from "./login.ts";
import { changePassword, linkIdentity, permitLinking, unlinkIdentity } from "./own-account.ts";
import { hashPassword, newSecret } from "./secrets.ts";
import { hasAdmin, requireUser } from "./users.ts";

/** A page, which sends on what the provider gave it: a redirect from another site carries no SameSite=Strict cookie. */
const CALLBACK = "/sign-in/callback";
const SSO_COOKIE = { path: "/api/sso", httpOnly: true, sameSite: "strict", maxAge: 15 * 60 } as const;

/** Kept in a cookie between the two requests, so any process can answer the second. */
const pendingSignIn = ssoStart
  .pick({ invite: true, name: true })
  .extend({ state: z.string(), nonce: z.string(), verifier: z.string(), permit: z.string().optional() });

/** One for each attempt, so that two tabs do not spoil each other's. */
const cookieFor = (state: string): string => `goldpair_sso_${state.slice(0, 16)}`;

function pendingIn({ cookies }: FastifyRequest, state: string): z.infer<typeof pendingSignIn> {
  const pending = pendingSignIn.safeParse(Object.fromEntries(new URLSearchParams(cookies[cookieFor(state)])));
  if (!pending.success || pending.data.state !== state)
    throw new Refusal("invalid", "This sign-in has expired, or was started in another browser. Try again.");
  return pending.data;
}

export const signInRoutes: Routes = (route, { db, config }) => {
  const settings = readSignInSettings();
  const provider = settings.provider && new IdentityProvider(settings.provider);

  function requirePasswords(): void {
    if (!settings.passwords) throw new Refusal("forbidden", `Passwords are off. Sign in with ${provider?.name}.`);
  }
  function requireProvider(): IdentityProvider {
    if (!provider) throw new Refusal("not_found", "Single sign-on is not set up.");
    return provider;
  }
  function admit(reply: FastifyReply, { userId, secret }: NewSession): void {
    setSessionCookie(reply, config, secret);
    const { routeOptions, ip } = reply.request;
    log("info", "signed_in", { user: userId, route: routeOptions.url, address: ip });
  }
  function arrive(reply: FastifyReply, { session, project, role }: Accepted): Arrival {
    if (session) admit(reply, session);
    return { project, role };
  }
  const ownAttempt = (caller: Caller | null, password: string, { ip }: FastifyRequest): Attempt => ({
    name: inPerson(caller).name,
    password,
    address: ip,
  });

  route("GET /api/session", async ({ caller }) => ({
    user: caller && { ...caller, can_create_projects: await mayCreateProjects(db.read, caller) },
    needs_admin: !(await hasAdmin(db.read)),
    passwords: settings.passwords,
    sso: provider?.name ?? null,
  }));

  route("POST /api/session", async ({ body, request, reply }) => {
    requirePasswords();
    admit(reply, await signIn(db, { ...body, address: request.ip }));
  });

  route("DELETE /api/session", async ({ request, reply }) => {
    const secret = sessionCookie(request);
    if (secret) await endSession(db, secret);
    clearSessionCookie(reply);
  });

  route("POST /api/invites/inspect", async ({ body }) => {
    const { kind, invite, project, name } = await offerOf(db.read, body.token);
    return { kind, role: invite.role, project, name, tasks: invite.tasks };
  });

  route("POST /api/invites/accept", async ({ body: { token, name, password }, caller, reply }) => {
    if (password === undefined) return arrive(reply, await acceptInvite(db, token, { caller }));
    requirePasswords();
    await offerOf(db.read, token); // Before the slow hash.
    return arrive(reply, await acceptInvite(db, token, { caller, name, passwordHash: await hashPassword(password) }));
  });

  route("POST /api/sso/start", async ({ body: { link_password, ...asked }, caller, request, reply }) => {
    const origin = originOf(request, config);
    const checks = { state: newSecret(), nonce: newSecret(), verifier: newSecret() };
    const url = await requireProvider().signInUrl(origin + CALLBACK, checks);
    const pending = new URLSearchParams({ ...checks, ...asked });
    if (link_password !== undefined)
      pending.set("permit", await permitLinking(db, ownAttempt(caller, link_password, request), checks.state));
    reply.setCookie(cookieFor(checks.state), String(pending), { ...SSO_COOKIE, secure: origin.startsWith("https:") });
    return { url };
  });

  route("POST /api/sso/finish", async ({ body, caller, request, reply }) => {
    const returnedTo = Object.assign(new URL(CALLBACK, originOf(request, config)), { search: body.query });
    const { invite, name, permit, ...checks } = pendingIn(request, returnedTo.searchParams.get("state") ?? "");
    reply.clearCookie(cookieFor(checks.state), { path: SSO_COOKIE.path });
    const identity = await requireProvider().identify(returnedTo, checks);
    if (permit !== undefined) {
      const { id } = inPerson(caller);
      await linkIdentity(db, id, identity, { permit, state: checks.state });
      log("info", "identity_linked", { user: id });
    } else if (invite !== undefined) return arrive(reply, await acceptInvite(db, invite, { caller, name, identity }));
    else admit(reply, await signInAs(db, identity));
    return { project: null, role: null };
  });

  route("GET /api/account", async ({ caller }) => {
    const { passwordHash, subject } = await requireUser(db.read, inPerson(caller).id);
    return { has_password: passwordHash !== null, linked: subject !== null };
  });

  route("PUT /api/account/password", async ({ caller, body, request, reply }) => {
    requirePasswords();
    admit(reply, await changePassword(db, ownAttempt(caller, body.current, request), body.password));
  });

  route("POST /api/account/unlink", async ({ caller, body, request }) => {
    requirePasswords();
    await unlinkIdentity(db, ownAttempt(caller, body.password, request));
  });
};
