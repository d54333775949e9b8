import type { MemberStanding } from "../../../shared/api/annotators.ts";
import type { Role } from "../../../shared/api/endpoint.ts";
import { type Columns, jsonRecord } from "../columns.ts";
import type { ProjectTables } from "./projects.ts";

/** How many answers a crowd worker may give, and has given, outside the qualification. */
export interface Quota {
  cap: number;
  given: number;
  /** They have been given their code, so they get no more work, even below the cap. */
  ended?: boolean;
}

export function accountTables(c: Columns, { projects }: ProjectTables) {
  const users = c.table(
    "users",
    {
      id: c.id(),
      name: c.text().notNull(),
      nameKey: c.text().notNull().unique(),
      passwordHash: c.text(),
      /** With `subject`, who they are at the OpenID provider. */
      issuer: c.text(),
      subject: c.text(),
      admin: c.boolean().notNull().default(false),
      disabled: c.boolean().notNull().default(false),
      /** Stands for a crowd worker in one browser. It has no password, and can only label. */
      worker: c.boolean().notNull().default(false),
      /** They may go on creating projects, until a lead's role is taken from them. */
      ledDeletedProject: c.boolean().notNull().default(false),
      createdAt: c.integer().notNull(),
    },
    (t) => [c.uniqueIndex("users_identity").on(t.issuer, t.subject)],
  );
  const userId = () => c.integer().references(() => users.id);
  const projectId = () => c.integer().references(() => projects.id, { onDelete: "cascade" });
  /** Of a link or a token: a user's id, 0 for a command, or null if that is not known. */
  const madeBy = () => c.integer();

  /** Sessions, which expire, and API tokens, which are good for one role in one project. */
  const credentials = c.table("credentials", {
    id: c.id(),
    hash: c.text().notNull().unique(),
    userId: userId().notNull(),
    projectId: projectId(),
    role: c.text().$type<Role>(),
    note: c.text().notNull().default(""),
    madeBy: madeBy(),
    expiresAt: c.integer(),
    createdAt: c.integer().notNull(),
  });

  const invites = c.table("invites", {
    id: c.id(),
    hash: c.text().notNull().unique(),
    kind: c.text().$type<"admin" | "join" | "password" | "worker">().notNull(),
    projectId: projectId(),
    role: c.text().$type<Role>(),
    userId: userId(),
    note: c.text().notNull().default(""),
    /** The imported annotator, or the crowd worker, whose labels become those of whoever uses the link. */
    memberName: c.text(),
    /** Null for all tasks. */
    tasks: c.json<string[]>(),
    /** How many people it admits, and has admitted. It is deleted with its last place. */
    uses: c.integer().notNull().default(1),
    used: c.integer().notNull().default(0),
    madeBy: madeBy(),
    /** A link that was made with an API token ends with that token. */
    tokenId: c.integer().references(() => credentials.id, { onDelete: "cascade" }),
    expiresAt: c.integer().notNull(),
  });

  const loginAttempts = c.table("login_attempts", {
    key: c.text().primaryKey(),
    attempts: c.integer().notNull(),
    resetsAt: c.integer().notNull(),
  });

  /** A person in a project. Names that came with imported labels have no user and no role. */
  const members = c.table(
    "members",
    {
      id: c.id(),
      projectId: projectId().notNull(),
      changeId: c.integer("batch_id").notNull().default(0),
      name: c.text().notNull(),
      nameKey: c.text().notNull(),
      userId: userId(),
      role: c.text().$type<Role>(),
      standing: c.text().$type<MemberStanding>().notNull().default("new"),
      /** Hidden checks from before a lead last admitted the person no longer count toward a pause. */
      admittedAt: c.integer().notNull().default(0),
      /** Null for all tasks. */
      tasks: c.json<string[]>(),
      /** Whether they passed the test of each task that they have been graded on. */
      taskResults: jsonRecord<string, boolean>(c),
      /** Null for anyone but a crowd worker. */
      quota: c.json<Quota>(),
      // core/state/cursors.ts explains these four.
      queueCursor: c.integer().notNull().default(0),
      ticketCursors: jsonRecord<number, number>(c),
      laterCursor: c.integer().notNull().default(0),
      laterPriority: c.integer().notNull().default(0),
      labelled: c.integer().notNull().default(0),
    },
    (t) => [
      c.uniqueIndex("members_name").on(t.projectId, t.nameKey),
      c.uniqueIndex("members_user").on(t.userId, t.projectId),
    ],
  );

  return { users, credentials, invites, loginAttempts, members };
}

export type AccountTables = ReturnType<typeof accountTables>;
