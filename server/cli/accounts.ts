import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { inviteRequest, memberChanges, type Token, tokenRequest } from "../../shared/api/accounts.ts";
import type { Person, PersonChanges } from "../../shared/api/admin.ts";
import { ROLES, rowId } from "../../shared/api/endpoint.ts";
import type { Config } from "../config.ts";
import { Refusal } from "../errors.ts";
import { readSignInSettings } from "../settings.ts";
import { actorIn, asNumber, COMMAND_LINE, checked, run, runIn, table } from "./run.ts";
import { DEFAULT_PORT } from "./serve-command.ts";

const roleOption = (): Option => new Option("--role <role>", "the role in the project").choices(ROLES);

/** An empty list would mean all tasks, which a script with an unset variable does not want. */
function asTasks(list: string, earlier: string[] = []): string[] {
  if (/^[\s,]*$/.test(list)) throw new InvalidArgumentError("Name at least one task.");
  return [...earlier, ...list.split(",")];
}

export const tasksOption = (): Option =>
  new Option("--tasks <a,b>", "give work from these tasks only").argParser(asTasks);

export const originFor = ({ publicUrl }: Config): string => publicUrl ?? `http://127.0.0.1:${DEFAULT_PORT}`;

async function linkWith(config: Config, token: string): Promise<{ url: string; token: string }> {
  const { inviteUrl } = await import("../features/accounts/invites.ts");
  return { url: inviteUrl(originFor(config), token), token };
}

const ACTIONS: Record<string, { changes?: PersonChanges; outcome: string }> = {
  disable: { changes: { disabled: true }, outcome: "is disabled. Their labels are kept." },
  enable: { changes: { disabled: false }, outcome: "is enabled." },
  "make-admin": { changes: { admin: true }, outcome: "is an admin." },
  "unmake-admin": { changes: { admin: false }, outcome: "is not an admin." },
  "sign-out": { outcome: "is signed out everywhere. Their API tokens still work." },
};

const describePeople = (people: Person[]): string =>
  table([
    ["id", "name", "account", "signs in with", "sessions", "tokens", "projects"],
    ...people.map(({ id, name, admin, disabled, signs_in_with, sessions, tokens, projects }) => [
      id,
      name,
      [admin && "admin", disabled && "disabled"].filter(Boolean).join(", ") || "-",
      signs_in_with.join(", ") || "-",
      sessions.length,
      tokens.length,
      projects.map((project) => `${project.name} (${project.role})`).join(", "),
    ]),
  ]);

const describeTokens = (tokens: Token[]): string =>
  table([
    ["id", "user", "project", "role", "made", "by", "note"],
    ...tokens.map(({ id, user, project, role, created_at, made_by, note }) => [
      id,
      user,
      project,
      role,
      new Date(created_at).toISOString().slice(0, 10),
      made_by ?? "-",
      note,
    ]),
  ]);

export function addAccountCommands(program: Command): void {
  program
    .command("token <project> <user>")
    .addOption(roleOption().default("annotator"))
    .addOption(tasksOption())
    .option("--note <text>", "what it is for")
    .action(async (project: string, name: string, flags, command: Command) => {
      const { issueToken } = await import("../features/accounts/tokens.ts");
      return runIn(
        command,
        project,
        ({ db }, actor) => issueToken(db, actor, checked(tokenRequest, { name, ...flags })),
        ({ token }) => token,
      );
    });

  program.command("tokens [project]").action(async (project: string | undefined, _flags, command: Command) => {
    const { listTokens } = await import("../features/accounts/tokens.ts");
    return run(
      command,
      async (services) => ({
        tokens: await listTokens(
          services.db.read,
          project === undefined ? undefined : (await actorIn(services, project)).projectId,
        ),
      }),
      ({ tokens }) => describeTokens(tokens),
    );
  });

  program.command("revoke-token <id>").action(async (id: string, _flags, command: Command) => {
    const { revokeToken } = await import("../features/accounts/tokens.ts");
    return run(
      command,
      async ({ db }) => {
        await revokeToken(db, { name: COMMAND_LINE }, rowId.catch(0).parse(id));
        return { done: `Token ${id} is revoked.` };
      },
      ({ done }) => done,
    );
  });

  program.command("people").action(async (_flags, command: Command) => {
    const { listPeople } = await import("../features/accounts/people.ts");
    return run(
      command,
      async ({ db }) => ({ people: await listPeople(db.read, readSignInSettings()) }),
      ({ people }) => describePeople(people),
    );
  });

  program
    .command("person <user>")
    .addArgument(new Argument("<action>", "what to do to the account").choices(Object.keys(ACTIONS)))
    .action(async (user: string, action: string, _flags, command: Command) => {
      const { changePerson, signOutEverywhere } = await import("../features/accounts/people.ts");
      const { requireUser } = await import("../features/accounts/users.ts");
      return run(
        command,
        async ({ db }) => {
          const { id, name } = await requireUser(db.read, user);
          const { changes, outcome } = ACTIONS[action] ?? {};
          await (changes
            ? changePerson(db, readSignInSettings(), COMMAND_LINE, id, changes)
            : signOutEverywhere(db, id));
          return { done: `${name} ${outcome}` };
        },
        ({ done }) => done,
      );
    });

  program
    .command("invite <project>")
    .addOption(roleOption().default("annotator"))
    .addOption(tasksOption())
    .option("--uses <n>", "how many people it admits (default: 1)", asNumber)
    .option("--name <annotator>", "an imported annotator, whose labels become those of whoever uses the link")
    .action(async (project: string, flags, command: Command) => {
      const { inviteMember } = await import("../features/accounts/invites.ts");
      return runIn(
        command,
        project,
        async ({ db, config }, actor) =>
          linkWith(config, (await inviteMember(db, actor, checked(inviteRequest, flags))).token),
        ({ url }) => url,
      );
    });

  program
    .command("member <project> <name>")
    .addOption(roleOption())
    .addOption(tasksOption())
    .addOption(new Option("--all-tasks", "give work from every task").conflicts("tasks"))
    .action(async (project: string, name: string, { role, tasks, allTasks }, command: Command) => {
      const { memberNamed } = await import("../core/project/members.ts");
      const { changeMember, requirePresent } = await import("../features/accounts/roles.ts");
      return runIn(
        command,
        project,
        async ({ db }, actor) => {
          const found = await memberNamed(db.read, actor.projectId, name);
          if (!found?.role) throw new Refusal("not_found", `This project has no member named "${name}".`);
          if (role || tasks || allTasks)
            await changeMember(db, actor, found.id, checked(memberChanges, { role, tasks: allTasks ? null : tasks }));
          const member = await requirePresent(db.read, actor.projectId, found.id);
          return { name: member.name, role: member.role, tasks: member.tasks };
        },
        (member) => `${member.name}: ${member.role}, for ${member.tasks?.join(", ") ?? "all tasks"}.`,
      );
    });

  program.command("reset-password <user>").action(async (user: string, _flags, command: Command) => {
    const { inviteReset } = await import("../features/accounts/invites.ts");
    return run(
      command,
      async ({ db, config }) => linkWith(config, await inviteReset(db, user)),
      ({ url }) => url,
    );
  });
}
