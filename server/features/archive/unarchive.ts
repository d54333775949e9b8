import { and, eq } from "drizzle-orm";
import type { Unarchived } from "../../../shared/api/archive.ts";
import type { CallConfig } from "../../../shared/api/runs.ts";
import { formatCount, plural } from "../../../shared/wording/numbers.ts";
import { lookUp } from "../../core/content/scan.ts";
import { joinProject } from "../../core/project/members.ts";
import { DEFAULT_TASK } from "../../core/project/rubrics.ts";
import { inStagedChange, type StagedChange } from "../../core/staging/staged-change.ts";
import { settleAllSlates } from "../../core/state/slate-state.ts";
import { retally } from "../../core/state/tallies.ts";
import { isRefusedRow } from "../../db/constraints.ts";
import { among, only, type Reader, type Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { MB } from "../../formats/limits.ts";
import { quoted } from "../../formats/row-error.ts";
import type { Job } from "../../platform/jobs.ts";
import type { Services } from "../../platform/services.ts";
import { requireRoom } from "../import/folders.ts";
import { findProject } from "../projects/projects.ts";
import { matchesItsHash } from "../releases/hashes.ts";
import { backfillAcknowledgements } from "./earlier-readers.ts";
import { archivedName, CONTENTS_FILE, countsIn, MAX_CHANGES, tableFile } from "./format.ts";
import { importMedia } from "./media.ts";
import { ArchiveReader, unreadable, within } from "./reader.ts";
import { type ArchivedRow, RowChecker } from "./rows.ts";
import { backfillSlateRubrics } from "./slate-rubrics.ts";
import type { Archived } from "./tables.ts";

const MAX_HELD_BYTES = 256 * MB;

export interface UnarchiveRequest {
  file: { path: string; name: string };
  name: string | undefined;
  actor: string;
  /** Becomes the project's lead. */
  lead?: { id: number; name: string };
  /** Which judges and models to set up. `safe` are those that send none of this server's keys to the archive's address. */
  endpoints: "none" | "safe" | "all";
}

export const nameTaken = (name: string): Refusal =>
  new Refusal("conflict", `There is already a project "${name}". Give this one another name (--name).`);

const sendsAKeyElsewhere = ({ base_url, api_key_env, provider }: CallConfig): boolean =>
  base_url !== undefined && (api_key_env !== undefined || ["openai", "anthropic", "gemini"].includes(provider));

class Unarchiving {
  private readonly checker: RowChecker;
  private readonly leftOut: Unarchived["endpoints_left_out"] = [];

  constructor(
    private readonly services: Services,
    private readonly archive: ArchiveReader,
    private readonly request: UnarchiveRequest,
  ) {
    this.checker = new RowChecker(services.db.read.tables);
  }

  async run(): Promise<Unarchived> {
    const { services, archive, request, checker } = this;
    const unknown = Object.keys(archive.contents).find((table) => !checker.order.map(archivedName).includes(table));
    if (unknown !== undefined)
      throw unreadable(CONTENTS_FILE, `It lists ${quoted(unknown)}. Upgrade Goldpair to read it.`);
    await within(request.file.name, () => requireRoom(services.config.dataDir, archive.unpackedSize));
    const [project] = await this.readAll("projects", 1);
    if (!project) throw unreadable(tableFile("projects"), "It is missing.");
    const history = await this.readAll("stagedChanges", MAX_CHANGES);
    const name = request.name ?? project.name;
    await this.awaitEarlierAttempt(name);

    // The archive's staged changes get their ids before this one does, so publishing it publishes them all.
    let historyIds: number[] = [];
    const create = async (tx: Transaction): Promise<number> => {
      await tx.lock(`project-name:${name}`);
      if (await findProject(tx, name)) throw nameTaken(name);
      const projectId = only(await tx.insertAll(tx.tables.projects, [{ ...project, name, hasOldReports: false }]));
      const changes = history.map((row) => ({ ...row, projectId }));
      historyIds = await tx.insertAll(tx.tables.stagedChanges, changes);
      return projectId;
    };

    return inStagedChange(services, "settings", create, async (staged) => {
      for (const [place, { id }] of history.entries())
        checker.links.add("stagedChanges", id, historyIds[place] as number);
      for (const table of checker.order)
        if (table !== "projects" && table !== "stagedChanges") await this.importTable(staged, table);
      await backfillSlateRubrics(services.db.read, staged);
      if (!("acknowledgements" in archive.contents)) await backfillAcknowledgements(services.db.read, staged);
      await requireComplete(services.db.read, staged.project.id);
      const exclusions = {
        members: checker.links.surviving("members", project.exclusions.members),
        rubrics: checker.links.surviving("rubrics", project.exclusions.rubrics),
      };
      const counts = countsIn(archive.contents);
      const event = { type: "archive_imported", project: project.name, pairs: counts.pairs } as const;
      await staged.publish(null, request.actor, event, async (tx, { id }) => {
        // Labels in the archive under the importing lead's own name become that lead's.
        if (request.lead) await joinProject(tx, id, request.lead, "lead", request.lead.name);
        // Set `hasOldReports` only now, because the reports to convert were not published before.
        return { state: "active", exclusions, hasOldReports: project.hasOldReports };
      });
      if (exclusions.rubrics.length > 0) await settleAllSlates(services.db, staged.project.id);
      return { project: name, ...counts, endpoints_left_out: this.leftOut };
    });
  }

  /** If an earlier import under this name was killed, starting a staged change on its project discards it. */
  private async awaitEarlierAttempt(name: string): Promise<void> {
    const earlier = await findProject(this.services.db.read, name);
    if (earlier?.state !== "creating") return;
    const nothing = async (): Promise<void> => {};
    await inStagedChange(this.services, "settings", earlier.id, nothing).catch((error) => {
      if (!(error instanceof Refusal && error.code === "not_found")) throw error;
    });
  }

  private async readAll<Name extends Archived>(table: Name, most: number): Promise<ArchivedRow<Name>[]> {
    const rows: ArchivedRow<Name>[] = [];
    let held = 0;
    for await (const { row, bytes } of this.archive.rows(table, this.checker.table(table).check)) {
      held += bytes;
      if (rows.push(row) > most || held > MAX_HELD_BYTES)
        throw unreadable(
          tableFile(table),
          `It has over ${plural(most, "row")} or ${formatCount(MAX_HELD_BYTES / MB)} MB.`,
        );
    }
    return rows;
  }

  private async importTable(staged: StagedChange, table: Exclude<Archived, "projects">): Promise<void> {
    let chunk: ArchivedRow<Archived>[] = [];
    let size = 0;
    const flush = async (): Promise<void> => {
      await this.store(staged, table, chunk).catch((error) => {
        if (!isRefusedRow(error)) throw error;
        throw unreadable(tableFile(table), "It has a row twice, or a name that is too long.");
      });
      [chunk, size] = [[], 0];
    };
    for await (const { row, bytes } of this.archive.rows(table, this.checker.table<Archived>(table).check)) {
      size += bytes;
      if (chunk.push(row) >= staged.pace.rows || size > staged.pace.bytes) await flush();
    }
    if (chunk.length > 0) await flush();
  }

  private async store(
    staged: StagedChange,
    name: Exclude<Archived, "projects">,
    chunk: ArchivedRow<Archived>[],
  ): Promise<void> {
    if (name === "media") return importMedia(this.services, this.archive, staged, chunk as ArchivedRow<"media">[]);
    if (name === "runConfigs")
      for (const row of chunk as ArchivedRow<"runConfigs">[]) row.configs = this.allowed(row.configs);
    const { projectId } = staged.stamp;
    const rows = chunk.map((row) => Object.assign(row, { projectId }));
    const ids = await staged.write(async (tx) => {
      const table = tx.tables[name];
      if (name === "pairs") await deriveForPairs(tx, projectId, chunk as ArchivedRow<"pairs">[]);
      if ("id" in table) return tx.insertAll(table, rows as never[]);
      await tx.insert(table).values(rows as never[]);
      return [];
    });
    for (const [place, id] of ids.entries()) this.checker.links.add(name, (chunk[place] as { id: number }).id, id);
  }

  private allowed<Config extends CallConfig>(configs: Config[]): Config[] {
    const { endpoints } = this.request;
    const kept = configs.filter((each) => endpoints === "all" || (endpoints === "safe" && !sendsAKeyElsewhere(each)));
    for (const each of configs)
      if (!kept.includes(each)) this.leftOut.push({ name: each.name, base_url: each.base_url });
    return kept;
  }
}

/** An archive holds neither the running totals nor a pair's copy of its prompt's task. */
async function deriveForPairs(tx: Transaction, projectId: number, pairs: ArchivedRow<"pairs">[]): Promise<void> {
  const { prompts } = tx.tables;
  const ofPairs = among(
    prompts.id,
    pairs.map(({ promptId }) => promptId),
  );
  const promptOf = lookUp(await tx.select({ id: prompts.id, task: prompts.task }).from(prompts).where(ofPairs));
  for (const pair of pairs) pair.task = promptOf(pair.promptId).task;
  await retally(tx, projectId, [], pairs);
}

async function requireComplete(reader: Reader, projectId: number): Promise<void> {
  const { taskRubrics, releases } = reader.tables;
  const isDefault = and(eq(taskRubrics.projectId, projectId), eq(taskRubrics.task, DEFAULT_TASK));
  if ((await reader.select().from(taskRubrics).where(isDefault)).length === 0)
    throw unreadable(tableFile("taskRubrics"), "The project has no default rubric.");
  for (const release of await reader.select().from(releases).where(eq(releases.projectId, projectId))) {
    if (!(await matchesItsHash(reader, release)))
      throw unreadable(tableFile("releases"), `The release ${release.name} does not match its hash.`);
  }
}

export const unarchiveJob: Job<UnarchiveRequest, Unarchived> = {
  name: "unarchive",
  lane: "write",
  run: (services, request) =>
    ArchiveReader.use(request.file, (archive) => new Unarchiving(services, archive, request).run()),
};
