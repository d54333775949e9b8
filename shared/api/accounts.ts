import { z } from "zod";
import { cleanText } from "../text.ts";
import { done, type EndpointTable, inProject, role, rowId, shortText } from "./endpoint.ts";

export const userName = cleanText
  .trim()
  .min(1, "Enter a name.")
  .max(80, "Use at most 80 characters.")
  .regex(/^[^\p{Cc}\p{Cf}]*$/u, "Use visible characters only.");

const newPassword = z.string().min(10, "Use at least 10 characters.").max(1000);
const secret = z.string().min(1).max(200);
const password = z.string().max(1000);
const note = cleanText.trim().max(200).default("");
export const places = z.int().min(1).max(100_000);
export const taskList = z.array(cleanText.max(1000)).max(1000).nullable().describe("Null or empty for all tasks");
export const link = z.object({ url: z.string(), token: z.string() });

export const token = z.object({
  id: z.int(),
  user: z.string(),
  project: z.string(),
  role,
  note: z.string(),
  /** It ends when they stop leading the project. Null for a command's, and where that is not known. */
  made_by: z.string().nullable(),
  created_at: z.int(),
});
export type Token = z.infer<typeof token>;

export const tokenRequest = z.object({
  name: userName,
  role: role.default("annotator"),
  note,
  /** These become the person's tasks. If they are left out, the person's tasks stay as they are. */
  tasks: taskList.optional(),
});
export type TokenRequest = z.infer<typeof tokenRequest>;

export const inviteRequest = z
  .object({
    role: role.default("annotator"),
    note,
    /** An imported annotator. Whoever uses the link becomes the author of their labels. */
    name: cleanText.min(1, "Enter a name.").max(1000).optional(),
    tasks: taskList.optional(),
    uses: places.default(1).describe("How many people it admits"),
  })
  .refine(({ uses, role }) => uses === 1 || role !== "lead", "A link for a lead admits one person only.")
  .refine(({ uses, name }) => uses === 1 || !name, "A link for the author of imported labels admits one person only.");
export type InviteRequest = z.infer<typeof inviteRequest>;

const inviteChanges = z.object({
  tasks: taskList,
  was: z
    .object({ tasks: taskList })
    .optional()
    .describe("What the caller saw; the change is refused if that is out of date"),
});
export type InviteChanges = z.infer<typeof inviteChanges>;

const membership = z.object({ role: role.nullable(), tasks: taskList }).partial();
export const memberChanges = membership
  .extend({ was: membership.optional().describe("What the caller saw; the change is refused if that is out of date") })
  .refine(({ role, tasks }) => role !== undefined || tasks !== undefined, "Give a role or tasks.");
export type MemberChanges = z.infer<typeof memberChanges>;

/** Where a link has admitted someone. */
const arrival = z.object({ project: z.string().nullable(), role: role.nullable() });
export type Arrival = z.infer<typeof arrival>;

export const ssoStart = z.object({
  /** A one-time link's token to use on the way back, and the name to take if the person is new. */
  invite: secret.optional(),
  name: userName.optional(),
  /** The caller's password, to link the identity to their account. */
  link_password: password.optional(),
});
export type SsoStart = z.infer<typeof ssoStart>;

const session = z.object({
  user: z
    .object({
      id: z.int(),
      name: z.string(),
      admin: z.boolean(),
      worker: z.boolean(),
      can_create_projects: z.boolean(),
    })
    .nullable(),
  needs_admin: z.boolean(),
  passwords: z.boolean(),
  /** The name of the OpenID provider, if there is one. */
  sso: z.string().nullable(),
});
export type Session = z.infer<typeof session>;

/** Null for all tasks. */
const tasks = z.array(z.string()).nullable();

const team = z.object({
  members: z.array(
    z.object({ id: z.int(), name: z.string(), role, tasks, disabled: z.boolean(), crowd_worker: z.boolean() }),
  ),
  /** Names that have labels here but no access: imported, or removed. */
  without_access: z.array(z.string()),
  /** Those of them that have no account, and can be invited by name. */
  imported: z.array(z.string()),
  invites: z.array(
    z.object({
      id: z.int(),
      role,
      note: z.string(),
      name: z.string().nullable(),
      tasks,
      uses: z.int(),
      uses_left: z.int(),
      expires_at: z.int(),
    }),
  ),
  tokens: z.array(token),
});
export type Team = z.infer<typeof team>;

export const accountEndpoints = {
  "GET /api/session": { access: "public", summary: "Who is signed in", response: session },
  "POST /api/session": {
    access: "public",
    summary: "Sign in",
    body: z.object({ name: shortText, password }),
    response: done,
  },
  "DELETE /api/session": { access: "public", summary: "Sign out", response: done },
  "POST /api/invites/inspect": {
    access: "public",
    summary: "What an invitation or a reset link offers",
    body: z.object({ token: secret }),
    response: z.object({
      kind: z.enum(["admin", "join", "password"]),
      project: z.string().nullable(),
      role: role.nullable(),
      name: z.string().nullable(),
      tasks,
    }),
  },
  "POST /api/invites/accept": {
    access: "public",
    summary: "Use an invitation or a reset link; without a name and password it joins the signed-in user",
    body: z.object({ token: secret, name: userName.optional(), password: newPassword.optional() }),
    response: arrival,
  },
  "POST /api/sso/start": {
    access: "public",
    summary: "Begin single sign-on: sets a cookie, and gives the provider's address to open",
    body: ssoStart,
    response: z.object({ url: z.string() }),
  },
  "POST /api/sso/finish": {
    access: "public",
    summary: "End single sign-on, with the query that the provider sent the browser back with",
    body: z.object({ query: z.string().max(16_000) }),
    response: arrival,
  },
  "GET /api/account": {
    access: "user",
    summary: "The caller's ways to sign in",
    response: z.object({ has_password: z.boolean(), linked: z.boolean() }),
  },
  "PUT /api/account/password": {
    access: "user",
    summary: "Change one's own password, which ends all other sessions",
    body: z.object({ current: password, password: newPassword }),
    response: done,
  },
  "POST /api/account/unlink": {
    access: "user",
    summary: "Stop using single sign-on for one's own account",
    body: z.object({ password }),
    response: done,
  },
  "GET /api/projects/:project/team": {
    access: "lead",
    summary: "Members, open invitations and API tokens",
    response: team,
  },
  "POST /api/projects/:project/invites": {
    access: "lead",
    summary: "Make a link that admits one person, or `uses` people; with a name, as that imported annotator",
    body: inviteRequest,
    response: link.extend({ id: z.int() }),
  },
  "PATCH /api/projects/:project/invites/:id": {
    access: "lead",
    summary: "Change the tasks of those who have yet to use an invitation",
    params: inProject.extend({ id: rowId }),
    body: inviteChanges,
    response: done,
  },
  "DELETE /api/projects/:project/invites/:id": {
    access: "lead",
    summary: "Withdraw an invitation",
    params: inProject.extend({ id: rowId }),
    response: done,
  },
  "PATCH /api/projects/:project/members/:id": {
    access: "lead",
    summary:
      "Change a member's role or tasks; a null role removes them and keeps their labels. A lead's links and tokens end with the role",
    params: inProject.extend({ id: rowId }),
    body: memberChanges,
    response: done,
  },
  "POST /api/projects/:project/tokens": {
    access: "lead",
    summary: "Make an API token in one's own name, or in a script's; it is shown once",
    body: tokenRequest,
    response: z.object({ id: z.int(), token: z.string() }),
  },
  "DELETE /api/projects/:project/tokens/:id": {
    access: "lead",
    summary: "Revoke one of the project's API tokens",
    params: inProject.extend({ id: rowId }),
    response: done,
  },
} satisfies EndpointTable;
