// MT-Bench's figures: the mean of a judge's grades, with its failures left out and counted.
import { type GradesReport, MODELS_IN_MATRIX } from "../../../../shared/api/models.ts";
import { entryOf, groupBy } from "../../../../shared/group.ts";
import type { PromptInTurn } from "../../../../shared/stats/by-prompt.ts";
import { ClusteredMean } from "../../../../shared/stats/clustered-mean.ts";
import { Comparisons } from "../../../../shared/stats/gaps.ts";
import { NumberList } from "../../../../shared/stats/number-list.ts";
import { PromptMeans } from "../../../../shared/stats/prompt-means.ts";
import { Proportion } from "../../../../shared/stats/proportion.ts";
import { currentJudges } from "../../../core/answers/judges.ts";
import { type ScoredResponse, scanScored, scoredPrompts, scoreRanges } from "../../../core/answers/own-scores.ts";
import { countedScores, type TurnScore } from "../../../core/answers/scores.ts";
import type { Project } from "../../../core/project/lock.ts";
import type { Reader } from "../../../db/database.ts";
import type { AnswerCheck } from "../../candidates/pool.ts";
import { byName } from "../people/agreement.ts";
import { Ballot } from "./ballot.ts";
import { Column, numberIn, rowsSortedBy } from "./column.ts";
import { checkedPrompts, failedGenerations } from "./exact-answers.ts";
import { opinionOf, peoplesRanks } from "./opinion.ts";
import { MOST_MODELS, rankBy } from "./ranking.ts";
import { namesOf, requireSource, type Source } from "./sources.ts";
import { collectVotes } from "./votes.ts";

type Bounds = readonly [least: number, most: number];
const ONE_TO_TEN: Bounds = [1, 10];
const UNBOUNDED: Bounds = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

const NO_SHARED_PROMPT = "They share no prompt.";

class Marks {
  private readonly grades = new ClusteredMean();
  private readonly answers = new Proportion();
  private failures = 0;
  private unstated = 0;

  addGrade(prompt: PromptInTurn, score: number | null): void {
    if (score === null) this.failures += 1;
    else this.grades.add(prompt, score);
  }

  addAnswer(prompt: PromptInTurn, answer: AnswerCheck["answer"]): void {
    this.answers.add(prompt, Number(answer === "right"));
    this.unstated += Number(answer === "unstated");
  }

  graded([least, most]: Bounds): Pick<GradesReport["models"][number], "mean" | "failures"> {
    const { failures } = this;
    const { low, high, ...mean } = this.grades.estimate(failures > 0 ? "Every grading failed." : "It has no grades.");
    return {
      mean: {
        ...mean,
        low: low === null ? null : Math.max(least, low),
        high: high === null ? null : Math.min(most, high),
      },
      failures,
    };
  }

  named(name: string, bounds: Bounds): GradesReport["models"][number]["by_category"][number] {
    const accuracy = this.answers.estimate("It has answered no prompt with an exact answer.");
    return { name, ...this.graded(bounds), accuracy, unstated: this.unstated };
  }
}

class ModelMarks {
  readonly all = new Marks();
  readonly byTurn = new Map<number, Marks>();
  readonly byCategory = new Map<string, Marks>();
  readonly byPrompt = { mean: new PromptMeans(), accuracy: new PromptMeans() };
  gradedPrompts = 0;

  within(category: string | null): Marks[] {
    return category === null ? [this.all] : [this.all, entryOf(this.byCategory, category, () => new Marks())];
  }
}

/**
 * The judges that have scored single responses: graders (1 to 10) before reward models, and then by number of scores.
 */
async function gradersOf(reader: Reader, project: Project): Promise<(Source & { isGrader: boolean })[]> {
  const ranges = await scoreRanges(reader, project);
  return (await currentJudges(reader, project))
    .flatMap((judge) =>
      ranges
        .filter(({ judgeId }) => judgeId === judge.id)
        .map(({ scores: count, least, most }) => ({
          ...judge,
          kind: "scores" as const,
          count,
          isGrader: (least ?? 1) >= 1 && (most ?? 10) <= 10,
        })),
    )
    .sort((one, other) => Number(other.isGrader) - Number(one.isGrader) || other.count - one.count);
}

type Graded = { response: ScoredResponse; grades: TurnScore[] };

/**
 * A pair about one turn of a chat holds copies of the responses, cut off at that turn. So that each turn counts once,
 * use the full response's scores if it has any, and otherwise those of the shortest copy with that turn.
 */
function withoutCopies(ofUnit: Graded[]): Graded[] {
  // A response is also stored again under each copy of its prompt, such as one with another source.
  const distinct = new Map(ofUnit.map((each) => [`${each.response.prompt.turn} ${each.response.key}`, each]));
  const whole = new Set<string | null>();
  const countedIn = new Map<string, number>();
  return [...distinct.values()]
    .sort((one, other) => one.response.prompt.turn - other.response.prompt.turn)
    .flatMap(({ response, grades }) => {
      const { model, prompt } = response;
      const cutAt = prompt.turn;
      if (cutAt === 0) whole.add(model);
      else if (whole.has(model)) return [];
      const isCounted = ({ turn }: TurnScore): boolean =>
        cutAt === 0 || entryOf(countedIn, JSON.stringify([model, turn || cutAt]), () => cutAt) === cutAt;
      return [{ response, grades: grades.filter(isCounted) }];
    });
}

/** Every model's marks. */
class Markbook {
  readonly models = new Map<string, ModelMarks>();
  readonly unnamed = new Set<number>();
  /** The prompts on which any model was graded. */
  gradedPrompts = 0;

  /** Takes all the responses to one prompt and its copies. */
  addGrades(ofUnit: Graded[]): void {
    const prompt = { place: this.gradedPrompts };
    const graded = new Set<ModelMarks>();
    for (const { response, grades } of withoutCopies(ofUnit)) {
      const own = this.marksOf(response);
      if (!own) continue;
      graded.add(own);
      for (const { score } of countedScores(grades)) {
        for (const marks of own.within(response.prompt.category)) marks.addGrade(prompt, score);
        if (score !== null) own.byPrompt.mean.add(prompt, score);
      }
      for (const grade of grades) {
        const turn = grade.turn || response.prompt.turn;
        if (turn > 0) entryOf(own.byTurn, turn, () => new Marks()).addGrade(prompt, grade.score);
      }
    }
    for (const own of graded) own.gradedPrompts += 1;
    if (graded.size > 0) this.gradedPrompts += 1;
  }

  async addExactAnswers(reader: Reader, project: Project): Promise<void> {
    const [units, prompts] = [new Map<string, number>(), new NumberList(Int32Array)];
    const [owners, categories] = [new Column<ModelMarks>(), new Column<string | null>()];
    const answers = new Column<AnswerCheck["answer"]>();
    const note = (own: ModelMarks, unit: string, category: string | null, answer: AnswerCheck["answer"]): void => {
      prompts.push(numberIn(units, unit));
      owners.push(own);
      categories.push(category);
      answers.push(answer);
    };
    for await (const { unit, category, responses } of checkedPrompts(reader, project)) {
      for (const response of responses) {
        const own = this.marksOf(response);
        if (own) note(own, unit, category, response.answer);
      }
    }
    // Failed generations count as not right. Otherwise a model that is cut short on hard prompts would score higher
    // for it.
    for (const { model, unit, category } of await failedGenerations(reader, project)) {
      const own = entryOf(this.models, model, () => new ModelMarks());
      note(own, unit, category, "unstated");
    }
    for (const row of rowsSortedBy(prompts.values())) {
      const [own, prompt, answer] = [owners.at(row), { place: prompts.at(row) }, answers.at(row)];
      for (const marks of own.within(categories.at(row))) marks.addAnswer(prompt, answer);
      own.byPrompt.accuracy.add(prompt, Number(answer === "right"));
    }
  }

  /** Tests every two of `listed` that have the figure, the best first. Too many for that get no test. */
  compare(listed: GradesReport["models"][number]["by_category"], field: "mean" | "accuracy"): Comparisons {
    const known = listed
      .filter((model) => model[field].value !== null)
      .sort((one, other) => (other[field].value as number) - (one[field].value as number));
    const names = known.length > MOST_MODELS ? [] : namesOf(known);
    const means = names.map((name) => (this.models.get(name) as ModelMarks).byPrompt[field]);
    return new Comparisons(names, (one, other) => (means[one] as PromptMeans).leadOver(means[other] as PromptMeans));
  }

  /** A response that names no model is only counted. */
  private marksOf({ id, model }: Pick<ScoredResponse, "id" | "model">): ModelMarks | null {
    if (model !== null) return entryOf(this.models, model, () => new ModelMarks());
    this.unnamed.add(id);
    return null;
  }
}

/** People give no grades on a judge's scale, so their figure is their ranking. */
async function peoplesRanking(reader: Reader, project: Project): Promise<ReturnType<typeof rankBy>> {
  const ballot = new Ballot(null, project.scale);
  return rankBy(ballot, await collectVotes(reader, project, [ballot]), []);
}

export async function gradesReport(reader: Reader, project: Project, { by }: { by?: string }): Promise<GradesReport> {
  const graders = await gradersOf(reader, project);
  const judge = by === undefined ? graders[0] : requireSource(graders, by, "scores of single responses");
  const book = new Markbook();
  if (judge) {
    const units = groupBy(await scoredPrompts(reader, project), ({ unit }) => unit).values();
    for await (const { groups, scoresOf } of scanScored(reader, project, units, [judge.id])) {
      for (const responses of groups) {
        const all = responses.map((response) => ({ response, grades: scoresOf(judge.id, response.id) }));
        book.addGrades(all.filter(({ grades }) => grades.length > 0));
      }
    }
  }
  await book.addExactAnswers(reader, project);

  const { models, unnamed } = book;
  const bounds = judge?.isGrader ? ONE_TO_TEN : UNBOUNDED;
  const lowest = -Number.MAX_VALUE;
  const listed = [...models]
    .map(([name, { all, byTurn, byCategory }]) => ({
      ...all.named(name, bounds),
      by_turn: [...byTurn]
        .map(([turn, marks]) => ({ turn, ...marks.graded(bounds) }))
        .sort((one, other) => one.turn - other.turn),
      by_category: [...byCategory].map(([category, marks]) => marks.named(category, bounds)).sort(byName),
    }))
    .sort(
      (one, other) =>
        (other.mean.value ?? lowest) - (one.mean.value ?? lowest) ||
        (other.accuracy.value ?? -1) - (one.accuracy.value ?? -1) ||
        byName(one, other),
    );
  const graded = namesOf(listed.filter(({ mean }) => mean.value !== null));
  const people = graded.length > 0 ? await peoplesRanking(reader, project) : null;
  const peoplesRank = peoplesRanks(people?.standings ?? []);
  const tests = book.compare(listed, "mean");
  const comparisons = tests.list(NO_SHARED_PROMPT, MODELS_IN_MATRIX);
  return {
    by: judge?.name ?? null,
    judges: namesOf(graders),
    opinion: await opinionOf(
      reader,
      project,
      judge ?? null,
      graded,
      people && graded.some(peoplesRank) ? people.basis : null,
    ),
    unnamed: unnamed.size,
    same_prompts: [...models.values()].every(({ gradedPrompts }) => [0, book.gradedPrompts].includes(gradedPrompts)),
    // The graded models come first, so their places here are those in the tests.
    models: listed.map((model, place) => ({
      ...model,
      rank_range: model.mean.prompts > 1 && comparisons.length > 0 ? tests.rankRange(place) : null,
      people: peoplesRank(model.name),
    })),
    comparisons,
    accuracy_comparisons: book.compare(listed, "accuracy").list(NO_SHARED_PROMPT, MODELS_IN_MATRIX),
  };
}
