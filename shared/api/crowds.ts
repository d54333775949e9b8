import { z } from "zod";
import { cleanText } from "../text.ts";
import { link, places, taskList } from "./accounts.ts";
import { done, type EndpointTable, inProject, rowId, shortText } from "./endpoint.ts";

/** How taking part can end. `paused` covers failed checks, too many reports, and a lead's pause or exclusion. `full` covers a closed link. */
export const CROWD_OUTCOMES = ["completed", "no_consent", "failed_test", "paused", "no_work", "full"] as const;
const outcome = z.enum(CROWD_OUTCOMES);
export type CrowdOutcome = z.infer<typeof outcome>;

/** `moved_on`: they left the link unfinished and took another link of the project. */
export const FINAL_OUTCOMES = ["completed", "no_work", "moved_on"] as const;
export type FinalOutcome = (typeof FINAL_OUTCOMES)[number];

export const PLATFORMS = ["prolific", "connect"] as const;
const platform = z.enum(PLATFORMS);
export type Platform = z.infer<typeof platform>;

export const isRedirect = (ending: string): boolean => /^https?:\/\//i.test(ending);

const ENDING_ADVICE = "Enter a code of letters, digits, - and _, or an address that starts with http:// or https://.";
const ending = cleanText
  .trim()
  .max(2000)
  .refine((text) => (isRedirect(text) ? URL.canParse(text) && !/\s/.test(text) : /^[\w-]{1,100}$/.test(text)), {
    error: ENDING_ADVICE,
  })
  .describe("A completion code, or an http or https address to send the worker to");

export const endings = z.strictObject({
  completed: z.string({ error: "Give a completion code or an address for those who complete the work." }).pipe(ending),
  no_consent: ending.optional(),
  failed_test: ending.optional(),
  paused: ending.optional(),
  no_work: ending.optional(),
  full: ending.optional(),
});
export type Endings = z.infer<typeof endings>;

export const crowdLinkRequest = z.strictObject({
  name: shortText,
  platform: platform.default("prolific"),
  uses: places,
  tasks: taskList.optional(),
  consent: cleanText.trim().min(1, "Enter the text that workers agree to.").max(50_000),
  cap: z.int().min(1).max(100_000).describe("Answers from each worker, not counting the practice and the test"),
  endings,
});
export type CrowdLinkRequest = z.infer<typeof crowdLinkRequest>;

const changeable = z.strictObject({ uses: places, open: z.boolean(), endings }).partial();
export const crowdLinkChanges = changeable.extend({
  was: changeable.optional().describe("What the caller saw; the change is refused if that is out of date"),
});
export type CrowdLinkChanges = z.infer<typeof crowdLinkChanges>;

const crowdLink = z.object({
  id: z.int(),
  name: z.string(),
  platform,
  uses: z.int(),
  uses_left: z.int(),
  /** A closed link admits nobody new. Those who have joined can go on. */
  open: z.boolean(),
  tasks: z.array(z.string()).nullable(),
  consent: z.string(),
  cap: z.int(),
  endings,
  created_at: z.int(),
});
export type CrowdLink = z.infer<typeof crowdLink>;

const crowdWorker = z.object({
  member_id: z.int(),
  worker_id: z.string(),
  study_id: z.string().nullable(),
  session_id: z.string().nullable(),
  consented_at: z.int(),
  /** Those that count toward the cap. */
  answers: z.int(),
  outcome: z.enum([...FINAL_OUTCOMES, "failed_test", "paused", "removed", "working"]),
});
export type CrowdWorker = z.infer<typeof crowdWorker>;

/** Both `code` and `redirect` are null if the lead set nothing for this outcome. */
const farewell = z.object({
  outcome: z.enum([...CROWD_OUTCOMES, "moved_on"]),
  code: z.string().nullable(),
  redirect: z.string().nullable(),
});
export type Farewell = z.infer<typeof farewell>;

const token = z.string().min(1).max(200);
const visit = z.object({
  token,
  query: z.string().max(8000).default("").describe("The query of the address that the platform opened"),
});
export type Visit = z.infer<typeof visit>;

const welcome = z.discriminatedUnion("step", [
  z.object({ step: z.literal("consent"), title: z.string(), consent: z.string(), cap: z.int() }),
  /** For someone who is signed in to an account of their own, and cannot join. */
  z.object({ step: z.literal("preview"), title: z.string(), consent: z.string(), cap: z.int(), user: z.string() }),
  /** The link is a lead's, for a worker who has lost their browser's cookie. Joining uses it up. */
  z.object({ step: z.literal("return"), title: z.string() }),
  z.object({ step: z.literal("label"), project: z.string() }),
  farewell.extend({ step: z.literal("ended") }),
]);
export type Welcome = z.infer<typeof welcome>;

const ofLink = inProject.extend({ id: rowId });

export const crowdEndpoints = {
  "POST /api/crowd/open": {
    access: "public",
    summary: "What a crowd link has for this browser; signs in a worker who has joined from it before",
    body: visit,
    response: welcome,
  },
  "POST /api/crowd/join": {
    access: "public",
    summary: "Agree to a crowd link's consent text and take a place; needs the cookie that opening it set",
    body: visit,
    response: welcome,
  },
  "POST /api/crowd/decline": {
    access: "public",
    summary: "The ending for someone who does not consent; nothing is stored",
    body: z.object({ token }),
    response: farewell,
  },
  "POST /api/projects/:project/finish": {
    access: "member",
    summary: "A crowd worker's outcome with its code or address; refused while they have work to do",
    response: farewell,
  },
  "GET /api/projects/:project/crowd-links": {
    access: "lead",
    summary: "The project's crowd links",
    response: z.object({ links: z.array(crowdLink) }),
  },
  "POST /api/projects/:project/crowd-links": {
    access: "lead",
    summary: "Make a link that admits a platform's workers by their ids; its address is shown once",
    body: crowdLinkRequest,
    response: link.extend({ id: z.int() }),
  },
  "PATCH /api/projects/:project/crowd-links/:id": {
    access: "lead",
    summary: "Change a crowd link's places or endings, or close or reopen it",
    params: ofLink,
    body: crowdLinkChanges,
    response: done,
  },
  "GET /api/projects/:project/crowd-links/:id/workers": {
    access: "lead",
    summary: "A crowd link's workers, with their consent and outcome",
    params: ofLink,
    response: z.object({ workers: z.array(crowdWorker) }),
  },
  "POST /api/projects/:project/members/:id/readmission": {
    access: "lead",
    summary: "Make a one-time link with which a crowd worker goes on in another browser",
    params: ofLink,
    response: link,
  },
} satisfies EndpointTable;
