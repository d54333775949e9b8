import { hash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import yauzl from "yauzl";
import { makeLink, WorkerBrowser } from "./crowd-links.ts";
import { fixture, image, labelRows, pairRows, png, preferGood, range, verdictRows } from "./data.ts";
import { importBatch, routedRows } from "./routing.ts";
import { candidateRows, reasoningRows } from "./slates.ts";

export const PEOPLE = ["ann", "bea", "cyd"];

/** A project on scale 3 in which people have labelled, revised, ranked and graded, and a lead has stepped in. */
export async function busyProject(site) {
  const medium = (index) => [[image("a.png")], [{ type: "video", path: "short.webm" }], [image("lost.png")]][index];
  const project = await site.project(
    {
      "p.jsonl": pairRows(12, (index) => ({
        prompt: medium(index) ?? `Question ${index}`,
        metadata: { z: 1, a: [index] },
      })),
      "l.jsonl": [...labelRows("secret-id-3", [1, 1, 1]), { pair_id: "secret-id-4", annotator: "", rating: -1 }],
      "v.jsonl": range(12).flatMap((index) =>
        verdictRows(`secret-id-${index}`, { one: "a", two: index > 7 ? "a" : "b" }),
      ),
      "s.jsonl": range(6).map((index) => ({
        judge: "reward",
        pair_id: `secret-id-${index >> 1}`,
        side: "ab"[index % 2],
        score: index / 3,
      })),
      "a.png": await png("red"),
      "short.webm": fixture("short.webm"),
    },
    { scale: "3", allow_missing_media: true },
  );
  const post = (path, body) => site.admin.post(`/api/projects/${project}/${path}`, body);
  const withPrefix = (prefix, rows) =>
    rows.map((row) => ({ ...row, id: prefix + row.id, prompt: prefix + row.prompt }));
  await site.admin.import(project, {
    "c.jsonl": [...withPrefix("c", candidateRows(2, 3)), ...withPrefix("r", reasoningRows(1))],
  });
  await post("filter", { audit: 0.25 });
  await post("prompt-sets", { name: "few", size: 3 });
  await post("slates", { kind: "ranking" });
  await post("slates", { kind: "grade" });

  const people = [];
  for (const name of PEOPLE) people.push(await site.member(project, "annotator", `${name}-${project}`));
  for (const [place, person] of people.entries()) {
    let reply = await person.next(project);
    for (const _ of range(4)) {
      const { assignment } = reply;
      await person.label(assignment, 0);
      reply = await person.label(assignment, Math.sign(preferGood(assignment)), { notes: { left: "Ünï \u{1F600}" } });
    }
    await person.post(`/api/assignments/${reply.assignment.id}/skip`);
    if (place === 2) continue;
    await person.labelAll(project, () => 1);
    for (reply = await person.next(project, "?slates=true"); reply.slates[0]; ) {
      const [{ id, kind, responses }] = reply.slates;
      const answer = kind === "grade" ? { grade: "B" } : { ranking: responses.map((_, rank) => rank + 1) };
      reply = await person.post(`/api/assignments/${id}/answer?slates=true`, answer);
    }
  }

  await post("releases", { name: "v1" });
  const { pairs } = await site.admin.get(`/api/projects/${project}/pairs`);
  await post(`pairs/${pairs[4].number}/adjudication`, { action: "b", note: "Looked again." });
  const known = { use: "check", winner: "a", explanation: "Plain." };
  await site.admin.ok("PUT", `/api/projects/${project}/pairs/${pairs[11].number}/known-answer`, { known });
  // Checks come by chance, so with them two copies of the project would not give the same queue.
  await site.admin.ok("PATCH", `/api/projects/${project}`, { check_share: 0 });
  for (const name of ["reasoning", "interleaved"])
    await site.admin.ok("PUT", `/api/projects/${project}/rubric`, { task: "other", rubric: { name } });
  const { rubric_versions } = await site.admin.get(`/api/projects/${project}`);
  await post("exclusions", { rubric_id: rubric_versions.find(({ name }) => name === "reasoning").id });
  await post("exclusions", { annotator: "rater-0" });
  await addTeamWork(site, project, people[0]);
  await post("releases", { name: "v2", seed: 1 });
  return { project, people };
}

/** A batch, a question with its answer, a review, an acknowledgement, a crowd worker and a study. */
async function addTeamWork(site, project, annotator) {
  const base = `/api/projects/${project}`;
  await importBatch(site, project, "late", routedRows("late", 2, ["sums"]), { priority: 2, labels_per_pair: 1 });
  const { assignment } = await annotator.next(project);
  await annotator.post(`${base}/rubrics/${assignment.rubric_id}/acknowledge`);
  await annotator.post(`/api/assignments/${assignment.id}/question`, { text: "Does length count?" });
  await annotator.post(`/api/assignments/${assignment.id}/skip`);
  const { items } = await site.admin.post(`${base}/reviews/next`);
  await site.admin.post(`${base}/reviews/${items[0].id}/answer`, { answer: "No.", seconds: 9 });
  const worker = await new WorkerBrowser(site, `worker${project}`).enter(await makeLink(site, project));
  await worker.labelAll(project, () => 1);
  await site.admin.post(`${base}/studies`, { name: "duel", models: ["secret-model-one", "secret-model-two"] });
}

// Each installation numbers its own rows; a pair's own id is text. The last two follow the clock.
const INCIDENTAL = [
  "id",
  "number",
  "pair",
  "rubric_id",
  "member_id",
  "run_id",
  "slate_id",
  "next",
  "labels_per_day",
  "expected_finish",
];
const withoutNumbers = (value, project) =>
  JSON.parse(JSON.stringify(value).replaceAll(`/api/projects/${project}/`, "/"), (key, inner) =>
    INCIDENTAL.includes(key) && typeof inner === "number" ? undefined : inner,
  );

/** Every report, list and export that the API has for a lead, with some pairs and their media. */
export async function everythingIn(client, project, { without = [] } = {}) {
  const { paths } = await client.get("/api/openapi.json");
  const base = "/api/projects/{project}";
  const pages = Object.keys(paths)
    .filter((path) => path.startsWith(base) && paths[path].get?.description === "Access: lead")
    .map((path) => path.slice(base.length))
    .filter((path) => !path.includes("{") && !["/archive", ...without].includes(path));
  const formats = paths[`${base}/exports/{format}`].get.parameters.find(({ name }) => name === "format").schema.enum;
  const get = (path) => client.send("GET", `/api/projects/${project}${path}`);
  const { releases } = (await get("/releases")).body;
  const { pairs } = (await get("/pairs")).body;

  const found = {};
  const note = async (name, path = name) => {
    const { status, body } = await get(path);
    if (status >= 500) throw new Error(`${path}: ${status}`);
    found[name] = withoutNumbers(body, project);
    return body;
  };
  for (const path of pages) await note(path);
  for (const format of formats) {
    await note(`/exports/${format}`);
    for (const { name } of releases) await note(`/exports/${format}?release=${name}`);
  }
  for (const { id, number } of pairs.slice(0, 30)) {
    const detail = await note(`pair ${id}`, `/pairs/${number}`);
    for (const [path] of JSON.stringify(detail).matchAll(/\/media\/[0-9a-f]{64}\.\w+/g)) {
      const { status, bytes } = await get(path);
      if (status !== 200) throw new Error(`${path}: ${status}`);
      found[path] = hash("sha256", bytes);
    }
  }
  delete found[""].name;
  return found;
}

/** The same, less who has access and the numbers of responses. */
export async function withoutAccess(client, project) {
  const found = await everythingIn(client, project, { without: ["/team", "/guidance/readers"] });
  found["/log"] = found["/log"].events.filter(({ summary }) => !summary.startsWith("Imported the archive"));
  found["/exports/judge-calls"] = found["/exports/judge-calls"].replace(/"response":\d+,/g, "");
  for (const annotator of found["/reports/annotators"].annotators) delete annotator.standing;
  for (const link of found["/crowd-links"].links) delete link.open;
  // Work is stalled when too few people have access to finish it.
  for (const batch of [...found["/batches"].batches, found["/batches"].unbatched]) delete batch.stalled;
  return found;
}

/** Names to bytes. */
export async function unzip(bytes) {
  const archive = await yauzl.fromBufferPromise(bytes);
  const files = {};
  for await (const entry of archive.eachEntry())
    files[entry.fileName] = await buffer(await archive.openReadStreamPromise(entry));
  return files;
}
