/** The address of every page that an admin has, given one of the project's pairs, annotators and judges, and its study "duel". */
export function addressesOf(project, number, id, name) {
  const inProject = [
    "",
    "/import",
    "/candidates",
    "/pairs",
    `/pairs/${number}`,
    "/run",
    "/filter",
    "/batches",
    "/team",
    "/work",
    "/questions",
    "/guidance",
    "/agreement",
    "/annotators",
    `/annotators/${id}`,
    "/consensus",
    "/checks",
    "/judges",
    `/judge?name=${encodeURIComponent(name)}`,
    "/rewards",
    "/models",
    "/studies?question=models",
    "/study?name=duel",
    "/export",
    "/releases",
    "/settings",
    "/rubric",
    "/log",
  ];
  return ["/", "/sign-in", "/account", "/people", ...inProject.map((each) => `/projects/${project}${each}`)];
}

/** The same, on a site started with `--sample`. */
export async function leadPages({ admin }) {
  const [{ number }] = (await admin.get("/api/projects/sample/pairs?set=gold")).pairs;
  const [{ id }] = (await admin.report("sample", "annotators")).annotators;
  const [{ name }] = (await admin.report("sample", "judges")).judges;
  // These two differ on enough labelled pairs for the study's page to have its chart and tables.
  const judges = ["sim-grader", "sim-judge-careful"];
  await admin.post("/api/projects/sample/studies", { name: "duel", judges });
  return addressesOf("sample", number, id, name);
}
