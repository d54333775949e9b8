import type { Preview, Proposal } from "../../../shared/api/quality.ts";
import type { Stage } from "../../../shared/consensus.ts";
import { entryOf } from "../../../shared/group.ts";
import { CoreAgreement } from "../../../shared/stats/agreement.ts";
import { counted, independent, type LabelWith, revisionColumnsOf } from "../../core/answers/labels.ts";
import { idsOf, type ScannedPair, scanPairColumns } from "../../core/content/scan.ts";
import type { Project } from "../../core/project/lock.ts";
import { readJob } from "../../core/staging/settle.ts";
import { isGoldUnaided, type PairState, pairStateOf, QUEUE_FIELDS } from "../../core/state/pair-state.ts";
import { isReported } from "../../core/state/reported.ts";
import type { Reader } from "../../db/database.ts";
import { withExclusion } from "./exclusions.ts";

const LISTED = 100;
const PAIR_COLUMNS = [...QUEUE_FIELDS, "unit", "category"] as const;
const LABEL_COLUMNS = ["rating", "shown", "createdAt"] as const;

type Page = Pick<ScannedPair, (typeof PAIR_COLUMNS)[number]>[];
type Revisions = Map<number, LabelWith<(typeof LABEL_COLUMNS)[number]>[]>;

/** The totals and agreement of a project under one set of settings and exclusions, current or proposed. */
class Scenario {
  private readonly all: CoreAgreement;
  private readonly onGold: CoreAgreement;
  private readonly totals = { gold: 0, labels_left: 0 };

  constructor(private readonly project: Project) {
    this.all = new CoreAgreement(project.scale);
    this.onGold = new CoreAgreement(project.scale);
  }

  async addPage(reader: Reader, page: Page, revisions: Revisions): Promise<PairState[]> {
    const reported = await isReported(reader, this.project, idsOf(page));
    return page.map((pair) => {
      const labels = counted(this.project, revisions.get(pair.id) ?? []);
      const state = pairStateOf(this.project, { ...pair, reported: reported(pair) }, labels, 0, 0);
      this.totals.gold += Number(state.stage === "gold");
      this.totals.labels_left += state.labelsWanted;
      const planned = independent(this.project, revisions.get(pair.id) ?? []);
      this.all.add(pair.unit, planned);
      if (isGoldUnaided({ ...pair, outcome: state.outcome })) this.onGold.add(pair.unit, planned);
      return state;
    });
  }

  get state(): Preview["before"] {
    return {
      ...this.totals,
      alpha_ordinal: this.all.figures().alpha_ordinal,
      alpha_on_gold: this.onGold.figures().alpha_ordinal,
    };
  }
}

const goldAnswer = ({ stage, winner }: PairState): string | null => (stage === "gold" ? winner : null);

/**
 * A pair also counts as requeued if a report had taken it out of the queue, although it wants no more labels than
 * before.
 */
const isRequeued = (before: PairState, after: PairState): boolean =>
  after.queuePosition !== null && (before.queuePosition === null || after.labelsWanted > before.labelsWanted);

async function previewOf(reader: Reader, project: Project, { proposal }: { proposal: Proposal }): Promise<Preview> {
  const { settings, exclusion } = proposal;
  const { exclusions } = exclusion ? await withExclusion(reader, project, exclusion) : project;
  const now = new Scenario(project);
  const proposed = new Scenario({ ...project, exclusions, settings: { ...project.settings, ...settings } });
  const counts = { gold_gained: 0, gold_lost: 0, gold_flipped: 0, requeued: 0 };
  const categories = new Map<string, Preview["by_category"][number]>();
  const changed: Preview["changed"] = [];

  for await (const page of scanPairColumns(reader, project, PAIR_COLUMNS)) {
    const revisions = await revisionColumnsOf(reader, project, idsOf(page), LABEL_COLUMNS);
    const [befores, afters] = [
      await now.addPage(reader, page, revisions),
      await proposed.addPage(reader, page, revisions),
    ];
    page.forEach(({ id, externalId, category: name }, place) => {
      const [before, after] = [befores[place] as PairState, afters[place] as PairState];
      const [was, is] = [goldAnswer(before), goldAnswer(after)];
      counts.requeued += Number(isRequeued(before, after));
      if (name !== null) {
        const category = entryOf(categories, name, () => ({ name, pairs: 0, before: 0, after: 0 }));
        category.pairs += 1;
        category.before += Number(was !== null);
        category.after += Number(is !== null);
      }
      if (was === is) return;
      counts[was === null ? "gold_gained" : is === null ? "gold_lost" : "gold_flipped"] += 1;
      const stateOf = ({ stage, winner }: PairState) => ({ stage: stage as Stage, winner });
      if (changed.length < LISTED)
        changed.push({ number: id, id: externalId, before: stateOf(before), after: stateOf(after) });
    });
  }
  const by_category = [...categories.values()].sort((first, second) => second.pairs - first.pairs);
  return { before: now.state, after: proposed.state, ...counts, by_category, changed };
}

export const previewJob = readJob("preview", previewOf, "report");
