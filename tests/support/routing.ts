import { Client } from "./client.ts";
import { pairRows } from "./data.ts";

/** Pairs whose prompts say their batch and task, which annotators are otherwise not told. */
export const routedRows = (batch, count, tasks) =>
  pairRows(count, (index) => {
    const task = tasks[index % tasks.length];
    return { id: `${batch}-${index}`, task, prompt: `${batch} ${task} ${index}` };
  });

export function routeOf({ prompt }) {
  const [batch, task, index] = prompt[0].text.split(" ");
  return { batch, task, id: `${batch}-${index}` };
}

export async function importBatch(site, project, batch, rows, settings?) {
  const { status, body } = await site.admin.import(project, { "pairs.jsonl": rows }, { batch });
  if (status !== 200) throw new Error(JSON.stringify(body));
  if (settings) await setBatch(site, project, batch, settings);
}

export const setBatch = (site, project, batch, settings) =>
  site.admin.ok("PATCH", `/api/projects/${project}/batches/${batch}`, settings);

/** A simulated annotator with an API token, which costs no password hash. */
export async function withTasks(site, project, name, tasks?) {
  const { token } = await site.admin.post(`/api/projects/${project}/tokens`, { name, tasks });
  return Object.assign(new Client(site.url, { authorization: `Bearer ${token}` }), { name, tasks });
}

export async function changeTasks(site, project, person, tasks) {
  const { members } = await site.admin.get(`/api/projects/${project}/team`);
  const { id } = members.find(({ name }) => name === person.name);
  await site.admin.ok("PATCH", `/api/projects/${project}/members/${id}`, { tasks });
  person.tasks = tasks ?? undefined;
  return id;
}
