import { eq } from "drizzle-orm";
import type { MemberStanding } from "../../../shared/api/annotators.ts";
import type { QueueReply } from "../../../shared/api/labelling.ts";
import type { ProjectEvent } from "../../../shared/wording/events.ts";
import { GOLDPAIR, record } from "../../core/project/events.ts";
import { lockProjectAndMember, type Project } from "../../core/project/lock.ts";
import type { Member } from "../../core/project/members.ts";
import { oneMoreWrite } from "../../core/project/write-count.ts";
import { type Database, param, prepared, type Transaction } from "../../db/database.ts";
import { changeSaver } from "../../db/save-changes.ts";

export interface MemberRef {
  projectId: number;
  memberId: number;
}

const saveMember = changeSaver("members", [
  "queueCursor",
  "ticketCursors",
  "laterCursor",
  "laterPriority",
  "labelled",
  "standing",
  "taskResults",
  "quota",
]);
const saveProject = prepared((tx: Transaction) => {
  const { projects } = tx.tables;
  return tx
    .update(projects)
    .set({ lastTicket: param("lastTicket"), priorities: param("priorities"), writeCount: oneMoreWrite(tx) })
    .where(eq(projects.id, param("id")))
    .prepare("save_project");
});

/** One person's use of the queue, in one transaction that holds the project's lock. */
export class QueueSession {
  /** Set when the person has finished the test, but their result depends on reported pairs. */
  isUngraded = false;
  /** Stays true while a request for work has changed no lease. People who wait must not make stored reports old. */
  isIdle = false;
  /** Set when an answer on a study's pair has been given or taken back. */
  bearsOnStudy = false;

  private constructor(
    readonly tx: Transaction,
    /** These two are copies. Changes to the fields in `saveMember` and `saveProject` are stored when the session ends. */
    readonly project: Project,
    readonly member: Member,
  ) {}

  static run<T>(db: Database, who: MemberRef, act: (session: QueueSession) => Promise<T>): Promise<T> {
    return db.write(async (tx) => {
      const { project, member } = await lockProjectAndMember(tx, who.projectId, who.memberId);
      const session = new QueueSession(tx, { ...project }, { ...member });
      const result = await act(session);
      const { id, lastTicket, priorities } = session.project;
      if (!session.isIdle)
        await tx.sendAhead(saveProject(tx).execute({ id, lastTicket, priorities: JSON.stringify(priorities) }));
      await saveMember(tx, member, session.member);
      return result;
    });
  }

  get pausedFor(): QueueReply["paused_for"] {
    const { project, member } = this;
    if (member.standing === "failed_test" && project.settings.qualify) return "test";
    if (member.standing === "paused" || project.exclusions.members.includes(member.id)) return "person";
    if (member.standing === "many_reports") return "reports";
    return project.paused ? "project" : this.isUngraded ? "ungraded" : undefined;
  }

  /** Adds to the person's answers, or takes from them. Those of the qualification do not count toward a cap. */
  countAnswers(change: number, isQualifying: boolean): void {
    const { member } = this;
    member.labelled += change;
    if (member.quota && !isQualifying)
      member.quota = { ...member.quota, given: Math.max(0, member.quota.given + change) };
  }

  /** The person, as an event names them. */
  get subject(): { member_id: number; name: string } {
    return { member_id: this.member.id, name: this.member.name };
  }

  async setStanding(standing: MemberStanding, event: ProjectEvent): Promise<void> {
    this.member.standing = standing;
    await this.log(event);
  }

  log(event: ProjectEvent): Promise<void> {
    return record(this.tx, { projectId: this.project.id, name: GOLDPAIR }, event);
  }
}
