// Simulated projects of 2 kB pairs, a prompt each.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { seeded } from "../../tests/support/random.ts";

export const FILLER = "A sentence of ordinary length goes here. ".repeat(22);
const RATERS = 20;

export async function written(path: string, rows: Iterable<object>): Promise<string> {
  const lines = function* (): Generator<string> {
    for (const row of rows) yield `${JSON.stringify(row)}\n`;
  };
  await pipeline(lines, createWriteStream(path, { highWaterMark: 2 ** 20 }));
  return path;
}

export function pairsFile(path: string, count: number, first = 0, taskOf?: (id: number) => string): Promise<string> {
  function* rows(): Generator<object> {
    for (let id = first; id < first + count; id++) {
      yield {
        id: `pair-${id}`,
        task: taskOf?.(id),
        prompt: `Question ${id}. ${FILLER.slice(0, 120)}`,
        category: `kind-${id % 10}`,
        model_a: `model-${id % 7}`,
        model_b: `model-${7 + (id % 5)}`,
        response_a: `First answer ${id}. ${FILLER}`,
        response_b: `Second answer ${id}. ${FILLER}`,
      };
    }
  }
  return written(path, rows());
}

/** Three labels on every other pair, from `first` on. */
export function labelsFile(path: string, pairs: number, first: 0 | 1): Promise<string> {
  const random = seeded(1 + first);
  function* rows(): Generator<object> {
    for (let id = first; id < pairs; id += 2) {
      const [truth, rater] = [1.5 * random.normal(), Math.floor(random.next() * RATERS)];
      for (const step of [0, 1 + (id % 9), 10 + (id % 9)]) {
        const rating = Math.max(-3, Math.min(3, Math.round(truth + random.normal())));
        yield {
          pair_id: `pair-${id}`,
          annotator: `simulated-${(rater + step) % RATERS}`,
          rating,
          rationale: FILLER.slice(0, 82),
        };
      }
    }
  }
  return written(path, rows());
}
