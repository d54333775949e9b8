import { basename } from "node:path";
import type { BatchJoined } from "../../../shared/api/batches.ts";
import type { ImportOptions, ImportResult } from "../../../shared/api/imports.ts";
import { projectName } from "../../../shared/api/projects.ts";
import type { Rubric } from "../../../shared/rubric.ts";
import type { ScaleName } from "../../../shared/scales.ts";
import { hasLabels } from "../../core/answers/labels.ts";
import type { Project } from "../../core/project/lock.ts";
import { assignRubric, DEFAULT_TASK } from "../../core/project/rubrics.ts";
import { respellTasks } from "../../core/project/tasks.ts";
import { joinBatch } from "../../core/staging/batch-terms.ts";
import { inStagedChange, type StagedChange } from "../../core/staging/staged-change.ts";
import { among, type Reader, type Transaction } from "../../db/database.ts";
import { Refusal } from "../../errors.ts";
import { ColumnMatcher } from "../../formats/columns.ts";
import { Dataset } from "../../formats/dataset.ts";
import { PASSES, type Pass } from "../../formats/layouts/layout.ts";
import { Notes } from "../../formats/notes.ts";
import { doubtedRatings, ratingNotes, winnerNotes } from "../../formats/ratings-read.ts";
import type { ImportRecord } from "../../formats/records.ts";
import type { Job } from "../../platform/jobs.ts";
import type { Services } from "../../platform/services.ts";
import { requireScaleFree } from "../projects/changes.ts";
import { createProject, findProject } from "../projects/projects.ts";
import { Corrections } from "./corrections.ts";
import { MediaImporter } from "./media.ts";
import { type ImportFile, type Origin, type Run, Tally } from "./run.ts";
import { ScaleCheck } from "./scale.ts";
import { type NamedSource, openSources, type Sources } from "./sources.ts";
import { UnusedOptions } from "./unused-options.ts";
import { prepareChunk, writeChunk } from "./write-chunk.ts";
import { UnnamedLabelCounter } from "./write-labels.ts";

export interface ImportRequest {
  project: string;
  actor: string;
  files: NamedSource[];
  options: ImportOptions;
  /** Becomes the project's default. */
  rubric?: Rubric;
  /** For a project that the import creates. */
  details?: { title: string; simulated: boolean };
  onProgress?: (file: string, rows: number) => void;
}

export const importJob: Job<ImportRequest, ImportResult> = {
  name: "import",
  lane: "write",
  async run(services, request) {
    const name = projectName.safeParse(request.project);
    if (!name.success) throw new Refusal("invalid", name.error.issues[0]?.message ?? "");
    const matcher = new ColumnMatcher(request.options);

    const findOrCreate = async (tx: Transaction): Promise<number> => {
      await tx.lock(`project-name:${name.data}`);
      const project =
        (await findProject(tx, name.data)) ??
        (await createProject(tx, request.actor, {
          ...request.details,
          name: name.data,
          state: "creating",
          rubric: request.rubric,
        }));
      if (project.state === "deleting") throw new Refusal("conflict", `The project "${name.data}" is being deleted.`);
      return project.id;
    };
    // Open the sources before starting the staged change, so that a long download does not block the project's other
    // changes.
    const found = await openSources(services, request.files, request.options);
    try {
      return await inStagedChange(services, "import", findOrCreate, (staged) =>
        new Import(services, staged, request, matcher).run(found),
      );
    } finally {
      await found.close();
    }
  },
};

interface Source {
  file: ImportFile;
  dataset: Dataset;
  firstPass: Pass;
  passes: Set<Pass>;
  holds: Set<string>;
  rows: number;
}

class Import {
  private readonly scales = new ScaleCheck();
  private readonly corrections = new Corrections();
  private readonly unused: UnusedOptions;
  private readonly context: Run;
  private readonly media: MediaImporter;

  constructor(
    private readonly services: Services,
    staged: StagedChange,
    private readonly request: ImportRequest,
    private readonly matcher: ColumnMatcher,
  ) {
    this.context = { staged, options: request.options, tally: new Tally() };
    this.unused = new UnusedOptions(request.options);
    this.media = new MediaImporter(services, this.context);
  }

  async run({ files: found, notes }: Sources): Promise<ImportResult> {
    const { staged, options, tally } = this.context;
    await this.scaleFor(this.services.db.read, staged.project);
    const sources = await this.survey(found);
    try {
      for (const pass of PASSES) {
        for (const source of sources.filter(({ passes }) => passes.has(pass))) await this.readFile(source, pass);
        // Stop after a pass with errors. Otherwise every label on a refused pair would be reported as an error too.
        tally.throwIfRefused();
        await this.corrections.write(this.context);
      }
    } finally {
      await this.media.close();
    }

    const datasets = sources.map(({ dataset }) => dataset);
    const readings = datasets.map(({ reader }) => reader.reading);
    const ratings = readings.map(({ ratings }) => ratings);
    this.unused.refuse(this.matcher, datasets);
    const doubted = doubtedRatings(ratings, options.scale !== undefined || staged.project.state !== "creating");
    if (doubted) tally.problems.push(doubted);
    tally.throwIfRefused();
    const scale = await this.scaleFor(this.services.db.read, staged.project);
    const files = sources.map(({ file, dataset, holds, rows }) => ({
      name: file.name,
      holds: [...holds].join(" and "),
      rows,
      passed_over: dataset.reader.reading.rowsPassedOver,
      unread: [...dataset.reader.unread],
    }));
    const remarks = new Notes();
    for (const { notes } of [...readings, tally]) remarks.addAll(notes);
    for (const name of tally.members) remarks.add("Taken to be the project's member of the same name", name);
    const allNotes = [
      ...notes,
      ...remarks.list(),
      ...ratingNotes(ratings, options.ratings),
      ...winnerNotes(readings.map(({ winners }) => winners)),
    ];
    const batch = options.batch === undefined ? undefined : await this.join(options.batch);
    const result = { ...tally.counts, scale, dry_run: options.dry_run, batch, files, notes: allNotes };
    if (options.dry_run) return result;
    const named = this.request.files.map((each) =>
      "hub" in each ? each.hub : each.name === "." ? "a folder" : basename(each.name),
    );
    const event = { type: "imported", sources: named, result } as const;
    const emptied = await this.corrections.emptiedGroups(this.services.db.read, staged.project.id);
    await staged.publish(result, this.request.actor, event, async (tx, project) => {
      const { rubric } = this.request;
      const { promptGroups } = tx.tables;
      if (emptied.length > 0) await tx.delete(promptGroups).where(among(promptGroups.id, emptied));
      await respellTasks(tx, { ...project, publishedChangeId: staged.stamp.changeId });
      if (rubric) await assignRubric(tx, project.id, DEFAULT_TASK, rubric);
      // Someone may have labelled or changed the scale meanwhile.
      return { state: "active", scale: await this.scaleFor(tx, project) };
    });
    return result;
  }

  private async join(batch: string): Promise<BatchJoined> {
    const { staged, tally } = this.context;
    const joining = await joinBatch(staged, batch);
    const { already_present, updated_pairs, differing } = tally.counts;
    const hasOthers = joining.pairs === 0 || already_present + updated_pairs + differing > 0;
    return { ...joining, others_stayed: hasOthers && staged.project.state !== "creating" };
  }

  private async survey(files: ImportFile[]): Promise<Source[]> {
    const sources: Source[] = [];
    let isJudgeNeeded = false;
    for (const file of files) {
      await this.context.tally.noting(file, async () => {
        const dataset = new Dataset(file, this.matcher, this.context.options);
        const { pass: firstPass, needsJudge } = await dataset.survey();
        isJudgeNeeded ||= needsJudge;
        sources.push({ file, dataset, firstPass, passes: new Set([firstPass]), holds: new Set(), rows: 0 });
      });
    }
    this.context.tally.throwIfRefused();
    if (isJudgeNeeded) for (const { dataset } of sources) dataset.reader.judgesPairs = false;
    return sources;
  }

  /** Takes the rows of one pass, and notes the later passes that the file has rows for. */
  private async readFile(source: Source, pass: Pass): Promise<void> {
    const { file, dataset } = source;
    const { staged, tally } = this.context;
    const places = new UnnamedLabelCounter();
    let waiting: { record: ImportRecord; origin: Origin }[] = [];
    let waitingSize = 0;

    const flush = async (): Promise<void> => {
      const chunk = await prepareChunk(waiting, this.media);
      [waiting, waitingSize] = [[], 0];
      const written = await staged.write(async (tx) => {
        const attempt = { tally: new Tally(), places: new UnnamedLabelCounter(places) };
        await writeChunk(tx, { ...this.context, tally: attempt.tally }, chunk, attempt.places, this.corrections);
        return attempt;
      });
      tally.add(written.tally);
      written.places.commit();
      this.media.forgetIfLarge();
      this.request.onProgress?.(file.name, source.rows);
    };

    await tally.noting(file, async () => {
      for await (const row of dataset.rows()) {
        if (tally.hasSeenEnough) return;
        const origin = { file, line: row.line };
        if ("error" in row) {
          tally.refuse(origin, row.error.field, row.error.message);
          continue;
        }
        const due =
          PASSES.indexOf(row.layout.pass) > PASSES.indexOf(source.firstPass) ? row.layout.pass : source.firstPass;
        source.passes.add(due);
        if (due !== pass || row.records.length === 0) continue;
        source.holds.add(row.layout.holds);
        source.rows += 1;
        staged.rowsRead += 1;
        waitingSize += row.size;
        for (const record of row.records) {
          for (const judgement of "judgements" in record ? record.judgements : []) {
            if (judgement.kind === "label") this.scales.note(judgement, origin);
          }
          if (record.kind === "candidates" && record.ranking) this.scales.noteRanking(origin);
          this.unused.note(record);
          if (waiting.push({ record, origin }) >= staged.pace.rows || waitingSize > staged.pace.bytes) await flush();
        }
      }
      await flush();
    });
  }

  private async scaleFor(reader: Reader, project: Project): Promise<ScaleName> {
    const canChange = !(await hasLabels(reader, project));
    const scale = this.context.options.scale ?? (project.state === "creating" ? this.scales.implied : project.scale);
    if (scale !== project.scale && !canChange) {
      throw new Refusal("conflict", `The project has labels on scale ${project.scale}, so its scale cannot change.`);
    }
    if (scale !== project.scale) await requireScaleFree(reader, project);
    this.scales.requireFit(scale, canChange);
    return scale;
  }
}
