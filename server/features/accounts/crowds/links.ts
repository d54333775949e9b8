// What a lead does with crowd links.
import { and, asc, eq, getTableColumns, type SQL } from "drizzle-orm";
import {
  CROWD_OUTCOMES,
  type CrowdLink,
  type CrowdLinkChanges,
  type CrowdLinkRequest,
} from "../../../../shared/api/crowds.ts";
import { nameKey } from "../../../../shared/text.ts";
import type { Caller } from "../../../core/project/caller.ts";
import { type Actor, record } from "../../../core/project/events.ts";
import { lockLiveProject } from "../../../core/project/lock.ts";
import { resolveTasks } from "../../../core/project/tasks.ts";
import type { Database, Reader } from "../../../db/database.ts";
import type { Row } from "../../../db/schema/index.ts";
import { Refusal } from "../../../errors.ts";
import { readSignInSettings } from "../../../settings.ts";
import { lockMaker } from "../makers.ts";
import { hashSecret, newSecret } from "../secrets.ts";

export type Link = Row<"crowdLinks">;

/** Whoever switches passwords off wants everyone to pass the identity provider, and no lead may undo that. */
export function requireCrowdsAllowed(): void {
  if (!readSignInSettings().passwords)
    throw new Refusal("forbidden", "Crowd links are off, because this server admits people by single sign-on only.");
}

/** A link that was opened with an API token is closed once that token has ended. */
export async function linksWhere(reader: Reader, where: SQL | undefined): Promise<Link[]> {
  const { crowdLinks, credentials } = reader.tables;
  const rows = await reader
    .select({ ...getTableColumns(crowdLinks), token: credentials.id })
    .from(crowdLinks)
    .leftJoin(credentials, eq(credentials.id, crowdLinks.madeWithToken))
    .where(where)
    .orderBy(asc(crowdLinks.id));
  return rows.map(({ token, ...link }) => ({ ...link, open: link.open && token === link.madeWithToken }));
}

export async function requireLink(reader: Reader, projectId: number, id: number): Promise<Link> {
  const { crowdLinks } = reader.tables;
  const [link] = await linksWhere(reader, and(eq(crowdLinks.id, id), eq(crowdLinks.projectId, projectId)));
  if (!link) throw new Refusal("not_found", "This project has no such crowd link.");
  return link;
}

export async function listLinks(reader: Reader, projectId: number): Promise<CrowdLink[]> {
  const links = await linksWhere(reader, eq(reader.tables.crowdLinks.projectId, projectId));
  return links.map(({ id, name, platform, uses, used, open, tasks, consent, cap, endings, createdAt }) => ({
    ...{ id, name, platform, uses, open, tasks, consent, cap, endings },
    uses_left: uses - used,
    created_at: createdAt,
  }));
}

/** Without `caller`, it is the command line's. */
export function makeLink(
  db: Database,
  actor: Actor,
  request: CrowdLinkRequest,
  caller?: Caller,
): Promise<{ id: number; token: string }> {
  requireCrowdsAllowed();
  return db.write(async (tx) => {
    const { projectId } = actor;
    const { name, uses, cap } = request;
    const maker = { madeBy: await lockMaker(tx, projectId, caller), madeWithToken: caller?.scope?.tokenId };
    const tasks = await resolveTasks(tx, await lockLiveProject(tx, projectId), request.tasks);
    const token = newSecret();
    const [link] = await tx
      .insert(tx.tables.crowdLinks)
      .values({
        ...request,
        ...maker,
        projectId,
        tasks,
        nameKey: nameKey(name),
        hash: hashSecret(token),
        createdAt: Date.now(),
      })
      .onConflictDoNothing()
      .returning();
    if (!link) throw new Refusal("conflict", `There is already a crowd link named "${name}".`);
    await record(tx, actor, { type: "crowd_link_made", name, uses, cap });
    return { id: link.id, token };
  });
}

const settingsOf = ({ uses, open, endings }: Pick<Link, "uses" | "open" | "endings">): Record<string, unknown> => ({
  uses,
  open,
  ...Object.fromEntries(CROWD_OUTCOMES.map((outcome) => [outcome, endings[outcome] ?? null])),
});

function differences(
  link: Link,
  other: Omit<CrowdLinkChanges, "was">,
): { setting: string; from: unknown; to: unknown }[] {
  const { uses = link.uses, open = link.open, endings = link.endings } = other;
  const after = settingsOf({ uses, open, endings });
  return Object.entries(settingsOf(link)).flatMap(([setting, from]) =>
    from === after[setting] ? [] : { setting, from, to: after[setting] },
  );
}

/** The consent text, the cap and the tasks are the terms on which workers joined, so they cannot change. */
export function changeLink(
  db: Database,
  actor: Actor,
  id: number,
  { was = {}, ...wanted }: CrowdLinkChanges,
  caller?: Caller,
): Promise<void> {
  return db.write(async (tx) => {
    const { crowdLinks } = tx.tables;
    const maker = {
      madeBy: await lockMaker(tx, actor.projectId, caller),
      madeWithToken: caller?.scope?.tokenId ?? null,
    };
    await lockLiveProject(tx, actor.projectId);
    const link = await requireLink(tx, actor.projectId, id);
    if (differences(link, was).length > 0)
      throw new Refusal("conflict", `The crowd link ${link.name} has changed since you looked. Nothing was done.`);
    if (wanted.uses !== undefined && wanted.uses < link.used)
      throw new Refusal("invalid", `${link.used} places are taken already. To admit nobody else, close the link.`);
    const changes = differences(link, wanted);
    if (changes.length === 0) return;
    await tx
      .update(crowdLinks)
      .set({ ...wanted, ...(wanted.open && !link.open && maker) })
      .where(eq(crowdLinks.id, id));
    await record(tx, actor, { type: "crowd_link_changed", name: link.name, changes });
  });
}
