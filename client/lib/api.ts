import type { z } from "zod";
import type { Failure, Problem } from "../../shared/api/endpoint.ts";
import type { EndpointKey, Endpoints } from "../../shared/api/index.ts";

type InputOf<Key extends EndpointKey, Part extends string> = Endpoints[Key] extends { [P in Part]: infer Schema }
  ? z.input<Schema>
  : never;

export type Reply<Key extends EndpointKey> = Endpoints[Key] extends { response: infer Schema }
  ? z.output<Schema>
  : never;

export interface Request<Key extends EndpointKey> {
  params?: InputOf<Key, "params">;
  query?: InputOf<Key, "query">;
  body?: InputOf<Key, "body">;
  file?: Blob;
  /** The server refuses the request if the cookie is someone else's. */
  asUser?: number;
  signal?: AbortSignal;
  keepalive?: boolean;
}

export class ApiError extends Error {
  constructor(
    /** 0 when the server did not answer. */
    readonly status: number,
    message: string,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }

  /** Whether the same request could succeed later. */
  get isTransient(): boolean {
    return this.status === 0 || this.status === 408 || this.status === 429 || this.status >= 500;
  }
}

export function urlOf<Key extends EndpointKey>(key: Key, { params, query }: Request<Key>): string {
  const values = (params ?? {}) as Record<string, unknown>;
  const path = key.slice(key.indexOf(" ") + 1).replace(/:(\w+)|\*/g, (_, name) =>
    // Only a file's path may span several steps of the address.
    encodeURIComponent(String(values[name ?? "*"])).replaceAll("%2F", name ? "$&" : "/"),
  );
  const entries = Object.entries(query ?? {}).filter(([, value]) => value !== undefined && value !== "");
  return entries.length === 0
    ? path
    : `${path}?${new URLSearchParams(entries.map(([name, value]) => [name, String(value)]))}`;
}

function unreachable(): never {
  throw new ApiError(0, "The server cannot be reached.");
}

export function send<Key extends EndpointKey>(
  key: Key,
  request: Request<Key>,
  headers?: Record<string, string>,
): Promise<Response> {
  const { body, file, asUser, signal, keepalive } = request;
  return fetch(urlOf(key, request), {
    method: key.slice(0, key.indexOf(" ")),
    headers: {
      "content-type": file ? "application/octet-stream" : "application/json",
      ...(asUser !== undefined && { "goldpair-user": String(asUser) }),
      ...headers,
    },
    body: file ?? JSON.stringify(body),
    signal,
    keepalive,
  }).catch(unreachable);
}

export async function replyIn<Key extends EndpointKey>(response: Response): Promise<Reply<Key>> {
  // A reply that is not our JSON came from a proxy or a captive portal, so treat the server as unreachable.
  const reply = await response.json().catch(unreachable);
  if (response.ok) return reply;
  const { error } = reply as Partial<Failure>;
  throw error?.message ? new ApiError(response.status, error.message, error.problems) : unreachable();
}

export const api = async <Key extends EndpointKey>(key: Key, request: Request<Key> = {}): Promise<Reply<Key>> =>
  replyIn(await send(key, request));

/** `crypto.randomUUID` is missing on plain HTTP. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
