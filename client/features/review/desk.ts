// A reviewer's items, and what they have done to them. The next item is on screen before the server has answered, so
// each act stays in the browser's storage until it is acknowledged, and a refused one until its notice is dismissed.
import type {
  ReviewAction,
  ReviewAnswer,
  ReviewDecision,
  ReviewItem,
  ReviewQueue,
} from "../../../shared/api/review.ts";
import { ApiError, api } from "../../lib/api.ts";
import { Store } from "../../lib/store.ts";
import { readStored, storedKeys, writeStored } from "../../lib/stored.ts";

const RETRY_MS = 2000;
const POLL_MS = { empty: 10_000, atMost: 60_000 };

export type Act =
  { kind: "decision"; body: ReviewDecision } | { kind: "answer"; body: ReviewAnswer } | { kind: "skip" };

export type Unsent = Act & { id: string; at: number; refusal?: string };

export interface Draft {
  action: ReviewAction | null;
  /** The item's version when `action` was chosen. */
  version: string;
  /** The note or the answer, under the name that labelling's typing aids know. */
  rationale: string;
  seconds: number;
}

export type Undoable = { id: string; action: ReviewAction | "skip" };

interface DeskState {
  items: ReviewItem[];
  /** The item on screen no longer waits for this person. It stays, so that no key lands on one that they have not seen. */
  isLapsed: boolean;
  reply: ReviewQueue | null;
  unsent: Unsent[];
  undoable: Undoable | null;
  undoRefusal: string | null;
  connection: "online" | "offline" | "signed_out";
  error: ApiError | null;
}

const mayPass = (error: ApiError): boolean => error.isTransient || error.status === 401;

export class Desk extends Store<DeskState> {
  private readonly prefix: string;
  private readonly request: { params: { project: string }; asUser: number };
  private work: Promise<void> = Promise.resolve();
  private timer: number | undefined;
  private isRunning = false;

  constructor(userId: number, project: string) {
    const prefix = `review:${userId}:${project}:`;
    const unsent = storedKeys(`${prefix}act:`).flatMap((key) => readStored<Unsent>(key) ?? []);
    super({
      items: [],
      isLapsed: false,
      reply: null,
      unsent: unsent.sort((first, second) => first.at - second.at),
      undoable: null,
      undoRefusal: null,
      connection: "online",
      error: null,
    });
    this.prefix = prefix;
    this.request = { params: { project }, asUser: userId };
  }

  /** Returns a function that stops it. */
  start(): () => void {
    const release = (): void =>
      void api("POST /api/projects/:project/reviews/release", { ...this.request, keepalive: true }).catch(() => {});
    const resume = (): void => void (document.hidden || this.sync());
    this.isRunning = true;
    addEventListener("pagehide", release);
    document.addEventListener("visibilitychange", resume);
    void this.sync();
    return () => {
      this.isRunning = false;
      clearTimeout(this.timer);
      removeEventListener("pagehide", release);
      document.removeEventListener("visibilitychange", resume);
      this.work = this.work.then(() => void (this.isRunning || release()));
    };
  }

  readDraft = (id: string): Draft | undefined => readStored<Draft>(`${this.prefix}draft:${id}`);
  saveDraft = (id: string, draft: Draft | undefined): boolean => writeStored(`${this.prefix}draft:${id}`, draft);

  act({ id }: ReviewItem, act: Act): void {
    this.keep(id, { ...act, id, at: Date.now() });
    this.set({
      items: this.state.items.filter((item) => item.id !== id),
      isLapsed: false,
      undoable: act.kind === "answer" ? null : { id, action: act.kind === "skip" ? "skip" : act.body.action },
      undoRefusal: null,
    });
    void this.sync();
  }

  dismiss(id: string): void {
    this.keep(id, undefined);
    if (!this.state.items.some((item) => item.id === id)) this.saveDraft(id, undefined);
  }

  undo(): void {
    const { undoable } = this.state;
    if (!undoable) return;
    const { id } = undoable;
    this.set({ undoable: null, undoRefusal: null });
    let isUndone = false;
    void this.sync(async () => {
      await api("POST /api/projects/:project/reviews/:review/undo", this.requestFor(id)).then(
        () => {
          isUndone = true;
          this.set({ items: [], isLapsed: false });
        },
        ({ message }: ApiError) => this.set({ undoRefusal: message }),
      );
    }).then(() => {
      if (!isUndone && this.state.connection !== "online")
        this.set({ undoable, undoRefusal: "Nothing was undone, because the server cannot be reached." });
    });
  }

  revisitSkipped = (): Promise<void> =>
    this.sync(() => api("POST /api/projects/:project/reviews/revisit-skipped", this.request));

  /** Sends what is unsent, does `step`, and renews the leases. Calls take turns, so replies arrive in order. */
  sync(step?: () => Promise<unknown>): Promise<void> {
    this.work = this.work.then(async () => {
      clearTimeout(this.timer);
      try {
        for (const unsent of this.state.unsent) if (!unsent.refusal) await this.send(unsent);
        await step?.();
        if (!this.isRunning) return;
        this.show(await api("POST /api/projects/:project/reviews/next", { ...this.request, query: { ahead: 1 } }));
      } catch (error) {
        if (!(error instanceof ApiError)) return reportError(error);
        this.set(mayPass(error) ? { connection: error.status === 401 ? "signed_out" : "offline" } : { error });
      }
      this.schedule();
    });
    return this.work;
  }

  private schedule(): void {
    const { connection, reply, items } = this.state;
    const renewal = Math.min(((reply?.lease_seconds ?? 0) * 1000) / 3, POLL_MS.atMost);
    const wait = connection !== "online" ? RETRY_MS : items.length > 0 ? renewal : POLL_MS.empty;
    // A hidden tab lets its leases run out, so that its items go to others.
    const again = (): void => void (document.hidden && connection === "online" ? undefined : this.sync());
    if (this.isRunning) this.timer = window.setTimeout(again, wait);
  }

  private requestFor(review: string) {
    return { ...this.request, params: { ...this.request.params, review } };
  }

  private keep(id: string, unsent: Unsent | undefined): void {
    writeStored(`${this.prefix}act:${id}`, unsent);
    this.set({ unsent: [...this.state.unsent.filter((each) => each.id !== id), ...(unsent ? [unsent] : [])] });
  }

  private async send(unsent: Unsent): Promise<void> {
    const { id } = unsent;
    const request = this.requestFor(id);
    try {
      if (unsent.kind === "decision")
        await api("POST /api/projects/:project/reviews/:review/decision", { ...request, body: unsent.body });
      else if (unsent.kind === "answer")
        await api("POST /api/projects/:project/reviews/:review/answer", { ...request, body: unsent.body });
      else await api("POST /api/projects/:project/reviews/:review/skip", request);
      this.keep(id, undefined);
      if (unsent.kind !== "skip") this.saveDraft(id, undefined);
    } catch (error) {
      if (!(error instanceof ApiError) || mayPass(error)) throw error;
      this.keep(id, unsent.kind === "skip" ? undefined : { ...unsent, refusal: error.message });
      if (this.state.undoable?.id === id) this.set({ undoable: null });
    }
  }

  private show(reply: ReviewQueue): void {
    const { items: before, unsent, undoable } = this.state;
    const [onScreen] = reply.paused ? [] : before;
    const fresh = reply.items
      .filter(({ id }) => !unsent.some((each) => each.id === id && !each.refusal))
      // The same object as before, so that nothing is drawn or loaded again.
      .map((item) => before.find(({ id, version }) => id === item.id && version === item.version) ?? item);
    const current = fresh.find(({ id }) => id === onScreen?.id);
    this.set({
      items: onScreen ? [current ?? onScreen, ...fresh.filter((item) => item !== current)] : fresh,
      isLapsed: onScreen !== undefined && current === undefined,
      reply,
      // After a reload, the last decision is known only to the server.
      undoable: this.state.reply ? undoable : reply.last,
      connection: "online",
      error: null,
    });
  }
}
