// People's estimates, narrowed by hints on all pairs. Each keeps the form of its own interval, with its floors and its
// degrees of freedom, at the share of the variance that the hints leave. Where they leave about all, nothing changes.
import { ELO_PER_LOGIT, type Fit, fitBradleyTerry, MEAN_ELO, type Rating } from "./bradley-terry.ts";
import type { Estimate } from "./estimate.ts";
import { type Games, playersOf, votesIn } from "./games.ts";
import { type Hints, predictedFit } from "./predicted-fit.ts";

/** With fewer, the variances that tell whether the hints help are too rough to go by. */
export const FEWEST_LABELLED = 30;
/** Useless hints often take this much off by chance. */
const NO_HELP_FROM = 0.98;

export interface Assisted<Result> {
  result: Result;
  /** How many more votes would have narrowed the intervals as much. At 0, `result` is people's own. */
  worth: number;
}

const canHelp = ({ rows }: Games, hints: Hints): boolean =>
  rows.length >= FEWEST_LABELLED && rows.length < hints.rows.length;

/** No help is worth more than the votes that the other pairs would get, though after an audit it can seem so. */
const worthOf = (games: Games, hints: Hints, varianceShare: number): number =>
  votesIn(games) * (Math.min(1 / varianceShare, hints.rows.length / games.rows.length) - 1);

function narrowed(estimate: Estimate, value: number, varianceShare: number): Estimate {
  const { low, high } = estimate;
  if (estimate.value === null) return estimate;
  if (low === null || high === null) return { ...estimate, value };
  const half = ((high - low) / 2) * Math.sqrt(varianceShare);
  return { ...estimate, value, low: value - half, high: value + half };
}

/** Ratings are only comparable within one fit, so all are assisted or none. */
export function assistedRatings(games: Games, hints: Hints): Assisted<Fit> {
  const fit = fitBradleyTerry(games);
  if (!canHelp(games, hints)) return { result: fit, worth: 0 };
  const { players, values, varianceShares, swings, varianceShareOfGap } = predictedFit(games, hints);
  const ratingAt = (place: number): Rating => fit.ratings.get(players[place] as number) as Rating;
  const shares = varianceShares.filter((_, place) => place < players.length && ratingAt(place).elo.low !== null);
  const share = shares.reduce((sum, each) => sum + each, 0) / shares.length;
  if (!(share < NO_HELP_FROM)) return { result: fit, worth: 0 };

  const at = (estimate: Estimate, place: number, centre: number): Estimate =>
    narrowed(estimate, centre + ELO_PER_LOGIT * (values[place] as number), varianceShares[place] as number);
  const ratings = players.map((model, place): [number, Rating] => [
    model,
    {
      elo: at(ratingAt(place).elo, place, MEAN_ELO),
      swings: () => (swings[place] as Float64Array).map((swing) => ELO_PER_LOGIT * swing),
    },
  ]);
  const style = fit.style.map((effect, measure) => at(effect, players.length + measure, 0));
  const { placeOf } = playersOf(games);
  const gapOf: Fit["gapOf"] = (first, second) => {
    const [gap, one, other] = [fit.gapOf(first, second), placeOf[first] as number, placeOf[second] as number];
    const variance = gap.variance * varianceShareOfGap(one, other);
    return { ...gap, value: ELO_PER_LOGIT * ((values[one] as number) - (values[other] as number)), variance };
  };
  return { result: { ratings: new Map(ratings), style, gapOf }, worth: worthOf(games, hints, share) };
}

/**
 * A mean of the votes between `model` and one other, such as a win rate. `votes` give each value as a share of the way
 * from `least` to `most`, and as 1 less that share where the model is B. With two models, the fit is PPI++ with a
 * logistic prediction (Angelopoulos, Duchi and Zrnic 2023).
 */
export function assistedMean(
  estimate: Estimate,
  [least, most]: readonly [number, number],
  model: number,
  votes: Games,
  hints: Hints,
): Assisted<Estimate> {
  const logitOf = (point: number | null): number => Math.log(((point ?? least) - least) / (most - (point ?? least)));
  const pointOf = (logit: number): number => least + (most - least) / (1 + Math.exp(-logit));
  const half = (logitOf(estimate.high) - logitOf(estimate.low)) / 2;
  if (!canHelp(votes, hints) || !Number.isFinite(half)) return { result: estimate, worth: 0 };
  const { players, values, varianceShares } = predictedFit(votes, hints);
  const place = players.indexOf(model);
  const share = varianceShares[place] as number;
  if (!(share < NO_HELP_FROM)) return { result: estimate, worth: 0 };
  // The two strengths are opposites.
  const [logit, reach] = [2 * (values[place] as number), half * Math.sqrt(share)];
  const result = { ...estimate, value: pointOf(logit), low: pointOf(logit - reach), high: pointOf(logit + reach) };
  return { result, worth: worthOf(votes, hints, share) };
}
