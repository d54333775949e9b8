import {
  type AsyncRouteComponent,
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
  redirect,
} from "@tanstack/react-router";
import type { PairFilter } from "../../shared/api/pairs.ts";
import { candidatesSearch } from "../features/candidates/search.ts";
import { outboxOf } from "../features/queue/outbox.ts";
import { modelsSearch } from "../features/reports/models/search.ts";
import { longQueries, queryClient, sessionQuery } from "../lib/queries.ts";
import { Awaiting } from "../ui/awaiting.tsx";
import { ErrorPage, NotFoundPage } from "../ui/error-page.tsx";
import { Loading } from "../ui/page.tsx";

function lazyPage<Module extends Record<string, unknown>>(load: () => Promise<Module>, name: keyof Module) {
  const Page = lazyRouteComponent(load, name) as AsyncRouteComponent<object>;
  const awaited = () => (
    <Awaiting>
      <Page />
    </Awaiting>
  );
  return Object.assign(awaited, { preload: Page.preload });
}

const root = createRootRoute();
const lead = () => import("./lead-pages.ts");

const signIn = createRoute({
  getParentRoute: () => root,
  path: "sign-in",
  validateSearch: ({ next }): { next?: string } => ({
    next: typeof next === "string" && /^\/(projects\/|join#|account$|people$)/.test(next) ? next : undefined,
  }),
  component: lazyPage(() => import("../features/accounts/sign-in-page.tsx"), "SignInPage"),
});

const signInCallback = createRoute({
  getParentRoute: () => root,
  path: "sign-in/callback",
  component: lazyPage(() => import("../features/accounts/callback-page.tsx"), "CallbackPage"),
});

const join = createRoute({
  getParentRoute: () => root,
  path: "join",
  component: lazyPage(() => import("../features/accounts/join-page.tsx"), "JoinPage"),
});

const signedIn = createRoute({
  getParentRoute: () => root,
  id: "signed-in",
  async beforeLoad({ location }) {
    const { user } = await queryClient.ensureQueryData(sessionQuery);
    if (!user) throw redirect({ to: "/sign-in", search: { next: location.href } });
    // Labels left over from an earlier visit go out whichever page this is.
    outboxOf(user.id);
  },
});

type LeadPage = keyof Awaited<ReturnType<typeof lead>>;

const ownPage = <Path extends string>(path: Path, name: LeadPage) =>
  createRoute({ getParentRoute: () => signedIn, path, component: lazyPage(lead, name) });

const label = createRoute({
  getParentRoute: () => signedIn,
  path: "projects/$project/label",
  remountDeps: ({ params }) => params,
  component: lazyPage(() => import("../features/queue/label-page.tsx"), "LabelPage"),
});

const rubric = createRoute({
  getParentRoute: () => signedIn,
  path: "projects/$project/rubric",
  validateSearch: ({ task }): { task?: string } => ({ task: String(task ?? "") || undefined }),
  remountDeps: ({ params, search }) => [params, search],
  component: lazyPage(() => import("../features/quality/rubric-editor/rubric-page.tsx"), "RubricPage"),
});

const review = createRoute({
  getParentRoute: () => signedIn,
  path: "projects/$project/review",
  remountDeps: ({ params }) => params,
  component: lazyPage(() => import("../features/review/review-page.tsx"), "ReviewPage"),
});

const project = createRoute({
  getParentRoute: () => signedIn,
  path: "projects/$project",
  remountDeps: ({ params }) => params.project,
  component: lazyPage(lead, "ProjectShell"),
});

const TEXT_FILTERS = [
  "set",
  "batch",
  "unbatched",
  "study",
  "task",
  "category",
  "model",
  "against",
  "annotator",
  "with",
  "disputed",
  "overlap",
  "reported_by",
  "criterion",
  "question",
  "answer",
  "both_bad",
  "missed_by",
  "search",
  "search_in",
];
const NUMBER_FILTERS = ["rubric_id", "from", "to", "after"];

/** The server checks the values. */
function pairFilter(search: Record<string, unknown>): PairFilter {
  return Object.fromEntries([
    ...TEXT_FILTERS.map((name) => [name, String(search[name] ?? "") || undefined]),
    ...NUMBER_FILTERS.map((name) => [name, Math.max(0, Math.trunc(Number(search[name]))) || undefined]),
  ]);
}

const page = <Path extends string>(path: Path, name: LeadPage) =>
  createRoute({ getParentRoute: () => project, path, component: lazyPage(lead, name) });

const pageWithSearch = <Path extends string, Search>(
  path: Path,
  name: LeadPage,
  validateSearch: (search: Record<string, unknown>) => Search,
) => createRoute({ getParentRoute: () => project, path, validateSearch, component: lazyPage(lead, name) });

const pair = createRoute({
  getParentRoute: () => project,
  path: "pairs/$number",
  validateSearch: pairFilter,
  remountDeps: ({ params }) => params,
  component: lazyPage(() => import("../features/pairs/pair-page.tsx"), "PairPage"),
});

const questions = createRoute({
  getParentRoute: () => project,
  path: "questions",
  component: lazyPage(() => import("../features/feedback/questions-page.tsx"), "QuestionsPage"),
});

const judge = createRoute({
  getParentRoute: () => project,
  path: "judge",
  validateSearch: ({ name, kind }): { name: string; kind?: string } => ({
    name: String(name ?? ""),
    kind: String(kind ?? "") || undefined,
  }),
  beforeLoad({ search, params }) {
    if (!search.name) throw redirect({ to: "/projects/$project/judges", params });
  },
  component: lazyPage(lead, "JudgePage"),
});

const projectPages = project.addChildren([
  page("/", "OverviewPage"),
  pageWithSearch("pairs", "PairsPage", pairFilter),
  pair,
  page("agreement", "AgreementPage"),
  page("annotators", "AnnotatorsPage"),
  page("annotators/$id", "AnnotatorPage"),
  page("judges", "JudgesPage"),
  judge,
  page("run", "RunPage"),
  pageWithSearch("models", "ModelsPage", modelsSearch),
  page("rewards", "RewardsPage"),
  page("studies", "StudiesPage"),
  page("study", "StudyPage"),
  pageWithSearch("candidates", "CandidatesPage", candidatesSearch),
  page("consensus", "ConsensusPage"),
  page("checks", "ChecksPage"),
  page("releases", "ReleasesPage"),
  page("log", "LogPage"),
  page("import", "ImportPage"),
  page("filter", "FilterPage"),
  page("batches", "BatchesPage"),
  page("team", "TeamPage"),
  page("work", "WorkPage"),
  questions,
  page("guidance", "GuidancePage"),
  page("export", "ExportPage"),
  page("settings", "SettingsPage"),
]);

export const router = createRouter({
  routeTree: root.addChildren([
    signIn,
    signInCallback,
    join,
    signedIn.addChildren([
      ownPage("/", "ProjectsPage"),
      ownPage("account", "AccountPage"),
      ownPage("people", "PeoplePage"),
      label,
      review,
      rubric,
      projectPages,
    ]),
  ]),
  defaultErrorComponent: ErrorPage,
  defaultNotFoundComponent: NotFoundPage,
  defaultPendingComponent: Loading,
  defaultPendingMinMs: 0,
  defaultPreload: "intent",
});

// Queries are not cancelled by themselves when the user leaves a page that is still suspended, nor while the next one
// is. Cancelling before the next page has loaded would only make the old one ask again.
let leftBehind: ReturnType<typeof longQueries> = [];
router.subscribe("onBeforeNavigate", ({ pathChanged }) => {
  leftBehind = pathChanged ? longQueries() : [];
});
router.subscribe("onLoad", () => {
  for (const query of leftBehind.splice(0))
    void query.cancel({ revert: true }).then(() => {
      // The next page may have begun to wait for the same query.
      if (query.isActive() && query.state.data === undefined) query.fetch().catch(() => {});
    });
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
