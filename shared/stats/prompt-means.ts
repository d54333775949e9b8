import type { PromptInTurn } from "./by-prompt.ts";
import type { Gap } from "./gaps.ts";
import { NumberList } from "./number-list.ts";

/** One model's mean on each prompt, kept so that it can be compared with any other on the prompts that they share. */
export class PromptMeans {
  private readonly places = new NumberList(Int32Array);
  private readonly means = new NumberList(Float64Array);
  private lastCount = 0;

  add({ place }: PromptInTurn, value: number): void {
    const last = this.places.length - 1;
    if (last >= 0 && this.places.at(last) === place) {
      this.lastCount += 1;
      this.means.values()[last] = this.means.at(last) + (value - this.means.at(last)) / this.lastCount;
      return;
    }
    this.places.push(place);
    this.means.push(value);
    this.lastCount = 1;
  }

  /** Hundreds of models make a hundred thousand of these, so it is a plain loop over both lists. */
  leadOver(other: PromptMeans): Gap | null {
    const [ourPlaces, ours] = [this.places.values(), this.means.values()];
    const [theirPlaces, theirs] = [other.places.values(), other.means.values()];
    let prompts = 0;
    let differing = 0;
    let sum = 0;
    let squares = 0;
    for (let one = 0, two = 0; one < ourPlaces.length && two < theirPlaces.length; ) {
      const ahead = (ourPlaces[one] as number) - (theirPlaces[two] as number);
      if (ahead < 0) one++;
      else if (ahead > 0) two++;
      else {
        const lead = (ours[one++] as number) - (theirs[two++] as number);
        prompts += 1;
        differing += Number(Math.abs(lead) > 1e-12);
        sum += lead;
        squares += lead * lead;
      }
    }
    if (prompts === 0) return null;
    const spread = squares - sum ** 2 / prompts;
    // Equal leads leave only rounding error.
    const variance = spread > 1e-12 * squares ? spread / (prompts - 1) / prompts : 0;
    return { value: sum / prompts, variance, n: prompts, prompts, differing };
  }
}
