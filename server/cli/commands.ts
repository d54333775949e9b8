// Every command, by the file that declares its arguments and options. Those files are slow to load, since they need the
// API's schemas, so a start loads only the one that it uses.
import type { Command } from "commander";

interface CommandFile {
  load(): Promise<(program: Command) => void>;
  summaries: Record<string, string>;
}

const FILES: CommandFile[] = [
  {
    load: async () => (await import("./serve-command.ts")).addServeCommand,
    summaries: {
      serve: "serve the pages and the API",
    },
  },
  {
    load: async () => (await import("./import.ts")).addImportCommand,
    summaries: {
      import:
        "add prompts, responses, pairs, labels, rankings, verdicts and scores, all or nothing; creates the project if needed",
      "undo-import": "remove what the latest import added, unless people have labelled its pairs",
    },
  },
  {
    load: async () => (await import("./filter.ts")).addFilterCommand,
    summaries: {
      filter: "set aside the pairs that the judges agree on, and draw an audit among them",
    },
  },
  {
    load: async () => (await import("./candidates.ts")).addCandidateCommands,
    summaries: {
      candidates: "count prompts and responses by model, and list the prompt sets",
      sample:
        "draw prompts into a named set: stratified, or with --like matched to queries, or with --hard the hardest",
      pair: "make pairs of the candidate responses",
      "undo-pair": "remove the pairs that the latest pairing made, unless people have labelled them",
    },
  },
  {
    load: async () => (await import("./batches.ts")).addBatchCommands,
    summaries: {
      batches: "list the batches in the order in which they are served, with their progress and forecasts",
      batch: "show or change a batch: its priority, overlap, due date, and how much of it is open",
    },
  },
  {
    load: async () => (await import("./studies.ts")).addStudyCommands,
    summaries: {
      studies: "list the studies, with their answers",
      study: "answer one question with few labels: which of two models or judges is better, or how the models rank",
    },
  },
  {
    load: async () => (await import("./generate.ts")).addGenerateCommand,
    summaries: {
      generate:
        "have models answer the prompts that they have not answered yet; Ctrl+C stops it, and keeps what is stored",
    },
  },
  {
    load: async () => (await import("./ask.ts")).addAskCommand,
    summaries: {
      ask: "ask people to rank each prompt's responses, or to grade their reasoning; or show how far they are",
    },
  },
  {
    load: async () => (await import("./judge.ts")).addJudgeCommand,
    summaries: {
      judge: "ask the judges whatever they have not answered yet; Ctrl+C stops it, and keeps what is stored",
    },
  },
  {
    load: async () => (await import("./report.ts")).addReportCommand,
    summaries: {
      report: "print a project's figures",
    },
  },
  {
    load: async () => (await import("./releases.ts")).addReleaseCommands,
    summaries: {
      release: "freeze gold with its labels, rubrics and rule",
      releases: "list the releases",
      compare: "the pairs added, removed and flipped between two releases",
    },
  },
  {
    load: async () => (await import("./export.ts")).addExportCommand,
    summaries: {
      export: "write gold, labels or rows for a trainer as JSONL, CSV or Parquet, with their media",
    },
  },
  {
    load: async () => (await import("./quality.ts")).addQualityCommands,
    summaries: {
      exclude: "stop counting an annotator's or a rubric version's labels, and requeue the pairs left short",
      adjudicate: "decide a pair, discard it, ask for more labels, requeue it, or undo the last of these",
      requeue: "dismiss the open reports, and return the pairs, rankings and grades that they held",
      known: "use a pair for practice, the test or hidden checks",
      annotator: "pause someone, let them label, or have them take the qualification again",
      log: "who changed what, latest first, 100 at a time",
    },
  },
  {
    load: async () => (await import("./feedback.ts")).addFeedbackCommands,
    summaries: {
      questions: "list the annotators' open questions",
      answer: "answer an annotator's question",
      reveal: "show labellers where they differed on settled pairs, and close their labels on those pairs",
    },
  },
  {
    load: async () => (await import("./projects.ts")).addProjectCommands,
    summaries: {
      projects: "list the projects",
      project: "show or change a project's settings; with --create, make it first",
      delete: "delete a project with its labels and media, or finish an interrupted deletion",
    },
  },
  {
    load: async () => (await import("./accounts.ts")).addAccountCommands,
    summaries: {
      token: "make an API token for one role in one project; creates the user if new",
      tokens: "list the API tokens",
      "revoke-token": "revoke one API token, by the id that `tokens` lists",
      people: "list everyone with an account, and their projects, sessions and tokens",
      person: "disable or enable an account, make or unmake an admin, or end someone's sessions",
      invite: "make a link that admits one person, or several",
      member: "show or change a member's role and tasks",
      "reset-password": "make a link with which a user chooses a new password, or single sign-on",
    },
  },
  {
    load: async () => (await import("./crowds.ts")).addCrowdCommand,
    summaries: {
      crowd: "list the crowd links, or make, change or show one: it admits a platform's workers without passwords",
    },
  },
  {
    load: async () => (await import("./archive.ts")).addArchiveCommands,
    summaries: {
      archive: "write a whole project, with its media, to one .zip",
      unarchive: "create a project from an archive",
    },
  },
  {
    load: async () => (await import("./storage.ts")).addStorageCommands,
    summaries: {
      backup: "copy the whole installation, with its media, to a new folder; people can go on labelling",
      restore: "fill an empty installation from a backup",
      move: "copy the data folder's SQLite installation to the PostgreSQL, and the S3, that the environment names",
      "adopt-store":
        "keep media in the store that the environment names; stop every process and copy the media there first",
    },
  },
];

/** A command that none of `words` names is only listed. It cannot be run, so it needs no arguments or action. */
export async function addCommands(program: Command, words: string[]): Promise<void> {
  for (const { load, summaries } of FILES) {
    const names = Object.keys(summaries);
    const known = program.commands.length;
    if (names.some((name) => words.includes(name))) (await load())(program);
    else for (const name of names) program.command(name);
    for (const command of program.commands.slice(known)) command.description(summaries[command.name()] ?? "");
  }
}
