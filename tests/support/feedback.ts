import { goodSide } from "./data.ts";

export const rubricText = (version, guidance, more = "", name = "house") =>
  `name: ${name}\nversion: ${version}\ntitle: House rules\nguidance: ${guidance}\n${more}`;

export const setRubric = (site, project, yaml, task?) =>
  site.admin.ok("PUT", `/api/projects/${project}/rubric`, { rubric: { yaml }, task });

export const inboxOf = (person, project) => person.get(`/api/projects/${project}/inbox`);

export const openMessage = (person, { assignment_id, id }) =>
  person.post(`/api/assignments/${assignment_id}/messages/${id}/open`);

export const openAll = async (person, project) =>
  Promise.all((await inboxOf(person, project)).messages.map((message) => openMessage(person, message)));

export const ask = (person, { id }, text) => person.post(`/api/assignments/${id}/question`, { text });

export const openQuestions = async (site, project) =>
  (await site.admin.get(`/api/projects/${project}/questions`)).questions;

export const indexOf = ({ prompt }) => Number(prompt[0].text.split(" ").at(-1));

/** The API's address of a pair from `pairRows`. */
export async function pairPath(site, project, index) {
  const { pairs } = await site.admin.get(`/api/projects/${project}/pairs`);
  return `/api/projects/${project}/pairs/${pairs.find(({ id }) => id === `secret-id-${index}`).number}`;
}

export async function makeCheck(site, project, index, use = "check") {
  const known = { use, winner: goodSide(`${index}`), explanation: "secret-why" };
  await site.admin.ok("PUT", `${await pairPath(site, project, index)}/known-answer`, { known });
}

/** Labels until the queue is empty, and returns the assignments in their order. */
export async function labelEach(person, project, ratingOf) {
  const seen = [];
  await person.labelAll(project, (assignment) => {
    seen.push(assignment);
    return ratingOf(assignment);
  });
  return seen;
}
