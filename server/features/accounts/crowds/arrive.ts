// What happens when a browser opens a crowd link.
import { and, eq } from "drizzle-orm";
import type { Farewell, Visit, Welcome } from "../../../../shared/api/crowds.ts";
import { nameKey } from "../../../../shared/text.ts";
import type { Caller } from "../../../core/project/caller.ts";
import { GOLDPAIR, record } from "../../../core/project/events.ts";
import { lockLiveProject, type Project, readProject } from "../../../core/project/lock.ts";
import { heldBackFor, type Member, memberNamed } from "../../../core/project/members.ts";
import { setTasks } from "../../../core/project/tasks.ts";
import { type Database, only, type Reader, type Transaction } from "../../../db/database.ts";
import { Refusal } from "../../../errors.ts";
import { type NewSession, startSession } from "../credentials.ts";
import { hashSecret } from "../secrets.ts";
import { idsIn, noWorkerId } from "./addresses.ts";
import { findReadmission, readmit, secondId, userFor, workerIn } from "./browsers.ts";
import { type Link, linksWhere, requireCrowdsAllowed } from "./links.ts";
import { endPlace, farewellFor, outcomeSoFar, type Place } from "./outcomes.ts";

export interface Visitor extends Visit {
  /** The hash of the secret in their cookie. */
  browser: string;
  caller: Caller | null;
}

export interface Arrived {
  welcome: Welcome;
  session?: NewSession;
}

const noSuchLink = (): Refusal =>
  new Refusal(
    "not_found",
    "This link is incomplete, or has been used or withdrawn. Open the study from the platform again.",
  );

async function findLink(reader: Reader, token: string): Promise<Link | undefined> {
  return (await linksWhere(reader, eq(reader.tables.crowdLinks.hash, hashSecret(token))))[0];
}

/** The token is a crowd link's, or a readmission's. */
async function offerOf(reader: Reader, token: string) {
  requireCrowdsAllowed();
  const link = await findLink(reader, token);
  const readmission = link ? undefined : await findReadmission(reader, token);
  const projectId = (link ?? readmission)?.projectId;
  const project = projectId ? await readProject(reader, projectId) : undefined;
  if (project?.state !== "active") throw noSuchLink();
  return { project, link, readmission };
}

/** Only a worker has a browser to go back to, and can be readmitted. Any other name is a member's or came with an import. */
const idInUse = ({ quota }: Member): Refusal =>
  new Refusal(
    "conflict",
    quota
      ? "This worker id is in use in another browser. Go on in that one. If you cannot, message the researcher on the platform, who can send you a new link."
      : "This study already has someone under your worker id, perhaps from earlier work of yours. Please return the study, or message the researcher on the platform.",
  );

/** Someone without a place in this link. They are a member already if they have had one in another. */
type Applicant = { place?: undefined; workerId: string; member?: Member };

/** The visitor's place, or who they are if they may ask for one. Everyone else is refused. */
async function identify(
  reader: Reader,
  project: Project,
  link: Link,
  { query, browser }: Visitor,
): Promise<{ place: Place; userId: number } | Applicant> {
  const { crowdPlaces } = reader.tables;
  const member = await workerIn(reader, project.id, browser);
  const workerId = idsIn(query).worker ?? member?.name;
  if (workerId === undefined) throw noWorkerId(query);
  if (member) {
    if (member.nameKey !== nameKey(workerId)) throw secondId();
    const [place] = await reader
      .select()
      .from(crowdPlaces)
      .where(and(eq(crowdPlaces.memberId, member.id), eq(crowdPlaces.linkId, link.id)));
    if (place && member.userId !== null && (place.outcome || member.role)) return { place, userId: member.userId };
    if (!member.role || heldBackFor(project, member))
      throw new Refusal(
        "forbidden",
        "You cannot take part in this study any more. Message the researcher on the platform.",
      );
  } else {
    const namesake = await memberNamed(reader, project.id, workerId);
    if (namesake) throw idInUse(namesake);
  }
  return { workerId, member };
}

const hasRoom = ({ open, used, uses }: Link): boolean => open && used < uses;

const ended = (farewell: Farewell): Arrived => ({ welcome: { step: "ended", ...farewell } });

const toLabelling = async (
  tx: Transaction,
  { name }: Project,
  userId: number,
  caller: Caller | null,
): Promise<Arrived> => ({
  welcome: { step: "label", project: name },
  session: caller?.id === userId ? undefined : await startSession(tx, userId),
});

/** A worker who takes a second link of the project stays one member, and starts again under its cap and tasks. */
async function takePlace(
  tx: Transaction,
  project: Project,
  link: Link,
  { workerId, member }: Applicant,
  { browser, query }: Visitor,
): Promise<number> {
  const { members, crowdLinks, crowdPlaces } = tx.tables;
  const { study, submission } = idsIn(query);
  const projectId = project.id;
  const userId = await userFor(tx, browser, workerId);
  const quota = { cap: link.cap, given: 0 };
  if (member) await endPlace(tx, member, outcomeSoFar(project, member) === "completed" ? "completed" : "moved_on");
  const { id: memberId, name } = only(
    member
      ? await tx.update(members).set({ quota }).where(eq(members.id, member.id)).returning()
      : await tx
          .insert(members)
          .values({
            projectId,
            userId,
            name: workerId,
            nameKey: nameKey(workerId),
            role: "annotator",
            tasks: link.tasks,
            quota,
          })
          .returning(),
  );
  await tx
    .insert(crowdPlaces)
    .values({ projectId, linkId: link.id, memberId, browser, study, submission, consentedAt: Date.now() });
  await tx
    .update(crowdLinks)
    .set({ used: link.used + 1 })
    .where(eq(crowdLinks.id, link.id));
  await record(tx, { projectId, name }, { type: "worker_joined", member_id: memberId, name, link: link.name });
  if (member) await setTasks(tx, { projectId, name: GOLDPAIR }, memberId, link.tasks);
  return userId;
}

/** A worker's session would take the place of theirs. */
const hasAccount = (caller: Caller | null): caller is Caller => caller !== null && !caller.worker;

/** Consents and takes a place. Someone who has one already just goes on, so a retry is harmless. */
export function join(db: Database, visitor: Visitor): Promise<Arrived> {
  const { token, browser, caller } = visitor;
  if (hasAccount(caller))
    throw new Refusal(
      "conflict",
      `You are signed in as ${caller.name}. To take part as a worker, use a private window.`,
    );
  return db.write(async (tx) => {
    // Every change to a link holds this lock too, so its count of places is current.
    await tx.lock("users");
    const offer = await offerOf(tx, token);
    const { link, readmission } = offer;
    const project = await lockLiveProject(tx, offer.project.id);
    if (readmission) return toLabelling(tx, project, await readmit(tx, project.id, readmission, browser), caller);
    if (!link) throw noSuchLink();
    const who = await identify(tx, project, link, visitor);
    if (who.place?.outcome) return ended(farewellFor(link, who.place.outcome, who.place.answers ?? 0));
    if (!who.place && !hasRoom(link)) return ended(farewellFor(link, "full"));
    const userId = who.place ? who.userId : await takePlace(tx, project, link, who, visitor);
    return toLabelling(tx, project, userId, caller);
  });
}

/** Stores nothing about someone who has not consented. */
export async function open(db: Database, visitor: Visitor): Promise<Arrived> {
  const { project, link } = await offerOf(db.read, visitor.token);
  if (!link) return { welcome: { step: "return", title: project.title } };
  const terms = { title: project.title, consent: link.consent, cap: link.cap };
  if (hasAccount(visitor.caller)) return { welcome: { step: "preview", ...terms, user: visitor.caller.name } };
  const { place } = await identify(db.read, project, link, visitor);
  if (place) return join(db, visitor);
  return hasRoom(link) ? { welcome: { step: "consent", ...terms } } : ended(farewellFor(link, "full"));
}

export async function decline(reader: Reader, token: string): Promise<Farewell> {
  const { link } = await offerOf(reader, token);
  if (!link) throw noSuchLink();
  return farewellFor(link, "no_consent");
}
