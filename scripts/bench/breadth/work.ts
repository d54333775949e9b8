// Everything that the breadth benchmark measures, in the order in which it runs. A new command or page needs a line.
import type { ShapeName } from "./shapes.ts";

export interface Line {
  /** A command, or a page's address. `{pair}`, `{member}`, `{question}` and `{token}` stand for ids. */
  work: string;
  /** Tables that the work has to read. The floor reads them too. An import's floor inserts the file's lines. */
  reads?: string;
  /** Default: the arena alone. */
  on?: ShapeName[];
  /** How the lines start that must run before this one, even if `--only` leaves them out. Imports into `p` always run. */
  needs?: string[];
  /** The command needs a second, empty installation: to run in, or as the PostgreSQL to move to. */
  empty?: "installation" | "postgres";
  as?: "annotator";
  /** The page's main content, if the rest may come later. */
  until?: string;
}

export const MEASURED_ELSEWHERE = ["serve"];

const LABELS = "pairs labels";
const VERDICTS = "pairs labels verdicts";
const SCORES = "pairs labels scores";
const TEXT = "pairs prompts responses labels";
const ALL = `${TEXT} verdicts scores`;

const PAIRED: ShapeName[] = ["arena", "crowd", "poll", "long"];
const PEOPLE: ShapeName[] = ["arena", "crowd", "poll"];
const BULKY: ShapeName[] = ["arena", "long"];
const SCORED: ShapeName[] = ["scored"];

const ONE_LABEL = "project p --labels-per-pair 1";
const MORE_LABELS = "project p --labels-per-pair 4";

export const WORK: Line[] = [
  { work: "--help" },
  { work: "help import" },
  { work: "import p pairs.jsonl", on: PAIRED },
  { work: "import p labels.jsonl", on: PAIRED },
  { work: "import p verdicts.jsonl", on: PAIRED },
  { work: "import p candidates.jsonl", on: SCORED },
  { work: "import p scores.jsonl", on: SCORED },
  { work: ONE_LABEL, reads: LABELS, on: SCORED },

  { work: "report p progress", reads: LABELS },
  { work: "report p agreement", reads: LABELS, on: PAIRED },
  { work: "report p gold", reads: LABELS },
  { work: "report p annotators", reads: LABELS, on: PAIRED },
  { work: "report p work", reads: "labels" },
  { work: "report p adaptive", reads: LABELS, on: PEOPLE },
  { work: "report p filter", reads: VERDICTS },
  { work: "report p judges", reads: VERDICTS, on: PAIRED },
  { work: "report p mistakes --by judge-0" },
  { work: "report p models", reads: LABELS, on: ["arena", "crowd", "scored"] },
  { work: "report p models --style", reads: TEXT, on: BULKY },
  { work: "report p models --assist all", reads: VERDICTS },
  { work: "report p versus --assist all", reads: VERDICTS },
  { work: "report p versus", reads: LABELS },
  { work: "report p grades", reads: SCORES, on: SCORED },
  { work: "report p rewards", reads: SCORES, on: SCORED, needs: [ONE_LABEL] },

  { work: "release p v1", reads: TEXT, on: BULKY },
  { work: "adjudicate p pair-1 a" },
  { work: "known p pair-2 check --winner a" },
  { work: "exclude p --annotator simulated-1", reads: LABELS },
  { work: "requeue p" },
  { work: "release p v2", reads: TEXT },
  { work: "releases p" },
  { work: "compare p v1 v2", reads: "release_rows", needs: ["release p"] },
  { work: "export p --format dpo --out dpo.jsonl", reads: TEXT, on: BULKY },
  { work: "export p --format gold --out gold.parquet", reads: TEXT, on: ["long", "scored"], needs: [ONE_LABEL] },
  { work: "export p --format labels --out labels.csv", reads: LABELS, on: ["arena", "crowd"] },
  { work: "candidates p", reads: "responses", on: ["arena", "scored"] },
  { work: "sample p few --size 20", reads: "prompts", on: ["arena", "scored"] },
  { work: "judge p --config judges.yaml --dry-run", reads: TEXT },
  { work: "reveal p --dry-run", reads: LABELS },
  { work: "log p" },
  { work: "projects" },
  { work: "token p script" },
  { work: "annotator p script pause", needs: ["token p"] },
  { work: "member p script --all-tasks", needs: ["token p"] },
  { work: "tokens" },
  { work: "revoke-token {token}", needs: ["token p"] },
  { work: "people" },
  { work: "invite p" },
  { work: "crowd p" },
  { work: "reset-password script", needs: ["token p"] },
  { work: "person script disable", needs: ["token p"] },

  { work: "/" },
  { work: "/sign-in" },
  { work: "/account" },
  { work: "/people" },
  { work: "/projects/p", reads: LABELS },
  { work: "/projects/p/import" },
  { work: "/projects/p/candidates", reads: "responses", on: ["arena", "scored"] },
  { work: "/projects/p/candidates?step=pair", reads: "responses", on: SCORED },
  { work: "/projects/p/pairs", on: PAIRED },
  { work: "/projects/p/pairs?set=to_review" },
  { work: "/projects/p/pairs?model=model-1" },
  { work: "/projects/p/pairs?annotator=simulated-3&disputed=yes", on: PEOPLE },
  { work: "/projects/p/pairs?search=nowhere&search_in=responses", reads: "responses", on: BULKY },
  { work: "/projects/p/pairs/{pair}", on: ["arena", "poll", "long", "scored"] },
  { work: "/projects/p/run" },
  { work: "/projects/p/filter", reads: VERDICTS },
  { work: "/projects/p/batches" },
  { work: "/projects/p/team", on: ["arena", "poll"] },
  { work: "/projects/p/questions" },
  { work: "/projects/p/guidance", on: ["arena", "poll"] },
  { work: "/projects/p/work" },
  { work: "/projects/p/agreement", reads: LABELS, on: PEOPLE },
  { work: "/projects/p/annotators", reads: LABELS, on: PEOPLE },
  { work: "/projects/p/annotators/{member}", reads: LABELS },
  { work: "/projects/p/consensus", reads: LABELS },
  { work: "/projects/p/checks" },
  { work: "/projects/p/judges", reads: VERDICTS },
  { work: "/projects/p/judge?name=judge-0", reads: VERDICTS },
  { work: "/projects/p/rewards", reads: SCORES, on: SCORED, needs: [ONE_LABEL] },
  { work: "/projects/p/models", reads: LABELS, until: "main table" },
  { work: "/projects/p/models?view=grades", reads: SCORES, on: SCORED },
  { work: "/projects/p/export", reads: TEXT, on: BULKY },
  { work: "/projects/p/releases", needs: ["release p"] },
  { work: "/projects/p/settings" },
  { work: "/projects/p/rubric" },
  { work: "/projects/p/log" },
  { work: "/projects/p/review", on: BULKY },

  { work: MORE_LABELS, reads: LABELS, on: BULKY },
  { work: "ask p rankings", reads: "responses", on: SCORED, needs: [ONE_LABEL] },
  { work: "/projects/p/label", on: [...BULKY, "scored"], as: "annotator", needs: [MORE_LABELS, "ask p"] },
  { work: "answer p {question} Yes.", needs: [MORE_LABELS] },
  { work: "questions p" },
  { work: "filter p", reads: VERDICTS },
  { work: "generate p --config models.yaml --set few", on: SCORED, needs: ["sample p"] },
  { work: "pair p", reads: "responses", on: SCORED },
  { work: "undo-pair p", reads: "pairs", on: SCORED, needs: ["pair p"] },
  { work: "study p duel --judges judge-0,judge-1", reads: VERDICTS },
  { work: "study p order --rank", reads: "responses", on: SCORED },
  { work: "report p study --name duel", needs: ["study p duel"] },
  { work: "studies p", reads: "responses", needs: ["study p duel"] },
  { work: "/projects/p/studies?question=models", reads: LABELS, on: ["crowd"] },
  { work: "/projects/p/studies?question=judges", reads: VERDICTS, needs: ["study p duel"] },
  { work: "/projects/p/study?name=duel", needs: ["study p duel"] },
  { work: "import spare pairs.jsonl" },
  { work: "undo-import spare", reads: "pairs prompts responses", needs: ["import spare"] },
  { work: "import batched pairs.jsonl --batch first" },
  { work: "batch batched first --priority 1 --coverage 20%", reads: "pairs", needs: ["import batched"] },
  { work: "batches batched", needs: ["import batched"] },
  { work: "archive p --out p.zip", reads: ALL, on: BULKY },
  { work: "unarchive p.zip", reads: ALL, on: BULKY, empty: "installation", needs: ["archive p"] },
  { work: "backup --out backup", reads: ALL, on: SCORED },
  { work: "restore backup", reads: ALL, on: SCORED, empty: "installation", needs: ["backup"] },
  { work: "adopt-store", on: SCORED },
  { work: "move", reads: ALL, on: SCORED, empty: "postgres" },
  { work: "delete p --yes", reads: ALL },
];

/** In the arena at ten times its usual size: the work, the most times as long that it may take, and as what. */
export const TARGETS: [work: string, times: number, as: string][] = [
  ["--help", 4, "its floor"],
  ["report p judges", 3, "its floor"],
  ["report p models", 5, "report p agreement"],
  ["report p models --style", 5, "report p agreement"],
  ["/projects/p/models", 2, "report p agreement"],
];
