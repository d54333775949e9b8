import { labelRows, pairRows } from "./data.ts";

/** Pairs whose three imported labels have no majority. */
export function splitPairs(count, more?) {
  const pairs = pairRows(count, more);
  return { "pairs.jsonl": pairs, "labels.jsonl": pairs.flatMap(({ id }) => labelRows(id, [-2, 0, 2])) };
}

export const numberOf = ({ prompt }) => Number(prompt[0].text.split(" ").at(-1));
export const goodPane = ({ left }) => (left[0].text.startsWith("Good") ? "left" : "right");

/** One person's calls to the review queue. */
export function deskOf(client, project) {
  const base = `/api/projects/${project}/reviews`;
  const desk = {
    client,
    next: (ahead = 0) => client.post(`${base}/next?ahead=${ahead}`),
    first: async () => (await desk.next()).items[0],
    act: ({ id }, what, body?) => client.send("POST", `${base}/${id}/${what}`, body),
    decide: (item, action, more = {}) => desk.act(item, "decision", { action, version: item.version, ...more }),
    /** Skips all that they can be given, and returns it. */
    async skipAll() {
      const items = [];
      for (let item = await desk.first(); item; item = await desk.first()) {
        items.push(item);
        await desk.act(item, "skip");
      }
      return items;
    },
  };
  return desk;
}
