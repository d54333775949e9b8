type Named = { name: string; version: number };

/** `known` includes the shipped rubrics, so that a project's own text never takes the version of a shipped one. */
export const nextVersion = (name: string, known: Named[]): number =>
  1 + Math.max(0, ...known.filter((each) => each.name === name).map(({ version }) => version));
