import type { Endings, FinalOutcome, Platform } from "../../../shared/api/crowds.ts";
import { type Columns, foreignKey } from "../columns.ts";
import type { AccountTables } from "./accounts.ts";
import type { ProjectTables } from "./projects.ts";

export function crowdTables(c: Columns, { projects, members }: ProjectTables & AccountTables) {
  const crowdLinks = c.table(
    "crowd_links",
    {
      id: c.id(),
      projectId: foreignKey(c, projects, "cascade"),
      hash: c.text().notNull().unique(),
      name: c.text().notNull(),
      nameKey: c.text().notNull(),
      platform: c.text().$type<Platform>().notNull(),
      uses: c.integer().notNull(),
      used: c.integer().notNull().default(0),
      open: c.boolean().notNull().default(true),
      tasks: c.json<string[]>(),
      /** It never changes, so it is the text that each of the link's workers agreed to. */
      consent: c.text().notNull(),
      cap: c.integer().notNull(),
      endings: c.json<Endings>().notNull(),
      /** As for an invitation, but of whoever last opened the link. It is closed once their role or token has ended. */
      madeBy: c.integer(),
      madeWithToken: c.integer(),
      createdAt: c.integer().notNull(),
    },
    (t) => [c.uniqueIndex("crowd_links_name").on(t.projectId, t.nameKey)],
  );

  /** One worker's place in one link. */
  const crowdPlaces = c.table(
    "crowd_places",
    {
      id: c.id(),
      projectId: foreignKey(c, projects, "cascade"),
      linkId: foreignKey(c, crowdLinks, "cascade"),
      memberId: foreignKey(c, members, "cascade"),
      /** The hash of the secret in the cookie of the one browser that may act as this worker. */
      browser: c.text(),
      /** The platform's own ids, to match the place with its records. */
      study: c.text(),
      submission: c.text(),
      consentedAt: c.integer().notNull(),
      /** Both are null until the place has ended for good. Until then, the member's row has its progress. */
      outcome: c.text().$type<FinalOutcome>(),
      answers: c.integer(),
    },
    (t) => [
      c.uniqueIndex("crowd_places_member").on(t.memberId, t.linkId),
      c.index("crowd_places_link").on(t.linkId),
      c.index("crowd_places_browser").on(t.projectId, t.browser),
    ],
  );

  return { crowdLinks, crowdPlaces };
}
